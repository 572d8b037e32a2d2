//! Chooses the best of the references in a failure's text, as they stream past.

use super::excerpt::Excerpt;
use super::path;
use super::reference::{self, Reference};
use crate::bytes::{head, tail};

/// Why a reference was chosen, best first. Among equals the first wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Merit {
    /// It is in the file that the case's attributes name.
    Declared,
    /// Its stem occurs in the class or suite name.
    Named,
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

    pub(super) fn path(&self) -> &[u8] {
        self.path.exact()
    }

    /// Whether no later reference from `channel` can win.
    pub(super) fn is_settled(&self, channel: Channel, has_declared_file: bool) -> bool {
        let merit = if has_declared_file { Merit::Declared } else { Merit::Named };
        self.choice.is_some_and(|choice| choice.rank() <= Choice { merit, channel, ..choice }.rank())
    }

    pub(super) fn read_line(&mut self, line: &[u8], channel: Channel, clues: &Clues<'_>) {
        reference::find(line, clues.root, |reference| {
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
    let in_dependency = path::in_dependency(file);
    let is_declared = |declared| {
        file == declared || (!in_dependency && (path::ends_with(file, declared) || path::ends_with(declared, file)))
    };
    if clues.declared_file.is_some_and(is_declared) {
        return Some(Merit::Declared);
    }
    if in_dependency || !reference.is_evident {
        return None;
    }
    let (stem, _) = path::stem_and_extension(file)?;
    if mentions(clues.classname, stem) || mentions(clues.suite, stem) {
        return Some(Merit::Named);
    }
    let elsewhere = path::is_absolute(file)
        || (!path::has_separator(file) && is_foreign_frame(reference.qualifier, clues.classname));
    (!elsewhere).then_some(Merit::InProject)
}

/// Whether a frame such as `org.junit.Assert.fail` is in another package than the test's class. Such frames give only
/// a file's name, so this stands in for the test for dependency folders.
fn is_foreign_frame(qualifier: &[u8], classname: &[u8]) -> bool {
    let qualifier = qualifier.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let segments = |name| <[u8]>::split(name, |&byte| byte == b'.');
    let is_package = |segment: &&[u8]| segment.first().is_some_and(u8::is_ascii_lowercase);
    let mut shared = segments(qualifier).zip(segments(classname)).take(2).take_while(|(_, own)| is_package(own));
    let is_runtime =
        [&b"java."[..], b"jdk.", b"sun.", b"org.junit.", b"org.testng."].iter().any(|name| qualifier.starts_with(name));
    segments(qualifier).count() > 2
        && (is_runtime || (classname.contains(&b'.') && shared.any(|(theirs, own)| theirs != own)))
}

/// Whether `stem` is a run of whole words in `name`, ignoring case, `_` and `-`: `cart_test` is in `Shop.CartTest`.
fn mentions(name: &[u8], stem: &[u8]) -> bool {
    let name = head(name, 512);
    let is_word =
        |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte >= 0x80 || byte == b'_');
    let is_filler = |byte: u8| matches!(byte, b'_' | b'-');
    (0..name.len()).filter(|&start| !is_word(head(name, start).last())).any(|start| {
        let mut rest = tail(name, start).iter();
        let mut letters = stem.iter().filter(|&&byte| !is_filler(byte)).peekable();
        letters.peek().is_some()
            && letters.all(|letter| {
                rest.find(|&&byte| !is_filler(byte)).is_some_and(|byte| byte.eq_ignore_ascii_case(letter))
            })
            && !is_word(rest.next())
    })
}
