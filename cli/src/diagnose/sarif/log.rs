//! Collects the results of one candidate for a SARIF log.

use std::collections::HashMap;
use std::mem::take;
use std::sync::Arc;

use junit_collision_core::diagnose::{MAX_MESSAGE_BYTES, path};
use junit_collision_core::output::{Plain, TerminalFilter};

use super::super::MAX_DIAGNOSTICS;
use super::schema::Place;
use super::{Finding, Results};

#[derive(Default)]
struct Rule {
    id: String,
    is_error: bool,
}

/// What a result leaves to its rule, which may come after it.
#[derive(Default)]
struct Unsettled {
    rule_index: Option<usize>,
    has_level: bool,
}

pub struct Log<'r> {
    root: &'r [u8],
    results: &'r mut Results,
    /// How many results had been kept and omitted before it.
    before: (usize, u64),
    says_sarif: bool,
    has_runs: bool,
    tool: Option<Arc<str>>,
    rules: Vec<Rule>,
    rule: Rule,
    /// One for each result of the current run.
    unsettled: Vec<Unsettled>,
    result: (Finding, Unsettled),
    is_a_pass: bool,
    is_located: bool,
}

impl<'r> Log<'r> {
    pub fn new(root: &'r [u8], results: &'r mut Results) -> Self {
        Self {
            root,
            before: (results.kept.len(), results.omitted),
            results,
            says_sarif: false,
            has_runs: false,
            tool: None,
            rules: Vec::new(),
            rule: Rule::default(),
            unsettled: Vec::new(),
            result: Default::default(),
            is_a_pass: false,
            is_located: false,
        }
    }

    /// Takes its results back unless it was read whole and is SARIF.
    pub fn finish(self, is_whole: bool) {
        if is_whole && self.says_sarif && self.has_runs {
            self.results.seen = true;
        } else {
            self.results.kept.truncate(self.before.0);
            self.results.omitted = self.before.1;
        }
    }

    pub fn text(&mut self, place: Place, text: &str) {
        let text = (0..=MAX_MESSAGE_BYTES.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default();
        let (finding, unsettled) = &mut self.result;
        match place {
            Place::Version => self.says_sarif |= text.starts_with("2."),
            Place::Schema => self.says_sarif |= text.to_ascii_lowercase().contains("sarif"),
            Place::ToolName => self.tool = Some(text.into()),
            Place::RuleId => self.rule.id = text.into(),
            Place::RuleLevel => self.rule.is_error = text == "error",
            Place::ResultRuleId => finding.rule = Some(text.into()),
            Place::Kind => self.is_a_pass = matches!(text, "pass" | "notApplicable"),
            Place::Level => (finding.is_error, unsettled.has_level) = (text == "error", true),
            Place::MessageText => finding.message = cleaned(text),
            Place::MessageStandIn if finding.message.is_empty() => finding.message = cleaned(text),
            Place::Line | Place::Column => self.number(place, text.parse().unwrap_or(0)),
            Place::Uri if !self.is_located => {
                let mut file = text.as_bytes().to_vec();
                let len = path::decode_uri(&mut file);
                finding.file = Some(path::relative(&file[..len], self.root).into());
            }
            _ => {}
        }
    }

    pub fn number(&mut self, place: Place, number: u64) {
        let ((finding, unsettled), position) =
            (&mut self.result, u32::try_from(number).ok().filter(|&number| number > 0));
        match place {
            Place::ResultRuleIndex => unsettled.rule_index = number.try_into().ok(),
            Place::Line if !self.is_located => finding.line = position,
            Place::Column if !self.is_located => finding.col = position,
            _ => {}
        }
    }

    pub fn end_array(&mut self, place: Place) {
        self.has_runs |= place == Place::Runs;
    }

    pub fn end_object(&mut self, place: Place) {
        match place {
            Place::Rule if self.rules.len() < MAX_DIAGNOSTICS => self.rules.push(take(&mut self.rule)),
            Place::Physical => self.is_located = true,
            Place::Result => self.end_result(),
            Place::Run => self.end_run(),
            _ => {}
        }
    }

    fn end_result(&mut self) {
        let (mut finding, unsettled) = take(&mut self.result);
        self.is_located = false;
        if take(&mut self.is_a_pass) {
            return;
        }
        if self.results.kept.len() == MAX_DIAGNOSTICS {
            self.results.omitted += 1;
            return;
        }
        if finding.message.trim_ascii().is_empty() {
            finding.message = b"the result has no message".into();
        }
        finding.line = finding.line.filter(|_| finding.file.is_some());
        finding.col = finding.line.and(finding.col);
        self.results.kept.push(finding);
        self.unsettled.push(unsettled);
    }

    fn end_run(&mut self) {
        let (tool, rules) = (self.tool.take(), take(&mut self.rules));
        let by_id: HashMap<&[u8], usize> =
            rules.iter().enumerate().map(|(index, rule)| (rule.id.as_bytes(), index)).collect();
        for (finding, unsettled) in self.results.kept.iter_mut().rev().zip(self.unsettled.drain(..).rev()) {
            let index = finding.rule.as_ref().and_then(|id| by_id.get(id.as_bytes()).copied()).or(unsettled.rule_index);
            if let Some(rule) = index.and_then(|index| rules.get(index)) {
                finding.is_error |= rule.is_error && !unsettled.has_level;
                finding.rule.get_or_insert_with(|| rule.id.clone());
            }
            finding.tool = tool.clone();
        }
    }
}

fn cleaned(message: &str) -> Vec<u8> {
    let mut clean = Vec::new();
    TerminalFilter::default().feed(message.as_bytes(), |plain| match plain {
        Plain::Text(text) => clean.extend_from_slice(text),
        Plain::Redraw => clean.push(b'\n'),
    });
    clean
}
