//! Shares out the memory that the system allows. With little of it, less text is kept and more is only counted.

use std::io;

use junit_collision_core::diagnose::{Diagnosis, OnTest, Options, Stream};
use junit_collision_core::{Block, BlockTooSmall};

use super::capped::MAX_DIAGNOSTICS;
use super::raw::transcript::Transcript;
use super::read::harvest::{Harvest, Tally};
use super::read::reader::Reader;
use super::sarif::finding::{Findings, Settings};
use crate::error::Error;

/// Past the cap, so many failures are still kept if they say something new.
const NEW_MESSAGES: u32 = 500;
/// Reports that can be open at once in one log.
const MAX_STREAMS: usize = 800;
const FAILURES_BYTES: usize = Diagnosis::block_size(MAX_DIAGNOSTICS + NEW_MESSAGES as usize);
const WANTED_BYTES: usize = FAILURES_BYTES + MAX_STREAMS * Stream::BLOCK;
/// Of a block that is smaller than wanted, each failure that may be listed stands for this much. As much again is
/// needed outside the block, to locate and print it.
const BYTES_FOR_EACH_FAILURE: usize = 1024;
/// The lists of texts that can be on the heap at once.
const SHARES: usize = 6;
/// Mapping a block of up to this size leaves as much again free.
const SMALL_BLOCK_BYTES: usize = 8 << 20;

pub struct Memory {
    block: Block,
    share: usize,
    is_short: bool,
}

impl Memory {
    pub fn get() -> Result<Self, Error> {
        Self::at_most(WANTED_BYTES)
    }

    /// The heap should have three times the block, and must have as much.
    pub fn at_most(bytes: usize) -> Result<Self, Error> {
        let free = map(4 * bytes)?.len();
        let block = map(bytes.min(free).min(SMALL_BLOCK_BYTES.max(free / 2)))?;
        Ok(Self { share: block.len().max(free - block.len()) / SHARES, is_short: free < 4 * bytes, block })
    }

    /// What any one list of texts may take on the heap.
    pub fn share(&self) -> usize {
        self.share
    }

    /// What the listing of the root may take. By then no input is being read.
    pub fn for_listing(&self) -> usize {
        if self.is_short { self.share * SHARES / 2 } else { usize::MAX }
    }

    pub fn reader<'b>(
        &'b mut self,
        root: &'b [u8],
        writers: usize,
        on_test: Option<OnTest<'b>>,
    ) -> Result<Reader<'b>, Error> {
        let too_small = |error: BlockTooSmall| Error::Memory(io::Error::other(error));
        let (settings, len) = (Settings { root, max_bytes: self.share }, self.block.len());
        let (streams, failures) = self.block.split_at_mut(len - FAILURES_BYTES.min(len / 3 * 2));
        #[cfg(target_os = "linux")]
        prefer_huge_pages(failures);
        let max_failures = MAX_DIAGNOSTICS.min(len / BYTES_FOR_EACH_FAILURE) as u32;
        let mut junit = Diagnosis::new(failures, Options { root, max_failures }).map_err(too_small)?;
        junit.list_flaky();
        junit.reserve_for_new_messages(NEW_MESSAGES);
        if let Some(on_test) = on_test {
            junit.on_test(on_test);
        }
        let harvest = Harvest {
            junit,
            sarif: Findings::new(settings.max_bytes),
            settings,
            tally: Tally::default(),
            transcript: Transcript::default(),
            blocks: streams.chunks_exact_mut(Stream::BLOCK),
        };
        Reader::new(harvest, writers).map_err(too_small)
    }
}

/// Maps `wanted` bytes, or fewer if address space is short. Pages cost nothing until they are touched.
fn map(wanted: usize) -> Result<Block, Error> {
    Block::new(wanted as u64).map_err(|error| Error::Memory(io::Error::other(error)))
}

/// Thousands of failures fill megabytes, and a page fault for each 4 KiB would be a tenth of their time. The start keeps
/// small pages, as most jobs touch little of it.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(failures: &mut [u8]) {
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    let start = failures.as_ptr().addr();
    if let Some(rest) = failures.get_mut((start + HUGE_PAGE_BYTES / 2).next_multiple_of(HUGE_PAGE_BYTES) - start..) {
        // SAFETY: the range is ours, and this advice changes none of its bytes. A refusal costs only time.
        unsafe { libc::madvise(rest.as_mut_ptr().cast(), rest.len(), libc::MADV_HUGEPAGE) };
    }
}
