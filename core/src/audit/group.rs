//! A group of records that share an identity.

use sha2::{Digest, Sha256};

use super::identity::Consumer;
use super::key::Keys;
use super::store::{Container, Context, Record};
use super::{FailOn, Fields, Occurrences, Scope, SuiteNames};
use crate::arena::{Offset, Span};
use crate::junit::Status;

const FAILING: u8 = 1 << Status::Error as u8 | 1 << Status::Failure as u8;

/// Two or more records with one identity.
///
/// A part of the identity is `None` unless the audit's identity or scope includes it.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    keys: Keys<'a>,
    at: Offset,
    first: Record,
}

impl<'a> Group<'a> {
    #[inline]
    pub(super) fn new(keys: Keys<'a>, at: Offset) -> Self {
        Self { keys, at, first: keys.view.get(at) }
    }

    fn context(&self) -> Context {
        self.keys.view.get(self.first.context)
    }

    fn container(&self) -> Container {
        self.keys.view.get(self.context().container)
    }

    #[inline]
    fn field(&self, field: Fields, span: impl FnOnce() -> Span) -> Option<&'a [u8]> {
        self.keys.has(field).then(|| self.keys.view.text(span()))
    }

    fn statuses(&self) -> u8 {
        self.first.traits & 0xF
    }

    fn is_gitlab(&self) -> bool {
        self.keys.options.identity.consumer == Some(Consumer::GitLab)
    }

    /// The report or directory that the records are in.
    pub fn source(&self) -> Option<&'a [u8]> {
        (self.keys.options.scope != Scope::All).then(|| self.keys.view.text(self.keys.population(&self.container())))
    }

    /// The names of the enclosing suites.
    pub fn suites(&self) -> Option<SuiteNames<'a>> {
        self.keys.has(Fields::SUITES).then(|| SuiteNames::new(self.keys.view, self.context().container))
    }

    /// The name of the nearest suite.
    pub fn suite(&self) -> Option<&'a [u8]> {
        self.field(Fields::SUITE, || self.keys.nearest_suite(&self.container()))
    }

    /// See [`Fields::HOSTNAME`].
    pub fn hostname(&self) -> Option<&'a [u8]> {
        self.field(Fields::HOSTNAME, || self.container().hostname)
    }

    /// See [`Fields::FILE`].
    pub fn file(&self) -> Option<&'a [u8]> {
        self.field(Fields::FILE, || self.keys.file(&self.context()))
    }

    /// The records' `classname`.
    pub fn classname(&self) -> Option<&'a [u8]> {
        self.field(Fields::CLASSNAME, || self.context().classname)
    }

    /// The records' `name`.
    pub fn name(&self) -> Option<&'a [u8]> {
        self.field(Fields::NAME, || self.first.name)
    }

    /// GitLab's or TestRail's key, in parts to be joined with nothing between them.
    pub fn consumer_key(&self) -> Option<[&'a [u8]; 5]> {
        self.keys.options.identity.consumer.map(|consumer| consumer.key(self.keys.view, &self.first))
    }

    /// The SHA-256 of the consumer's key.
    pub fn consumer_key_sha256(&self) -> Option<[u8; 32]> {
        self.consumer_key().map(|parts| parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize().into())
    }

    /// The status that GitLab files the records under.
    pub fn outcome(&self) -> Option<Status> {
        self.is_gitlab().then(|| self.first.status())
    }

    /// `CONFLICTING_OUTCOMES`, or `DUPLICATE_IDENTITY` if the records have one status.
    pub fn code(&self) -> &'static str {
        if self.has_conflict() { "CONFLICTING_OUTCOMES" } else { "DUPLICATE_IDENTITY" }
    }

    /// The statuses among the records, in order.
    pub fn outcomes(&self) -> impl Iterator<Item = Status> + use<> {
        let outcomes = self.statuses();
        Status::ALL.into_iter().filter(move |&status| outcomes & 1 << status as u8 != 0)
    }

    /// Whether the records have more than one status.
    pub fn has_conflict(&self) -> bool {
        !self.statuses().is_power_of_two()
    }

    /// Whether a failure or an error stands beside a pass or a skip.
    pub fn could_hide_failure(&self) -> bool {
        self.statuses() & FAILING != 0 && self.statuses() & !FAILING != 0
    }

    /// Whether it counts as hiding a failure for [`FailOn`] and for excuses. Under GitLab, one failure replaces another.
    pub fn counts_as_hiding(&self) -> bool {
        self.could_hide_failure() || self.outcome().is_some_and(Status::is_failing)
    }

    /// See [`Results::excuse_groups`](super::Results::excuse_groups).
    pub fn is_excused(&self) -> bool {
        self.first.flags & Record::EXCUSED != 0
    }

    /// Whether it makes the verdict [`Issues`](super::Verdict::Issues).
    pub fn fails_audit(&self) -> bool {
        let picked = match self.keys.options.fail_on {
            FailOn::Any => true,
            FailOn::Conflict => self.has_conflict() || self.counts_as_hiding(),
            FailOn::Hidden => self.counts_as_hiding(),
        };
        picked && !self.is_excused()
    }

    /// What varies among the records.
    pub fn differs_by(&self) -> Differences {
        Differences::from_traits(self.first.traits)
    }

    /// The records, in input order.
    pub fn occurrences(&self) -> Occurrences<'a> {
        Occurrences::new(self.keys.view, self.at, self.is_gitlab())
    }
}

/// Which values vary among the records of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Differences {
    /// The report.
    pub source: bool,
    /// The names of the enclosing suites.
    pub suites: bool,
    /// See [`Fields::HOSTNAME`].
    pub hostname: bool,
    /// See [`Fields::FILE`].
    pub file: bool,
}

impl Differences {
    fn from_traits(traits: u8) -> Self {
        let has = |bit: u8| traits & 0x10 << bit != 0;
        Self { source: has(0), suites: has(1), hostname: has(2), file: has(3) }
    }

    pub(super) fn to_traits(self) -> u8 {
        (u8::from(self.source) | u8::from(self.suites) << 1 | u8::from(self.hostname) << 2 | u8::from(self.file) << 3)
            << 4
    }

    /// Their names in results.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [(self.source, "source"), (self.suites, "suites"), (self.hostname, "hostname"), (self.file, "file")];
        all.into_iter().filter_map(|(differs, name)| differs.then_some(name))
    }
}
