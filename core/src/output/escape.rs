//! Keeps input text from acting on a terminal, a CI runner or a reader's eye.

use crate::bytes::{first_char, head, tail};
use crate::simd::Stops;

/// The bytes that may need an escape.
const SUSPECT: Stops<3> = Stops { bytes: *b"\"\\#", passes_layout: false, stops_non_ascii: true };

/// Where the escaped text will stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// Inside a JSON string: quotes and backslashes are escaped too.
    Json,
    /// On a line of its own format.
    Plain,
}

/// Passes `text` to `emit` as valid UTF-8, in pieces.
///
/// Control, bidirectional and line-separator characters become JSON escapes, as does the start of a `##name[` runner
/// command. Invalid bytes become U+FFFD. Everything else stays readable.
///
/// ```
/// use junit_collision_core::output::{Quoting, escape};
///
/// let mut shown = Vec::new();
/// escape("größe\n\u{202e}".as_bytes(), Quoting::Plain, |piece| shown.extend_from_slice(piece));
/// assert_eq!(shown, r"größe\n\u202e".as_bytes());
/// ```
#[inline]
pub fn escape(text: &[u8], quoting: Quoting, mut emit: impl FnMut(&[u8])) {
    if SUSPECT.is_absent_from(text) {
        return emit(text);
    }
    let (mut unwritten, mut rest) = (text, text);
    loop {
        rest = tail(rest, SUSPECT.find(rest));
        rest = tail(rest, harmless_non_ascii(rest));
        let Some(&byte) = rest.first() else { return emit(unwritten) };
        let (c, len) = first_char(rest).map_or_else(|| (None, invalid_len(rest)), |c| (Some(c), c.len_utf8()));
        let spelled;
        let replacement: &[u8] = match (c, quoting) {
            (None, _) => "\u{FFFD}".as_bytes(),
            (Some('\n'), _) => b"\\n",
            (Some('\r'), _) => b"\\r",
            (Some('\t'), _) => b"\\t",
            (Some('"'), Quoting::Json) => b"\\\"",
            (Some('\\'), Quoting::Json) => b"\\\\",
            (Some(c), _) if is_unsafe(c) || (byte == b'#' && starts_runner_command(rest)) => {
                let [.., high, low] = u32::from(c).to_be_bytes();
                spelled = [b'\\', b'u', hex(high >> 4), hex(high), hex(low >> 4), hex(low)];
                &spelled
            }
            _ => {
                rest = tail(rest, len);
                continue;
            }
        };
        emit(head(unwritten, unwritten.len() - rest.len()));
        emit(replacement);
        rest = tail(rest, len);
        unwritten = rest;
    }
}

/// The lower-case digit for the low four bits.
pub(crate) fn hex(value: u8) -> u8 {
    match value & 0xF {
        digit @ ..10 => b'0' + digit,
        digit => b'a' + digit - 10,
    }
}

/// The length of the run of characters that their first byte shows to be safe, which covers most scripts.
#[cfg_attr(for_speed, inline(always))]
fn harmless_non_ascii(text: &[u8]) -> usize {
    let mut rest = text;
    while let [0xC3..=0xD7 | 0xD9..=0xDF, 0x80..=0xBF, after @ ..]
    | [0xE1 | 0xE3..=0xEC | 0xEE | 0xEF, 0x80..=0xBF, 0x80..=0xBF, after @ ..] = rest
    {
        rest = after;
    }
    text.len() - rest.len()
}

fn invalid_len(text: &[u8]) -> usize {
    head(text, 4).utf8_chunks().next().map_or(1, |chunk| chunk.invalid().len().max(1))
}

fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// GitHub obeys `##[` anywhere in a line; Azure has `##vso[` and TeamCity `##teamcity[`.
fn starts_runner_command(text: &[u8]) -> bool {
    text.strip_prefix(b"##").is_some_and(|name| name.iter().find(|byte| !byte.is_ascii_alphabetic()) == Some(&b'['))
}
