//! Reading the results of a finished audit.

use core::ffi::c_void;

use junit_collision_core::audit::{Colour, Group, Key, Occurrence, Results};
use junit_collision_core::output::{Sink, SinkError};

use super::stage::{Cursors, Kept, jcc_audit, read};
use super::types::{
    JCC_DIFFERS_FILE, JCC_DIFFERS_HOSTNAME, JCC_DIFFERS_SOURCE, JCC_DIFFERS_SUITES, jcc_file, jcc_group,
    jcc_occurrence, jcc_summary, jcc_write_fn,
};
use crate::pointer::jcc_str;
use crate::status::{JCC_END, JCC_ERROR_CALLBACK, JCC_ERROR_NULL, Outcome, jcc_status, pick};

fn record_of(results: Kept, cursors: &mut Cursors, group: usize, index: usize) -> Outcome<Occurrence<'static>> {
    cursors.occurrences.get(group, index, || Ok(results.group(group).ok_or(JCC_END)?.occurrences()))
}

/// The source, suite, host name, file, classname and name of an identity.
pub(super) fn parts_of(key: &Key<'_>) -> [jcc_str; 6] {
    [
        key.source().into(),
        key.suite().into(),
        key.hostname().into(),
        key.file().into(),
        key.classname().into(),
        key.name().into(),
    ]
}

pub(super) fn native_group(group: &Group<'_>) -> jcc_group {
    let [source, suite, hostname, file, classname, name] = parts_of(group);
    let differs = group.differs_by();
    let bit = |bit, is_set| if is_set { bit } else { 0 };
    jcc_group {
        code: group.code().as_bytes().into(),
        source,
        suite,
        hostname,
        file,
        classname,
        name,
        consumer_key: group.consumer_key().map_or([jcc_str::ABSENT; 5], |parts| parts.map(Into::into)),
        consumer_key_sha256: group.consumer_key_sha256().unwrap_or_default(),
        outcomes: group.outcomes().fold(0, |bits, status| bits | 1 << status as u32),
        differs_by: bit(JCC_DIFFERS_SOURCE, differs.source)
            | bit(JCC_DIFFERS_SUITES, differs.suites)
            | bit(JCC_DIFFERS_HOSTNAME, differs.hostname)
            | bit(JCC_DIFFERS_FILE, differs.file),
        has_suites: group.suites().is_some(),
        potential_hidden_failure: group.could_hide_failure(),
        fails_audit: group.fails_audit(),
    }
}

/// Gives the verdict and the counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_summary(audit: *mut jcc_audit, summary: *mut jcc_summary) -> jcc_status {
    let get = |results: Kept, _: &mut Cursors| {
        let counts = results.summary();
        Ok(jcc_summary {
            verdict: results.verdict().exit_status().into(),
            parsed_files: counts.parsed_files,
            testcases: counts.testcases,
            unique_identities: counts.unique_identities,
            duplicate_records: counts.duplicate_records,
            collision_groups: counts.collision_groups,
            potential_hidden_failure_groups: counts.potential_hidden_failure_groups,
            cases_with_retry_metadata: counts.cases_with_retry_metadata,
        })
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, summary, get) }
}

/// Gives a report, in input order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_file(audit: *mut jcc_audit, index: usize, file: *mut jcc_file) -> jcc_status {
    let get = |results: Kept, cursors: &mut Cursors| {
        let file = cursors.files.get((), index, || Ok(results.files()))?;
        Ok(jcc_file { source: file.source.into(), bytes: file.bytes, cases: file.cases, parsed: file.parsed })
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, file, get) }
}

/// Gives a group, in bytewise order of identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_group(audit: *mut jcc_audit, index: usize, group: *mut jcc_group) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, group, |results, _| Ok(native_group(&results.group(index).ok_or(JCC_END)?))) }
}

/// Gives a record of a group, in input order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_occurrence(
    audit: *mut jcc_audit,
    group: usize,
    index: usize,
    occurrence: *mut jcc_occurrence,
) -> jcc_status {
    let get = |results: Kept, cursors: &mut Cursors| {
        let record = record_of(results, cursors, group, index)?;
        Ok(jcc_occurrence {
            source: record.source().into(),
            classname: record.classname().into(),
            name: record.name().into(),
            line: record.line(),
            testcase: record.testcase(),
            status: 1 << record.status() as u32,
            retry_metadata: record.has_retry_metadata(),
            kept: record.kept() == Some(true),
        })
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, occurrence, get) }
}

/// Gives the file that declares a record, which is empty if neither its report nor its harness names one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_occurrence_file(
    audit: *mut jcc_audit,
    group: usize,
    occurrence: usize,
    file: *mut jcc_str,
) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, file, |results, cursors| Ok(record_of(results, cursors, group, occurrence)?.file().into())) }
}

/// Gives the name of a suite around a record, outermost first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_suite(
    audit: *mut jcc_audit,
    group: usize,
    occurrence: usize,
    index: usize,
    name: *mut jcc_str,
) -> jcc_status {
    let get = |results: Kept, cursors: &mut Cursors| {
        let record = record_of(results, cursors, group, occurrence)?;
        cursors.suites.get((Some(group), occurrence), index, || Ok(record.suites())).map(jcc_str::from)
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, name, get) }
}

/// # Safety
/// The header's rules for handles and callbacks.
unsafe fn stream(
    audit: *mut jcc_audit,
    write: jcc_write_fn,
    context: *mut c_void,
    writer: impl FnOnce(Kept, &mut dyn Sink) -> Result<(), SinkError>,
) -> jcc_status {
    let Some(write) = write else { return JCC_ERROR_NULL };
    // SAFETY: the caller keeps the rule for callbacks, and `piece` is valid during the call.
    let mut sink = |piece: &[u8]| match unsafe { write(context, piece.as_ptr().cast(), piece.len()) } {
        0 => Ok(()),
        _ => Err(SinkError),
    };
    // SAFETY: the caller keeps the rule for handles, and the output is a local.
    unsafe { read(audit, &mut (), |results, _| writer(results, &mut sink).map_err(|_| JCC_ERROR_CALLBACK)) }
}

/// Streams the command line's JSON result to `write`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_write_json(
    audit: *mut jcc_audit,
    write: jcc_write_fn,
    context: *mut c_void,
) -> jcc_status {
    // SAFETY: the header's rules for handles and callbacks.
    unsafe { stream(audit, write, context, Results::write_json) }
}

/// Streams the command line's text to `write`, with terminal colours if `colour` is 1 and without if it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_write_text(
    audit: *mut jcc_audit,
    colour: u32,
    write: jcc_write_fn,
    context: *mut c_void,
) -> jcc_status {
    match pick(&[Colour::Off, Colour::On], colour) {
        // SAFETY: the header's rules for handles and callbacks.
        Ok(colour) => unsafe { stream(audit, write, context, |results, sink| results.write_text(sink, colour)) },
        Err(status) => status,
    }
}
