//! The reports of an audit, and the diagnostics and notes about them.

use super::Code;
use super::cause::Cause;
use super::store::{Remark, Source};
use crate::arena::{Offset, View};

/// A report that was audited or refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct File<'a> {
    /// Its name.
    pub source: &'a [u8],
    /// If not, it is invalid and the counts are 0.
    pub parsed: bool,
    /// Its size.
    pub bytes: u64,
    /// Its records.
    pub cases: u32,
}

/// The reports, in input order.
#[derive(Clone)]
pub struct Files<'a> {
    pub(super) view: View<'a>,
    pub(super) at: Offset,
}

impl<'a> Iterator for Files<'a> {
    type Item = File<'a>;

    fn next(&mut self) -> Option<File<'a>> {
        loop {
            let Source { name, next, bytes, cases, state, .. } = self.view.entry(self.at)?;
            self.at = next;
            let source = self.view.text(name);
            match state {
                Source::PARSED => return Some(File { source, parsed: true, bytes, cases }),
                Source::INVALID => return Some(File { source, parsed: false, bytes: 0, cases: 0 }),
                _ => {}
            }
        }
    }
}

/// A diagnostic or a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// Its stable code.
    pub code: Code,
    /// The report, or empty if it is about the whole set.
    pub source: &'a [u8],
    /// Where it was first met, or 0 if it has no one place.
    pub line: u64,
    /// How often it was met in that report.
    pub count: u64,
    /// The cause in plain words. It never holds element text, failure messages or properties.
    pub message: &'a [u8],
    /// The `classname` and `name` of a record that is both skipped and failed.
    pub record: Option<(&'a [u8], &'a [u8])>,
    /// It makes the verdict [`Invalid`](super::Verdict::Invalid).
    pub is_refusal: bool,
    /// See [`Results::excuse_records`](super::Results::excuse_records).
    pub is_excused: bool,
}

impl<'a> Finding<'a> {
    pub(super) fn read(view: View<'a>, remark: &Remark) -> Self {
        Self {
            code: Code::ALL.get(usize::from(remark.code)).copied().unwrap_or(Code::InputError),
            source: view.text(view.get::<Source>(remark.source).name),
            line: remark.line,
            count: remark.count,
            message: view.text(remark.message),
            record: view.optional(remark.name).map(|name| (view.text(remark.classname), name)),
            is_refusal: remark.weight == Remark::REFUSAL,
            is_excused: remark.excused != 0,
        }
    }

    fn about_the_set(cause: Cause) -> Self {
        let (code, message) = cause.describe();
        let (message, is_refusal) = (message.as_bytes(), cause != Cause::NoRecords);
        Self { code, source: &[], line: 0, count: 1, message, record: None, is_refusal, is_excused: false }
    }
}

/// Diagnostics or notes, in the order of their reports.
#[derive(Clone)]
pub struct Findings<'a> {
    pub(super) view: View<'a>,
    pub(super) at: Offset,
    pub(super) notes: bool,
    /// Comes last, and is not in the store.
    pub(super) about_the_set: Option<Cause>,
}

impl<'a> Iterator for Findings<'a> {
    type Item = Finding<'a>;

    fn next(&mut self) -> Option<Finding<'a>> {
        while let Some(remark) = self.view.entry::<Remark>(self.at) {
            self.at = remark.next;
            if (remark.weight == Remark::NOTE) == self.notes {
                return Some(Finding::read(self.view, &remark));
            }
        }
        self.about_the_set.take().map(Finding::about_the_set)
    }
}
