//! Decodes text and values in bulk.
//!
//! Titles and tracebacks can hold a reference every few bytes. Copying whole windows, and letting the next overwrite
//! the excess, is much cheaper than handing on each piece. Whatever needs a closer look ends the run.

use fearless_simd::{Level, Simd};

use super::reference;
use super::scan::{self, is_allowed_lead};
use crate::bytes::{is_continuation, tail};
use crate::simd::{LANES, with_short_vectors};

pub(super) const OUTPUT_BYTES: usize = 512;
/// A window, and what a copy or a reference that starts in it may reach.
const REACH: usize = 2 * LANES + 8;

#[derive(Default)]
pub(super) struct Decoded {
    pub(super) read: usize,
    pub(super) written: usize,
    pub(super) line_ends: u64,
}

#[cfg_attr(for_speed, inline(never))]
pub(super) fn value(level: Level, bytes: &[u8], quote: u8, output: &mut [u8; OUTPUT_BYTES]) -> Decoded {
    // A line end stays a piece of its own, so that an error about a value's length has an exact line.
    let own = |stop: &[u8; 8]| matches!(stop, [b'\t', ..]).then_some((b' ', 1));
    with_short_vectors!(level, simd => run(simd, bytes, quote, output, own))
}

#[cfg_attr(for_speed, inline(never))]
pub(super) fn text(level: Level, bytes: &[u8], output: &mut [u8; OUTPUT_BYTES]) -> Decoded {
    let own = |stop: &[u8; 8]| match *stop {
        [b'\r', b'\n', ..] => Some((b'\n', 2)),
        [b']', b']', ..] => None,
        [byte @ (b'\n' | b'\t' | b']'), ..] => Some((byte, 1)),
        _ => None,
    };
    with_short_vectors!(level, simd => run(simd, bytes, b']', output, own))
}

/// `own` gives the byte and length of the stops that text and values treat differently.
#[cfg_attr(for_speed, inline(always))]
fn run<S: Simd>(
    simd: S,
    bytes: &[u8],
    delimiter: u8,
    output: &mut [u8],
    own: impl Fn(&[u8; 8]) -> Option<(u8, usize)>,
) -> Decoded {
    let mut done = Decoded::default();
    let mut goes_on = true;
    while goes_on
        && let Some(from) = tail(bytes, done.read).first_chunk::<REACH>()
        && let Some(to) = output.get_mut(done.written..).and_then(<[u8]>::first_chunk_mut::<REACH>)
        && let Some(window) = from.first_chunk()
    {
        let mut stops = u64::from(scan::stops(simd, window, delimiter)) | 1 << LANES;
        let (mut read, mut written) = (0, 0);
        while read < LANES
            && let Some(plain) = tail(from, read).first_chunk::<LANES>()
            && let Some(place) = to.get_mut(written..).and_then(<[u8]>::first_chunk_mut)
        {
            *place = *plain;
            let at = stops.trailing_zeros() as usize;
            written += at - read;
            read = at;
            let (true, Some(stop), Some(place)) = (at < LANES, tail(from, at).first_chunk(), to.get_mut(written))
            else {
                break;
            };
            stops &= stops - 1;
            let (byte, len) = if let Some(common) = reference::common(stop) {
                common
            } else if let Some((byte, len)) = own(stop) {
                done.line_ends += u64::from(byte == b'\n');
                stops &= u64::MAX << (at + len).min(LANES);
                (byte, len)
            } else if is_allowed_lead(stop) {
                (stop[0], 1)
            } else {
                goes_on = false;
                break;
            };
            *place = byte;
            written += 1;
            read += len;
        }
        done.read += read;
        done.written += written;
    }
    // A piece must not end inside a character.
    while done.written > 0
        && bytes.get(done.read).is_some_and(|&byte| is_continuation(byte))
        && bytes.get(done.read - 1) >= Some(&0x80)
    {
        done.read -= 1;
        done.written -= 1;
    }
    done
}
