//! The JUnit part of diagnose.

use core::ffi::c_void;

use junit_collision_core::diagnose::{self, Diagnosis, Failure, Failures, Options};

use crate::cursor::Cursor;
use crate::handle::{self, State};
use crate::pointer::{bytes, jcc_str, output, sized, stated_size, write_sized};
use crate::status::{JCC_END, JCC_ERROR_OUT_OF_ORDER, Outcome, jcc_status, status_of};

/// Finds the failed tests in a job's output: `feed` it, `finish`, then read the failures. It keeps failure text.
pub struct jcc_diagnosis {
    _opaque: (),
}

/// The settings of a diagnosis. Zeroes are the defaults.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_diagnosis_options {
    /// `sizeof(jcc_diagnosis_options)`.
    pub size: usize,
    /// The absolute path of the project. Paths below it become relative. It is copied.
    pub root: jcc_str,
    /// Failures past this many are only counted; 0 means 10,000.
    pub max_failures: u32,
}

/// What the output held.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_diagnosis_summary {
    /// Cases that were not skipped.
    pub tests_run: u64,
    /// Failures that were only counted.
    pub omitted: u64,
    /// A report was found with its end tag.
    pub has_report: bool,
    /// A report lacks its end tag, so failures may be missing.
    pub has_unclosed_report: bool,
}

/// A failed or errored case, or a suite's own failure or error.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_failure {
    /// The name of the case or of the suite.
    pub name: jcc_str,
    /// Absent for a suite.
    pub classname: jcc_str,
    /// Free of terminal escapes, and never empty.
    pub message: jcc_str,
    /// The start of the failure's text, if it has any.
    pub detail: jcc_str,
    /// The best candidate's path, or absent if there is none. It may be only the end of a path.
    pub file: jcc_str,
    /// From 1, or 0 if unknown.
    pub line: u32,
    /// From 1, or 0 if unknown.
    pub col: u32,
}

/// More about a failure.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_failure_facts {
    /// Set it to `sizeof(jcc_failure_facts)` before the call.
    pub size: usize,
    /// The names of the suites around it, outermost first, each followed by a NUL.
    pub suites: jcc_str,
    /// The `file` attribute of its case or else of its suite, or empty.
    pub declared_file: jcc_str,
    /// The file of its innermost frame, if it has one.
    pub innermost_file: jcc_str,
    /// The line of that frame, or 0.
    pub innermost_line: u32,
    /// How often its test failed with this message and place in this report.
    pub attempts: u32,
    /// The number of its report in the output.
    pub report: u32,
    /// The message says no more than that the test failed.
    pub is_placeholder: bool,
    /// It is a `flakyFailure` or `flakyError`. See `jcc_diagnosis_list_flaky`.
    pub is_flaky: bool,
    /// The report is whole, and the test's last record in it passed. This proves a retry only if the job passed too.
    pub passed_last: bool,
}

/// A file that a failure names. Only a look at the project can tell whether it exists.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_candidate {
    /// Set it to `sizeof(jcc_candidate)` before the call.
    pub size: usize,
    /// With forward slashes, and relative to the root if it is below it. It may be only the end of a path.
    pub path: jcc_str,
    /// For a frame that gives only the file's name, its package, such as `com.shop`. Otherwise empty.
    pub package_name: jcc_str,
    /// From 1, or 0 if unknown.
    pub line: u32,
    /// From 1, or 0 if unknown.
    pub col: u32,
    /// The report gave an absolute path below the root, so `path` is exact.
    pub is_exact: bool,
    /// An attribute names it as the test's file, or its path looks like that of a test or a test's helper.
    pub is_test: bool,
    /// Only a message or a title quotes it.
    pub is_quoted: bool,
}

struct Stage {
    reading: Option<Diagnosis<'static>>,
    outcome: Option<diagnose::Outcome<'static>>,
    failures: Cursor<(), Failures<'static>>,
}

impl Stage {
    fn failure(&mut self, index: usize) -> Outcome<Failure<'static>> {
        let outcome = self.outcome.ok_or(JCC_ERROR_OUT_OF_ORDER)?;
        self.failures.get((), index, || Ok(outcome.failures()))
    }
}

impl State for Stage {
    type Opaque = jcc_diagnosis;
    const KIND: usize = 0x6A63_6364;
}

/// A block size that holds this many failures.
#[unsafe(no_mangle)]
pub extern "C" fn jcc_diagnosis_size(failures: usize) -> usize {
    Diagnosis::block_size(failures).saturating_add(Stage::SIZE)
}

