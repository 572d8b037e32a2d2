//! Finds references to source lines in a line of text. They are general shapes, not the formats of runners:
//!
//! `path:N`, `path:N:C`, `path(N)`, `path(N,C)`, `path N:C`, and `path line N` with any punctuation in between.

use super::kind;
use crate::bytes::{head, tail};
use crate::diagnose::path;

/// How far a path's start or a position is looked for, as a line may hold many references.
const REACH: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    /// From 1, or 0 if unknown.
    pub(crate) line: u32,
    pub(crate) col: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    /// The line up to the path, or to its URL.
    pub(crate) before: &'a [u8],
    /// As written, which may be a `file:` URL.
    pub(crate) path: &'a [u8],
    pub(crate) position: Position,
    /// The line after the position.
    pub(crate) after: &'a [u8],
}

impl<'a> Reference<'a> {
    /// In a frame such as `at org.junit.Assert.fail(Assert.java:89)`, what stands before the parenthesis.
    pub(crate) fn function(&self) -> &'a [u8] {
        let Some(call) = self.before.strip_suffix(b"(").filter(|_| !path::has_separator(self.path)) else { return &[] };
        let start = call.iter().rev().take(REACH).take_while(|byte| !b" \t/".contains(byte)).count();
        tail(call, call.len() - start)
    }
}

/// A path with spaces is found if it is in quotes, starts a frame, or ends with `known`, which is also taken for a file
/// whatever its extension.
pub(crate) fn find<'a>(line: &'a [u8], known: &[u8], mut found: impl FnMut(Reference<'a>)) {
    let mut end = 0;
    while let Some(dot) = memchr::memchr(b'.', tail(line, end)) {
        // Only the last part of a dotted name can be an extension.
        end += dot;
        end += tail(line, end).iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'.').count();
        if let Some(reference) = ending_at(line, end, known) {
            found(reference);
        }
    }
}

fn ending_at<'a>(line: &'a [u8], end: usize, known: &[u8]) -> Option<Reference<'a>> {
    let (text, rest) = (head(line, end), tail(line, end));
    let (position, after, could_be_call) = position(rest)?;
    let is_known = !known.is_empty() && text.ends_with(known);
    let run = run_start(head(text, if is_known { end - known.len() } else { end }));
    let (lead, start) = path_start(text, run, rest, position)?;
    let path = tail(text, start);
    let (stem, extension) = path::stem_and_extension(path).filter(|(_, extension)| !kind::has_no_lines(extension))?;
    // Many countries' endings are also those of code.
    let is_port = position.col == 0 && matches!(position.line, 80 | 443 | 8080);
    let is_host = is_port && extension.len() == 2 && stem.contains(&b'.');
    let has_known_extension = kind::is_code(extension) || kind::is_data(extension);
    let is_file = is_known || path::has_separator(path) || (has_known_extension && !could_be_call && !is_host);
    is_file.then_some(Reference { before: head(line, lead), path, position, after })
}

pub(crate) fn number(text: &[u8]) -> Option<(u32, &[u8])> {
    let digits = head(text, text.iter().take(10).take_while(|byte| byte.is_ascii_digit()).count());
    let value =
        digits.iter().try_fold(0_u32, |value, digit| value.checked_mul(10)?.checked_add(u32::from(digit - b'0')))?;
    (value > 0).then_some((value, tail(text, digits.len())))
}

/// `N` or `N:C`, with this separator.
pub(crate) fn numbers(text: &[u8], separator: u8) -> Option<(Position, &[u8])> {
    let (line, rest) = number(text)?;
    let column =
        rest.strip_prefix(&[separator]).map(|rest| if separator == b',' { rest.trim_ascii_start() } else { rest });
    let (col, rest) = column.and_then(number).unwrap_or((0, rest));
    Some((Position { line, col }, rest))
}

#[inline]
fn after_punctuation(text: &[u8]) -> &[u8] {
    let is_skipped = |byte: &&u8| {
        matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b',' | b':' | b'=' | b'-' | b'(' | b'{' | b'}' | b'[' | b']')
    };
    tail(text, head(text, 16).iter().take_while(is_skipped).count())
}

