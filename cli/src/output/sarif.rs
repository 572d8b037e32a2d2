//! SARIF 2.1.0, as GitHub's code scanning accepts it.

use std::fmt::Write as _;
use std::io::{self, Write};

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::json;
use super::listing::{self, Finding, Level, Listing};
use super::shown::start_of;

/// Code scanning keeps this many results of a run.
const MAX_RESULTS: usize = 5000;
/// It refuses a file of over 10 MB compressed.
const MAX_TEXT_BYTES: usize = 8 << 20;
/// It refuses a whole upload for one longer id.
const MAX_RULE_ID_CHARS: usize = 255;
/// It also refuses one for a result with no location, so this stands for input that is no file.
const NO_FILE: &[u8] = b"standard-input";
const ABOUT_ANY_RULE: &str = "A finding of junit-collision-check. The result's message says what it found.";

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
struct Run<'a> {
    results: Vec<Result>,
    tool: Tool<'a>,
    invocations: [Invocation; 1],
    properties: Properties,
}

#[derive(Serialize)]
struct Tool<'a> {
    driver: Driver<'a>,
}

#[derive(Serialize)]
struct Driver<'a> {
    name: &'a str,
    version: &'a str,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    id: String,
    short_description: Message,
    full_description: Message<&'static str>,
    help: Message<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: Vec<Notification>,
}

#[derive(Serialize)]
struct Notification {
    level: &'static str,
    message: Message,
}

#[derive(Serialize)]
struct Properties {
    omitted: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Result {
    rule_id: String,
    level: &'static str,
    message: Message,
    locations: [Location; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<Location>,
    partial_fingerprints: Fingerprints,
}

/// Code scanning reads no other key.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fingerprints {
    primary_location_line_hash: String,
}

#[derive(Serialize)]
struct Message<T = String> {
    text: T,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Region>,
}

#[derive(Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_column: Option<u64>,
}

pub fn write(out: &mut dyn Write, mut listing: Listing<'_>) -> io::Result<()> {
    let max_bytes = MAX_TEXT_BYTES.min(listing.max_bytes);
    let (mut results, mut rules, mut bytes) = (Vec::new(), Vec::new(), 0);
    let (mut described, mut occurrences) = (HashSet::default(), HashMap::default());
    for (level, finding) in listing.findings().take(MAX_RESULTS) {
        let result = result(level, &finding, &mut occurrences);
        bytes += result.message.text.len() + 4 * result.rule_id.len() + 2 * size_of::<Result>();
        if bytes > max_bytes {
            break;
        }
        if described.insert(result.rule_id.clone()) {
            rules.push(rule(&result.rule_id, finding.about));
        }
        results.push(result);
    }
    let written = results.len() as u64;
    let left_out = listing.left_out(written);
    let remarks = [&listing.headline].into_iter().chain(&left_out).chain(&listing.closing);
    let remarks = remarks.map(|text| Notification { level: "note", message: message(text) }).collect();
    let run = Run {
        results,
        tool: Tool { driver: Driver { name: env!("CARGO_PKG_NAME"), version: env!("CARGO_PKG_VERSION"), rules } },
        invocations: [Invocation { execution_successful: true, tool_execution_notifications: remarks }],
        properties: Properties { omitted: listing.total.saturating_sub(written) },
    };
    json::write(out, &Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] })
}

/// In a SARIF message, braces make a placeholder and `[text](target)` a link.
fn message(text: &str) -> Message {
    Message { text: text.replace('{', "{{").replace('}', "}}").replace("](", "\\]\\(") }
}

fn rule(id: &str, about: &'static str) -> Rule {
    let text = if about.is_empty() { ABOUT_ANY_RULE } else { about };
    Rule { id: id.into(), short_description: message(id), full_description: Message { text }, help: Message { text } }
}

/// A long name is cut, and ends in a hash that keeps it apart from others with the same start.
fn rule_id(name: &str) -> String {
    // Counted as JavaScript does, which is never less than by characters.
    match name.encode_utf16().count() {
        0 => "unnamed".into(),
        1..=MAX_RULE_ID_CHARS => name.into(),
        _ => format!("{}-{:016x}", start_of(name, MAX_RULE_ID_CHARS - 17), xxh3_64(name.as_bytes())),
    }
}

/// `occurrences` counts the results so far with each fingerprint.
fn result(level: Level, finding: &Finding, occurrences: &mut HashMap<u64, u32>) -> Result {
    let main = finding.locations.first();
    let file = main.map(|main| &main.file[..]).or(finding.source.as_deref()).unwrap_or(NO_FILE);
    // No line is part of it, so an alert outlives edits above it.
    let hash = xxh3_64(&[finding.rule.as_bytes(), finding.subject.as_bytes(), &finding.key, file].join(&0));
    let occurrence = occurrences.entry(hash).and_modify(|count| *count += 1).or_insert(1);
    let related = finding.locations.iter().skip(1);
    Result {
        rule_id: rule_id(&finding.rule),
        level: match level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
        },
        message: message(&format!("{}\n{}", finding.title(), finding.lines.join("\n"))),
        locations: [location(file, main.and_then(region))],
        related_locations: related.map(|each| location(&each.file, region(each))).collect(),
        partial_fingerprints: Fingerprints { primary_location_line_hash: format!("{hash:016x}:{occurrence}") },
    }
}

fn region(location: &listing::Location) -> Option<Region> {
    Some(Region { start_line: location.line?, start_column: location.col })
}

fn location(file: &[u8], region: Option<Region>) -> Location {
    Location { physical_location: PhysicalLocation { artifact_location: Artifact { uri: uri(file) }, region } }
}

fn uri(path: &[u8]) -> String {
    let (mut uri, rest) = match path {
        [b'/', ..] => (String::from("file://"), path),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => {
            (format!("file:///{}:", char::from(*drive)), &path[2..])
        }
        _ => (String::new(), path),
    };
    for &byte in rest {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}
