//! The text result.

use super::{Finding, Group, Occurrence, Results, SuiteNames, Verdict};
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
        Printer::run(sink, |out| {
            let (verdict, summary, options) = (self.verdict(), self.summary(), self.options());
            match verdict {
                Verdict::Clean => colour.paint(out, GREEN, "CLEAN"),
                Verdict::Issues => colour.paint(out, RED, "ISSUES"),
                Verdict::Invalid => colour.paint(out, RED, "INVALID"),
            }
            out.raw(": ").number(summary.testcases.into()).raw(" records, ").number(summary.unique_identities.into());
            out.raw(" identities, ").number(summary.collision_groups.into()).raw(" collision groups\nIdentity: ");
            out.list(options.identity.words(), ",", |out, word| _ = out.raw(word));
            out.raw("; scope: ").raw(options.scope.name()).raw("\n");
            out.list(self.groups_fetched_ahead(), "", |out, group| self.collision(out, &group, colour));
            out.list(self.diagnostics(), "", |out, each| {
                finding(out, &each, colour, if each.is_excused { YELLOW } else { RED })
            });
            out.list(self.notes(), "", |out, each| finding(out.raw("Note: "), &each, colour, YELLOW));
            if summary.cases_with_retry_metadata > 0 {
                out.raw("Note: ").number(summary.cases_with_retry_metadata.into());
                out.raw(" records list retries as child elements, which are not duplicates\n");
            }
            out.list(self.hints(), "", |out, hint| _ = out.raw("Hint: ").raw(hint.text()).raw("\n"));
            if let Some(words) = self.reassurance() {
                out.raw(words).raw("\n");
            }
        })
    }

    /// For a clean verdict: what it does and does not mean.
    pub fn reassurance(&self) -> Option<&'static str> {
        (self.verdict() == Verdict::Clean).then_some(match self.summary().collision_groups {
            0 => "No records collide. This does not mean that the tests passed.",
            _ => "No collision fails the audit. This does not mean that the tests passed.",
        })
    }

    fn collision(&self, out: &mut Printer<'_>, group: &Group<'_>, colour: Colour) {
        colour.paint(out, if group.fails_audit() && group.counts_as_hiding() { RED } else { YELLOW }, group.code());
        identity(out.raw(": "), group);
        if group.is_excused() {
            out.raw(" (excused)");
        } else if !group.fails_audit() {
            out.raw(" (passes --fail-on ").raw(self.options().fail_on.name()).raw(")");
        }
        out.raw("\n");
        if let Some(risk) = group.risk() {
            out.raw("  ").raw(risk).raw("\n");
        }
        let names_vary = group.classname().is_none() || group.name().is_none();
        out.list(group.occurrences(), "", |out, each| {
            occurrence(out.raw("  "), &each, names_vary);
            out.raw("\n");
        });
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
        Printer::run_small(sink, |out| identity(out, self))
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

fn suites(out: &mut Printer<'_>, label: &str, names: SuiteNames<'_>) {
    out.raw(label).list(names, ", ", |out, name| _ = out.quoted(name)).raw("]");
}

fn identity(out: &mut Printer<'_>, group: &Group<'_>) {
    let mut space = "";
    if let Some(parts) = group.consumer_key() {
        out.raw("\"").list(parts, "", |out, part| _ = out.escaped(part, Quoting::Json)).raw("\"");
        space = " ";
    }
    let names = [group.classname(), group.name(), group.outcome().map(|outcome| outcome.name().as_bytes())];
    for name in names.into_iter().flatten() {
        out.raw(if space.is_empty() { "" } else { " / " }).quoted(name);
        space = " ";
    }
    let others =
        [("file=", group.file()), ("hostname=", group.hostname()), ("suite=", group.suite()), ("in ", group.source())];
    if let Some(names) = group.suites() {
        suites(out.raw(core::mem::replace(&mut space, " ")), "suites=[", names);
    }
    for (label, value) in others {
        if let Some(value) = value {
            out.raw(core::mem::replace(&mut space, " ")).raw(label).quoted(value);
        }
    }
}

fn occurrence(out: &mut Printer<'_>, occurrence: &Occurrence<'_>, with_names: bool) {
    if occurrence.source_needs_no_escape() {
        out.raw("\"").bytes(occurrence.source()).raw("\"");
    } else {
        out.quoted(occurrence.source());
    }
    out.raw(":").number(occurrence.line()).raw(" testcase #").number(occurrence.testcase().into());
    suites(out.raw(" [").raw(occurrence.status().name()), "] suite=[", occurrence.suites());
    if with_names {
        out.raw(" ").quoted(occurrence.classname()).raw(" / ").quoted(occurrence.name());
    }
    if let Some(kept) = occurrence.kept() {
        out.raw(if kept { " (kept)" } else { " (dropped)" });
    }
}

fn finding(out: &mut Printer<'_>, finding: &Finding<'_>, colour: Colour, shade: &str) {
    colour.paint(out, shade, finding.code.name());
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
    out.escaped(finding.message, Quoting::Plain);
    if finding.count > 1 {
        out.raw(" (").number(finding.count).raw(" times)");
    }
    out.raw(if finding.is_excused { " (excused)\n" } else { "\n" });
}
