//! Holds the verdicts on random logbooks against a plain model.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::record::{Failure, Recorder, Run, Status, Test};
use super::survey::Survey;

const TESTS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Record {
    Passed,
    Failed {
        cause: Option<u32>,
        flaky: bool,
    },
    /// Past the limit on diagnostics.
    Unlisted,
}

struct Job {
    time: u64,
    revision: String,
    tool: &'static str,
    os: &'static str,
    records: Vec<(usize, Record)>,
}

/// Two tests share each title.
fn name(test: usize) -> (String, String) {
    (format!("suite {}", test % 2), format!("test {:02}", test / 2))
}

fn random_job(random: &mut Rng) -> Job {
    let is_stormy = random.u8(..8) == 0;
    let revision = random.u8(..6);
    let mut records = Vec::new();
    for test in 0..TESTS {
        for _ in 0..[0, 1, 1, 1, 1, 2][random.usize(..6)] {
            let is_broken = test < 12 && (test >> (revision % 4)) & 1 == 1;
            let record = match random.u8(..200) {
                ..100 if is_stormy => Record::Failed { cause: Some(0), flaky: random.u8(..60) == 0 },
                _ if is_broken => Record::Failed { cause: Some(test as u32 + 1), flaky: false },
                100 if test > 8 => Record::Failed { cause: None, flaky: random.bool() },
                101 => Record::Unlisted,
                _ => Record::Passed,
            };
            records.push((test, record));
        }
    }
    random.shuffle(&mut records);
    let tool = ["unit", "unit", "unit", "slow"][random.usize(..4)];
    let os = ["linux", "linux", "linux", "macos"][random.usize(..4)];
    Job { time: random.u64(..20), revision: format!("r{revision}"), tool, os, records }
}

fn line_of(job: &Job) -> Vec<u8> {
    let mut recorder = Recorder::default();
    for &(test, record) in &job.records {
        let (suite, name) = name(test);
        let suites = format!("all\0{suite}\0");
        let test = || Test { suites: suites.as_bytes(), file: b"", classname: b"C", name: name.as_bytes() };
        let looks_passed = matches!(record, Record::Passed | Record::Failed { flaky: true, .. });
        recorder.add_record(test(), if looks_passed { Status::Passed } else { Status::Failed });
        if let Record::Failed { cause, flaky } = record {
            recorder.add_failure(test(), Failure { cause, flaky, file: None });
        }
    }
    let (mut line, passed) = recorder.into_line(Run { revision: &job.revision, tool: job.tool }).unwrap();
    line.time = job.time;
    line.os = job.os.into();
    let mut text = Vec::new();
    line.write(passed, &mut text).unwrap();
    text
}

/// How many tests failed with the common cause, if they make an outage.
fn outage(job: &Job) -> Option<usize> {
    let hit = job.records.iter().filter(|(_, record)| matches!(record, Record::Failed { cause: Some(0), .. }));
    Some(hit.map(|(test, _)| test).collect::<BTreeSet<_>>().len()).filter(|&tests| tests >= 20)
}

fn mark(job: &Job, test: usize) -> Option<char> {
    let records: Vec<_> = job.records.iter().filter(|(of, _)| *of == test).map(|&(_, record)| record).collect();
    let held = records.iter().filter_map(|record| match *record {
        Record::Failed { cause, flaky } if cause != Some(0) || outage(job).is_none() => Some(flaky),
        _ => None,
    });
    match held.max() {
        Some(flaky) => Some(if flaky { 'r' } else { 'x' }),
        None => (!records.is_empty() && records.iter().all(|&record| record == Record::Passed)).then_some('.'),
    }
}

