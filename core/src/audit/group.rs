//! A group of records that share an identity, and each record in it.

use sha2::{Digest, Sha256};

use super::identity::Consumer;
use super::key::Keys;
use super::store::{Container, Context, Record, Source};
use super::{FailOn, Fields, Scope};
use crate::arena::{NONE, Offset, Span, View};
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
        let mut all = Occurrences { view: self.keys.view, at: self.at, kept: None };
        if self.is_gitlab() {
            // The last one read wins, and GitLab reads a suite's own cases before those of the suites inside it.
            let read = all.clone().filter(|occurrence| occurrence.container.in_nested_wrapper == 0);
            all.kept = Some(
                read.map(|occurrence| (occurrence.context.container, occurrence.at)).max().map_or(NONE, |last| last.1),
            );
        }
        all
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

/// The records of a [`Group`].
#[derive(Clone)]
pub struct Occurrences<'a> {
    view: View<'a>,
    at: Offset,
    kept: Option<Offset>,
}

impl<'a> Iterator for Occurrences<'a> {
    type Item = Occurrence<'a>;

    #[inline]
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

/// The names of a record's enclosing `testsuite` elements, outermost first.
#[derive(Clone)]
pub struct SuiteNames<'a> {
    view: View<'a>,
    innermost: Offset,
    /// How many names have been loaded, and how many there are.
    loaded: u16,
    depth: u16,
    /// Suites link outwards, so names are loaded a few for each walk. The next is last.
    window: heapless::Vec<Span, 16>,
}

impl<'a> SuiteNames<'a> {
    #[inline]
    pub(super) fn new(view: View<'a>, at: Offset) -> Self {
        let container: Container = view.get(at);
        let innermost = if container.is_suite != 0 { at } else { container.outer_suite };
        Self { view, innermost, loaded: 0, depth: container.depth, window: heapless::Vec::new() }
    }
}

impl<'a> Iterator for SuiteNames<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        if self.window.is_empty() && self.loaded < self.depth {
            let (before, mut at) = (self.loaded, self.innermost);
            self.loaded = self.depth.min(before.saturating_add(self.window.capacity() as u16));
            while let Some(suite) = self.view.entry::<Container>(at).filter(|suite| suite.depth > before) {
                if suite.depth <= self.loaded {
                    let _ = self.window.push(suite.name);
                }
                at = suite.outer_suite;
            }
        }
        self.window.pop().map(|name| self.view.text(name))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = usize::from(self.depth.saturating_sub(self.loaded)) + self.window.len();
        (left, Some(left))
    }
}

impl ExactSizeIterator for SuiteNames<'_> {}
