//! The start and the end of a text of any length.

use super::cleaner::Cleaner;

/// The most that a diagnostic shows, the gap's marker included.
pub const SHOWN_BYTES: usize = 16 << 10;
const HEAD_BYTES: usize = 4 << 10;

#[derive(Clone, Default)]
pub struct Ends {
    head: Vec<u8>,
    /// Its last `SHOWN_BYTES` count. It may grow to twice that, so that it is seldom moved.
    tail: Vec<u8>,
    len: u64,
}

pub fn gap(bytes: u64) -> String {
    format!("\n[{bytes} bytes left out]\n")
}

impl Ends {
    pub fn push(&mut self, text: &[u8]) {
        let has_gap = self.len > self.head.len() as u64;
        let room = if has_gap { 0 } else { HEAD_BYTES - self.head.len() };
        let (head, rest) = text.split_at(room.min(text.len()));
        self.head.extend_from_slice(head);
        let rest = last(rest, SHOWN_BYTES);
        if rest.len() == SHOWN_BYTES || self.tail.len() + rest.len() > 2 * SHOWN_BYTES {
            self.tail.drain(..self.tail.len() - (SHOWN_BYTES - rest.len()));
        }
        self.tail.extend_from_slice(rest);
        self.len += text.len() as u64;
    }

    pub fn clear(&mut self) {
        self.head.clear();
        self.tail.clear();
        self.len = 0;
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn start(&self) -> &[u8] {
        &self.head
    }

    fn end(&self) -> &[u8] {
        last(&self.tail, SHOWN_BYTES)
    }

    /// How many bytes lay between its start and its end.
    fn missing(&self) -> u64 {
        self.len - (self.head.len() + self.end().len()) as u64
    }

    pub fn ends_line(&self) -> bool {
        self.tail.last().or(self.head.last()).is_none_or(|&byte| byte == b'\n')
    }

    /// Up to `len` bytes of the end, from the start of a line if there is one.
    pub fn last_lines(&self, len: usize) -> Vec<u8> {
        let tail = last(&self.tail, len);
        let end = [last(&self.head, len - tail.len()), tail].concat();
        let is_whole = end.len() as u64 == self.len;
        let start = memchr::memchr(b'\n', end.trim_ascii_end()).filter(|_| !is_whole).map_or(0, |at| at + 1);
        end[start..].into()
    }

    /// Whether the last of it that is not blank is `>`.
    pub fn ends_in_tag(&self) -> bool {
        let mut latest = self.end().iter().rev().chain(self.head.iter().rev());
        latest.find(|byte| !byte.is_ascii_whitespace()).is_none_or(|&byte| byte == b'>')
    }

    /// Gives all that it holds, with a marker for what it does not.
    pub fn replay(&self, mut emit: impl FnMut(&[u8])) {
        emit(&self.head);
        if let missing @ 1.. = self.missing() {
            emit(gap(missing).as_bytes());
        }
        emit(self.end());
    }

    /// The same, without terminal escapes and redrawn lines.
    pub fn cleaned(&self) -> Self {
        let (mut clean, mut cleaner) = (Self::default(), Cleaner::default());
        cleaner.feed(&self.head, |text| clean.push(text));
        if let missing @ 1.. = self.missing() {
            cleaner.end(|text| clean.push(text));
            clean.len += missing;
        }
        cleaner.feed(self.end(), |text| clean.push(text));
        cleaner.end(|text| clean.push(text));
        clean
    }

    /// At most `max` bytes. The end of a log says more about a failure than its start, so it gets three quarters.
    pub fn excerpt(&self, max: usize) -> Vec<u8> {
        let mut text = [self.start(), self.end()].concat();
        if self.len <= max as u64 && self.missing() == 0 {
            return text;
        }
        let is_start = |byte: &u8| byte & 0xC0 != 0x80;
        let head = &self.head[..self.head.len().min(max / 4)];
        let head = head.iter().rposition(is_start).unwrap_or(0);
        let after = if self.missing() == 0 { head } else { self.head.len() };
        let tail = last(&text[after..], max.saturating_sub(head + gap(self.len).len()));
        let tail = tail.len() - tail.iter().position(is_start).unwrap_or(0);
        text.splice(head..text.len() - tail, gap(self.len - (head + tail) as u64).into_bytes());
        text.shrink_to_fit();
        text
    }
}

fn last(text: &[u8], len: usize) -> &[u8] {
    &text[text.len().saturating_sub(len)..]
}
