//! How GitLab and trcli read a report: their keys, GitLab's statuses, and the shapes that they lose.
//!
//! `docs/identities.md` names the versions that these facts come from.

use super::cause::Cause;
use super::identity::Consumer;
use super::store::{Container, Context, Record};
use crate::arena::View;
use crate::bytes::{trim_end, trim_start};
use crate::junit::{Children, Shape, Status};

/// Stands for the job's name, which GitLab gives to a nameless suite and which a report does not hold.
const GITLAB_JOB: &[u8] = b"(job)";
/// How Python spells an absent attribute.
const PYTHON_NONE: &[u8] = b"None";

/// A consumer's key, in parts to be read as one string.
pub(super) type KeyParts<'a> = [&'a [u8]; 5];

impl Consumer {
    pub(super) fn key<'a>(self, view: View<'a>, record: &Record) -> KeyParts<'a> {
        let context: Context = view.get(record.context);
        match self {
            Self::GitLab => {
                let suite = view.optional(view.get::<Container>(context.container).name).unwrap_or(GITLAB_JOB);
                [suite, b"_", view.text(context.classname), b"_", view.text(record.name)]
            }
            Self::TestRail if context.automation_id.is_present() => {
                [trim_end(trim_start(view.text(context.automation_id))), b"", b"", b"", b""]
            }
            Self::TestRail => {
                let value = |span| view.optional(span).unwrap_or(PYTHON_NONE);
                [trim_start(value(context.classname)), b".", trim_end(value(record.name)), b"", b""]
            }
        }
    }

    /// What the consumer does with a report that has this shape, if it loses records over it.
    pub(super) fn loss(self, cause: Cause) -> Option<&'static str> {
        Some(match (self, cause) {
            (Self::GitLab, Cause::Xml(_) | Cause::TextInCase | Cause::RepeatedOutput) => {
                "GitLab rejects the file, and shows no test for the whole job"
            }
            (Self::GitLab, Cause::Shape(Shape::NestedSuites | Shape::RunRoot) | Cause::TextInSuite) => {
                "GitLab drops the records in it"
            }
            (Self::TestRail, Cause::Xml(_) | Cause::Shape(Shape::NamelessCase | Shape::RunRoot))
            | (Self::TestRail, Cause::NamelessSuite | Cause::NamespacedRoot) => "trcli rejects the file",
            (Self::TestRail, Cause::Shape(Shape::CaseOutsideSuite | Shape::NestedSuites)) => "trcli drops such records",
            _ => return None,
        })
    }
}

/// GitLab's status, from a case's children together with its attributes of the same names.
pub(super) fn gitlab_status(signs: Children) -> Status {
    if signs.has(Children::FAILURE) {
        Status::Failure
    } else if signs.has(Children::ERROR) {
        Status::Error
    } else if signs.has(Children::SKIPPED) || signs.has(Children::TODO) {
        Status::Skipped
    } else {
        Status::Passed
    }
}
