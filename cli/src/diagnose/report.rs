//! Puts what was found together as the job's diagnostics.

use std::mem::replace;
use std::path::Path;

use foldhash::HashMap;
use junit_collision_core::diagnose::{Failure, Outcome};

use super::account::{Account, Remark};
use super::capped::MAX_DIAGNOSTICS;
use super::read::reader::input_of;
use super::sarif::finding::{Finding, Findings};
use super::source::path_of;
use super::status::Status;
use crate::checkout::{self, Place, Sought};

pub const DEFAULT_TOOL: &str = "test";

/// All that the inputs have given.
pub struct Evidence<'a> {
    failures: Vec<Failure<'a>>,
    results: Vec<Finding>,
    account: Account,
    omitted: u64,
    has_omitted_failure: bool,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Test(&'a Failure<'a>),
    Lint(&'a Finding),
    Input(&'a Remark),
}

pub struct Diagnostic<'a> {
    pub subject: Subject<'a>,
    pub is_warning: bool,
    /// From 1, in the order of first appearance.
    pub cause: u32,
    pub place: Option<Place>,
}

pub struct Report<'a> {
    pub status: Status,
    /// What the user calls the job.
    pub label: Option<&'a str>,
    pub reproduce_cmd: Option<String>,
    pub account: &'a Account,
    /// In input order.
    pub diagnostics: Vec<Diagnostic<'a>>,
    pub omitted: u64,
    pub is_ok: bool,
}

/// Equal for diagnostics with one cause.
#[derive(PartialEq, Eq, Hash)]
struct Cause<'a> {
    first_line: &'a [u8],
    /// A file, or a log's excerpt.
    within: &'a [u8],
    line: Option<u32>,
}

impl<'a> Evidence<'a> {
    pub fn new(junit: &Outcome<'a>, sarif: Findings, account: Account) -> Self {
        let failures = junit.failures().collect();
        let omitted = junit.omitted + junit.omitted_flaky + sarif.omitted();
        Self {
            failures,
            results: sarif.into_kept().collect(),
            account,
            omitted,
            has_omitted_failure: junit.omitted > 0,
        }
    }

    pub fn into_account(self) -> Account {
        self.account
    }
}

impl<'a> Subject<'a> {
    pub fn input(self) -> usize {
        self.order().0
    }

    /// A remark follows its input's findings.
    fn order(self) -> (usize, u32) {
        match self {
            Self::Test(&Failure { source, .. }) | Self::Lint(&Finding { source, .. }) => (input_of(source), source),
            Self::Input(remark) => (remark.input, u32::MAX),
        }
    }

    pub fn message(self) -> &'a [u8] {
        match self {
            Self::Test(failure) => failure.message,
            Self::Lint(Finding { message, .. }) | Self::Input(Remark { message, .. }) => message.as_bytes(),
        }
    }

    fn is_warning(self, status: Status) -> bool {
        match self {
            // Order alone proves no retry: the two records may be two tests with one name.
            Self::Test(failure) => failure.is_flaky || (failure.passed_last && status.has_passed()),
            Self::Lint(finding) => !finding.is_error,
            Self::Input(remark) => remark.is_warning,
        }
    }

    /// `None` if it shares its cause with no other.
    fn cause(self) -> Option<Cause<'a>> {
        let (within, line) = match self {
            Self::Test(failure) if failure.is_placeholder => return None,
            Self::Test(failure) => failure.innermost.map_or((&[][..], None), |frame| (frame.path, frame.line)),
            Self::Lint(finding) => (finding.file.as_deref()?.as_bytes(), finding.line),
            Self::Input(remark) => (remark.output.as_ref().map_or(&[][..], |output| &output.text), None),
        };
        let message = self.message();
        let first_line = &message[..memchr::memchr(b'\n', message).unwrap_or(message.len())];
        Some(Cause { first_line: first_line.trim_ascii_end(), within, line })
    }
}

impl Diagnostic<'_> {
    pub fn severity(&self) -> &'static str {
        if self.is_warning { "warning" } else { "error" }
    }

    pub fn is_flaky(&self) -> bool {
        self.is_warning && matches!(self.subject, Subject::Test(_))
    }
}

