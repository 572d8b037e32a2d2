//! What inputs are called in results, and what a name tells of its input.

use std::path::Path;

use crate::input::Kind;

pub const STDIN: &[u8] = b"-";
pub const COMMAND: &[u8] = b"(command)";
pub const KIND: Kind = Kind { endings: &[".xml", ".junit", ".sarif"], takes_pipes: true, ..Kind::REPORTS };

/// The path of an input, unless it has none.
pub fn path_of(source: &[u8]) -> Option<&Path> {
    str::from_utf8(source).ok().filter(|_| !matches!(source, STDIN | COMMAND)).map(Path::new)
}
