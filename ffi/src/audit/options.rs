//! The settings of an audit.

use junit_collision_core::audit::{FailOn, Fields, Identity, Limits, Options, Scope};

use crate::pointer::write_sized;
use crate::status::{JCC_ERROR_BAD_VALUE, JCC_ERROR_OPTIONS_SIZE, Outcome, jcc_status, pick, status_of};

/// (classname, name).
pub const JCC_IDENTITY_CLASS_NAME: u32 = 0;
/// (suites, classname, name).
pub const JCC_IDENTITY_SUITE_CLASS_NAME: u32 = 1;
/// GitLab's key, within each status.
pub const JCC_IDENTITY_GITLAB: u32 = 2;
/// The automation id of TestRail's trcli.
pub const JCC_IDENTITY_TESTRAIL: u32 = 3;
/// The tuple of the options' `fields`.
pub const JCC_IDENTITY_FIELDS: u32 = 4;

/// The names of all enclosing suites.
pub const JCC_FIELD_SUITES: u32 = 1;
/// The name of the nearest suite.
pub const JCC_FIELD_SUITE: u32 = 2;
/// The `hostname` of the nearest suite that has one.
pub const JCC_FIELD_HOSTNAME: u32 = 4;
/// The case's `file`, or else its suite's.
pub const JCC_FIELD_FILE: u32 = 8;
/// The case's `classname`.
pub const JCC_FIELD_CLASSNAME: u32 = 16;
/// The case's `name`.
pub const JCC_FIELD_NAME: u32 = 32;

/// Compare all records.
pub const JCC_SCOPE_ALL: u32 = 0;
/// Compare records within each report.
pub const JCC_SCOPE_FILE: u32 = 1;
/// Compare records within each directory.
pub const JCC_SCOPE_DIR: u32 = 2;

/// Every group fails the audit.
pub const JCC_FAIL_ON_ANY: u32 = 0;
/// Groups with different outcomes do, and those that could hide a failure.
pub const JCC_FAIL_ON_CONFLICT: u32 = 1;
/// Only groups that could hide a failure do.
pub const JCC_FAIL_ON_HIDDEN: u32 = 2;

/// The settings of an audit. Fill it with `jcc_audit_options_init`, then change what you need.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_audit_options {
    /// `sizeof(jcc_audit_options)`.
    pub size: usize,
    /// A `JCC_IDENTITY_*`.
    pub identity: u32,
    /// For `JCC_IDENTITY_FIELDS`, one or more `JCC_FIELD_*`.
    pub fields: u32,
    /// A `JCC_SCOPE_*`.
    pub scope: u32,
    /// A `JCC_FAIL_ON_*`.
    pub fail_on: u32,
    /// 1 to refuse what would get a note and stop at the first invalid report, or else 0.
    pub strict: u32,
    /// Nesting of elements; the root has depth 1. At most 4096 has an effect.
    pub max_depth: u32,
    /// Characters in one component of an identity.
    pub max_identity_chars: u32,
    /// Bytes in one report.
    pub max_file_bytes: u64,
    /// Bytes in all reports, invalid ones too.
    pub max_total_bytes: u64,
    /// Records in all valid reports.
    pub max_cases: u64,
    /// Reports.
    pub max_files: u64,
    /// Bytes of the block that records may use. Under 4 GiB has an effect.
    pub max_memory: u64,
    /// Seeds the hash. Any value will do: it never shows in a result, and the time is bounded whatever it is.
    pub seed: u64,
    /// The fewest reports with a record that pass, for each directory under `JCC_SCOPE_DIR`.
    pub min_reports: u64,
    /// The same for identities.
    pub min_tests: u64,
    /// 1 to excuse a group whose records differ by nothing and whose last record does not fail, or else 0.
    pub allow_retries: u32,
}

/// The fields of release 0.1.0 must be there. For each later one, 0 is the default.
fn check_size(size: usize) -> Outcome {
    if size < core::mem::offset_of!(jcc_audit_options, min_reports) { Err(JCC_ERROR_OPTIONS_SIZE) } else { Ok(()) }
}

impl jcc_audit_options {
    pub(crate) fn checked(&self) -> Outcome<Options> {
        check_size(self.size)?;
        Ok(Options {
            identity: match self.identity {
                JCC_IDENTITY_FIELDS => Identity::of(Fields::from_bits(self.fields).ok_or(JCC_ERROR_BAD_VALUE)?),
                named => pick(
                    &[Identity::CLASS_NAME, Identity::SUITE_CLASS_NAME, Identity::GITLAB, Identity::TESTRAIL],
                    named,
                )?,
            },
            scope: pick(&[Scope::All, Scope::File, Scope::Dir], self.scope)?,
            fail_on: pick(&[FailOn::Any, FailOn::Conflict, FailOn::Hidden], self.fail_on)?,
            strict: pick(&[false, true], self.strict)?,
            limits: Limits {
                max_file_bytes: self.max_file_bytes,
                max_total_bytes: self.max_total_bytes,
                max_cases: self.max_cases,
                max_files: self.max_files,
                max_depth: self.max_depth,
                max_identity_chars: self.max_identity_chars,
                max_memory: self.max_memory,
            },
            seed: self.seed,
            min_reports: self.min_reports,
            min_tests: self.min_tests,
            allow_retries: pick(&[false, true], self.allow_retries)?,
        })
    }
}

/// Sets the command line's defaults; with `strict` as 1, those of `--strict`. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn jcc_audit_options_init(
    strict: u32,
    size: usize,
    options: *mut jcc_audit_options,
) -> jcc_status {
    status_of(|| {
        check_size(size)?;
        let Limits { max_file_bytes, max_total_bytes, max_cases, max_files, max_depth, max_identity_chars, max_memory } =
            pick(&[Limits::DEFAULT, Limits::TIGHT], strict)?;
        let defaults = jcc_audit_options {
            size,
            identity: JCC_IDENTITY_CLASS_NAME,
            fields: 0,
            scope: JCC_SCOPE_ALL,
            fail_on: JCC_FAIL_ON_ANY,
            strict,
            max_depth,
            max_identity_chars,
            max_file_bytes,
            max_total_bytes,
            max_cases,
            max_files,
            max_memory,
            seed: 0,
            min_reports: 0,
            min_tests: 0,
            allow_retries: 0,
        };
        // SAFETY: the header's rule for outputs.
        unsafe { write_sized(options, size, defaults) }
    })
}
