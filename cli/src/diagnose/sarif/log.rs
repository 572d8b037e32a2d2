//! Collects the results of one candidate for a SARIF log.

use std::mem::take;

use super::super::MAX_DIAGNOSTICS;
use super::run::{Kind, References, Run, capped};
use super::schema::Place;
use super::{Finding, Results};

#[derive(Default)]
struct Current {
    finding: Finding,
    references: References,
    is_a_pass: bool,
    is_located: bool,
}

pub struct Log<'r> {
    root: &'r [u8],
    results: &'r mut Results,
    /// How many results had been kept and omitted before it.
    before: (usize, u64),
    says_sarif: bool,
    has_runs: bool,
    run: Run,
    /// One for each result of the current run.
    unsettled: Vec<References>,
    /// The latest key of a map.
    key: String,
    current: Current,
}

impl<'r> Log<'r> {
    pub fn new(root: &'r [u8], results: &'r mut Results) -> Self {
        let (before, (run, unsettled, key, current)) = ((results.kept.len(), results.omitted), Default::default());
        Self { root, results, before, says_sarif: false, has_runs: false, run, unsettled, key, current }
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

    pub fn key(&mut self, of: Place, key: &str) {
        if matches!(of, Place::Templates | Place::Bases) {
            self.key = capped(key).into();
        }
    }

    pub fn text(&mut self, place: Place, text: &str) {
        let (text, run, Current { finding, references, is_a_pass, is_located }) =
            (capped(text), &mut self.run, &mut self.current);
        match place {
            Place::Version => self.says_sarif |= text.starts_with("2."),
            Place::Schema => self.says_sarif |= text.to_ascii_lowercase().contains("sarif"),
            Place::ToolName => run.tool = Some(text.into()),
            Place::RuleId => {
                run.define(Kind::RuleId, run.rules, "", text);
                run.define(Kind::RuleIndex, 0, text, &run.rules.to_string());
            }
            Place::RuleLevel => run.define(Kind::RuleLevel, run.rules, "", text),
            Place::TemplateText => run.define(Kind::Template, run.rules, &self.key, text),
            Place::ListedUri => run.define(Kind::Artifact, run.artifacts, "", text),
            Place::BaseUri => run.define(Kind::Base, 0, &self.key, text),
            Place::ResultRuleId => finding.rule = Some(text.into()),
            Place::Kind => *is_a_pass = matches!(text, "pass" | "notApplicable"),
            Place::Level => (finding.is_error, references.has_level) = (text == "error", true),
            Place::MessageText => finding.message = text.into(),
            Place::MessageStandIn if finding.message.is_empty() => finding.message = text.into(),
            Place::MessageId => references.message_id = text.into(),
            Place::Argument => references.arguments = capped(&format!("{}{text}\0", references.arguments)).into(),
            Place::Uri if !*is_located => finding.file = Some(text.into()),
            Place::UriBase if !*is_located => references.base = text.into(),
            Place::Line | Place::Column => self.number(place, text.parse().unwrap_or(0)),
            _ => {}
        }
    }

    pub fn number(&mut self, place: Place, number: u64) {
        let Current { finding, references, is_located, .. } = &mut self.current;
        let position = u32::try_from(number).ok().filter(|&number| number > 0);
        match place {
            Place::ResultRuleIndex => references.rule_index = Some(number),
            _ if *is_located => {}
            Place::ArtifactIndex => references.artifact = Some(number),
            Place::Line => finding.line = position,
            Place::Column => finding.col = position,
            _ => {}
        }
    }

    pub fn end_array(&mut self, place: Place) {
        self.has_runs |= place == Place::Runs;
    }

    pub fn end_object(&mut self, place: Place) {
        match place {
            Place::Rule => self.run.rules += 1,
            Place::ListedArtifact => self.run.artifacts += 1,
            Place::Physical => self.current.is_located = true,
            Place::Result => match take(&mut self.current) {
                Current { is_a_pass: true, .. } => {}
                _ if self.results.kept.len() == MAX_DIAGNOSTICS => self.results.omitted += 1,
                Current { finding, references, .. } => {
                    self.results.kept.push(finding);
                    self.unsettled.push(references);
                }
            },
            Place::Run => {
                let run = take(&mut self.run);
                for (finding, references) in self.results.kept.iter_mut().rev().zip(self.unsettled.drain(..).rev()) {
                    run.settle(finding, &references, self.root);
                }
            }
            _ => {}
        }
    }
}
