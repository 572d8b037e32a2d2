//! The one model of a finding that the CI formats are written from, for both the audit and diagnose.

use std::path::Path;

use super::repository::Repository;
use super::shown::{self, end_of, start_of};

/// Longer lines lose their middle, so that one huge name cannot use up a platform's whole allowance.
const MAX_LINE_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

#[derive(PartialEq, Eq)]
pub struct Location {
    pub file: Vec<u8>,
    pub line: Option<u64>,
    pub col: Option<u64>,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&shown::line(&self.file))?;
        self.line.into_iter().chain(self.line.and(self.col)).try_for_each(|number| write!(f, ":{number}"))
    }
}

/// Its strings have been through [`shown`]; each format adds only its own escapes.
#[derive(Default)]
pub struct Finding {
    /// A code, a test's name or a linter's rule.
    pub rule: String,
    /// What it is about, if the rule does not say.
    pub subject: String,
    pub lines: Vec<String>,
    /// The first is the main one. A relative path starts at [`Listing::root`].
    pub locations: Vec<Location>,
    /// The input file that it came from, for a format that needs a location where there is none.
    pub source: Option<Vec<u8>>,
    /// What the rule means, in a sentence or two.
    pub about: &'static str,
    /// Whatever tells it, in every run, from others with the same rule, subject and file.
    pub key: Vec<u8>,
}

impl Finding {
    fn cut_long_lines(mut self) -> Self {
        for text in self.lines.iter_mut().chain([&mut self.rule, &mut self.subject]) {
            if text.len() > MAX_LINE_BYTES {
                *text = format!("{}…{}", start_of(text, MAX_LINE_BYTES / 2), end_of(text, MAX_LINE_BYTES / 2));
            }
        }
        self
    }

    pub(super) fn title(&self) -> String {
        let separator = if self.subject.is_empty() { "" } else { ": " };
        format!("{}{separator}{}", self.rule, self.subject)
    }
}

type Section<'a> = (Level, Box<dyn Iterator<Item = Finding> + 'a>);

/// Findings, most important first. They are built only as far as a format has room for them.
pub struct Listing<'a> {
    pub(super) headline: String,
    sections: Vec<Section<'a>>,
    /// How many findings there are, including any that were never kept.
    pub total: u64,
    /// Lines of the product's own words.
    pub closing: Vec<String>,
    /// Where relative locations start; by default the working directory.
    pub root: &'a Path,
    /// The most memory that a format may hold findings in.
    pub max_bytes: usize,
}

impl<'a> Listing<'a> {
    pub fn new(headline: String) -> Self {
        Self {
            headline,
            sections: Vec::new(),
            total: 0,
            closing: Vec::new(),
            root: Path::new("."),
            max_bytes: usize::MAX,
        }
    }

    pub fn add<T>(
        &mut self,
        level: Level,
        items: impl Iterator<Item = T> + Clone + 'a,
        build: impl Fn(T) -> Finding + 'a,
    ) {
        self.total += items.clone().count() as u64;
        self.sections.push((level, Box::new(items.map(move |item| build(item).cut_long_lines()))));
    }

    /// The findings, with their paths from the repository's top.
    pub(super) fn findings(&mut self) -> impl Iterator<Item = (Level, Finding)> {
        self.findings_where(|_| true)
    }

    pub(super) fn findings_where(&mut self, wanted: impl Fn(Level) -> bool) -> impl Iterator<Item = (Level, Finding)> {
        let (of_root, of_sources) = (Repository::around(self.root), Repository::around(Path::new(".")));
        let sections = self.sections.iter_mut().filter(move |(level, _)| wanted(*level));
        let findings = sections.flat_map(|(level, findings)| findings.map(|finding| (*level, finding)));
        findings.map(move |(level, mut finding)| {
            for location in &mut finding.locations {
                location.file = of_root.spell(&location.file);
            }
            finding.source = finding.source.map(|source| of_sources.spell(&source));
            (level, finding)
        })
    }

    /// What to say if only `written` findings had room.
    pub(super) fn left_out(&self, written: u64) -> Option<String> {
        let count = self.total.saturating_sub(written);
        (count > 0).then(|| format!("{} left out to fit this format's limits.", shown::counted(count, "more finding")))
    }
}
