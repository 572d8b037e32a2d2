//! Reads a logbook, and finds the tests that flip or recur.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufRead};

use serde::Deserialize;

use super::VERSION;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Line {
    revision: String,
    tool: String,
    complete: bool,
    digest: String,
    diagnostics: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    tool: String,
    rule: Option<String>,
    file: Option<String>,
    classname: Option<String>,
}

/// The file is no part of it, because one test can fail in different files.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct TestId {
    pub tool: String,
    pub classname: String,
    pub rule: String,
}

/// The runs that can be compared: those with one revision, tool and set of tests.
struct Batch {
    revision: String,
    complete_runs: u64,
}

#[derive(Default)]
struct Failures {
    file: Option<String>,
    runs: u64,
    /// The run that it last failed in, so that a test listed twice counts once.
    last_run: u64,
    /// For each batch that it failed in, how many of those runs were complete.
    batches: BTreeMap<usize, u64>,
}

pub struct Test<'a> {
    pub id: &'a TestId,
    pub file: Option<&'a str>,
    pub failures: u64,
    /// In the order of the logbook.
    pub revisions: Vec<&'a str>,
}

/// What a logbook says about each test that has failed.
#[derive(Default)]
pub struct History {
    pub(super) runs: u64,
    pub(super) unreadable_lines: u64,
    batches: Vec<Batch>,
    batch_index: HashMap<(String, String, String), usize>,
    tests: BTreeMap<TestId, Failures>,
}

impl History {
    /// Reads a logbook. A damaged line is counted and skipped.
    ///
    /// # Errors
    /// Reading failed, a line is from a newer release, or no line is a logbook's.
    pub fn read(logbook: impl BufRead) -> io::Result<Self> {
        let (mut history, mut is_foreign) = (Self::default(), false);
        for line in logbook.split(b'\n') {
            let line = line?;
            let line = encoding_rs::UTF_8.decode_with_bom_removal(line.trim_ascii()).0;
            match serde_json::from_str(&line) {
                _ if line.is_empty() => {}
                Ok(Versioned { version }) if version > VERSION => {
                    return Err(io::Error::other(format!(
                        "it has lines of version {version}, which need a newer release"
                    )));
                }
                _ => match serde_json::from_str(&line) {
                    Ok(line) => history.add(line),
                    Err(error) => {
                        history.unreadable_lines += 1;
                        is_foreign |= !error.is_eof();
                    }
                },
            }
        }
        if history.runs == 0 && is_foreign {
            Err(io::Error::other("no line in it is a logbook's"))
        } else {
            Ok(history)
        }
    }

    fn add(&mut self, Line { revision, tool, complete, digest, diagnostics }: Line) {
        self.runs += 1;
        let batch = *self.batch_index.entry((revision.clone(), tool, digest)).or_insert(self.batches.len());
        if batch == self.batches.len() {
            self.batches.push(Batch { revision, complete_runs: 0 });
        }
        self.batches[batch].complete_runs += u64::from(complete);
        for Class { tool, rule, file, classname } in diagnostics {
            let Some((rule, classname)) = rule.zip(classname) else { continue };
            let failures = self.tests.entry(TestId { tool, classname, rule }).or_default();
            failures.file = file.or(failures.file.take());
            if std::mem::replace(&mut failures.last_run, self.runs) != self.runs {
                failures.runs += 1;
                *failures.batches.entry(batch).or_default() += u64::from(complete);
            }
        }
    }

    /// The tests that have at least `least` revisions with a batch that `picks` chooses.
    fn select(&self, least: usize, picks: impl Fn(&Batch, u64) -> bool) -> Vec<Test<'_>> {
        let test = |(id, failures)| {
            let Failures { file, runs, batches, .. }: &Failures = failures;
            let mut seen = std::collections::HashSet::new();
            let picked = batches
                .iter()
                .map(|(&batch, &failed)| (&self.batches[batch], failed))
                .filter(|&(batch, failed)| picks(batch, failed));
            let revisions =
                picked.map(|(batch, _)| batch.revision.as_str()).filter(|&revision| seen.insert(revision)).collect();
            Test { id, file: file.as_deref(), failures: *runs, revisions }
        };
        self.tests.iter().map(test).filter(|test| test.revisions.len() >= least).collect()
    }

    /// Tests that failed, and passed in a complete run of the same tests on the same revision.
    pub(super) fn flaky(&self) -> Vec<Test<'_>> {
        self.select(1, |batch, failed_complete_runs| batch.complete_runs > failed_complete_runs)
    }

    pub(super) fn recurring(&self) -> Vec<Test<'_>> {
        self.select(2, |_, _| true)
    }
}
