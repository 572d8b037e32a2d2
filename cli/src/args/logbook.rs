//! The arguments of `logbook`.

use std::path::PathBuf;

use lexopt::Arg::{Long, Short, Value};
use lexopt::{Error, Parser};

use super::{Request, VERSION, value};

pub struct LogbookArgs {
    pub file: PathBuf,
    pub json: bool,
}

pub fn parse(parser: &mut Parser) -> Result<Request, Error> {
    let (mut file, mut json) = (None, false);
    while let Some(arg) = parser.next()? {
        match arg {
            Value(path) if file.is_none() => file = Some(path.into()),
            Short('h') | Long("help") => return Ok(Request::Print(include_str!("logbook.txt"))),
            Short('V') | Long("version") => return Ok(Request::Print(VERSION)),
            Long("format") => json = value::choice(parser, "--format", &[("text", false), ("json", true)])?,
            _ => return Err(arg.unexpected()),
        }
    }
    Ok(Request::Logbook(LogbookArgs { file: file.ok_or("name the logbook file")?, json }))
}
