//! The rule for a failure's place: ranks each mention of a file, and keeps the best few. `docs/locations.md` states it.

use super::frame::{self, Standing};
use super::kind::{self, Likeness};
use super::reference::Position;
use crate::bytes::head;
use crate::diagnose::candidate::Candidate;
use crate::diagnose::limits::{MAX_CANDIDATES, MAX_PATH_BYTES};
use crate::diagnose::path;
use crate::diagnose::subject::Clues;
use crate::diagnose::text::excerpt::Excerpt;
use crate::diagnose::text::words::mentions;

const MAX_PACKAGE_BYTES: usize = 255;

/// A file that an attribute, a name or the text gives.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mention<'a> {
    pub(crate) path: &'a [u8],
    /// The qualified function of a frame that gives only a file's name.
    pub(crate) function: &'a [u8],
    pub(crate) position: Position,
    pub(crate) standing: Standing,
    pub(crate) is_in_text: bool,
    /// It stands alone at the top of the text, where some runners give the test's declaration.
    pub(crate) heads_text: bool,
}

/// Greater is better, and each field counts only among equals in those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// An attribute gives it as the test's file.
    is_declared: bool,
    /// It is named like a test, and like this test's class or suite.
    is_own: bool,
    is_not_quoted: bool,
    likeness: Likeness,
    /// Other absolute paths outside the root may be those of a dependency.
    is_in_project: bool,
    is_named: bool,
    standing: Standing,
    is_spelled_as_declared: bool,
    is_in_text: bool,
    /// The file's distance from the end of the stack that is preferred, negated.
    order: i32,
}

struct Slot<'b> {
    path: Excerpt<'b>,
    package: Excerpt<'b>,
    position: Position,
    is_exact: bool,
    rank: Rank,
}

impl Slot<'_> {
    fn candidate(&self) -> Candidate<'_> {
        let Position { line, col } = self.position;
        Candidate {
            path: self.path.exact(),
            package: self.package.exact(),
            line: (line > 0).then_some(line),
            col: (col > 0).then_some(col),
            is_exact: self.is_exact,
            is_test: self.rank.is_declared || self.rank.likeness > Likeness::None,
            is_quoted: !self.rank.is_not_quoted,
        }
    }
}

pub(crate) struct Ranking<'b> {
    slots: [Slot<'b>; MAX_CANDIDATES],
    len: usize,
    mentions: i32,
}

