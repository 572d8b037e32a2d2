//! The records of a group.

use super::SuiteNames;
use super::store::{Container, Context, Record, Source};
use crate::arena::{NONE, Offset, View};
use crate::junit::Status;

/// The records of a [`Group`](super::Group).
#[derive(Clone)]
pub struct Occurrences<'a> {
    view: View<'a>,
    at: Offset,
    kept: Option<Offset>,
}

impl<'a> Occurrences<'a> {
    pub(super) fn new(view: View<'a>, first: Offset, is_gitlab: bool) -> Self {
        let mut all = Self { view, at: first, kept: None };
        if is_gitlab {
            // The last one read wins, and GitLab reads a suite's own cases before those of the suites inside it.
            let read = all.clone().filter(|occurrence| occurrence.container.in_nested_wrapper == 0);
            all.kept = Some(
                read.map(|occurrence| (occurrence.context.container, occurrence.at)).max().map_or(NONE, |last| last.1),
            );
        }
        all
    }
}

impl<'a> Iterator for Occurrences<'a> {
    type Item = Occurrence<'a>;

    #[cfg_attr(for_speed, inline(always))]
    fn next(&mut self) -> Option<Occurrence<'a>> {
        let (view, at) = (self.view, self.at);
        let record: Record = view.entry(at)?;
        let context: Context = view.get(record.context);
        self.at = record.link;
        Some(Occurrence {
            view,
            at,
            record,
            context,
            container: view.get(context.container),
            kept: self.kept.map(|kept| kept == at),
        })
    }
}

/// One `testcase` element.
#[derive(Clone, Copy)]
pub struct Occurrence<'a> {
    view: View<'a>,
    at: Offset,
    record: Record,
    context: Context,
    container: Container,
    kept: Option<bool>,
}

impl<'a> Occurrence<'a> {
    /// The name of its report.
    pub fn source(&self) -> &'a [u8] {
        self.view.text(self.view.get::<Source>(self.container.source).name)
    }

    pub(super) fn source_needs_no_escape(&self) -> bool {
        self.view.get::<Source>(self.container.source).plain != 0
    }

    /// The line on which its start tag opens, from 1.
    pub fn line(&self) -> u64 {
        self.record.line()
    }

    /// Its place among the records of its report, from 1.
    pub fn testcase(&self) -> u32 {
        self.record.ordinal
    }

    /// The names of its enclosing suites.
    pub fn suites(&self) -> SuiteNames<'a> {
        SuiteNames::new(self.view, self.context.container)
    }

    /// Its `classname`, empty if absent.
    pub fn classname(&self) -> &'a [u8] {
        self.view.text(self.context.classname)
    }

    /// Its `name`, empty if absent.
    pub fn name(&self) -> &'a [u8] {
        self.view.text(self.record.name)
    }

    /// Its outcome.
    pub fn status(&self) -> Status {
        self.record.status()
    }

    /// Whether it has children such as `flakyFailure` or `rerunFailure`.
    pub fn has_retry_metadata(&self) -> bool {
        self.record.flags & Record::HAS_RETRIES != 0
    }

    /// Under the GitLab identity: whether it is the one that GitLab keeps.
    pub fn kept(&self) -> Option<bool> {
        self.kept
    }
}
