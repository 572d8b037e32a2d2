//! A list that keeps its most important items when it cannot keep all.

use foldhash::HashSet;

/// Diagnostics past this many are only counted.
pub const MAX_DIAGNOSTICS: usize = 10_000;

#[derive(Clone, Copy)]
pub enum Importance {
    Error,
    /// It may still prove to be either.
    Unknown,
    Warning,
}

struct Kept<T> {
    item: Box<T>,
    size: usize,
    arrival: u64,
}

pub struct Capped<T> {
    /// For each importance, the first items of their kinds and then the repeats. The very last goes when there is no room.
    ranks: [Vec<Kept<T>>; 6],
    kinds: HashSet<(u8, u64)>,
    len: usize,
    bytes: usize,
    max_bytes: usize,
    arrivals: u64,
}

impl<T> Capped<T> {
    pub fn new(max_bytes: usize) -> Self {
        Self { ranks: Default::default(), kinds: HashSet::default(), len: 0, bytes: 0, max_bytes, arrivals: 0 }
    }

    /// Adds an item that holds `bytes` of text. The first of each `kind` outranks repeats of any.
    pub fn push(&mut self, item: T, importance: Importance, kind: u64, bytes: usize) {
        let kind = (importance as u8, kind);
        let is_repeat = self.kinds.contains(&kind);
        if self.kinds.len() < MAX_DIAGNOSTICS {
            self.kinds.insert(kind);
        }
        // With the allocator's share and the list's.
        let size = bytes + 2 * size_of::<T>();
        let rank = 2 * importance as usize + usize::from(is_repeat);
        self.ranks[rank].push(Kept { item: Box::new(item), size, arrival: self.arrivals });
        self.arrivals += 1;
        self.len += 1;
        self.bytes += size;
        while (self.len > MAX_DIAGNOSTICS || self.bytes > self.max_bytes)
            && let Some(dropped) = self.ranks.iter_mut().rev().find_map(Vec::pop)
        {
            self.len -= 1;
            self.bytes -= dropped.size;
        }
    }

    pub fn omitted(&self) -> u64 {
        self.arrivals - self.len as u64
    }

    /// What was kept, in the order in which it came.
    pub fn into_items(self) -> impl Iterator<Item = T> {
        let mut items: Vec<_> = self.ranks.into_iter().flatten().collect();
        tiny_sort::stable::sort_by_key(&mut items, |kept| kept.arrival);
        items.into_iter().map(|kept| *kept.item)
    }
}
