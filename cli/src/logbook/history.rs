//! Reads a logbook, and finds the tests that flip or recur.

use std::collections::{BinaryHeap, HashMap, HashSet};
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
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// The run that it last failed in, so that a test listed twice counts once.
    last_run: u64,
    /// The batch of each run that it failed in, and whether the run was complete.
    batches: Vec<(usize, bool)>,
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
    tests: HashMap<TestId, Failures>,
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
                failures.batches.push((batch, complete));
            }
        }
    }

    /// The tests that have at least `least` revisions with a batch that `picks` chooses.
    fn select(&self, least: usize, picks: fn(&Batch, u64) -> bool) -> Vec<Test<'_>> {
        let mut tests = Vec::new();
        for id in self.tests.keys().collect::<BinaryHeap<_>>().into_sorted_vec() {
            let Failures { file, batches, .. } = &self.tests[id];
            let in_order = batches.iter().collect::<BinaryHeap<_>>().into_sorted_vec();
            let (mut revisions, mut seen) = (Vec::new(), HashSet::new());
            for runs in in_order.chunk_by(|a, b| a.0 == b.0) {
                let (batch, complete) = (&self.batches[runs[0].0], runs.iter().filter(|run| run.1).count());
                if picks(batch, complete as u64) && seen.insert(batch.revision.as_bytes()) {
                    revisions.push(batch.revision.as_str());
                }
            }
            if revisions.len() >= least {
                tests.push(Test { id, file: file.as_deref(), failures: batches.len() as u64, revisions });
            }
        }
        tests
    }

    /// Tests that failed, and passed in a complete run of the same tests on the same revision.
    pub(super) fn flaky(&self) -> Vec<Test<'_>> {
        self.select(1, |batch, failed_complete_runs| batch.complete_runs > failed_complete_runs)
    }

    pub(super) fn recurring(&self) -> Vec<Test<'_>> {
        self.select(2, |_, _| true)
    }
}
