//! The words with which a report may begin. Lines between them need no look of their own.

use junit_collision_core::diagnose::find_words;

use crate::diagnose::sarif::search::KEYS;

/// Those of XML come first.
const WORDS: [&[u8]; 6] = [b"<testsuite", b"<testrun", b"<?xml", KEYS[0], KEYS[1], KEYS[2]];
const XML_WORDS: usize = 3;
const LONGEST: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Xml,
    Json,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub at: usize,
    pub syntax: Syntax,
}

pub fn begins_xml(text: &[u8]) -> bool {
    WORDS[..XML_WORDS].iter().any(|word| text.starts_with(word))
}

/// Replaces `marks` with those in `text`, in order.
pub fn find(text: &[u8], marks: &mut Vec<Mark>) {
    marks.clear();
    let add = |at, word| {
        marks.push(Mark { at, syntax: if word < XML_WORDS { Syntax::Xml } else { Syntax::Json } });
    };
    find_words(text, || WORDS, add);
}

/// A place near the end of a long `text` that is inside no mark and no character, whatever may follow.
pub fn safe_cut(text: &[u8]) -> usize {
    let latest = text.len() - LONGEST;
    let is_mark = |&at: &usize| WORDS.iter().any(|word| text[at..].starts_with(word));
    let is_character = |&at: &usize| text[at] & 0xC0 != 0x80;
    let near = latest - LONGEST..=latest;
    near.clone().find(is_mark).or_else(|| near.rev().find(is_character)).unwrap_or(latest)
}