impl<'b> Ranking<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8]) -> Self {
        let slots = core::array::from_fn(|_| Slot {
            path: Excerpt::new(block, MAX_PATH_BYTES),
            package: Excerpt::new(block, MAX_PACKAGE_BYTES),
            position: Position::default(),
            is_exact: false,
            rank: Rank::default(),
        });
        Self { slots, len: 0, mentions: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
        self.mentions = 0;
    }

    /// Best first.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> + Clone {
        self.slots.iter().take(self.len).map(Slot::candidate)
    }

    /// Gives the best candidate a position that came without a file, if it has none. Returns whether it did.
    pub(crate) fn complete(&mut self, position: Position) -> bool {
        let best = self.slots.iter_mut().take(self.len).next().filter(|best| best.position.line == 0);
        best.map(|best| best.position = position).is_some()
    }

    /// Returns false if the file is a dependency's, and so no candidate.
    #[inline]
    pub(crate) fn offer(&mut self, mention: Mention<'_>, clues: &Clues<'_>) -> bool {
        (1..=MAX_PATH_BYTES).contains(&mention.path.len()) && self.add(&mention, clues)
    }

    fn add(&mut self, mention: &Mention<'_>, clues: &Clues<'_>) -> bool {
        let (mut file, mut is_exact) = below_root(mention.path, clues.root);
        let (declared, is_declared_exact) = below_root(clues.file, clues.root);
        let is_spelled_as_declared = path::same(file, declared);
        let is_end_of_declared = !is_exact && path::ends_with(declared, path::without_dots(file));
        let ends_as_declared = !is_declared_exact && path::ends_with(file, path::without_dots(declared));
        let is_foreign = kind::in_foreign_package(mention.function, clues.classname) && !is_own(file, clues);
        let in_dependency = is_foreign || kind::in_dependency(file);
        let is_declared = is_spelled_as_declared || (!in_dependency && (is_end_of_declared || ends_as_declared));
        if file.is_empty() || (in_dependency && !is_declared) {
            return false;
        }
        if is_end_of_declared {
            (file, is_exact) = (declared, is_declared_exact);
        }
        let mut rank = Rank { is_spelled_as_declared, ..rank(file, is_declared, mention, clues) };
        self.mentions = self.mentions.saturating_add(1);
        // In source the innermost frame is wanted. Among files in a folder of tests, the test is the outermost.
        let prefers_later =
            (rank.likeness == Likeness::Folder) != (frame::is_outermost_first(file) && rank.likeness != Likeness::Name);
        rank.order = if prefers_later { self.mentions } else { -self.mentions };
        if let Some(slot) = self.slot_for(file, rank) {
            slot.path.set(file);
            slot.path.rewrite(path::tidy);
            slot.package.set(package(mention.function));
            slot.position = mention.position;
            slot.is_exact = is_exact;
            slot.rank = rank;
            self.sort();
        }
        true
    }

    /// The slot that a mention of this rank takes, if any.
    fn slot_for(&mut self, file: &[u8], rank: Rank) -> Option<&mut Slot<'b>> {
        if let Some(index) = self.slots.iter().take(self.len).position(|slot| path::same(slot.path.exact(), file)) {
            let slot = self.slots.get_mut(index)?;
            // A log leads up to the failure. Otherwise a file's first line is kept.
            let is_later_log = rank.standing == Standing::Logged && slot.rank.standing == Standing::Logged;
            return (is_later_log || Rank { order: slot.rank.order, ..rank } > slot.rank).then_some(slot);
        }
        if self.len < MAX_CANDIDATES {
            self.len += 1;
            return self.slots.get_mut(self.len - 1);
        }
        self.slots.last_mut().filter(|worst| rank > worst.rank)
    }

    /// Only one slot is out of place, and it belongs further up.
    fn sort(&mut self) {
        for index in (1..self.len).rev() {
            if let Some([above, below]) = self.slots.get_mut(index - 1..=index)
                && below.rank > above.rank
            {
                core::mem::swap(above, below);
            }
        }
    }
}

/// `file` relative to the root, and whether it was an absolute path below it.
fn below_root<'a>(file: &'a [u8], root: &[u8]) -> (&'a [u8], bool) {
    let relative = path::relative(file, root);
    (relative, path::is_absolute(file) && !path::is_absolute(relative))
}

fn rank(file: &[u8], is_declared: bool, mention: &Mention<'_>, clues: &Clues<'_>) -> Rank {
    let likeness = kind::likeness(file);
    // A test that a shared helper defines is declared there, and some tools give their own name as the file.
    let is_doubtful = likeness == Likeness::Helper || path::extension(file).is_none();
    let is_declared = is_declared && !is_doubtful;
    let standing = match mention.standing {
        Standing::Attribute => Standing::Attribute,
        standing if is_declared && mention.position.line == clues.position.line => standing.min(Standing::Quoted),
        _ if mention.heads_text && (is_declared || likeness >= Likeness::Folder) => Standing::Reported,
        standing => standing,
    };
    let rank = Rank { standing, is_in_text: mention.is_in_text, ..Rank::default() };
    if is_declared {
        return Rank { is_declared, is_not_quoted: true, ..rank };
    }
    let is_named = is_named(file, clues);
    let is_own = is_named && likeness == Likeness::Name;
    let is_not_quoted = is_own || mention.standing != Standing::Quoted;
    let is_in_project = likeness > Likeness::None || !path::is_absolute(file);
    Rank { is_own, is_not_quoted, likeness, is_in_project, is_named, ..rank }
}

fn is_named(file: &[u8], clues: &Clues<'_>) -> bool {
    let stem = path::stem_and_extension(file).map_or(file, |(stem, _)| stem);
    mentions(clues.classname, stem) || (clues.suite != clues.classname && mentions(clues.suite, stem))
}

fn is_own(file: &[u8], clues: &Clues<'_>) -> bool {
    is_named(file, clues) && kind::likeness(file) == Likeness::Name
}

/// `com.shop` of `com.shop.Cart.total`.
fn package(function: &[u8]) -> &[u8] {
    let class = function.windows(2).position(|pair| matches!(pair, [b'.', b'A'..=b'Z']));
    if function.first().is_some_and(u8::is_ascii_lowercase) { head(function, class.unwrap_or(0)) } else { &[] }
}
