//! The attributes of the case or suite that is being read, and what they tell about its file.

use super::limits::{MAX_NAME_BYTES, MAX_PATH_BYTES};
use super::path;
use super::place::kind::{self, Likeness};
use super::place::reference::{self, Position};
use super::suites::OpenSuites;
use super::text::excerpt::Excerpt;
use crate::bytes::{head, tail};
use crate::junit::Attribute;

const NUMBER_BYTES: usize = 12;

/// The `file`, `line` and `col` attributes of an element, as written.
pub(crate) struct Place<'b> {
    file: Excerpt<'b>,
    line: Excerpt<'b>,
    col: Excerpt<'b>,
}

impl<'b> Place<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8]) -> Self {
        let file = Excerpt::new(block, MAX_PATH_BYTES);
        Self { file, line: Excerpt::new(block, NUMBER_BYTES), col: Excerpt::new(block, NUMBER_BYTES) }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.file.clear();
        self.line.clear();
        self.col.clear();
    }

    /// Where the value of this attribute is kept.
    #[inline]
    pub(crate) fn slot(&mut self, attribute: Attribute) -> Option<&mut Excerpt<'b>> {
        match attribute {
            Attribute::File => Some(&mut self.file),
            Attribute::Line => Some(&mut self.line),
            Attribute::Col => Some(&mut self.col),
            _ => None,
        }
    }

    /// The `file` attribute is complete. It may be a URL.
    #[inline]
    pub(crate) fn end_file(&mut self) {
        self.file.rewrite(path::tidy);
    }

    #[inline]
    pub(crate) fn file(&self) -> &[u8] {
        if self.file.is_empty() { &[] } else { split_position(self.file.exact()).0 }
    }

    pub(crate) fn position(&self) -> Position {
        if self.line.is_empty() && self.file.is_empty() {
            return Position::default();
        }
        let number = |digits: &Excerpt<'_>| reference::number(digits.trimmed()).map(|(number, _)| number);
        match number(&self.line) {
            Some(line) => Position { line, col: number(&self.col).unwrap_or(0) },
            None => split_position(self.file.exact()).1,
        }
    }
}

/// Takes a `:line` or `:line:col` off the end of `text`.
fn split_position(text: &[u8]) -> (&[u8], Position) {
    let start = text.iter().rposition(|byte| !matches!(byte, b'0'..=b'9' | b':')).map_or(0, |last| last + 1);
    match tail(text, start).strip_prefix(b":").and_then(|digits| reference::numbers(digits, b':')) {
        Some((position, [])) => (head(text, start), position),
        _ => (text, Position::default()),
    }
}

pub(crate) struct Subject<'b> {
    name: Excerpt<'b>,
    classname: Excerpt<'b>,
    pub(crate) place: Place<'b>,
}

impl<'b> Subject<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8]) -> Self {
        let name = Excerpt::new(block, MAX_NAME_BYTES);
        Self { name, classname: Excerpt::new(block, MAX_NAME_BYTES), place: Place::new(block) }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.name.clear();
        self.classname.clear();
        self.place.clear();
    }

    /// Where the value of this attribute is kept.
    #[inline]
    pub(crate) fn slot(&mut self, attribute: Attribute) -> Option<&mut Excerpt<'b>> {
        match attribute {
            Attribute::Name => Some(&mut self.name),
            Attribute::Classname => Some(&mut self.classname),
            _ => self.place.slot(attribute),
        }
    }

    pub(crate) fn name(&self) -> &[u8] {
        self.name.exact()
    }

    pub(crate) fn classname(&self) -> &[u8] {
        self.classname.exact()
    }

    /// Where the test is declared. pytest counts lines from 0 and Python's other runners from 1, and only the name of
    /// its suite, which a project may change, tells them apart.
    fn declaration(&self, suite: &[u8]) -> Position {
        let position = self.place.position();
        if self.place.line.is_empty() || !self.place.file().ends_with(b".py") {
            position
        } else if suite == b"pytest" {
            let is_number = position.line > 0 || self.place.line.trimmed() == b"0";
            Position { line: position.line.saturating_add(is_number.into()), ..position }
        } else if self.name().starts_with(b"test") {
            Position::default()
        } else {
            position
        }
    }

    /// Whether a name was too long to keep, so that it may look like another.
    pub(crate) fn is_cut(&self) -> bool {
        self.name.is_full() || self.classname.is_full()
    }
}

