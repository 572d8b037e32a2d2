//! The one representation of an identity: a record, seen through a [`Keying`].

use sha2::{Digest, Sha256};

use super::rules::{KeyParts, Rules};
use crate::audit::options::identity::{Field, Identity};
use crate::audit::options::{Options, Scope};
use crate::audit::records::record::{Holder, Record, Value};
use crate::audit::records::store::{NONE, Offset, View};
use crate::audit::records::suite_names::SuiteNames;
use crate::junit::Status;

/// Which parts of a record make its key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::audit) struct Keying {
    identity: Identity,
    by_population: bool,
    by_outcome: bool,
}

impl Keying {
    /// The key by which records collide.
    pub(in crate::audit) fn of_groups(options: &Options) -> Self {
        let by_outcome = options.identity.consumer().is_some_and(|consumer| consumer.rules().separates_outcomes());
        Self { identity: options.identity, by_population: options.scope != Scope::All, by_outcome }
    }

    /// The key of a test, wherever it ran and however it ended.
    pub(in crate::audit) fn of_tests(options: &Options) -> Self {
        Self { identity: options.identity, by_population: false, by_outcome: false }
    }

    /// Whether `field` is part of the key, and `holder` holds it. A plain loop over [`Field::ALL`] with this test is
    /// unrolled and folded, where a filtered iterator is not.
    #[inline(always)]
    pub(super) fn takes_from(self, holder: Holder, field: Field) -> bool {
        Holder::of(field) == holder && self.identity.has(field)
    }

    #[inline(always)]
    pub(in crate::audit) fn rules(self) -> Option<&'static dyn Rules> {
        self.identity.consumer().map(|consumer| consumer.rules())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn population<'a>(self, record: &Record<'a>) -> Option<&'a [u8]> {
        self.by_population.then(|| record.source().population())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn outcome(self, record: &Record<'_>) -> Option<Status> {
        self.by_outcome.then(|| record.status())
    }
}

/// A part of a [`Key`].
#[derive(PartialEq)]
pub(in crate::audit) enum Part<'a> {
    Joined(KeyParts<'a>),
    Outcome(Status),
    Field(Field, Value<'a>),
    Population(&'a [u8]),
}

pub(in crate::audit) fn sha256(parts: KeyParts<'_>) -> [u8; 32] {
    parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

/// The identity of a group, of a missing test, or of the record that a finding is about.
///
/// A part is `None` unless the audit's identity or scope includes it.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    view: View<'a>,
    keying: Keying,
    record: Offset,
    /// For an expected record, a report of the population that lacks it.
    lacked_by: Offset,
}

impl<'a> Key<'a> {
    #[inline]
    pub(in crate::audit) fn new(view: View<'a>, keying: Keying, record: Offset) -> Self {
        Self { view, keying, record, lacked_by: NONE }
    }

    pub(in crate::audit) fn lacked_by(self, source: Offset) -> Self {
        Self { lacked_by: source, ..self }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn record(&self) -> Record<'a> {
        self.view.record(self.record)
    }

    pub(in crate::audit) fn view(&self) -> View<'a> {
        self.view
    }

    #[inline(always)]
    pub(in crate::audit) fn rules(&self) -> Option<&'static dyn Rules> {
        self.keying.rules()
    }

    /// Shows `visit` its parts, in the order in which results show them.
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn visit_parts(&self, mut visit: impl FnMut(Part<'a>)) {
        if let Some(parts) = self.consumer_key() {
            visit(Part::Joined(parts));
        }
        if let Some(outcome) = self.outcome() {
            visit(Part::Outcome(outcome));
        }
        let record = self.record();
        for &field in &Field::SHOWN {
            if self.has(field) {
                visit(Part::Field(field, record.get(field)));
            }
        }
        if let Some(source) = self.source() {
            visit(Part::Population(source));
        }
    }

    fn parts(&self) -> heapless::Vec<Part<'a>, { Field::ALL.len() + 3 }> {
        let mut parts = heapless::Vec::new();
        self.visit_parts(|part| self.view.sure(parts.push(part).ok()));
        parts
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn has(&self, field: Field) -> bool {
        self.keying.identity.has(field)
    }

    fn text(&self, field: Field) -> Option<&'a [u8]> {
        self.has(field).then(|| self.record().text(field))
    }

    /// The report or directory that it belongs to.
    #[inline]
    pub fn source(&self) -> Option<&'a [u8]> {
        match self.lacked_by {
            NONE => self.keying.population(&self.record()),
            source => Some(self.view.source(source).population()),
        }
    }

    /// The names of the enclosing suites.
    pub fn suites(&self) -> Option<SuiteNames<'a>> {
        self.has(Field::Suites).then(|| self.record().suites())
    }

    /// The name of the nearest suite.
    pub fn suite(&self) -> Option<&'a [u8]> {
        self.text(Field::Suite)
    }

    /// See [`Fields::HOSTNAME`](crate::audit::Fields::HOSTNAME).
    pub fn hostname(&self) -> Option<&'a [u8]> {
        self.text(Field::Hostname)
    }

    /// See [`Fields::FILE`](crate::audit::Fields::FILE).
    pub fn file(&self) -> Option<&'a [u8]> {
        self.text(Field::File)
    }

    /// The `classname`.
    pub fn classname(&self) -> Option<&'a [u8]> {
        self.text(Field::Classname)
    }

    /// The `name`.
    pub fn name(&self) -> Option<&'a [u8]> {
        self.text(Field::Name)
    }

    /// GitLab's or TestRail's key, in parts to be joined with nothing between them.
    #[inline(always)]
    pub fn consumer_key(&self) -> Option<[&'a [u8]; 5]> {
        self.keying.rules().map(|rules| rules.key(self.record()))
    }

    /// The SHA-256 of the consumer's key.
    pub fn consumer_key_sha256(&self) -> Option<[u8; 32]> {
        self.consumer_key().map(sha256)
    }

    /// The status that GitLab files it under. A missing test has none.
    #[inline]
    pub fn outcome(&self) -> Option<Status> {
        self.keying.outcome(&self.record())
    }
}

impl PartialEq for Key<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Key<'_> {}
