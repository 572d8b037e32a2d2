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

mod candidate;
mod failure;
mod limits;
mod message;
pub mod path;
mod place;
mod reading;
mod store;
mod stream;
mod subject;
mod suites;
mod text;

pub use candidate::{Candidate, Candidates};
pub use failure::{Failure, OnTest, Summary, Test};
pub use limits::{MAX_CANDIDATES, MAX_DETAIL_BYTES, MAX_MESSAGE_BYTES, MAX_NAME_BYTES, MAX_PATH_BYTES};
pub use place::frame::is_dependency_frame;
pub use store::entries::Failures;
pub use stream::{Part, Stream};
pub use suites::Suites;
#[doc(hidden)]
pub use text::{search::find_words, words::mentions};

use self::reading::recorder::Findings;
use self::store::list::FailureList;
use crate::BlockTooSmall;
use crate::bytes::carve;

/// The settings of a diagnosis.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The absolute path of the project, or empty. Paths below it become relative.
    pub root: &'a [u8],
    /// Failures past this many are only counted.
    pub max_failures: u32,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { root: &[], max_failures: 10_000 }
    }
}

/// Reads a job's output. See the [module](self) for an example.
pub struct Diagnosis<'b> {
    stream: Stream<'b>,
    findings: Findings<'b>,
    has_report: bool,
    has_unclosed_report: bool,
    tests_run: u64,
}

impl<'b> Diagnosis<'b> {
    /// The smallest block that [`Self::new`] takes.
    pub const MIN_BLOCK: usize = 64 << 10;

    /// A block size that holds this many failures. As a block fills, `detail` and the end of a long `message` are
    /// dropped before failures are, so half of this size usually holds them too.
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
        let stream = Stream::new(carve(&mut block, Stream::BLOCK), options.root)?;
        let list = FailureList::new(carve(&mut block, u32::MAX as usize), options.max_failures);
        let findings = Findings { list, ..Findings::default() };
        Ok(Self { stream, findings, has_report: false, has_unclosed_report: false, tests_run: 0 })
    }

    /// From now on, calls `on_test` for each case that was not skipped, even if its report turns out to be cut off.
    pub fn on_test(&mut self, on_test: OnTest<'b>) {
        self.findings.on_test = Some(on_test);
    }

    /// Lists `flakyFailure` and `flakyError` children too, up to `max_failures` of their own. Call it before the first
    /// chunk.
    pub fn list_flaky(&mut self) {
        self.findings.list.allow_flaky();
    }

    /// Past `max_failures`, keeps up to `count` more failures whose message has a first line that is new, so that
    /// copies of one error do not bury another. Call it before the first chunk.
    pub fn reserve_for_new_messages(&mut self, count: u32) {
        self.findings.list.reserve_for_new_messages(count);
    }

    /// Scans with these vector instructions.
    #[doc(hidden)]
    pub fn set_vector_level(&mut self, level: fearless_simd::Level) {
        self.stream.set_vector_level(level);
    }

    /// Reads the next chunk. Chunks may be cut anywhere, and may hold anything.
    pub fn feed(&mut self, chunk: &[u8]) {
        self.stream.lend(&mut self.findings, |stream| stream.feed(chunk));
    }

    /// Ends one stream of output and begins another, such as the next file. A report cannot span the two.
    pub fn next_stream(&mut self) {
        let summary = self.stream.lend(&mut self.findings, Stream::end);
        self.add(summary);
    }

    /// Reads the next chunk of one of several streams, and tells `on_part` which of its bytes lie in reports.
    ///
    /// A stream stays with one diagnosis until [`Self::end_stream`].
    pub fn feed_stream(&mut self, stream: &mut Stream<'b>, chunk: &[u8], mut on_part: impl FnMut(Part<'_>)) {
        stream.lend(&mut self.findings, |stream| stream.feed_parts(chunk, &mut on_part));
    }

    /// Ends a stream, which can then be used for another input.
    pub fn end_stream(&mut self, stream: &mut Stream<'b>) -> Summary {
        let summary = stream.lend(&mut self.findings, Stream::end);
        self.add(summary);
        summary
    }

    fn add(&mut self, summary: Summary) {
        self.has_report |= summary.has_report;
        self.has_unclosed_report |= summary.has_unclosed_report;
        self.tests_run += summary.tests_run;
    }

    /// Ends the input.
    pub fn finish(mut self) -> Outcome<'b> {
        self.next_stream();
        let Self { has_report, has_unclosed_report, tests_run, .. } = self;
        let Findings { list, omitted, omitted_flaky, .. } = self.findings;
        Outcome { failures: list.into_failures(), has_report, has_unclosed_report, omitted, omitted_flaky, tests_run }
    }
}

/// What a job's output held.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Outcome<'b> {
    failures: Failures<'b>,
    /// A `testsuite`, `testsuites` or `testrun` element was found with its end tag.
    pub has_report: bool,
    /// A report lacks its end tag. Its whole failures are listed, but others may be missing.
    pub has_unclosed_report: bool,
    /// Failures that were only counted.
    pub omitted: u64,
    /// Flaky children that were only counted. They are not among `omitted`.
    pub omitted_flaky: u64,
    /// Cases that were not skipped.
    pub tests_run: u64,
}

impl<'b> Outcome<'b> {
    /// The failures, in input order.
    pub fn failures(&self) -> Failures<'b> {
        self.failures
    }
}
