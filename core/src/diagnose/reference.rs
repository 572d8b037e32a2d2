//! Finds references to source lines in a line of text. They are general shapes, not the formats of runners:
//!
//! `path:N`, `path:N:C`, `path:line N`, `path(N)`, `path(N,C)`, `path N:C`, and `path line N` with or without quotes,
//! a comma or "on".

use super::path::{self, is_separator};
use crate::bytes::{head, range, tail};

/// Without a folder, `a.b:1` is as likely to be a host and port, or code. These endings mark a source file.
const SOURCE_EXTENSIONS: &[u8] = b"adb ads asm bash bats bzl c cc cjs clj cljc cljs cmake coffee cpp cr cs css cts cu cxx d dart \
    el elm erl ex exs f90 F90 feature fs go gradle groovy h hh hpp hs html hxx ipynb java jl js json jsx kt kts lisp lua m md mjs \
    ml mm mts nim pas php phpt pl pm proto ps1 psm1 py pyx r R rb resource robot rs rst scala sh sol sql sv svelte swift t tcl tf \
    toml ts tsx txt v vb vhd vue xml yaml yml zig zsh";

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

/// A path with spaces is found if it is in quotes or starts with `root`.
pub(super) fn find<'a>(line: &'a [u8], root: &[u8], mut found: impl FnMut(Reference<'a>)) {
    for dot in memchr::memchr_iter(b'.', line) {
        let end = dot + 1 + tail(line, dot + 1).iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let (before, after) = (head(line, end), tail(line, end));
        let Some((number, col, needs_folder)) = position(after) else { continue };
        let Some(start) = path_start(before, after, root) else { continue };
        let path = tail(before, start);
        let Some((_, extension)) = path::stem_and_extension(path) else { continue };
        let is_source =
            || !needs_folder && SOURCE_EXTENSIONS.split(|&byte| byte == b' ').any(|known| known == extension);
        let qualifier = head(line, start).strip_suffix(b"(").map_or(&[][..], |call| tail(call, run_start(call)));
        found(Reference { path, line: number, col, is_evident: path::has_separator(path) || is_source(), qualifier });
    }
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
    text.iter().rposition(|&byte| !is_path_byte(byte)).map_or(0, |last| last + 1)
}

/// Where the path that ends `before` starts. `None` if it is part of a URL or a runtime's own module.
fn path_start(before: &[u8], after: &[u8], root: &[u8]) -> Option<usize> {
    if let Some(open) =
        after.first().filter(|quote| b"\"'".contains(quote)).and_then(|&quote| memchr::memrchr(quote, before))
    {
        return Some(open + 1);
    }
    let mut start = rooted_start(before, root).unwrap_or_else(|| run_start(before));
    if let ([earlier @ .., drive, b':'], [b'/' | b'\\', ..]) = (head(before, start), tail(before, start))
        && drive.is_ascii_alphabetic()
        && !earlier.last().is_some_and(u8::is_ascii_alphanumeric)
    {
        start -= 2;
    }
    let lead = head(before, start);
    if let Some(scheme) = [&b"file:"[..], b"file://", b"file:///"].iter().find(|scheme| lead.ends_with(scheme)) {
        return Some(if path::is_absolute(tail(before, start)) { start - scheme.len() } else { start });
    }
    let word =
        tail(lead, lead.iter().rev().take(256).position(|byte| b" \t(".contains(byte)).map_or(0, |len| start - len));
    let is_url = tail(before, start).starts_with(b"//") || head(word, 256).windows(3).any(|three| three == b"://");
    if lead.ends_with(b":") && (is_url || word == b"node:" || word == b"ext:") {
        return None;
    }
    // A bracket that does not close is the log's, not the path's.
    let opens_bracket = before.get(start) == Some(&b'[') && !tail(before, start).contains(&b']');
    Some(start + usize::from(opens_bracket))
}

/// Where `root` starts a frame's path that runs to the end of `before`.
fn rooted_start(before: &[u8], root: &[u8]) -> Option<usize> {
    // Bounded, as a line may hold many references.
    let nearest = before.len().saturating_sub(256);
    let last_colon = nearest + memchr::memrchr(b':', tail(before, nearest)).map_or(0, |colon| colon.saturating_sub(1));
    let starts_frame = |&start: &usize| {
        let lead = head(before, start);
        path::same(range(before, start, root.len()), root)
            && before.get(start + root.len()).is_some_and(|&byte| is_separator(byte))
            && ([&b"("[..], b"at ", b"in ", b"//"].iter().any(|opener| lead.ends_with(opener))
                || lead.trim_ascii().is_empty())
    };
    (last_colon..before.len().saturating_sub(root.len())).rev().find(starts_frame).filter(|_| !root.is_empty())
}
