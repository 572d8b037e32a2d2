//! A stored report, and the remarks about it.

use bytemuck::{Pod, Zeroable};

use super::store::{NONE, Offset, Span, Store, View};
use crate::audit::cause::Cause;
use crate::audit::options::CHECKS;
use crate::junit::Counters;

/// What became of a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::audit) enum State {
    /// It is still being read, or was left out unread.
    Unread,
    Parsed,
    Invalid,
    /// It was read, and is some other kind of XML.
    Foreign,
}

/// What a valid report says about itself.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::audit) struct Facts {
    pub(in crate::audit) counters: Counters,
    /// Its latest timestamp, in seconds since 2000, or 0.
    pub(in crate::audit) timestamp: u32,
    pub(in crate::audit) failing_cases: u32,
}

/// What the results count for a report.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::audit) struct Counts {
    /// Identities whose last record is in it.
    pub(in crate::audit) identities: u32,
    /// On the first report of a population: the expected tests that it lacks.
    pub(in crate::audit) missing: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct SourceEntry {
    pub(super) bytes: u64,
    pub(super) facts: Facts,
    pub(super) counts: Counts,
    pub(super) name: Span,
    /// What it shares with the reports that it is compared with.
    pub(super) population: Span,
    pub(super) next: Offset,
    /// A digital search tree over the names, which finds one that is given twice.
    pub(super) branches: [Offset; 2],
    pub(super) hash: u32,
    pub(super) first_remark: Offset,
    pub(super) last_record: Offset,
    pub(super) cases: u32,
    pub(super) state: u16,
    pub(super) flags: u16,
}

impl SourceEntry {
    pub(super) const EXPECTED: u16 = 1;
    pub(super) const FROM_HARNESS: u16 = 2;
    const COUNTERS_EXCUSED: u16 = 4;
}

#[derive(Clone, Copy)]
pub(in crate::audit) struct Source<'a> {
    view: View<'a>,
    at: Offset,
}

impl<'a> View<'a> {
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn source(self, at: Offset) -> Source<'a> {
        Source { view: self, at }
    }

    /// The reports from `first` on, in input order.
    pub(in crate::audit) fn sources(self, first: Offset) -> Sources<'a> {
        Sources { view: self, at: first }
    }

    pub(in crate::audit) fn remark(self, at: Offset) -> Option<Remark<'a>> {
        let RemarkEntry { line, subject, record, next, count, cause, is_excused } = self.linked(at)?;
        let cause = Cause::from_bytes(cause).unwrap_or_else(|| {
            self.breach();
            Cause::Internal
        });
        Some(Remark { cause, line, count, subject: self.text(subject), record, is_excused: is_excused != 0, next })
    }
}

impl<'a> Source<'a> {
    #[cfg_attr(for_speed, inline(always))]
    fn entry(self) -> SourceEntry {
        self.view.entry(self.at)
    }

    pub(in crate::audit) fn at(self) -> Offset {
        self.at
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn name(self) -> &'a [u8] {
        self.view.text(self.entry().name)
    }

    pub(in crate::audit) fn population(self) -> &'a [u8] {
        self.view.text(self.entry().population)
    }

    pub(in crate::audit) fn state(self) -> State {
        let state = [State::Unread, State::Parsed, State::Invalid, State::Foreign].get(usize::from(self.entry().state));
        state.copied().unwrap_or(State::Invalid)
    }

    pub(in crate::audit) fn is_expected(self) -> bool {
        CHECKS && self.entry().flags & SourceEntry::EXPECTED != 0
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn is_from_harness(self) -> bool {
        self.entry().flags & SourceEntry::FROM_HARNESS != 0
    }

    pub(in crate::audit) fn has_excused_counters(self) -> bool {
        self.entry().flags & SourceEntry::COUNTERS_EXCUSED != 0
    }

    pub(in crate::audit) fn bytes(self) -> u64 {
        self.entry().bytes
    }

    pub(in crate::audit) fn cases(self) -> u32 {
        self.entry().cases
    }

    pub(in crate::audit) fn last_record(self) -> Offset {
        self.entry().last_record
    }

    pub(in crate::audit) fn first_remark(self) -> Offset {
        self.entry().first_remark
    }

    pub(in crate::audit) fn facts(self) -> Facts {
        self.entry().facts
    }

    pub(in crate::audit) fn counts(self) -> Counts {
        self.entry().counts
    }

    pub(in crate::audit) fn next(self) -> Offset {
        self.entry().next
    }
}

#[derive(Clone)]
pub(in crate::audit) struct Sources<'a> {
    view: View<'a>,
    at: Offset,
}

impl<'a> Iterator for Sources<'a> {
    type Item = Source<'a>;

    fn next(&mut self) -> Option<Source<'a>> {
        let source = (self.at != NONE).then(|| self.view.source(self.at))?;
        self.at = source.next();
        Some(source)
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct RemarkEntry {
    pub(super) line: u64,
    pub(super) subject: Span,
    pub(super) record: Offset,
    pub(super) next: Offset,
    pub(super) count: u32,
    pub(super) cause: [u8; 2],
    pub(super) is_excused: u16,
}

/// A cause that a report has shown, and its numbers.
#[derive(Clone, Copy)]
pub(in crate::audit) struct Remark<'a> {
    pub(in crate::audit) cause: Cause,
    pub(in crate::audit) line: u64,
    pub(in crate::audit) count: u32,
    /// The element or encoding that it is about, or the caller's reason.
    pub(in crate::audit) subject: &'a [u8],
    /// The one record that it is about, if any.
    pub(in crate::audit) record: Offset,
    pub(in crate::audit) is_excused: bool,
    pub(in crate::audit) next: Offset,
}

impl Store<'_> {
    pub(in crate::audit) fn count(&mut self, source: Offset, change: impl FnOnce(&mut Counts)) {
        self.update(source, |entry: &mut SourceEntry| {
            let mut counts = entry.counts;
            change(&mut counts);
            entry.counts = counts;
        });
    }

    pub(in crate::audit) fn excuse_attempt(&mut self, source: Offset) {
        self.update(source, |entry: &mut SourceEntry| {
            let mut facts = entry.facts;
            facts.counters.excuse_attempt();
            entry.facts = facts;
        });
    }

    pub(in crate::audit) fn excuse_counters(&mut self, source: Offset) {
        self.update(source, |entry: &mut SourceEntry| entry.flags |= SourceEntry::COUNTERS_EXCUSED);
    }

    pub(in crate::audit) fn excuse_remark(&mut self, remark: Offset) {
        self.update(remark, |entry: &mut RemarkEntry| entry.is_excused = 1);
    }
}
