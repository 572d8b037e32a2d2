//! Appends the suites and cases of a report to the store.

use super::automation_id::{Property, Stated};
use super::cause::Cause;
use super::consumer::gitlab_status;
use super::identity::Consumer;
use super::ledger::Ledger;
use super::store::{Container, Context, Record, Store};
use super::table::INDEX_BYTES_PER_RECORD;
use super::{Fields, MAX_SUITE_PATH_BYTES, Options};
use crate::arena::{NONE, Offset, Span};
use crate::bytes::{head, is_blank, is_continuation, tail, trim_end};
use crate::junit::{Attribute, Case, Children, Problem, Role, Shape, Visitor};

/// The records so far. A copy of it undoes a report.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) last_record: Offset,
    pub(super) records: u32,
    pub(super) with_retries: u32,
}

/// What to do with the value that is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    /// It is part of an identity, so it is kept whole or refused.
    Whole,
    /// It is only compared for `differs_by`, so its start will do.
    Start,
    PropertyName,
    PropertyValue,
}

/// The values of the current suite or case.
#[derive(Clone, Copy, Default)]
struct Values {
    name: Span,
    classname: Span,
    file: Span,
    hostname: Span,
    id_attribute: Span,
    id_property: Span,
    /// GitLab takes an attribute for a child of the same name.
    result_attributes: Children,
    system_outs: u8,
}

pub(super) struct Collector<'b> {
    pub(super) store: Store<'b>,
    pub(super) ledger: Ledger,
    pub(super) options: Options,
    pub(super) tally: Tally,
    /// How many records came before this report.
    records_before: u32,
    container: Offset,
    /// The latest context, and where it is.
    context: (Context, Offset),
    values: Values,
    property: Property,
    keep: Keep,
    value_start: Offset,
    /// How many bytes of the value have been counted as characters, and their count.
    counted: (usize, usize),
    /// The line of the latest start tag.
    line: u64,
}

impl<'b> Collector<'b> {
    pub(super) fn new(store: Store<'b>, options: Options) -> Self {
        Self {
            store,
            ledger: Ledger::default(),
            options,
            tally: Tally::default(),
            records_before: 0,
            container: NONE,
            context: Default::default(),
            values: Values::default(),
            property: Property::default(),
            keep: Keep::Whole,
            value_start: NONE,
            counted: (0, 0),
            line: 0,
        }
    }

    pub(super) fn begin_report(&mut self) {
        (self.records_before, self.container, self.context) = (self.tally.records, NONE, Default::default());
    }

    pub(super) fn rewind(&mut self, tally: Tally) {
        let dropped = self.tally.records.saturating_sub(tally.records) as usize;
        self.store.reserved = self.store.reserved.saturating_sub(dropped * INDEX_BYTES_PER_RECORD);
        self.tally = tally;
    }

