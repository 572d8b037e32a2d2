//! Typed entries and strings in the block, linked by 32-bit offsets.
//!
//! Every access is checked. One that is out of range marks the store as broken, which voids the verdict.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};

use crate::audit::cause::Cause;
use crate::bytes::{carve, head};
use crate::simd::prefetch;

/// The place of an entry. The store starts with padding, so that [`NONE`] is no place.
pub(in crate::audit) type Offset = u32;
pub(in crate::audit) const NONE: Offset = 0;

/// A string in the store. An absent string differs from an empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::audit) struct Span {
    at: Offset,
    len: u32,
}

impl Span {
    pub(super) const ABSENT: Self = Self { at: NONE, len: 0 };

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn is_present(self) -> bool {
        self.at != NONE
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn len(self) -> usize {
        self.len as usize
    }

    #[must_use]
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    /// Its first `len` bytes.
    #[must_use]
    pub(in crate::audit) fn head(self, len: usize) -> Self {
        Self { len: self.len().min(len) as u32, ..self }
    }
}

/// Read access to the store.
#[derive(Clone, Copy)]
pub(in crate::audit) struct View<'a> {
    bytes: &'a [u8],
    broken: &'a AtomicBool,
}

impl<'a> View<'a> {
    /// Reports something that cannot happen. The caller goes on with a filler, as there will be no verdict.
    #[cold]
    pub(in crate::audit) fn breach(self) {
        // This crate's own tests break the store on purpose, to see what a release build says.
        if !cfg!(test) {
            debug_assert!(false, "an invariant of the audit is broken");
        }
        self.broken.store(true, Relaxed);
    }

    /// The value, which cannot be absent.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn sure<T: Default>(self, value: Option<T>) -> T {
        value.unwrap_or_else(|| {
            self.breach();
            T::default()
        })
    }

    pub(in crate::audit) fn is_broken(self) -> bool {
        self.broken.load(Relaxed)
    }

    pub(in crate::audit) fn len(self) -> usize {
        self.bytes.len()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn range(self, at: Offset, len: usize) -> Option<&'a [u8]> {
        self.bytes.get(at as usize..(at as usize).wrapping_add(len))
    }

    /// An absent string is empty.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn text(self, span: Span) -> &'a [u8] {
        self.sure(self.range(span.at, span.len()))
    }

    pub(in crate::audit) fn optional(self, span: Span) -> Option<&'a [u8]> {
        span.is_present().then(|| self.text(span))
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn entry<T: Pod + Default>(self, at: Offset) -> T {
        let bytes = self.range(at, size_of::<T>()).filter(|_| at != NONE);
        self.sure(bytes.and_then(|bytes| bytemuck::try_pod_read_unaligned(bytes).ok()))
    }

    /// The same in place, for an entry that is packed.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn packed<T: Pod>(self, at: Offset, filler: &'a T) -> &'a T {
        let bytes = self.range(at, size_of::<T>()).filter(|_| at != NONE);
        bytes.and_then(|bytes| bytemuck::try_from_bytes(bytes).ok()).unwrap_or_else(|| {
            self.breach();
            filler
        })
    }

    /// The entry that a link leads to, if any.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn linked<T: Pod + Default>(self, at: Offset) -> Option<T> {
        (at != NONE).then(|| self.entry(at))
    }

    /// Starts to bring the entry at `at`, and the bytes just before it, into the cache. Any place will do.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn fetch(self, at: Offset) {
        prefetch(self.bytes.get(at.wrapping_sub(24) as usize));
        prefetch(self.bytes.get(at.wrapping_add(24) as usize));
    }
}

/// An entry refers only to earlier ones, except through a link to the next. So dropping a report is a truncation.
#[derive(Default)]
pub(in crate::audit) struct Store<'b> {
    memory: &'b mut [u8],
    len: usize,
    /// What must stay free.
    reserved: usize,
    broken: AtomicBool,
}

impl<'b> Store<'b> {
    pub(super) fn new(memory: &'b mut [u8], reserved: usize) -> Self {
        Self { len: memory.len().min(1), memory, reserved, broken: AtomicBool::new(false) }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn view(&self) -> View<'_> {
        View { bytes: head(self.memory, self.len), broken: &self.broken }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end(&self) -> Offset {
        self.len as Offset
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn room(&self) -> usize {
        self.memory.len().saturating_sub(self.len.saturating_add(self.reserved))
    }

    pub(super) fn reserved(&self) -> usize {
        self.reserved
    }

    /// The next append checks that this much is free.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn set_reserved(&mut self, bytes: usize) {
        self.reserved = bytes;
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<Span, Cause> {
        let span = Span { at: self.end(), len: bytes.len() as u32 };
        let free = self.memory.get_mut(self.len..).ok_or(Cause::Memory)?;
        match free.split_at_mut_checked(bytes.len()) {
            Some((place, rest)) if rest.len() >= self.reserved => place.copy_from_slice(bytes),
            _ => return Err(Cause::Memory),
        }
        self.len += bytes.len();
        Ok(span)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn add<T: Pod>(&mut self, entry: &T) -> Result<Offset, Cause> {
        self.append(bytemuck::bytes_of(entry)).map(|span| span.at)
    }

    /// What has been appended since `at`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn since(&self, at: Offset) -> Span {
        Span { at, len: self.end().saturating_sub(at) }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn truncate(&mut self, end: Offset) {
        self.len = self.len.min(end as usize);
    }

    /// Changes an entry in place. It must be packed.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn update<T: Pod>(&mut self, at: Offset, change: impl FnOnce(&mut T)) {
        let end = (at as usize).wrapping_add(size_of::<T>());
        let bytes = self.memory.get_mut(at as usize..end).filter(|_| at != NONE && end <= self.len);
        match bytes.and_then(|bytes| bytemuck::try_from_bytes_mut(bytes).ok()) {
            Some(entry) => change(entry),
            None => self.view().breach(),
        }
    }

    /// Takes the memory after the entries, so that nothing more can be appended.
    pub(super) fn take_spare(&mut self) -> &'b mut [u8] {
        let mut spare = core::mem::take(&mut self.memory);
        self.memory = carve(&mut spare, self.len);
        spare
    }
}
