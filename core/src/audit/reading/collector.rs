//! Turns the reader's events into records, and counts what a report hides.

use super::timestamp;
use crate::audit::cause::Cause;
use crate::audit::identity::consumer::Watcher;
use crate::audit::options::CHECKS;
use crate::audit::records::source::Facts;
use crate::audit::records::{Label, Records};
use crate::junit::{Attribute, Case, Claim, Problem, Role, Shape, Visitor};
use crate::xml::Tokenizer;

/// Where the value of an attribute goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    Label(Label),
    Timestamp,
    Watcher,
}

impl Destination {
    #[inline(always)]
    fn of(role: Role, attribute: Attribute) -> Self {
        match (role, attribute) {
            (Role::Case | Role::Suite, Attribute::Name) => Self::Label(Label::Name),
            (Role::Case, Attribute::Classname) => Self::Label(Label::Classname),
            (Role::Case | Role::Suite, Attribute::File) => Self::Label(Label::File),
            (Role::Suite, Attribute::Hostname) => Self::Label(Label::Hostname),
            (Role::Wrapper | Role::Suite, Attribute::Timestamp) if CHECKS => Self::Timestamp,
            _ => Self::Watcher,
        }
    }
}

pub(super) struct Collector<'b> {
    records: Records<'b>,
    watcher: Watcher,
    facts: Facts,
    destination: Destination,
    timestamp: heapless::Vec<u8, { if CHECKS { 40 } else { 0 } }>,
    is_skipped_and_failed: bool,
}

impl<'b> Collector<'b> {
    #[inline(always)]
    pub(super) fn new(records: Records<'b>) -> Self {
        Self {
            records,
            watcher: Watcher::None,
            facts: Facts::default(),
            destination: Destination::Watcher,
            timestamp: heapless::Vec::new(),
            is_skipped_and_failed: false,
        }
    }

    pub(super) fn records(&mut self) -> &mut Records<'b> {
        &mut self.records
    }

    pub(super) fn begin_report(&mut self) {
        self.watcher = Watcher::new(self.records.options().identity.consumer());
        self.facts = Facts::default();
        self.timestamp.clear();
        self.is_skipped_and_failed = false;
    }

    pub(super) fn end_report(&mut self, tokenizer: &Tokenizer<'_>) -> Facts {
        if let Some(watcher) = self.watcher.get_mut() {
            watcher.end_report(&mut self.records, tokenizer);
        }
        self.facts
    }

    #[cfg_attr(for_speed, inline(always))]
    fn add_case(&mut self, case: &Case) -> Result<(), Cause> {
        let status = match self.watcher.get_mut() {
            None => case.status(),
            Some(watcher) => watcher.end_case(&mut self.records, case)?,
        };
        self.records.add_case(status, case.line, case.has_retries)?;
        if case.is_plain_pass() { Ok(()) } else { self.check_case(case) }
    }

    #[cfg_attr(for_speed, inline(never))]
    fn check_case(&mut self, case: &Case) -> Result<(), Cause> {
        self.facts.counters.add_case(case);
        self.facts.failing_cases += u32::from(case.status().is_failing());
        if case.could_not_run {
            self.records.count(Cause::CouldNotRun, case.line);
        } else if case.status().is_failing() && !case.has_failing_child() {
            self.records.count(Cause::FailedByAttribute, case.line);
        } else if case.is_interrupted() {
            self.records.count(Cause::Interrupted, case.line);
        }
        if core::mem::take(&mut self.is_skipped_and_failed) {
            self.records.remark_on_case(Cause::Shape(Shape::SkippedWithFailure), case.line)?;
        }
        Ok(())
    }

    #[cold]
    fn end_timestamp(&mut self) {
        if !CHECKS {
            return;
        }
        self.facts.timestamp = self.facts.timestamp.max(timestamp::seconds(self.timestamp.trim_ascii()).unwrap_or(0));
        self.timestamp.clear();
    }
}