/// The flaky and the recurring entries, in no order. `jobs` are sorted by time.
fn expected(jobs: &[&Job], since: u64) -> [Vec<Value>; 2] {
    let mut results: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut revisions = Vec::new();
    for job in jobs {
        if !revisions.contains(&&job.revision) {
            revisions.push(&job.revision);
        }
        for test in (0..TESTS).filter(|_| job.time >= since) {
            results.entry((job.tool, job.os, test)).or_default().extend(mark(job, test).map(|mark| (job, mark)));
        }
    }
    let mut lists = [Vec::new(), Vec::new()];
    for ((tool, os, test), results) in results {
        let has =
            |revision: &str, wanted| results.iter().any(|&(job, mark)| job.revision == revision && mark == wanted);
        let flipped: Vec<_> = revisions.iter().filter(|r| has(r, 'r') || (has(r, 'x') && has(r, '.'))).collect();
        let failed: Vec<_> = revisions.iter().filter(|r| has(r, 'x')).collect();
        let times: Vec<_> = results.iter().filter(|(_, mark)| *mark != '.').map(|(job, _)| job.time).collect();
        let recent: String = results[results.len().saturating_sub(20)..].iter().map(|(_, mark)| mark).collect();
        let (suite, rule) = name(test);
        let mut entry = json!({
            "tool": tool, "os": os, "arch": std::env::consts::ARCH, "suite": suite, "classname": "C", "rule": rule,
            "failed_runs": times.len(), "runs": results.len(), "first_failed": times.first(),
            "last_failed": times.last(), "recent": recent, "revisions": flipped,
        });
        if !flipped.is_empty() {
            lists[0].push(entry);
        } else if failed.len() >= 2 {
            entry["fixed"] = revisions.iter().rev().take_while(|r| !has(r, 'x')).any(|r| has(r, '.')).into();
            entry["revisions"] = json!(failed);
            lists[1].push(entry);
        }
    }
    lists
}

#[test]
fn verdicts_match_a_plain_model() {
    let mut met = [0; 4];
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let jobs: Vec<_> = (0..random.usize(..70)).map(|_| random_job(&mut random)).collect();
        let since = [0, 0, 8][random.usize(..3)];
        let mut logbook = Vec::new();
        let lines: Vec<_> = jobs.iter().map(line_of).collect();
        for count in 1..=lines.len() {
            logbook.extend(&lines[count - 1]);
            logbook.extend(random.choice(&lines[..count]).filter(|_| random.u8(..4) == 0).into_iter().flatten());
        }
        let mut survey = Survey::since(since);
        assert!(survey.read(&logbook[..], &mut std::io::sink()).unwrap());
        let mut tally = survey.finish();
        tally.read(&logbook[..]).unwrap();
        let result = serde_json::to_value(tally.finish(Vec::new()).unwrap()).unwrap();

        let mut by_time: Vec<_> = jobs.iter().collect();
        by_time.sort_by_key(|job| job.time);
        for (key, mut expected) in ["flaky", "recurring"].into_iter().zip(expected(&by_time, since)) {
            let mut entries = result[key].as_array().unwrap().clone();
            let badness = |entry: &Value| {
                let flips = if key == "flaky" { entry["revisions"].as_array().unwrap().len() } else { 0 };
                (flips, entry["failed_runs"].as_f64().unwrap() / entry["runs"].as_f64().unwrap())
            };
            assert!(entries.is_sorted_by(|a, b| badness(a) >= badness(b)), "seed {seed}");
            entries.sort_by_cached_key(Value::to_string);
            expected.sort_by_cached_key(Value::to_string);
            assert_eq!(entries, expected, "seed {seed}");
            for entry in entries {
                met[entry["fixed"].as_bool().map_or(2, usize::from)] += 1;
            }
        }
        let counted: Vec<_> = jobs.iter().filter(|job| job.time >= since).collect();
        let mut outages: Vec<_> = counted.iter().filter_map(|job| Some((job.time, outage(job)?))).collect();
        outages.sort_by_key(|&(time, _)| std::cmp::Reverse(time));
        let listed = result["outages"].as_array().unwrap().iter().map(|event| json!([event["time"], event["tests"]]));
        assert_eq!(listed.collect::<Value>(), json!(outages), "seed {seed}");
        assert_eq!(result["runs"], counted.len());
        met[3] += outages.len();
    }
    assert!(met.iter().all(|&count| count > 50), "unfixed, fixed, flaky and outages: {met:?}");
}
