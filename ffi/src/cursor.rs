//! Lets C index the core's lists, which are linked.

use crate::status::{JCC_END, Outcome};

/// Remembers its place, so that reading a list in order takes constant time for each item.
pub(crate) struct Cursor<K, I> {
    /// Which list it is in, the index of the item that comes next, and the items from there on.
    place: Option<(K, usize, I)>,
}

impl<K, I> Default for Cursor<K, I> {
    fn default() -> Self {
        Self { place: None }
    }
}

impl<K: PartialEq, I: Iterator + Clone> Cursor<K, I> {
    /// Item `index` of the list that `key` names and `list` starts.
    pub(crate) fn get(&mut self, key: K, index: usize, list: impl FnOnce() -> Outcome<I>) -> Outcome<I::Item> {
        let (at, mut items) = match self.place.take() {
            Some((known, at, items)) if known == key && at <= index => (at, items),
            _ => (0, list()?),
        };
        for _ in at..index {
            items.next().ok_or(JCC_END)?;
        }
        // It stays at this item, which is often asked for again.
        let item = items.clone().next().ok_or(JCC_END);
        self.place = Some((key, index, items));
        item
    }
}
