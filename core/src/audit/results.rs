//! A finished audit.

use serde::Serialize;

use super::cause::Cause;
use super::collector::Tally;
use super::key::Keys;
use super::sort::Slot;
use super::store::{Record, Remark, Store};
use super::{Files, Finding, Findings, Group, Options, table};
use crate::arena::{self, NONE, Offset, View};

/// What the audit comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Records were read, and nothing fails the audit. It does not mean that the tests passed.
    Clean,
    /// A group or a diagnostic fails the audit.
    Issues,
    /// A report was invalid, or a limit was hit.
    Invalid,
}

impl Verdict {
    /// Its name in results.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clean => "clean",
            Self::Issues => "issues",
            Self::Invalid => "invalid",
        }
    }

    /// The command line's exit status: 0, 1 or 2.
    pub const fn exit_status(self) -> u8 {
        self as u8
    }
}

/// Counts over the valid reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Valid reports.
    pub parsed_files: u32,
    /// Records.
    pub testcases: u32,
    /// Distinct identities.
    pub unique_identities: u32,
    /// Records beyond the first of each identity.
    pub duplicate_records: u32,
    /// Identities with more than one record.
    pub collision_groups: u32,
    /// Groups that [could hide a failure](Group::could_hide_failure).
    pub potential_hidden_failure_groups: u32,
    /// Records with children such as `flakyFailure`.
    pub cases_with_retry_metadata: u32,
}

/// The results of an audit, read from its block.
pub struct Results<'b> {
    entries: &'b mut [u8],
    groups: &'b [Slot],
    options: Options,
    summary: Summary,
    first_source: Offset,
    first_remark: Offset,
    about_the_set: Option<Cause>,
}

impl<'b> Results<'b> {
    #[inline(never)]
    pub(super) fn new(
        store: Store<'b>,
        (first_source, first_remark): (Offset, Offset),
        options: Options,
        tally: Tally,
        overflowed: bool,
    ) -> Self {
        let (entries, spare) = store.into_parts();
        let table::Grouping { groups, identities } = table::group(entries, spare, tally, &options);
        let mut results = Self {
            entries,
            groups,
            options,
            summary: Summary::default(),
            first_source,
            first_remark,
            about_the_set: None,
        };
        results.summary = Summary {
            parsed_files: results.files().filter(|file| file.parsed).count() as u32,
            testcases: tally.records,
            unique_identities: identities,
            duplicate_records: tally.records.saturating_sub(identities),
            collision_groups: groups.len() as u32,
            potential_hidden_failure_groups: results.groups().filter(Group::could_hide_failure).count() as u32,
            cases_with_retry_metadata: tally.with_retries,
        };
        results.about_the_set = match (overflowed, first_source, tally.records) {
            (true, ..) => Some(Cause::Memory),
            (_, NONE, _) => Some(Cause::NoReports),
            (.., 0) if results.verdict() != Verdict::Invalid => Some(Cause::NoRecords),
            _ => None,
        };
        results
    }

    /// The settings that it was run with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What it comes to.
    pub fn verdict(&self) -> Verdict {
        if self.diagnostics().any(|finding| finding.is_refusal) {
            Verdict::Invalid
        } else if self.diagnostics().any(|finding| !finding.is_excused)
            || self.groups().any(|group| group.fails_audit())
        {
            Verdict::Issues
        } else {
            Verdict::Clean
        }
    }

    /// Counts over the valid reports.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The reports, in input order. Skipped ones are only in the notes.
    pub fn files(&self) -> Files<'_> {
        Files { view: View(self.entries), at: self.first_source }
    }

    /// The collisions, sorted bytewise by identity.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group<'_>> + Clone {
        self.groups.iter().map(|&at| self.group_at(at))
    }

    /// The same, for a writer that goes on to read each group's records, which lie far apart.
    pub(super) fn groups_fetched_ahead(&self) -> impl Iterator<Item = Group<'_>> {
        const AHEAD: usize = if cfg!(target_os = "none") { 1 } else { 32 };
        let view = View(self.entries);
        self.groups.chunks(AHEAD).flat_map(move |batch| {
            let mut places = [NONE; AHEAD];
            places.iter_mut().zip(batch).for_each(|(place, &at)| *place = u32::from_ne_bytes(at));
            for _ in 0..3 {
                view.fetch(places);
                places = places.map(|at| view.get::<Record>(at).link);
            }
            batch.iter().map(|&at| self.group_at(at))
        })
    }

    /// One of [`Self::groups`], in constant time.
    pub fn group(&self, index: usize) -> Option<Group<'_>> {
        self.groups.get(index).map(|&at| self.group_at(at))
    }

    #[inline]
    fn group_at(&self, at: Slot) -> Group<'_> {
        Group::new(Keys { view: View(self.entries), options: &self.options }, u32::from_ne_bytes(at))
    }

    /// The findings that set the verdict.
    pub fn diagnostics(&self) -> Findings<'_> {
        Findings { view: View(self.entries), at: self.first_remark, notes: false, about_the_set: self.about_the_set }
    }

    /// The findings that do not: one for each report and cause.
    pub fn notes(&self) -> Findings<'_> {
        Findings { view: View(self.entries), at: self.first_remark, notes: true, about_the_set: None }
    }

    /// Keeps the groups that `is_known` picks from failing the audit. They stay listed. A group that
    /// [counts as hiding a failure](Group::counts_as_hiding) is never offered.
    pub fn excuse_groups(&mut self, mut is_known: impl FnMut(&Group<'_>) -> bool) {
        for &at in self.groups {
            let group = self.group_at(at);
            if !group.counts_as_hiding() && is_known(&group) {
                arena::update(self.entries, u32::from_ne_bytes(at), |first: &mut Record| {
                    first.flags |= Record::EXCUSED
                });
            }
        }
    }

    /// The same for the diagnostics about a record that is both skipped and failed. No other can be excused.
    pub fn excuse_records(&mut self, mut is_known: impl FnMut(&Finding<'_>) -> bool) {
        let mut at = self.first_remark;
        while let Some(remark) = View(self.entries).entry::<Remark>(at) {
            if remark.name.is_present() && is_known(&Finding::read(View(self.entries), &remark)) {
                arena::update(self.entries, at, |remark: &mut Remark| remark.excused = 1);
            }
            at = remark.next;
        }
    }
}
