//! The names of the open streams.

use foldhash::HashMap;

use super::prefix::Speller;

#[derive(Default)]
pub struct Names {
    streams: HashMap<Vec<u8>, usize>,
    /// How many names have each length, up to the longest. A line is looked up only at those.
    lengths: Vec<u32>,
    spelling: Vec<u8>,
}

impl Names {
    pub fn is_empty(&self) -> bool {
        self.streams.is_empty()
    }

    pub fn contains(&self, name: &[u8]) -> bool {
        self.streams.contains_key(name)
    }

    /// In no fixed order.
    pub fn streams(&self) -> impl Iterator<Item = usize> {
        self.streams.values().copied()
    }

    pub fn insert(&mut self, name: Vec<u8>, stream: usize) {
        self.lengths.resize(self.lengths.len().max(name.len() + 1), 0);
        self.lengths[name.len()] += 1;
        let earlier = self.streams.insert(name, stream);
        debug_assert!(earlier.is_none(), "two streams have one name");
    }

    pub fn remove(&mut self, name: &[u8]) {
        if self.streams.remove(name).is_some() {
            self.lengths[name.len()] -= 1;
            while self.lengths.pop_if(|count| *count == 0).is_some() {}
        }
    }

    /// The stream with the longest name that `line` starts with, and the length of that prefix.
    pub fn look_up(&mut self, line: &[u8]) -> Option<(usize, usize)> {
        let (mut speller, mut found) = (Speller::new(line), None);
        self.spelling.clear();
        while self.spelling.len() + 1 < self.lengths.len() && speller.spell(&mut self.spelling) {
            if self.lengths[self.spelling.len()] > 0
                && let Some(&stream) = self.streams.get(&self.spelling)
            {
                found = Some((stream, speller.len()));
            }
        }
        found
    }
}
