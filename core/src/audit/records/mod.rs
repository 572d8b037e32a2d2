//! The one way to add records: from XML, from expected reports, and from a harness's own cases.
//!
//! Only this module knows how entries lie in the block. Others read them as a `Record`, a `Source` or a `Remark`.

mod entries;
mod ledger;
pub(super) mod record;
pub(super) mod source;
pub(super) mod store;
pub(super) mod suite_names;
mod text;

use entries::{Case, Container, Context};
use ledger::{Ledger, MAX_SUBJECT};
use source::{Facts, RemarkEntry, SourceEntry, State};
use store::{NONE, Offset, Span, Store, View};
use suite_names::SuiteNames;
use text::Text;

use super::cause::Cause;
use super::options::identity::Field;
use super::options::limits::MAX_SUITE_PATH_BYTES;
use super::options::{CHECKS, Options};
use crate::junit::Status;

/// Kept free, so that a full block can still say which report filled it.
pub(super) const HEADROOM: usize = size_of::<RemarkEntry>() + MAX_SUBJECT;
/// Kept free for each record: one and a half slots of the table, and half a place in the list of groups.
const INDEX_BYTES: usize = 8;
/// The same for an expected record: two slots, a place in each of two lists, and room to sort and list it as missing.
const EXPECTED_INDEX_BYTES: usize = 36;
/// The same for a report: a place in the list of populations, and room to sort it.
const SOURCE_INDEX_BYTES: usize = 8;
/// The most that a case takes beside its strings.
pub(super) const CASE_BYTES: usize = size_of::<Case>() + size_of::<Context>() + INDEX_BYTES;

/// A value of the suite or case that is being described.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Name,
    Classname,
    File,
    Hostname,
}

#[derive(Clone, Copy, Default)]
struct Draft {
    name: Span,
    classname: Span,
    file: Span,
    hostname: Span,
    stated_key: Span,
}

impl Draft {
    /// Where a label goes, and an earlier string that it is likely to repeat.
    #[cfg_attr(for_speed, inline(always))]
    fn place_of(&mut self, label: Label, latest: &Context) -> (&mut Span, Span) {
        match label {
            // Jest repeats the title as the classname.
            Label::Name => (&mut self.name, self.classname),
            Label::Classname => (&mut self.classname, latest.classname),
            Label::File => (&mut self.file, latest.file),
            Label::Hostname => (&mut self.hostname, Span::default()),
        }
    }
}

/// The records of the run, or the expected ones. Each links to the one before.
#[derive(Clone, Copy, Default)]
pub(super) struct Chain {
    pub(super) last: Offset,
    pub(super) len: u32,
    pub(super) with_retries: u32,
}

/// What kind of report it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Kind {
    pub(super) is_expected: bool,
    pub(super) is_from_harness: bool,
}

/// What to return to if the current report proves invalid.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    end: Offset,
    reserved: usize,
    chain: Chain,
}

/// The records, once no more can be added.
pub(super) struct Sealed<'b> {
    pub(super) store: Store<'b>,
    /// At least what was kept free.
    pub(super) spare: &'b mut [u8],
    pub(super) first_source: Offset,
    pub(super) run: Chain,
    pub(super) expected: Chain,
}

pub(super) struct Records<'b> {
    store: Store<'b>,
    ledger: Ledger,
    options: Options,
    /// The chain that the current report adds to, and the other one.
    chain: Chain,
    other_chain: Chain,
    is_expected: bool,
    checkpoint: Checkpoint,
    container: Offset,
    /// The latest context, and where it is.
    context: (Context, Offset),
    draft: Draft,
    text: Text,
}

