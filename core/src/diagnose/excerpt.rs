//! Cleans failure text line by line, and keeps its start.

use crate::bytes::{Buffer, head, is_blank, tail, trim_end, trim_start, whole_chars};
use crate::output::{Plain, TerminalFilter};

/// How pytest spells an escape that XML cannot hold.
const SPELLED_ESCAPE: &[u8] = b"#x1B[";

/// Cuts text into clean lines. A line that passes the window is handed on in parts, cut at a space.
pub(super) struct Lines<'b> {
    filter: TerminalFilter,
    window: Buffer<'b>,
}

impl<'b> Lines<'b> {
    pub(super) fn new(window: &'b mut [u8]) -> Self {
        Self { filter: TerminalFilter::default(), window: Buffer::new(window) }
    }

    /// A line that is handed on ends with its LF, if it has one.
    pub(super) fn feed(&mut self, piece: &[u8], on_line: &mut dyn FnMut(&[u8])) {
        let window = &mut self.window;
        self.filter.feed(piece, |plain| {
            // A CR in a message may be part of what was compared, so nothing is drawn over.
            let mut text = if let Plain::Text(text) = plain { text } else { b"\n" };
            while !text.is_empty() {
                let part = head(text, window.room());
                let part = memchr::memchr(b'\n', part).map_or(part, |end| head(part, end + 1));
                text = tail(text, window.fill(part).max(1));
                if part.ends_with(b"\n") {
                    flush(window, usize::MAX, on_line);
                } else if window.room() == 0 {
                    let space = memchr::memrchr(b' ', window.bytes()).filter(|&space| space > window.len() / 2);
                    flush(window, space.unwrap_or(usize::MAX), on_line);
                }
            }
        });
    }

    pub(super) fn end(&mut self, on_line: &mut dyn FnMut(&[u8])) {
        flush(&mut self.window, usize::MAX, on_line);
        self.filter = TerminalFilter::default();
    }

    pub(super) fn discard(&mut self) {
        self.window.clear();
        self.filter = TerminalFilter::default();
    }
}

fn flush(window: &mut Buffer<'_>, len: usize, on_line: &mut dyn FnMut(&[u8])) {
    let len = len.min(window.len());
    let clean = remove_spelled_colours(window.bytes_mut().get_mut(..len).unwrap_or_default());
    on_line(head(window.bytes(), clean));
    window.drop_front(len);
}

/// Returns the new length.
fn remove_spelled_colours(line: &mut [u8]) -> usize {
    let Some(mut read) = memchr::memchr(b'#', line) else { return line.len() };
    let mut written = read;
    while let Some(&byte) = line.get(read) {
        let colour = tail(line, read).strip_prefix(SPELLED_ESCAPE).and_then(|rest| {
            rest.iter()
                .position(|&byte| !matches!(byte, b'0'..=b'9' | b';'))
                .filter(|&end| rest.get(end) == Some(&b'm'))
        });
        match (colour, line.get_mut(written)) {
            (Some(end), _) => read += SPELLED_ESCAPE.len() + end,
            (None, Some(place)) => (*place, written) = (byte, written + 1),
            (None, None) => {}
        }
        read += 1;
    }
    written
}

/// The start of a text, without blank lines before it.
pub(super) struct Excerpt<'b>(Buffer<'b>);

impl<'b> Excerpt<'b> {
    /// Memory past the longest text, which shows whether the last character is whole.
    pub(super) const SLACK: usize = 1;

    pub(super) fn new(memory: &'b mut [u8]) -> Self {
        Self(Buffer::new(memory))
    }

    pub(super) fn add_line(&mut self, line: &[u8]) {
        if !self.0.is_empty() || !is_blank(line) {
            self.add(line);
        }
    }

    pub(super) fn add(&mut self, piece: &[u8]) {
        self.0.fill(piece);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.room() == 0
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn exact(&self) -> &[u8] {
        whole_chars(self.0.bytes(), (self.0.len() + self.0.room()).saturating_sub(Self::SLACK))
    }

    pub(super) fn trimmed(&self) -> &[u8] {
        trim_end(trim_start(self.exact()))
    }

    /// Lets `change` shorten the text in place.
    pub(super) fn rewrite(&mut self, change: impl FnOnce(&mut [u8]) -> usize) {
        let len = change(self.0.bytes_mut());
        self.0.truncate(len);
    }
}
