//! Text and the CI formats, which show each cause once.

use std::io::{self, Write};

use foldhash::HashMap;
use junit_collision_core::audit::Colour;

use super::finding;
use crate::diagnose::report::{Diagnostic, Report, Subject};
use crate::output::listing::{Level, Listing};
use crate::output::shown::{self, counted};

/// Where a CI format has little room, the end of raw output says the most.
const MAX_OUTPUT_LINES: usize = 60;
/// Under a cap, so many remarks come before the findings, as they may be the only sign of a crash. More of them must
/// not bury the findings.
const LEADING_REMARKS: usize = 3;

/// The diagnostics with one cause and one severity.
pub struct Group<'a> {
    first: &'a Diagnostic<'a>,
    others: Vec<&'a Diagnostic<'a>>,
}

/// In the order of their first diagnostics.
pub fn groups<'a>(report: &'a Report<'a>) -> Vec<Group<'a>> {
    let (mut groups, mut indexes) = (Vec::<Group<'a>>::new(), HashMap::default());
    for diagnostic in &report.diagnostics {
        let index = *indexes.entry((diagnostic.cause, diagnostic.is_warning)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.others.push(diagnostic),
            None => groups.push(Group { first: diagnostic, others: Vec::new() }),
        }
    }
    groups
}

pub fn text(out: &mut impl Write, report: &Report<'_>, colour: Colour) -> io::Result<()> {
    for Group { first, others } in groups(report) {
        let (severity, finding) = (first.severity(), finding::of_cause(report, first, &others, usize::MAX));
        match colour {
            Colour::On => write!(out, "\x1b[1;{}m{severity}\x1b[0m: ", if first.is_warning { 33 } else { 31 })?,
            Colour::Off => write!(out, "{severity}: ")?,
        }
        for location in &finding.locations {
            write!(out, "{location}: ")?;
        }
        match finding.subject.as_str() {
            "" => writeln!(out, "{}", finding.rule)?,
            subject => writeln!(out, "{} ({subject})", finding.rule)?,
        }
        for line in &finding.lines {
            writeln!(out, "{}", format!("  | {line}").trim_end())?;
        }
    }
    for line in saved_files(report) {
        writeln!(out, "{line}")?;
    }
    if report.omitted > 0 {
        writeln!(out, "{} only counted", counted(report.omitted, "more diagnostic"))?;
    }
    if let Some(command) = report.reproduce_cmd.as_ref().filter(|_| !report.diagnostics.is_empty()) {
        writeln!(out, "Reproduce with: {}", shown::line(command.as_bytes()))?;
    }
    writeln!(out, "{}", headline(report))
}

pub fn listing<'a>(report: &'a Report<'a>, groups: &'a [Group<'a>]) -> Listing<'a> {
    let mut listing = Listing::new(headline(report));
    let build = |group: &Group<'_>| finding::of_cause(report, group.first, &group.others, MAX_OUTPUT_LINES);
    for (level, is_warning) in [(Level::Error, false), (Level::Warning, true)] {
        let chosen = |are_remarks| {
            groups.iter().filter(move |Group { first, .. }| {
                first.is_warning == is_warning && matches!(first.subject, Subject::Input(_)) == are_remarks
            })
        };
        listing.add(level, chosen(true).take(LEADING_REMARKS), build);
        listing.add(level, chosen(false), build);
        listing.add(level, chosen(true).skip(LEADING_REMARKS), build);
    }
    listing.total += report.omitted;
    listing.closing.extend(saved_files(report));
    listing
}

/// These stand outside every cap, so that no file is left that the output does not name.
fn saved_files(report: &Report<'_>) -> impl Iterator<Item = String> {
    report.saved_files().map(|path| format!("All the output is in {}", shown::quoted_path(path)))
}

fn headline(report: &Report<'_>) -> String {
    let warnings = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_warning).count();
    let counts = format!("{}, {}", counted(report.diagnostics.len() - warnings, "error"), counted(warnings, "warning"));
    match report.status.0 {
        None => format!("FAILED: {counts}"),
        Some(0) if report.is_ok => format!("OK: exit status 0, {counts}"),
        Some(0) => format!("FAILED: the job passed, with exit status 0, in spite of {counts}"),
        Some(code) => format!("FAILED: exit status {code}, {counts}"),
    }
}
