//! The containers that are open in a log.

use bytemuck::{Pod, Zeroable};

use super::MAX_FRAMES;
use crate::arena::{self, NONE, Offset, Span, View};
use crate::bytes::{Buffer, whole_chars};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Suite {
    /// Its failures that were only counted.
    pub(super) omitted: u64,
    pub(super) name: Span,
    pub(super) file: Span,
    /// Where its failures start in the list.
    pub(super) first_failure: Offset,
    parent: Offset,
}

pub(super) struct Suites<'b> {
    buffer: Buffer<'b>,
    top: Offset,
}

impl<'b> Suites<'b> {
    /// Entries always fit; names are cut when they no longer do.
    const ENTRY_RESERVE: usize = MAX_FRAMES * size_of::<Suite>();
    pub(super) const BYTES: usize = Self::ENTRY_RESERVE + (8 << 10);

    pub(super) fn new(memory: &'b mut [u8]) -> Self {
        let mut buffer = Buffer::new(memory);
        buffer.fill(&[0]);
        Self { buffer, top: NONE }
    }

    pub(super) fn top(&self) -> Suite {
        View(self.buffer.bytes()).get(self.top)
    }

    pub(super) fn text(&self, span: Span) -> &[u8] {
        View(self.buffer.bytes()).text(span)
    }

    /// The new container has its parent's name and file until it gets its own.
    pub(super) fn push(&mut self, first_failure: Offset) {
        let (suite, at) =
            (Suite { omitted: 0, first_failure, parent: self.top, ..self.top() }, self.buffer.len() as Offset);
        if self.buffer.push(bytemuck::bytes_of(&suite)).is_some() {
            self.top = at;
        }
    }

    pub(super) fn describe(&mut self, name: &[u8], file: &[u8]) {
        let [name, file] = [name, file].map(|text| {
            let text = whole_chars(text, self.buffer.room().saturating_sub(Self::ENTRY_RESERVE));
            let span = Span { at: self.buffer.len() as Offset, len: self.buffer.fill(text) as u32 };
            if text.is_empty() { Span::default() } else { span }
        });
        arena::update(self.buffer.bytes_mut(), self.top, |suite: &mut Suite| {
            (suite.name, suite.file) = (name.or(suite.name), file.or(suite.file));
        });
    }

    pub(super) fn count_omitted(&mut self) {
        arena::update(self.buffer.bytes_mut(), self.top, |suite: &mut Suite| suite.omitted += 1);
    }

    pub(super) fn pop(&mut self) -> Suite {
        let suite = self.top();
        self.buffer.truncate((self.top as usize).max(1));
        self.top = suite.parent;
        suite
    }
}