    #[cfg_attr(for_speed, inline(always))]
    fn is_for(&self, consumer: Consumer) -> bool {
        self.options.identity.consumer == Some(consumer)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn begin_value(&mut self, keep: Keep) -> bool {
        (self.keep, self.value_start, self.counted) = (keep, self.store.end(), (0, 0));
        true
    }

    fn keep_of(&self, field: Fields) -> Keep {
        if self.options.identity.fields.has(field) { Keep::Whole } else { Keep::Start }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn append(&mut self, piece: &[u8]) -> Result<(), Cause> {
        let len = self.store.since(self.value_start).len as usize + piece.len();
        if len > self.options.limits.max_identity_chars as usize {
            return self.append_long(piece);
        }
        self.store.append(piece).map(drop)
    }

    /// Only a value with more bytes than the limit has characters needs its characters counted.
    #[cold]
    fn append_long(&mut self, piece: &[u8]) -> Result<(), Cause> {
        let max_chars = self.options.limits.max_identity_chars as usize;
        // Invalid UTF-8 may hold no character at all, so bytes are bounded too.
        let allowed = max_chars.saturating_mul(4).saturating_sub(self.store.since(self.value_start).len as usize);
        let part = head(piece, allowed.min(self.store.room()));
        self.store.append(part)?;
        let value = self.store.view().text(self.store.since(self.value_start));
        let new_chars = tail(value, self.counted.0).iter().filter(|&&byte| !is_continuation(byte)).count();
        self.counted = (value.len(), self.counted.1 + new_chars);
        let whole = self.keep != Keep::Start;
        if whole && self.counted.1 > max_chars {
            Err(Cause::IdentityLength)
        } else if part.len() < piece.len().min(allowed) {
            Err(Cause::Memory)
        } else if whole && piece.len() > allowed {
            Err(Cause::IdentityLength)
        } else {
            Ok(())
        }
    }

    /// The value just read, or `earlier` if that has the same bytes, which frees the copy.
    #[cfg_attr(for_speed, inline(always))]
    fn share(&mut self, earlier: Span) -> Span {
        let (value, view) = (self.store.since(self.value_start), self.store.view());
        if value.len == earlier.len && earlier.is_present() && view.text(value) == view.text(earlier) {
            self.store.truncate(value.at);
            return earlier;
        }
        value
    }

    #[inline(never)]
    fn add_container(&mut self, is_suite: bool) -> Result<(), Cause> {
        let (parent, values) = (self.store.view().get::<Container>(self.container), self.values);
        let path_bytes = usize::from(parent.path_bytes) + if is_suite { values.name.len as usize } else { 0 };
        if self.is_for(Consumer::TestRail) && is_suite && parent.depth == 0 && values.name.len == 0 {
            self.ledger.count(Cause::NamelessSuite, self.line);
        }
        self.container = self.store.add(&Container {
            name: values.name,
            hostname: values.hostname.or(parent.hostname),
            file: values.file.or(parent.file),
            source: self.ledger.source,
            parent: self.container,
            outer_suite: if parent.is_suite != 0 { self.container } else { parent.outer_suite },
            depth: parent.depth.saturating_add(is_suite.into()),
            path_bytes: path_bytes.min(MAX_SUITE_PATH_BYTES + 1) as u16,
            is_suite: is_suite.into(),
            in_nested_wrapper: parent.in_nested_wrapper | u16::from(!is_suite && self.container != NONE),
        })?;
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn add_record(&mut self, case: &Case) -> Result<(), Cause> {
        let (mut status, values) = (case.status(), &self.values);
        let mut context =
            Context { container: self.container, classname: values.classname, file: values.file, ..Context::default() };
        match self.options.identity.consumer {
            None => {}
            Some(Consumer::GitLab) => {
                let mut signs = case.children;
                signs.add(values.result_attributes);
                status = gitlab_status(signs);
                if status.is_failing() && values.system_outs > 1 {
                    self.ledger.count(Cause::RepeatedOutput, case.line);
                }
            }
            Some(Consumer::TestRail) => {
                context.automation_id =
                    if values.id_property.len > 0 { values.id_property } else { values.id_attribute };
                if self.store.view().optional(context.automation_id).is_some_and(is_blank) {
                    return Err(Cause::EmptyAutomationId);
                }
            }
        }
        if !context.is(&self.context.0) {
            if usize::from(self.store.view().get::<Container>(self.container).path_bytes) > MAX_SUITE_PATH_BYTES {
                return Err(Cause::SuitePath);
            }
            self.context = (context, self.store.add(&context)?);
        }
        self.store.reserved += INDEX_BYTES_PER_RECORD;
        self.tally.records += 1;
        self.tally.with_retries += u32::from(case.has_retries);
        self.tally.last_record = self.store.add(&Record {
            link: self.tally.last_record,
            context: self.context.1,
            name: self.values.name,
            ordinal: self.tally.records - self.records_before,
            line_low: case.line as u32,
            line_high: (case.line >> 32) as u16,
            flags: status as u8 | if case.has_retries { Record::HAS_RETRIES } else { 0 },
            traits: 1 << status as u8,
        })?;
        Ok(())
    }

    #[cold]
    fn end_property(&mut self) {
        let text = self.store.since(self.value_start);
        match self.property.stated() {
            Some(Stated::InValue(id)) => self.values.id_property = id,
            Some(Stated::InText) => {
                self.values.id_property = Span { len: trim_end(self.store.view().text(text)).len() as u32, ..text };
            }
            None => {}
        }
    }
}

impl Visitor for Collector<'_> {
    type Error = Cause;
    const SALVAGES: bool = false;

    #[cfg_attr(for_speed, inline(always))]
    fn open(&mut self, role: Role) -> Result<(), Cause> {
        match role {
            Role::Case if u64::from(self.tally.records) >= self.options.limits.max_cases => return Err(Cause::Cases),
            Role::Case | Role::Suite | Role::Wrapper => self.values = Values::default(),
            Role::Property => self.property = Property::default(),
            Role::SystemOut => self.values.system_outs = self.values.system_outs.saturating_add(1),
            _ => {}
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn attribute(&mut self, role: Role, attribute: Attribute) -> bool {
        let sign = match (role, attribute) {
            (Role::Case, Attribute::Name | Attribute::Classname) | (Role::Suite, Attribute::Name) => {
                return self.begin_value(Keep::Whole);
            }
            (Role::Case | Role::Suite, Attribute::File) => return self.begin_value(self.keep_of(Fields::FILE)),
            (Role::Suite, Attribute::Hostname) => return self.begin_value(self.keep_of(Fields::HOSTNAME)),
            _ if self.options.identity.consumer.is_none() => return false,
            (Role::Wrapper, Attribute::Name) => return self.is_for(Consumer::GitLab) && self.begin_value(Keep::Whole),
            (Role::Case, Attribute::Failure) => Children::FAILURE,
            (Role::Case, Attribute::Error) => Children::ERROR,
            (Role::Case, Attribute::Skipped) => Children::SKIPPED,
            _ if !self.is_for(Consumer::TestRail) => return false,
            (Role::Case, Attribute::AutomationId) => return self.begin_value(Keep::Whole),
            (Role::Property, Attribute::Name) => return self.begin_value(Keep::PropertyName),
            (Role::Property, Attribute::Value) => return self.begin_value(Keep::PropertyValue),
            _ => return false,
        };
        self.values.result_attributes.add(sign);
        false
    }

    #[cfg_attr(for_speed, inline(always))]
    fn value(&mut self, piece: &[u8]) -> Result<(), Cause> {
        let kept = match self.keep {
            Keep::Whole | Keep::Start => piece,
            Keep::PropertyValue => self.property.value(piece),
            Keep::PropertyName => {
                self.property.name(piece);
                &[]
            }
        };
        self.append(kept)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn value_end(&mut self, role: Role, attribute: Attribute) -> Result<(), Cause> {
        match (role, attribute) {
            (Role::Property, Attribute::Value) => self.property.value_id = self.store.since(self.value_start),
            (Role::Property, _) => {}
            // Jest repeats the title as the classname.
            (_, Attribute::Name) => self.values.name = self.share(self.values.classname),
            (_, Attribute::Classname) => self.values.classname = self.share(self.context.0.classname),
            (_, Attribute::File) => self.values.file = self.share(self.context.0.file),
            (_, Attribute::Hostname) => self.values.hostname = self.store.since(self.value_start),
            _ => self.values.id_attribute = self.store.since(self.value_start),
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn opened(&mut self, role: Role, line: u64) -> Result<(), Cause> {
        self.line = line;
        match role {
            Role::Suite | Role::Wrapper => self.add_container(role == Role::Suite)?,
            Role::Property => _ = self.begin_value(Keep::Whole),
            _ => {}
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn wants_text(&self, role: Role) -> bool {
        match self.options.identity.consumer {
            None => false,
            Some(Consumer::GitLab) => matches!(role, Role::Case | Role::Suite),
            Some(Consumer::TestRail) => role == Role::Property && self.property.is_case_field(),
        }
    }

    fn text(&mut self, role: Role, piece: &[u8]) -> Result<(), Cause> {
        if role == Role::Property {
            let id = self.property.text(piece);
            return self.append(id);
        }
        if !is_blank(piece) {
            self.ledger.mention(if role == Role::Case { Cause::TextInCase } else { Cause::TextInSuite }, self.line);
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn close(&mut self, role: Role, case: &Case) -> Result<(), Cause> {
        match role {
            Role::Case => self.add_record(case)?,
            Role::Suite | Role::Wrapper => self.container = self.store.view().get::<Container>(self.container).parent,
            Role::Property => self.end_property(),
            _ => {}
        }
        Ok(())
    }

    fn note(&mut self, problem: Problem, line: u64) -> Result<(), Cause> {
        if problem == Problem::Shape(Shape::SkippedWithFailure) {
            return self.ledger.skipped_failure(&mut self.store, self.values.classname, self.values.name, line);
        }
        self.ledger.count(problem.into(), line);
        Ok(())
    }
}
