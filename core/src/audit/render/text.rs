//! The text result.

use super::{message, missing};
use crate::audit::identity::key::{Key, Part};
use crate::audit::options::FailOn;
use crate::audit::options::identity::Field;
use crate::audit::records::record::Value;
use crate::audit::records::suite_names::SuiteNames;
use crate::audit::results::Results;
use crate::audit::results::finding::Finding;
use crate::audit::results::group::Group;
use crate::audit::results::occurrence::Occurrence;
use crate::audit::results::summary::Verdict;
use crate::output::{Printer, Quoting, Sink, SinkError};

/// Whether text has terminal colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Plain text.
    Off,
    /// ANSI escapes around verdicts and codes.
    On,
}

const RED: &str = "\x1b[1;31m";
const YELLOW: &str = "\x1b[1;33m";
const GREEN: &str = "\x1b[1;32m";

impl Colour {
    fn paint(self, out: &mut Printer<'_>, shade: &str, word: &str) {
        match self {
            Self::Off => out.raw(word),
            Self::On => out.raw(shade).raw(word).raw("\x1b[0m"),
        };
    }
}

impl Results<'_> {
    /// Streams the result as text.
    ///
    /// # Errors
    /// The sink failed.
    pub fn write_text(&self, sink: &mut dyn Sink, colour: Colour) -> Result<(), SinkError> {
        Printer::run(sink, |out| results(out, self, colour))
    }

    /// Streams how many reports were read, as the text result says it, with no line end. For one report that is nothing.
    ///
    /// # Errors
    /// The sink failed.
    pub fn write_reports_read(&self, sink: &mut dyn Sink) -> Result<(), SinkError> {
        Printer::run_small(sink, |out| reports_read(out, self, ""))
    }

    /// For a clean verdict: what it does and does not mean.
    pub fn reassurance(&self) -> Option<&'static str> {
        (self.verdict() == Verdict::Clean).then_some(match self.summary().collision_groups {
            0 => "No records collide. This does not mean that the tests passed.",
            _ => "No collision fails the audit. This does not mean that the tests passed.",
        })
    }
}

impl Group<'_> {
    /// In one sentence, how it could hide a failure.
    pub fn risk(&self) -> Option<&'static str> {
        self.counts_as_hiding().then_some(match self.could_hide_failure() {
            true => "A consumer keeping one duplicate could hide a reported failure",
            false => "GitLab shows only one of these failures",
        })
    }

    /// Streams the group's identity as it stands in the text result.
    ///
    /// # Errors
    /// The sink failed.
    pub fn write_identity_text(&self, sink: &mut dyn Sink) -> Result<(), SinkError> {
        Printer::run_small(sink, |out| key(out, self))
    }
}

impl Occurrence<'_> {
    /// Streams the record's line of the text result, without its names and its line end.
    ///
    /// # Errors
    /// The sink failed.
    pub fn write_text(&self, sink: &mut dyn Sink) -> Result<(), SinkError> {
        Printer::run_small(sink, |out| occurrence(out, self, false))
    }
}

pub(super) fn results(out: &mut Printer<'_>, results: &Results<'_>, colour: Colour) {
    let (summary, options) = (results.summary(), results.options());
    match results.verdict() {
        Verdict::Clean => colour.paint(out, GREEN, "CLEAN"),
        Verdict::Issues => colour.paint(out, RED, "ISSUES"),
        Verdict::Invalid => colour.paint(out, RED, "INVALID"),
    }
    out.raw(": ").number(summary.testcases.into()).raw(" records, ").number(summary.unique_identities.into());
    out.raw(" identities, ").number(summary.collision_groups.into()).raw(" collision groups\nIdentity: ");
    out.list(options.identity.words(), ",", |out, word| _ = out.raw(word));
    out.raw("; scope: ").raw(options.scope.name()).raw("\n");
    reports_read(out, results, "\n");
    out.list(results.groups_fetched_ahead(), "", |out, group| collision(out, &group, options.fail_on, colour));
    out.list(results.diagnostics(), "", |out, each| {
        colour.paint(out, if each.is_excused { YELLOW } else { RED }, each.code.name());
        finding(out, &each);
        missing::classes(out.raw("\n"), results, &each, "  ");
    });
    out.list(results.notes(), "", |out, each| {
        colour.paint(out.raw("Note: "), YELLOW, each.code.name());
        finding(out, &each);
        out.raw("\n");
    });
    if summary.cases_with_retry_metadata > 0 {
        out.raw("Note: ").number(summary.cases_with_retry_metadata.into());
        out.raw(" records list retries as child elements, which are not duplicates\n");
    }
    out.list(results.hints(), "", |out, hint| _ = out.raw("Hint: ").raw(hint.text()).raw("\n"));
    if let Some(words) = results.reassurance() {
        out.raw(words).raw("\n");
    }
}

