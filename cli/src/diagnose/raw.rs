//! The job's output itself, cleaned, for when nothing in it is recognised.

use std::fs::File;
use std::io::{self, Seek, Write};

use junit_collision_core::output::{Plain, TerminalFilter};
use tempfile::TempPath;

/// The most that a diagnostic shows, the gap's marker included.
const SHOWN_BYTES: usize = 16 << 10;
/// The end of a log says more about a failure than its start.
const HEAD_BYTES: usize = 4 << 10;
/// Kept in memory, and so the tail of a file that passes `FILE_BYTES`.
const RECENT_BYTES: usize = 1 << 20;
const FILE_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct RawOutput {
    /// The start of what has left `recent`.
    head: Vec<u8>,
    recent: Vec<u8>,
    /// Where the current line starts in `recent`.
    line_start: usize,
    /// The address of the filter of the stream that wrote last.
    writer: usize,
    /// How many bytes have left `recent`.
    spilled: u64,
    spill: Spill,
}

#[derive(Default)]
enum Spill {
    #[default]
    Unused,
    /// It has no name, so nothing is left behind however the program ends.
    File(File),
    Failed,
}

pub struct Excerpt {
    pub text: Vec<u8>,
    pub truncated: bool,
    /// Holds all the output. Dropping it removes the file.
    pub path: Option<TempPath>,
}

fn gap(bytes: u64) -> String {
    format!("\n[{bytes} bytes left out]\n")
}

impl RawOutput {
    pub fn add(&mut self, chunk: &[u8], filter: &mut TerminalFilter) {
        // One stream must not draw over what the other wrote.
        let writer = std::ptr::from_ref(filter).addr();
        if !chunk.is_empty() && std::mem::replace(&mut self.writer, writer) != writer {
            self.line_start = self.recent.len();
        }
        filter.feed(chunk, |plain| match plain {
            Plain::Text(text) => {
                if let Some(end) = memchr::memrchr(b'\n', text) {
                    self.line_start = self.recent.len() + end + 1;
                }
                self.recent.extend_from_slice(text);
            }
            Plain::Redraw => self.recent.truncate(self.line_start),
        });
        if self.recent.len() > 4 * RECENT_BYTES {
            self.spill_oldest(self.recent.len() - RECENT_BYTES);
        }
    }

    fn spill_oldest(&mut self, len: usize) {
        let oldest = &self.recent[..len];
        if matches!(self.spill, Spill::Unused) {
            self.head = oldest[..HEAD_BYTES].to_vec();
            self.spill = tempfile::tempfile().map_or(Spill::Failed, Spill::File);
        }
        let allowed = FILE_BYTES.saturating_sub(self.spilled).min(len as u64) as usize;
        if let Spill::File(file) = &mut self.spill
            && file.write_all(&oldest[..allowed]).is_err()
        {
            self.spill = Spill::Failed;
        }
        self.recent.drain(..len);
        self.line_start = self.line_start.saturating_sub(len);
        self.spilled += len as u64;
    }

    pub fn into_excerpt(mut self) -> Excerpt {
        let total = self.spilled + self.recent.len() as u64;
        if total <= SHOWN_BYTES as u64 {
            return Excerpt { text: self.recent, truncated: false, path: None };
        }
        let path = self.save().ok();
        let head = if self.head.is_empty() { &self.recent[..HEAD_BYTES] } else { &self.head };
        let tail = &self.recent[self.recent.len().saturating_sub(SHOWN_BYTES - HEAD_BYTES - gap(total).len())..];
        let is_start = |byte: &u8| byte & 0xC0 != 0x80;
        let head = &head[..head.iter().rposition(is_start).unwrap_or(0)];
        let tail = &tail[tail.iter().position(is_start).unwrap_or(0)..];
        let text = [head, gap(total - (head.len() + tail.len()) as u64).as_bytes(), tail].concat();
        Excerpt { text, truncated: true, path }
    }

    fn save(&mut self) -> io::Result<TempPath> {
        let mut saved = tempfile::Builder::new().prefix("junit-collision-check-").suffix(".log").tempfile()?;
        match &mut self.spill {
            Spill::Unused => {}
            Spill::File(spill) => _ = spill.rewind().and_then(|()| io::copy(spill, saved.as_file_mut()))?,
            Spill::Failed => return Err(io::ErrorKind::StorageFull.into()),
        }
        if self.spilled > FILE_BYTES {
            saved.write_all(gap(self.spilled - FILE_BYTES).as_bytes())?;
        }
        saved.write_all(&self.recent)?;
        Ok(saved.into_temp_path())
    }
}
