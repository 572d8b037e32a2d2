//! Collects the files that a failure mentions, in its attributes and line by line in its text.

use super::frame::{self, Standing};
use super::kind;
use super::ranking::{Mention, Ranking};
use super::reference::{self, Position, Reference};
use crate::diagnose::candidate::Candidate;
use crate::diagnose::limits::{MAX_CANDIDATES, MAX_PATH_BYTES};
use crate::diagnose::path;
use crate::diagnose::subject::{Clues, Place};
use crate::diagnose::text::excerpt::Excerpt;
use crate::diagnose::text::words::mentions;

const LABELLED_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    /// The line before it, if that has no reference. Some traces name a frame's function there.
    pub(crate) previous: &'a [u8],
    /// Otherwise it has no dot, and so no reference.
    pub(crate) may_refer: bool,
    /// It is of the element's text, not of an attribute or the output.
    pub(crate) is_in_text: bool,
}

/// The first reference on a line.
#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub(crate) standing: Standing,
    pub(crate) is_outermost_first: bool,
    /// No message shares the line with it.
    pub(crate) is_alone: bool,
    /// The test's name follows it, as in a title.
    pub(crate) is_heading: bool,
}

/// The innermost frame so far, or until there is one the first line that tells of a failure.
struct Innermost<'b> {
    path: Excerpt<'b>,
    line: u32,
    is_frame: bool,
}

impl<'b> Innermost<'b> {
    fn new(block: &mut &'b mut [u8]) -> Self {
        Self { path: Excerpt::new(block, MAX_PATH_BYTES), line: 0, is_frame: false }
    }

    fn note(&mut self, mention: &Mention<'_>, root: &[u8]) {
        let is_frame = mention.standing >= Standing::Frame;
        let is_further_in = is_frame && (!self.is_frame || frame::is_outermost_first(mention.path));
        if mention.standing >= Standing::Reported && (self.path.is_empty() || is_further_in) {
            self.path.set(path::relative(mention.path, root));
            self.path.rewrite(path::tidy);
            self.line = mention.position.line;
            self.is_frame = is_frame;
        }
    }
}

/// All that the mentions of one failure add up to.
struct Places<'b> {
    ranking: Ranking<'b>,
    innermost: Innermost<'b>,
    innermost_in_project: Innermost<'b>,
    has_own_place: bool,
}

impl Places<'_> {
    /// Adds a place that the failure element itself gives.
    fn add(&mut self, mention: Mention<'_>, clues: &Clues<'_>) {
        self.innermost.note(&mention, clues.root);
        if self.ranking.offer(mention, clues) {
            self.innermost_in_project.note(&mention, clues.root);
            self.has_own_place = true;
        }
    }
}

pub(crate) struct Locator<'b> {
    places: Places<'b>,
    /// The file that the previous line gave without a position.
    labelled: Excerpt<'b>,
    decoded: Excerpt<'b>,
    /// The first position that came without a file.
    loose: Option<Position>,
    text_lines: u32,
}

