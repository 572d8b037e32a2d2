//! The JSON result. `docs/results.md` describes it.

use serde::Serialize;

use super::message;
use crate::audit::identity::key::{Key, Part, sha256};
use crate::audit::options::identity::Field;
use crate::audit::records::record::Value;
use crate::audit::records::suite_names::SuiteNames;
use crate::audit::results::Results;
use crate::audit::results::file::File;
use crate::audit::results::finding::Finding;
use crate::audit::results::group::Group;
use crate::audit::results::occurrence::Occurrence;
use crate::junit::Status;
use crate::output::{Printer, Quoting, Repeat, Sink, SinkError};

const SCHEMA_VERSION: u32 = 1;

/// What the next group is likely to write again.
#[derive(Default)]
struct Recent {
    /// The fields between a group's identity and its records, by its outcomes.
    judgements: [Repeat<{ bytes(192) }>; count(1 << Status::ALL.len())],
    /// For a group's first few records.
    places: [Place; count(8)],
}

/// What stands before and after a record's numbers.
#[derive(Default)]
struct Place {
    source: Repeat<{ bytes(256) }>,
    suites_and_status: [Repeat<{ bytes(512) }>; count(Status::ALL.len())],
}

/// Firmware has no stack to spare.
const fn bytes(wanted: usize) -> usize {
    if cfg!(target_os = "none") { 0 } else { wanted }
}

const fn count(wanted: usize) -> usize {
    if bytes(wanted) == 0 { 1 } else { wanted }
}

fn pick<T, const N: usize>(items: &mut [T; N], index: usize) -> Option<&mut T> {
    items.get_mut(index % N)
}

#[derive(Serialize)]
struct Head {
    schema_version: u32,
    status: &'static str,
    scope: &'static str,
    fail_on: &'static str,
}

#[derive(Serialize)]
struct FindingHead {
    code: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    shown_by: Option<&'static str>,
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
            let mut recent = Recent::default();
            out.raw("],\n\"collisions\":[")
                .list(self.groups_fetched_ahead(), ",", |out, group| collision(out, &group, &mut recent));
            out.raw("],\n\"missing\":[").list(self.missing(), ",", missing);
            out.raw("],\n\"diagnostics\":[").list(self.diagnostics(), ",", finding);
            out.raw("],\n\"notes\":[").list(self.notes(), ",", finding);
            out.raw("]}\n");
        })
    }
}

impl Key<'_> {
    /// Streams it as the `identity` object of the JSON result.
    ///
    /// # Errors
    /// The sink failed.
    pub fn write_json(&self, sink: &mut dyn Sink) -> Result<(), SinkError> {
        Printer::run_small(sink, |out| identity(out, self))
    }
}

fn missing(out: &mut Printer<'_>, key: Key<'_>) {
    identity(out.raw("\n{\"identity\":"), &key);
    out.raw("}");
}

fn file(out: &mut Printer<'_>, File { source, parsed, bytes, cases, .. }: File<'_>) {
    if parsed {
        out.raw("\n{\"status\":\"parsed\",\"bytes\":").number(bytes).raw(",\"cases\":").number(cases.into());
    } else {
        out.raw("\n{\"status\":\"invalid\"");
    }
    out.raw(",\"source\":").quoted(source).raw("}");
}

fn finding(out: &mut Printer<'_>, finding: Finding<'_>) {
    let Finding { code, line, count, .. } = finding;
    out.raw("\n").open_object(&FindingHead { code: code.name(), shown_by: finding.shown_by(), line, count });
    out.raw(",\"source\":").quoted(finding.source).raw(",\"message\":\"");
    message::write(out, &finding, Quoting::Json);
    out.raw("\"");
    if let Some(key) = &finding.identity {
        identity(out.raw(",\"identity\":"), key);
    }
    if let Some((classname, name)) = finding.record {
        out.raw(",\"classname\":").quoted(classname).raw(",\"name\":").quoted(name);
    }
    out.raw(if finding.is_excused { ",\"excused\":true}" } else { "}" });
}

