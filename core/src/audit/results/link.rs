//! Links each record to the next with its identity, once all are read.
//!
//! Doing it at the end lets the table be sized once, and needs no removal for an invalid report. Records are visited
//! last to first and put in front, which leaves each identity's in input order. Those that the table has no room for
//! are sorted instead, so the worst case is that of a sort.

use super::differences::Differences;
use super::slots::{self, Slot, offset, slot};
use super::sort::merge_sort;
use super::table::{self, Probe, Table};
use crate::audit::identity::compare::Comparer;
use crate::audit::identity::hash::Hasher;
use crate::audit::identity::key::Keying;
use crate::audit::records::Chain;
use crate::audit::records::record::Holder;
use crate::audit::records::store::{NONE, Offset, Store, View};

/// Which identities to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    All,
    /// Those with two or more records.
    Groups,
}

pub(super) struct Linked<'m> {
    /// The first record of each listed identity. Those that the table holds come first, in input order; the rest are
    /// sorted by key.
    pub(super) firsts: &'m mut [Slot],
    pub(super) in_table: usize,
    pub(super) identities: u32,
}

/// Call [`Self::link_by_hash`], and then [`Self::link_the_rest`].
pub(super) struct Linker<'m> {
    keying: Keying,
    listing: Listing,
    counts_by_source: bool,
    firsts: &'m mut [Slot],
    listed: usize,
    identities: u32,
    /// The records that are not linked yet.
    rest: Chain,
    /// The last two contexts that met in a group, and how they differ.
    met: ((Offset, Offset), u8),
}

impl<'m> Linker<'m> {
    /// `firsts` must have room for every identity that `listing` can list.
    pub(super) fn new(records: Chain, keying: Keying, listing: Listing, firsts: &'m mut [Slot]) -> Self {
        let met = ((NONE, NONE), 0);
        Self { keying, listing, counts_by_source: false, firsts, listed: 0, identities: 0, rest: records, met }
    }

    /// Also counts each identity for one of its reports.
    pub(super) fn count_by_source(&mut self) {
        self.counts_by_source = true;
    }

    /// How many records are not linked yet.
    pub(super) fn unlinked(&self) -> usize {
        self.rest.len as usize
    }

    /// Links first through expected records that were indexed by `keying`, if that is how records collide.
    pub(super) fn by_twins(&mut self, keying: Keying) -> Option<Twins<'_, 'm>> {
        let applies = table::IS_USED && keying == self.keying;
        applies.then(|| Twins { unseen: core::mem::take(&mut self.rest).len, end_of_rest: NONE, linker: self })
    }

    /// Puts `at` before `next`, which has its identity or is `NONE`. Returns whether that identity is now to be listed.
    #[cfg_attr(for_speed, inline(always))]
    fn join(&mut self, store: &mut Store<'_>, at: Offset, next: Offset) -> bool {
        let record = store.view().record(at);
        let Some(later) = store.view().linked_record(next) else {
            let (traits, source) = (record.traits(), self.counts_by_source.then(|| record.source().at()));
            if let Some(source) = source {
                store.count(source, |counts| counts.identities += 1);
            }
            store.link(at, NONE, traits);
            self.identities += 1;
            return self.listing == Listing::All;
        };
        let contexts = (record.place_of(Holder::Context), later.place_of(Holder::Context));
        if self.met.0 != contexts {
            self.met = (contexts, Differences::between(record, later).to_traits());
        }
        let is_second = later.link() == NONE;
        store.link(at, next, record.traits() | later.traits() | self.met.1);
        is_second && self.listing == Listing::Groups
    }

