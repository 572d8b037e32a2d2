//! Turns pieces of failure text into blocks of whole lines, free of terminal escapes.

use crate::bytes::{Buffer, carve, head, tail};
use crate::output::{Plain, TerminalFilter};
use crate::simd::Stops;

/// How pytest spells an escape that XML cannot hold.
const SPELLED_ESCAPE: &[u8] = b"#x1B[";
const WINDOW_BYTES: usize = 2048;

/// A line that passes the window is handed on in parts, cut at a space.
pub(crate) struct Lines<'b> {
    /// Each reference in the XML ends a piece, so pieces are joined before any work is done on them.
    window: Buffer<'b>,
    cleaner: Cleaner<'b>,
}

struct Cleaner<'b> {
    filter: TerminalFilter,
    clean: Buffer<'b>,
}

impl<'b> Lines<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8]) -> Self {
        let window = Buffer::new(carve(block, WINDOW_BYTES));
        // The filter may hold a byte back from one block for the next.
        let clean = Buffer::new(carve(block, WINDOW_BYTES + 1));
        Self { window, cleaner: Cleaner { filter: TerminalFilter::default(), clean } }
    }

    #[inline]
    pub(crate) fn feed(&mut self, piece: &[u8], mut on_block: impl FnMut(&[u8])) {
        let mut rest = piece;
        while self.window.push(rest).is_none() {
            rest = tail(rest, self.window.fill(rest));
            let len = self.whole_lines();
            on_block(self.cleaner.clean(head(self.window.bytes(), len), false));
            self.window.drop_front(len);
        }
    }

    /// The last block of the text.
    pub(crate) fn end(&mut self) -> &[u8] {
        self.cleaner.clean(self.window.split_off(0), true)
    }

    pub(crate) fn discard(&mut self) {
        self.window.clear();
        self.cleaner.filter = TerminalFilter::default();
    }

    /// How much of a full window to hand on.
    fn whole_lines(&self) -> usize {
        let text = self.window.bytes();
        let space = || memchr::memrchr(b' ', text).filter(|&space| space > text.len() / 2);
        memchr::memrchr(b'\n', text).map(|end| end + 1).or_else(space).unwrap_or(text.len())
    }
}

impl Cleaner<'_> {
    fn clean<'a>(&'a mut self, block: &'a [u8], is_last: bool) -> &'a [u8] {
        let Self { filter, clean } = self;
        if filter.passes(block) && memchr::memchr(b'#', block).is_none() {
            return block;
        }
        clean.clear();
        filter.feed(block, |plain| {
            // A CR in a message may be part of what was compared, so nothing is drawn over.
            clean.fill(if let Plain::Text(text) = plain { text } else { b"\n" });
        });
        if is_last {
            *filter = TerminalFilter::default();
        }
        let len = remove_spelled_colours(clean.bytes_mut());
        head(clean.bytes(), len)
    }
}

/// The first line of `text`, with its LF if it has one.
pub(crate) fn first(text: &[u8]) -> &[u8] {
    memchr::memchr(b'\n', text).map_or(text, |end| head(text, end + 1))
}

/// The lines of `text`, each with its LF if it has one.
pub(crate) fn split(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    core::iter::from_fn(move || {
        let line = first(text);
        text = tail(text, line.len());
        (!line.is_empty()).then_some(line)
    })
}

/// The same lines of a clean `text`, each with whether it may have a dot. One search tells both for most lines.
#[inline]
pub(crate) fn split_noting_dots(mut text: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    const DOT_OR_CONTROL: Stops<1> = Stops { bytes: *b".", passes_layout: false, stops_non_ascii: false };
    core::iter::from_fn(move || {
        let stop = DOT_OR_CONTROL.find(text);
        let may_have_dot = text.get(stop).is_some_and(|&byte| byte != b'\n');
        let line = if may_have_dot { first(text) } else { head(text, stop + 1) };
        text = tail(text, line.len());
        (!line.is_empty()).then_some((line, may_have_dot))
    })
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
            (None, Some(place)) => {
                *place = byte;
                written += 1;
            }
            (None, None) => {}
        }
        read += 1;
    }
    written
}