impl Visitor for Collector<'_> {
    type Error = Cause;
    const SALVAGES: bool = false;

    #[cfg_attr(for_speed, inline(always))]
    fn open(&mut self, role: Role) -> Result<(), Cause> {
        match role {
            Role::Case => self.records.begin_case()?,
            Role::Suite | Role::Wrapper => self.records.begin_container(),
            _ => {}
        }
        if let Some(watcher) = self.watcher.get_mut() {
            watcher.open(role);
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn reads_properties(&self) -> bool {
        self.watcher.get().is_some()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn attribute(&mut self, role: Role, attribute: Attribute) -> bool {
        self.destination = Destination::of(role, attribute);
        match self.destination {
            Destination::Label(label) => self.records.begin_text(Some(label)),
            Destination::Timestamp => {}
            Destination::Watcher => {
                return self
                    .watcher
                    .get_mut()
                    .is_some_and(|watcher| watcher.attribute(&mut self.records, role, attribute));
            }
        }
        true
    }

    #[cfg_attr(for_speed, inline(always))]
    fn value(&mut self, piece: &[u8]) -> Result<(), Cause> {
        match (self.destination, self.watcher.get_mut()) {
            (Destination::Label(_), _) => self.records.extend_text(piece)?,
            (Destination::Timestamp, _) => _ = piece.iter().try_for_each(|&byte| self.timestamp.push(byte)),
            (Destination::Watcher, Some(watcher)) => watcher.value(&mut self.records, piece)?,
            (Destination::Watcher, None) => {}
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn value_end(&mut self, role: Role, attribute: Attribute) -> Result<(), Cause> {
        match (Destination::of(role, attribute), self.watcher.get_mut()) {
            (Destination::Label(label), _) => self.records.end_label(label),
            (Destination::Timestamp, _) => self.end_timestamp(),
            (Destination::Watcher, Some(watcher)) => watcher.value_end(&mut self.records),
            (Destination::Watcher, None) => {}
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn whole_value(&mut self, role: Role, attribute: Attribute, value: &[u8]) -> Result<bool, Cause> {
        match Destination::of(role, attribute) {
            Destination::Label(label) => self.records.set_label(label, value).map(|()| true),
            Destination::Timestamp => Ok(false),
            Destination::Watcher => Ok(self.watcher.get().is_none()),
        }
    }

    fn container(&mut self, claim: Claim, namespace: &[u8], line: u64) {
        self.facts.counters.add_claim(claim, line);
        if let Some(watcher) = self.watcher.get_mut() {
            watcher.namespace(&mut self.records, namespace, line);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn opened(&mut self, role: Role, line: u64) -> Result<(), Cause> {
        match role {
            Role::Suite | Role::Wrapper => self.records.open_container(role == Role::Suite)?,
            Role::SuiteFailure => self.records.count(Cause::SuiteFailure, line),
            _ => {}
        }
        if let Some(watcher) = self.watcher.get_mut() {
            watcher.opened(&mut self.records, role, line);
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn wants_text(&self, role: Role) -> bool {
        self.watcher.get().is_some_and(|watcher| watcher.wants_text(role))
    }

    fn text(&mut self, role: Role, piece: &[u8]) -> Result<(), Cause> {
        self.watcher.get_mut().map_or(Ok(()), |watcher| watcher.text(&mut self.records, role, piece))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn close(&mut self, role: Role, case: &Case) -> Result<(), Cause> {
        match role {
            Role::Case => self.add_case(case)?,
            Role::Suite | Role::Wrapper => self.records.close_container(),
            _ => {
                if let Some(watcher) = self.watcher.get_mut() {
                    watcher.close(&mut self.records, role);
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, problem: Problem, line: u64) -> Result<(), Cause> {
        match problem {
            Problem::Shape(Shape::SkippedWithFailure) => self.is_skipped_and_failed = true,
            _ => self.records.count(problem.into(), line),
        }
        Ok(())
    }
}
