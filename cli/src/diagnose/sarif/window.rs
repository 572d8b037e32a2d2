//! A sliding window over a stream, which skips to where a SARIF log may start and bounds what a parser can hold.

use std::io::{self, Read};

use memchr::memmem::Finder;

/// A SARIF log has these keys, in any order. Searching for them, and not for `{`, skips other JSON unparsed.
const KEYS: [&str; 3] = ["\"runs\"", "\"version\"", "\"$schema\""];
const LONGEST_KEY: usize = 9;
const WINDOW_BYTES: usize = 64 << 10;
/// The parser keeps a string and a byte for each level in memory, so both are bounded.
const MAX_STRING_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 128;

pub struct Window<'a> {
    input: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    /// Each key's finder, and where it next occurs, if that has been looked up since the last refill.
    keys: [(Finder<'static>, Option<usize>); 3],
    /// Held back from the parser, which would take it for the end of a candidate.
    error: Option<io::Error>,
    at_end: bool,
}

impl<'a> Window<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        let keys = KEYS.map(|key| (Finder::new(key), None));
        Self { input, buffer: vec![0; WINDOW_BYTES], at: 0, end: 0, keys, error: None, at_end: false }
    }

    /// Reads on, keeping the unread bytes. Returns whether there was more.
    fn refill(&mut self) -> bool {
        self.buffer.copy_within(self.at..self.end, 0);
        (self.at, self.end) = (0, self.end - self.at);
        self.keys.iter_mut().for_each(|(_, next)| *next = None);
        while !self.at_end {
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.at_end = true,
                Ok(len) => {
                    self.end += len;
                    return true;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.error, self.at_end) = (Some(error), true),
            }
        }
        false
    }

    /// Moves to the next key, and returns whether there is one.
    pub fn seek_key(&mut self) -> io::Result<bool> {
        loop {
            let (at, unread) = (self.at, &self.buffer[self.at..self.end]);
            let places = self.keys.iter_mut().map(|(finder, next)| match *next {
                Some(place) if place >= at => place,
                _ => *next.insert(finder.find(unread).map_or(usize::MAX, |offset| at + offset)),
            });
            match places.min() {
                Some(place) if place < self.end => {
                    self.at = place;
                    return Ok(true);
                }
                _ => self.at = self.at.max(self.end.saturating_sub(LONGEST_KEY - 1)),
            }
            if !self.refill() {
                return self.error.take().map_or(Ok(false), Err);
            }
        }
    }

    /// A `{`, and then the bytes from here on.
    pub fn candidate(&mut self) -> Candidate<'_, 'a> {
        Candidate { window: self, depth: 0, string_bytes: None, escaped: false }
    }
}

/// Gives one byte for each read, so that nothing past the point of failure is consumed.
pub struct Candidate<'w, 'a> {
    window: &'w mut Window<'a>,
    depth: usize,
    /// Inside a string, its length so far.
    string_bytes: Option<usize>,
    escaped: bool,
}

impl Candidate<'_, '_> {
    #[inline]
    fn next_byte(&mut self) -> Option<u8> {
        if self.depth == 0 {
            self.depth = 1;
            return Some(b'{');
        }
        if self.window.at == self.window.end && !self.window.refill() {
            return None;
        }
        let byte = self.window.buffer[self.window.at];
        self.window.at += 1;
        match (self.string_bytes, byte) {
            (Some(_), b'"') if !self.escaped => self.string_bytes = None,
            (Some(MAX_STRING_BYTES), _) => return None,
            (Some(len), _) => (self.string_bytes, self.escaped) = (Some(len + 1), byte == b'\\' && !self.escaped),
            (None, b'"') => self.string_bytes = Some(0),
            (None, b'{' | b'[') if self.depth == MAX_DEPTH => return None,
            (None, b'{' | b'[') => self.depth += 1,
            (None, b'}' | b']') => self.depth = (self.depth - 1).max(1),
            (None, _) => {}
        }
        Some(byte)
    }
}

impl Read for Candidate<'_, '_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(buffer.first_mut().and_then(|place| self.next_byte().map(|byte| *place = byte)).map_or(0, |()| 1))
    }
}
