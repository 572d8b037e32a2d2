//! What an audit is asked to do, and how much memory that takes.

use super::Identity;
use super::store::{Context, HEADROOM, Record};
use super::table::INDEX_BYTES_PER_RECORD;
use crate::xml::Tokenizer;

/// Which records are compared with each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// All of them.
    #[default]
    All,
    /// Those of one report.
    File,
    /// Those of one directory; see [`Origin::directory`](super::Origin::directory).
    Dir,
}

impl Scope {
    /// Its name in results.
    pub const fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::File => "file",
            Self::Dir => "dir",
        }
    }
}

/// Which groups make the verdict [`Issues`](super::Verdict::Issues).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailOn {
    /// Every group.
    #[default]
    Any,
    /// Groups with different outcomes, and those that could hide a failure.
    Conflict,
    /// Only groups that could hide a failure.
    Hidden,
}

impl FailOn {
    /// Its name in results.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Conflict => "conflict",
            Self::Hidden => "hidden",
        }
    }
}

/// Bounds on the input. Input exactly at a limit is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes in one report.
    pub max_file_bytes: u64,
    /// Bytes in all reports, invalid ones too.
    pub max_total_bytes: u64,
    /// Records in all valid reports.
    pub max_cases: u64,
    /// Reports.
    pub max_files: u64,
    /// Nesting of elements; the root has depth 1. At most [`Self::DEEPEST`].
    pub max_depth: u32,
    /// Characters in one component of an identity.
    pub max_identity_chars: u32,
    /// Bytes of the block that are used. At most [`Self::LARGEST_BLOCK`].
    pub max_memory: u64,
}

impl Limits {
    /// Well above what real projects bring.
    pub const DEFAULT: Self = Self {
        max_file_bytes: 16 << 30,
        max_total_bytes: 256 << 30,
        max_cases: 20_000_000,
        max_files: 200_000,
        max_depth: 64,
        max_identity_chars: 65_536,
        max_memory: 3 << 30,
    };
    /// For untrusted input.
    pub const TIGHT: Self = Self {
        max_file_bytes: 32 << 20,
        max_total_bytes: 128 << 20,
        max_cases: 200_000,
        max_files: 1_000,
        max_identity_chars: 4_096,
        ..Self::DEFAULT
    };
    /// The highest `max_depth` that has an effect.
    pub const DEEPEST: u32 = 4096;
    /// The highest `max_memory` that has an effect: places in the block are 32-bit numbers.
    pub const LARGEST_BLOCK: u64 = u32::MAX as u64;
}

/// The settings of an audit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What makes two records the same test.
    pub identity: Identity,
    /// Which records are compared.
    pub scope: Scope,
    /// Which groups fail the audit.
    pub fail_on: FailOn,
    /// Refuse what would otherwise be read with a note, and stop at the first invalid report.
    pub strict: bool,
    /// Bounds on the input.
    pub limits: Limits,
    /// Seeds the hash, and never shows in a result. Make it random for untrusted input, or names chosen to collide
    /// can slow the audit.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            identity: Identity::CLASS_NAME,
            scope: Scope::All,
            fail_on: FailOn::Any,
            strict: false,
            limits: Limits::DEFAULT,
            seed: 0,
        }
    }
}

/// The tokenizer gets this fraction of the block, within its own least and most.
const SCRATCH_SHARE: usize = 16;

impl Options {
    /// The smallest block that [`Audit::new`](super::Audit::new) takes.
    pub const MIN_BLOCK: usize = 2048;

    /// Strict reading with the tight limits.
    pub fn strict() -> Self {
        Self { strict: true, limits: Limits::TIGHT, ..Self::default() }
    }

    /// A block size that holds `cases` records.
    ///
    /// `bytes_per_case` is the mean length of a case's name, plus that of its `classname`, `file` and automation id
    /// where they differ from the previous case's. Count each report, suite and finding as two more cases.
    pub fn block_size(&self, cases: usize, bytes_per_case: usize) -> usize {
        let per_case =
            bytes_per_case.saturating_add(size_of::<Record>() + size_of::<Context>() + INDEX_BYTES_PER_RECORD);
        let store = cases.saturating_mul(per_case).saturating_add(HEADROOM + Self::MIN_BLOCK);
        let scratch = (store / (SCRATCH_SHARE - 1) + 1).min(self.tokenizer_size(usize::MAX));
        store.saturating_add(scratch).saturating_add(self.max_depth() as usize)
    }

    pub(super) fn max_depth(&self) -> u32 {
        self.limits.max_depth.min(Limits::DEEPEST)
    }

    /// How many bytes at the start of a block of this size are the parser's, which touches few of them. Records fill
    /// the block from there on.
    pub fn scratch_size(&self, block: usize) -> usize {
        self.frames_size(block) + self.tokenizer_size(block)
    }

    pub(super) fn frames_size(&self, block: usize) -> usize {
        (self.max_depth() as usize).min(block / 8)
    }

    pub(super) fn tokenizer_size(&self, block: usize) -> usize {
        (block / SCRATCH_SHARE).min(Tokenizer::scratch_size(self.max_depth())).max(Tokenizer::MIN_SCRATCH)
    }
}