/// Starts a diagnosis in `block`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_init(
    block: *mut c_void,
    size: usize,
    options: *const jcc_diagnosis_options,
    diagnosis: *mut *mut jcc_diagnosis,
) -> jcc_status {
    // SAFETY: the header's rules for blocks, options and outputs.
    status_of(|| unsafe {
        let given = sized(options)?;
        let diagnosis = output(diagnosis)?;
        let mut options = Options { root: bytes(given.root.data, given.root.len)?, ..Options::default() };
        if given.max_failures > 0 {
            options.max_failures = given.max_failures;
        }
        let start = |rest| {
            let mut reading = Diagnosis::new(rest, options).ok()?;
            reading.set_vector_level(crate::cpu::level());
            Some(Stage { reading: Some(reading), outcome: None, failures: Cursor::default() })
        };
        diagnosis.write(handle::create(block, size, start)?);
        Ok(())
    })
}

/// Lists `flakyFailure` and `flakyError` children as failures too. Call it before the first chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_list_flaky(diagnosis: *mut jcc_diagnosis) -> jcc_status {
    // SAFETY: the header's rules for handles.
    unsafe {
        handle::enter(diagnosis, |stage: &mut Stage| {
            stage.reading.as_mut().ok_or(JCC_ERROR_OUT_OF_ORDER)?.list_flaky();
            Ok(())
        })
    }
}

/// Reads the next chunk of output. Chunks may be cut anywhere, and may hold anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_feed(
    diagnosis: *mut jcc_diagnosis,
    data: *const c_void,
    len: usize,
) -> jcc_status {
    // SAFETY: the header's rules for handles and inputs.
    unsafe {
        handle::enter(diagnosis, |stage: &mut Stage| {
            stage.reading.as_mut().ok_or(JCC_ERROR_OUT_OF_ORDER)?.feed(bytes(data, len)?);
            Ok(())
        })
    }
}

/// Ends the input, and gives what it held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_finish(
    diagnosis: *mut jcc_diagnosis,
    summary: *mut jcc_diagnosis_summary,
) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe {
        handle::enter(diagnosis, |stage: &mut Stage| {
            let summary = output(summary)?;
            let outcome = stage.reading.take().ok_or(JCC_ERROR_OUT_OF_ORDER)?.finish();
            let diagnose::Outcome { tests_run, omitted, has_report, has_unclosed_report, .. } =
                *stage.outcome.insert(outcome);
            summary.write(jcc_diagnosis_summary { tests_run, omitted, has_report, has_unclosed_report });
            Ok(())
        })
    }
}

/// Gives a failure, in input order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_failure(
    diagnosis: *mut jcc_diagnosis,
    index: usize,
    failure: *mut jcc_failure,
) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe {
        handle::enter(diagnosis, |stage: &mut Stage| {
            let place = output(failure)?;
            let found = stage.failure(index)?;
            place.write(jcc_failure {
                name: found.name.into(),
                classname: found.classname.into(),
                message: found.message.into(),
                detail: found.detail.into(),
                file: found.file.into(),
                line: found.line.unwrap_or(0),
                col: found.col.unwrap_or(0),
            });
            Ok(())
        })
    }
}

/// Gives more about failure `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_failure_facts(
    diagnosis: *mut jcc_diagnosis,
    index: usize,
    facts: *mut jcc_failure_facts,
) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe {
        handle::enter(diagnosis, |stage: &mut Stage| {
            let size = stated_size(facts)?;
            let found = stage.failure(index)?;
            let whole = jcc_failure_facts {
                size,
                suites: found.suites.as_bytes().into(),
                declared_file: found.declared_file.into(),
                innermost_file: found.innermost.map(|frame| frame.path).into(),
                innermost_line: found.innermost.and_then(|frame| frame.line).unwrap_or(0),
                attempts: found.attempts,
                report: found.report,
                is_placeholder: found.is_placeholder,
                is_flaky: found.is_flaky,
                passed_last: found.passed_last,
            };
            write_sized(facts, size, whole)
        })
    }
}

/// Gives a place where failure `failure` may be, best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_diagnosis_candidate(
    diagnosis: *mut jcc_diagnosis,
    failure: usize,
    index: usize,
    candidate: *mut jcc_candidate,
) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe {
        handle::enter(diagnosis, |stage: &mut Stage| {
            let size = stated_size(candidate)?;
            let found = stage.failure(failure)?.candidates.nth(index).ok_or(JCC_END)?;
            let whole = jcc_candidate {
                size,
                path: found.path.into(),
                package_name: found.package.into(),
                line: found.line.unwrap_or(0),
                col: found.col.unwrap_or(0),
                is_exact: found.is_exact,
                is_test: found.is_test,
                is_quoted: found.is_quoted,
            };
            write_sized(candidate, size, whole)
        })
    }
}
