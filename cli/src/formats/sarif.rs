//! SARIF 2.1.0.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Finding, Level, Listing, Location};

/// GitHub code scanning keeps this many results of a run.
const MAX_RESULTS: usize = 5000;
/// It refuses a file of over 10 MB compressed; text like this shrinks far more than by half.
const MAX_BYTES: usize = 16 << 20;

pub fn write(out: &mut dyn Write, mut listing: Listing<'_>) -> io::Result<()> {
    write!(
        out,
        r#"{{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{{"results":["#
    )?;
    let (mut rules, mut written, mut bytes) = (BTreeSet::new(), 0, 0);
    for (level, finding) in listing.findings().take(MAX_RESULTS) {
        let result = result(level, &finding).to_string();
        bytes += result.len();
        if bytes > MAX_BYTES {
            break;
        }
        write!(out, "{}\n{result}", if written > 0 { "," } else { "" })?;
        rules.insert(finding.rule);
        written += 1;
    }
    let rules: Vec<Value> = rules.iter().map(|id| json!({"id": id})).collect();
    let driver = json!({"name": "junit-collision-check", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let remarks =
        [Some(listing.headline.clone()), listing.left_out(written)].into_iter().flatten().chain(listing.closing);
    let remarks: Vec<Value> = remarks.map(|text| json!({"level": "note", "message": {"text": text}})).collect();
    writeln!(
        out,
        "],\n\"tool\":{},\n\"invocations\":{},\n\"properties\":{}}}]}}",
        json!({"driver": driver}),
        json!([{"executionSuccessful": true, "toolExecutionNotifications": remarks}]),
        json!({"omitted": listing.total.saturating_sub(written)})
    )
}

fn result(level: Level, finding: &Finding) -> Value {
    let level = match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    // In a SARIF message, braces make a placeholder and `[text](target)` a link.
    let text = format!("{}\n{}", finding.title(), finding.lines.join("\n"));
    let text = text.replace('{', "{{").replace('}', "}}").replace("](", "\\]\\(");
    let mut result = json!({"ruleId": finding.rule, "level": level, "message": {"text": text}});
    if let Some((main, related)) = finding.locations.split_first() {
        result["locations"] = json!([location(main)]);
        if !related.is_empty() {
            result["relatedLocations"] = related.iter().map(location).collect();
        }
    }
    if finding.excused {
        result["suppressions"] = json!([{"kind": "external", "justification": "listed in the baseline"}]);
    }
    result
}

fn location(location: &Location) -> Value {
    let mut physical = json!({"artifactLocation": {"uri": uri(&location.file)}});
    for (key, number) in [("startLine", location.line), ("startColumn", location.line.and(location.col))] {
        if let Some(number) = number {
            physical["region"][key] = number.into();
        }
    }
    json!({"physicalLocation": physical})
}

fn uri(path: &[u8]) -> String {
    let (mut uri, rest) = match path {
        [b'/', ..] => (String::from("file://"), path),
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            (format!("file:///{}:", char::from(*drive)), &path[2..])
        }
        _ => (String::new(), path),
    };
    for &byte in rest {
        match byte {
            b'\\' => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => uri.push(byte.into()),
            _ => _ = write!(uri, "%{byte:02X}"),
        }
    }
    uri
}
