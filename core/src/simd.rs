//! Vectorised searches for a set of bytes, shared by the scanners of input and output.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use crate::bytes::tail;

/// Without vector instructions, emulating them is larger and slower than a plain loop.
pub(crate) const ENABLED: bool =
    cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));
pub(crate) const LANES: usize = 32;

/// Like `dispatch!`, for a large body that has no use for vectors of over [`LANES`] bytes: it makes two copies of the
/// body on x86-64, not four.
macro_rules! with_short_vectors {
    ($level:expr, $simd:ident => $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let (true, Some($simd)) = ($crate::simd::ENABLED, $level.as_avx2()) {
                break 'chosen fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body);
            }
            #[cfg(not(target_arch = "x86_64"))]
            let _ = $level;
            break 'chosen fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $body);
        }
    };
}
pub(crate) use with_short_vectors;

/// The control characters, and some more bytes.
#[derive(Clone, Copy)]
pub(crate) struct Stops<const N: usize> {
    pub(crate) bytes: [u8; N],
    /// Tab and LF are not in the set.
    pub(crate) passes_layout: bool,
    /// Everything from DEL up is.
    pub(crate) stops_non_ascii: bool,
}

impl<const N: usize> Stops<N> {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn has(self, byte: u8) -> bool {
        (byte < 0x20 && !(self.passes_layout && matches!(byte, b'\t' | b'\n')))
            || (self.stops_non_ascii && byte >= 0x7F)
            || self.bytes.into_iter().any(|stop| stop == byte)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn lanes<S: Simd, V: SimdInt<S, Element = u8>>(self, window: V) -> V::Mask {
        let equal = |byte: u8| window.simd_eq(V::splat(window.token(), byte));
        let mut stops = window.simd_le(V::splat(window.token(), 0x1F));
        if self.passes_layout {
            stops ^= equal(b'\t') | equal(b'\n');
        }
        if self.stops_non_ascii {
            stops |= window.simd_ge(V::splat(window.token(), 0x7F));
        }
        for byte in self.bytes {
            stops |= equal(byte);
        }
        stops
    }

    /// One bit for each stop in `window`. Runs are mostly short, so this is inlined and uses only the instructions that
    /// every processor of the target has.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn mask(self, window: &[u8; LANES]) -> u32 {
        if !ENABLED {
            return window.iter().rev().fold(0, |mask, &byte| mask << 1 | u32::from(self.has(byte)));
        }
        dispatch!(Level::baseline(), simd => self.lanes(u8x32::load_array_ref(simd, window)).to_bitmask()) as u32
    }

    /// The index of the first stop, or the length.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn find(self, bytes: &[u8]) -> usize {
        let mut done = 0;
        while let (true, Some(window)) = (ENABLED, tail(bytes, done).first_chunk()) {
            match self.mask(window) {
                0 => done += LANES,
                stops => return done + stops.trailing_zeros() as usize,
            }
        }
        done + self.find_bytewise(tail(bytes, done))
    }

    /// Whether `bytes` holds no stop. Pieces that overlap make up the last window, so short text needs no loop.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn is_absent_from(self, bytes: &[u8]) -> bool {
        fn ends<const N: usize>(bytes: &[u8]) -> Option<[[u8; N]; 2]> {
            Some([*bytes.first_chunk()?, *bytes.last_chunk()?])
        }
        let is_clear = |window: &[u8; LANES]| self.mask(window) == 0;
        if !ENABLED {
            self.find_bytewise(bytes) == bytes.len()
        } else if let Some(last) = bytes.last_chunk() {
            bytes.as_chunks().0.iter().all(is_clear) && is_clear(last)
        } else if let Some(ends) = ends::<16>(bytes) {
            is_clear(&bytemuck::cast(ends))
        } else if let Some(ends) = ends::<8>(bytes) {
            is_clear(&bytemuck::cast([ends; 2]))
        } else if let Some(ends) = ends::<4>(bytes) {
            is_clear(&bytemuck::cast([ends; 4]))
        } else {
            self.find_bytewise(bytes) == bytes.len()
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn find_bytewise(self, bytes: &[u8]) -> usize {
        bytes.iter().position(|&byte| self.has(byte)).unwrap_or(bytes.len())
    }
}

/// Starts to bring `item`, if there is one, into the cache.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn prefetch<T: Copy>(item: Option<&T>) {
    let Some(item) = item else { return };
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    safe_arch::prefetch_t0(item);
    // Loads overlap too, as long as nothing branches on them.
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
    core::hint::black_box(*item);
}
