//! Feeds a job's output to the reader: a command's, or what was captured.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use foldhash::HashSet;
use tempfile::TempPath;

use super::account::Account;
use super::command::{self, Ending};
use super::raw::recording::Recording;
use super::raw::saved::Saved;
use super::read::lines::Lines;
use super::read::reader::Reader;
use super::source::{COMMAND, KIND, path_of};
use super::status::Status;
use crate::error::Error;
use crate::input::{self, CHUNK_BYTES, Content, Opened, Problem};
use crate::output::patient::Patient;
use crate::output::shown::quoted_path;
use crate::progress::Progress;

const PACKED: &str = "it is packed, and only a file whose name ends in .gz or .zip is unpacked";

pub struct Job<'a, 'b> {
    pub reader: &'a mut Reader<'b>,
    pub account: &'a mut Account,
    pub tee: bool,
    pub progress: &'a Progress,
}

impl Job<'_, '_> {
    /// Also returns the signal that ended it, if that was meant for this program too.
    pub fn run(&mut self, program: &OsStr, arguments: &[OsString]) -> Result<(Status, Option<i32>), Error> {
        let input = self.account.add_input(COMMAND);
        self.reader.begin(input, Some(Recording::default()));
        let (code, signal) = match command::run(program, arguments, |pipe, chunk| self.feed(pipe, chunk))? {
            Ending::Ran { status, signal } => (status, signal),
            Ending::NotStarted(cause) => {
                self.reader.feed(0, format!("cannot run {}: {cause}\n", quoted_path(program.as_ref())).as_bytes());
                (if cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 }, None)
            }
        };
        let status = Status(Some(code));
        self.account.add_read(input, self.reader.end(), status, None);
        Ok((status, signal))
    }

    /// Returns why the first input that could not be read was not, if there is one. If none could, that is an error.
    pub fn read_files(&mut self, arguments: &[PathBuf], status: Status) -> Result<Option<Error>, Error> {
        let (mut first_error, mut has_read) = (None, false);
        let mut buffer = vec![0; CHUNK_BYTES];
        // Each is looked up alone, so that they keep their order.
        let mut named = HashSet::default();
        let distinct = arguments.iter().filter(|argument| named.insert(argument.as_os_str()));
        let inputs: Vec<_> = distinct.flat_map(|argument| input::find(&[argument], KIND)).collect();
        input::read_each(&inputs, KIND, |Opened { source, content, .. }| {
            let input = self.account.add_input(source);
            let cause = match content {
                Ok(content) => {
                    let (bytes, result) = self.read(input, content, status, &mut buffer);
                    has_read |= bytes > 0 || result.is_ok();
                    result.err()
                }
                Err(problem) => {
                    self.account.add_unread(input, problem);
                    (!problem.is_only_a_note()).then(|| io::Error::other(problem.to_string()))
                }
            };
            if let Some(cause) = cause.filter(|_| first_error.is_none()) {
                let path = String::from_utf8_lossy(source).into_owned().into();
                first_error = Some(Error::File { action: "read", path, cause });
            }
            ControlFlow::Continue(())
        });
        match first_error {
            Some(error) if !has_read => Err(error),
            first_error => Ok(first_error),
        }
    }

    /// Also returns how many bytes it gave.
    pub fn read(
        &mut self,
        input: usize,
        content: Content<'_>,
        status: Status,
        buffer: &mut [u8],
    ) -> (u64, io::Result<()>) {
        let is_a_pipe = || path_of(&self.account.sources[input]).is_none_or(|path| path.exists() && !path.is_file());
        let must_record = content.size.is_none() && !status.has_passed() && is_a_pipe();
        self.reader.begin(input, must_record.then(Recording::default));
        let mut bytes = 0;
        let result = read_all(content, buffer, |chunk| {
            bytes += chunk.len() as u64;
            self.feed(0, chunk);
        });
        let remains = self.reader.end();
        if is_packed(remains.transcript.start()) {
            self.account.add_unread(input, &Problem::Io(io::Error::other(PACKED)));
            return (0, Err(io::Error::other(PACKED)));
        }
        self.account.add_read(input, remains, status, result.as_ref().err());
        (bytes, result)
    }

    fn feed(&mut self, pipe: usize, chunk: &[u8]) {
        self.progress.advance(chunk.len());
        if self.tee {
            // A reader that has gone must not cost the diagnosis.
            let _ = Patient(io::stderr()).write_all(chunk);
        }
        self.reader.feed(pipe, chunk);
    }
}

/// Packed reports would otherwise pass for a log with nothing to report.
fn is_packed(start: &[u8]) -> bool {
    matches!(start, [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..])
}

fn read_all(content: Content<'_>, buffer: &mut [u8], mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let read = content.read_chunks(buffer, |chunk| {
        take(chunk);
        ControlFlow::Continue(())
    });
    read.map(drop)
}

/// Reads a file again, into a cleaned copy. So none is written for the many that prove to need none.
pub fn save_copy(source: &[u8]) -> Option<TempPath> {
    let path = path_of(source).filter(|path| path.is_file())?;
    let mut copy = None;
    input::read_each(&input::find(&[path], KIND), KIND, |opened| {
        copy = opened.content.ok().and_then(|content| copy_of(content).ok());
        ControlFlow::Break(())
    });
    copy
}

fn copy_of(content: Content<'_>) -> io::Result<TempPath> {
    let (mut lines, mut saved) = (Lines::default(), Saved::create()?);
    read_all(content, &mut vec![0; CHUNK_BYTES], |chunk| lines.feed(chunk, |text| saved.add(text)))?;
    lines.end(|text| saved.add(text));
    saved.finish()
}
