//! Searches for several rare words in one pass.

use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x32, u8x32};

use crate::bytes::{Buffer, tail};
use crate::simd::{LANES, with_short_vectors};

/// A window, and the rest of a word that starts in it.
const REACH: usize = 2 * LANES;

/// Tells `found` each place in `text` where one of `words` starts, in order, with the index of that word.
///
/// The words come from a function so that they are constants in the loop.
pub fn find_words<const N: usize>(
    text: &[u8],
    words: impl Fn() -> [&'static [u8]; N],
    mut found: impl FnMut(usize, usize),
) {
    let mut padded = [0; REACH];
    with_short_vectors!(Level::try_detect().unwrap_or(Level::baseline()), simd => {
        for done in (0..text.len()).step_by(LANES) {
            let rest = tail(text, done);
            let window = rest.first_chunk().unwrap_or_else(|| {
                Buffer::new(&mut padded).fill(rest);
                &padded
            });
            let mut starts = possible_starts(simd, window, words());
            while starts != 0 {
                let at = done + starts.trailing_zeros() as usize;
                if let Some(word) = words().iter().position(|word| tail(text, at).starts_with(word)) {
                    found(at, word);
                }
                starts &= starts - 1;
            }
        }
    });
}

/// One bit for each lane that has the first byte of a word, and the second and last bytes of one.
#[cfg_attr(for_speed, inline(always))]
fn possible_starts<S: Simd, const N: usize>(simd: S, window: &[u8; REACH], words: [&[u8]; N]) -> u64 {
    let mut firsts = mask8x32::splat(simd, false);
    for word in words {
        firsts |= lanes_with(simd, window, word, 0);
    }
    // Most of a log has none.
    if firsts.to_bitmask() == 0 {
        return 0;
    }
    let mut starts = mask8x32::splat(simd, false);
    for word in words {
        starts |= lanes_with(simd, window, word, 1) & lanes_with(simd, window, word, word.len().wrapping_sub(1));
    }
    (firsts & starts).to_bitmask()
}

/// The lanes from which the byte at `index` is that of `word`. What is out of reach rules out none.
#[cfg_attr(for_speed, inline(always))]
fn lanes_with<S: Simd>(simd: S, window: &[u8; REACH], word: &[u8], index: usize) -> mask8x32<S> {
    match (tail(window, index).first_chunk(), word.get(index)) {
        (Some(bytes), Some(&byte)) => u8x32::load_array_ref(simd, bytes).simd_eq(byte),
        _ => mask8x32::splat(simd, true),
    }
}
