//! The failures of all streams. Equal failures of one test in one report are kept once.

use core::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::arena::{Arena, NONE, Offset, Span};
use super::budget::{Budget, Share};
use super::entries::{FailureEntry, Failures, ReportEntry, TestEntry};
use super::index::Index;
use crate::bytes::{carve, tail, whole_chars};
use crate::diagnose::candidate::Candidate;
use crate::diagnose::limits::MAX_CANDIDATES;

/// It holds the reason, which is within 300 characters.
const BARE_MESSAGE_BYTES: usize = 384;
const MAX_TABLE_BYTES: usize = 64 << 10;

/// The report that a stream is in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Report {
    pub(crate) source: u32,
    pub(crate) number: u32,
    /// [`NONE`] until it has a failure.
    entry: Offset,
}

/// What tells a test from the others in its report.
#[derive(Clone, Copy)]
pub(crate) struct Identity<'a> {
    pub(crate) suites: &'a [u8],
    pub(crate) file: &'a [u8],
    pub(crate) classname: Option<&'a [u8]>,
    pub(crate) name: &'a [u8],
    /// A part was too long to keep, so it equals no other identity.
    pub(crate) is_cut: bool,
}

impl Identity<'_> {
    fn hash(&self, report: Offset) -> u64 {
        let nearest_suites = tail(self.suites, self.suites.len().saturating_sub(64));
        let mut hasher = FixedState::with_seed(report.into()).build_hasher();
        for part in [nearest_suites, self.file, self.classname.unwrap_or(&[]), self.name] {
            hasher.write(part);
        }
        hasher.finish()
    }
}

/// A failure that is about to be listed.
pub(crate) struct Draft<'a> {
    pub(crate) identity: Identity<'a>,
    /// Differs between the records and the retry children of one stream.
    pub(crate) attempt: u32,
    pub(crate) attempts: u32,
    pub(crate) is_flaky: bool,
    pub(crate) is_placeholder: bool,
    pub(crate) message: &'a [u8],
    pub(crate) detail: &'a [u8],
    pub(crate) candidates: heapless::Vec<Candidate<'a>, MAX_CANDIDATES>,
    pub(crate) innermost: Option<Candidate<'a>>,
}

impl Draft<'_> {
    fn hash(&self, test: Offset) -> u64 {
        let place = self.candidates.first().map(|best| (best.path, best.line, best.col));
        FixedState::default().hash_one((test, self.is_flaky, self.message, place))
    }
}

#[derive(Default)]
pub(crate) struct FailureList<'b> {
    arena: Arena<'b>,
    tests: Index<'b>,
    failures: Index<'b>,
    budget: Budget<'b>,
    first: Offset,
    last: Offset,
    last_test: Offset,
    reports: u32,
}

impl<'b> FailureList<'b> {
    pub(crate) fn new(mut block: &'b mut [u8], max_failures: u32) -> Self {
        let table_bytes = (block.len() / 128).min(MAX_TABLE_BYTES);
        let tests = Index::new(carve(&mut block, table_bytes));
        let failures = Index::new(carve(&mut block, table_bytes));
        let budget = Budget::new(max_failures, carve(&mut block, table_bytes / 4), block.len());
        Self { arena: Arena::new(block), tests, failures, budget, ..Self::default() }
    }

    pub(crate) fn allow_flaky(&mut self) {
        self.budget.allow_flaky();
    }

    pub(crate) fn reserve_for_new_messages(&mut self, count: u32) {
        self.budget.reserve_for_new_messages(count);
    }

    pub(crate) fn begin_report(&mut self, source: u32) -> Report {
        self.reports = self.reports.wrapping_add(1);
        Report { source, number: self.reports, entry: NONE }
    }

    /// The report's end tag was read.
    pub(crate) fn complete_report(&mut self, report: Report) {
        if report.entry != NONE {
            self.arena.update(report.entry, |entry: &mut ReportEntry| entry.is_whole = 1);
        }
    }

    /// Whether a failure may be kept. Its `message` may not be known yet.
    pub(crate) fn may_keep(&self, is_flaky: bool, message: Option<&[u8]>) -> bool {
        self.budget.share(is_flaky, message, self.arena.room()).is_some()
    }

