//! Skips ordinary bytes. One pass finds delimiters, forbidden characters and line ends.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::reference;
use crate::bytes::{is_continuation, tail};
use crate::simd::{self, LANES, Stops};

/// The first byte of U+FFFE and U+FFFF.
pub(super) const NONCHARACTER_LEAD: u8 = 0xEF;

#[cfg_attr(for_speed, inline(always))]
fn value_stops(quote: u8) -> Stops<4> {
    Stops { bytes: [quote, b'<', b'&', NONCHARACTER_LEAD], passes_layout: false, stops_non_ascii: false }
}

/// The length of the run in an attribute value that needs no decoding.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn value(bytes: &[u8], quote: u8) -> usize {
    value_stops(quote).find(bytes)
}

/// Decodes plain runs and built-in references in an attribute value. Returns the bytes read and written.
///
/// Titles can hold a reference every few bytes. Copying whole windows, and letting the next overwrite the excess,
/// is much cheaper than handing on each piece.
#[inline(never)]
pub(super) fn decode_value(bytes: &[u8], quote: u8, output: &mut [u8; 256]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    'windows: while let Some(window) = tail(bytes, read).first_chunk() {
        let (start, mut stops) = (read, value_stops(quote).mask(window));
        while read < start + LANES {
            let (Some(from), Some(to)) =
                (tail(bytes, read).first_chunk(), output.get_mut(written..).and_then(<[u8]>::first_chunk_mut::<LANES>))
            else {
                break 'windows;
            };
            let len = (start + stops.trailing_zeros() as usize).saturating_sub(read);
            (*to, read, written) = (*from, read + len, written + len);
            if stops != 0 {
                let (Some((&[decoded], len)), Some(place)) = (reference::built_in(tail(bytes, read)), to.get_mut(len))
                else {
                    break 'windows;
                };
                (*place, read, written, stops) = (decoded, read + len, written + 1, stops & (stops - 1));
            }
        }
    }
    // A piece must not end inside a character.
    while written > 0
        && bytes.get(read).is_some_and(|&byte| is_continuation(byte))
        && bytes.get(read - 1) >= Some(&0x80)
    {
        (read, written) = (read - 1, written - 1);
    }
    (read, written)
}

/// What ends a run of content, besides the characters that need a closer look.
#[derive(Clone, Copy)]
pub(super) struct Content {
    /// `<` and `&` are markup.
    pub(super) has_markup: bool,
    /// The start of the closing or forbidden sequence. A lone `]` is too common in logs to stop at.
    pub(super) pair: [u8; 2],
    /// Nobody wants the text, so built-in references and CRLFs need no decoding and do not end the run.
    pub(super) is_skipped: bool,
}

impl Content {
    #[cfg_attr(for_speed, inline(always))]
    fn stops(self) -> Stops<3> {
        let [first, second] = if self.has_markup { *b"<&" } else { [NONCHARACTER_LEAD; 2] };
        Stops { bytes: [first, second, NONCHARACTER_LEAD], passes_layout: true, stops_non_ascii: false }
    }

    /// The length of the run at the start of `bytes`; its line ends are added to `line`.
    #[inline(never)]
    pub(super) fn run(self, level: Level, bytes: &[u8], line: &mut u64) -> usize {
        let done = if simd::ENABLED { dispatch!(level, simd => self.run_vectorised(simd, bytes, line)) } else { 0 };
        done + self.run_bytewise(tail(bytes, done), line)
    }

    /// May stop early, near the end of `bytes`.
    #[cfg_attr(for_speed, inline(always))]
    fn run_vectorised<S: Simd>(self, simd: S, bytes: &[u8], line: &mut u64) -> usize {
        let (mut rest, mut breaks) = (bytes, 0);
        while let (Some(here), Some(next)) = (rest.first_chunk(), tail(rest, 1).first_chunk()) {
            let (here, next) = (u8x64::load_array_ref(simd, here), u8x64::load_array_ref(simd, next));
            let stops =
                (self.stops().lanes(here) | (here.simd_eq(self.pair[0]) & next.simd_eq(self.pair[1]))).to_bitmask();
            breaks += u64::from((here.simd_eq(b'\n').to_bitmask() & !stops & stops.wrapping_sub(1)).count_ones());
            if stops == 0 {
                rest = tail(rest, 64);
                continue;
            }
            rest = tail(rest, stops.trailing_zeros() as usize);
            rest = match (rest, reference::built_in(rest)) {
                (_, Some((_, len))) if self.is_skipped => tail(rest, len),
                ([b'\r', b'\n', ..], _) if self.is_skipped => tail(rest, 1),
                _ => break,
            };
        }
        *line += breaks;
        bytes.len() - rest.len()
    }

    /// It also stops before what the next chunk may complete to the pair.
    #[cfg_attr(for_speed, inline(always))]
    fn run_bytewise(self, bytes: &[u8], line: &mut u64) -> usize {
        for (index, &byte) in bytes.iter().enumerate() {
            if self.stops().has(byte)
                || (byte == self.pair[0] && bytes.get(index + 1).is_none_or(|&next| next == self.pair[1]))
            {
                return index;
            }
            *line += u64::from(byte == b'\n');
        }
        bytes.len()
    }
}

/// The length of the line break and indentation at the start of `bytes`, if a tag follows at once.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn indentation(bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes.strip_prefix(b"\n").or_else(|| bytes.strip_prefix(b"\r\n"))?;
    while let [b' ' | b'\t', after @ ..] = rest {
        rest = after;
    }
    rest.starts_with(b"<").then(|| bytes.len() - rest.len())
}

/// How many lines `bytes` ends.
pub(super) fn line_ends(bytes: &[u8]) -> u64 {
    if memchr::memchr2(b'\n', b'\r', bytes).is_none() {
        return 0;
    }
    let ends = |(index, &byte): (usize, &u8)| byte == b'\n' || (byte == b'\r' && bytes.get(index + 1) != Some(&b'\n'));
    bytes.iter().enumerate().filter(|&item| ends(item)).count() as u64
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    fn vector_scans_agree_with_the_bytewise_scan() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut bytes: std::vec::Vec<u8> = (0..rng.usize(..600)).map(|_| b"ab\n\t]\xC3"[rng.usize(..6)]).collect();
            bytes.dedup_by(|a, b| *a == b']' && *b == b']');
            bytes.push(rng.u8(..));
            bytes.extend([b"]<\n"[rng.usize(..3)]; 70]);
            let content = Content { has_markup: rng.bool(), pair: *b"]]", is_skipped: false };
            for level in [Level::try_detect(), Some(Level::baseline())].into_iter().flatten() {
                let (mut fast, mut slow) = (0, 0);
                assert_eq!(content.run(level, &bytes, &mut fast), content.run_bytewise(&bytes, &mut slow));
                assert_eq!(fast, slow);
            }
            assert_eq!(value(&bytes, b'"'), bytes.iter().take_while(|&&byte| !value_stops(b'"').has(byte)).count());
        }
    }
}
