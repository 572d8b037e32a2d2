//! Turns the cases and failure elements of one stream into entries of the list.

use super::context::Context;
use super::evidence::{Channel, Evidence};
use crate::diagnose::failure::{OnTest, Summary, Test};
use crate::diagnose::limits::MAX_MESSAGE_BYTES;
use crate::diagnose::store::list::{Draft, FailureList, Report};
use crate::diagnose::text::excerpt::Excerpt;
use crate::diagnose::text::words::names_exception;
use crate::junit::{Attribute, Case, Children, Claim, Counters, Role, Status};

/// What all streams of a diagnosis write to. It is lent to one at a time.
#[derive(Default)]
pub(crate) struct Findings<'b> {
    pub(crate) list: FailureList<'b>,
    pub(crate) on_test: Option<OnTest<'b>>,
    pub(crate) omitted: u64,
    pub(crate) omitted_flaky: u64,
}

/// A failure element that is not listed yet, because the case's output may still explain it.
#[derive(Clone, Copy, Default)]
struct Pending {
    is_flaky: bool,
    is_error: bool,
    /// Its end tag was read.
    is_whole: bool,
    /// It may be kept, so its text is read.
    is_wanted: bool,
    reads_output: bool,
    reruns: u32,
}

pub(crate) struct Recorder<'b> {
    pub(crate) findings: Findings<'b>,
    context: Context<'b>,
    evidence: Evidence<'b>,
    /// The start of what came before any failure element. It is kept as it is, since most cases pass.
    early_output: Excerpt<'b>,
    pending: Option<Pending>,
    /// The current case has had a failure element that is no flaky child.
    has_failure: bool,
    attempt: u32,
    source: u32,
    report: Report,
    counters: Counters,
    summary: Summary,
    failures_before_report: u64,
    failures_before_suite: u64,
}