    /// Notes how the latest record of a test ended.
    #[inline]
    pub(crate) fn add_record<'a>(&mut self, report: Report, identity: impl FnOnce() -> Identity<'a>, passed: bool) {
        if report.entry != NONE
            && let Some(test) = self.find_test(report.entry, &identity())
        {
            self.arena.update(test, |test: &mut TestEntry| test.passed_last = passed.into());
        }
    }

    /// Returns whether it is listed, which may be as further attempts of an equal one.
    pub(crate) fn add(&mut self, report: &mut Report, draft: &Draft<'_>) -> bool {
        let known_test = self.find_test(report.entry, &draft.identity);
        let equal = known_test.and_then(|test| self.failures.find(self.arena.view(), draft.hash(test), |_| true));
        if let Some(equal) = equal {
            self.arena.update(equal, |entry: &mut FailureEntry| {
                let is_counted = core::mem::replace(&mut entry.last_attempt, draft.attempt) == draft.attempt;
                entry.attempts = entry.attempts.saturating_add(draft.attempts - u32::from(is_counted));
            });
            return true;
        }
        let Some(share) = self.budget.share(draft.is_flaky, Some(draft.message), self.arena.room()) else {
            return false;
        };
        let start = self.arena.end();
        let added = self.try_add(report, known_test, draft, share).is_some();
        if added {
            self.budget.spend(draft.is_flaky, draft.message);
        } else {
            self.arena.truncate(start);
        }
        added
    }

    fn find_test(&mut self, report: Offset, identity: &Identity<'_>) -> Option<Offset> {
        let view = self.arena.view();
        let is_same = |test: TestEntry| {
            test.report == report
                && view.text(test.name) == Some(identity.name)
                && view.text(test.classname) == identity.classname
                && view.text(test.file) == Some(identity.file)
                && view.text(test.suites) == Some(identity.suites)
        };
        self.tests.find(view, identity.hash(report), |at| !identity.is_cut && view.entry(at).is_some_and(is_same))
    }

    /// Nothing is linked until all is written, so that the caller can take it back.
    fn try_add(&mut self, report: &mut Report, known: Option<Offset>, draft: &Draft<'_>, share: Share) -> Option<()> {
        let report_entry = match report.entry {
            NONE => self.arena.entry(&ReportEntry { source: report.source, number: report.number, is_whole: 0 })?,
            entry => entry,
        };
        let test = known.or_else(|| self.write_test(report_entry, &draft.identity))?;
        let at = self.write_failure(test, draft, share)?;
        report.entry = report_entry;
        if known.is_none() {
            self.last_test = test;
            if !draft.identity.is_cut {
                self.tests.insert(&mut self.arena, test, draft.identity.hash(report_entry));
            }
        }
        self.failures.insert(&mut self.arena, at, draft.hash(test));
        match core::mem::replace(&mut self.last, at) {
            NONE => self.first = at,
            last => self.arena.update(last, |last: &mut FailureEntry| last.next = at),
        }
        Some(())
    }

    fn write_test(&mut self, report: Offset, identity: &Identity<'_>) -> Option<Offset> {
        let previous: TestEntry = self.arena.view().entry(self.last_test).unwrap_or_default();
        let suites = self.arena.shared_string(identity.suites, previous.suites)?;
        let file = self.arena.shared_string(identity.file, previous.file)?;
        let classname = match identity.classname {
            Some(classname) => self.arena.shared_string(classname, previous.classname)?,
            None => Span::default(),
        };
        let name = self.arena.shared_string(identity.name, classname)?;
        self.arena.entry(&TestEntry { report, suites, file, classname, name, ..TestEntry::default() })
    }

    fn write_failure(&mut self, test: Offset, draft: &Draft<'_>, share: Share) -> Option<Offset> {
        let keeps_all = share == Share::All;
        let candidates = self.pack(&draft.candidates)?;
        let innermost = self.pack(draft.innermost.as_slice())?;
        let has_detail = keeps_all && !draft.detail.is_empty();
        let detail = if has_detail { self.arena.string(draft.detail)? } else { Span::default() };
        let text = if keeps_all { draft.message } else { whole_chars(draft.message, BARE_MESSAGE_BYTES) };
        let message = self.arena.shared_string(text, detail)?;
        self.arena.entry(&FailureEntry {
            test,
            attempts: draft.attempts,
            last_attempt: draft.attempt,
            is_flaky: draft.is_flaky.into(),
            is_placeholder: draft.is_placeholder.into(),
            message,
            detail,
            candidates,
            innermost,
            ..FailureEntry::default()
        })
    }

    fn pack(&mut self, candidates: &[Candidate<'_>]) -> Option<Span> {
        self.arena.write(|buffer| candidates.iter().try_for_each(|candidate| candidate.pack(buffer)))
    }

    pub(crate) fn into_failures(self) -> Failures<'b> {
        Failures::new(self.arena.into_view(), self.first)
    }
}
