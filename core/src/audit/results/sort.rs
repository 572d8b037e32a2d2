//! Sorts lists of offsets.

use super::slots::{self, Slot, offset};
use super::table;
use crate::audit::identity::key::Keying;
use crate::audit::records::record::Holder;
use crate::audit::records::store::{Offset, View};

/// Sorts the first records of identities by key. `spare` must be three times as long as `records`.
///
/// They come in runs that share a context, as the tests of a class do. Sorting the runs, and then within equal
/// contexts, compares each class name once and keeps the records that are compared in the cache.
pub(super) fn sort_by_key(view: View<'_>, keying: Keying, mut records: &mut [Slot], mut spare: &mut [Slot]) {
    // Without the table, linking has sorted them.
    if !table::IS_USED {
        return;
    }
    let unsorted = slots::take(view, &mut spare, records.len());
    let unsorted = &*slots::collect(view, unsorted, records.iter().copied().map(offset));
    let at = |index: u32| offset(view.sure(unsorted.get(index as usize).copied()));
    let context = |index: u32| view.record(at(index)).place_of(Holder::Context);
    let order = |a: u32, b: u32| keying.compare_contexts(view.record(at(a)), view.record(at(b)));

    let len = unsorted.len() as u32;
    let starts = (0..len).filter(|&index| index == 0 || context(index) != context(index - 1));
    let runs = slots::collect(view, slots::take(view, &mut spare, unsorted.len()), starts);
    merge_sort(view, runs, spare, &mut |a, b| order(a, b).is_le());

    let mut runs = &*runs;
    // `chunk_by` keeps a panic path.
    while let Some((&first, others)) = runs.split_first() {
        let equal = others.iter().take_while(|&&other| order(offset(first), offset(other)).is_eq()).count();
        let Some(equal_runs) = runs.split_off(..=equal) else { return view.breach() };
        let indices = equal_runs.iter().copied().map(offset).flat_map(|start| {
            let shared = context(start);
            (start..len).take_while(move |&index| context(index) == shared)
        });
        let count = slots::collect(view, records, indices.map(at)).len();
        let batch = slots::take(view, &mut records, count);
        merge_sort_inline(view, batch, spare, &mut |a, b| keying.compare_own(&view.record(a), &view.record(b)).is_le());
    }
}

/// A stable bottom-up merge sort, as `core`'s own sort keeps a panic path and takes kilobytes of flash and stack.
///
/// `scratch` must be half as long as `items`; `in_order(a, b)` says whether `a` may precede `b`.
pub(super) fn merge_sort(
    view: View<'_>,
    items: &mut [Slot],
    scratch: &mut [Slot],
    in_order: &mut dyn FnMut(Offset, Offset) -> bool,
) {
    merge_sort_inline(view, items, scratch, in_order);
}

/// The same with a copy of the code, for where a call for each comparison would show.
#[cfg_attr(for_speed, inline(always))]
fn merge_sort_inline(
    view: View<'_>,
    items: &mut [Slot],
    scratch: &mut [Slot],
    in_order: &mut (impl FnMut(Offset, Offset) -> bool + ?Sized),
) {
    let mut width = 1;
    while width < items.len() {
        // Pairs are cut from the end, so that the run which is copied aside is never the longer one.
        let mut rest = &mut *items;
        while let Some(beyond @ 1..) = rest.len().checked_sub(width) {
            let middle = beyond.min(width);
            let pair = view.sure(rest.split_off_mut(beyond - middle..));
            view.sure(merge(pair, middle, scratch, in_order));
        }
        width *= 2;
    }
}

/// Merges the sorted runs before and after `middle`.
#[cfg_attr(for_speed, inline(always))]
fn merge(
    pair: &mut [Slot],
    middle: usize,
    scratch: &mut [Slot],
    in_order: &mut (impl FnMut(Offset, Offset) -> bool + ?Sized),
) -> Option<()> {
    let left = scratch.get_mut(..middle)?;
    left.copy_from_slice(pair.get(..middle)?);
    let (mut taken_left, mut right) = (0, middle);
    while let Some(&from_left) = left.get(taken_left) {
        let to = taken_left + right - middle;
        *pair.get_mut(to)? = match pair.get(right) {
            Some(&from_right) if !in_order(offset(from_left), offset(from_right)) => {
                right += 1;
                from_right
            }
            _ => {
                taken_left += 1;
                from_left
            }
        };
    }
    Some(())
}
