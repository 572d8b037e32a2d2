//! Finds SARIF logs amid noise.

mod log;
mod run;
mod schema;
mod window;

use std::cell::Cell;
use std::io::{self, Read};
use std::sync::Arc;

use log::Log;
use schema::{Place, Walk};
use serde::de::DeserializeSeed;
use window::Window;

/// One result of a linter.
#[derive(Default)]
pub struct Finding {
    pub tool: Option<Arc<str>>,
    /// SARIF's default level is warning.
    pub is_error: bool,
    pub rule: Option<String>,
    pub message: Vec<u8>,
    pub file: Option<Vec<u8>>,
    pub line: Option<u32>,
    pub col: Option<u32>,
}

#[derive(Default)]
pub struct Results {
    /// A SARIF log was found, even if it has no results.
    pub seen: bool,
    pub kept: Vec<Finding>,
    pub omitted: u64,
}

/// Reads `input` to its end, and adds the results of each SARIF log in it.
pub fn search(input: &mut dyn Read, root: &[u8], results: &mut Results) -> io::Result<()> {
    let mut window = Window::new(input);
    while window.seek_key()? {
        // From the key on, it is read as an object. Whether that fails or not, the search goes on where it stopped.
        let (mut log, token_bytes) = (Log::new(root, results), &Cell::new(0));
        let mut parser = serde_json::Deserializer::from_reader(window.candidate(token_bytes));
        let is_whole = Walk { place: Place::Log, log: &mut log, token_bytes }.deserialize(&mut parser).is_ok();
        log.finish(is_whole);
    }
    Ok(())
}
