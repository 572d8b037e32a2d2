//! The parts of a SARIF log that make diagnostics. Every list and string is capped as it is read.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use junit_collision_core::diagnose::{MAX_MESSAGE_BYTES, path};
use junit_collision_core::output::{Plain, TerminalFilter};
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::super::MAX_DIAGNOSTICS;
use super::{Finding, Results};

/// The start of a string.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
struct Text(Box<str>);

impl From<String> for Text {
    fn from(text: String) -> Self {
        let end = (0..=MAX_MESSAGE_BYTES.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
        Self(text[..end.unwrap_or(0)].into())
    }
}

/// An array that is folded into `C` element by element. `null` is an empty one.
#[derive(Default)]
struct Folded<C>(C);

trait Fold: Default {
    type Item: for<'de> Deserialize<'de>;

    fn is_full(&self) -> bool {
        false
    }

    fn add(&mut self, item: Self::Item);
}

impl<'de, C: Fold> Deserialize<'de> for Folded<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FoldVisitor(PhantomData))
    }
}

struct FoldVisitor<C>(PhantomData<C>);

impl<'de, C: Fold> Visitor<'de> for FoldVisitor<C> {
    type Value = Folded<C>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_unit<E>(self) -> Result<Folded<C>, E> {
        Ok(Folded::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Folded<C>, A::Error> {
        let mut folded = C::default();
        while !folded.is_full() {
            let Some(item) = items.next_element()? else { return Ok(Folded(folded)) };
            folded.add(item);
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Folded(folded))
    }
}

#[derive(Deserialize)]
pub struct Log {
    version: Option<Text>,
    #[serde(rename = "$schema")]
    schema: Option<Text>,
    runs: Option<Folded<Results>>,
}

impl Log {
    pub fn is_sarif(&self) -> bool {
        let says_so = self.version.as_ref().is_some_and(|version| version.0.starts_with("2."))
            || self.schema.as_ref().is_some_and(|schema| schema.0.to_ascii_lowercase().contains("sarif"));
        says_so && self.runs.is_some()
    }

    pub fn add_to(self, results: &mut Results, root: &[u8]) {
        let Folded(found) = self.runs.unwrap_or_default();
        results.omitted += found.omitted;
        for mut finding in found.kept {
            finding.file = finding.file.map(|file| path::relative(&file, root).into());
            results.keep(finding);
        }
    }
}

impl Results {
    fn keep(&mut self, finding: Finding) {
        if self.kept.len() < MAX_DIAGNOSTICS { self.kept.push(finding) } else { self.omitted += 1 }
    }
}

impl Fold for Results {
    type Item = Run;

    fn add(&mut self, Run { tool: Tool { driver }, results: Folded(results) }: Run) {
        let (tool, Folded(rules)) = (driver.name.map(|name| Arc::<str>::from(name.0)), driver.rules);
        self.omitted += results.omitted;
        for mut result in results.kept {
            let id = result.rule_id.take().or(result.rule.id.take());
            let by_index = result.rule_index.and_then(|index| rules.get(usize::try_from(index).ok()?));
            let needs_rule = id.is_none() || result.level.is_none();
            let rule = by_index.or_else(|| {
                rules.iter().filter(|_| needs_rule).find(|rule| id.as_ref().is_some_and(|id| id.0 == rule.id.0))
            });
            let level = result.level.as_ref().or(rule.and_then(|rule| rule.default_configuration.level.as_ref()));
            let Physical { artifact_location, region } = result.locations.0.unwrap_or_default();
            let file = artifact_location.uri.map(|uri| decoded(&uri.0));
            let line = region.start_line.and_then(positive).filter(|_| file.is_some());
            self.keep(Finding {
                tool: tool.clone(),
                // SARIF's default level is warning.
                is_warning: level.is_none_or(|level| &*level.0 != "error"),
                message: cleaned(result.message.text.or(result.message.markdown).or(result.message.id)),
                rule: id.map(|id| id.0).or(rule.map(|rule| rule.id.0.clone())),
                col: line.and(region.start_column.and_then(positive)),
                file,
                line,
            });
        }
    }
}

fn positive(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&number| number > 0)
}

fn decoded(uri: &str) -> Vec<u8> {
    let mut file = uri.as_bytes().to_vec();
    let len = path::decode_uri(&mut file);
    file.truncate(len);
    file
}

fn cleaned(message: Option<Text>) -> Vec<u8> {
    let mut clean = Vec::new();
    TerminalFilter::default().feed(message.unwrap_or_default().0.as_bytes(), |plain| match plain {
        Plain::Text(text) => clean.extend_from_slice(text),
        Plain::Redraw => clean.push(b'\n'),
    });
    if clean.trim_ascii().is_empty() { b"the result has no message".into() } else { clean }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Run {
    tool: Tool,
    results: Folded<RunResults>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tool {
    driver: Driver,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Driver {
    name: Option<Text>,
    rules: Folded<Vec<Rule>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    id: Text,
    default_configuration: Configuration,
}

#[derive(Default, Deserialize)]
struct Configuration {
    level: Option<Text>,
}

impl Fold for Vec<Rule> {
    type Item = Rule;

    fn is_full(&self) -> bool {
        self.len() == MAX_DIAGNOSTICS
    }

    fn add(&mut self, rule: Rule) {
        self.push(rule);
    }
}

#[derive(Default)]
struct RunResults {
    kept: Vec<RunResult>,
    omitted: u64,
}

impl Fold for RunResults {
    type Item = RunResult;

    fn add(&mut self, result: RunResult) {
        match result.kind.as_ref().map(|kind| &*kind.0) {
            Some("pass" | "notApplicable") => {}
            _ if self.kept.len() < MAX_DIAGNOSTICS => self.kept.push(result),
            _ => self.omitted += 1,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RunResult {
    rule_id: Option<Text>,
    rule_index: Option<i64>,
    rule: RuleReference,
    kind: Option<Text>,
    level: Option<Text>,
    message: Message,
    locations: Folded<Option<Physical>>,
}

#[derive(Default, Deserialize)]
struct RuleReference {
    id: Option<Text>,
}

#[derive(Default, Deserialize)]
struct Message {
    text: Option<Text>,
    markdown: Option<Text>,
    id: Option<Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: Option<Physical>,
}

impl Fold for Option<Physical> {
    type Item = Location;

    fn is_full(&self) -> bool {
        self.is_some()
    }

    fn add(&mut self, location: Location) {
        *self = location.physical_location;
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Physical {
    artifact_location: Artifact,
    region: Region,
}

#[derive(Default, Deserialize)]
struct Artifact {
    uri: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: Option<i64>,
    start_column: Option<i64>,
}
