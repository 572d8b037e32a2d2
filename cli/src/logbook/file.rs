//! Appends a line to a logbook's file.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use memchr::memmem;

use super::line::{Line, Lines, Run, starts_like_a_line};

const BUFFER_BYTES: usize = 256 << 10;
const START_BYTES: usize = 16 << 10;

pub fn append(path: &Path, run: &Run<'_>, passed: Vec<Vec<u64>>) -> io::Result<()> {
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let is_locked = file.lock().is_ok();
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        if !is_logbook(&file)? {
            return Err(io::Error::other("it holds something else, and is left as it is"));
        }
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let write = |out: &mut dyn Write| {
        // A line that a crash has torn must not take this one with it.
        out.write_all(if last == [b'\n'] { b"" } else { b"\n" })?;
        run.write(passed, out)?;
        out.flush()
    };
    if is_locked {
        return write(&mut BufWriter::with_capacity(BUFFER_BYTES, file));
    }
    // Where locks are missing, a single appending write still keeps lines whole.
    let mut text = Vec::new();
    write(&mut text)?;
    file.write_all(&text)
}

/// Whether it has a run, or nothing but torn lines.
fn is_logbook(file: &File) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(START_BYTES, file);
    // The rest of a run's line is its passes, which may be megabytes.
    let start = reader.fill_buf()?;
    if matches!(Line::parse(start), Line::Torn) && memmem::find(start, br#","passed":""#).is_some() {
        return Ok(true);
    }
    let mut lines = Lines::new(reader);
    let mut is_foreign = false;
    while let Some(text) = lines.next()? {
        match Line::parse(text) {
            Line::Current(_) | Line::V1(_) => return Ok(true),
            Line::Newer(_) if starts_like_a_line(text) => return Ok(true),
            Line::Newer(_) | Line::Foreign => is_foreign = true,
            Line::Torn => {}
        }
    }
    Ok(!is_foreign)
}
