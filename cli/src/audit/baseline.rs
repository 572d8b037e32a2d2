//! `--baseline`: an earlier JSON result, whose known duplicates are excused.

use std::collections::HashMap;
use std::path::Path;

use junit_collision_core::audit::{Code, Options, Results};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::search::unreadable;
use crate::shown::quoted_path;
use crate::stdout;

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

#[derive(Deserialize)]
struct StoredDiagnostic {
    code: String,
    classname: Option<String>,
    name: Option<String>,
}

/// The `identity` object of a group. An absent field is empty, which is unambiguous within one identity and scope.
#[derive(Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(default)]
struct Identity {
    classname: Box<str>,
    name: Box<str>,
    source: Box<str>,
    suites: Box<[Box<str>]>,
    suite: Box<str>,
    hostname: Box<str>,
    file: Box<str>,
    consumer_key_sha256: Box<str>,
    outcome: Box<str>,
}

/// The groups and the skipped-and-failed records of an earlier result, with how many records each had.
pub struct Baseline {
    groups: HashMap<Box<Identity>, usize>,
    records: HashMap<(String, String), usize>,
}

impl Baseline {
    pub(super) fn load(path: &Path, options: &Options) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        Self::parse(&bytes, options).map_err(|reason| format!("the baseline {} {reason}", quoted_path(path)))
    }

    /// Reads a JSON result that was made with the identity and scope of `options`.
    ///
    /// # Errors
    /// What is wrong with it, as the end of a sentence.
    pub fn parse(bytes: &[u8], options: &Options) -> Result<Self, String> {
        let stored: Stored = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| {
            // serde's own words may quote the file, which could be anything.
            format!("is not a whole --format json result (line {}, column {})", error.line(), error.column())
        })?;
        if stored.schema_version != 1 {
            return Err(format!("has schema version {}, which needs a newer release", stored.schema_version));
        }
        if stored.identity_mode.parse() != Ok(options.identity) || stored.scope != options.scope.name() {
            let (identity, scope) = (options.identity, options.scope.name());
            return Err(format!(
                "was made with --identity {} --scope {}, not --identity {identity} --scope {scope}",
                stored.identity_mode, stored.scope
            ));
        }
        let mut baseline = Self { groups: HashMap::with_capacity(stored.collisions.len()), records: HashMap::new() };
        for group in stored.collisions {
            // Names that differ only in invalid bytes print alike.
            let records = baseline.groups.entry(Box::new(group.identity)).or_default();
            *records = group.occurrences.len().max(*records);
        }
        for diagnostic in
            stored.diagnostics.into_iter().filter(|each| each.code == Code::ConflictingResultElements.name())
        {
            if let Some(record) = diagnostic.classname.zip(diagnostic.name) {
                *baseline.records.entry(record).or_default() += 1;
            }
        }
        Ok(baseline)
    }

    /// Excuses what it lists, unless there is more of it now.
    pub fn excuse(mut self, results: &mut Results<'_>) {
        let mut json = Vec::new();
        results.excuse_groups(|group| {
            // Going through JSON makes today's identity compare exactly as it would have been stored.
            json.clear();
            let identity = stdout::stream(&mut json, |sink| group.write_identity_json(sink))
                .ok()
                .and_then(|()| serde_json::from_str::<Identity>(str::from_utf8(&json).ok()?).ok());
            identity
                .and_then(|identity| self.groups.get(&identity))
                .is_some_and(|&known| group.occurrences().count() <= known)
        });
        results.excuse_records(|finding| {
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            let left =
                finding.record.and_then(|(classname, name)| self.records.get_mut(&(text(classname), text(name))));
            left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        });
    }
}
