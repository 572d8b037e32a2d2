//! Input text, made safe to show.

use std::fmt;
use std::path::Path;

use junit_collision_core::output::{Quoting, escape};

fn escaped(text: &[u8], quoting: Quoting) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    escape(text, quoting, |piece| bytes.extend_from_slice(piece));
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// `text` as one line, which no CI runner obeys even at the start of a line.
pub fn line(text: &[u8]) -> String {
    let line = escaped(text, Quoting::Plain);
    if line.trim_start().starts_with("::") { line.replacen(':', "\\u003a", 1) } else { line }
}

/// Each line of `text`, with tabs as spaces.
pub fn lines(text: &[u8]) -> impl Iterator<Item = String> {
    let untabbed = |line: &[u8]| line.split(|&byte| byte == b'\t').collect::<Vec<_>>().join(&b"    "[..]);
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(move |each| line(&untabbed(each)))
}

/// The first `bytes` of `text`, or a few less.
pub fn start_of(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or(text)
}

/// The last `bytes` of `text`, or a few less.
pub fn end_of(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..=text.len()).find_map(|start| text.get(start..)).unwrap_or(text)
}

/// Displays in quotes, with escapes as in JSON.
pub struct Quoted<'a>(pub &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", escaped(self.0, Quoting::Json))
    }
}

pub fn quoted_path(path: &Path) -> Quoted<'_> {
    Quoted(path.as_os_str().as_encoded_bytes())
}

/// `count` and `noun`, in the plural unless it is 1.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
