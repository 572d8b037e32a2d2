//! Finds SARIF logs amid noise.

mod log;
mod window;

use std::io::{self, Read};
use std::sync::Arc;

use serde::Deserialize;
use window::Window;

/// One result of a linter.
pub struct Finding {
    pub tool: Option<Arc<str>>,
    pub is_warning: bool,
    pub rule: Option<Box<str>>,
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
        let mut parser = serde_json::Deserializer::from_reader(window.candidate());
        if let Ok(log) = log::Log::deserialize(&mut parser)
            && log.is_sarif()
        {
            results.seen = true;
            log.add_to(results, root);
        }
    }
    Ok(())
}
