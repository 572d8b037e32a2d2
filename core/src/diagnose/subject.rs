//! The attributes of a failing case, and the rule that makes a location of them and of its text.

use super::excerpt::Excerpt;
use super::locator::{Choice, Clues, Merit};
use super::suites::Suites;
use super::{path, reference};
use crate::bytes::tail;

/// A file, a line and a column.
pub(super) type Location<'a> = (&'a [u8], Option<u32>, Option<u32>);

/// The `file`, `line` and `col` attributes of an element.
pub(super) struct Place<'b> {
    pub(super) file: Excerpt<'b>,
    pub(super) line: Option<u32>,
    pub(super) col: Option<u32>,
}

impl Place<'_> {
    /// Tidies the `file` attribute, which may be a URL, or end in `:line`.
    pub(super) fn end_file(&mut self) {
        self.file.rewrite(path::decode_file_url);
        let colon = memchr::memrchr(b':', self.file.exact());
        if let Some((colon, (line, []))) =
            colon.and_then(|colon| Some((colon, reference::number(tail(self.file.exact(), colon + 1))?)))
        {
            self.line = self.line.or(Some(line));
            self.file.rewrite(|_| colon);
        }
    }

    pub(super) fn clear(&mut self) {
        self.file.clear();
        (self.line, self.col) = (None, None);
    }
}

/// What is known about the current case, or about a suite's start tag or own failure.
pub(super) struct Subject<'b> {
    pub(super) name: Excerpt<'b>,
    pub(super) classname: Excerpt<'b>,
    pub(super) own: Place<'b>,
    pub(super) result: Place<'b>,
}

impl Subject<'_> {
    /// The file that the attributes name, and whether it is sure enough to outrank a reference to another file.
    fn declared_file<'a>(&'a self, suite: &'a [u8], root: &[u8]) -> Option<(&'a [u8], bool)> {
        if let file @ [_, ..] = path::relative(self.own.file.exact(), root) {
            return Some((file, path::stem_and_extension(file).is_some()));
        }
        [self.classname.exact(), suite].into_iter().filter(|name| path::has_separator(name)).find_map(|name| {
            let file = path::relative(name, root);
            let (has_space, (_, extension)) = (file.contains(&b' '), path::stem_and_extension(file)?);
            // Titles such as "GET /users.json" and "/robots.txt" are path-like too.
            let is_title = has_space && !path::is_code(extension);
            (!is_title && !path::is_import_path(file)).then(|| (file, !has_space && !path::is_absolute(file)))
        })
    }

    pub(super) fn clues<'a>(&'a self, suite: &'a [u8], root: &'a [u8]) -> Clues<'a> {
        let declared_file = self.declared_file(suite, root).map(|(file, _)| file);
        Clues { root, declared_file, classname: self.classname.exact(), suite }
    }

    /// The rule for a failure's file, line and column. `docs/diagnose.md` states it in words.
    pub(super) fn locate<'a>(
        &'a self,
        suites: &'a Suites<'_>,
        chosen: Option<(&'a [u8], Choice)>,
        root: &[u8],
    ) -> Option<Location<'a>> {
        let (suite, Self { name, own, result, .. }) = (suites.top(), self);
        let referenced = chosen.map(|(file, choice)| (file, Some(choice.line), (choice.col > 0).then_some(choice.col)));
        let declared = self.declared_file(suites.text(suite.name), root);
        let result_file = path::relative(result.file.exact(), root);
        let by_attributes = declared.map(|(file, _)| {
            let applies = result.line.is_some() && (result_file.is_empty() || path::may_be_same(file, result_file));
            if applies { (file, result.line, result.col) } else { (file, own.line, own.col) }
        });
        match (declared, referenced) {
            (Some((file, _)), Some((_, line, col)))
                if chosen.is_some_and(|(_, choice)| choice.merit < Merit::Named) =>
            {
                return Some((file, line, col));
            }
            (Some((_, true)), _) => return by_attributes,
            _ => {}
        }
        if !result_file.is_empty() {
            let in_it = referenced.filter(|(file, ..)| {
                result.line.is_none() && path::may_be_same(result_file, path::relative(file, root))
            });
            return Some(
                in_it.map_or((result_file, result.line, result.col), |(_, line, col)| (result_file, line, col)),
            );
        }
        let of_suite = Some((suites.text(suite.file), own.line, own.col)).filter(|(file, ..)| !file.is_empty());
        // A runner that cannot load a file may name the case after it.
        let named_after_file = path::is_absolute(name.exact())
            && !path::is_absolute(path::relative(name.exact(), root))
            && path::stem_and_extension(name.exact()).is_some();
        referenced.or(of_suite).or(by_attributes).or(named_after_file.then_some((name.exact(), None, None)))
    }
}
