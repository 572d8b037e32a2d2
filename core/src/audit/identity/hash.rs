//! Hashes records by their keys. The table bounds its own work, so the hash need only be fast.

use core::hash::Hasher as _;

use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;

use super::key::Keying;
use super::rules::KeyParts;
use crate::audit::options::identity::Field;
use crate::audit::records::record::{Holder, Record, Value};
use crate::audit::records::store::{NONE, Offset};
use crate::bytes::{Buffer, tail};

/// Reuses the hashes of the last container and context.
pub(in crate::audit) struct Hasher {
    keying: Keying,
    seed: u64,
    shared: SharedSeed,
    container: (Offset, u64),
    context: (Offset, u64),
}

impl Hasher {
    pub(in crate::audit) fn new(keying: Keying, seed: u64) -> Self {
        Self { keying, seed, shared: SharedSeed::from_u64(seed), container: (NONE, 0), context: (NONE, 0) }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn mix(&self, hash: u64, bytes: &[u8]) -> u64 {
        let mut hasher = FoldHasher::with_seed(hash, &self.shared);
        hasher.write(bytes);
        hasher.finish()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn mix_held_by(&self, holder: Holder, mut hash: u64, record: &Record<'_>) -> u64 {
        for &field in &Field::ALL {
            if !self.keying.takes_from(holder, field) {
                continue;
            }
            hash = match record.get(field) {
                Value::Text(text) => self.mix(hash, text),
                Value::Names(names) => names.fold(hash, |hash, name| self.mix(hash, name)),
            };
        }
        hash
    }

    fn hash_context(&mut self, record: Record<'_>) -> u64 {
        let record = &record;
        let container = record.place_of(Holder::Container);
        if self.container.0 != container {
            let hash = self.keying.population(record).map_or(self.seed, |population| self.mix(self.seed, population));
            self.container = (container, self.mix_held_by(Holder::Container, hash, record));
        }
        self.mix_held_by(Holder::Context, self.container.1, record)
    }

    /// Hashes the joined parts in blocks of a fixed size, so that where they were joined cannot matter.
    fn mix_joined(&self, mut hash: u64, parts: KeyParts<'_>) -> u64 {
        let mut memory = [0; 128];
        let mut block = Buffer::new(&mut memory);
        for mut part in parts {
            while !part.is_empty() {
                part = tail(part, block.fill(part));
                if block.room() == 0 {
                    hash = self.mix(hash, block.bytes());
                    block.clear();
                }
            }
        }
        self.mix(hash, block.bytes())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn hash(&mut self, record: &Record<'_>) -> u64 {
        let context = record.place_of(Holder::Context);
        if self.context.0 != context {
            self.context = (context, self.hash_context(*record));
        }
        let hash = match self.keying.rules() {
            None => self.mix_held_by(Holder::Record, self.context.1, record),
            Some(rules) => {
                let outcome = self.keying.outcome(record).map_or(0, |status| status as u64);
                self.mix_joined(self.context.1 ^ outcome, rules.key(*record))
            }
        };
        // Folds the high bits in once more: the table takes its place from them and its tag from the low ones.
        (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}
