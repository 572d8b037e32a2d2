//! Where all streams put what they find.

use std::slice::ChunksExactMut;

use junit_collision_core::diagnose::{self, Diagnosis};

use crate::diagnose::raw::transcript::Transcript;
use crate::diagnose::sarif::finding::{Findings, Settings};

/// What one input has held.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub has_junit: bool,
    pub has_case: bool,
    pub has_sarif: bool,
    /// A failed test or an error of a linter. A retry that its report proves is neither.
    pub has_error: bool,
    pub has_cut_off_junit: bool,
    pub has_cut_off_sarif: bool,
    /// A report's counters show a failure, and it lists none.
    pub claims_failure: bool,
    pub is_interrupted: bool,
}

pub struct Harvest<'b> {
    pub junit: Diagnosis<'b>,
    pub sarif: Findings,
    pub settings: Settings<'b>,
    /// Of the current input.
    pub tally: Tally,
    pub transcript: Transcript,
    /// Memory for streams that are not yet needed.
    pub blocks: ChunksExactMut<'b, u8>,
}

impl<'b> Harvest<'b> {
    pub fn new_junit_stream(&mut self) -> Option<diagnose::Stream<'b>> {
        diagnose::Stream::new(self.blocks.next()?, self.settings.root).ok()
    }
}
