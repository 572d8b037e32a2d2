//! What the `std` feature adds: an audit that finds its own memory and seed, reads files, and writes to `io::Write`.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::Path;
use std::string::ToString;

use junit_collision_block::Block;

use crate::audit::{Audit, Colour, Options, Report, Results};
use crate::bytes::head;
use crate::output::{Sink, SinkError};

/// Small enough to stay in the cache between the system's copy and the scan.
const CHUNK_BYTES: usize = 64 << 10;

/// Owns the block that an audit works in, and seeds its hash at random.
///
/// ```
/// # use junit_collision_core::Auditor;
/// # use junit_collision_core::audit::{Options, Verdict};
/// let mut auditor = Auditor::new(Options::default())?;
/// let results = auditor.audit_files(["../examples/shards/shard-1.xml", "../examples/shards/shard-2.xml"])?;
/// results.write_json_to(std::io::stdout())?;
/// # assert_eq!(results.verdict(), Verdict::Issues);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Auditor {
    block: Block,
    options: Options,
}

impl Auditor {
    /// Reserves the options' `max_memory`, which costs nothing until it is used, and replaces their seed.
    ///
    /// # Errors
    /// The system has no more memory.
    pub fn new(mut options: Options) -> io::Result<Self> {
        options.seed = RandomState::new().hash_one(0);
        let block = Block::new(options.limits.max_memory);
        Ok(Self { block: block.map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?, options })
    }

    /// Starts an audit, in place of any earlier one.
    ///
    /// # Errors
    /// The options' `max_memory` is under [`Options::MIN_BLOCK`].
    pub fn start(&mut self) -> io::Result<Audit<'_>> {
        Audit::new(&mut self.block, self.options).map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))
    }

    /// Audits the reports at `paths`, in that order. One that cannot be read is an `INPUT_ERROR` in the results.
    ///
    /// # Errors
    /// Those of [`Self::start`].
    pub fn audit_files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> io::Result<Results<'_>> {
        let mut audit = self.start()?;
        for path in paths {
            audit.report(path.as_ref().as_os_str().as_encoded_bytes()).read_file(path);
        }
        Ok(audit.finish())
    }
}

impl Report<'_, '_> {
    /// Reads the report from the file at `path`, and ends it. If that fails, it is an `INPUT_ERROR`.
    pub fn read_file(self, path: impl AsRef<Path>) {
        match File::open(path) {
            Ok(file) => self.read_from(file),
            Err(error) => self.fail(error.to_string()),
        }
    }

    /// Reads the report from `input`, and ends it. If that fails, it is an `INPUT_ERROR`.
    pub fn read_from(mut self, mut input: impl Read) {
        let mut chunk = [0; CHUNK_BYTES];
        while self.wants_more() {
            match input.read(&mut chunk) {
                Ok(0) => break,
                Ok(len) => self.feed(head(&chunk, len)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return self.fail(error.to_string()),
            }
        }
        self.end();
    }
}

impl Results<'_> {
    /// Writes the command line's JSON result.
    ///
    /// # Errors
    /// Those of `output`.
    pub fn write_json_to(&self, output: impl Write) -> io::Result<()> {
        write_to(output, |sink| self.write_json(sink))
    }

    /// Writes the command line's text, without colours.
    ///
    /// # Errors
    /// Those of `output`.
    pub fn write_text_to(&self, output: impl Write) -> io::Result<()> {
        write_to(output, |sink| self.write_text(sink, Colour::Off))
    }
}

fn write_to(mut output: impl Write, write: impl FnOnce(&mut dyn Sink) -> Result<(), SinkError>) -> io::Result<()> {
    let mut cause = None;
    let written = write(&mut |bytes: &[u8]| {
        cause = output.write_all(bytes).err();
        if cause.is_none() { Ok(()) } else { Err(SinkError) }
    });
    written.map_err(|error| cause.unwrap_or_else(|| io::Error::other(error)))?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::audit::{Code, Verdict};

    #[test]
    fn a_file_that_cannot_be_read_makes_the_audit_invalid() {
        let mut auditor = Auditor::new(Options::default()).unwrap();
        let results = auditor.audit_files(["no such file", "src"]).unwrap();
        let codes: Vec<_> = results.diagnostics().map(|finding| finding.code).collect();
        assert_eq!((results.verdict(), &codes[..]), (Verdict::Invalid, &[Code::InputError; 2][..]));
    }

    #[test]
    fn readers_and_writers_pass_their_bytes_and_errors() {
        let mut auditor = Auditor::new(Options::default()).unwrap();
        let mut audit = auditor.start().unwrap();
        audit.report("a.xml").read_from(b"<testsuite><testcase name='t'/>".chain(&b"</testsuite>"[..]));
        let results = audit.finish();
        let mut text = Vec::new();
        results.write_text_to(&mut text).unwrap();
        assert!(text.starts_with(b"CLEAN"));
        assert_eq!(results.write_json_to(&mut [0; 10][..]).unwrap_err().kind(), io::ErrorKind::WriteZero);
    }
}
