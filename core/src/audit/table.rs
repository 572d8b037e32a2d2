//! Groups the records by identity, once all are read.
//!
//! Grouping at the end lets the table be sized once, and needs no removal for an invalid report. The table is open
//! addressed. A slot holds the offset of a group's first record, with bits of the hash where the offset needs none.
//! Records are visited last to first and put in front, which leaves each group in input order.

use super::Options;
use super::collector::Tally;
use super::key::{Comparer, KeyHasher, Keys};
use super::sort::{Slot, merge_sort};
use super::store::Record;
use crate::arena::{self, NONE, Offset, View};

/// Reserved for each record: one and a half slots, and half a place in the list of groups.
pub(super) const INDEX_BYTES_PER_RECORD: usize = 8;

pub(super) struct Grouping<'b> {
    /// The first record of each group of two or more, in order.
    pub(super) groups: &'b [Slot],
    pub(super) identities: u32,
}

pub(super) fn group<'b>(entries: &mut [u8], spare: &'b mut [u8], tally: Tally, options: &Options) -> Grouping<'b> {
    let records = tally.records as usize;
    let mut spare: &mut [Slot] = spare.as_chunks_mut().0;
    let groups = spare.split_off_mut(..records / 2).unwrap_or_default();
    // A roomier table has fewer collisions, up to where its own cache misses cost more.
    let table = spare.split_off_mut(..spare.len().min(records * 2 + 1)).unwrap_or_default();
    table.fill([0; 4]);

    let offset_mask = u32::MAX.checked_shr((entries.len() as u32).leading_zeros()).unwrap_or(0);
    let (mut hasher, mut identities, mut group_count) = (KeyHasher::new(options.seed), 0, 0);
    let mut at = tally.last_record;
    while let Some(record) = View(entries).entry::<Record>(at) {
        let keys = Keys { view: View(entries), options };
        let hash = hasher.hash(keys, &record);
        let tag = hash as u32 & !offset_mask;
        let (index, next) = probe(table, hash, |slot| {
            let other = slot & offset_mask;
            slot & !offset_mask == tag && Comparer::new(keys).compare(&record, &keys.view.get(other)).is_eq()
        });
        let next = next & offset_mask;
        let later = keys.view.entry::<Record>(next);
        match (later, groups.get_mut(group_count)) {
            (None, _) => identities += 1,
            (Some(Record { link: NONE, .. }), Some(group)) => {
                *group = (index as u32).to_ne_bytes();
                group_count += 1;
            }
            _ => {}
        }
        arena::update(entries, at, |record: &mut Record| {
            record.link = next;
            record.outcomes |= later.map_or(0, |later| later.outcomes);
        });
        if let Some(slot) = table.get_mut(index) {
            *slot = (tag | at).to_ne_bytes();
        }
        at = record.link;
    }

    let groups = groups.get_mut(..group_count).unwrap_or_default();
    groups.reverse();
    for group in &mut *groups {
        let slot = table.get(u32::from_ne_bytes(*group) as usize).copied().unwrap_or_default();
        *group = (u32::from_ne_bytes(slot) & offset_mask).to_ne_bytes();
    }
    let view = View(entries);
    let mut comparer = Comparer::new(Keys { view, options });
    merge_sort(groups, table, |a: Offset, b: Offset| comparer.compare(&view.get(a), &view.get(b)).is_le());
    Grouping { groups, identities }
}

/// The index and the contents of the first slot that is empty or that `matches`. Some slot is always empty.
#[inline(always)]
fn probe(table: &[Slot], hash: u64, mut matches: impl FnMut(u32) -> bool) -> (usize, u32) {
    let mut index = ((hash >> 32) * table.len() as u64 >> 32) as usize;
    loop {
        let slot = table.get(index).map_or(0, |&slot| u32::from_ne_bytes(slot));
        if slot == 0 || matches(slot) {
            return (index, slot);
        }
        index = if index + 1 < table.len() { index + 1 } else { 0 };
    }
}
