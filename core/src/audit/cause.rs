//! Every reason for a diagnostic or a note, with its code and a few words that hold for any caller.

use bytemuck::Contiguous;

use super::code::Code;
use crate::junit::{Problem, Shape};
use crate::xml::Fault;

macro_rules! causes {
    ($($variant:ident: $code:ident, $words:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Cause {
            Xml(Fault),
            Shape(Shape),
            /// A shape that matters only to the chosen consumer, by its number in that consumer's module.
            Consumer(u8),
            $($variant,)*
        }

        impl Cause {
            const PLAIN: &[Self] = &[$(Self::$variant,)*];

            pub(super) fn code(self) -> Code {
                match self {
                    Self::Xml(fault) => code_of_fault(fault),
                    Self::Shape(shape) => describe_shape(shape).0,
                    Self::Consumer(_) => Code::UnsupportedStructure,
                    $(Self::$variant => Code::$code,)*
                }
            }

            pub(super) fn words(self) -> &'static str {
                match self {
                    Self::Xml(fault) => fault.message(),
                    Self::Shape(shape) => describe_shape(shape).1,
                    Self::Consumer(_) => "a shape that the consumer loses",
                    $(Self::$variant => $words,)*
                }
            }
        }
    };
}

causes! {
    // What a report hides.
    SuiteFailure: UnrecordedFailure, "a failure or error directly under a <testsuite>";
    FailedByAttribute: UnrecordedFailure, "a record that fails only by its status or result attribute";
    CouldNotRun: UnrecordedFailure, "a test that CTest could not run, and wrote as skipped";
    CountedFailure: UnrecordedFailure, "the counters claim a failure or error that no record accounts for";
    Interrupted: InterruptedRun, "a record with no name and no result, as a run leaves when it is stopped";
    // Notes on a whole report.
    EmptyReport: EmptyReport, "it holds no test record, unlike other reports";
    CounterMismatch: CounterMismatch, "a record fails, but the counters say that none does";
    Stale: StaleReport, "it is over 48 hours older than the newest report";
    // What a population lacks.
    ExpectedTests: MissingTests, "expected tests have no record";
    FewTests: MissingTests, "there are too few tests";
    FewReports: MissingReports, "there are too few reports with a record";
    // Limits.
    FileSize: FileSizeLimit, "the file has too many bytes";
    Total: TotalLimit, "the files have too many bytes together";
    Cases: CaseLimit, "too many records";
    Files: FileCountLimit, "too many files";
    IdentityLength: IdentityLimit, "a name has too many characters";
    SuitePath: IdentityLimit, "the names of nested suites pass the fixed bound of 16 KiB together";
    Memory: MemoryLimit, "the memory block is full";
    // The set of reports.
    Unreadable: InputError, "cannot read it";
    Unread: InputError, "it was not read";
    DuplicateSource: DuplicateSource, "this source name was given twice";
    NoReports: NoReports, "no report was given";
    NoRecords: EmptyReportSet, "the reports hold no test record";
    NothingExpected: InputError, "the expected reports hold no test record";
    MissingFeature: InputError, "this build leaves out a feature that the audit was asked for";
    Internal: InternalError, "the audit found its own state broken, and has no verdict";
}

fn code_of_fault(fault: Fault) -> Code {
    match fault {
        Fault::Doctype => Code::ForbiddenDtd,
        Fault::Entity => Code::ForbiddenEntity,
        Fault::TooDeep => Code::DepthLimit,
        Fault::NameTooLong | Fault::TooManyAttributes | Fault::TooManyBindings => Code::MarkupLimit,
        _ => Code::InvalidXml,
    }
}

#[inline(always)]
fn describe_shape(shape: Shape) -> (Code, &'static str) {
    use Code::*;
    match shape {
        Shape::CaseOutsideSuite => (UnsupportedStructure, "<testcase> outside any <testsuite>"),
        Shape::NestedSuites => (UnsupportedStructure, "<testsuites> inside another container"),
        Shape::ResultOutsideCase => (UnsupportedStructure, "a result directly under <testsuite>"),
        Shape::Misplaced => (UnsupportedStructure, "an element in a place where it has no meaning"),
        Shape::RunRoot => (UnsupportedRoot, "root is <testrun>"),
        Shape::ForeignRoot => (UnsupportedRoot, "root is not <testsuites> or <testsuite>"),
        Shape::MixedNamespace => (MixedNamespace, "an element in another namespace than the root"),
        Shape::NamelessCase => (MissingTestName, "a <testcase> with a blank or absent name"),
        Shape::FailureWithError => (ConflictingResultElements, "a record with both failure and error"),
        Shape::TodoWithFailure => (ConflictingResultElements, "a todo record that failed"),
        Shape::SkippedWithFailure => (ConflictingResultElements, "a record that is both skipped and failed"),
    }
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
    /// What a valid report can show any number of times, and fails the audit by.
    const HIDDEN: [Self; 4] = [Self::SuiteFailure, Self::FailedByAttribute, Self::CouldNotRun, Self::Interrupted];
    /// The most shapes that one consumer may have.
    pub(super) const CONSUMER_SHAPES: usize = 8;
    /// How many kinds a valid report can show: the faults and shapes that are read past, and the two above.
    pub(super) const KINDS_IN_A_REPORT: usize = Fault::MisplacedDeclaration as usize
        + Shape::ForeignRoot as usize
        + Self::HIDDEN.len()
        + if cfg!(feature = "consumers") { Self::CONSUMER_SHAPES } else { 0 };

    pub(super) fn to_bytes(self) -> [u8; 2] {
        match self {
            Self::Xml(fault) => [0, fault as u8],
            Self::Shape(shape) => [1, shape as u8],
            Self::Consumer(shape) => [2, shape],
            plain => [3, Self::PLAIN.iter().take_while(|&&other| other != plain).count() as u8],
        }
    }

    pub(super) fn from_bytes([family, number]: [u8; 2]) -> Option<Self> {
        match family {
            0 => Fault::from_integer(number).map(Self::Xml),
            1 => Shape::from_integer(number).map(Self::Shape),
            2 => Some(Self::Consumer(number)),
            _ => Self::PLAIN.get(usize::from(number)).copied(),
        }
    }

    /// Whether it is a limit on the whole run.
    pub(super) fn ends_run(self) -> bool {
        matches!(self, Self::Total | Self::Cases | Self::Files | Self::Memory)
    }
}
