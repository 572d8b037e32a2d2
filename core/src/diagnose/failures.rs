//! The list of failures in the block. A failure is shown only once the end tag of a suite around it has confirmed it.

use bytemuck::{Pod, Zeroable};

use super::MAX_MESSAGE_BYTES;
use crate::arena::{self, Offset, Span, View};
use crate::bytes::Buffer;

/// A failed or errored case, or a suite's own failure or error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure<'a> {
    /// The name of the case or of the suite.
    pub name: &'a [u8],
    /// Empty if a case has none; `None` for a suite.
    pub classname: Option<&'a [u8]>,
    /// The result's `message`, else its text, else the case's output, else a placeholder. It is never empty.
    pub message: &'a [u8],
    /// The start of the result's text, if it has any.
    pub detail: Option<&'a [u8]>,
    /// Relative to the root if it is below it. It may be only the end of a path.
    pub file: Option<&'a [u8]>,
    /// From 1.
    pub line: Option<u32>,
    /// From 1.
    pub col: Option<u32>,
}

/// It is followed by its strings, and then by the next entry.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    next: Offset,
    confirmed: u32,
    name: Span,
    classname: Span,
    message: Span,
    detail: Span,
    file: Span,
    line: u32,
    col: u32,
}

const FIRST: Offset = 1;

pub(super) struct FailureList<'b> {
    buffer: Buffer<'b>,
    /// How many more may be kept.
    allowed: u32,
}

impl<'b> FailureList<'b> {
    pub(super) fn new(memory: &'b mut [u8], allowed: u32) -> Self {
        let mut buffer = Buffer::new(memory);
        buffer.fill(&[0; FIRST as usize]);
        Self { buffer, allowed }
    }

    pub(super) fn end(&self) -> Offset {
        self.buffer.len() as Offset
    }

    pub(super) fn is_full(&self) -> bool {
        self.allowed == 0
    }

    /// Returns whether there was room for it.
    pub(super) fn add(&mut self, failure: &Failure<'_>) -> bool {
        let start = self.end();
        let added = !self.is_full() && self.try_add(failure).is_some();
        if added {
            self.allowed -= 1;
        } else {
            self.buffer.truncate(start as usize);
        }
        added
    }

    fn try_add(&mut self, failure: &Failure<'_>) -> Option<()> {
        let at = self.end();
        self.buffer.push(bytemuck::bytes_of(&Entry::default()))?;
        // Details must leave room for the messages of the failures that may still come, but always get a quarter.
        let reserve = (self.allowed as usize)
            .saturating_mul(MAX_MESSAGE_BYTES)
            .min((self.buffer.len() + self.buffer.room()) / 4 * 3);
        let has_room_for_detail = self.buffer.room() > reserve;
        let mut entry = Entry {
            name: self.string(Some(failure.name))?,
            classname: self.string(failure.classname)?,
            message: self.string(Some(failure.message))?,
            file: self.string(failure.file)?,
            line: failure.line.unwrap_or(0),
            col: failure.col.unwrap_or(0),
            ..Entry::default()
        };
        entry.detail = match failure.detail {
            Some(detail) if detail == failure.message => entry.message,
            detail => self.string(detail.filter(|_| has_room_for_detail)).unwrap_or_default(),
        };
        entry.next = self.end();
        arena::update(self.buffer.bytes_mut(), at, |place: &mut Entry| *place = entry);
        Some(())
    }

    fn string(&mut self, text: Option<&[u8]>) -> Option<Span> {
        let (Some(text), at) = (text, self.end()) else { return Some(Span::default()) };
        self.buffer.push(text).map(|()| Span { at, len: text.len() as u32 })
    }

    pub(super) fn confirm_from(&mut self, mut at: Offset) {
        while let Some(Entry { next, .. }) = View(self.buffer.bytes()).entry(at) {
            arena::update(self.buffer.bytes_mut(), at, |entry: &mut Entry| entry.confirmed = 1);
            at = next;
        }
    }

    /// Frees the failures from `start` on that come after the last confirmed one.
    pub(super) fn retract_from(&mut self, start: Offset) {
        let (mut at, mut end, mut freed) = (start, start, 0);
        while let Some(Entry { next, confirmed, .. }) = View(self.buffer.bytes()).entry(at) {
            (end, freed) = if confirmed != 0 { (next, 0) } else { (end, freed + 1) };
            at = next;
        }
        self.buffer.truncate(end as usize);
        self.allowed += freed;
    }

    pub(super) fn into_view(self) -> View<'b> {
        View(self.buffer.into_parts().0)
    }
}

/// The failures of an [`Outcome`](super::Outcome).
#[derive(Clone)]
pub struct Failures<'a> {
    view: View<'a>,
    at: Offset,
}

impl<'a> Failures<'a> {
    pub(super) fn new(view: View<'a>) -> Self {
        Self { view, at: FIRST }
    }
}

impl<'a> Iterator for Failures<'a> {
    type Item = Failure<'a>;

    fn next(&mut self) -> Option<Failure<'a>> {
        let view = self.view;
        loop {
            let entry: Entry = view.entry(self.at)?;
            self.at = entry.next;
            if entry.confirmed != 0 {
                return Some(Failure {
                    name: view.text(entry.name),
                    classname: view.optional(entry.classname),
                    message: view.text(entry.message),
                    detail: view.optional(entry.detail),
                    file: view.optional(entry.file),
                    line: (entry.line > 0).then_some(entry.line),
                    col: (entry.col > 0).then_some(entry.col),
                });
            }
        }
    }
}
