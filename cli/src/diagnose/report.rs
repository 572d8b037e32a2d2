//! Puts what was found together as the job's diagnostics.

use std::borrow::Cow;

use junit_collision_core::diagnose::Failure;

use super::MAX_DIAGNOSTICS;
use super::raw::{Excerpt, RawOutput};
use super::stream::Found;

const DEFAULT_TOOL: &str = "test";
/// From here up, an exit status may mean that the job was killed.
const FIRST_SIGNAL_STATUS: u8 = 128;

#[derive(Default)]
pub struct Diagnostic<'a> {
    pub tool: &'a str,
    pub is_warning: bool,
    pub rule: Option<&'a [u8]>,
    /// Present only for a test.
    pub classname: Option<&'a [u8]>,
    pub message: Cow<'a, [u8]>,
    pub detail: Option<&'a [u8]>,
    pub file: Option<Cow<'a, [u8]>>,
    pub line: Option<u32>,
    pub col: Option<u32>,
    /// Present only for the raw fallback.
    pub output: Option<Excerpt>,
}

impl Diagnostic<'_> {
    pub fn severity(&self) -> &'static str {
        if self.is_warning { "warning" } else { "error" }
    }
}

pub struct Report<'a> {
    pub tool: &'a str,
    pub exit_code: u8,
    pub formats: Vec<&'static str>,
    pub diagnostics: Vec<Diagnostic<'a>>,
    pub omitted: u64,
    pub reproduce_cmd: Option<String>,
    /// A JUnit report accounts for the job's outcome, and every failure in it is listed.
    pub is_complete: bool,
}

impl<'a> Report<'a> {
    pub fn new(
        found: &'a [Found<'_>],
        raw: RawOutput,
        exit_code: u8,
        label: Option<&'a str>,
        reproduce_cmd: Option<String>,
    ) -> Self {
        let tool = label.unwrap_or(DEFAULT_TOOL);
        let tests = found.iter().flat_map(|found| found.junit.failures()).map(|failure| of_failure(tool, failure));
        let results = found.iter().flat_map(|found| &found.sarif.kept).map(|result| Diagnostic {
            tool: label.or(result.tool.as_deref()).unwrap_or(tool),
            is_warning: !result.is_error,
            rule: result.rule.as_deref().map(str::as_bytes),
            message: result.message.as_slice().into(),
            file: result.file.as_deref().map(Cow::from),
            line: result.line,
            col: result.col,
            ..Diagnostic::default()
        });
        let mut all = tests.chain(results);
        let mut diagnostics: Vec<_> = all.by_ref().take(MAX_DIAGNOSTICS).collect();
        let omitted =
            all.count() as u64 + found.iter().map(|found| found.junit.omitted + found.sarif.omitted).sum::<u64>();

        let has_report = found.iter().any(|found| found.junit.has_report);
        let is_cut_off = found.iter().any(|found| found.junit.has_unclosed_report);
        let unexplained = exit_code != 0 && diagnostics.is_empty() && omitted == 0;
        let formats = [(has_report, "junit-xml"), (found.iter().any(|found| found.sarif.seen), "sarif")];
        if unexplained || is_cut_off {
            diagnostics.push(of_raw(tool, raw, exit_code, is_cut_off, has_report));
        }
        Self {
            tool,
            exit_code,
            formats: formats.into_iter().filter_map(|(seen, name)| seen.then_some(name)).collect(),
            omitted,
            reproduce_cmd,
            is_complete: has_report && !is_cut_off && !unexplained && omitted == 0 && exit_code < FIRST_SIGNAL_STATUS,
            diagnostics,
        }
    }

    /// Call this once the diagnostic that names the file has been written; otherwise the file is removed.
    pub fn keep_output_file(self) {
        for path in self.diagnostics.into_iter().filter_map(|diagnostic| diagnostic.output?.path) {
            let _ = path.keep();
        }
    }
}

fn of_failure<'a>(tool: &'a str, failure: Failure<'a>) -> Diagnostic<'a> {
    let Failure { name, classname, message, detail, file, line, col, .. } = failure;
    let (message, file) = (message.into(), file.map(Cow::from));
    Diagnostic { tool, rule: Some(name), classname, message, detail, file, line, col, ..Diagnostic::default() }
}

fn of_raw(tool: &str, raw: RawOutput, exit_code: u8, is_cut_off: bool, has_report: bool) -> Diagnostic<'_> {
    let excerpt = raw.into_excerpt();
    let reason = match (is_cut_off, has_report) {
        (true, _) => "a JUnit report in its output is cut off",
        (_, true) => "its JUnit report shows no failure",
        _ if excerpt.text.is_empty() => "it printed nothing",
        _ => "its output holds no recognised finding",
    };
    Diagnostic {
        tool,
        is_warning: exit_code == 0,
        message: format!("the job ended with status {exit_code}, and {reason}").into_bytes().into(),
        output: Some(excerpt),
        ..Diagnostic::default()
    }
}
