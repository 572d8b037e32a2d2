//! What a case's children and attributes say about its outcome.

use super::problem::Shape;

/// The outcome of a test record. Variants are in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// It could not run to its end.
    Error,
    /// A check failed.
    Failure,
    /// Nothing says otherwise.
    Passed,
    /// It was skipped, disabled or marked as to do.
    Skipped,
}

impl Status {
    /// Every status, in order.
    pub const ALL: [Self; 4] = [Self::Error, Self::Failure, Self::Passed, Self::Skipped];

    /// Its name in results.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Failure => "failure",
            Self::Passed => "passed",
            Self::Skipped => "skipped",
        }
    }

    /// Whether it is a failure or an error.
    pub const fn is_failing(self) -> bool {
        matches!(self, Self::Error | Self::Failure)
    }
}

/// A set of the signs of an outcome.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Children(u8);

impl Children {
    pub(crate) const ERROR: Self = Self(1);
    pub(crate) const FAILURE: Self = Self(2);
    pub(crate) const SKIPPED: Self = Self(4);
    /// `<skipped type="todo">`.
    pub(crate) const TODO: Self = Self(8);
    /// `status="notrun"`, which is a skip unless CTest's reason says otherwise.
    pub(super) const NOT_RUN: Self = Self(16);

    pub(crate) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// What the value of a `status` or `result` attribute stands for.
    pub(super) fn from_attribute(value: &[u8]) -> Self {
        const KEYWORDS: [(&[u8], Children); 11] = [
            (b"error", Children::ERROR),
            (b"fail", Children::FAILURE),
            (b"failed", Children::FAILURE),
            (b"failure", Children::FAILURE),
            (b"notrun", Children::NOT_RUN),
            (b"skipped", Children::SKIPPED),
            (b"disabled", Children::SKIPPED),
            (b"ignored", Children::SKIPPED),
            (b"suppressed", Children::SKIPPED),
            (b"untested", Children::SKIPPED),
            (b"pending", Children::SKIPPED),
        ];
        let found = KEYWORDS.iter().find(|(word, _)| value.eq_ignore_ascii_case(word));
        found.map_or(Self::default(), |&(_, meaning)| meaning)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn status(self) -> Status {
        match self.0 {
            0 => Status::Passed,
            _ if self.has(Self::TODO) => Status::Skipped,
            _ if self.has(Self::ERROR) => Status::Error,
            _ if self.has(Self::FAILURE) => Status::Failure,
            _ => Status::Skipped,
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn conflict(self) -> Option<Shape> {
        match (self.has(Self::ERROR), self.has(Self::FAILURE)) {
            (false, false) => None,
            _ if self.has(Self::TODO) => Some(Shape::TodoWithFailure),
            _ if self.has(Self::SKIPPED) => Some(Shape::SkippedWithFailure),
            (true, true) => Some(Shape::FailureWithError),
            _ => None,
        }
    }
}

/// The reasons for which CTest writes a `skipped` child and yet lists the test as failed.
const CTEST_START_FAILURES: [&str; 7] = [
    "Unable to find executable",
    "Required Files Missing",
    "Fixture dependency failed",
    "Missing Configuration",
    "Failed to change working directory",
    "Insufficient resources",
    "Invalid resource spec file",
];

pub(super) fn is_start_failure(skip_message: &[u8]) -> bool {
    CTEST_START_FAILURES.iter().any(|reason| reason.as_bytes() == skip_message)
}

/// What the reader knows about a case.
#[derive(Clone, Copy, Default)]
pub(crate) struct Case {
    pub(crate) line: u64,
    pub(crate) children: Children,
    /// From its `status` and `result` attributes, and an `aborted` child. Few consumers read these.
    pub(super) declared: Children,
    pub(crate) has_retries: bool,
    /// CTest could not start it.
    pub(crate) could_not_run: bool,
    /// Its name is not blank.
    pub(super) named: bool,
    /// It has a `name` or a `classname` attribute, however empty.
    pub(super) labelled: bool,
}

impl Case {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn status(&self) -> Status {
        if self.could_not_run {
            Status::Error
        } else if self.children == Children::default() {
            self.declared.status()
        } else {
            self.children.status()
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn has_failing_child(&self) -> bool {
        self.children.has(Children::FAILURE) || self.children.has(Children::ERROR)
    }

    /// It passed, and there is nothing more to say of it.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn is_plain_pass(&self) -> bool {
        (self.children.0 | self.declared.0 == 0) & !self.could_not_run & !self.has_retries & self.labelled
    }

    /// It is what a runner leaves of the test that it was stopped in.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn is_interrupted(&self) -> bool {
        !self.labelled && self.status() == Status::Passed
    }
}
