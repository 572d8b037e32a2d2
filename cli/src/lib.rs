//! The inside of the `junit-collision-check` program, as a library so that fuzz targets can reach its readers.
//!
//! It has no stable interface. Programs should use `junit-collision-core`.

mod allocator;
mod args;
mod audit;
mod block;
mod diagnose;
mod formats;
mod logbook;
mod progress;
mod shown;
mod stdout;

use std::io::Write;
use std::process::ExitCode;

pub use allocator::ExitWhenFull;
use args::Request;
pub use audit::Baseline;
pub use diagnose::diagnose_to_json;
pub use logbook::History;

/// The exit status for bad usage, bad input, and the program's own errors.
const INVALID: u8 = 2;

/// Runs the command line.
pub fn run() -> ExitCode {
    let outcome = args::parse(lexopt::Parser::from_env()).and_then(|request| match request {
        Request::Print(text) => stdout::write(|out| out.write_all(text.as_bytes())).map(|()| 0),
        Request::Audit(args) => audit::run(&args),
        Request::Diagnose(args) => diagnose::run(&args),
        Request::Logbook(args) => logbook::run(&args),
    });
    ExitCode::from(outcome.unwrap_or_else(|message| {
        complain(&message);
        INVALID
    }))
}

/// Writes to standard error, which may itself be closed or full.
fn complain(message: &str) {
    let _ = writeln!(std::io::stderr(), "junit-collision-check: {}", shown::line(message.as_bytes()));
}

/// Starts a helper thread. It takes a box so that the thread machinery is in the binary once.
fn spawn(work: Box<dyn FnOnce() + Send>) -> std::io::Result<std::thread::JoinHandle<()>> {
    std::thread::Builder::new().stack_size(128 << 10).spawn(work)
}