impl<'a> Report<'a> {
    pub fn new(evidence: &'a Evidence<'a>, status: Status) -> Self {
        let Evidence { failures, results, account, .. } = evidence;
        let subjects = failures.iter().map(Subject::Test).chain(results.iter().map(Subject::Lint));
        let mut subjects: Vec<_> = subjects.chain(account.remarks.iter().map(Subject::Input)).collect();
        if !subjects.is_sorted_by_key(|subject| subject.order()) {
            tiny_sort::stable::sort_by_key(&mut subjects, |subject| subject.order());
        }
        let mut diagnostics = with_causes(&subjects, status);
        let has_error = evidence.has_omitted_failure || diagnostics.iter().any(|diagnostic| !diagnostic.is_warning);
        cap(&mut diagnostics);
        Self {
            status,
            label: None,
            reproduce_cmd: None,
            account,
            omitted: evidence.omitted + (subjects.len() - diagnostics.len()) as u64,
            diagnostics,
            is_ok: status.has_passed() && !has_error,
        }
    }

    pub fn locate(&mut self, root: &Path, max_bytes: usize) {
        let sought = |diagnostic: &Diagnostic<'a>| {
            let source = path_of(&self.account.sources[diagnostic.subject.input()]);
            match diagnostic.subject {
                Subject::Test(failure) => Some(Sought::failure(failure, source)),
                Subject::Lint(Finding { file: Some(file), line, col, .. }) => {
                    Some(Sought::file(file.as_bytes(), *line, *col, source))
                }
                Subject::Lint(_) | Subject::Input(_) => None,
            }
        };
        let (indexes, sought): (Vec<_>, Vec<_>) =
            self.diagnostics.iter().enumerate().filter_map(|(index, each)| Some((index, sought(each)?))).unzip();
        for (index, place) in indexes.into_iter().zip(checkout::locate(root, &sought, max_bytes)) {
            self.diagnostics[index].place = place;
        }
    }

    pub fn saved_files(&self) -> impl Iterator<Item = &Path> {
        self.account.remarks.iter().filter_map(|remark| remark.saved.as_deref())
    }

    pub fn source(&self, diagnostic: &Diagnostic<'_>) -> &'a [u8] {
        &self.account.sources[diagnostic.subject.input()]
    }

    pub fn tool(&self, diagnostic: &Diagnostic<'a>) -> &'a str {
        let own = if let Subject::Lint(finding) = diagnostic.subject { finding.tool.as_deref() } else { None };
        self.label.or(own).unwrap_or(DEFAULT_TOOL)
    }
}

fn with_causes<'a>(subjects: &[Subject<'a>], status: Status) -> Vec<Diagnostic<'a>> {
    let mut numbers = HashMap::default();
    let mut count = 0;
    let diagnostic = |&subject: &Subject<'a>| {
        let cause = subject.cause().map_or(count + 1, |cause| *numbers.entry(cause).or_insert(count + 1));
        count = count.max(cause);
        Diagnostic { subject, is_warning: subject.is_warning(status), cause, place: None }
    };
    subjects.iter().map(diagnostic).collect()
}

/// Keeps errors before warnings, and of each the first of every cause before the repeats. Remarks all stay.
fn cap(diagnostics: &mut Vec<Diagnostic<'_>>) {
    if diagnostics.len() <= MAX_DIAGNOSTICS {
        return;
    }
    let mut is_seen = vec![[false; 2]; diagnostics.len() + 1];
    let mut ranked = Vec::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let is_repeat = replace(&mut is_seen[diagnostic.cause as usize][usize::from(diagnostic.is_warning)], true);
        if !matches!(diagnostic.subject, Subject::Input(_)) {
            ranked.push((diagnostic.is_warning, is_repeat, index));
        }
    }
    tiny_sort::stable::sort(&mut ranked);
    let mut is_kept = vec![true; diagnostics.len()];
    for (_, _, index) in ranked.into_iter().skip(MAX_DIAGNOSTICS) {
        is_kept[index] = false;
    }
    let mut is_kept = is_kept.into_iter();
    diagnostics.retain(|_| is_kept.next() == Some(true));
}
