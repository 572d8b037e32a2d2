//! Skips ordinary bytes. One pass finds delimiters, forbidden characters and line ends.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u8x64};

use super::reference::{self, Reference};
use crate::bytes::tail;
use crate::simd::{self, LANES};

/// The first byte of U+FFFE and U+FFFF.
pub(super) const NONCHARACTER_LEAD: u8 = 0xEF;

/// Whether it may start a forbidden character. The few bytes above the lead are included, so that the set wraps
/// around to the control characters and is one range.
#[cfg_attr(for_speed, inline(always))]
fn is_suspect(byte: u8) -> bool {
    !(b' '..NONCHARACTER_LEAD).contains(&byte)
}

#[cfg_attr(for_speed, inline(always))]
fn suspect_lanes<S: Simd, V: SimdInt<S, Element = u8>>(window: V) -> V::Mask {
    let splat = |byte: u8| V::splat(window.token(), byte);
    (window - splat(NONCHARACTER_LEAD)).simd_le(splat(0x1F_u8.wrapping_sub(NONCHARACTER_LEAD)))
}

/// One bit for each byte of `window` that is `delimiter`, markup, or suspect.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn stops<S: Simd>(simd: S, window: &[u8; LANES], delimiter: u8) -> u32 {
    let bytes = u8x32::load_array_ref(simd, window);
    (suspect_lanes(bytes) | bytes.simd_eq(delimiter) | bytes.simd_eq(b'<') | bytes.simd_eq(b'&')).to_bitmask() as u32
}

/// The length of the run in an attribute value that needs no decoding.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn plain_value<S: Simd>(simd: S, bytes: &[u8], quote: u8) -> usize {
    let mut done = 0;
    while let (true, Some(window)) = (simd::ENABLED, tail(bytes, done).first_chunk()) {
        match stops(simd, window, quote) {
            0 => done += LANES,
            stops => return done + stops.trailing_zeros() as usize,
        }
    }
    done + plain_value_bytewise(tail(bytes, done), quote)
}

/// The value that `bytes` starts with and what follows its quote, if it is complete and needs no decoding.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn whole_value<S: Simd>(simd: S, bytes: &[u8], quote: u8) -> Option<(&[u8], &[u8])> {
    let (value, rest) = bytes.split_at_checked(plain_value(simd, bytes, quote))?;
    Some((value, rest.strip_prefix(&[quote])?))
}

#[cold]
fn plain_value_bytewise(bytes: &[u8], quote: u8) -> usize {
    bytes.iter().take_while(|&&byte| !(is_suspect(byte) || byte == quote || matches!(byte, b'<' | b'&'))).count()
}

/// What ends a run of content, besides the suspect bytes other than tab and LF. Unused places hold 0, which is one.
#[derive(Clone, Copy)]
pub(super) struct Content {
    delimiters: [u8; 3],
    /// The start of the closing or forbidden sequence. A lone `]` is too common in logs to stop at.
    pair: [u8; 2],
}

impl Content {
    pub(super) const TEXT: Self = Self { delimiters: [b'<', b'&', 0], pair: *b"]]" };

    pub(super) fn value(quote: u8) -> Self {
        Self { delimiters: [b'<', b'&', quote], pair: [0; 2] }
    }

    pub(super) fn section(pair: [u8; 2]) -> Self {
        Self { delimiters: [0; 3], pair }
    }

    /// The length of the run at the start of `bytes`; its line ends are added to `line`. What nobody wants needs no
    /// decoding, so its run may go on past valid references and CRLFs.
    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn run(self, level: Level, bytes: &[u8], is_wanted: bool, line: &mut u64) -> usize {
        let mut done = 0;
        if simd::ENABLED {
            done = dispatch!(level, simd => self.run_vectorised(simd, bytes, is_wanted, line));
        }
        done + self.run_bytewise(tail(bytes, done), line)
    }

