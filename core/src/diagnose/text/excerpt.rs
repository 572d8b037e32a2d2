//! The start of a text that arrives in pieces.

use crate::bytes::{Buffer, carve, trim_end, trim_start, whole_chars};

pub(crate) struct Excerpt<'b>(Buffer<'b>);

impl<'b> Excerpt<'b> {
    /// Memory past the longest text, which shows whether the last character is whole.
    const SLACK: usize = 1;

    /// Takes the memory for up to `len` bytes off `block`.
    pub(crate) fn new(block: &mut &'b mut [u8], len: usize) -> Self {
        Self(Buffer::new(carve(block, len + Self::SLACK)))
    }

    #[inline]
    pub(crate) fn add(&mut self, piece: &[u8]) {
        self.0.fill(piece);
    }

    /// The same, but white space at the start of the whole text is left out.
    pub(crate) fn add_trimmed(&mut self, piece: &[u8]) {
        self.add(if self.is_empty() { without_indentation(piece) } else { piece });
    }

    pub(crate) fn set(&mut self, text: &[u8]) {
        self.clear();
        self.add(text);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the text was cut.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.0.room() == 0
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn exact(&self) -> &[u8] {
        let bytes = self.0.bytes();
        if self.is_full() { whole_chars(bytes, bytes.len().saturating_sub(Self::SLACK)) } else { bytes }
    }

    pub(crate) fn trimmed(&self) -> &[u8] {
        trim_end(without_indentation(self.exact()))
    }

    /// Lets `change` shorten the text in place.
    pub(crate) fn rewrite(&mut self, change: impl FnOnce(&mut [u8]) -> usize) {
        let len = change(self.0.bytes_mut());
        self.0.truncate(len);
    }
}

/// Most text shows by one byte that it starts with no Unicode white space.
#[inline]
fn without_indentation(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii_start();
    if text.first().is_none_or(u8::is_ascii_graphic) { text } else { trim_start(text) }
}
