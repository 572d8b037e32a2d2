//! Accounts for every input: where its findings do not explain it, it gets a remark.

use std::io;

use tempfile::TempPath;

use super::raw::ends::SHOWN_BYTES;
use super::raw::recording::Recording;
use super::raw::transcript::Excerpt;
use super::read::harvest::Tally;
use super::read::reader::Remains;
use super::source::KIND;
use super::status::Status;
use crate::input::Problem;

/// When memory runs short, an excerpt is still this long.
const SHORT_EXCERPT_BYTES: usize = 512;

/// A diagnostic about an input as a whole.
pub struct Remark {
    pub input: usize,
    pub is_warning: bool,
    pub message: String,
    pub output: Option<Excerpt>,
    /// All of an input that cannot be read again.
    pub recording: Option<Recording>,
    /// A copy of all the output. Dropping it removes the file.
    pub saved: Option<TempPath>,
}

#[derive(Default)]
pub struct Account {
    /// Each input's name.
    pub sources: Vec<Vec<u8>>,
    pub remarks: Vec<Remark>,
    pub has_junit: bool,
    pub has_sarif: bool,
    has_error: bool,
    has_case: bool,
    /// The inputs with no remark whose reports have no test case.
    caseless: Vec<usize>,
    /// The first input, if it got no remark. If it is the only one, it may still have to explain the job.
    spare: Option<Remark>,
    /// For excerpts.
    room: usize,
}

impl Remark {
    fn new(input: usize, is_warning: bool, message: String) -> Self {
        Self { input, is_warning, message, output: None, recording: None, saved: None }
    }
}

impl Account {
    pub fn new(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    /// Returns its number.
    pub fn add_input(&mut self, source: &[u8]) -> usize {
        self.sources.push(source.into());
        self.sources.len() - 1
    }

    pub fn add_unread(&mut self, input: usize, problem: &Problem) {
        self.remarks.push(Remark::new(input, problem.is_only_a_note(), format!("it was not read: {problem}")));
    }

    /// `damage` is why it could not be read to its end.
    pub fn add_read(&mut self, input: usize, remains: Remains<'_>, status: Status, damage: Option<&io::Error>) {
        self.has_junit |= remains.tally.has_junit;
        self.has_sarif |= remains.tally.has_sarif;
        self.has_error |= remains.tally.has_error;
        self.has_case |= remains.tally.has_case;
        let message = match damage {
            Some(cause) => Some(format!("it could not be read to its end: {cause}")),
            None => reason(&self.sources[input], &remains, status).map(|reason| after(status, reason)),
        };
        if let Some(message) = message {
            let remark = self.with_output(Remark::new(input, false, message), remains);
            return self.remarks.push(remark);
        }
        let Tally { has_junit, has_case, has_sarif, has_error, .. } = remains.tally;
        if has_junit && !(has_case || has_sarif || has_error) {
            self.caseless.push(input);
        }
        if input == 0 && status.0.is_some_and(|code| code != 0) {
            self.spare = Some(self.with_output(Remark::new(input, false, String::new()), remains));
        }
    }

    fn with_output(&mut self, remark: Remark, remains: Remains<'_>) -> Remark {
        let output = remains.transcript.excerpt((self.room / 4).clamp(SHORT_EXCERPT_BYTES, SHOWN_BYTES));
        self.room = self.room.saturating_sub(output.text.len());
        Remark { recording: remains.recording.filter(|_| output.truncated), output: Some(output), ..remark }
    }

    /// All inputs have been added.
    pub fn close(&mut self, status: Status) {
        // A crash may leave such a report, but so may a class that holds only other classes. So it explains nothing.
        let is_worth_a_warning = if status.has_passed() { !self.has_case } else { self.sources.len() > 1 };
        if is_worth_a_warning {
            self.remarks.extend(self.caseless.iter().map(|&input| Remark::new(input, true, after(status, NO_CASE))));
        }
        self.explain(status);
    }

    /// Only an error explains a failed job, and not even that one that was killed.
    fn explain(&mut self, status: Status) {
        let errors = || self.remarks.iter().filter(|remark| !remark.is_warning);
        let has_error = self.has_error || errors().next().is_some();
        let has_output = errors().any(|remark| remark.output.is_some());
        if status.has_passed() || (has_error && (has_output || !status.may_be_a_signal())) {
            return;
        }
        let message = match (status.0, has_error, self.sources.len()) {
            (None, ..) if self.caseless.is_empty() => NO_STATUS.into(),
            (_, true, _) => after(status, MAY_BE_KILLED),
            (_, _, 1) if !self.caseless.is_empty() => after(status, NO_CASE),
            (_, _, 1) => after(status, "its report shows no failure"),
            _ => after(status, "none of its reports shows a failure"),
        };
        let nothing = Some(Excerpt { text: Vec::new(), truncated: false });
        let remark = match self.spare.take().filter(|_| self.sources.len() == 1) {
            Some(spare) => Remark { message, ..spare },
            None => Remark { output: nothing, ..Remark::new(0, false, message) },
        };
        self.remarks.push(remark);
    }
}

const NO_STATUS: &str = "the inputs are nothing but passing reports, but some runners write those for a failed job; \
    say how the job ended with --exit-code";
const NO_CASE: &str = "its report has no test case";
const MAY_BE_KILLED: &str = "it may have been killed, which no failure explains";

/// Why the input's findings are not the whole story. A report that may hide a failure is an error whatever the status.
fn reason(source: &[u8], remains: &Remains<'_>, status: Status) -> Option<&'static str> {
    let Remains { tally, transcript, .. } = remains;
    let has_report = tally.has_junit || tally.has_sarif;
    let promised = KIND.ending_of(source).filter(|_| !has_report);
    let doubts = [
        (tally.has_cut_off_junit, "a JUnit report in the output is cut off"),
        (tally.has_cut_off_sarif, "a SARIF log in the output is cut off or damaged"),
        (tally.claims_failure, "a JUnit report counts a failure that it does not list"),
        (tally.is_interrupted, "a JUnit report shows that its run was interrupted"),
        (promised.is_some() && !transcript.has_words(), "the report is empty"),
        // Other XML, such as coverage, often lies beside the reports.
        (promised.is_some_and(|ending| ending != ".xml"), "the file holds no report that can be read"),
    ];
    if let Some((_, doubt)) = doubts.into_iter().find(|(applies, _)| *applies) {
        return Some(doubt);
    }
    let is_explained = status.has_passed() || (tally.has_error && !status.may_be_a_signal());
    if is_explained || (has_report && !transcript.has_words()) {
        None
    } else if tally.has_error {
        Some(MAY_BE_KILLED)
    } else if has_report {
        Some("the report in the output shows no failure")
    } else if transcript.is_empty() {
        Some("the output is empty")
    } else {
        Some("the output holds no recognised finding")
    }
}

fn after(status: Status, reason: &str) -> String {
    status.0.map_or_else(|| reason.into(), |code| format!("the job ended with status {code}, and {reason}"))
}