impl<'b> Records<'b> {
    #[inline(always)]
    pub(super) fn new(memory: &'b mut [u8], options: Options) -> Self {
        Self {
            store: Store::new(memory, HEADROOM),
            ledger: Ledger::new(),
            options,
            chain: Chain::default(),
            other_chain: Chain::default(),
            is_expected: false,
            checkpoint: Checkpoint::default(),
            container: NONE,
            context: Default::default(),
            draft: Draft::default(),
            text: Text::new(options.limits.max_identity_chars),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn view(&self) -> View<'_> {
        self.store.view()
    }

    /// Begins a report, and returns whether its name is new.
    pub(super) fn begin_source(&mut self, name: &[u8], population: &[u8], kind: Kind) -> Result<bool, Cause> {
        let flag = |flag, is_set| if is_set { flag } else { 0 };
        let flags =
            flag(SourceEntry::EXPECTED, kind.is_expected) | flag(SourceEntry::FROM_HARNESS, kind.is_from_harness);
        self.store.set_reserved(self.store.reserved() + SOURCE_INDEX_BYTES);
        let is_new = self.ledger.add_source(&mut self.store, name, population, flags)?;
        self.turn_to(kind.is_expected);
        self.checkpoint = Checkpoint { end: self.store.end(), reserved: self.store.reserved(), chain: self.chain };
        self.container = NONE;
        self.context = Default::default();
        Ok(is_new)
    }

    fn turn_to(&mut self, is_expected: bool) {
        if CHECKS && core::mem::replace(&mut self.is_expected, is_expected) != is_expected {
            core::mem::swap(&mut self.chain, &mut self.other_chain);
        }
    }

    /// Ends the current report as valid.
    pub(super) fn accept(&mut self, bytes: u64, facts: Facts) -> Result<(), Cause> {
        self.ledger.append_pending(&mut self.store)?;
        let (last_record, cases) = (self.chain.last, self.chain.len - self.checkpoint.chain.len);
        self.store.update(self.ledger.source(), |source: &mut SourceEntry| {
            source.bytes = bytes;
            source.facts = facts;
            source.last_record = last_record;
            source.cases = cases;
            source.state = State::Parsed as u16;
        });
        Ok(())
    }

    /// Takes back all that the current report has added, and gives it a `state` and the reason for that.
    ///
    /// # Errors
    /// There is no room even for the reason.
    pub(super) fn rollback(&mut self, state: State, cause: Cause, subject: &[u8], line: u64) -> Result<(), Cause> {
        if self.store.view().source(self.ledger.source()).state() != State::Invalid {
            self.store.truncate(self.checkpoint.end);
            self.chain = self.checkpoint.chain;
            self.ledger.forget_remarks(&mut self.store);
            self.store.update(self.ledger.source(), |source: &mut SourceEntry| source.state = state as u16);
        }
        self.store.set_reserved(self.checkpoint.reserved - HEADROOM);
        let remarked = self.ledger.remark(&mut self.store, cause, subject, line, NONE);
        self.store.set_reserved(self.checkpoint.reserved);
        remarked
    }

    /// Counts a cause towards the current report's one remark about it.
    pub(super) fn count(&mut self, cause: Cause, line: u64) {
        self.ledger.count(&self.store, cause, line, 1);
    }

    /// The same for a cause that cannot be counted, because chunks would divide it.
    pub(super) fn mention(&mut self, cause: Cause, line: u64) {
        self.ledger.count(&self.store, cause, line, 0);
    }

    /// Gives the case that was added last a remark of its own.
    pub(super) fn remark_on_case(&mut self, cause: Cause, line: u64) -> Result<(), Cause> {
        self.ledger.remark(&mut self.store, cause, &[], line, self.chain.last)
    }

    /// Begins to describe a container. Its labels follow, and then [`Self::open_container`].
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn begin_container(&mut self) {
        self.draft = Draft::default();
    }

    /// The same for a case, which ends with [`Self::add_case`].
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn begin_case(&mut self) -> Result<(), Cause> {
        self.draft = Draft::default();
        if u64::from(self.chain.len) < self.options.limits.max_cases { Ok(()) } else { Err(Cause::Cases) }
    }

    /// Begins a string, which is a label or else a key that a case states.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn begin_text(&mut self, label: Option<Label>) {
        let is_whole = match label {
            Some(Label::File) => self.options.identity.has(Field::File),
            Some(Label::Hostname) => self.options.identity.has(Field::Hostname),
            _ => true,
        };
        self.text.begin(&self.store, is_whole);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn extend_text(&mut self, piece: &[u8]) -> Result<(), Cause> {
        self.text.extend(&mut self.store, piece)
    }

    pub(super) fn end_text(&mut self) -> Span {
        self.text.end(&mut self.store, Span::default())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end_label(&mut self, label: Label) {
        let (place, earlier) = self.draft.place_of(label, &self.context.0);
        *place = self.text.end(&mut self.store, earlier);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn set_label(&mut self, label: Label, text: &[u8]) -> Result<(), Cause> {
        if !self.text.is_short(text) {
            return self.set_long_label(label, text);
        }
        let (place, earlier) = self.draft.place_of(label, &self.context.0);
        *place = text::add_short(&mut self.store, text, earlier)?;
        Ok(())
    }

    #[cold]
    fn set_long_label(&mut self, label: Label, text: &[u8]) -> Result<(), Cause> {
        self.begin_text(Some(label));
        self.extend_text(text)?;
        self.end_label(label);
        Ok(())
    }

    /// Whether the container or case that is being described has a name that is not empty.
    pub(super) fn has_name(&self) -> bool {
        self.draft.name.len() > 0
    }

    pub(super) fn state_key(&mut self, key: Span) {
        self.draft.stated_key = key;
    }

    /// The names of the open suites.
    pub(super) fn suites(&self) -> SuiteNames<'_> {
        SuiteNames::new(self.store.view(), self.container)
    }

    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn open_container(&mut self, is_suite: bool) -> Result<(), Cause> {
        let (parent, draft) = (self.store.view().linked::<Container>(self.container).unwrap_or_default(), self.draft);
        let path_bytes = usize::from(parent.path_bytes) + if is_suite { draft.name.len() } else { 0 };
        self.container = self.store.add(&Container {
            name: draft.name,
            hostname: draft.hostname.or(parent.hostname),
            file: draft.file.or(parent.file),
            source: self.ledger.source(),
            parent: self.container,
            outer_suite: if parent.is_suite != 0 { self.container } else { parent.outer_suite },
            depth: parent.depth.saturating_add(is_suite.into()),
            path_bytes: path_bytes.min(MAX_SUITE_PATH_BYTES + 1) as u16,
            is_suite: is_suite.into(),
            in_nested_wrapper: parent.in_nested_wrapper | u16::from(!is_suite && self.container != NONE),
        })?;
        Ok(())
    }

    pub(super) fn close_container(&mut self) {
        self.container = self.store.view().entry::<Container>(self.container).parent;
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn add_case(&mut self, status: Status, line: u64, has_retries: bool) -> Result<(), Cause> {
        let Draft { name, classname, file, stated_key, .. } = self.draft;
        let context = Context { container: self.container, classname, file, stated_key };
        if !context.is(&self.context.0) {
            if usize::from(self.store.view().entry::<Container>(self.container).path_bytes) > MAX_SUITE_PATH_BYTES {
                return Err(Cause::SuitePath);
            }
            self.context = (context, self.store.add(&context)?);
        }
        let index_bytes = if self.is_expected { EXPECTED_INDEX_BYTES } else { INDEX_BYTES };
        self.store.set_reserved(self.store.reserved() + index_bytes);
        self.chain.len += 1;
        self.chain.with_retries += u32::from(has_retries);
        self.chain.last = self.store.add(&Case {
            link: self.chain.last,
            context: self.context.1,
            name,
            ordinal: self.chain.len - self.checkpoint.chain.len,
            line_low: line as u32,
            line_high: (line >> 32) as u16,
            flags: status as u8 | if has_retries { Case::HAS_RETRIES } else { 0 },
            traits: 1 << status as u8,
        })?;
        Ok(())
    }

    /// Hands the records over, and is left empty.
    pub(super) fn seal(&mut self) -> Sealed<'b> {
        self.turn_to(false);
        let mut store = core::mem::take(&mut self.store);
        Sealed {
            spare: store.take_spare(),
            store,
            first_source: self.ledger.take_first_source(),
            run: core::mem::take(&mut self.chain),
            expected: core::mem::take(&mut self.other_chain),
        }
    }
}
