//! Reads output that was meant for a terminal as plain lines.

use crate::bytes::{head, tail};
use crate::simd::Stops;

const CONTROLS: Stops<2> = Stops { bytes: [0x7F, 0xC2], passes_layout: true, stops_non_ascii: false };

/// What is left of terminal output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plain<'a> {
    /// Text with no control character but tab and LF.
    Text(&'a [u8]),
    /// The current line is drawn again: forget the text since the last LF.
    Redraw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ground,
    Escape,
    /// After `ESC [`.
    Sequence,
    /// After `ESC ]` and the like, up to BEL or `ESC \`.
    String,
    /// After the byte that starts both the C1 controls and some ordinary characters.
    AfterC2,
}

/// Removes terminal escapes and control characters from chunks that are cut anywhere.
///
/// An escape that is never finished ends with its line, so it cannot swallow a log.
#[derive(Clone, Copy, Debug, Default)]
pub struct TerminalFilter {
    state: State,
    /// A CR has been read. It redraws only if text follows on the same line.
    returned: bool,
}

impl TerminalFilter {
    /// Passes what is left of `chunk` to `emit`.
    pub fn feed(&mut self, chunk: &[u8], mut emit: impl FnMut(Plain<'_>)) {
        self.feed_to(chunk, &mut emit);
    }

    /// Whether feeding `chunk` would give just that, and change nothing.
    pub(crate) fn passes(&self, chunk: &[u8]) -> bool {
        self.state == State::Ground && !self.returned && CONTROLS.is_absent_from(chunk)
    }

    /// A copy for each caller would take 2 KB.
    #[inline(never)]
    fn feed_to(&mut self, chunk: &[u8], emit: &mut dyn FnMut(Plain<'_>)) {
        let mut rest = chunk;
        while let Some(&byte) = rest.first() {
            let len = if self.state == State::Ground { CONTROLS.find(rest) } else { 0 };
            if len > 0 {
                self.text(head(rest, len), emit);
                rest = tail(rest, len);
                continue;
            }
            let (state, consumed) = match (self.state, byte) {
                (State::AfterC2, 0x80..=0x9F) => (State::Ground, true),
                (State::AfterC2, _) => {
                    self.text(&[0xC2], emit);
                    (State::Ground, false)
                }
                (_, 0x1B) => (State::Escape, true),
                (State::Ground, 0xC2) => (State::AfterC2, true),
                (State::Ground, _) => {
                    self.returned |= byte == b'\r';
                    (State::Ground, true)
                }
                (State::Escape, b'[') => (State::Sequence, true),
                (State::Escape, b']' | b'P' | b'X' | b'^' | b'_') => (State::String, true),
                (State::Escape, 0x20..=0x2F) | (State::Sequence, 0x20..=0x3F) => (self.state, true),
                (State::Escape | State::Sequence, _) => (State::Ground, byte.is_ascii_graphic()),
                (State::String, 0x07 | b'\n') => (State::Ground, false),
                (State::String, _) => (State::String, true),
            };
            self.state = state;
            rest = tail(rest, consumed.into());
        }
    }

    fn text(&mut self, text: &[u8], emit: &mut dyn FnMut(Plain<'_>)) {
        if core::mem::take(&mut self.returned) && !text.starts_with(b"\n") {
            emit(Plain::Redraw);
        }
        emit(Plain::Text(text));
    }
}
