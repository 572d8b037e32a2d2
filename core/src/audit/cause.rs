//! Every reason for a diagnostic or a note, with its code and its words.

use super::Limits;
use crate::junit::{Problem, Shape};
use crate::xml::Fault;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The stable code of a diagnostic or a note.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Code { $($(#[$doc])* $variant,)* }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in results.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

codes! {
    /// An input could not be found or read.
    InputError = "INPUT_ERROR",
    /// No report was given.
    NoReports = "NO_REPORTS",
    /// One source name was given twice.
    DuplicateSource = "DUPLICATE_SOURCE",
    /// The reports hold no record.
    EmptyReportSet = "EMPTY_REPORT_SET",
    /// The XML is not well-formed.
    InvalidXml = "INVALID_XML",
    /// A DOCTYPE.
    ForbiddenDtd = "FORBIDDEN_DTD",
    /// A reference to an entity that is not built in.
    ForbiddenEntity = "FORBIDDEN_ENTITY",
    /// The root is neither `testsuites` nor `testsuite`.
    UnsupportedRoot = "UNSUPPORTED_ROOT",
    /// An element is out of its usual place.
    UnsupportedStructure = "UNSUPPORTED_STRUCTURE",
    /// A JUnit element is in another namespace than the root.
    MixedNamespace = "MIXED_NAMESPACE",
    /// A case's name is blank or absent.
    MissingTestName = "MISSING_TEST_NAME",
    /// A case has results that contradict each other.
    ConflictingResultElements = "CONFLICTING_RESULT_ELEMENTS",
    /// A case's TestRail automation id is empty.
    EmptyTestrailId = "EMPTY_TESTRAIL_ID",
    /// See [`Limits::max_file_bytes`].
    FileSizeLimit = "FILE_SIZE_LIMIT",
    /// See [`Limits::max_total_bytes`].
    TotalLimit = "TOTAL_LIMIT",
    /// See [`Limits::max_cases`].
    CaseLimit = "CASE_LIMIT",
    /// See [`Limits::max_files`].
    FileCountLimit = "FILE_COUNT_LIMIT",
    /// See [`Limits::max_depth`].
    DepthLimit = "DEPTH_LIMIT",
    /// See [`Limits::max_identity_chars`] and [`MAX_SUITE_PATH_BYTES`](super::MAX_SUITE_PATH_BYTES).
    IdentityLimit = "IDENTITY_LIMIT",
    /// One of the tokenizer's fixed bounds.
    MarkupLimit = "MARKUP_LIMIT",
    /// The block is full.
    MemoryLimit = "MEMORY_LIMIT",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Xml(Fault),
    Shape(Shape),
    // Shapes that matter only to one consumer.
    TextInCase,
    TextInSuite,
    RepeatedOutput,
    NamelessSuite,
    NamespacedRoot,
    EmptyAutomationId,
    // Limits.
    FileSize,
    Total,
    Cases,
    Files,
    IdentityLength,
    SuitePath,
    Memory,
    // The set of reports.
    Unreadable,
    DuplicateSource,
    NoReports,
    NoRecords,
}

impl From<Fault> for Cause {
    fn from(fault: Fault) -> Self {
        if fault == Fault::ScratchFull { Self::Memory } else { Self::Xml(fault) }
    }
}

impl From<Problem> for Cause {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Xml(fault) => fault.into(),
            Problem::Shape(shape) => Self::Shape(shape),
        }
    }
}

impl Cause {
    /// Its code and its words. A `{}` stands for its subject: a name from the report, or the value of a limit.
    pub(super) fn describe(self) -> (Code, &'static str) {
        use Code::*;
        match self {
            Self::Xml(Fault::Doctype) => (ForbiddenDtd, Fault::Doctype.message()),
            Self::Xml(Fault::Entity) => (ForbiddenEntity, Fault::Entity.message()),
            Self::Xml(Fault::TooDeep) => (DepthLimit, "elements are nested more than {} deep; raise --max-depth"),
            Self::Xml(fault @ (Fault::NameTooLong | Fault::TooManyAttributes | Fault::TooManyBindings)) => {
                (MarkupLimit, fault.message())
            }
            Self::Xml(Fault::UnknownEncoding) => (InvalidXml, "unsupported encoding \"{}\""),
            Self::Xml(fault) => (InvalidXml, fault.message()),
            Self::Shape(Shape::CaseOutsideSuite) => (UnsupportedStructure, "<testcase> outside any <testsuite>"),
            Self::Shape(Shape::NestedSuites) => (UnsupportedStructure, "<testsuites> inside another container"),
            Self::Shape(Shape::ResultOutsideCase) => (UnsupportedStructure, "a result directly under <testsuite>"),
            Self::Shape(Shape::Misplaced) => (UnsupportedStructure, "<{}> in a place where it has no meaning"),
            Self::Shape(Shape::RunRoot) => (UnsupportedRoot, "root is <testrun>"),
            Self::Shape(Shape::ForeignRoot) => (UnsupportedRoot, "root is <{}>, not <testsuites> or <testsuite>"),
            Self::Shape(Shape::MixedNamespace) => (MixedNamespace, "<{}> is in another namespace than the root"),
            Self::Shape(Shape::NamelessCase) => (MissingTestName, "a <testcase> with a blank or absent name"),
            Self::Shape(Shape::FailureWithError) => (ConflictingResultElements, "a record with both failure and error"),
            Self::Shape(Shape::TodoWithFailure) => (ConflictingResultElements, "a todo record that failed"),
            Self::Shape(Shape::SkippedWithFailure) => {
                (ConflictingResultElements, "a record that is both skipped and failed")
            }
            Self::TextInCase => (UnsupportedStructure, "bare text in a <testcase>"),
            Self::TextInSuite => (UnsupportedStructure, "bare text in a <testsuite>"),
            Self::RepeatedOutput => (UnsupportedStructure, "a failed record with two <system-out> children"),
            Self::NamelessSuite => (UnsupportedStructure, "a top-level <testsuite> with no name"),
            Self::NamespacedRoot => (UnsupportedRoot, "the root is in a namespace"),
            Self::EmptyAutomationId => (EmptyTestrailId, "a record's automation id is empty"),
            Self::FileSize => (FileSizeLimit, "the file has more than {} bytes; raise --max-file-bytes"),
            Self::Total => (TotalLimit, "the files have more than {} bytes together; raise --max-total-bytes"),
            Self::Cases => (CaseLimit, "more than {} records; raise --max-cases"),
            Self::Files => (FileCountLimit, "more than {} files; raise --max-files"),
            Self::IdentityLength => (IdentityLimit, "a name has more than {} characters; raise --max-identity-chars"),
            Self::SuitePath => (IdentityLimit, "the names of nested suites pass the fixed bound of 16 KiB together"),
            Self::Memory => {
                (MemoryLimit, "the memory block is full; raise --max-memory, or give the audit more memory")
            }
            Self::Unreadable => (InputError, "cannot read it: {}"),
            Self::DuplicateSource => (DuplicateSource, "this source name was given twice"),
            Self::NoReports => (NoReports, "no report was given"),
            Self::NoRecords => (EmptyReportSet, "the reports hold no test record"),
        }
    }

    /// For a note: what consumers may do with it.
    pub(super) fn consequence(self) -> &'static str {
        match self {
            Self::Xml(_) => "a conforming XML parser, such as GitLab's or trcli's, rejects the whole file",
            Self::Shape(Shape::CaseOutsideSuite) => "trcli, Allure and several GitHub actions drop such records",
            Self::Shape(Shape::NestedSuites) => "GitLab ignores the records inside it",
            Self::Shape(Shape::ResultOutsideCase) => "it is not a record, and consumers that read only records miss it",
            Self::Shape(Shape::RunRoot) => "consumers that expect <testsuites> or <testsuite> reject the file",
            Self::Shape(Shape::ForeignRoot) => "the file was skipped",
            Self::Shape(Shape::NamelessCase) => "trcli, Codecov and dorny/test-reporter can reject the file",
            Self::Shape(Shape::FailureWithError) => "counted as an error here, but as a failure by GitLab and Allure",
            Self::Shape(Shape::TodoWithFailure) => "counted as skipped here, but as failed by GitLab and Allure",
            Self::Shape(Shape::SkippedWithFailure) => "Jenkins, trcli and others count it as skipped",
            _ => "",
        }
    }

    pub(super) fn limit(self, limits: &Limits) -> Option<u64> {
        Some(match self {
            Self::Xml(Fault::TooDeep) => limits.max_depth.min(Limits::DEEPEST).into(),
            Self::FileSize => limits.max_file_bytes,
            Self::Total => limits.max_total_bytes,
            Self::Cases => limits.max_cases,
            Self::Files => limits.max_files,
            Self::IdentityLength => limits.max_identity_chars.into(),
            _ => return None,
        })
    }

    /// Whether it is a limit on the whole run.
    pub(super) fn ends_run(self) -> bool {
        matches!(self, Self::Total | Self::Cases | Self::Files | Self::Memory)
    }
}
