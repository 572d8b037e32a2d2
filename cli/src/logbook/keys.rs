//! Gathers the keys of a run's tests, and puts them in order.
//!
//! A general sort would take half as long as all that recording may. But keys are hashes, so their first bits nearly
//! tell their places.

const PILE_BITS: u32 = 8;
/// How many keys go to their piles together, so that their cache misses overlap.
const BATCH: usize = 1024;

pub struct Keys {
    latest: Vec<u64>,
    /// By their first bits. A pile fits in the cache.
    piles: Vec<Vec<u64>>,
}

impl Default for Keys {
    fn default() -> Self {
        Self { latest: Vec::new(), piles: vec![Vec::new(); 1 << PILE_BITS] }
    }
}

impl Keys {
    pub fn add(&mut self, key: u64) {
        self.latest.push(key);
        if self.latest.len() == BATCH {
            self.pile_up();
        }
    }

    fn pile_up(&mut self) {
        for key in self.latest.drain(..) {
            self.piles[(key >> (u64::BITS - PILE_BITS)) as usize].push(key);
        }
    }

    /// The distinct keys that are not among `unwanted`, in order, in pieces.
    pub fn without(mut self, mut unwanted: Self) -> Vec<Vec<u64>> {
        self.pile_up();
        unwanted.pile_up();
        let piles = self.piles.into_iter().zip(unwanted.piles).map(|(keys, unwanted)| {
            let mut keys = distinct(&keys);
            let mut unwanted = distinct(&unwanted).into_iter().peekable();
            if unwanted.peek().is_some() {
                keys.retain(|key| {
                    while unwanted.next_if(|next| next < key).is_some() {}
                    unwanted.peek() != Some(key)
                });
            }
            keys
        });
        piles.collect()
    }
}

/// Sorts a pile by counting, into so many bins that few hold two keys.
fn distinct(pile: &[u64]) -> Vec<u64> {
    let bins = 2 * pile.len();
    let bin = |key: u64| ((u128::from(key << PILE_BITS) * bins as u128) >> u64::BITS) as usize;
    let mut starts = vec![0; bins + 1];
    for &key in pile {
        starts[bin(key)] += 1;
    }
    let mut end = 0;
    for count in &mut starts {
        end += *count;
        *count = end;
    }
    let mut sorted = vec![0; pile.len()];
    for &key in pile {
        starts[bin(key)] -= 1;
        sorted[starts[bin(key)]] = key;
    }
    for index in 1..sorted.len() {
        if sorted[index - 1] > sorted[index] {
            let bin = bin(sorted[index]);
            sorted[starts[bin]..starts[bin + 1]].sort_unstable();
        }
    }
    sorted.dedup();
    sorted
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Keys;

    #[test]
    fn keys_come_out_as_from_an_ordered_set_however_they_are_spread() {
        let mut random = fastrand::Rng::with_seed(1);
        for mask in [u64::MAX, 0xFFF, 0xFFF << 52, 0x8080_0000_0000_00FF, 0] {
            for count in [0, 1, 300, 20_000] {
                let all: Vec<_> = (0..count).map(|_| random.u64(..) & mask).collect();
                let some: Vec<_> = all.iter().map(|key| key ^ random.u64(..2)).step_by(7).collect();
                let (mut keys, mut unwanted) = (Keys::default(), Keys::default());
                all.iter().for_each(|&key| keys.add(key));
                some.iter().for_each(|&key| unwanted.add(key));
                let expected = &BTreeSet::from_iter(all) - &BTreeSet::from_iter(some);
                assert_eq!(keys.without(unwanted).concat(), Vec::from_iter(expected));
            }
        }
    }
}