fn word(out: &mut Printer<'_>, word: &str) {
    out.raw("\"").raw(word).raw("\"");
}

#[cfg_attr(for_speed, inline(always))]
fn names(out: &mut Printer<'_>, names: SuiteNames<'_>) {
    out.raw("[").list(names, ",", |out, name| _ = out.quoted(name)).raw("]");
}

fn identity(out: &mut Printer<'_>, key: &Key<'_>) {
    let mut opener = b'{';
    key.visit_parts(
        #[cfg_attr(for_speed, inline(always))]
        |part| {
            out.bytes(&[core::mem::replace(&mut opener, b',')]).raw("\"");
            match part {
                Part::Field(field, Value::Text(text)) => _ = out.raw(field.name()).raw("\":").quoted(text),
                Part::Field(field, Value::Names(suites)) => names(out.raw(field.name()).raw("\":"), suites),
                Part::Population(source) => _ = out.raw("source\":").quoted(source),
                Part::Outcome(outcome) => word(out.raw("outcome\":"), outcome.name()),
                Part::Joined(parts) => {
                    out.raw("consumer_key\":\"").list(parts, "", |out, part| _ = out.escaped(part, Quoting::Json));
                    out.raw("\",\"consumer_key_sha256\":\"").hex(&sha256(parts)).raw("\"");
                }
            }
        },
    );
    out.raw("}");
}

fn collision(out: &mut Printer<'_>, group: &Group<'_>, recent: &mut Recent) {
    identity(out.raw("\n{\"code\":\"").raw(group.code()).raw("\",\"identity\":"), group);
    if let Some(repeat) = pick(&mut recent.judgements, group.traits().into()) {
        repeat.write(out, group.traits().into(), group.is_excused(), |out| judgement(out, group));
    }
    let names_vary = !group.has(Field::Classname) || !group.has(Field::Name);
    out.list(group.occurrences().enumerate(), ",", |out, (index, each)| {
        if let Some(place) = pick(&mut recent.places, index) {
            occurrence(out, &each, place, names_vary);
        }
    });
    out.raw("]}");
}

fn judgement(out: &mut Printer<'_>, group: &Group<'_>) {
    out.raw(",\"outcomes\":[").list(group.outcomes(), ",", |out, status| word(out, status.name()));
    out.raw("],\"potential_hidden_failure\":").boolean(group.could_hide_failure());
    if group.is_excused() {
        out.raw(",\"excused\":true");
    }
    out.raw(",\"differs_by\":[").list(group.differs_by().names(), ",", word).raw("],\"occurrences\":[");
}

#[inline]
fn occurrence(out: &mut Printer<'_>, occurrence: &Occurrence<'_>, place: &mut Place, with_names: bool) {
    let (container, status, has_retries) =
        (occurrence.container(), occurrence.status(), occurrence.has_retry_metadata());
    place
        .source
        .write(out, container, false, |out| _ = out.raw("{\"source\":").quoted(occurrence.source()).raw(",\"line\":"));
    out.number(occurrence.line()).raw(",\"testcase\":").number(occurrence.testcase().into());
    if let Some(repeat) = pick(&mut place.suites_and_status, status as usize) {
        repeat.write(out, container, has_retries, |out| {
            names(out.raw(",\"suites\":"), occurrence.suites());
            out.raw(",\"status\":\"").raw(status.name()).raw("\",\"retry_metadata\":").boolean(has_retries);
        });
    }
    if with_names {
        out.raw(",\"classname\":").quoted(occurrence.classname()).raw(",\"name\":").quoted(occurrence.name());
    }
    if occurrence.report().is_from_harness() {
        out.raw(",\"file\":").quoted(occurrence.file());
    }
    if let Some(kept) = occurrence.kept() {
        out.raw(",\"kept\":").boolean(kept);
    }
    out.raw("}");
}
