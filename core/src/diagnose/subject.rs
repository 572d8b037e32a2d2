//! The attributes of a failing case, and the rule that makes a location of them and of its text.

use super::excerpt::Excerpt;
use super::locator::{Choice, Merit};
use super::path;
use super::suites::Suites;

/// A file, a line and a column.
pub(super) type Location<'a> = (&'a [u8], Option<u32>, Option<u32>);

/// The `file`, `line` and `col` attributes of an element.
pub(super) struct Place<'b> {
    pub(super) file: Excerpt<'b>,
    pub(super) line: Option<u32>,
    pub(super) col: Option<u32>,
}

impl Place<'_> {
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
    /// The file with an extension that the attributes name, and whether it can be nothing but a path.
    pub(super) fn declared_file<'a>(&'a self, suite: &'a [u8], root: &[u8]) -> Option<(&'a [u8], bool)> {
        let file = match self.own.file.exact() {
            [] => [self.classname.exact(), suite].into_iter().find(|name| path::has_separator(name))?,
            file => file,
        };
        // A title such as "GET /users.json" is path-like too.
        let is_sure = !self.own.file.is_empty() || !path::relative(file, root).contains(&b' ');
        path::stem_and_extension(file).map(|_| (path::relative(file, root), is_sure))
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
        let same_file = |a, b| path::ends_with(a, b) || path::ends_with(b, a);
        let result_file = path::relative(result.file.exact(), root);
        match (declared, referenced) {
            (Some((file, _)), Some((_, line, col)))
                if chosen.is_some_and(|(_, choice)| choice.merit == Merit::Declared) =>
            {
                return Some((file, line, col));
            }
            (Some((file, is_sure)), _) if is_sure || referenced.is_none() => {
                let applies = result.line.is_some() && (result_file.is_empty() || same_file(file, result_file));
                return Some(if applies { (file, result.line, result.col) } else { (file, own.line, own.col) });
            }
            _ => {}
        }
        if !result_file.is_empty() {
            let in_it = referenced
                .filter(|(file, ..)| result.line.is_none() && same_file(result_file, path::relative(file, root)));
            return Some(
                in_it.map_or((result_file, result.line, result.col), |(_, line, col)| (result_file, line, col)),
            );
        }
        let given = |file| Some((file, own.line, own.col)).filter(|(file, ..): &(&[u8], _, _)| !file.is_empty());
        // A runner that cannot load a file may name the case after it.
        let named_after_file = path::is_absolute(name.exact())
            && !path::is_absolute(path::relative(name.exact(), root))
            && path::stem_and_extension(name.exact()).is_some();
        referenced
            .or_else(|| given(suites.text(suite.file)))
            .or_else(|| given(own.file.exact()))
            .or_else(|| named_after_file.then_some((name.exact(), None, None)))
    }
}
