//! Appends reports, and the remarks about the current one.

use super::source::{RemarkEntry, SourceEntry};
use super::store::{NONE, Offset, Span, Store};
use crate::audit::cause::Cause;
use crate::bytes::whole_chars;

/// The longest subject of a remark.
pub(super) const MAX_SUBJECT: usize = 200;

/// A cause that the current report has shown. It cannot be appended yet, as that may be in the middle of a string.
#[derive(Clone, Copy)]
struct Pending {
    cause: [u8; 2],
    count: u32,
    first_line: u64,
}

pub(super) struct Ledger {
    first_source: Offset,
    source: Offset,
    /// The root of the tree of names, for the run's reports and for the expected ones.
    trees: [Offset; 2],
    /// The first report that is in no tree yet.
    unindexed: Offset,
    /// The report whose name sorts last. A name after that is new, so sorted names need no tree.
    greatest: Offset,
    last_remark: Offset,
    pending: heapless::Vec<Pending, { Cause::KINDS_IN_A_REPORT }>,
}

/// FNV-1a, which only has to keep the tree of usual names shallow.
fn hash(name: &[u8]) -> u32 {
    name.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Ledger {
    /// Inlined, so that firmware builds it in place and not on its stack.
    #[inline(always)]
    pub(super) fn new() -> Self {
        let pending = heapless::Vec::new();
        Self {
            first_source: NONE,
            source: NONE,
            trees: [NONE; 2],
            unindexed: NONE,
            greatest: NONE,
            last_remark: NONE,
            pending,
        }
    }

    pub(super) fn take_first_source(&mut self) -> Offset {
        core::mem::take(&mut self.first_source)
    }

    /// The current report.
    pub(super) fn source(&self) -> Offset {
        self.source
    }

    /// Adds a report, and returns whether its name is new among those of its kind.
    pub(super) fn add_source(
        &mut self,
        store: &mut Store<'_>,
        name: &[u8],
        population: &[u8],
        flags: u16,
    ) -> Result<bool, Cause> {
        let span = store.append(name)?;
        let population =
            if name.starts_with(population) { span.head(population.len()) } else { store.append(population)? };
        let source = store.add(&SourceEntry { name: span, population, flags, ..SourceEntry::default() })?;
        match self.source {
            NONE => self.first_source = source,
            previous => store.update(previous, |previous: &mut SourceEntry| previous.next = source),
        }
        self.source = source;
        self.forget_remarks(store);
        if self.unindexed == NONE {
            self.unindexed = source;
        }
        let sorts_last = || self.greatest == NONE || name > store.view().source(self.greatest).name();
        if !cfg!(target_os = "none") && sorts_last() {
            self.greatest = source;
            return Ok(true);
        }
        let mut is_new = false;
        while let Some(entry) = store.view().linked::<SourceEntry>(self.unindexed) {
            let [run, expected] = &mut self.trees;
            let root = if entry.flags & SourceEntry::EXPECTED == 0 { run } else { expected };
            is_new = insert_name(store, root, self.unindexed, entry.name);
            self.unindexed = entry.next;
        }
        Ok(is_new)
    }

    /// Counts a cause towards the current report's one remark about it.
    pub(super) fn count(&mut self, store: &Store<'_>, cause: Cause, line: u64, times: u32) {
        let cause = cause.to_bytes();
        if let Some(pending) = self.pending.iter_mut().find(|pending| pending.cause == cause) {
            pending.count = pending.count.saturating_add(times);
        } else if self.pending.push(Pending { cause, count: 1, first_line: line }).is_err() {
            store.view().breach();
        }
    }

    pub(super) fn append_pending(&mut self, store: &mut Store<'_>) -> Result<(), Cause> {
        for index in 0..self.pending.len() {
            let Pending { cause, count, first_line } = *self.pending.get(index).ok_or(Cause::Internal)?;
            self.append(store, RemarkEntry { cause, count, line: first_line, ..RemarkEntry::default() })?;
        }
        self.pending.clear();
        Ok(())
    }

    pub(super) fn remark(
        &mut self,
        store: &mut Store<'_>,
        cause: Cause,
        subject: &[u8],
        line: u64,
        record: Offset,
    ) -> Result<(), Cause> {
        let subject: Span = store.append(whole_chars(subject, MAX_SUBJECT))?;
        self.append(
            store,
            RemarkEntry { cause: cause.to_bytes(), count: 1, line, subject, record, ..RemarkEntry::default() },
        )
    }

    fn append(&mut self, store: &mut Store<'_>, remark: RemarkEntry) -> Result<(), Cause> {
        let at = store.add(&remark)?;
        match self.last_remark {
            NONE => store.update(self.source, |source: &mut SourceEntry| source.first_remark = at),
            previous => store.update(previous, |previous: &mut RemarkEntry| previous.next = at),
        }
        self.last_remark = at;
        Ok(())
    }

    pub(super) fn forget_remarks(&mut self, store: &mut Store<'_>) {
        store.update(self.source, |source: &mut SourceEntry| source.first_remark = NONE);
        self.last_remark = NONE;
        self.pending.clear();
    }
}

/// The path follows the hash and then the name itself, so chosen names cannot make it longer than they are.
fn insert_name(store: &mut Store<'_>, root: &mut Offset, source: Offset, name: Span) -> bool {
    let hash = hash(store.view().text(name));
    store.update(source, |entry: &mut SourceEntry| entry.hash = hash);
    if *root == NONE {
        *root = source;
        return true;
    }
    let (mut at, mut depth) = (*root, 0_usize);
    loop {
        let (node, name): (SourceEntry, _) = (store.view().entry(at), store.view().text(name));
        if node.hash == hash && store.view().text(node.name) == name {
            return false;
        }
        let byte = hash.to_be_bytes().get(depth / 8).or_else(|| name.get(depth / 8 - 4)).copied().unwrap_or(0);
        let goes_right = byte >> (depth % 8) & 1 == 1;
        let [left, right] = node.branches;
        match if goes_right { right } else { left } {
            NONE => {
                let branches = if goes_right { [left, source] } else { [source, right] };
                store.update(at, |node: &mut SourceEntry| node.branches = branches);
                return true;
            }
            branch => at = branch,
        }
        depth += 1;
    }
}
