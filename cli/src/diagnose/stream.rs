//! Reads one stream of output once, for all three readers.
//!
//! The SARIF search pulls the bytes, because its JSON parser can only pull. Each chunk is pushed to the JUnit reader
//! and to the raw capture as it passes.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use encoding_rs_io::DecodeReaderBytesBuilder;
use junit_collision_core::diagnose::{Diagnosis, Outcome};
use junit_collision_core::output::TerminalFilter;

use super::raw::RawOutput;
use super::sarif;
use crate::progress::Progress;

/// What one stream held.
pub struct Found<'b> {
    pub junit: Outcome<'b>,
    pub sarif: sarif::Results,
}

/// What all streams of a job share.
#[derive(Clone, Copy)]
pub struct Taps<'a> {
    pub raw: &'a Mutex<RawOutput>,
    pub tee: bool,
    pub progress: &'a Progress,
}

/// Shows `observe` each chunk that is read through it.
struct Observed<R, F>(R, F);

impl<R: Read, F: FnMut(&[u8])> Read for Observed<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| self.1(&buffer[..len]))
    }
}

pub fn read(
    input: &mut dyn Read,
    junit: &mut Diagnosis<'_>,
    sarif: &mut sarif::Results,
    root: &[u8],
    taps: Taps<'_>,
) -> io::Result<()> {
    let copied = Observed(input, |chunk: &[u8]| {
        taps.progress.advance(chunk.len());
        if taps.tee {
            let _ = io::stderr().write_all(chunk);
        }
    });
    // PowerShell saves output as UTF-16.
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(copied);
    let mut filter = TerminalFilter::default();
    let observed = Observed(decoded, |chunk: &[u8]| {
        junit.feed(chunk);
        if let Ok(mut raw) = taps.raw.lock() {
            raw.add(chunk, &mut filter);
        }
    });
    // Linters quote source lines, whose invalid bytes must not cost the whole log.
    sarif::search(&mut DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).build(observed), root, sarif)
}
