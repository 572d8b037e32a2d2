//! A finished audit: its records are linked once, and then read through views.

mod build;
pub(super) mod differences;
mod excuse;
pub(super) mod file;
pub(super) mod finding;
pub(super) mod findings;
pub(super) mod group;
mod link;
mod missing;
pub(super) mod occurrence;
mod population;
mod slots;
mod sort;
pub(super) mod summary;
mod table;

use file::Files;
use findings::{Evidence, Findings, Whole};
use group::Group;
use missing::Lack;
use slots::{Slot, offset};
use summary::{Summary, Verdict};

use super::cause::Cause;
use super::identity::key::{Key, Keying};
use super::options::Options;
use super::records::store::{NONE, Store};

/// How many groups have their memory fetched together, and how many records of each.
const FETCHED_GROUPS: usize = 32;
const FETCHED_RECORDS: usize = 3;

/// How reading ended.
#[derive(Clone, Copy, Default)]
pub(super) struct Ending {
    /// Reports may have gone unread, so none can be called missing.
    pub(super) is_halted: bool,
    pub(super) is_memory_capped: bool,
    /// What stopped it, if no report could be blamed.
    pub(super) fault: Option<Cause>,
}

/// The results of an audit, read from its block.
pub struct Results<'b> {
    store: Store<'b>,
    options: Options,
    whole: Whole<'b>,
    groups: &'b [Slot],
    missing: &'b [Lack],
    summary: Summary,
    spare: &'b mut [Slot],
}

impl<'b> Results<'b> {
    fn evidence(&self) -> Evidence<'_> {
        Evidence { view: self.store.view(), options: &self.options, whole: &self.whole }
    }

    /// Takes the largest part of the block that the results do not need.
    #[doc(hidden)]
    pub fn take_spare(&mut self) -> &'b mut [u8] {
        core::mem::take(&mut self.spare).as_flattened_mut()
    }

    /// The settings that it was run with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What it comes to.
    pub fn verdict(&self) -> Verdict {
        let mut has_issues = self.groups().any(|group| group.fails_audit());
        for finding in self.diagnostics() {
            if finding.is_refusal {
                return Verdict::Invalid;
            }
            has_issues |= !finding.is_excused;
        }
        if has_issues { Verdict::Issues } else { Verdict::Clean }
    }

    /// Counts over the valid reports.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The reports, in input order. Skipped ones are only in the notes, and expected ones are not listed.
    pub fn files(&self) -> Files<'_> {
        Files::new(self.store.view().sources(self.whole.first_source))
    }

    /// The collisions, sorted bytewise by identity.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Group<'_>> + Clone {
        self.groups.iter().map(|&first| self.group_at(first))
    }

    /// The same, for a writer that goes on to read each group's records, which lie far apart.
    pub(super) fn groups_fetched_ahead(&self) -> impl Iterator<Item = Group<'_>> {
        self.groups.iter().enumerate().map(|(index, &first)| {
            if table::IS_USED && index % FETCHED_GROUPS == 0 {
                self.fetch_groups_from(index);
            }
            self.group_at(first)
        })
    }

    #[inline(never)]
    fn fetch_groups_from(&self, index: usize) {
        let (view, mut places) = (self.store.view(), [NONE; FETCHED_GROUPS]);
        for (place, &first) in places.iter_mut().zip(self.groups.iter().skip(index)) {
            *place = offset(first);
            view.fetch(*place);
        }
        for _ in 1..FETCHED_RECORDS {
            for place in &mut places {
                *place = view.linked_record(*place).map_or(NONE, |record| record.link());
                view.fetch(*place);
            }
        }
    }

    /// One of [`Self::groups`], in constant time.
    pub fn group(&self, index: usize) -> Option<Group<'_>> {
        self.groups.get(index).map(|&first| self.group_at(first))
    }

    #[inline]
    fn group_at(&self, first: Slot) -> Group<'_> {
        Group::new(Key::new(self.store.view(), Keying::of_groups(&self.options), offset(first)), self.options.fail_on)
    }

    /// The expected tests that have no record, sorted as groups are.
    pub fn missing(&self) -> impl ExactSizeIterator<Item = Key<'_>> + Clone {
        self.missing.iter().map(|&lack| missing::key_of(self.store.view(), &self.options, lack))
    }

    /// One of [`Self::missing`], in constant time.
    pub fn missing_test(&self, index: usize) -> Option<Key<'_>> {
        self.missing.get(index).map(|&lack| missing::key_of(self.store.view(), &self.options, lack))
    }

    /// The findings that set the verdict.
    pub fn diagnostics(&self) -> Findings<'_> {
        Findings::new(self.evidence(), false)
    }

    /// The findings that do not: one for each report and cause.
    pub fn notes(&self) -> Findings<'_> {
        Findings::new(self.evidence(), true)
    }
}
