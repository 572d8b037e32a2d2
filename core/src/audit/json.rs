//! The JSON result. `docs/results.md` describes it.

use serde::Serialize;

use super::{File, Finding, Group, Occurrence, Results, SuiteNames};
use crate::junit::Status;
use crate::output::{Printer, Quoting, Sink, SinkError};

const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
struct Head {
    schema_version: u32,
    status: &'static str,
    scope: &'static str,
    fail_on: &'static str,
}

#[derive(Serialize)]
struct FileHead {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cases: Option<u32>,
}

#[derive(Serialize)]
struct FindingHead {
    code: &'static str,
    line: u64,
    count: u64,
}

impl Results<'_> {
    /// Streams the result as JSON, with each file, group and finding on a line of its own.
    ///
    /// # Errors
    /// The sink failed.
    pub fn write_json(&self, sink: &mut dyn Sink) -> Result<(), SinkError> {
        Printer::run(sink, |out| {
            let options = self.options();
            let (status, scope, fail_on) = (self.verdict().name(), options.scope.name(), options.fail_on.name());
            out.open_object(&Head { schema_version: SCHEMA_VERSION, status, scope, fail_on });
            out.raw(",\"identity_mode\":\"").list(options.identity.words(), ",", |out, word| _ = out.raw(word));
            out.raw("\",\n\"summary\":").open_object(&self.summary());
            out.raw("},\n\"files\":[").list(self.files(), ",", file);
            out.raw("],\n\"collisions\":[").list(self.groups_fetched_ahead(), ",", |out, group| collision(out, &group));
            out.raw("],\n\"diagnostics\":[").list(self.diagnostics(), ",", finding);
            out.raw("],\n\"notes\":[").list(self.notes(), ",", finding);
            out.raw("]}\n");
        })
    }
}

fn file(out: &mut Printer<'_>, File { source, parsed, bytes, cases }: File<'_>) {
    let status = if parsed { "parsed" } else { "invalid" };
    out.raw("\n").open_object(&FileHead { status, bytes: parsed.then_some(bytes), cases: parsed.then_some(cases) });
    out.raw(",\"source\":").quoted(source).raw("}");
}

fn finding(out: &mut Printer<'_>, finding: Finding<'_>) {
    out.raw("\n").open_object(&FindingHead { code: finding.code.name(), line: finding.line, count: finding.count });
    out.raw(",\"source\":").quoted(finding.source).raw(",\"message\":").quoted(finding.message);
    if let Some((classname, name)) = finding.record {
        out.raw(",\"classname\":").quoted(classname).raw(",\"name\":").quoted(name);
    }
    out.raw(if finding.is_excused { ",\"excused\":true}" } else { "}" });
}

fn word(out: &mut Printer<'_>, word: &str) {
    out.raw("\"").raw(word).raw("\"");
}

#[cfg_attr(for_speed, inline(always))]
fn suites(out: &mut Printer<'_>, names: SuiteNames<'_>) {
    out.raw("\"suites\":[").list(names, ",", |out, name| _ = out.quoted(name)).raw("]");
}

fn identity(out: &mut Printer<'_>, group: &Group<'_>) {
    let fields = [
        ("\"classname\":", group.classname()),
        ("\"name\":", group.name()),
        ("\"file\":", group.file()),
        ("\"hostname\":", group.hostname()),
        ("\"suite\":", group.suite()),
        ("\"source\":", group.source()),
    ];
    let mut opener = b'{';
    for (key, value) in fields {
        if let Some(value) = value {
            out.bytes(&[core::mem::replace(&mut opener, b',')]).raw(key).quoted(value);
        }
    }
    if let Some(names) = group.suites() {
        suites(out.bytes(&[opener]), names);
    }
    if let (Some(parts), Some(digest)) = (group.consumer_key(), group.consumer_key_sha256()) {
        out.bytes(&[opener])
            .raw("\"consumer_key\":\"")
            .list(parts, "", |out, part| _ = out.escaped(part, Quoting::Json));
        out.raw("\",\"consumer_key_sha256\":\"").hex(&digest).raw("\"");
    }
    if let Some(outcome) = group.outcome() {
        word(out.raw(",\"outcome\":"), outcome.name());
    }
    out.raw("}");
}

fn collision(out: &mut Printer<'_>, group: &Group<'_>) {
    identity(out.raw("\n{\"code\":\"").raw(group.code()).raw("\",\"identity\":"), group);
    out.raw(",\"outcomes\":[").list(group.outcomes(), ",", |out, status| word(out, status.name()));
    out.raw("],\"potential_hidden_failure\":").boolean(group.could_hide_failure());
    if group.is_excused() {
        out.raw(",\"excused\":true");
    }
    out.raw(",\"differs_by\":[").list(group.differs_by().names(), ",", word);
    let names_vary = group.classname().is_none() || group.name().is_none();
    out.raw("],\"occurrences\":[")
        .list(group.occurrences(), ",", |out, each| occurrence(out, &each, names_vary))
        .raw("]}");
}

#[inline]
fn occurrence(out: &mut Printer<'_>, occurrence: &Occurrence<'_>, with_names: bool) {
    out.raw("{\"source\":\"");
    if occurrence.source_needs_no_escape() {
        out.bytes(occurrence.source());
    } else {
        out.escaped(occurrence.source(), Quoting::Json);
    }
    out.raw("\",\"line\":").number(occurrence.line()).raw(",\"testcase\":").number(occurrence.testcase().into());
    suites(out.raw(","), occurrence.suites());
    // The usual status is a constant, which is copied without a call.
    match occurrence.status() {
        Status::Passed => out.raw(",\"status\":\"passed"),
        other => out.raw(",\"status\":\"").raw(other.name()),
    };
    out.raw("\",\"retry_metadata\":").boolean(occurrence.has_retry_metadata());
    if with_names {
        out.raw(",\"classname\":").quoted(occurrence.classname()).raw(",\"name\":").quoted(occurrence.name());
    }
    if let Some(kept) = occurrence.kept() {
        out.raw(",\"kept\":").boolean(kept);
    }
    out.raw("}");
}
