//! Starting an audit, reading reports into it, and finishing it.

use core::ffi::{c_char, c_void};

use junit_collision_core::audit::{Audit, Origin, Report};

use super::options::jcc_audit_options;
use super::stage::{Finished, Open, Stage, jcc_audit};
use crate::cpu;
use crate::handle::{self, State};
use crate::pointer::{bytes, output, sized};
use crate::status::{JCC_ERROR_BAD_VALUE, Outcome, jcc_status, status_of};

/// A search found the report, so if it is some other XML it is left out with a note, and is not invalid.
pub const JCC_REPORT_OPTIONAL: u32 = 1;
/// The report lists tests that the run must have a record of, as that of a dry run does. Expected reports are pooled,
/// never collide, and add only missing tests to the results.
pub const JCC_REPORT_EXPECTED: u32 = 2;

/// # Safety
/// The header's rule for inputs.
pub(super) unsafe fn origin<'a>(
    source: *const c_char,
    source_len: usize,
    directory: *const c_char,
    directory_len: usize,
    flags: u32,
) -> Outcome<Origin<'a>> {
    if flags & !(JCC_REPORT_OPTIONAL | JCC_REPORT_EXPECTED) != 0 {
        return Err(JCC_ERROR_BAD_VALUE);
    }
    // SAFETY: the caller keeps that rule.
    let (source, named) = unsafe { (bytes(source, source_len)?, bytes(directory, directory_len)?) };
    let directory = (!directory.is_null()).then_some(named);
    Ok(Origin { source, directory, optional: flags & JCC_REPORT_OPTIONAL != 0 })
}

/// Gives a block size that holds `cases` records.
///
/// `bytes_per_case` is the mean length of a case's name, plus that of its classname, file and automation id where
/// they differ from the previous case's. Count each report, suite, finding and expected case as two cases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_size(
    options: *const jcc_audit_options,
    cases: usize,
    bytes_per_case: usize,
    size: *mut usize,
) -> jcc_status {
    status_of(|| {
        // SAFETY: the header's rules for options and outputs.
        let (options, size) = unsafe { (sized(options)?.checked()?, output(size)?) };
        size.write(options.block_size(cases, bytes_per_case).saturating_add(Stage::SIZE));
        Ok(())
    })
}

/// Starts an audit in `block`. The options are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_init(
    block: *mut c_void,
    size: usize,
    options: *const jcc_audit_options,
    audit: *mut *mut jcc_audit,
) -> jcc_status {
    // SAFETY: the header's rules for blocks, options and outputs.
    status_of(|| unsafe {
        let options = sized(options)?.checked()?;
        let audit = output(audit)?;
        let start = |rest| {
            let mut audit = Audit::new(rest, options).ok()?;
            audit.set_vector_level(cpu::level());
            Some(Stage::Reading { audit, open: Open::Nothing })
        };
        audit.write(handle::create(block, size, start)?);
        Ok(())
    })
}

/// Begins a report. `source` names it in the results, and each report needs its own.
///
/// `directory` is its population under `JCC_SCOPE_DIR`; if NULL, that is `source` up to its last slash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_begin(
    audit: *mut jcc_audit,
    source: *const c_char,
    source_len: usize,
    directory: *const c_char,
    directory_len: usize,
) -> jcc_status {
    // SAFETY: the rules are the same.
    unsafe { jcc_audit_begin_as(audit, source, source_len, directory, directory_len, 0) }
}

/// Begins a report as `jcc_audit_begin` does, with any `JCC_REPORT_*` in `flags`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_begin_as(
    audit: *mut jcc_audit,
    source: *const c_char,
    source_len: usize,
    directory: *const c_char,
    directory_len: usize,
    flags: u32,
) -> jcc_status {
    // SAFETY: the header's rules for handles and inputs.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            let origin = origin(source, source_len, directory, directory_len, flags)?;
            let audit = stage.reading(Open::Nothing, Open::Report)?;
            if flags & JCC_REPORT_EXPECTED == 0 {
                audit.report_from(origin);
            } else {
                audit.expected_from(origin);
            }
            Ok(())
        })
    }
}

/// Reads the next chunk of the open report. Chunks may be cut anywhere, and may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_feed(audit: *mut jcc_audit, data: *const c_void, len: usize) -> jcc_status {
    // SAFETY: the header's rules for handles and inputs.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            stage.report(Open::Report)?.feed(bytes(data, len)?);
            Ok(())
        })
    }
}

/// Gives whether more of the open report can change what is said about it. If not, it may be ended at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_wants_more(audit: *mut jcc_audit, wants_more: *mut bool) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            output(wants_more)?.write(stage.report(Open::Report)?.wants_more());
            Ok(())
        })
    }
}

/// Ends the open report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_end(audit: *mut jcc_audit) -> jcc_status {
    // SAFETY: the header's rule for handles.
    unsafe { handle::enter(audit, |stage: &mut Stage| stage.report(Open::Nothing).map(Report::end)) }
}

/// Ends the open report as `INPUT_ERROR`, because it could not be read for this `reason`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_fail(audit: *mut jcc_audit, reason: *const c_char, reason_len: usize) -> jcc_status {
    // SAFETY: the header's rules for handles and inputs.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            let reason = bytes(reason, reason_len)?;
            stage.report(Open::Nothing).map(|report| report.fail(reason))
        })
    }
}

/// Leaves the open report out, with a note that gives this `reason`. A strict audit takes that as `jcc_audit_fail`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_skip(audit: *mut jcc_audit, reason: *const c_char, reason_len: usize) -> jcc_status {
    // SAFETY: the header's rules for handles and inputs.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            let reason = bytes(reason, reason_len)?;
            stage.report(Open::Nothing).map(|report| report.skip(reason))
        })
    }
}

/// Groups the records. No report may be open, and none can be added afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_finish(audit: *mut jcc_audit) -> jcc_status {
    // SAFETY: the header's rule for handles.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            let results = stage.reading(Open::Nothing, Open::Nothing)?.finish_in_place();
            *stage = Stage::Finished(Finished::new(results));
            Ok(())
        })
    }
}
