//! Sorts offsets. `core`'s own sort keeps a panic path and takes kilobytes of flash and stack.

/// A 32-bit number in memory of any alignment.
pub(super) type Slot = [u8; 4];

/// A bottom-up merge sort. `scratch` must be as long as `items`; `in_order(a, b)` says whether `a` may precede `b`.
pub(super) fn merge_sort(items: &mut [Slot], scratch: &mut [Slot], mut in_order: impl FnMut(u32, u32) -> bool) {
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
#[inline(always)]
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
