//! Typed entries and strings in a byte buffer, linked by 32-bit offsets.
//!
//! Every read is checked, so a wrong offset gives zeroes or nothing, never a panic.

use bytemuck::{Pod, Zeroable};

use crate::bytes::range;

/// The place of an entry. An arena starts with padding, so that [`NONE`] is no place.
pub(crate) type Offset = u32;
pub(crate) const NONE: Offset = 0;

/// A string in an arena. An absent string differs from an empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    pub(crate) at: Offset,
    pub(crate) len: u32,
}

impl Span {
    pub(crate) fn is_present(self) -> bool {
        self.at != NONE
    }

    #[must_use]
    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }
}

/// Read access to an arena.
#[derive(Clone, Copy)]
pub(crate) struct View<'a>(pub(crate) &'a [u8]);

impl<'a> View<'a> {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn text(self, span: Span) -> &'a [u8] {
        range(self.0, span.at as usize, span.len as usize)
    }

    pub(crate) fn optional(self, span: Span) -> Option<&'a [u8]> {
        span.is_present().then(|| self.text(span))
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn entry<T: Pod>(self, at: Offset) -> Option<T> {
        bytemuck::try_pod_read_unaligned(range(self.0, at as usize, size_of::<T>())).ok().filter(|_| at != NONE)
    }

    /// Brings the entries at these places, and the bytes just before them, into the cache, all at once.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn fetch(self, places: impl IntoIterator<Item = Offset>) {
        let byte = |at: Offset| self.0.get(at as usize).copied().unwrap_or(0);
        core::hint::black_box(
            places.into_iter().fold(0, |sum, at| sum ^ byte(at.wrapping_sub(24)) ^ byte(at.wrapping_add(24))),
        );
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn get<T: Pod>(self, at: Offset) -> T {
        self.entry(at).unwrap_or_else(T::zeroed)
    }
}

/// Changes the entry at `at`, if there is one.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn update<T: Pod>(arena: &mut [u8], at: Offset, change: impl FnOnce(&mut T)) {
    let place = arena.get_mut(at as usize..).and_then(|rest| rest.get_mut(..size_of::<T>()));
    if let Some((Ok(mut entry), place)) = place.filter(|_| at != NONE).map(|p| (bytemuck::try_pod_read_unaligned(p), p))
    {
        change(&mut entry);
        place.copy_from_slice(bytemuck::bytes_of(&entry));
    }
}