impl<'b> Locator<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8]) -> Self {
        let places = Places {
            ranking: Ranking::new(block),
            innermost: Innermost::new(block),
            innermost_in_project: Innermost::new(block),
            has_own_place: false,
        };
        let labelled = Excerpt::new(block, LABELLED_BYTES);
        Self { places, labelled, decoded: Excerpt::new(block, MAX_PATH_BYTES), loose: None, text_lines: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.places.ranking.clear();
        self.places.innermost.path.clear();
        self.places.innermost_in_project.path.clear();
        self.places.has_own_place = false;
        self.labelled.clear();
        self.loose = None;
        self.text_lines = 0;
    }

    /// `describes` asks for all of the result, which only the search for a reason needs.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn read_line(&mut self, line: Line<'_>, describes: bool, clues: &Clues<'_>) -> Option<Located> {
        let text = line.text.trim_ascii_start();
        self.text_lines = self.text_lines.saturating_add(u32::from(line.is_in_text && !text.is_empty()));
        let located = if line.may_refer { self.read_references(line, describes, clues) } else { None };
        if located.is_none() && reference::may_be_split(text, clues.known_path) {
            self.read_split_reference(text, line.is_in_text, clues);
        } else {
            self.labelled.clear();
        }
        located
    }

    #[inline(never)]
    fn read_references(&mut self, line: Line<'_>, describes: bool, clues: &Clues<'_>) -> Option<Located> {
        let mut located = None;
        reference::find(line.text, clues.known_path, |reference| {
            let standing = self.add_reference(&reference, line, clues);
            located.get_or_insert_with(|| Located {
                standing,
                is_outermost_first: frame::is_outermost_first(reference.path),
                is_alone: describes && frame::is_alone(&reference),
                is_heading: describes && !reference.after.starts_with(b":") && mentions(reference.after, clues.name),
            });
        });
        located
    }

    fn add_reference(&mut self, reference: &Reference<'_>, line: Line<'_>, clues: &Clues<'_>) -> Standing {
        let is_bare = || reference.before.trim_ascii().is_empty() && reference.after.trim_ascii().is_empty();
        let standing = match frame::standing(reference, clues.name) {
            Standing::Frame if frame::names_function(line.previous, clues.name) => Standing::TestFrame,
            standing => standing,
        };
        let mut path = reference.path;
        if path.starts_with(b"file:") {
            self.decoded.set(path);
            self.decoded.rewrite(path::tidy);
            path = if self.decoded.is_full() { &[] } else { self.decoded.exact() };
        }
        let (function, position) = (reference.function(), reference.position);
        let is_at_top = self.text_lines == 1 || (self.text_lines == 2 && !line.previous.is_empty());
        let heads_text = line.is_in_text && is_at_top && is_bare();
        self.places.add(Mention { path, function, position, standing, is_in_text: line.is_in_text, heads_text }, clues);
        standing
    }

    /// A line may hold only the file or only the position.
    #[cold]
    fn read_split_reference(&mut self, line: &[u8], is_in_text: bool, clues: &Clues<'_>) {
        match reference::leading_position(line, clues.known_path) {
            Some(position) if self.labelled.is_empty() => self.loose = self.loose.or(Some(position)),
            Some(position) => {
                let path = self.labelled.exact();
                self.places.add(
                    Mention { path, position, standing: Standing::Frame, is_in_text, ..Mention::default() },
                    clues,
                );
            }
            None => {}
        }
        self.labelled.clear();
        if let Some(path) = reference::labelled_path(line).filter(|path| path.len() <= LABELLED_BYTES) {
            self.labelled.add(path);
        }
    }

    /// Adds what the attributes of the test, and those of its failure element, say.
    pub(crate) fn finish(&mut self, element: &Place<'_>, clues: &Clues<'_>) {
        let declared = |path, position| Mention { path, position, ..Mention::default() };
        self.places.ranking.offer(declared(clues.file, clues.position), clues);
        for (path, position) in clues.named_files.into_iter().flatten() {
            self.places.ranking.offer(declared(path, if position.line > 0 { position } else { clues.position }), clues);
        }
        match (element.file(), element.position()) {
            (path, position @ Position { line: 0, .. }) => {
                self.places.ranking.offer(declared(path, position), clues);
            }
            (path, position) => {
                self.loose = Some(position).filter(|_| path.is_empty());
                let path = if path.is_empty() { clues.file } else { path };
                self.places.add(Mention { standing: Standing::Attribute, ..declared(path, position) }, clues);
            }
        }
        if self.places.ranking.candidates().next().is_none() && (self.loose.is_some() || clues.position.line > 0) {
            // A line needs a file, so a name such as `cart.py` is one.
            let is_file = |name: &&[u8]| !name.contains(&b' ') && path::extension(name).is_some_and(kind::is_code);
            let file = clues.names().into_iter().find(is_file);
            self.places.ranking.offer(declared(file.unwrap_or(&[]), clues.position), clues);
        }
        if let Some(position) = self.loose {
            self.places.has_own_place |= self.places.ranking.complete(position);
        }
        let has_own_place = self.places.has_own_place;
        if self.places.ranking.candidates().all(|candidate| candidate.line.is_none()) {
            // Linters put a whole finding in a name.
            for text in clues.names() {
                self.read_line(Line { text, previous: &[], may_refer: true, is_in_text: false }, false, clues);
            }
        }
        self.places.has_own_place = has_own_place;
    }

    pub(crate) fn candidates(&self) -> heapless::Vec<Candidate<'_>, MAX_CANDIDATES> {
        let mut candidates = heapless::Vec::new();
        for candidate in self.places.ranking.candidates() {
            let pushed = candidates.push(candidate);
            debug_assert!(pushed.is_ok());
        }
        candidates
    }

    /// Whether the failure element itself gave a place, beyond the declaration of its test.
    pub(crate) fn has_own_place(&self) -> bool {
        self.places.has_own_place
    }

    /// A failed check ends in the assertion library whatever its cause, so only an error's frame may be a dependency's.
    pub(crate) fn innermost(&self, is_error: bool) -> Option<Candidate<'_>> {
        let frame = if is_error { &self.places.innermost } else { &self.places.innermost_in_project };
        if frame.path.is_empty() {
            let best = self.places.ranking.candidates().next().filter(|_| self.has_own_place())?;
            return Some(Candidate { path: best.path, line: best.line, ..Candidate::default() });
        }
        Some(Candidate { path: frame.path.exact(), line: Some(frame.line), ..Candidate::default() })
    }
}
