//! Anonymous mappings.

use core::ptr::{NonNull, null_mut};

#[cfg(target_os = "linux")]
const FLAGS: libc::c_int = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
#[cfg(not(target_os = "linux"))]
const FLAGS: libc::c_int = libc::MAP_PRIVATE | libc::MAP_ANON;

/// `len` is a whole number of pages.
pub(crate) fn map(len: usize) -> Option<NonNull<u8>> {
    #[cfg(target_os = "linux")]
    if len >= 64 << 20 {
        return map_with_huge_pages(len);
    }
    map_plain(len)
}

fn map_plain(len: usize) -> Option<NonNull<u8>> {
    // SAFETY: a new anonymous mapping, at a place that the system picks, changes no memory that is in use.
    let start = unsafe { libc::mmap(null_mut(), len, libc::PROT_READ | libc::PROT_WRITE, FLAGS, -1, 0) };
    NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)
}

/// Faults on small pages cost a large audit as much as reading does.
#[cfg(target_os = "linux")]
fn map_with_huge_pages(len: usize) -> Option<NonNull<u8>> {
    const HUGE_PAGE: usize = 2 << 20;
    /// The parser's scratch and a thousand records fit in this, where clearing a huge page would cost more than it saves.
    const SMALL_PAGES: usize = 896 << 10;

    let mapping = map_plain(len + HUGE_PAGE)?;
    let lead = (mapping.addr().get() + SMALL_PAGES).wrapping_neg() % HUGE_PAGE;
    // SAFETY: every range lies in the new mapping, which nothing else knows of. The calls only trim it and give advice,
    // so the block is no less valid if one fails.
    unsafe {
        let start = mapping.add(lead);
        unmap(mapping, lead);
        unmap(start.add(len), HUGE_PAGE - lead);
        libc::madvise(start.add(SMALL_PAGES).as_ptr().cast(), len - SMALL_PAGES, libc::MADV_HUGEPAGE);
        Some(start)
    }
}

/// # Safety
/// The range came from [`map`], and nothing uses it any more.
pub(crate) unsafe fn unmap(start: NonNull<u8>, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { libc::munmap(start.as_ptr().cast(), len) };
}