impl<'b> Recorder<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8], root: &[u8]) -> Self {
        Self {
            findings: Findings::default(),
            context: Context::new(block, root),
            evidence: Evidence::new(block),
            early_output: Excerpt::new(block, MAX_MESSAGE_BYTES),
            pending: None,
            has_failure: false,
            attempt: 0,
            source: 0,
            report: Report::default(),
            counters: Counters::default(),
            summary: Summary::default(),
            failures_before_report: 0,
            failures_before_suite: 0,
        }
    }

    pub(crate) fn set_source(&mut self, source: u32) {
        self.source = source;
    }

    pub(crate) fn take_summary(&mut self) -> Summary {
        core::mem::take(&mut self.summary)
    }

    pub(crate) fn open_container(&mut self) {
        if self.context.suites.is_empty() {
            self.report = self.findings.list.begin_report(self.source);
            self.counters = Counters::default();
            self.failures_before_report = self.summary.failures;
        }
        self.context.suites.push();
        self.failures_before_suite = self.summary.failures;
        self.early_output.clear();
        self.context.subject.clear();
    }

    pub(crate) fn add_claim(&mut self, claim: Claim, line: u64) {
        self.counters.add_claim(claim, line);
    }

    pub(crate) fn describe_suite(&mut self) {
        self.context.suites.describe(self.context.subject.name(), self.context.subject.place.file());
    }

    /// `is_whole` says that its end tag was read. Returns whether it was the root.
    pub(crate) fn end_container(&mut self, is_whole: bool) -> bool {
        if let Some(pending) = self.pending.take().filter(|pending| pending.is_whole) {
            self.list(pending, false);
        }
        self.context.suites.pop();
        self.early_output.clear();
        self.summary.has_report |= is_whole;
        if self.context.suites.is_empty() && is_whole {
            self.findings.list.complete_report(self.report);
            let records_none = self.summary.failures == self.failures_before_report;
            self.summary.claims_failure |= records_none && self.counters.unrecorded().is_some();
        }
        self.context.suites.is_empty()
    }

    /// A case begins, or with `is_case` false a suite's own failure.
    #[inline]
    pub(crate) fn begin_subject(&mut self, is_case: bool) {
        self.context.subject.clear();
        self.context.is_case = is_case;
        // A suite's output is about its failed cases, if it has any.
        if is_case || self.summary.failures > self.failures_before_suite {
            self.early_output.clear();
        }
        self.pending = None;
        self.has_failure = false;
        self.attempt = self.attempt.wrapping_add(1);
    }

    pub(crate) fn open_failure(&mut self, is_flaky: bool) {
        if let Some(pending) = self.pending.take() {
            self.list(pending, !is_flaky);
        }
        self.attempt = self.attempt.wrapping_add(is_flaky.into());
        self.evidence.clear();
        self.context.prepare_clues();
        let is_wanted = self.findings.list.may_keep(is_flaky, None);
        self.pending = Some(Pending { is_flaky, is_wanted, ..Pending::default() });
    }

    pub(crate) fn close_failure(&mut self, case: &Case) {
        self.end_text(Channel::Text);
        let is_expected = self.context.is_case && case.status() == Status::Skipped;
        self.pending = self.pending.filter(|_| !is_expected).map(|pending| Pending {
            is_whole: true,
            is_error: !self.context.is_case || case.children.has(Children::ERROR),
            reads_output: pending.is_wanted && !pending.is_flaky && self.evidence.is_silent(),
            ..pending
        });
        if self.pending.is_some_and(|pending| pending.is_wanted) && self.evidence.is_silent() {
            self.evidence.read_type(&self.context.clues());
        }
    }

    pub(crate) fn add_rerun(&mut self) {
        if let Some(pending) = &mut self.pending {
            pending.reruns = pending.reruns.saturating_add(1);
        }
    }

    /// Where the value of an attribute other than a message is kept.
    #[inline]
    pub(crate) fn slot(&mut self, role: Role, attribute: Attribute) -> Option<&mut Excerpt<'b>> {
        match role {
            Role::Case | Role::Suite => self.context.subject.slot(attribute),
            Role::Failure | Role::SuiteFailure | Role::Flaky => self.evidence.slot(attribute),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn end_file(&mut self, role: Role) {
        match role {
            Role::Case | Role::Suite => self.context.subject.place.end_file(),
            _ => self.evidence.end_file(),
        }
    }

    #[inline]
    pub(crate) fn wants(&self, channel: Channel) -> bool {
        match (channel, &self.pending) {
            (Channel::Output, Some(pending)) => pending.reads_output,
            (Channel::Output, None) => !self.early_output.is_full(),
            (_, pending) => pending.is_some_and(|pending| pending.is_wanted),
        }
    }

    #[inline]
    pub(crate) fn add_text(&mut self, channel: Channel, piece: &[u8]) {
        match self.pending {
            Some(_) => self.evidence.feed(piece, channel, || self.context.clues()),
            None => self.early_output.add(piece),
        }
    }

    #[inline]
    pub(crate) fn end_text(&mut self, channel: Channel) {
        if !self.wants(channel) {
            return;
        }
        match channel {
            Channel::Output if self.pending.is_none() => self.early_output.add(b"\n"),
            _ => self.end_evidence(channel),
        }
    }

    fn end_evidence(&mut self, channel: Channel) {
        if channel == Channel::Output {
            // The next element's output starts a line.
            self.add_text(channel, b"\n");
        }
        let clues = self.context.clues();
        self.evidence.end(channel, &clues);
        if let (Channel::Message, Some(pending)) = (channel, &mut self.pending) {
            pending.is_wanted = self.findings.list.may_keep(pending.is_flaky, self.evidence.stated_message());
        }
    }

    pub(crate) fn close_suite_failure(&mut self) {
        if let Some(pending) = self.pending.take() {
            self.list(pending, false);
        }
    }

    #[inline]
    pub(crate) fn close_case(&mut self, case: &Case) {
        let status = case.status();
        if self.pending.is_some() || status.is_failing() {
            self.list_last_failure(status);
        }
        self.early_output.clear();
        self.counters.add_case(case);
        self.summary.has_case = true;
        self.summary.is_interrupted |= case.is_interrupted();
        self.findings.list.add_record(self.report, || self.context.identity(), status == Status::Passed);
        if status == Status::Skipped {
            return;
        }
        self.summary.tests_run += 1;
        if let Some(on_test) = self.findings.on_test {
            let Context { suites, subject, .. } = &self.context;
            on_test(Test {
                suite: suites.name(),
                suites: suites.all(),
                file: self.context.declared_file(),
                classname: subject.classname(),
                name: subject.name(),
                status,
            });
        }
    }

    fn list_last_failure(&mut self, status: Status) {
        let has_element = self.has_failure || self.pending.is_some_and(|pending| !pending.is_flaky);
        if status.is_failing() && !has_element {
            self.open_failure(false);
        }
        if let Some(pending) = self.pending.take().filter(|_| status != Status::Skipped) {
            self.list(pending, false);
        }
    }

    /// A case's first failure element that says something is listed, and each later one with a place of its own.
    fn list(&mut self, pending: Pending, has_successor: bool) {
        let clues = pending.is_wanted.then(|| self.context.clues());
        if let Some(clues) = &clues {
            if self.evidence.is_silent() && !pending.is_flaky {
                self.evidence.feed(self.early_output.exact(), Channel::Output, || self.context.clues());
                self.evidence.end(Channel::Output, clues);
            }
            self.evidence.finish(clues);
        }
        let is_spare = self.has_failure || (has_successor && self.evidence.is_silent());
        if is_spare && !pending.is_flaky && !(pending.is_wanted && self.evidence.places().has_own_place()) {
            return;
        }
        let draft = clues.as_ref().map(|clues| self.evidence.message(clues)).map(|message| Draft {
            identity: self.context.identity(),
            attempt: self.attempt,
            attempts: pending.reruns.saturating_add(1),
            is_flaky: pending.is_flaky,
            is_placeholder: self.evidence.is_silent(),
            message,
            detail: self.evidence.detail(),
            candidates: self.evidence.places().candidates(),
            // pytest, Jest and Gradle write a `failure` for any exception.
            innermost: self.evidence.places().innermost(pending.is_error || names_exception(message)),
        });
        let is_omitted = !draft.is_some_and(|draft| self.findings.list.add(&mut self.report, &draft));
        if pending.is_flaky {
            self.findings.omitted_flaky += u64::from(is_omitted);
        } else {
            self.has_failure = true;
            self.summary.failures += 1;
            self.findings.omitted += u64::from(is_omitted);
        }
    }
}
