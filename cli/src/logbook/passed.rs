//! The set of tests that passed in a run, as a Golomb-coded set in base64. Logbooks store it, so it can never change.
//!
//! Each of `count` keys is scaled to a slot below `count << LOW_BITS`. The gaps between slots are written in order:
//! the high part in unary, then the low bits. The high parts add up to less than `count`, so a key takes at most 32 bits.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// A key that is not in the set is taken for a member once in `1 << LOW_BITS` times.
const LOW_BITS: u32 = 30;
const LOW_MASK: u64 = (1 << LOW_BITS) - 1;
/// How much of a high part can be written together with the low bits.
const MAX_ZEROS: u32 = 56 - 1 - LOW_BITS;

/// The text is not a set of that many keys.
#[derive(Debug, PartialEq, Eq)]
pub struct Damaged;

fn slot(key: u64, count: u32) -> u64 {
    ((u128::from(key) * u128::from(count)) >> (u64::BITS - LOW_BITS)) as u64
}

/// Writes the keys of `pieces`, which are in order and number `count`.
pub fn encode(pieces: Vec<Vec<u64>>, count: u32, out: &mut dyn Write) -> io::Result<()> {
    let (mut bits, mut previous) = (BitWriter::default(), 0);
    for keys in pieces {
        for key in keys {
            let gap = slot(key, count) - previous;
            previous += gap;
            let mut zeros = (gap >> LOW_BITS) as u32;
            while zeros > MAX_ZEROS {
                bits.write(0, MAX_ZEROS);
                zeros -= MAX_ZEROS;
            }
            bits.write((((gap & LOW_MASK) << 1) | 1) << zeros, zeros + 1 + LOW_BITS);
        }
        // Three bytes make four whole characters.
        let whole = bits.bytes.len() / 3 * 3;
        out.write_all(STANDARD_NO_PAD.encode(bits.bytes.drain(..whole).as_slice()).as_bytes())?;
    }
    // This completes the last byte, if one is begun.
    bits.write(0, 7);
    out.write_all(STANDARD_NO_PAD.encode(&bits.bytes[..]).as_bytes())
}

/// Those of `sought`, which is sorted by key, that are in the set.
pub fn select<T: Copy>(text: &str, count: u32, mut sought: &[(u64, T)]) -> Result<Vec<T>, Damaged> {
    let bytes = STANDARD_NO_PAD.decode(text).map_err(|_| Damaged)?;
    let mut bits = BitReader { bytes: &bytes, position: 0 };
    let mut members = Vec::new();
    let mut member = 0_u64;
    for _ in 0..count {
        member = member.checked_add(bits.read_gap()?).ok_or(Damaged)?;
        sought = skip_while(sought, |&(key, _)| slot(key, count) < member);
        while let [(key, value), rest @ ..] = sought
            && slot(*key, count) == member
        {
            members.push(*value);
            sought = rest;
        }
    }
    if bits.position.div_ceil(8) == bytes.len() { Ok(members) } else { Err(Damaged) }
}

/// Takes ever longer strides, so that a small run costs little however many tests are sought.
fn skip_while<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> &[T] {
    let mut stride = 0;
    while items.get(stride).is_some_and(&is_before) {
        stride = 2 * stride + 1;
    }
    &items[items[..stride.min(items.len())].partition_point(is_before)..]
}

/// Fills each byte from its lowest bit.
#[derive(Default)]
struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_len: u32,
}

impl BitWriter {
    /// `len` is at most 56.
    fn write(&mut self, bits: u64, len: u32) {
        self.pending |= bits << self.pending_len;
        self.pending_len += len;
        let full_len = self.bytes.len() + self.pending_len as usize / 8;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.bytes.truncate(full_len);
        self.pending >>= self.pending_len / 8 * 8;
        self.pending_len %= 8;
    }
}

struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl BitReader<'_> {
    /// The next 32 bits, with zeros for those past the end.
    fn peek(&self) -> Result<u32, Damaged> {
        let rest = self.bytes.get(self.position / 8..).ok_or(Damaged)?;
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rfold(0, |word, &byte| (word << 8) | u64::from(byte)),
        };
        Ok((word >> (self.position % 8)) as u32)
    }

    fn read_gap(&mut self) -> Result<u64, Damaged> {
        let start = self.position;
        while self.peek()? == 0 {
            self.position += 32;
        }
        self.position += self.peek()?.trailing_zeros() as usize;
        let high = (self.position - start) as u64;
        let low = u64::from(self.peek()? >> 1) & LOW_MASK;
        self.position += 1 + LOW_BITS as usize;
        Ok((high << LOW_BITS) | low)
    }
}

#[cfg(test)]
mod tests {
    use super::{Damaged, select};

    fn encode(keys: &[u64], count: u32) -> String {
        let mut text = Vec::new();
        super::encode(keys.chunks(5).map(Vec::from).collect(), count, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    fn sorted(mut keys: Vec<u64>) -> Vec<(u64, u64)> {
        keys.sort_unstable();
        keys.into_iter().map(|key| (key, key)).collect()
    }

    #[test]
    fn a_set_gives_back_its_keys_and_no_others_at_6_bytes_each() {
        let mut random = fastrand::Rng::with_seed(1);
        let strangers: Vec<_> = (0..100_000).map(|_| random.u64(..)).collect();
        let mut sets: Vec<Vec<_>> =
            [0, 1, 2, 3, 17, 1000, 20_000].map(|count| (0..count).map(|_| random.u64(..)).collect()).into();
        // Keys that share a slot, and the longest gaps.
        sets.push((0..200).chain(u64::MAX - 200..=u64::MAX).collect());
        sets.push((u64::MAX - 32..=u64::MAX).collect());
        for mut keys in sets {
            keys.sort_unstable();
            let count = keys.len() as u32;
            let text = encode(&keys, count);
            assert!(text.len() <= 6 * keys.len(), "{count}: {}", text.len());
            assert_eq!(select(&text, count, &sorted([&keys[..], &strangers].concat())).unwrap(), keys);
        }
    }

    #[test]
    fn damage_is_noticed() {
        let text = encode(&[1 << 60, 1 << 62, 1 << 63], 3);
        for (text, count) in [(&*text, 2), (&text, 4), (&text, u32::MAX), (&text[..8], 3), ("AAAAAAAA", 1), ("!", 0)] {
            assert_eq!(select::<u8>(text, count, &[]), Err(Damaged), "{text} {count}");
        }
    }
}
