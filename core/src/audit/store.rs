//! The entries of an audit, appended to the block as they are read.
//!
//! An entry refers only to earlier ones, except through a `next` link. So dropping an invalid report is a truncation.

use bytemuck::{Pod, Zeroable};

use super::cause::Cause;
use crate::arena::{self, Offset, Span, View};
use crate::bytes::Buffer;
use crate::junit::Status;

/// Kept free, so that a full block can still say which report filled it.
pub(super) const HEADROOM: usize = 320;

/// A report.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Source {
    pub(super) bytes: u64,
    pub(super) name: Span,
    /// What it shares with the reports that it is compared with.
    pub(super) population: Span,
    pub(super) next: Offset,
    /// A digital search tree over the hashes of names, which finds a name given twice.
    pub(super) branches: [Offset; 2],
    pub(super) cases: u32,
    pub(super) hash: u32,
    pub(super) state: u16,
    /// Its name needs no escape.
    pub(super) plain: u16,
}

impl Source {
    pub(super) const PARSED: u16 = 1;
    pub(super) const INVALID: u16 = 2;
}

/// A `testsuite`, `testsuites` or `testrun` element.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Container {
    pub(super) name: Span,
    /// These two are inherited if absent.
    pub(super) hostname: Span,
    pub(super) file: Span,
    pub(super) source: Offset,
    pub(super) parent: Offset,
    /// The nearest `testsuite` around it.
    pub(super) outer_suite: Offset,
    /// How many `testsuite` elements lead to it, itself included, and the length of their names.
    pub(super) depth: u16,
    pub(super) path_bytes: u16,
    pub(super) is_suite: u16,
    /// It is a `testsuites` inside another container, or is inside one.
    pub(super) in_nested_wrapper: u16,
}

/// What consecutive cases usually share.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Context {
    pub(super) container: Offset,
    pub(super) classname: Span,
    pub(super) file: Span,
    pub(super) automation_id: Span,
}

impl Context {
    /// Whether both refer to the same places.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn is(&self, other: &Self) -> bool {
        let places =
            |context: &Self| (context.container, context.classname.at, context.file.at, context.automation_id.at);
        places(self) == places(other) && self.classname.len == other.classname.len && self.file.len == other.file.len
    }
}

/// A `testcase`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    /// While reading, the previous record. Once grouped, the next record of its group.
    pub(super) link: Offset,
    pub(super) context: Offset,
    pub(super) name: Span,
    pub(super) ordinal: u32,
    pub(super) line_low: u32,
    pub(super) line_high: u16,
    pub(super) flags: u8,
    /// About this record and those after it in its group: a bit for each status, then one for each difference.
    pub(super) traits: u8,
}

impl Record {
    pub(super) const HAS_RETRIES: u8 = 4;
    /// On the first record of a group.
    pub(super) const EXCUSED: u8 = 8;

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn status(&self) -> Status {
        Status::ALL.get(usize::from(self.flags & 3)).copied().unwrap_or(Status::Passed)
    }

    pub(super) fn line(&self) -> u64 {
        u64::from(self.line_high) << 32 | u64::from(self.line_low)
    }
}

/// A diagnostic or a note.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Remark {
    pub(super) line: u64,
    pub(super) count: u64,
    pub(super) message: Span,
    /// Present if it is about one record.
    pub(super) classname: Span,
    pub(super) name: Span,
    pub(super) source: Offset,
    pub(super) next: Offset,
    pub(super) code: u16,
    pub(super) weight: u16,
    pub(super) excused: u32,
}

impl Remark {
    pub(super) const NOTE: u16 = 0;
    pub(super) const ISSUE: u16 = 1;
    pub(super) const REFUSAL: u16 = 2;
}

pub(super) struct Store<'b> {
    buffer: Buffer<'b>,
    /// What must stay free: the headroom, and the index of the records so far.
    pub(super) reserved: usize,
}

impl<'b> Store<'b> {
    pub(super) fn new(memory: &'b mut [u8]) -> Self {
        let mut buffer = Buffer::new(memory);
        buffer.fill(&[0]);
        Self { buffer, reserved: HEADROOM }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end(&self) -> Offset {
        self.buffer.len() as Offset
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn view(&self) -> View<'_> {
        View(self.buffer.bytes())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn room(&self) -> usize {
        self.buffer.room().saturating_sub(self.reserved)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<Span, Cause> {
        let at = self.end();
        if self.buffer.room() < bytes.len().saturating_add(self.reserved) {
            return Err(Cause::Memory);
        }
        self.buffer.push(bytes).map(|()| Span { at, len: bytes.len() as u32 }).ok_or(Cause::Memory)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn add<T: Pod>(&mut self, entry: &T) -> Result<Offset, Cause> {
        self.append(bytemuck::bytes_of(entry)).map(|span| span.at)
    }

    /// What has been appended since `at`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn since(&self, at: Offset) -> Span {
        Span { at, len: self.end().saturating_sub(at) }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn truncate(&mut self, end: Offset) {
        self.buffer.truncate(end as usize);
    }

    pub(super) fn update<T: Pod>(&mut self, at: Offset, change: impl FnOnce(&mut T)) {
        arena::update(self.buffer.bytes_mut(), at, change);
    }

    /// The entries, and the memory after them.
    pub(super) fn into_parts(self) -> (&'b mut [u8], &'b mut [u8]) {
        self.buffer.into_parts()
    }
}
