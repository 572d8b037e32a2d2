//! `--baseline`: an earlier JSON result, whose known findings are excused.

use std::hash::Hash;
use std::path::Path;
use std::{fs, io};

use foldhash::{HashMap, HashSet};
use junit_collision_core::audit::{Code, Options, Results, Scope};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::identity::{Identity, portable};
use crate::error::Error;

#[derive(Deserialize)]
struct Stored {
    schema_version: u32,
    identity_mode: String,
    scope: String,
    collisions: Vec<StoredGroup>,
    diagnostics: Vec<StoredDiagnostic>,
}

#[derive(Deserialize)]
struct StoredGroup {
    identity: Identity,
    occurrences: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredDiagnostic {
    code: String,
    source: String,
    count: u64,
    shown_by: Option<String>,
    identity: Option<Identity>,
    classname: Option<String>,
    name: Option<String>,
}

/// A skipped-and-failed record as release 0.1.0 stored it, with no identity.
#[derive(PartialEq, Eq, Hash)]
struct NamedRecord {
    /// Its report as stored, and then its population.
    place: String,
    classname: String,
    name: String,
}

/// What an earlier result listed, and how much of each.
#[derive(Default)]
pub struct Baseline {
    groups: HashMap<Identity, usize>,
    records: HashMap<Identity, usize>,
    named_records: Vec<NamedRecord>,
    /// By report.
    counters: HashMap<String, u64>,
}

impl Baseline {
    pub(super) fn load(path: &Path, options: &Options) -> Result<Self, Error> {
        let baseline = fs::read(path).and_then(|bytes| Self::parse(&bytes, options));
        baseline.map_err(|cause| Error::File { action: "use the baseline", path: path.into(), cause })
    }

    /// Reads a JSON result that was made with the identity and scope of `options`.
    ///
    /// # Errors
    /// It is no such result.
    pub fn parse(bytes: &[u8], options: &Options) -> io::Result<Self> {
        let invalid = |reason: String| io::Error::new(io::ErrorKind::InvalidData, reason);
        let stored: Stored = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| {
            // serde's own words may quote the file, which could be anything.
            invalid(format!(
                "it is not a whole --format json result (line {}, column {})",
                error.line(),
                error.column()
            ))
        })?;
        if stored.schema_version != 1 {
            return Err(invalid(format!(
                "it has schema version {}, which needs a newer release",
                stored.schema_version
            )));
        }
        if stored.identity_mode.parse() != Ok(options.identity) || stored.scope != options.scope.name() {
            let (identity, scope) = (options.identity, options.scope.name());
            return Err(invalid(format!(
                "it was made with --identity {} --scope {}, not --identity {identity} --scope {scope}",
                stored.identity_mode, stored.scope
            )));
        }
        let mut baseline = Self::default();
        for group in stored.collisions {
            // Names that differ only in invalid bytes print alike.
            let records = baseline.groups.entry(group.identity).or_default();
            *records = group.occurrences.len().max(*records);
        }
        for diagnostic in stored.diagnostics {
            baseline.add_diagnostic(diagnostic);
        }
        Ok(baseline)
    }

    fn add_diagnostic(&mut self, diagnostic: StoredDiagnostic) {
        let StoredDiagnostic { code, source, count, shown_by, identity, classname, name } = diagnostic;
        let place = portable(source.as_bytes());
        if code == Code::UnrecordedFailure.name() && shown_by.as_deref() == Some("counter") {
            self.counters.insert(place, count);
        } else if code == Code::ConflictingResultElements.name() {
            match (identity, classname.zip(name)) {
                (Some(identity), _) => *self.records.entry(identity).or_default() += 1,
                (None, Some((classname, name))) => self.named_records.push(NamedRecord { place, classname, name }),
                (None, None) => {}
            }
        }
    }

    /// Excuses what it lists, unless there is more of it now.
    pub fn excuse(mut self, results: &mut Results<'_>) {
        results.excuse_groups(|group| {
            let known = Identity::of(group).and_then(|identity| self.groups.get(&identity));
            known.is_some_and(|&known| group.occurrences().count() <= known)
        });
        results.excuse_counters(|finding| self.counters.get(&portable(finding.source)) >= Some(&finding.count));
        let mut named_records = by_population(self.named_records, results);
        results.excuse_records(|finding| {
            let (Some(key), Some((classname, name))) = (finding.identity, finding.record) else { return false };
            let [classname, name] = [classname, name].map(|text| String::from_utf8_lossy(text).into_owned());
            let named = NamedRecord { place: key.source().map(portable).unwrap_or_default(), classname, name };
            Identity::of(&key).is_some_and(|identity| take_one(&mut self.records, &identity))
                || take_one(&mut named_records, &named)
        });
    }
}

fn take_one<K: Eq + Hash>(counts: &mut HashMap<K, usize>, key: &K) -> bool {
    counts.get_mut(key).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
}

/// Counts `records` under the population that each one's report has, or would have, in this run.
fn by_population(records: Vec<NamedRecord>, results: &Results<'_>) -> HashMap<NamedRecord, usize> {
    let mut counts = HashMap::default();
    if records.is_empty() {
        return counts;
    }
    let reports: HashMap<_, _> =
        results.files().map(|file| (portable(file.source), portable(file.population))).collect();
    let directories: HashSet<&str> = reports.values().map(String::as_str).collect();
    for record in records {
        let report = record.place.as_str();
        let population = match results.options().scope {
            Scope::All => Some(""),
            Scope::File => Some(report),
            Scope::Dir if reports.contains_key(report) => reports.get(report).map(String::as_str),
            Scope::Dir if !report.contains('/') => Some("."),
            Scope::Dir => {
                report.rmatch_indices('/').map(|(slash, _)| &report[..slash]).find(|above| directories.contains(above))
            }
        };
        if let Some(population) = population {
            *counts.entry(NamedRecord { place: population.into(), ..record }).or_default() += 1;
        }
    }
    counts
}
