//! The diagnostics of one cause, as one finding.

use super::fold;
use crate::diagnose::account::Remark;
use crate::diagnose::report::{Diagnostic, Report, Subject};
use crate::diagnose::source::path_of;
use crate::output::listing::{Finding, Location};
use crate::output::shown::{self, counted};

/// How many others with the same cause are named.
const MAX_NAMES: usize = 4;

/// Shows `first`, and names some of the `others`.
pub fn of_cause(
    report: &Report<'_>,
    first: &Diagnostic<'_>,
    others: &[&Diagnostic<'_>],
    max_output_lines: usize,
) -> Finding {
    let source = report.source(first);
    let (rule, subject) = names(report, first);
    let (mut lines, about, key) = match first.subject {
        Subject::Test(failure) => {
            let lines = fold::lines(failure.message, failure.detail.unwrap_or(&[]));
            (lines, "A test failed. The result gives its message and text.", failure.suites.as_bytes())
        }
        Subject::Lint(finding) => {
            let message = finding.message.as_bytes();
            (shown::lines(message).collect(), "A tool gave this result in its own SARIF log.", message)
        }
        Subject::Input(remark) => {
            let about = "No finding explains this input of the job. The result gives the end of its output.";
            (of_remark(remark, source, max_output_lines), about, &[][..])
        }
    };
    lines.extend(circumstances(report, first));
    if !others.is_empty() {
        lines.push(format!("{} have this cause, among them:", counted(others.len() + 1, noun(first))));
        lines.extend(others.iter().take(MAX_NAMES).map(|other| format!("  {}", named(report, other))));
    }
    Finding {
        rule,
        subject,
        lines,
        locations: location(first).into_iter().collect(),
        source: path_of(source).map(|_| source.into()),
        about,
        key: key.into(),
    }
}

fn location(diagnostic: &Diagnostic<'_>) -> Option<Location> {
    let place = diagnostic.place.as_ref()?;
    Some(Location { file: place.file.clone(), line: place.line.map(u64::from), col: place.col.map(u64::from) })
}

fn noun(diagnostic: &Diagnostic<'_>) -> &'static str {
    match diagnostic.subject {
        Subject::Test(_) => "failure",
        Subject::Lint(_) => "result",
        Subject::Input(_) => "input",
    }
}

/// Its rule, and what that is about.
fn names(report: &Report<'_>, diagnostic: &Diagnostic<'_>) -> (String, String) {
    let source = report.source(diagnostic);
    let (rule, subject) = match diagnostic.subject {
        Subject::Test(failure) => (Some(failure.name), failure.classname),
        Subject::Lint(finding) => (finding.rule.as_deref().map(str::as_bytes), None),
        Subject::Input(_) => (None, path_of(source).map(|_| source)),
    };
    let rule = rule.filter(|rule| !rule.is_empty()).unwrap_or(report.tool(diagnostic).as_bytes());
    (shown::line(rule), subject.filter(|&subject| subject != rule).map_or_else(String::new, shown::line))
}

fn named(report: &Report<'_>, diagnostic: &Diagnostic<'_>) -> String {
    let (rule, subject) = names(report, diagnostic);
    let name = if subject.is_empty() { rule } else { format!("{rule} ({subject})") };
    let name = if let Some(location) = location(diagnostic) { format!("{location}: {name}") } else { name };
    match diagnostic.subject {
        Subject::Input(_) => shown::line(report.source(diagnostic)),
        _ if report.account.sources.len() > 1 => format!("{name} in {}", shown::line(report.source(diagnostic))),
        _ => name,
    }
}

fn circumstances(report: &Report<'_>, diagnostic: &Diagnostic<'_>) -> Option<String> {
    let mut parts = Vec::new();
    if diagnostic.is_flaky() {
        parts.push("flaky: it passed on a retry".into());
    }
    if let Subject::Test(failure) = diagnostic.subject
        && failure.attempts > 1
    {
        parts.push(format!("{} failed", counted(failure.attempts, "attempt")));
    }
    if report.account.sources.len() > 1 && !matches!(diagnostic.subject, Subject::Input(_)) {
        parts.push(format!("from {}", shown::line(report.source(diagnostic))));
    }
    (!parts.is_empty()).then(|| format!("[{}]", parts.join("; ")))
}

fn of_remark(remark: &Remark, source: &[u8], max_output_lines: usize) -> Vec<String> {
    let mut lines = vec![shown::line(remark.message.as_bytes())];
    let Some(output) = remark.output.as_ref().filter(|output| !output.text.is_empty()) else { return lines };
    let all: Vec<String> = shown::lines(&output.text).collect();
    let left_out = all.len().saturating_sub(max_output_lines);
    if (output.truncated || left_out > 0) && remark.saved.is_none() && path_of(source).is_some() {
        lines.push(format!("[all of it is in {}]", shown::line(source)));
    }
    if left_out > 0 {
        lines.push(format!("[{} left out]", counted(left_out, "line")));
    }
    lines.extend(all.into_iter().skip(left_out));
    lines
}
