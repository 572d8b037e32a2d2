//! Finds JUnit reports in a job's noisy output, and gives each failed test with its file, line and message.
//!
//! Unlike the audit, this keeps failure text.
//!
//! ```
//! use junit_collision_core::diagnose::{Diagnosis, Options};
//!
//! let mut block = vec![0; Diagnosis::block_size(100)];
//! let mut diagnosis = Diagnosis::new(&mut block, Options { root: b"/ci/shop", ..Options::default() })?;
//! diagnosis.feed(b"building... <testsuite><testcase classname='Cart' name='total'>");
//! diagnosis.feed(b"<failure message='2 != 3'>at /ci/shop/test/cart.js:8:12</failure></testcase></testsuite> done");
//! let outcome = diagnosis.finish();
//! let failure = outcome.failures().next().unwrap();
//! assert_eq!((failure.name, failure.file, failure.line), (&b"total"[..], Some(&b"test/cart.js"[..]), Some(8)));
//! # Ok::<(), junit_collision_core::BlockTooSmall>(())
//! ```

mod excerpt;
mod failures;
mod gatherer;
mod locator;
pub mod path;
mod reference;
mod subject;
mod suites;

pub use failures::{Failure, Failures};

use self::gatherer::Gatherer;
use crate::BlockTooSmall;
use crate::arena::View;
use crate::bytes::carve;
use crate::junit::Reader;
use crate::xml::{Policy, Tokenizer};

/// The longest `message`, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 1024;
/// The longest `detail`, in bytes.
pub const MAX_DETAIL_BYTES: usize = 2048;
/// The longest test or class name, in bytes.
pub const MAX_NAME_BYTES: usize = 8192;
/// The longest path or root, in bytes.
pub const MAX_PATH_BYTES: usize = 1024;

/// Open elements. Past this, the reports that are still open count as cut off.
const MAX_FRAMES: usize = 64;

/// The settings of a diagnosis.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The absolute path of the project, or empty. Paths below it become relative, and absolute paths outside it are
    /// taken for those of dependencies.
    pub root: &'a [u8],
    /// Failures past this many are only counted.
    pub max_failures: u32,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { root: &[], max_failures: 10_000 }
    }
}

/// A case that ran. An absent part is empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Test<'a> {
    /// The nearest suite's name.
    pub suite: &'a [u8],
    /// Its `file` attribute, relative to the root. Empty if outside the root, where paths differ between machines.
    pub file: &'a [u8],
    /// Its `classname`.
    pub classname: &'a [u8],
    /// Its `name`.
    pub name: &'a [u8],
}

/// What [`Diagnosis::on_test`] takes.
pub type OnTest<'a> = &'a (dyn Fn(Test<'_>) + Sync);

/// Reads a job's output. See the [module](self) for an example.
pub struct Diagnosis<'b> {
    tokenizer: Tokenizer<'b>,
    reader: Reader<'b, Gatherer<'b>>,
}

impl<'b> Diagnosis<'b> {
    /// The smallest block that [`Self::new`] takes.
    pub const MIN_BLOCK: usize = 64 << 10;

    /// A block size that holds this many failures. As a block fills, `detail` is dropped before failures are.
    pub const fn block_size(failures: usize) -> usize {
        failures.saturating_mul(MAX_MESSAGE_BYTES + 512).saturating_add(Self::MIN_BLOCK)
    }

    /// Starts a diagnosis in `block`. It touches only as much of the block as the input needs.
    ///
    /// # Errors
    /// The block is under [`Self::MIN_BLOCK`].
    pub fn new(mut block: &'b mut [u8], options: Options<'_>) -> Result<Self, BlockTooSmall> {
        if block.len() < Self::MIN_BLOCK {
            return Err(BlockTooSmall);
        }
        let mut block = carve(&mut block, u32::MAX as usize);
        let tokenizer = Tokenizer::new(carve(&mut block, 8 << 10), Policy::Salvage, 0);
        let frames = carve(&mut block, MAX_FRAMES);
        Ok(Self { tokenizer, reader: Reader::new(Gatherer::new(block, options), Policy::Salvage, frames) })
    }

    /// From now on, calls `on_test` for each case that was not skipped, even if its report turns out to be cut off.
    pub fn on_test(&mut self, on_test: OnTest<'b>) {
        self.reader.visitor.on_test = Some(on_test);
    }

    /// Reads the next chunk. Chunks may be cut anywhere, and may hold anything.
    pub fn feed(&mut self, chunk: &[u8]) {
        // Salvaging refuses nothing, and the gatherer cuts or counts what does not fit.
        let _ = self.tokenizer.feed(chunk, &mut self.reader);
    }

    /// Ends one stream of output and begins another, such as the next file. A report cannot span the two.
    pub fn next_stream(&mut self) {
        let _ = self.tokenizer.finish(&mut self.reader);
        self.tokenizer.reset();
        self.reader.abandon_all();
    }

    /// Ends the input.
    pub fn finish(mut self) -> Outcome<'b> {
        let _ = self.tokenizer.finish(&mut self.reader);
        let has_unclosed_report = self.reader.has_unclosed_report();
        self.reader.visitor.into_outcome(has_unclosed_report)
    }
}

/// What a stream of output held.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Outcome<'b> {
    view: View<'b>,
    /// A `testsuite` or `testsuites` element was found with its end tag.
    pub has_report: bool,
    /// A report lacks its end tag. Its failures are not listed, except those of suites in it that are complete.
    pub has_unclosed_report: bool,
    /// Failures that were only counted.
    pub omitted: u64,
    /// Cases that were not skipped.
    pub tests_run: u64,
}

impl<'b> Outcome<'b> {
    /// The failures, in input order.
    pub fn failures(&self) -> Failures<'b> {
        Failures::new(self.view)
    }
}
