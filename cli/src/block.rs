//! Gets the memory that the core works in.

use memmap2::{MmapMut, MmapOptions};

/// Address space left for the rest of the program, when there is a limit on it.
const SPARE: usize = 4 << 20;
const SMALLEST_FALLBACK: usize = 256 << 10;

/// Maps `wanted` bytes, or fewer if the system refuses. Pages cost nothing until they are touched.
pub fn map(wanted: usize) -> Result<MmapMut, String> {
    let attempt = |size| MmapOptions::new().len(size).no_reserve_swap().map_anon();
    let (_spare, mut size) = (attempt(SPARE), wanted);
    loop {
        match attempt(size) {
            Ok(block) => return Ok(block),
            Err(error) if size <= SMALLEST_FALLBACK => return Err(format!("MEMORY_LIMIT: cannot get memory: {error}")),
            Err(_) => size -= size / 4,
        }
    }
}

/// Asks for huge pages past the part of `block` that small audits stay within: faults cost as much as reading does.
pub fn prefer_huge_pages(block: &MmapMut) {
    #[cfg(target_os = "linux")]
    if let Some(len) = block.len().checked_sub(SMALL_AUDIT) {
        // Only advice: without it the audit is slower, and no less right.
        let _ = block.advise_range(memmap2::Advice::HugePage, SMALL_AUDIT, len);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = block;
}

#[cfg(target_os = "linux")]
const SMALL_AUDIT: usize = 3 << 20;