/// What is known about a test before its failure is read.
pub(crate) struct Clues<'a> {
    pub(crate) root: &'a [u8],
    pub(crate) name: &'a [u8],
    pub(crate) classname: &'a [u8],
    pub(crate) suite: &'a [u8],
    /// The test's own file, if an attribute or a name gives it. Otherwise empty.
    pub(crate) file: &'a [u8],
    /// That, or else a name that is a path, relative to the root. It is recognised in text however it is spelled.
    pub(crate) known_path: &'a [u8],
    /// Where the test is declared.
    pub(crate) position: Position,
    /// The names that are paths, as those of linters and of many JavaScript runners are.
    pub(crate) named_files: [Option<(&'a [u8], Position)>; 3],
}

/// The length of the path that each of a test's [names](Clues::names) starts with, if it is one, and its position.
#[derive(Clone, Copy, Default)]
pub(crate) struct NamedFiles([Option<(usize, Position)>; 3]);

impl NamedFiles {
    pub(crate) fn new(root: &[u8], subject: &Subject<'_>, suite: &[u8]) -> Self {
        Self([subject.classname(), suite, subject.name()].map(|name| named_file(name, root)))
    }
}

impl<'a> Clues<'a> {
    pub(crate) fn new(root: &'a [u8], subject: &'a Subject<'_>, suites: &'a OpenSuites<'_>, named: NamedFiles) -> Self {
        let (classname, suite, name) = (subject.classname(), suites.name(), subject.name());
        let NamedFiles([in_class, in_suite, in_name]) = named;
        let file_of = |name, file: Option<(usize, Position)>| file.map(|(len, position)| (head(name, len), position));
        let named_files = [file_of(classname, in_class), file_of(suite, in_suite), file_of(name, in_name)];
        let named = || named_files.iter().flatten().map(|(file, _)| *file);
        // .NET gives the assembly.
        let is_source = |file: &&[u8]| !file.is_empty() && !path::extension(file).is_some_and(kind::has_no_lines);
        let file = Some(before_test_name(subject.place.file()))
            .filter(is_source)
            .or_else(|| named().find(|file| kind::likeness(file) >= Likeness::Folder))
            .or(Some(suites.file()).filter(is_source));
        let known_path = path::relative(file.or_else(|| named().next()).unwrap_or(&[]), root);
        let position = subject.declaration(suite);
        Self { root, name, classname, suite, file: file.unwrap_or(&[]), known_path, position, named_files }
    }

    pub(crate) fn names(&self) -> [&'a [u8]; 3] {
        [self.classname, self.suite, self.name]
    }
}

/// The path of `tests/test_cart.py::test_total`.
fn before_test_name(text: &[u8]) -> &[u8] {
    let end = memchr::memchr_iter(b':', text).find(|&colon| tail(text, colon).starts_with(b"::"));
    let is_source = |file: &&[u8]| path::extension(file).is_some_and(kind::is_code);
    end.map(|end| head(text, end)).filter(is_source).unwrap_or(text)
}

#[inline(never)]
fn named_file(name: &[u8], root: &[u8]) -> Option<(usize, Position)> {
    let (file, position) = split_position(before_test_name(name));
    path::extension(file).filter(|extension| kind::is_code(extension) || kind::is_data(extension))?;
    let (stem, extension) = path::stem_and_extension(file)?;
    let is_file = if !path::has_separator(file) {
        // Classes such as `shop.r` and titles such as `Node.js` are not.
        let is_test = kind::likeness(file) == Likeness::Name && stem.len() > "tests".len() && !stem.contains(&b' ');
        kind::is_code(extension) && (is_test || position.line > 0)
    } else if kind::is_code(extension) {
        // A title may end in a path.
        let first_word = file.split(|&byte| byte == b' ').next().unwrap_or(file);
        path::has_separator(first_word) && !kind::is_import_path(file)
    } else {
        // Titles such as `GET /users.json` and `/robots.txt` are not.
        !file.contains(&b' ') && !path::is_absolute(path::relative(file, root))
    };
    is_file.then_some((file.len(), position))
}
