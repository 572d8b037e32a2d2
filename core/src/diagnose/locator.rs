//! Chooses the best of the references in a failure's text, as they stream past.

use super::excerpt::Excerpt;
use super::path;
use super::reference::{self, Reference};
use crate::bytes::{head, tail};

/// Frames in these packages are a runtime's or a test library's, unless the test is in one too.
const LIBRARY_PACKAGES: &str = "java. jdk. sun. kotlin. scala. junit. org.junit. org.testng. org.assertj. org.hamcrest. \
    org.opentest4j. org.mockito. org.scalatest. org.spockframework. io.kotest. io.cucumber. com.google.common.";

/// Why a reference was chosen, best first. Among equals the first wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Merit {
    /// It is the file that the case's attributes name.
    Declared,
    /// One of the two paths is the end of the other.
    NearlyDeclared,
    /// Its stem is a word of the class or suite name.
    Named,
    /// The same, but spelled in another style, or outside the root.
    NearlyNamed,
    /// It is neither in a dependency nor outside the root.
    InProject,
}

/// Where text comes from, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Channel {
    Text,
    Message,
    Output,
}

/// What is known about the test before its text is read.
pub(super) struct Clues<'a> {
    pub(super) root: &'a [u8],
    pub(super) declared_file: Option<&'a [u8]>,
    pub(super) classname: &'a [u8],
    pub(super) suite: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) merit: Merit,
    pub(super) channel: Channel,
    pub(super) line: u32,
    pub(super) col: u32,
}

impl Choice {
    /// Captured output is not about the failure, so it comes last whatever its merit.
    fn rank(self) -> (bool, Merit, Channel) {
        (self.channel == Channel::Output, self.merit, self.channel)
    }
}

pub(super) struct Locator<'b> {
    pub(super) choice: Option<Choice>,
    path: Excerpt<'b>,
    candidate: Excerpt<'b>,
}

impl<'b> Locator<'b> {
    pub(super) fn new(path: Excerpt<'b>, candidate: Excerpt<'b>) -> Self {
        Self { choice: None, path, candidate }
    }

    /// The path of the choice, unless its merit is [`Merit::Declared`].
    pub(super) fn path(&self) -> &[u8] {
        self.path.exact()
    }

    /// Whether no later reference from `channel` can win.
    pub(super) fn is_settled(&self, channel: Channel, has_declared_file: bool) -> bool {
        let merit = if has_declared_file { Merit::Declared } else { Merit::Named };
        self.choice.is_some_and(|choice| choice.rank() <= Choice { merit, channel, ..choice }.rank())
    }

    pub(super) fn read_line(&mut self, line: &[u8], channel: Channel, clues: &Clues<'_>) {
        if let Some((line, col)) = clues.declared_file.and_then(|file| reference::find_file(line, file, clues.root)) {
            let choice = Choice { merit: Merit::Declared, channel, line, col };
            self.choice = self.choice.filter(|best| best.rank() <= choice.rank()).or(Some(choice));
        }
        reference::find(line, |reference| {
            self.candidate.clear();
            self.candidate.add(reference.path);
            if self.candidate.is_full() {
                return;
            }
            self.candidate.rewrite(path::decode_file_url);
            let Some(merit) = merit(path::relative(self.candidate.exact(), clues.root), &reference, clues) else {
                return;
            };
            let choice = Choice { merit, channel, line: reference.line, col: reference.col };
            if self.choice.is_none_or(|best| choice.rank() < best.rank()) {
                self.choice = Some(choice);
                core::mem::swap(&mut self.path, &mut self.candidate);
            }
        });
    }
}

fn merit(file: &[u8], reference: &Reference<'_>, clues: &Clues<'_>) -> Option<Merit> {
    match clues.declared_file {
        Some(declared) if path::same(file, declared) => return Some(Merit::Declared),
        _ if path::in_dependency(file) => return None,
        Some(declared) if path::may_be_same(file, declared) => return Some(Merit::NearlyDeclared),
        _ if !reference.is_evident => return None,
        _ => {}
    }
    let (stem, _) = path::stem_and_extension(file)?;
    let is_named = |exactly| [clues.classname, clues.suite].iter().any(|name| mentions(name, stem, exactly));
    if !path::is_absolute(file) && is_named(true) {
        Some(Merit::Named)
    } else if !path::has_separator(file) && is_foreign_frame(reference.qualifier, clues.classname) {
        None
    } else if is_named(false) {
        Some(Merit::NearlyNamed)
    } else {
        (!path::is_absolute(file)).then_some(Merit::InProject)
    }
}

/// Whether a frame such as `org.junit.Assert.fail` is in another package than the test's class. Such frames give only
/// a file's name, so this stands in for the test for dependency folders.
fn is_foreign_frame(qualifier: &[u8], classname: &[u8]) -> bool {
    let qualifier = qualifier.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let segments = |name| <[u8]>::split(name, |&byte| byte == b'.');
    let is_package = |segment: &[u8]| segment.first().is_some_and(u8::is_ascii_lowercase) && !segment.contains(&b' ');
    if segments(qualifier).count() <= 2 {
        false
    } else if classname.contains(&b'.') && segments(classname).next().is_some_and(is_package) {
        segments(qualifier).zip(segments(classname)).take(2).any(|(theirs, own)| is_package(own) && theirs != own)
    } else {
        LIBRARY_PACKAGES.as_bytes().split(|&byte| byte == b' ').any(|package| qualifier.starts_with(package))
    }
}

/// Whether `stem` is a run of whole words in `name`. Unless `exactly`, case, `_` and `-` are ignored, so that
/// `cart_test` is in `Shop.CartTest`.
fn mentions(name: &[u8], stem: &[u8], exactly: bool) -> bool {
    let name = head(name, 512);
    let is_word =
        |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte >= 0x80 || byte == b'_');
    let counts = |byte: &&u8| exactly || !matches!(byte, b'_' | b'-');
    let alike = |a: &u8, b: &u8| if exactly { a == b } else { a.eq_ignore_ascii_case(b) };
    (0..name.len()).filter(|&start| !is_word(head(name, start).last())).any(|start| {
        let (mut rest, mut letters) = (tail(name, start).iter(), stem.iter().filter(counts).peekable());
        letters.peek().is_some()
            && letters.all(|letter| rest.find(counts).is_some_and(|byte| alike(byte, letter)))
            && !is_word(rest.next())
    })
}