fn reports_read(out: &mut Printer<'_>, results: &Results<'_>, line_end: &str) {
    let (read, all) = (u64::from(results.summary().parsed_files), results.files().count() as u64);
    if all > 1 {
        out.raw("Read ").number(read);
        if read != all {
            out.raw(" of ").number(all);
        }
        out.raw(" reports").raw(line_end);
    }
}

fn collision(out: &mut Printer<'_>, group: &Group<'_>, fail_on: FailOn, colour: Colour) {
    colour.paint(out, if group.fails_audit() && group.counts_as_hiding() { RED } else { YELLOW }, group.code());
    key(out.raw(": "), group);
    if group.is_excused() {
        out.raw(" (excused)");
    } else if !group.fails_audit() {
        out.raw(" (passes --fail-on ").raw(fail_on.name()).raw(")");
    }
    out.raw("\n");
    if let Some(risk) = group.risk() {
        out.raw("  ").raw(risk).raw("\n");
    }
    let names_vary = !group.has(Field::Classname) || !group.has(Field::Name);
    out.list(group.occurrences(), "", |out, each| {
        occurrence(out.raw("  "), &each, names_vary);
        out.raw("\n");
    });
}

fn names(out: &mut Printer<'_>, names: SuiteNames<'_>) {
    out.raw("=[").list(names, ", ", |out, name| _ = out.quoted(name)).raw("]");
}

/// The parts that name the test stand bare, with slashes between them, and the others follow with their labels.
pub(super) fn key(out: &mut Printer<'_>, key: &Key<'_>) {
    let mut is_first = true;
    key.visit_parts(|part| {
        let (slash, space) = if core::mem::take(&mut is_first) { ("", "") } else { (" / ", " ") };
        match part {
            Part::Joined(parts) => {
                _ = out.raw("\"").list(parts, "", |out, part| _ = out.escaped(part, Quoting::Json)).raw("\"")
            }
            Part::Outcome(outcome) => _ = out.raw(slash).quoted(outcome.name().as_bytes()),
            Part::Field(Field::Classname | Field::Name, Value::Text(text)) => _ = out.raw(slash).quoted(text),
            Part::Field(field, Value::Text(text)) => _ = out.raw(space).raw(field.name()).raw("=").quoted(text),
            Part::Field(field, Value::Names(suites)) => names(out.raw(space).raw(field.name()), suites),
            Part::Population(source) => _ = out.raw(space).raw("in ").quoted(source),
        }
    });
}

pub(super) fn occurrence(out: &mut Printer<'_>, occurrence: &Occurrence<'_>, with_names: bool) {
    // A harness gives the line in the case's own file.
    let has_own_file = occurrence.report().is_from_harness() && !occurrence.file().is_empty();
    out.quoted(if has_own_file { occurrence.file() } else { occurrence.source() });
    out.raw(":").number(occurrence.line()).raw(" testcase #").number(occurrence.testcase().into());
    names(out.raw(" [").raw(occurrence.status().name()).raw("] suite"), occurrence.suites());
    if with_names {
        out.raw(" ").quoted(occurrence.classname()).raw(" / ").quoted(occurrence.name());
    }
    if let Some(kept) = occurrence.kept() {
        out.raw(if kept { " (kept)" } else { " (dropped)" });
    }
}

/// What follows a finding's code on its line.
pub(super) fn finding(out: &mut Printer<'_>, finding: &Finding<'_>) {
    out.raw(": ");
    if !finding.source.is_empty() {
        out.quoted(finding.source);
        if finding.line > 0 {
            out.raw(":").number(finding.line);
        }
        out.raw(" ");
    }
    if let Some((classname, name)) = finding.record {
        out.quoted(classname).raw(" / ").quoted(name).raw(" is ");
    }
    message::with_times(out, finding);
    if finding.is_excused {
        out.raw(" (excused)");
    }
}
