//! What a diagnosis tells about a failure, a test and a stream.

use super::candidate::{Candidate, Candidates};
use super::suites::Suites;
use crate::junit::Status;

/// A failure element of a case or of a suite, or a case that failed without one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure<'a> {
    /// The name of the case or of the suite.
    pub name: &'a [u8],
    /// Empty if a case has none; `None` for a suite.
    pub classname: Option<&'a [u8]>,
    /// The suites around it.
    pub suites: Suites<'a>,
    /// As [`Test::file`].
    pub declared_file: &'a [u8],
    /// The reason: the result's `message`, else what its text or the case's output says. It is never empty.
    pub message: &'a [u8],
    /// The report gives no reason, so the message says no more than that the test failed.
    pub is_placeholder: bool,
    /// The start of the result's text, if it has any.
    pub detail: Option<&'a [u8]>,
    /// That of [`Candidates::reported`]. Relative to the root if it is below it. It may be only the end of a path.
    pub file: Option<&'a [u8]>,
    /// From 1.
    pub line: Option<u32>,
    /// From 1.
    pub col: Option<u32>,
    /// The places where it may be.
    pub candidates: Candidates<'a>,
    /// The path and line of the innermost frame. That of a failed check is the innermost outside dependencies.
    pub innermost: Option<Candidate<'a>>,
    /// How often the test failed with this message and place in this report, `rerunFailure` children included.
    pub attempts: u32,
    /// It is a `flakyFailure` or `flakyError`: an attempt at a test that then passed. Only after
    /// [`Diagnosis::list_flaky`](super::Diagnosis::list_flaky).
    pub is_flaky: bool,
    /// The report is whole, and the test's last record in it passed. This proves a retry only if the job passed too.
    pub passed_last: bool,
    /// See [`Stream::set_source`](super::Stream::set_source).
    pub source: u32,
    /// The number of its report in the diagnosis.
    pub report: u32,
}

/// A case that ran. An absent part is empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Test<'a> {
    /// The nearest suite's name.
    pub suite: &'a [u8],
    /// All suites around it.
    pub suites: Suites<'a>,
    /// Its `file` attribute, or else the nearest suite's, with forward slashes. Relative to the root if it is below it.
    pub file: &'a [u8],
    /// Its `classname`.
    pub classname: &'a [u8],
    /// Its `name`.
    pub name: &'a [u8],
    /// Never [`Status::Skipped`].
    pub status: Status,
}

/// What [`Diagnosis::on_test`](super::Diagnosis::on_test) takes.
pub type OnTest<'a> = &'a (dyn Fn(Test<'_>) + Sync);

/// What one stream held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// A `testsuite`, `testsuites` or `testrun` element was found with its end tag.
    pub has_report: bool,
    /// A report has a case, be it a skipped one.
    pub has_case: bool,
    /// A report lacks its end tag, so failures may be missing.
    pub has_unclosed_report: bool,
    /// The counters of a report show a failure, and it records none.
    pub claims_failure: bool,
    /// A case has neither a name nor a classname, which is what a runner leaves when it is stopped.
    pub is_interrupted: bool,
    /// Failures, whether listed, merged as attempts or omitted. Flaky children are not among them.
    pub failures: u64,
    /// Cases that were not skipped.
    pub tests_run: u64,
}
