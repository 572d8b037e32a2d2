//! Reading the results of a finished audit.

use core::ffi::c_void;

use junit_collision_core::audit::{Colour, Files, Findings, Occurrence, Occurrences, Results, SuiteNames};
use junit_collision_core::output::{Sink, SinkError};

use crate::audit::{Stage, jcc_audit};
use crate::audit_options::pick;
use crate::audit_types::{jcc_file, jcc_finding, jcc_group, jcc_occurrence, jcc_summary, jcc_write_fn};
use crate::cursor::Cursor;
use crate::handle;
use crate::pointer::{jcc_str, output};
use crate::status::{JCC_END, JCC_ERROR_CALLBACK, JCC_ERROR_NULL, JCC_ERROR_OUT_OF_ORDER, Outcome, jcc_status};

type Kept = &'static Results<'static>;

#[derive(Default)]
struct Cursors {
    files: Cursor<(), Files<'static>>,
    findings: Cursor<bool, Findings<'static>>,
    occurrences: Cursor<usize, Occurrences<'static>>,
    suites: Cursor<(usize, usize), SuiteNames<'static>>,
}

impl Cursors {
    fn occurrence(&mut self, results: Kept, group: usize, index: usize) -> Outcome<Occurrence<'static>> {
        self.occurrences.get(group, index, || Ok(results.group(group).ok_or(JCC_END)?.occurrences()))
    }
}

pub(crate) struct Finished {
    results: Results<'static>,
    cursors: Cursors,
}

impl Finished {
    pub(crate) fn new(results: Results<'static>) -> Self {
        Self { results, cursors: Cursors::default() }
    }
}

/// Sets `place` to what `get` takes from a finished audit.
///
/// # Safety
/// The header's rules for handles and outputs.
unsafe fn read<T>(
    audit: *mut jcc_audit,
    place: *mut T,
    get: impl FnOnce(Kept, &mut Cursors) -> Outcome<T>,
) -> jcc_status {
    // SAFETY: the caller keeps those rules. Results never change or move once they exist, and the cursors that keep
    // parts of them borrow only from the block, which outlives the handle.
    unsafe {
        handle::enter(audit, |stage: &mut Stage| {
            let (place, Stage::Finished(Finished { results, cursors })) = (output(place)?, stage) else {
                return Err(JCC_ERROR_OUT_OF_ORDER);
            };
            place.write(get(&*core::ptr::from_ref(results), cursors)?);
            Ok(())
        })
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
    let get = |results: Kept, _: &mut Cursors| {
        let group = results.group(index).ok_or(JCC_END)?;
        let differs = group.differs_by();
        let differences = [differs.file, differs.hostname, differs.suites, differs.source];
        Ok(jcc_group {
            code: group.code().as_bytes().into(),
            source: group.source().into(),
            suite: group.suite().into(),
            hostname: group.hostname().into(),
            file: group.file().into(),
            classname: group.classname().into(),
            name: group.name().into(),
            consumer_key: group.consumer_key().map_or([None.into(); 5], |parts| parts.map(Into::into)),
            consumer_key_sha256: group.consumer_key_sha256().unwrap_or_default(),
            outcomes: group.outcomes().fold(0, |bits, status| bits | 1 << status as u32),
            differs_by: differences.into_iter().fold(0, |bits, differs| bits << 1 | u32::from(differs)),
            has_suites: group.suites().is_some(),
            potential_hidden_failure: group.could_hide_failure(),
            fails_audit: group.fails_audit(),
        })
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, group, get) }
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
        let record = cursors.occurrence(results, group, index)?;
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
        let record = cursors.occurrence(results, group, occurrence)?;
        cursors.suites.get((group, occurrence), index, || Ok(record.suites())).map(jcc_str::from)
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, name, get) }
}

fn finding(results: Kept, cursors: &mut Cursors, is_note: bool, index: usize) -> Outcome<jcc_finding> {
    let found =
        cursors.findings.get(is_note, index, || Ok(if is_note { results.notes() } else { results.diagnostics() }))?;
    let (classname, name) = found.record.unzip();
    Ok(jcc_finding {
        code: found.code.name().as_bytes().into(),
        source: found.source.into(),
        message: found.message.into(),
        classname: classname.into(),
        name: name.into(),
        line: found.line,
        count: found.count,
    })
}

/// Gives a diagnostic, in the order of the reports.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_diagnostic(
    audit: *mut jcc_audit,
    index: usize,
    diagnostic: *mut jcc_finding,
) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, diagnostic, |results, cursors| finding(results, cursors, false, index)) }
}

/// Gives a note, in the order of the reports.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_note(audit: *mut jcc_audit, index: usize, note: *mut jcc_finding) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, note, |results, cursors| finding(results, cursors, true, index)) }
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