/// What follows `word` and the punctuation on both sides of it.
#[inline]
fn after_label<'a>(text: &'a [u8], word: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = after_punctuation(text).split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then(|| after_punctuation(rest))
}

/// `on line 2`, `- line : 2` or `line 2, col 9`.
fn spelled_position(text: &[u8]) -> Option<(Position, &[u8])> {
    let text = match after_punctuation(text) {
        [b'o' | b'O', b'n', b' ', rest @ ..] | [b'a' | b'A', b't', b' ', rest @ ..] => rest,
        text => text,
    };
    let (line, rest) = number(after_label(text, b"line")?)?;
    let column = after_label(rest, b"column").or_else(|| after_label(rest, b"col"));
    let (col, rest) = column.and_then(number).unwrap_or((0, rest));
    Some((Position { line, col }, rest))
}

/// Whether [`leading_position`] or [`labelled_path`] could find anything. It spares most lines their work.
#[inline]
pub(crate) fn may_be_split(line: &[u8], known: &[u8]) -> bool {
    matches!(
        after_punctuation(line),
        [b'1'..=b'9', ..] | [b'l' | b'L' | b'f' | b'F', b'i' | b'I', ..] | [_, b'n' | b't', b' ', ..]
    ) || (line.get(known.len()) == Some(&b':') && line.starts_with(known))
}

/// `On line 2, col 9` or `2:9 ` at the start of a line, or a number after `known`, which may have no extension.
pub(crate) fn leading_position(line: &[u8], known: &[u8]) -> Option<Position> {
    if let Some(rest) = line.strip_prefix(known).and_then(|rest| rest.strip_prefix(b":")).filter(|_| !known.is_empty())
    {
        return numbers(rest, b':').map(|(position, _)| position);
    }
    match numbers(line, b':') {
        // A time of day has a third number, or a fraction.
        Some((position, [b' ', ..] | [b':', b' ', ..])) if position.col > 0 => Some(position),
        _ => spelled_position(line).map(|(position, _)| position),
    }
}

/// The path on a line such as `- file: cart.cpp`, whose position is on the next.
pub(crate) fn labelled_path(line: &[u8]) -> Option<&[u8]> {
    let path = after_label(line, b"file")?.trim_ascii_end();
    let (_, extension) = path::stem_and_extension(path)?;
    kind::is_code(extension).then_some(path)
}

/// The position after a path, the text after that, and whether the shape could be a call, such as `list.get(1)`.
fn position(text: &[u8]) -> Option<(Position, &[u8], bool)> {
    match text {
        [] => None,
        [b':', b'0'..=b'9', ..] => numbers(tail(text, 1), b':').map(|(position, after)| (position, after, false)),
        // A development server's URL.
        [b'?', ..] => {
            let query = head(text, REACH).iter().position(|byte| b": ".contains(byte))?;
            numbers(tail(text, query).strip_prefix(b":")?, b':').map(|(position, after)| (position, after, true))
        }
        [b'(', b'0'..=b'9', ..] => {
            let (position, rest) = numbers(tail(text, 1), b',')?;
            let close = head(rest, 16).iter().position(|&byte| !matches!(byte, b'0'..=b'9' | b',' | b' '))?;
            let after = tail(rest, close).strip_prefix(b")")?;
            Some((position, after, !after.trim_ascii_start().starts_with(b":")))
        }
        [b' ', b'(', rest @ ..] | [b' ', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
            numbers(rest, b':')
                .filter(|(position, _)| position.col > 0)
                .map(|(position, after)| (position, after, true))
        }
        _ => spelled_position(text).map(|(position, after)| (position, after, false)),
    }
}

fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(byte, 0x80..|b'_'| b'-' | b'.' | b'/' | b'\\' | b'@' | b'+' | b'~' | b'%' | b'$' | b'[' | b']')
}

/// Where the run of path bytes at the end of `text` starts.
fn run_start(text: &[u8]) -> usize {
    let mut rest = text;
    loop {
        rest = match rest {
            // Typographic and CJK punctuation, and the `function@` of Firefox and Safari.
            [.., 0xE2, _, _] | [.., 0xE3, 0x80, _] | [.., 0xEF, 0xBC, ..=0xA0] => return rest.len(),
            [.., b'@'] if text.get(rest.len()) == Some(&b'/') => return rest.len(),
            // A folder such as `app/(shop)/`.
            [earlier @ .., b'/', b'('] => head(rest, earlier.len() + 1),
            [earlier @ .., b')'] if text.get(rest.len()) == Some(&b'/') => earlier,
            [earlier @ .., byte] if is_path_byte(*byte) => earlier,
            _ => return rest.len(),
        };
    }
}

