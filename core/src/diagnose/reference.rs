//! Finds references to source lines in a line of text. They are general shapes, not the formats of runners:
//!
//! `path:N`, `path:N:C`, `path:line N`, `path(N)`, `path(N,C)`, `path N:C`, and `path line N` with or without quotes,
//! a comma or "on".

use super::path;
use crate::bytes::{head, tail};

/// How far back a path's start is looked for, as a line may hold many references.
const LOOK_BACK: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    /// As written, which may be a `file:` URL.
    pub(super) path: &'a [u8],
    pub(super) line: u32,
    pub(super) col: u32,
    /// Its shape alone shows that it names a file.
    pub(super) is_evident: bool,
    /// In a frame such as `at org.junit.Assert.fail(Assert.java:89)`, what stands before the parenthesis.
    pub(super) qualifier: &'a [u8],
}

/// A path with spaces is found if it is in quotes, or is absolute and follows a word such as "at".
pub(super) fn find<'a>(line: &'a [u8], mut found: impl FnMut(Reference<'a>)) {
    for dot in memchr::memchr_iter(b'.', line) {
        let end = dot + 1 + tail(line, dot + 1).iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let (before, after) = (head(line, end), tail(line, end));
        let Some((number, col, needs_folder)) = position(after) else { continue };
        let Some(start) = path_start(before, after) else { continue };
        let path = tail(before, start);
        let Some((stem, extension)) = path::stem_and_extension(path) else { continue };
        // Many countries' endings are also those of code.
        let is_host = stem.contains(&b'.') && extension.len() == 2 && col == 0 && matches!(number, 80 | 443 | 8080);
        let is_evident = path::has_separator(path) || (!needs_folder && !is_host && path::is_code_or_data(extension));
        let qualifier = head(line, start).strip_suffix(b"(").map_or(&[][..], |call| tail(call, run_start(call)));
        found(Reference { path, line: number, col, is_evident, qualifier });
    }
}

/// The line and column of the first `file:N` in `line`, where `file` may hold anything and may follow `root`.
pub(super) fn find_file(line: &[u8], file: &[u8], root: &[u8]) -> Option<(u32, u32)> {
    memchr::memchr_iter(b':', line).find_map(|colon| {
        let (number, col, _) = position(tail(line, colon))?;
        let lead = head(line, colon).strip_suffix(file)?;
        let folder = tail(lead, run_start(lead));
        (matches!(folder, b"" | b"./")
            || lead.strip_suffix(b"/").is_some_and(|lead| !root.is_empty() && lead.ends_with(root)))
        .then_some((number, col))
    })
}

pub(super) fn number(text: &[u8]) -> Option<(u32, &[u8])> {
    let digits = head(text, text.iter().take(10).take_while(|byte| byte.is_ascii_digit()).count());
    let value =
        digits.iter().try_fold(0_u32, |value, digit| value.checked_mul(10)?.checked_add(u32::from(digit - b'0')))?;
    (value > 0).then_some((value, tail(text, digits.len())))
}

/// The line and column after a path, and whether that shape could as well be a call, such as `list.get(1)`.
fn position(after: &[u8]) -> Option<(u32, u32, bool)> {
    let column =
        |rest: &[u8], separator: &[u8]| number(rest.strip_prefix(separator)?.trim_ascii_start()).map(|found| found.0);
    match after {
        [b':', rest @ ..] => {
            let (line, rest) = number(rest.strip_prefix(b"line ").unwrap_or(rest))?;
            Some((line, rest.strip_prefix(b":").and_then(number).map_or(0, |found| found.0), false))
        }
        [b'(', rest @ ..] => {
            let (line, rest) = number(rest)?;
            let close = head(rest, 16).iter().position(|&byte| !matches!(byte, b'0'..=b'9' | b',' | b' '))?;
            let follows = tail(rest, close).strip_prefix(b")")?;
            Some((line, column(rest, b",").unwrap_or(0), !follows.trim_ascii_start().starts_with(b":")))
        }
        [b' ', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
            let (line, rest) = number(rest)?;
            Some((line, column(rest, b":")?, true))
        }
        _ => {
            let rest = [&b"\""[..], b"'", b",", b" on", b" at"]
                .iter()
                .fold(after, |rest, word| rest.strip_prefix(*word).unwrap_or(rest));
            number(rest.strip_prefix(b" line ")?).map(|(line, _)| (line, 0, false))
        }
    }
}

fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte >= 0x80 || b"_-./\\@+~%$[]".contains(&byte)
}

/// Where the run of path bytes at the end of `text` starts.
fn run_start(text: &[u8]) -> usize {
    let mut rest = text;
    loop {
        rest = match rest {
            // Typographic and CJK punctuation, and the `function@` of Firefox and Safari.
            [.., 0xE2 | 0xE3, 0x80, _] | [.., 0xEF, 0xBC, ..=0xA0] => return rest.len(),
            [.., b'@'] if text.get(rest.len()) == Some(&b'/') => return rest.len(),
            [earlier @ .., byte] if is_path_byte(*byte) => earlier,
            _ => return rest.len(),
        };
    }
}

/// Where the path that ends `before` starts. `None` if it is part of a URL or a runtime's own module.
fn path_start(before: &[u8], after: &[u8]) -> Option<usize> {
    if let Some(open) =
        after.first().filter(|quote| b"\"'".contains(quote)).and_then(|&quote| memchr::memrchr(quote, before))
    {
        return Some(open + 1);
    }
    let mut start = run_start(before);
    if let ([earlier @ .., drive, b':'], [b'/' | b'\\', ..]) = (head(before, start), tail(before, start))
        && drive.is_ascii_alphabetic()
        && !earlier.last().is_some_and(u8::is_ascii_alphanumeric)
    {
        start -= 2;
    }
    let (lead, run) = (head(before, start), tail(before, start));
    if let Some(scheme) = [&b"file:"[..], b"file://", b"file:///"].iter().find(|scheme| lead.ends_with(scheme)) {
        return Some(if path::is_absolute(run) { start - scheme.len() } else { start });
    }
    if lead.ends_with(b"webpack:") {
        // The project's name stands where a host would.
        return Some(start + run.iter().enumerate().filter(|(_, byte)| **byte == b'/').nth(2)?.0 + 1);
    }
    let word = tail(lead, start - lead.iter().rev().take(LOOK_BACK).take_while(|byte| !b" \t(".contains(byte)).count());
    let is_url = run.starts_with(b"//") || word.windows(3).any(|three| three == b"://");
    if lead.ends_with(b":") && (is_url || matches!(word, b"node:" | b"ext:" | b"dart:" | b"package:")) {
        return None;
    }
    // A bracket that does not close is the log's, not the path's.
    let opens_bracket = run.starts_with(b"[") && !run.contains(&b']');
    Some(frame_start(before, start).unwrap_or(start + usize::from(opens_bracket)))
}

/// Where a frame's absolute path starts that goes on, over spaces and parentheses, into the run at `run`.
fn frame_start(before: &[u8], run: usize) -> Option<usize> {
    for start in (run.saturating_sub(LOOK_BACK)..=run).rev() {
        let (lead, path) = (head(before, start), tail(before, start));
        let follows_word = lead.ends_with(b"at ") || lead.ends_with(b"in ");
        if path::is_absolute(path) && (follows_word || lead.ends_with(b"(") || lead.trim_ascii().is_empty()) {
            return Some(start);
        }
        if matches!(
            path,
            [b',' | b';' | b':', b' ', ..]
                | [b' ', b'a', b't', b' ', ..]
                | [b' ', b'i', b'n', b' ', ..]
                | [b' ', b'/', ..]
                | [b':', b'0'..=b'9', ..]
        ) {
            break;
        }
    }
    None
}
