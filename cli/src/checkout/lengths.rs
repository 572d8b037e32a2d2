//! How many lines the files of the checkout have.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use foldhash::HashMap;

use super::listing::on_disk;

pub(super) struct Lengths<'a> {
    root: &'a Path,
    /// `None` if the file cannot be read.
    known: HashMap<&'a [u8], Option<u64>>,
    buffer: Vec<u8>,
}

impl<'a> Lengths<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root, known: HashMap::default(), buffer: vec![0; 32 << 10] }
    }

    /// A file that cannot be read does not contradict the report.
    pub(super) fn has_line(&mut self, file: &'a [u8], line: u32) -> bool {
        let count = || count_lines(&on_disk(self.root, file), &mut self.buffer).ok();
        self.known.entry(file).or_insert_with(count).is_none_or(|lines| u64::from(line) <= lines)
    }
}

fn count_lines(path: &Path, buffer: &mut [u8]) -> io::Result<u64> {
    // Opening a pipe would wait for its writer.
    if !path.metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut file = File::open(path)?;
    let (mut lines, mut ends_line) = (0, true);
    while let len @ 1.. = file.read(buffer)? {
        lines += memchr::memchr_iter(b'\n', &buffer[..len]).count() as u64;
        ends_line = buffer[len - 1] == b'\n';
    }
    Ok(lines + u64::from(!ends_line))
}
