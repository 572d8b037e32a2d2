//! Finds entries of an arena by their hash.

use bytemuck::{Pod, Zeroable};

use super::arena::{Arena, Offset, View};

/// Input that is made to collide costs no more than this many steps for each case.
const MAX_STEPS: usize = 32;

/// The start of each entry that is in an index.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    next: Offset,
    hash: [u8; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Bucket {
    newest: Offset,
    /// The [`bit`] of each of its entries. Entries lie far apart, so looking at one mostly misses the cache.
    bits: u32,
}

fn bit(hash: u64) -> u32 {
    1 << (hash % 32)
}

#[derive(Default)]
pub(crate) struct Index<'b> {
    buckets: &'b mut [u8],
    /// The buckets are not touched before the first entry comes.
    is_zeroed: bool,
}

impl<'b> Index<'b> {
    pub(crate) fn new(buckets: &'b mut [u8]) -> Self {
        Self { buckets, is_zeroed: false }
    }

    fn bucket(&mut self, hash: u64) -> Option<&mut Bucket> {
        let (buckets, _) = self.buckets.as_chunks_mut::<{ size_of::<Bucket>() }>();
        let index = ((hash >> 32) * buckets.len() as u64) >> 32;
        buckets.get_mut(index as usize).filter(|_| self.is_zeroed).map(bytemuck::cast_mut)
    }

    /// The newest entry with this hash that `is_it` accepts.
    #[inline]
    pub(crate) fn find(&mut self, view: View<'_>, hash: u64, is_it: impl Fn(Offset) -> bool) -> Option<Offset> {
        let mut at = self.bucket(hash).filter(|bucket| bucket.bits & bit(hash) != 0)?.newest;
        for _ in 0..MAX_STEPS {
            let link: Link = view.entry(at)?;
            if link.hash == hash.to_ne_bytes() && is_it(at) {
                return Some(at);
            }
            at = link.next;
        }
        None
    }

    pub(crate) fn insert(&mut self, arena: &mut Arena<'_>, at: Offset, hash: u64) {
        if !core::mem::replace(&mut self.is_zeroed, true) {
            self.buckets.fill(0);
        }
        if let Some(bucket) = self.bucket(hash) {
            let next = bucket.newest;
            *bucket = Bucket { newest: at, bits: bucket.bits | bit(hash) };
            arena.update(at, |link: &mut Link| *link = Link { next, hash: hash.to_ne_bytes() });
        }
    }
}
