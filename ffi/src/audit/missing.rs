//! The expected tests that have no record.

use super::results::parts_of;
use super::stage::{Cursors, Kept, jcc_audit, read, read_sized};
use crate::pointer::jcc_str;
use crate::status::{JCC_END, jcc_status};

/// An expected test with no record. A part of its identity is absent unless the identity or the scope includes it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_missing {
    /// `sizeof(jcc_missing)`, which the caller sets.
    pub size: usize,
    /// The directory that lacks it.
    pub source: jcc_str,
    /// The nearest suite.
    pub suite: jcc_str,
    /// The host name.
    pub hostname: jcc_str,
    /// The `file` attribute.
    pub file: jcc_str,
    /// The `classname`.
    pub classname: jcc_str,
    /// The `name`.
    pub name: jcc_str,
}

/// Gives how many expected tests have no record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_missing_count(audit: *mut jcc_audit, count: *mut usize) -> jcc_status {
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, count, |results, _| Ok(results.missing().len())) }
}

/// Gives a missing test, in bytewise order of identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_missing(audit: *mut jcc_audit, index: usize, test: *mut jcc_missing) -> jcc_status {
    let get = |results: Kept, _: &mut Cursors| {
        let key = results.missing_test(index).ok_or(JCC_END)?;
        let [source, suite, hostname, file, classname, name] = parts_of(&key);
        Ok(jcc_missing { size: 0, source, suite, hostname, file, classname, name })
    };
    // SAFETY: the header's rules for handles, sizes and outputs.
    unsafe { read_sized(audit, test, get) }
}

/// Gives the name of a suite around a missing test, outermost first. There are none unless the identity includes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_missing_suite(
    audit: *mut jcc_audit,
    test: usize,
    index: usize,
    name: *mut jcc_str,
) -> jcc_status {
    let get = |results: Kept, cursors: &mut Cursors| {
        let suites = || results.missing_test(test).and_then(|key| key.suites()).ok_or(JCC_END);
        cursors.suites.get((None, test), index, suites).map(jcc_str::from)
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, name, get) }
}

/// Gives a part of GitLab's or TestRail's key for a missing test, to be joined with nothing between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_missing_key(
    audit: *mut jcc_audit,
    test: usize,
    index: usize,
    part: *mut jcc_str,
) -> jcc_status {
    let get = |results: Kept, _: &mut Cursors| {
        let parts = results.missing_test(test).and_then(|key| key.consumer_key()).ok_or(JCC_END)?;
        parts.get(index).map(|&part| part.into()).ok_or(JCC_END)
    };
    // SAFETY: the header's rules for handles and outputs.
    unsafe { read(audit, part, get) }
}
