//! An open-addressed table of records, sized once. A search gives up after a few slots, so no choice of names or seed
//! can make it slow.

use super::slots::{Slot, offset, slot};
use crate::audit::identity::hash::Hasher;
use crate::audit::records::store::{NONE, Offset, Store, View};
use crate::simd::prefetch;

/// Firmware has few records and little flash, so it only sorts.
pub(super) const IS_USED: bool = !cfg!(target_os = "none");
/// Few in a debug build, so that tests and fuzzers often meet a crowded table.
const MAX_PROBES: usize = if cfg!(debug_assertions) { 2 } else { 32 };
/// How many records have their memory fetched together. A probe that misses the cache cannot overlap the next one,
/// since it branches on what it loads; a batch of plain loads before it can.
const BATCH: usize = 32;
const AHEAD_BYTES: Offset = 3 << 10;

pub(super) enum Probe {
    /// The index of a slot, and the record in it or `NONE`.
    At(usize, Offset),
    /// Other keys fill all its slots. As nothing is removed, that holds for every later record with this key.
    Crowded,
}

/// A slot holds the offset of a record, with bits of its hash where the offset needs none.
pub(super) struct Table<'a> {
    slots: &'a mut [Slot],
    offset_mask: u32,
}

impl<'a> Table<'a> {
    pub(super) fn new(slots: &'a mut [Slot], view: View<'_>) -> Self {
        if IS_USED {
            slots.fill(slot(NONE));
        }
        Self { slots, offset_mask: u32::MAX.checked_shr((view.len() as u32).leading_zeros()).unwrap_or(0) }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The record in a slot, if its tag is that of `hash`.
    #[cfg_attr(for_speed, inline(always))]
    fn tagged(&self, content: u32, hash: u64) -> Offset {
        if (content ^ hash as u32) & !self.offset_mask == 0 { content & self.offset_mask } else { NONE }
    }

    pub(super) fn record_in(&self, index: usize) -> Option<Offset> {
        self.slots.get(index).map(|&content| offset(content) & self.offset_mask)
    }

    /// Finds the slot of the record that `is_same` accepts, or else an empty one.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn probe(&self, hash: u64, mut is_same: impl FnMut(Offset) -> bool) -> Probe {
        let mut index = self.home(hash);
        for _ in 0..MAX_PROBES {
            let Some(content) = self.slots.get(index).copied().map(offset) else { break };
            let record = self.tagged(content, hash);
            if content == NONE || (record != NONE && is_same(record)) {
                return Probe::At(index, record);
            }
            index = if index + 1 < self.slots.len() { index + 1 } else { 0 };
        }
        Probe::Crowded
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn put(&mut self, index: usize, hash: u64, record: Offset) {
        if let Some(place) = self.slots.get_mut(index) {
            *place = slot(hash as u32 & !self.offset_mask | record);
        }
    }

    /// Shows `visit` the `count` records up to `last`, last first, each with its hash. It may change their links.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn visit_hashed<'b>(
        &mut self,
        store: &mut Store<'b>,
        hasher: &mut Hasher,
        (mut last, mut count): (Offset, usize),
        mut visit: impl FnMut(&mut Self, &mut Store<'b>, Offset, u64),
    ) {
        while count > 0 {
            let (view, len, mut batch) = (store.view(), count.min(BATCH), [(NONE, 0); BATCH]);
            for place in batch.iter_mut().take(len) {
                // The next batch lies just before this one, and following its links would fetch it a line at a time.
                view.fetch(last.wrapping_sub(AHEAD_BYTES));
                let record = view.record(last);
                let hash = hasher.hash(&record);
                prefetch(self.slots.get(self.home(hash)));
                *place = (last, hash);
                last = record.link();
            }
            for (_, hash) in batch {
                view.fetch(self.slots.get(self.home(hash)).map_or(NONE, |&content| self.tagged(offset(content), hash)));
            }
            for &(at, hash) in batch.iter().take(len) {
                visit(self, store, at, hash);
            }
            count -= len;
        }
    }
}
