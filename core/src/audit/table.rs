//! Groups the records by identity, once all are read.
//!
//! Grouping at the end lets the table be sized once, and needs no removal for an invalid report. The table is open
//! addressed. A slot holds the offset of a group's first record, with bits of the hash where the offset needs none.
//! Records are visited last to first and put in front, which leaves each group in input order.

use super::Options;
use super::collector::Tally;
use super::key::{Comparer, KeyHasher, Keys};
use super::sort::{Slot, sort_groups};
use super::store::Record;
use crate::arena::{self, NONE, Offset, View};

/// Reserved for each record: one and a half slots, and half a place in the list of groups.
pub(super) const INDEX_BYTES_PER_RECORD: usize = 8;

pub(super) struct Grouping<'b> {
    /// The first record of each group of two or more, in order.
    pub(super) groups: &'b [Slot],
    pub(super) identities: u32,
}

/// How many records have their memory fetched together. A probe that misses the cache cannot overlap the next one,
/// since it branches on what it loads; a batch of plain loads before it can.
const BATCH: usize = if cfg!(target_os = "none") { 1 } else { 32 };

struct Table<'a> {
    slots: &'a mut [Slot],
    /// The bits of a slot that hold an offset.
    offset_mask: u32,
}

impl Table<'_> {
    #[cfg_attr(for_speed, inline(always))]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[cfg_attr(for_speed, inline(always))]
    fn get(&self, index: usize) -> u32 {
        self.slots.get(index).map_or(0, |&slot| u32::from_ne_bytes(slot))
    }

    /// The record in `slot`, if its tag is that of `hash`.
    #[cfg_attr(for_speed, inline(always))]
    fn tagged(&self, slot: u32, hash: u64) -> Offset {
        if (slot ^ hash as u32) & !self.offset_mask == 0 { slot & self.offset_mask } else { NONE }
    }

    /// Puts `at` in the slot of the record that `is_same` accepts, or else in an empty one, of which there is always
    /// one. Returns the slot's index and the record that it held.
    #[cfg_attr(for_speed, inline(always))]
    fn replace(&mut self, hash: u64, at: Offset, mut is_same: impl FnMut(Offset) -> bool) -> (usize, Offset) {
        let mut index = self.home(hash);
        loop {
            let slot = self.get(index);
            let earlier = self.tagged(slot, hash);
            if slot == 0 || (earlier != NONE && is_same(earlier)) {
                self.slots
                    .get_mut(index)
                    .into_iter()
                    .for_each(|slot| *slot = (hash as u32 & !self.offset_mask | at).to_ne_bytes());
                return (index, earlier);
            }
            index = if index + 1 < self.slots.len() { index + 1 } else { 0 };
        }
    }
}

pub(super) fn group<'b>(entries: &mut [u8], spare: &'b mut [u8], tally: Tally, options: &Options) -> Grouping<'b> {
    let records = tally.records as usize;
    let mut spare: &mut [Slot] = spare.as_chunks_mut().0;
    let groups = spare.split_off_mut(..records / 2).unwrap_or_default();
    // A roomier table has fewer collisions, up to where its own cache misses cost more.
    let slots = spare.split_off_mut(..spare.len().min(records * 2 + 1)).unwrap_or_default();
    slots.fill([0; 4]);
    let mut table =
        Table { slots, offset_mask: u32::MAX.checked_shr((entries.len() as u32).leading_zeros()).unwrap_or(0) };

    let (identities, group_count) = link(entries, &mut table, groups, tally.last_record, options);

    let groups = groups.get_mut(..group_count).unwrap_or_default();
    groups.reverse();
    for group in &mut *groups {
        *group = (table.get(u32::from_ne_bytes(*group) as usize) & table.offset_mask).to_ne_bytes();
    }
    sort_groups(groups, table.slots, Keys { view: View(entries), options });
    Grouping { groups, identities }
}

/// Links each record to the next with its identity, and lists the slots of the groups. Returns how many identities
/// and groups there are.
#[inline(never)]
fn link(
    entries: &mut [u8],
    table: &mut Table<'_>,
    groups: &mut [Slot],
    mut unread: Offset,
    options: &Options,
) -> (u32, usize) {
    let (mut hasher, mut comparer, mut identities, mut group_count) =
        (KeyHasher::new(options.seed), Comparer::new(), 0, 0);
    // The last two contexts that met in a group, and how they differ.
    let mut met = ((NONE, NONE), 0);
    while unread != NONE {
        let (keys, mut batch) = (Keys { view: View(entries), options }, [(NONE, 0); BATCH]);
        // The next batch lies just before this one, and following its links would fetch it a line at a time.
        keys.view.fetch((BATCH..2 * BATCH).map(|line| unread.wrapping_sub(96 * line as u32)));
        for (at, hash) in &mut batch {
            let Some(record) = keys.view.entry::<Record>(unread) else { break };
            (*at, *hash, unread) = (unread, hasher.hash(keys, &record), record.link);
        }
        let candidates = batch.map(|(_, hash)| table.tagged(table.get(table.home(hash)), hash));
        keys.view.fetch(candidates);

        for &(at, hash) in batch.iter().take_while(|(at, _)| *at != NONE) {
            let keys = Keys { view: View(entries), options };
            let record: Record = keys.view.get(at);
            let (index, next) =
                table.replace(hash, at, |other| comparer.compare(keys, &record, &keys.view.get(other)).is_eq());
            let mut traits = record.traits;
            if let Some(later) = keys.view.entry::<Record>(next) {
                if met.0 != (record.context, later.context) {
                    met =
                        ((record.context, later.context), keys.differences(record.context, later.context).to_traits());
                }
                traits |= later.traits | met.1;
                if let (NONE, Some(group)) = (later.link, groups.get_mut(group_count)) {
                    *group = (index as u32).to_ne_bytes();
                    group_count += 1;
                }
            } else {
                identities += 1;
            }
            arena::update(entries, at, |record: &mut Record| (record.link, record.traits) = (next, traits));
        }
    }
    (identities, group_count)
}
