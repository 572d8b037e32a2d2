//! A stored case, and its values.

use core::cmp::Ordering;

use super::entries::{Case, Container, Context};
use super::source::Source;
use super::store::{NONE, Offset, Store, View};
use super::suite_names::SuiteNames;
use crate::audit::options::identity::Field;
use crate::junit::Status;

/// The value of a [`Field`]. An absent one is empty.
#[derive(Clone, PartialEq)]
pub(in crate::audit) enum Value<'a> {
    Text(&'a [u8]),
    Names(SuiteNames<'a>),
}

impl Value<'_> {
    /// Bytewise, for two values of one field.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) if core::ptr::eq(a, b) => Ordering::Equal,
            (Self::Text(a), Self::Text(b)) => match (a.first_chunk(), b.first_chunk()) {
                // Most names differ early, and then no call is needed.
                (Some(&x), Some(&y)) if cfg!(for_speed) && x != y => {
                    u128::from_be_bytes(x).cmp(&u128::from_be_bytes(y))
                }
                _ => a.cmp(b),
            },
            (Self::Names(a), Self::Names(b)) => a.compare(b),
            (Self::Text(_), Self::Names(_)) => Ordering::Less,
            (Self::Names(_), Self::Text(_)) => Ordering::Greater,
        }
    }
}

/// What holds a field. Records that share the holder share the value, so it need not be read again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::audit) enum Holder {
    Container,
    Context,
    Record,
}

impl Holder {
    #[inline(always)]
    pub(in crate::audit) fn of(field: Field) -> Self {
        match field {
            Field::Suites | Field::Suite | Field::Hostname => Self::Container,
            Field::File | Field::Classname => Self::Context,
            Field::Name => Self::Record,
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::audit) struct Record<'a> {
    view: View<'a>,
    at: Offset,
    case: &'a Case,
}

impl<'a> View<'a> {
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(not(for_speed), inline(never))]
    pub(in crate::audit) fn record(self, at: Offset) -> Record<'a> {
        Record { view: self, at, case: self.packed(at, &Case::FILLER) }
    }

    /// The record that a link leads to, if any.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn linked_record(self, at: Offset) -> Option<Record<'a>> {
        (at != NONE).then(|| self.record(at))
    }
}

impl<'a> Record<'a> {
    #[cfg_attr(for_speed, inline(always))]
    fn context(&self) -> Context {
        self.view.entry(self.case.context)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn container(&self) -> Container {
        self.view.entry(self.context().container)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn get(&self, field: Field) -> Value<'a> {
        let span = match field {
            Field::Suites => return Value::Names(self.suites()),
            Field::Suite => match self.container() {
                suite if suite.is_suite != 0 => suite.name,
                wrapper => self.view.linked::<Container>(wrapper.outer_suite).unwrap_or_default().name,
            },
            Field::Hostname => self.container().hostname,
            Field::File if self.context().file.is_present() => self.context().file,
            Field::File => self.container().file,
            Field::Classname => self.context().classname,
            Field::Name => self.case.name,
        };
        Value::Text(self.view.text(span))
    }

    /// [`Self::get`] for a field that is one string.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn text(&self, field: Field) -> &'a [u8] {
        self.view.sure(if let Value::Text(text) = self.get(field) { Some(text) } else { None })
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn suites(&self) -> SuiteNames<'a> {
        SuiteNames::new(self.view, self.context().container)
    }

    /// Its own place, or that of its context or container.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn place_of(&self, holder: Holder) -> Offset {
        match holder {
            Holder::Container => self.context().container,
            Holder::Context => self.case.context,
            Holder::Record => self.at,
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn at(&self) -> Offset {
        self.at
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn source(&self) -> Source<'a> {
        self.view.source(self.container().source)
    }

    /// Its `classname` and `name`, for a consumer that tells an absent one from an empty one.
    pub(in crate::audit) fn written_names(&self) -> [Option<&'a [u8]>; 2] {
        [self.view.optional(self.context().classname), self.view.optional(self.case.name)]
    }

    /// The name of the element directly around it, suite or not.
    pub(in crate::audit) fn parent_name(&self) -> Option<&'a [u8]> {
        self.view.optional(self.container().name)
    }

    pub(in crate::audit) fn is_in_nested_wrapper(&self) -> bool {
        self.container().in_nested_wrapper != 0
    }

    pub(in crate::audit) fn stated_key(&self) -> Option<&'a [u8]> {
        self.view.optional(self.context().stated_key)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn status(&self) -> Status {
        match self.case.flags & 3 {
            0 => Status::Error,
            1 => Status::Failure,
            2 => Status::Passed,
            _ => Status::Skipped,
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn line(&self) -> u64 {
        u64::from(self.case.line_high) << 32 | u64::from(self.case.line_low)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn ordinal(&self) -> u32 {
        self.case.ordinal
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn has_retries(&self) -> bool {
        self.case.flags & Case::HAS_RETRIES != 0
    }

    /// Until the records are linked, the previous one. Then the next with its identity.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn link(&self) -> Offset {
        self.case.link
    }

    /// At first, the bit of its status. Linking adds to it.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn traits(&self) -> u8 {
        self.case.traits
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn is_marked(&self) -> bool {
        self.case.flags & Case::MARKED != 0
    }
}

impl Store<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn link(&mut self, record: Offset, next: Offset, traits: u8) {
        self.update(record, |case: &mut Case| {
            case.link = next;
            case.traits = traits;
        });
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn mark(&mut self, record: Offset, is_marked: bool) {
        let mark = if is_marked { Case::MARKED } else { 0 };
        self.update(record, |case: &mut Case| case.flags = case.flags & !Case::MARKED | mark);
    }
}
