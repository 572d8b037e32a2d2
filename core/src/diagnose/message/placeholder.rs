//! Tells a message that gives a reason from one that is a placeholder, or that was cut short.

use crate::bytes::{head, tail};
use crate::diagnose::path;
use crate::diagnose::place::frame;
use crate::diagnose::place::kind;
use crate::diagnose::text::lines;
use crate::diagnose::text::words::{Words, first_word, mark_len};

/// Words with which runners say that a test failed, or head its trace.
#[rustfmt::skip]
const FILLERS: Words = Words::new(&[
    "a", "an", "and", "assertion", "assertions", "at", "backtrace", "build", "call", "case", "check", "checks", "code",
    "collection", "cont", "dubious", "error", "errored", "errors", "exception", "exit", "exited", "fail", "failed",
    "failing", "failure", "failures", "file", "has", "in", "last", "line", "location", "message", "messages", "most",
    "not", "occurred", "ok", "panicked", "pause", "produced", "recent", "returned", "run", "runtime", "s", "setup",
    "spec", "stack", "stacktrace", "step", "teardown", "test", "tests", "the", "thread", "trace", "traceback",
    "uncaught", "unexpected", "unknown", "with", "wstat",
]);

/// If `line` holds nothing but these names of the test, places, and words such as "test failed": how many of them.
pub(crate) fn fillers(line: &[u8], names: [&[u8]; 3]) -> Option<usize> {
    let line = line.trim_ascii();
    let mut rest = names.into_iter().find_map(|name| after_name(line, name)).unwrap_or(line);
    let mut count = usize::from(rest.len() < line.len());
    let (mut has_number, mut starts_token) = (false, true);
    while let Some(&first) = rest.first() {
        let token = if starts_token { rest.split(|&byte| byte == b' ').next().unwrap_or(rest) } else { &[] };
        if has_number && matches!(token, b"==" | b"!=" | b"===" | b"!==" | b"<" | b">" | b"<=" | b">=") {
            return None;
        }
        let is_next = |name: &&[u8]| rest.strip_prefix(*name).is_some_and(|after| first_word(after).is_empty());
        let name = names.into_iter().filter(is_next).map(<[u8]>::len).max().unwrap_or(0);
        let (len, is_filler) = match (name, mark_len(rest)) {
            _ if name < token.len() && is_place(token) => (token.len(), true),
            (1.., _) => (name, true),
            (_, mark @ 1..) => (mark, false),
            _ if first.is_ascii_digit() => (first_word(rest).len(), false),
            _ if FILLERS.has(first_word(rest)) => (first_word(rest).len(), true),
            _ => return None,
        };
        count += usize::from(is_filler);
        has_number |= !is_filler && first.is_ascii_digit();
        starts_token = first.is_ascii_whitespace();
        rest = tail(rest, len);
    }
    (count > 0 || !has_number).then_some(count)
}

/// What follows `name` at the start of `line`. Separators may differ, as in `Shop.CartTest` and `Shop\CartTest`.
fn after_name<'a>(line: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(name.len())?;
    let is_alike = |(a, b): (&u8, &u8)| a == b || (a.is_ascii_punctuation() && b.is_ascii_punctuation());
    let is_name = !name.is_empty() && start.iter().zip(name).all(is_alike) && first_word(rest).is_empty();
    is_name.then_some(rest)
}

/// Whether a word is a source file, with or without a position and punctuation.
fn is_place(token: &[u8]) -> bool {
    let end = token.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1);
    path::extension(head(token, end)).is_some_and(kind::is_code)
}

/// `message` from its first line that says something. Empty if it is a placeholder.
pub(crate) fn substance<'a>(message: &'a [u8], names: [&[u8]; 3]) -> &'a [u8] {
    let empty = lines::split(message).take_while(|line| fillers(line, names).is_some());
    let rest = tail(message, empty.map(<[u8]>::len).sum()).trim_ascii_start();
    // The reason is at the end of such a trace, which the text has in full.
    if frame::starts_outermost_first(lines::first(rest)) { &[] } else { rest }
}

/// What `text` says from `message` on, up to its frames, if `message` was cut from it: at an ellipsis, inside its
/// first line, or after that line.
pub(crate) fn completion<'a>(message: &[u8], text: &'a [u8], names: [&[u8]; 3]) -> Option<&'a [u8]> {
    let before_ellipsis = message.strip_suffix(b"...").or(message.strip_suffix("…".as_bytes()));
    if before_ellipsis.is_none() && message.contains(&b'\n') {
        return None;
    }
    let last_word = memchr::memrchr(b' ', message).unwrap_or(0);
    let has_place = last_word > 0 && tail(message, last_word).starts_with(b" (") && is_place(tail(message, last_word));
    let kept = before_ellipsis.unwrap_or(if has_place { head(message, last_word) } else { message }).trim_ascii();
    // An earlier one may be in the source that raised it.
    let start = memchr::memrchr_iter(*kept.first()?, text).find(|&start| tail(text, start).starts_with(kept))?;
    let is_prose = |line: &&[u8]| !frame::is_frame(line) && fillers(line, names).is_none_or(|count| count < 2);
    let goes_on = match tail(text, start + kept.len()) {
        [] => false,
        _ if before_ellipsis.is_some() || matches!(kept, [.., b':' | b',' | b'[' | b'{' | b'(']) => true,
        [b'\n', rest @ ..] => {
            let starts_line = head(text, start).iter().rfind(|&&byte| byte != b' ').is_none_or(|&byte| byte == b'\n');
            starts_line && !frame::is_frame(lines::first(rest)) && fillers(lines::first(rest), names).is_none()
        }
        [b':', b' ', next, ..] | [b' ', next, ..] | [next, ..] => next.is_ascii_alphanumeric(),
    };
    let rest = goes_on.then(|| tail(text, start))?;
    let prose =
        lines::split(tail(rest, kept.len())).enumerate().take_while(|(index, line)| *index == 0 || is_prose(line));
    Some(head(rest, kept.len() + prose.map(|(_, line)| line.len()).sum::<usize>()))
}
