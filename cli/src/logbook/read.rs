//! Reads the logbooks that the arguments name, twice.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::history::{History, Skipped};
use super::survey::Survey;
use crate::error::Error;
use crate::input::{self, Input, Kind, Opened};

const LOGBOOKS: Kind = Kind { endings: &[".jsonl"], takes_pipes: true, ..Kind::REPORTS };
const BUFFER_BYTES: usize = 128 << 10;
/// What comes through pipes is kept in memory up to this size, and then in a temporary file with no name.
const SPOOL_BYTES: usize = 8 << 20;
const NO_LOGBOOK: &str = "no line in it is a logbook's";

/// The history of the runs from the time `since`.
pub fn history(paths: &[PathBuf], since: u64) -> Result<History, Error> {
    let inputs = input::find(paths, LOGBOOKS);
    let mut survey = Survey::since(since);
    let mut spool = BufWriter::new(Spool(tempfile::spooled_tempfile(SPOOL_BYTES)));
    let mut skipped = Vec::new();
    let mut logbooks = 0_u64;
    try_each(&inputs, LOGBOOKS, |source, opened| {
        let reason = match opened.content {
            Ok(content) => {
                let copy: &mut dyn Write = if opened.is_pipe { &mut spool } else { &mut io::sink() };
                match survey.read(buffered(content.reader), copy)? {
                    true => None,
                    false if opened.walked => Some(NO_LOGBOOK.into()),
                    false => return Err(io::Error::other(NO_LOGBOOK)),
                }
            }
            Err(problem) if problem.is_only_a_note() => Some(problem.to_string()),
            Err(problem) => return Err(io::Error::other(problem.to_string())),
        };
        match reason {
            Some(reason) => skipped.push(Skipped { source: source.into(), reason }),
            None => logbooks += 1,
        }
        Ok(())
    })?;
    if let (0, Some(Skipped { source, reason })) = (logbooks, skipped.first()) {
        return Err(Error::File { action: "read", path: source.into(), cause: io::Error::other(reason.clone()) });
    }

    let mut tally = survey.finish();
    let unfinished = if tally.is_done() { &[] } else { &inputs[..] };
    try_each(unfinished, Kind { takes_pipes: false, ..LOGBOOKS }, |_, opened| match opened.content {
        Ok(content) if !opened.is_pipe => tally.read(buffered(content.reader)),
        // A file that can no longer be opened shows by its missing lines.
        _ => Ok(()),
    })?;
    let finish = || {
        let Spool(mut piped) = spool.into_inner()?;
        piped.rewind()?;
        tally.read(buffered(piped))?;
        tally.finish(skipped)
    };
    finish().map_err(|cause| Error::System { action: "read the logbook", cause })
}

fn buffered<R: Read>(reader: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER_BYTES, reader)
}

fn try_each(
    inputs: &[Input],
    kind: Kind,
    mut visit: impl FnMut(&str, Opened<'_>) -> io::Result<()>,
) -> Result<(), Error> {
    let mut result = Ok(());
    input::read_each(inputs, kind, |opened| {
        let source = String::from_utf8_lossy(opened.source);
        result = visit(&source, opened).map_err(|cause| Error::File { action: "read", path: (*source).into(), cause });
        if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    result
}

/// Names itself in its errors, which would otherwise seem to be the input's.
struct Spool(tempfile::SpooledTempFile);

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let named = |cause| io::Error::other(format!("a long pipe needs a temporary file: {cause}"));
        self.0.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl History {
    /// The history of one logbook in memory.
    ///
    /// # Errors
    /// A line is from a newer release, or no line is a logbook's.
    pub fn read(logbook: &[u8]) -> io::Result<Self> {
        let mut survey = Survey::default();
        if !survey.read(logbook, &mut io::sink())? {
            return Err(io::Error::other(NO_LOGBOOK));
        }
        let mut tally = survey.finish();
        tally.read(logbook)?;
        tally.finish(Vec::new())
    }
}
