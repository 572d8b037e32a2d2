//! A sliding window over a stream, which skips to where a SARIF log may start and bounds what a parser can hold.

use std::cell::Cell;
use std::io::{self, Read};

use memchr::memmem::Finder;

/// A SARIF log has these keys, in any order. Searching for them, and not for `{`, skips other JSON unparsed.
const KEYS: [&str; 3] = ["\"runs\"", "\"version\"", "\"$schema\""];
const LONGEST_KEY: usize = 9;
const WINDOW_BYTES: usize = 64 << 10;
/// The parser holds a whole string in memory.
const MAX_TOKEN_BYTES: usize = 4 << 20;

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

    /// A `{`, and then the bytes from here on. It ends early if `token_bytes` is not reset often enough.
    pub fn candidate<'w>(&'w mut self, token_bytes: &'w Cell<usize>) -> impl Read + use<'w, 'a> {
        Candidate { window: self, token_bytes, opener: Some(b'{') }
    }
}

/// Gives one byte for each read, so that nothing past the point of failure is consumed.
struct Candidate<'w, 'a> {
    window: &'w mut Window<'a>,
    token_bytes: &'w Cell<usize>,
    opener: Option<u8>,
}

impl Read for Candidate<'_, '_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(place), window) = (buffer.first_mut(), &mut *self.window) else { return Ok(0) };
        if let Some(opener) = self.opener.take() {
            *place = opener;
        } else if self.token_bytes.get() < MAX_TOKEN_BYTES && (window.at < window.end || window.refill()) {
            *place = window.buffer[window.at];
            window.at += 1;
            self.token_bytes.set(self.token_bytes.get() + 1);
        } else {
            return Ok(0);
        }
        Ok(1)
    }
}
