//! Reads the lines of one stream as JUnit and as SARIF, and passes what is neither to the transcript.

use junit_collision_core::diagnose::{self, Part};

use super::harvest::{Harvest, Tally};
use crate::diagnose::raw::ends::Ends;
use crate::diagnose::raw::transcript::{CUT_OFF_BYTES, Transcript};
use crate::diagnose::sarif::finding::Findings;
use crate::diagnose::sarif::search::{Found, Search};

const LAST_WORDS_BYTES: usize = 1500;

/// Where a stream's bytes come from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The number that its findings carry.
    pub source: u32,
    /// Which of the input's pipes it is in.
    pub writer: usize,
}

/// Part of a line, or several lines.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// Raw output keeps this, to show who said what.
    pub prefix: &'a [u8],
    pub text: &'a [u8],
    pub may_have_key: bool,
    /// It is a line with which a JUnit report may begin.
    pub may_begin_report: bool,
}

pub struct Stream<'b> {
    junit: diagnose::Stream<'b>,
    sarif: Search<'b>,
    rest: Rest,
}

/// Sorts out the bytes that belong to no report.
#[derive(Default)]
struct Rest {
    origin: Origin,
    open_xml: Ends,
    open_json: Ends,
    /// What stood in the open report before another began. If the first was cut off, that may say why.
    before_restarts: Ends,
    /// What the transcript had been given when the last open byte came.
    said_before: u64,
    /// The prefix of the current line, until some of that line is shown.
    prefix: Vec<u8>,
}

impl<'b> Stream<'b> {
    pub fn new(harvest: &mut Harvest<'b>) -> Option<Self> {
        Some(Self { junit: harvest.new_junit_stream()?, sarif: Search::new(harvest.settings), rest: Rest::default() })
    }

    pub fn begin(&mut self, origin: Origin) {
        self.junit.set_source(origin.source);
        self.rest.origin = origin;
    }

    pub fn is_in_xml(&self) -> bool {
        self.junit.is_in_report()
    }

    /// Whether a report's start tag here would be its own text, and not another stream's.
    pub fn may_quote_xml(&self) -> bool {
        self.junit.is_in_section()
    }

    pub fn is_busy(&self) -> bool {
        self.is_in_xml() || self.sarif.is_in_json()
    }

    pub fn feed(&mut self, piece: Piece<'_>, harvest: &mut Harvest<'b>) {
        let Self { junit, sarif, rest } = self;
        let Harvest { junit: diagnosis, sarif: findings, tally, transcript, .. } = harvest;
        if !piece.prefix.is_empty() {
            rest.prefix.clear();
            rest.prefix.extend_from_slice(piece.prefix);
        }
        if piece.may_begin_report && !rest.open_xml.ends_in_tag() {
            rest.before_restarts.push(&rest.open_xml.last_lines(LAST_WORDS_BYTES));
        }
        let mut on_found = |rest: &mut Rest, transcript: &mut Transcript, found: Found<'_>, is_outside_xml| {
            rest.take_json(found, is_outside_xml, findings, tally, transcript);
        };
        diagnosis.feed_stream(junit, piece.text, |part| match part {
            Part::Text(text) => {
                rest.show_xml(transcript);
                sarif.feed(text, piece.may_have_key, &mut |found| on_found(rest, transcript, found, true));
            }
            // A log may quote tags.
            Part::Open(text) if sarif.is_in_json() && rest.open_xml.is_empty() => {
                sarif.feed(text, piece.may_have_key, &mut |found| on_found(rest, transcript, found, true));
            }
            // A log may follow a report that is cut off.
            Part::Open(text) => {
                rest.open_xml.push(text);
                rest.said_before = transcript.said();
                sarif.feed(text, piece.may_have_key, &mut |found| on_found(rest, transcript, found, false));
            }
            Part::Closed => {
                rest.open_xml.clear();
                rest.before_restarts.clear();
            }
        });
    }

    /// It is then ready to begin again.
    pub fn end(&mut self, harvest: &mut Harvest<'b>) {
        let Harvest { junit: diagnosis, sarif: findings, tally, transcript, .. } = harvest;
        let rest = &mut self.rest;
        let summary = diagnosis.end_stream(&mut self.junit);
        tally.has_junit |= summary.has_report;
        tally.has_case |= summary.has_case;
        tally.has_error |= summary.failures > 0;
        tally.has_cut_off_junit |= summary.has_unclosed_report;
        tally.claims_failure |= summary.claims_failure;
        tally.is_interrupted |= summary.is_interrupted;
        self.sarif.end(&mut |found| rest.take_json(found, true, findings, tally, transcript));
        if summary.has_unclosed_report && !rest.open_xml.is_empty() {
            transcript.add_unfinished(&rest.open_xml, rest.said_before);
            if rest.open_xml.len() > CUT_OFF_BYTES as u64 {
                rest.before_restarts.replay(|text| transcript.add_text(rest.origin.writer, text));
            }
            rest.open_xml.clear();
        }
        rest.show_xml(transcript);
        rest.prefix.clear();
        rest.before_restarts.clear();
    }
}

impl Rest {
    fn take_json(
        &mut self,
        found: Found<'_>,
        is_outside_xml: bool,
        findings: &mut Findings,
        tally: &mut Tally,
        transcript: &mut Transcript,
    ) {
        match found {
            Found::Text(text) if is_outside_xml => self.show(text, transcript),
            Found::Open(text) if is_outside_xml => self.open_json.push(text),
            Found::Text(_) | Found::Open(_) => {}
            Found::Log(log) => {
                tally.has_sarif = true;
                tally.has_error |= log.has_error();
                findings.add_all(*log, self.origin.source);
                self.open_json.clear();
            }
            Found::NoLog | Found::CutOff => {
                tally.has_cut_off_sarif |= matches!(found, Found::CutOff);
                let open = std::mem::take(&mut self.open_json);
                open.replay(|text| self.show(text, transcript));
            }
        }
    }

    /// What seemed to be a report was none.
    fn show_xml(&mut self, transcript: &mut Transcript) {
        if !self.open_xml.is_empty() {
            let open = std::mem::take(&mut self.open_xml);
            open.replay(|text| self.show(text, transcript));
        }
    }

    fn show(&mut self, mut text: &[u8], transcript: &mut Transcript) {
        // Blanks around a report would leave a line that is only a prefix.
        if !self.prefix.is_empty() {
            text = text.trim_ascii_start();
        }
        if !text.is_empty() {
            transcript.add_text(self.origin.writer, &self.prefix);
            transcript.add_text(self.origin.writer, text);
            self.prefix.clear();
        }
    }
}
