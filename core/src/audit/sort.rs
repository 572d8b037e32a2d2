//! Sorts groups by identity.

use super::key::{Comparer, Keys};
use super::store::Record;

/// A 32-bit number in memory of any alignment.
pub(super) type Slot = [u8; 4];

/// `spare` must be three times as long as `groups`.
///
/// Groups come in runs that share a context, as the tests of a class do. Sorting the runs, and then within equal
/// contexts, compares each class name once and keeps the records that are compared in the cache.
pub(super) fn sort_groups(groups: &mut [Slot], mut spare: &mut [Slot], keys: Keys<'_>) {
    let [unsorted, runs] = [(); 2].map(|()| spare.split_off_mut(..groups.len()).unwrap_or_default());
    unsorted.iter_mut().zip(&*groups).for_each(|(to, from)| *to = *from);
    let record = |slot: &Slot| keys.view.get::<Record>(u32::from_ne_bytes(*slot));
    let context = |index: u32| unsorted.get(index as usize).map(|group| record(group).context);

    let starts = (0..unsorted.len() as u32).filter(|&index| context(index) != context(index.wrapping_sub(1)));
    let count = runs.iter_mut().zip(starts).map(|(run, start)| *run = start.to_ne_bytes()).count();
    let runs = runs.get_mut(..count).unwrap_or_default();
    let order = |a: u32, b: u32| keys.compare_contexts(context(a).unwrap_or_default(), context(b).unwrap_or_default());
    merge_sort(runs, spare, |a, b| order(a, b).is_le());

    let (mut comparer, mut rest, mut runs) = (Comparer::new(), groups, &*runs);
    while let Some((&first, others)) = runs.split_first() {
        let is_equal = |&&other: &&Slot| order(u32::from_ne_bytes(first), u32::from_ne_bytes(other)).is_eq();
        let Some(equal_runs) = runs.split_off(..1 + others.iter().take_while(is_equal).count()) else { break };
        let indices = equal_runs.iter().map(|&start| u32::from_ne_bytes(start)).flat_map(|start| {
            let shared = context(start);
            (start..u32::MAX).take_while(move |&index| context(index) == shared)
        });
        let len = indices
            .zip(&mut *rest)
            .map(|(index, to)| *to = unsorted.get(index as usize).copied().unwrap_or_default())
            .count();
        let batch = rest.split_off_mut(..len).unwrap_or_default();
        merge_sort(batch, spare, |a, b| comparer.compare(keys, &keys.view.get(a), &keys.view.get(b)).is_le());
    }
}

/// A bottom-up merge sort, as `core`'s own sort keeps a panic path and takes kilobytes of flash and stack.
///
/// `scratch` must be as long as `items`; `in_order(a, b)` says whether `a` may precede `b`.
fn merge_sort(items: &mut [Slot], scratch: &mut [Slot], mut in_order: impl FnMut(u32, u32) -> bool) {
    let mut in_order = |a: &Slot, b: &Slot| in_order(u32::from_ne_bytes(*a), u32::from_ne_bytes(*b));
    let mut width = 1;
    while width < items.len() {
        let mut rest = &mut *items;
        while rest.len() > width {
            let pair = rest.split_off_mut(..rest.len().min(2 * width)).unwrap_or_default();
            merge(pair, width, scratch, &mut in_order);
        }
        width *= 2;
    }
}

/// Merges the sorted runs before and after `middle`.
#[cfg_attr(for_speed, inline(always))]
fn merge(pair: &mut [Slot], middle: usize, scratch: &mut [Slot], in_order: &mut impl FnMut(&Slot, &Slot) -> bool) {
    let (Some(run), Some(left)) = (pair.get(..middle), scratch.get_mut(..middle)) else { return };
    left.copy_from_slice(run);
    let (mut taken_left, mut right) = (0, middle);
    while let Some(&from_left) = left.get(taken_left) {
        let to = taken_left + right - middle;
        let next = match pair.get(right) {
            Some(&from_right) if !in_order(&from_left, &from_right) => {
                right += 1;
                from_right
            }
            _ => {
                taken_left += 1;
                from_left
            }
        };
        if let Some(place) = pair.get_mut(to) {
            *place = next;
        }
    }
}
