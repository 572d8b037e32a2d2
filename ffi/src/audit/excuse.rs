//! Lets a callback keep what is already known from failing an audit, as the command line's baseline does.

use core::ffi::c_void;

use junit_collision_core::audit::Finding;

use super::findings;
use super::results::native_group;
use super::stage::{Cursors, Kept, Stage, jcc_audit, read};
use super::types::{jcc_finding, jcc_group};
use crate::handle;
use crate::status::{JCC_ERROR_NULL, JCC_OK, Outcome, jcc_status, status_of};

/// Returns whether the group with this index is known.
pub type jcc_excuse_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, index: usize, group: *const jcc_group) -> bool>;

/// Returns whether the diagnostic is known. Its `message` is only the cause, without the numbers.
pub type jcc_excuse_diagnostic_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, diagnostic: *const jcc_finding) -> bool>;

fn succeeds(status: jcc_status) -> Outcome {
    if status == JCC_OK { Ok(()) } else { Err(status) }
}

/// Keeps the groups that `is_known` picks from failing a finished audit. They stay listed, and the summary has the new
/// verdict. A group that could hide a failure is never offered.
///
/// Unlike other callbacks, `is_known` may read the audit's results, such as the records of the group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_excuse(
    audit: *mut jcc_audit,
    is_known: jcc_excuse_fn,
    context: *mut c_void,
) -> jcc_status {
    status_of(|| {
        let is_known = is_known.ok_or(JCC_ERROR_NULL)?;
        let mut count = 0;
        // SAFETY: the header's rule for handles, and the output is a local.
        succeeds(unsafe { read(audit, &mut count, |results, _| Ok(results.groups().len())) })?;
        for index in 0..count {
            let offer = |results: Kept, _: &mut Cursors| {
                Ok(results.group(index).filter(|group| !group.counts_as_hiding()).map(|group| native_group(&group)))
            };
            let excuse = |stage: &mut Stage| stage.finished().map(|it| it.results_to_change().excuse_group(index));
            let mut offered = None;
            // SAFETY: the same, and the header's rule for callbacks. No borrow of the audit lasts through this one.
            unsafe {
                succeeds(read(audit, &mut offered, offer))?;
                if offered.is_some_and(|group| is_known(context, index, &group)) {
                    succeeds(handle::enter(audit, excuse))?;
                }
            }
        }
        Ok(())
    })
}

/// The same for a record that is both skipped and failed, and for a failure that only a report's counters claim. No
/// other diagnostic can be excused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_excuse_diagnostics(
    audit: *mut jcc_audit,
    is_known: jcc_excuse_diagnostic_fn,
    context: *mut c_void,
) -> jcc_status {
    let Some(is_known) = is_known else { return JCC_ERROR_NULL };
    // SAFETY: the header's rule for callbacks; the diagnostic is valid during the call.
    let ask = |found: &Finding<'_>| unsafe { is_known(context, &findings::native(found, found.message)) };
    let excuse = |stage: &mut Stage| {
        let results = stage.finished()?.results_to_change();
        results.excuse_records(ask);
        results.excuse_counters(ask);
        Ok(())
    };
    // SAFETY: the header's rule for handles.
    unsafe { handle::enter(audit, excuse) }
}
