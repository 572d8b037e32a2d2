//! Gathers one run's results, and makes its line.

use std::env::consts::{ARCH, OS};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use super::file;
use super::keys::Keys;
use super::line::{self, Failed, Outage, VERSION, key_of};
use crate::error::Error;

/// This many tests that fail with one cause say nothing about any of them.
const OUTAGE_TESTS: u64 = 20;

/// What tells a test from every other. An absent part is empty.
pub struct Test<'a> {
    /// The names of its suites, outermost first, each followed by a zero byte.
    pub suites: &'a [u8],
    /// The file that its record declares.
    pub file: &'a [u8],
    pub classname: &'a [u8],
    pub name: &'a [u8],
}

impl Test<'_> {
    #[inline(always)]
    fn key(&self) -> u64 {
        key_of([self.suites, self.file, self.classname, self.name])
    }

    fn nearest_suite(&self) -> &[u8] {
        self.suites.rsplit(|&byte| byte == 0).nth(1).unwrap_or(b"")
    }
}

/// Of a record that was not skipped.
#[derive(Clone, Copy)]
pub enum Status {
    Passed,
    Failed,
}

pub struct Failure<'a> {
    /// Equal for failures that share a cause.
    pub cause: Option<u32>,
    /// It is a proven retry.
    pub flaky: bool,
    /// It is stored, so it must not be mere text from a message.
    pub file: Option<&'a [u8]>,
}

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub revision: &'a str,
    pub tool: &'a str,
}

/// Is told a run's records and failures, in any order.
#[derive(Default)]
pub struct Recorder {
    passing: Keys,
    /// Tests with a failing record, whether or not a failure of theirs is listed.
    failing: Keys,
    failures: Vec<(Option<u32>, Failed)>,
}

impl Recorder {
    #[inline]
    pub fn add_record(&mut self, test: Test<'_>, status: Status) {
        let key = test.key();
        match status {
            Status::Passed => self.passing.add(key),
            Status::Failed => self.failing.add(key),
        }
    }

    pub fn add_failure(&mut self, test: Test<'_>, failure: Failure<'_>) {
        let classname = text(test.classname);
        let rule = text(test.name);
        let suite = text(test.nearest_suite());
        let key = test.key();
        let file = failure.file.map(text);
        self.failing.add(key);
        self.failures.push((failure.cause, Failed { key, suite, classname, rule, file, flaky: failure.flaky }));
    }

    pub fn append(self, path: &Path, run: Run<'_>) -> Result<(), Error> {
        let appended = self.into_line(run).and_then(|(line, passed)| file::append(path, &line, passed));
        appended.map_err(|cause| Error::File { action: "append to the logbook", path: path.into(), cause })
    }

    /// The line, and the keys that passed.
    pub(super) fn into_line(self, run: Run<'_>) -> io::Result<(line::Run<'static>, Vec<Vec<u64>>)> {
        let passed = self.passing.without(self.failing);
        let passed_count = u32::try_from(passed.iter().map(Vec::len).sum::<usize>()).map_err(io::Error::other)?;
        let (failed, outages) = set_outages_apart(self.failures);
        let line = line::Run {
            version: VERSION,
            time: SystemTime::UNIX_EPOCH.elapsed().map_err(io::Error::other)?.as_secs(),
            revision: run.revision.into(),
            tool: run.tool.into(),
            os: OS.into(),
            arch: ARCH.into(),
            id: format!("{:016x}", RandomState::new().hash_one(())),
            failed,
            outages,
            passed_count,
            passed: "".into(),
        };
        Ok((line, passed))
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// Each test that has a failure outside the outages, once, and the outages.
fn set_outages_apart(failures: Vec<(Option<u32>, Failed)>) -> (Vec<Failed>, Vec<Outage>) {
    let mut met = HashSet::default();
    let mut tests_of_cause = HashMap::default();
    for (cause, test) in &failures {
        if let Some(cause) = cause.filter(|&cause| met.insert((cause, test.key))) {
            *tests_of_cause.entry(cause).or_insert(0) += 1;
        }
    }

    let mut outages = Vec::new();
    let mut listed_causes = HashSet::default();
    let mut failed: Vec<Failed> = Vec::new();
    let mut positions = HashMap::default();
    for (cause, test) in failures {
        if let Some(cause) = cause
            && let tests @ OUTAGE_TESTS.. = tests_of_cause[&cause]
        {
            if listed_causes.insert(cause) {
                outages.push(Outage { tests, classname: test.classname, rule: test.rule });
            }
            continue;
        }
        let position = *positions.entry(test.key).or_insert(failed.len());
        match failed.get_mut(position) {
            Some(earlier) => {
                earlier.flaky |= test.flaky;
                earlier.file = earlier.file.take().or(test.file);
            }
            None => failed.push(test),
        }
    }
    (failed, outages)
}
