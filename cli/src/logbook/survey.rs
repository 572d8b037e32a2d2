//! The first reading of a logbook: its runs, and the tests that have failed.
//!
//! A pass can come before the failure that makes it matter, and there are too many to keep. So they wait for `tally`.

use std::io::{self, BufRead, Write};
use std::rc::Rc;

use foldhash::HashMap;

use super::history::{Event, Job, Name, Platform};
use super::line::{DiagnosticV1, Failed, Line, Lines, Outage, Run, RunV1, key_of};
use super::suspect::Suspect;
use super::tally::{Passes, Tally};
use super::timeline::{RunId, TimelineBuilder};

/// Runs that can be compared: those of one job, and in version 1 also of one set of tests.
struct Lane {
    job: Rc<Job>,
    /// The tests that have failed in it, by key.
    suspects: HashMap<u64, usize>,
}

#[derive(Default)]
pub struct Survey {
    /// Earlier runs do not count.
    since: u64,
    timeline: TimelineBuilder,
    lanes: Vec<Lane>,
    lane_numbers: HashMap<(Rc<Job>, String), usize>,
    suspects: Vec<Suspect>,
    /// In version 1, a test is one over all the lanes of its tool.
    v1_suspects: HashMap<u64, usize>,
    /// Version 2 runs with their lanes, by fingerprint.
    runs: HashMap<u128, (RunId, usize)>,
    complete_v1_runs: Vec<(RunId, usize)>,
    outages: Vec<Event>,
    unreadable_lines: u64,
}

impl Survey {
    pub fn since(time: u64) -> Self {
        Self { since: time, ..Self::default() }
    }

    /// Reads one file, and tells whether it is a logbook. Lines that `tally` must see are also written to `copy`.
    pub fn read(&mut self, file: impl BufRead, copy: &mut dyn Write) -> io::Result<bool> {
        let mut lines = Lines::new(file);
        let (mut runs, mut torn, mut foreign) = (0_u64, 0, 0);
        while let Some(text) = lines.next()? {
            match Line::parse(text) {
                Line::Current(run) => {
                    runs += 1;
                    if self.add(run) {
                        copy.write_all(text)?;
                        copy.write_all(b"\n")?;
                    }
                }
                Line::V1(run) => {
                    runs += 1;
                    self.add_v1(run);
                }
                Line::Newer(version) => {
                    let reason = format!("it has lines of version {version}, which need a newer release");
                    return Err(io::Error::other(reason));
                }
                Line::Torn => torn += 1,
                Line::Foreign => foreign += 1,
            }
        }
        let is_logbook = runs > 0 || foreign == 0;
        if is_logbook {
            self.unreadable_lines += torn + foreign;
        }
        Ok(is_logbook)
    }

    /// Whether the run counts.
    fn add(&mut self, line: Run<'_>) -> bool {
        let fingerprint = line.fingerprint();
        let Run { time, revision, tool, os, arch, failed, outages, .. } = line;
        let revision = self.timeline.add_revision(&revision, time);
        if time < self.since || self.runs.contains_key(&fingerprint) {
            return false;
        }
        let lane = self.lane(Job { tool, platform: Some(Platform { os, arch }) }, String::new());
        let run = self.timeline.add_run(&revision, lane, time);
        self.runs.insert(fingerprint, (run, lane));

        let Lane { job, suspects } = &mut self.lanes[lane];
        for Failed { key, suite, classname, rule, file, flaky } in failed {
            let suspect = *suspects.entry(key).or_insert_with(|| {
                self.suspects.push(Suspect::new(Name { job: Rc::clone(job), suite, classname, rule }));
                self.suspects.len() - 1
            });
            self.suspects[suspect].add_failure(run, time, file, flaky);
        }
        for Outage { tests, classname, rule } in outages {
            let revision = Rc::clone(&revision);
            self.outages.push(Event { job: Rc::clone(job), time, revision, tests, classname, rule });
        }
        true
    }

    fn add_v1(&mut self, RunV1 { time, revision, tool, complete, digest, diagnostics }: RunV1) {
        let revision = self.timeline.add_revision(&revision, time);
        if time < self.since {
            return;
        }
        let lane = self.lane(Job { tool, platform: None }, digest);
        let run = self.timeline.add_run(&revision, lane, time);
        if complete {
            self.complete_v1_runs.push((run, lane));
        }

        let Lane { job, suspects } = &mut self.lanes[lane];
        for DiagnosticV1 { rule, file, classname } in diagnostics {
            let Some((rule, classname)) = rule.zip(classname) else { continue };
            let key = key_of([job.tool.as_bytes(), classname.as_bytes(), rule.as_bytes()]);
            let suspect = *self.v1_suspects.entry(key).or_insert_with(|| {
                self.suspects.push(Suspect::new(Name { job: Rc::clone(job), suite: String::new(), classname, rule }));
                self.suspects.len() - 1
            });
            suspects.insert(key, suspect);
            self.suspects[suspect].add_failure(run, time, file, false);
        }
    }

    fn lane(&mut self, job: Job, digest: String) -> usize {
        *self.lane_numbers.entry((Rc::new(job), digest)).or_insert_with_key(|(job, _)| {
            self.lanes.push(Lane { job: Rc::clone(job), suspects: HashMap::default() });
            self.lanes.len() - 1
        })
    }

    pub fn finish(self) -> Tally {
        let timeline = self.timeline.finish();
        // Trials are numbered in the order of their keys, so that a line's passes go through memory from end to end.
        let mut suspects: Vec<_> = self.suspects.into_iter().map(Some).collect();
        let mut trials = Vec::with_capacity(suspects.len());
        let mut numbers = vec![0; suspects.len()];
        let mut number = |index: usize| {
            if let Some(suspect) = suspects[index].take() {
                numbers[index] = trials.len();
                trials.push(suspect.into_trial(&timeline));
            }
            numbers[index]
        };
        let sought = |lane: Lane| {
            let mut keyed: Vec<_> = lane.suspects.into_iter().collect();
            tiny_sort::stable::sort(&mut keyed);
            keyed.into_iter().map(|(key, suspect)| (key, number(suspect))).collect()
        };
        let lanes: Vec<Rc<[_]>> = self.lanes.into_iter().map(sought).collect();
        // A test that has failed in a version 1 lane ran in each of its runs.
        for (run, lane) in self.complete_v1_runs {
            for &(_, trial) in &*lanes[lane] {
                trials[trial].add_pass(run, &timeline);
            }
        }
        let awaited = self.runs.into_iter().filter(|&(_, (_, lane))| !lanes[lane].is_empty());
        let awaited = awaited.map(|(print, (run, lane))| (print, Passes { run, sought: Rc::clone(&lanes[lane]) }));
        Tally::new(timeline, trials, awaited.collect(), self.outages, self.unreadable_lines)
    }
}