    #[cfg_attr(for_speed, inline(always))]
    fn list(&mut self, content: u32) {
        if let Some(place) = self.firsts.get_mut(self.listed) {
            *place = slot(content);
        }
        self.listed += 1;
    }

    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn link_by_hash(&mut self, store: &mut Store<'_>, table: &mut Table<'_>, seed: u64) {
        if !table::IS_USED {
            return;
        }
        let (mut hasher, mut comparer) = (Hasher::new(self.keying, seed), Comparer::new(self.keying));
        let records = core::mem::take(&mut self.rest);
        let listed_before = self.listed;
        table.visit_hashed(store, &mut hasher, (records.last, records.len as usize), |table, store, at, hash| {
            let (view, record) = (store.view(), store.view().record(at));
            match table.probe(hash, |other| comparer.compare(&record, &view.record(other)).is_eq()) {
                Probe::At(index, next) => {
                    table.put(index, hash, at);
                    // Its first record is not known yet, but will end in this slot.
                    if self.join(store, at, next) {
                        self.list(index as u32);
                    }
                }
                Probe::Crowded => {
                    store.link(at, self.rest.last, record.traits());
                    self.rest.last = at;
                    self.rest.len += 1;
                }
            }
        });
        let listed = store.view().sure(self.firsts.get_mut(listed_before..self.listed));
        listed.reverse();
        for place in listed {
            *place = slot(store.view().sure(table.record_in(offset(*place) as usize)));
        }
    }

    /// `scratch` needs one and a half slots for each record.
    pub(super) fn link_the_rest(mut self, store: &mut Store<'_>, mut scratch: &mut [Slot]) -> Linked<'m> {
        let (view, in_table, mut comparer) = (store.view(), self.listed, Comparer::new(self.keying));
        let (sorted, mut at) = (slots::take(view, &mut scratch, self.rest.len as usize), self.rest.last);
        for place in &mut *sorted {
            *place = slot(at);
            at = view.record(at).link();
        }
        merge_sort(view, sorted, scratch, &mut |a, b| {
            comparer.compare(&view.record(a), &view.record(b)).then(a.cmp(&b)).is_le()
        });

        let (mut next, mut is_listed) = (NONE, false);
        let mut last_first = sorted.iter().rev().copied().map(offset).peekable();
        while let Some(at) = last_first.next() {
            is_listed |= self.join(store, at, next);
            let view = store.view();
            let is_first = last_first
                .peek()
                .is_none_or(|&earlier| comparer.compare(&view.record(earlier), &view.record(at)).is_ne());
            if is_first && core::mem::take(&mut is_listed) {
                self.list(at);
            }
            next = if is_first { NONE } else { at };
        }
        let firsts = slots::take(store.view(), &mut self.firsts, self.listed);
        store.view().sure(firsts.get_mut(in_table..)).reverse();
        Linked { firsts, in_table, identities: self.identities }
    }
}

/// Links each record of the run through its twin, the expected record with its identity. Finding the twin has already
/// cost a search, so the linker's own table is needed only for the records that have none.
pub(super) struct Twins<'l, 'm> {
    linker: &'l mut Linker<'m>,
    unseen: u32,
    end_of_rest: Offset,
}

impl Twins<'_, '_> {
    /// Takes every record, last first, before `twin` is marked as found. The twin's link keeps the latest one.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn link(&mut self, store: &mut Store<'_>, at: Offset, twin: Offset) {
        self.unseen = self.unseen.wrapping_sub(1);
        let Some(expected) = store.view().linked_record(twin) else { return self.leave(store, at) };
        let next = if expected.is_marked() { expected.link() } else { NONE };
        store.link(twin, at, expected.traits());
        if self.linker.join(store, at, next) {
            self.linker.list(twin);
        }
    }

    /// Puts `at` at the end of the records that are not linked yet, which keeps them last first.
    fn leave(&mut self, store: &mut Store<'_>, at: Offset) {
        match store.view().linked_record(self.end_of_rest) {
            Some(later) => store.link(later.at(), at, later.traits()),
            None => self.linker.rest.last = at,
        }
        self.end_of_rest = at;
        self.linker.rest.len += 1;
    }

    /// Lists each group by its first record, which is now known, in place of its twin.
    pub(super) fn finish(self, view: View<'_>) {
        if self.unseen != 0 {
            view.breach();
        }
        let listed = view.sure(self.linker.firsts.get_mut(..self.linker.listed));
        listed.reverse();
        for place in listed {
            *place = slot(view.record(offset(*place)).link());
        }
    }
}
