//! Random reports, and a plain map that says what their groups must be. A fuzz target uses this too.

use std::collections::{BTreeMap, BTreeSet};

use junit_collision_core::audit::{Options, Scope};
use serde_json::{Value, json};

use crate::support::{codes, json_of, results_in};

/// Short and alike, so that they collide, share prefixes and join ambiguously.
const WORDS: [&str; 8] = ["", "a", "b", "a_b", "a.b", "ab", "b_a", "é"];
const STATUSES: [&str; 4] = ["error", "failure", "passed", "skipped"];
const IDENTITIES: [&str; 8] =
    ["class-name", "suite-class-name", "gitlab", "testrail", "name", "suite,name", "hostname,file,classname", "suites"];

#[derive(Clone)]
struct Record {
    source: String,
    ordinal: usize,
    suites: Vec<&'static str>,
    hostname: &'static str,
    file: &'static str,
    classname: &'static str,
    name: &'static str,
    status: &'static str,
}

impl Record {
    fn key(&self, identity: &str, scope: Scope) -> (String, Vec<&str>, Vec<String>) {
        let Self { classname, name, status, .. } = *self;
        let suite = *self.suites.last().unwrap();
        let population = match scope {
            Scope::All => "",
            Scope::File => &self.source,
            Scope::Dir => &self.source[..1],
        };
        let (suites, parts) = match identity {
            "class-name" => (false, vec![classname.into(), name.into()]),
            "suite-class-name" => (true, vec![classname.into(), name.into()]),
            "gitlab" => (false, vec![format!("{suite}_{classname}_{name}"), status.into()]),
            "testrail" => (false, vec![format!("{classname}.{name}")]),
            "name" => (false, vec![name.into()]),
            "suite,name" => (false, vec![suite.into(), name.into()]),
            "suites" => (true, vec![]),
            _ => (false, vec![self.hostname.into(), self.file.into(), classname.into()]),
        };
        (population.into(), if suites { self.suites.clone() } else { vec![] }, parts)
    }
}

fn report(source: &str, choose: &mut dyn FnMut(usize) -> usize) -> (String, Vec<Record>) {
    let (hostname, mut suites, mut records) = (WORDS[choose(3)], vec![WORDS[choose(8)]], Vec::new());
    let mut xml = format!("<testsuite name='{}' hostname='{hostname}'>", suites[0]);
    for _ in 0..choose(60) {
        match choose(8) {
            0 => {
                suites.push(WORDS[choose(8)]);
                xml += &format!("<testsuite name='{}'>", suites.last().unwrap());
            }
            1 if suites.len() > 1 => {
                suites.pop();
                xml += "</testsuite>";
            }
            order => {
                let (file, classname, name, status) =
                    (WORDS[choose(2)], WORDS[choose(8)], WORDS[choose(8)], STATUSES[choose(4)]);
                let mut attributes = [("file", file), ("classname", classname), ("name", name)]
                    .map(|(key, value)| format!("{key}=\"{value}\""));
                attributes.rotate_left(order % 3);
                xml += &format!("<testcase {}><{status}/></testcase>", attributes.join(" "));
                let (source, ordinal, suites) = (source.into(), records.len() + 1, suites.clone());
                records.push(Record { source, ordinal, suites, hostname, file, classname, name, status });
            }
        }
    }
    (xml + &"</testsuite>".repeat(suites.len()), records)
}

fn expected_group(records: &[&Record]) -> Value {
    let varies = |value: fn(&Record) -> String| records.iter().any(|&record| value(record) != value(records[0]));
    let differences = [
        ("source", varies(|record| record.source.clone())),
        ("suites", varies(|record| format!("{:?}", record.suites))),
        ("hostname", varies(|record| record.hostname.into())),
        ("file", varies(|record| record.file.into())),
    ];
    let differs_by: Vec<_> = differences.iter().filter(|(_, varies)| *varies).map(|(name, _)| name).collect();
    let outcomes: BTreeSet<_> = records.iter().map(|record| record.status).collect();
    let occurrences: Vec<_> =
        records.iter().map(|record| json!([record.source, record.ordinal, record.suites, record.status])).collect();
    json!([outcomes, differs_by, occurrences])
}

fn actual_group(group: &Value) -> Value {
    let occurrences = group["occurrences"].as_array().unwrap().iter();
    let occurrences: Vec<_> =
        occurrences.map(|each| json!([each["source"], each["testcase"], each["suites"], each["status"]])).collect();
    json!([group["outcomes"], group["differs_by"], occurrences])
}

/// Audits reports that `choose(n)`, a number below `n`, makes up. Some are cut off, and the block is sometimes too
/// small. Returns whether it was.
pub fn check_against_a_map(choose: &mut dyn FnMut(usize) -> usize) -> bool {
    let (identity, scope) = (IDENTITIES[choose(8)], [Scope::All, Scope::File, Scope::Dir][choose(3)]);
    let options =
        Options { identity: identity.parse().unwrap(), scope, seed: choose(256) as u64, ..Options::default() };
    let mut reports = Vec::new();
    for index in 0..1 + choose(6) {
        let source = format!("{}/{index}", choose(2));
        let ((mut xml, records), is_cut) = (report(&source, choose), choose(5) == 4);
        xml.truncate(xml.len() - usize::from(is_cut));
        reports.push((source, xml, records, is_cut));
    }
    let files: Vec<_> = reports.iter().map(|(source, xml, ..)| (source.as_str(), xml.as_bytes())).collect();
    let size = if choose(2) == 0 { 1 << 18 } else { Options::MIN_BLOCK + 53 * choose(256) };
    let result = json_of(&results_in(&mut vec![0xFF; size], options, &files, 1 + choose(200)));

    let is_full = codes(&result["diagnostics"]).contains(&"MEMORY_LIMIT");
    assert!(!is_full || size < 1 << 18);
    let mut map = BTreeMap::<_, Vec<&Record>>::new();
    for (index, (.., records, is_cut)) in reports.iter().enumerate() {
        let is_parsed = result["files"][index]["status"] == "parsed";
        let is_last_or_later = index + 1 >= result["files"].as_array().unwrap().len();
        assert!(is_parsed != *is_cut || (is_full && is_last_or_later && !is_parsed));
        records
            .iter()
            .filter(|_| is_parsed)
            .for_each(|record| map.entry(record.key(identity, scope)).or_default().push(record));
    }
    assert_eq!(result["summary"]["unique_identities"], map.len());
    assert_eq!(result["summary"]["testcases"], map.values().map(Vec::len).sum::<usize>());
    let expected: Vec<_> =
        map.values().filter(|records| records.len() > 1).map(|records| expected_group(records)).collect();
    assert_eq!(
        result["collisions"].as_array().unwrap().iter().map(actual_group).collect::<Vec<_>>(),
        expected,
        "{identity}"
    );
    is_full
}
