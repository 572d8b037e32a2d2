//! Skips ordinary bytes. One pass finds delimiters, forbidden characters and line ends.

use wide::u8x32;

use crate::bytes::tail;
use crate::simd::{self, LANES, control, equal};

/// The first byte of U+FFFE and U+FFFF.
pub(super) const NONCHARACTER_LEAD: u8 = 0xEF;

/// The length of the run in an attribute value that needs no decoding.
#[inline(always)]
pub(super) fn value(bytes: &[u8], quote: u8) -> usize {
    simd::find(
        bytes,
        |v| equal(v, quote) | equal(v, b'<') | equal(v, b'&') | equal(v, NONCHARACTER_LEAD) | control(v),
        |byte| byte == quote || matches!(byte, b'<' | b'&' | NONCHARACTER_LEAD | ..0x20),
    )
}

/// The length of the run of content that needs no decoding; its LFs are added to `line`.
///
/// The run ends before `pair`, or before what the next chunk may complete to it. With `MARKUP` it also ends before
/// `<` and `&`. A lone `]` is too common in logs to stop at, hence the pair.
#[inline(always)]
pub(super) fn content<const MARKUP: bool>(bytes: &[u8], pair: [u8; 2], line: &mut u64) -> usize {
    let mut rest = bytes;
    // Each lane counts the LFs that it has seen, and is emptied before it can overflow.
    let (mut counts, mut windows) = (u8x32::splat(0), 0_u8);
    while let (true, Some(here), Some(next)) = (simd::ENABLED, rest.first_chunk(), tail(rest, 1).first_chunk()) {
        let (here, next) = (u8x32::from_array(*here), u8x32::from_array(*next));
        let breaks = equal(here, b'\n');
        let mut stops = control(here) ^ (breaks | equal(here, b'\t'));
        stops |= equal(here, NONCHARACTER_LEAD) | (equal(here, pair[0]) & equal(next, pair[1]));
        if MARKUP {
            stops |= equal(here, b'<') | equal(here, b'&');
        }
        if stops.any() {
            let stops = stops.to_bitmask();
            *line += u64::from((breaks.to_bitmask() & !stops & stops.wrapping_sub(1)).count_ones());
            if windows > 0 {
                *line += sum(counts);
            }
            return bytes.len() - rest.len() + stops.trailing_zeros() as usize;
        }
        (counts, windows, rest) = (counts - breaks, windows + 1, tail(rest, LANES));
        if windows == u8::MAX {
            *line += sum(counts);
            (counts, windows) = (u8x32::splat(0), 0);
        }
    }
    if windows > 0 {
        *line += sum(counts);
    }
    bytes.len() - rest.len() + content_bytewise::<MARKUP>(rest, pair, line)
}

#[inline(always)]
fn sum(counts: u8x32) -> u64 {
    u64::from(counts.to_array().iter().map(|&count| u32::from(count)).sum::<u32>())
}

fn content_bytewise<const MARKUP: bool>(bytes: &[u8], pair: [u8; 2], line: &mut u64) -> usize {
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\n' => *line += 1,
            b'\t' => {}
            ..0x20 | NONCHARACTER_LEAD => return index,
            b'<' | b'&' if MARKUP => return index,
            _ if byte == pair[0] && bytes.get(index + 1).is_none_or(|&next| next == pair[1]) => return index,
            _ => {}
        }
    }
    bytes.len()
}

/// How many lines `bytes` ends.
pub(super) fn line_ends(bytes: &[u8]) -> u64 {
    let ends = |(index, &byte): (usize, &u8)| byte == b'\n' || (byte == b'\r' && bytes.get(index + 1) != Some(&b'\n'));
    bytes.iter().enumerate().filter(|&item| ends(item)).count() as u64
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    fn vector_scan_agrees_with_the_bytewise_scan() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let mut bytes: std::vec::Vec<u8> = (0..rng.usize(..600)).map(|_| b"ab\n\t]\xC3"[rng.usize(..6)]).collect();
            bytes.dedup_by(|a, b| *a == b']' && *b == b']');
            bytes.push(rng.u8(..));
            bytes.extend([b"]<\n"[rng.usize(..3)]; 40]);
            let (mut fast, mut slow) = (0, 0);
            assert_eq!(content::<true>(&bytes, *b"]]", &mut fast), content_bytewise::<true>(&bytes, *b"]]", &mut slow));
            assert_eq!(fast, slow);
        }
    }

    #[test]
    fn lane_counters_do_not_overflow() {
        let mut line = 0;
        content::<true>(&[b'\n'; 20_000], *b"]]", &mut line);
        assert_eq!(line, 20_000);
    }
}
