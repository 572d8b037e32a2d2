//! The command line.

mod audit;
mod value;

pub use audit::AuditArgs;
use lexopt::Parser;

const VERSION: &str = concat!("junit-collision-check ", env!("CARGO_PKG_VERSION"), "\n");

pub enum Request {
    Print(&'static str),
    Audit(AuditArgs),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Ci(crate::formats::CiFormat),
}

pub fn parse(mut parser: Parser) -> Result<Request, String> {
    audit::parse(&mut parser).map_err(|error| format!("{error}; see --help"))
}
