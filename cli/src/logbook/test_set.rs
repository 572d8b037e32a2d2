//! The digest of the tests that a run held. Logbooks store it, so its definition can never change.

use std::collections::HashSet;

use junit_collision_core::diagnose::Test;
use sha2::{Digest, Sha256};

/// Keeps memory bounded. A repeat of a later test counts again, which can only make two runs look different.
const MAX_REMEMBERED: usize = 400_000;

/// A test counts once, since a retry or a teardown error gives it a second record only in the run where it failed.
#[derive(Default)]
pub struct TestSet {
    remembered: HashSet<u64>,
    pub(super) count: u64,
    pub(super) digest: u128,
}

impl TestSet {
    pub fn add(&mut self, Test { suite, file, classname, name, .. }: Test<'_>) {
        let parts = [suite, file, classname, name];
        let hash = parts.iter().fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0])).finalize();
        let hash = u128::from_be_bytes(hash.first_chunk().copied().unwrap_or_default());
        if self.remembered.contains(&(hash as u64)) {
            return;
        }
        if self.remembered.len() < MAX_REMEMBERED {
            self.remembered.insert(hash as u64);
        }
        self.count += 1;
        self.digest = self.digest.wrapping_add(hash);
    }
}
