//! The words of names, paths and messages.

use super::lines;
use crate::bytes::{head, tail};

/// How much of a name is searched for a word.
const SEARCHED_BYTES: usize = 512;

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte >= 0x80
}

/// The length of the space or punctuation mark that `text` starts with, or 0.
pub(crate) fn mark_len(text: &[u8]) -> usize {
    match text {
        // Arrows, dashes, ticks and the lines of boxes.
        [0xE2, _, _, ..] => 3,
        [byte, ..] if !is_letter(*byte) => 1,
        _ => 0,
    }
}

/// The word that `text` starts with. A capital after a small letter starts another.
pub(crate) fn first_word(text: &[u8]) -> &[u8] {
    let mut previous = 0_u8;
    let goes_on = |byte: &&u8| {
        let is_hump = core::mem::replace(&mut previous, **byte).is_ascii_lowercase() && byte.is_ascii_uppercase();
        is_letter(**byte) && !is_hump
    };
    head(text, text.iter().take_while(goes_on).count())
}

pub(crate) fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    core::iter::from_fn(move || {
        while let len @ 1.. = mark_len(text) {
            text = tail(text, len);
        }
        let word = first_word(text);
        text = tail(text, word.len());
        (!word.is_empty()).then_some(word)
    })
}

/// A list of words in lower case.
pub(crate) struct Words {
    list: &'static [&'static str],
    /// For each first letter, one bit for each length. That rules out most other words at once.
    lengths: [u16; 32],
}

impl Words {
    pub(crate) const fn new(list: &'static [&'static str]) -> Self {
        let (mut rest, mut lengths) = (list, [0; 32]);
        while let [word, later @ ..] = rest {
            if let Some((letter, length)) = shape(word.as_bytes())
                && let Some((_, [known, ..])) = lengths.split_at_mut_checked(letter)
            {
                *known |= length;
            }
            rest = later;
        }
        Self { list, lengths }
    }

    /// Case is ignored.
    #[inline]
    pub(crate) fn has(&self, word: &[u8]) -> bool {
        shape(word).is_some_and(|(letter, length)| self.lengths.get(letter).is_some_and(|known| known & length != 0))
            && self.list.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
    }
}

/// The number of the first letter, in either case, and the bit of the length.
const fn shape(word: &[u8]) -> Option<(usize, u16)> {
    match word {
        [first, ..] => Some((*first as usize % 32, 1 << (word.len() % 16))),
        [] => None,
    }
}

/// Whether `phrase` is a run of whole words in `name`. Case, `_` and `-` are ignored, so that `cart_test` is in
/// `Shop.CartTest`.
pub fn mentions(name: &[u8], phrase: &[u8]) -> bool {
    let name = head(name, SEARCHED_BYTES);
    let is_word = |byte: Option<&u8>| byte.is_some_and(|&byte| is_letter(byte) || byte == b'_');
    let counts = |byte: &&u8| !matches!(byte, b'_' | b'-');
    let Some(first) = phrase.iter().find(counts) else { return false };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), name).any(|start| {
        let mut rest = tail(name, start).iter();
        let comes_next = |letter: &u8| rest.find(counts).is_some_and(|byte| byte.eq_ignore_ascii_case(letter));
        !is_word(head(name, start).last()) && phrase.iter().filter(counts).all(comes_next) && !is_word(rest.next())
    })
}

/// Whether a line speaks of something that went wrong, as a line of a log does not.
pub(crate) fn is_alarming(line: &[u8]) -> bool {
    #[rustfmt::skip]
    const ALARMS: Words = Words::new(&[
        "assert", "assertion", "error", "exception", "expect", "expected", "fail", "failed", "failure", "fatal",
        "fault", "mismatch", "panic", "should", "unexpected", "want", "wanted",
    ]);
    let line = head(line, SEARCHED_BYTES);
    words(line).any(|word| ALARMS.has(word)) || line.windows(2).any(|pair| pair == b"!=")
}

/// Whether a message starts with the type of an exception that no check raised, as `OSError: refused` does.
pub(crate) fn names_exception(message: &[u8]) -> bool {
    const CHECKS: Words =
        Words::new(&["assert", "asserting", "assertion", "expect", "expectation", "expected", "should"]);
    let line = head(lines::first(message), SEARCHED_BYTES);
    let kind = head(line, line.iter().position(|byte| matches!(byte, b':' | b' ')).unwrap_or(line.len()));
    let has = |part: &[u8]| (0..kind.len()).any(|at| head(tail(kind, at), part.len()).eq_ignore_ascii_case(part));
    (has(b"error") || has(b"exception")) && !words(line).any(|word| CHECKS.has(word))
}