    /// May stop early, near the end of `bytes`. The windows follow each other whatever is in them, so that no load
    /// waits for the one before. The rest of a reference that reaches into the next window is ordinary there.
    #[cfg_attr(for_speed, inline(always))]
    fn run_vectorised<S: Simd>(self, simd: S, bytes: &[u8], is_wanted: bool, line: &mut u64) -> usize {
        let mut rest = bytes;
        let mut line_ends = 0;
        'windows: while let Some(window) = rest.first_chunk::<72>() {
            let (Some(here), Some(next)) = (window.first_chunk(), tail(window, 1).first_chunk()) else { break };
            let (here, next) = (u8x64::load_array_ref(simd, here), u8x64::load_array_ref(simd, next));
            let feeds = here.simd_eq(b'\n');
            let mut stops = suspect_lanes(here) ^ (feeds | here.simd_eq(b'\t'));
            stops |= here.simd_eq(self.pair[0]) & next.simd_eq(self.pair[1]);
            for delimiter in self.delimiters {
                stops |= here.simd_eq(delimiter);
            }
            let (feeds, mut stops) = (feeds.to_bitmask(), stops.to_bitmask());
            while stops != 0 {
                let at = stops.trailing_zeros() as usize;
                if is_wanted || !tail(window, at).first_chunk().is_some_and(is_harmless) {
                    line_ends += u64::from((feeds & !(u64::MAX << at)).count_ones());
                    rest = tail(rest, at);
                    break 'windows;
                }
                stops &= stops - 1;
            }
            line_ends += u64::from(feeds.count_ones());
            rest = tail(rest, 64);
        }
        *line += line_ends;
        bytes.len() - rest.len()
    }

    /// It also stops before what the next chunk may complete to the pair.
    #[cfg_attr(for_speed, inline(always))]
    fn run_bytewise(self, bytes: &[u8], line: &mut u64) -> usize {
        for (index, &byte) in bytes.iter().enumerate() {
            if self.delimiters.into_iter().any(|delimiter| delimiter == byte)
                || (is_suspect(byte) && !matches!(byte, b'\t' | b'\n'))
                || (byte == self.pair[0] && bytes.get(index + 1).is_none_or(|&next| next == self.pair[1]))
            {
                return index;
            }
            *line += u64::from(byte == b'\n');
        }
        bytes.len()
    }
}

/// Whether the stop at the start of `window` is valid, and ends neither a line nor the content.
#[cfg_attr(for_speed, inline(always))]
fn is_harmless(window: &[u8; 8]) -> bool {
    reference::common(window).is_some()
        || match window {
            [b'\r', b'\n', ..] => true,
            [b'&', ..] => matches!(reference::read(window, window.len()), Reference::Char(..)),
            _ => is_allowed_lead(window),
        }
}

/// Whether `window` starts with a suspect byte that starts an ordinary character.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn is_allowed_lead(window: &[u8; 8]) -> bool {
    window[0] >= NONCHARACTER_LEAD && !matches!(window, [NONCHARACTER_LEAD, 0xBF, 0xBE | 0xBF, ..])
}

/// The tag that follows, if `bytes` starts with just a line end and indentation.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn after_indentation<S: Simd>(simd: S, bytes: &[u8]) -> Option<&[u8]> {
    let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = bytes else { return None };
    let window = u8x32::load_array_ref(simd, rest.first_chunk().filter(|_| simd::ENABLED)?);
    let indentation = ((window.simd_eq(b' ') | window.simd_eq(b'\t')).to_bitmask() as u32).trailing_ones();
    rest.get(indentation as usize..).filter(|tag| tag.first() == Some(&b'<'))
}

/// How many lines `bytes` ends.
pub(super) fn line_ends(bytes: &[u8]) -> u64 {
    if simd::ENABLED && memchr::memchr2(b'\n', b'\r', bytes).is_none() {
        return 0;
    }
    let ends = |(index, &byte): (usize, &u8)| byte == b'\n' || (byte == b'\r' && bytes.get(index + 1) != Some(&b'\n'));
    bytes.iter().enumerate().filter(|&item| ends(item)).count() as u64
}
