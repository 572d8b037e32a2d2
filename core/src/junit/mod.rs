//! Turns XML events into suites, cases and results. It is the one reader behind both the audit and diagnose.

mod reader;
mod recovery;
mod status;
mod vocabulary;

pub(crate) use reader::{Reader, Visitor};
pub use status::Status;
pub(crate) use status::{Case, Children};
pub(crate) use vocabulary::{Attribute, Role};

use crate::xml::Fault;

/// A way in which well-formed XML departs from the usual JUnit shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    // Read, with a note.
    CaseOutsideSuite,
    NestedSuites,
    ResultOutsideCase,
    RunRoot,
    NamelessCase,
    FailureWithError,
    TodoWithFailure,
    SkippedWithFailure,
    // Always refused.
    ForeignRoot,
    Misplaced,
    MixedNamespace,
}

/// What the reader can find wrong with a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    Xml(Fault),
    Shape(Shape),
}
