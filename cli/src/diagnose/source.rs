//! What inputs are called in results, and what a name tells of its input.

use std::path::Path;

pub const STDIN: &[u8] = b"-";
pub const COMMAND: &[u8] = b"(command)";
pub const REPORT_ENDINGS: &[&str] = &[".xml", ".junit", ".sarif"];

/// The path of an input, unless it has none.
pub fn path_of(source: &[u8]) -> Option<&Path> {
    str::from_utf8(source).ok().filter(|_| !matches!(source, STDIN | COMMAND)).map(Path::new)
}

/// The one of [`REPORT_ENDINGS`] that its name has.
pub fn report_ending(source: &[u8]) -> Option<&'static str> {
    let unpacked = source.strip_suffix(b".gz").unwrap_or(source);
    REPORT_ENDINGS.iter().copied().find(|ending| unpacked.ends_with(ending.as_bytes()))
}
