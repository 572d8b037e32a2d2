//! Finds the SARIF logs in a stream that comes in pieces.

use std::borrow::Cow;

use memchr::memchr;

use super::candidate::{Candidate, Step};
use super::finding::{Findings, Settings};
use super::log::INVALID_BYTE;

/// A SARIF log has these keys, in any order. Searching for them, and not for `{`, skips other JSON unparsed.
pub const KEYS: [&[u8]; 3] = [b"\"runs\"", b"\"version\"", b"\"$schema\""];

/// Every byte comes back once, in order, as `Text` or as `Open`.
pub enum Found<'a> {
    Text(&'a [u8]),
    /// It may be part of a log.
    Open(&'a [u8]),
    /// The open bytes were a log.
    Log(Box<Findings>),
    /// They were other JSON, or none.
    NoLog,
    CutOff,
}

pub struct Search<'a> {
    settings: Settings<'a>,
    candidate: Option<Candidate<'a>>,
    /// The start of a token, which the parser takes only whole.
    carried: Vec<u8>,
}

impl<'a> Search<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        Self { settings, candidate: None, carried: Vec::new() }
    }

    pub fn is_in_json(&self) -> bool {
        self.candidate.is_some()
    }

    /// No key and no character may be cut between two pieces. `may_have_key` saves searching one that has none.
    pub fn feed(&mut self, piece: &[u8], may_have_key: bool, found: &mut impl FnMut(Found<'_>)) {
        if self.candidate.is_none() && !may_have_key {
            return found(Found::Text(piece));
        }
        let json = valid(piece);
        let mut at = 0;
        while at < piece.len() {
            if self.candidate.is_none() {
                let key = find_key(&piece[at..]).map(|offset| at + offset);
                found(Found::Text(&piece[at..key.unwrap_or(piece.len())]));
                let Some(key) = key else { return };
                self.candidate = Some(Candidate::new(self.settings));
                at = key;
            }
            let (len, outcome) = self.read(&json[at..]);
            found(Found::Open(&piece[at..at + len]));
            at += len;
            if let Some(outcome) = outcome {
                self.candidate = None;
                self.carried = Vec::new();
                found(outcome);
            }
        }
    }

    pub fn end(&mut self, found: &mut impl FnMut(Found<'_>)) {
        if let Some(candidate) = self.candidate.take() {
            self.carried = Vec::new();
            found(broken(&candidate));
        }
    }

    /// Returns how much of `json` belongs to the candidate, and what that has proved to be.
    fn read(&mut self, json: &[u8]) -> (usize, Option<Found<'static>>) {
        let Some(candidate) = &mut self.candidate else { return (0, Some(Found::NoLog)) };
        let before = self.carried.len();
        if before > 0 {
            self.carried.extend_from_slice(json);
        }
        let input = if before > 0 { &self.carried } else { json };
        let (end, outcome) = match candidate.read(input) {
            (end, Step::Log(findings)) => (end, Found::Log(findings)),
            (end, Step::Ended) => (end, Found::NoLog),
            (end, Step::Broken(len)) => (end + line_end(&input[end..end + len]).unwrap_or(len), broken(candidate)),
            (end, Step::NeedsMore) => match line_end(&input[end..]) {
                Some(len) => (end + len, broken(candidate)),
                None if input.len() - end > self.settings.max_bytes / 2 => (input.len(), broken(candidate)),
                None if before > 0 => {
                    self.carried.drain(..end);
                    return (json.len(), None);
                }
                None => {
                    self.carried.extend_from_slice(&json[end..]);
                    return (json.len(), None);
                }
            },
        };
        (end.saturating_sub(before), Some(outcome))
    }
}

fn broken(candidate: &Candidate<'_>) -> Found<'static> {
    if candidate.is_surely_a_log() { Found::CutOff } else { Found::NoLog }
}

/// Where the line of the first token ends. No token spans lines, so a stray quote costs no more than its own.
fn line_end(json: &[u8]) -> Option<usize> {
    let start = json.iter().position(|byte| !b" \t\r\n,:".contains(byte))?;
    memchr(b'\n', &json[start..]).map(|len| start + len)
}

fn find_key(text: &[u8]) -> Option<usize> {
    let is_key = |&at: &usize| KEYS.iter().any(|key| text[at..].starts_with(key));
    memchr::memchr_iter(b'"', text).find(is_key)
}

/// Linters quote source lines, whose invalid bytes must not cost the whole log.
fn valid(piece: &[u8]) -> Cow<'_, [u8]> {
    if str::from_utf8(piece).is_ok() {
        return piece.into();
    }
    let mut json = Vec::with_capacity(piece.len());
    for chunk in piece.utf8_chunks() {
        json.extend_from_slice(chunk.valid().as_bytes());
        json.resize(json.len() + chunk.invalid().len(), INVALID_BYTE as u8);
    }
    json.into()
}
