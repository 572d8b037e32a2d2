//! The one vectorised search loop, shared by the scanners of input and output.

use wide::u8x32;

use crate::bytes::tail;

/// Without vector instructions, emulating them is larger and slower than a plain loop.
pub(crate) const ENABLED: bool =
    cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));
pub(crate) const LANES: usize = 32;

#[inline(always)]
pub(crate) fn equal(bytes: u8x32, byte: u8) -> u8x32 {
    bytes.simd_eq(u8x32::splat(byte))
}

#[inline(always)]
pub(crate) fn control(bytes: u8x32) -> u8x32 {
    bytes.min(u8x32::splat(0x1F)).simd_eq(bytes)
}

/// The index of the first byte that stops the search, or the length. `lanes` and `single` state the same test.
#[inline(always)]
pub(crate) fn find(bytes: &[u8], lanes: impl Fn(u8x32) -> u8x32, single: impl Fn(u8) -> bool) -> usize {
    let mut rest = bytes;
    if ENABLED {
        while let Some((window, after)) = rest.split_first_chunk::<LANES>() {
            let stops = lanes(u8x32::from_array(*window)).to_bitmask();
            if stops != 0 {
                return bytes.len() - rest.len() + stops.trailing_zeros() as usize;
            }
            rest = after;
        }
    }
    let done = bytes.len() - rest.len();
    tail(bytes, done).iter().position(|&byte| single(byte)).map_or(bytes.len(), |index| done + index)
}
