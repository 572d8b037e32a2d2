//! The logbook: one JSON line for each diagnosed run, and the verdicts on its tests. See `docs/logbook.md`.

mod file;
mod history;
mod keys;
mod line;
#[cfg(test)]
mod model;
mod passed;
mod read;
pub mod record;
pub mod render;
mod strip;
mod survey;
mod suspect;
mod tally;
mod timeline;

use std::io;
use std::time::{Duration, SystemTime};

pub use history::History;

use crate::args::LogbookArgs;
use crate::error::Error;
use crate::output::stdout;

pub fn run(args: &LogbookArgs) -> Result<u8, Error> {
    let since = match args.since {
        Some(age) => now()?.saturating_sub(age).as_secs(),
        None => 0,
    };
    let history = read::history(&args.paths, since)?;
    stdout::write(|out| render::write(out, &history, args.format))?;
    Ok(0)
}

fn now() -> Result<Duration, Error> {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed();
    since_1970.map_err(|cause| Error::System { action: "read the clock", cause: io::Error::other(cause) })
}