/// Where the URL or path that ends `text` starts, and where its path does. `None` if it is no file of this project.
fn path_start(text: &[u8], mut start: usize, after: &[u8], position: Position) -> Option<(usize, usize)> {
    let quote = after.first().filter(|quote| b"\"'".contains(quote));
    if let Some(open) = quote.and_then(|&quote| memchr::memrchr(quote, text)) {
        return Some((open + 1, open + 1));
    }
    if let ([earlier @ .., drive, b':'], [b'/' | b'\\', ..]) = (head(text, start), tail(text, start))
        && drive.is_ascii_alphabetic()
        && !earlier.last().is_some_and(u8::is_ascii_alphanumeric)
    {
        start -= 2;
    }
    let (lead, run) = (head(text, start), tail(text, start));
    if let Some(scheme) = [&b"file:"[..], b"file://", b"file:///"].iter().find(|scheme| lead.ends_with(scheme)) {
        let url = start - scheme.len();
        return Some((url, if path::is_absolute(run) { url } else { start }));
    }
    if lead.ends_with(b":") {
        let url = start - lead.iter().rev().take(REACH).take_while(|byte| !b" \t(@".contains(byte)).count();
        let scheme = tail(lead, url);
        if run.starts_with(b"/") && scheme.windows(7).any(|word| word == b"webpack") {
            // The project's name stands where a host would.
            let host = run.strip_prefix(b"//").map_or(Some(0), |rest| Some(2 + memchr::memchr(b'/', rest)?))?;
            return Some((url, start + host + 1));
        }
        if position.col > 0 && (scheme.ends_with(b"://localhost:") || scheme.ends_with(b"://127.0.0.1:")) {
            return Some((url, start + memchr::memchr(b'/', run)?));
        }
        let is_url = run.starts_with(b"//") || scheme.windows(3).any(|three| three == b"://");
        if is_url || matches!(scheme, b"node:" | b"ext:" | b"dart:" | b"package:") {
            return None;
        }
    }
    // A bracket that does not close is the log's, not the path's.
    let opens_bracket = run.starts_with(b"[") && !run.contains(&b']');
    let start = spaced_start(text, start).unwrap_or(start + usize::from(opens_bracket));
    Some((start, start))
}

/// Where a frame's path starts that goes on, over spaces and parentheses, into the run at `run`.
fn spaced_start(text: &[u8], run: usize) -> Option<usize> {
    let end = tail(text, run);
    let may_be_cut = match head(text, run) {
        [.., b' '] => !path::is_absolute(end) && !end.starts_with(b"."),
        [.., b'('] => end.contains(&b')'),
        lead => lead.ends_with(b")"),
    };
    if !may_be_cut {
        return None;
    }
    for start in (run.saturating_sub(REACH)..run).rev() {
        let (lead, path) = (head(text, start), tail(text, start));
        if let [b',' | b';' | b':', b' ', ..]
        | [b' ', b'a', b't', b' ', ..]
        | [b' ', b'i', b'n', b' ', ..]
        | [b' ', b'/' | b' ', ..]
        | [b':', b'0'..=b'9', ..] = path
        {
            return None;
        }
        let is_frame = matches!(
            lead,
            [] | [.., b'a', b't', b' '] | [.., b'i', b'n', b' '] | [.., b' ', b'(' | b' '] | [.., b'\t']
        );
        if is_frame && starts_with_folder(path) {
            return Some(start);
        }
    }
    None
}

/// Whether the first word of `text` is a path that a space may have cut.
fn starts_with_folder(text: &[u8]) -> bool {
    let word = text.split(|&byte| byte == b' ').next().unwrap_or(text);
    let is_relative = || path::has_separator(word) && word.iter().all(|&byte| is_path_byte(byte));
    path::stem_and_extension(word).is_none() && (path::is_absolute(word) || is_relative())
}
