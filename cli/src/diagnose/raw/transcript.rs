//! What one input has said outside the reports that were recognised in it.

use super::cleaner::Cleaner;
use super::ends::{Ends, SHOWN_BYTES};

/// What the ends of cut-off reports may take of an excerpt that other text could fill.
pub const CUT_OFF_BYTES: usize = 6 << 10;

/// An input has one writer, or a command's two.
#[derive(Default)]
pub struct Transcript {
    /// Cleaned.
    text: Ends,
    cleaners: [Cleaner; 2],
    last_writer: usize,
    /// Reports that never ended, as they came. A crash's last words are often among their last bytes.
    unfinished: Ends,
    /// How much had been said when the last of them got its last byte.
    said_before_unfinished: u64,
    /// How many bytes it has been given, cleaned or not.
    said: u64,
    /// The whole input as it came, for when it is nothing but a report.
    whole: Ends,
}

pub struct Excerpt {
    pub text: Vec<u8>,
    pub truncated: bool,
}

impl Transcript {
    pub fn clear(&mut self) {
        for ends in [&mut self.text, &mut self.unfinished, &mut self.whole] {
            ends.clear();
        }
    }

    pub fn add_input(&mut self, chunk: &[u8]) {
        self.whole.push(chunk);
    }

    /// The first bytes of the input, as they came.
    pub fn start(&self) -> &[u8] {
        self.whole.start()
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    pub fn said(&self) -> u64 {
        self.said
    }

    pub fn add_text(&mut self, writer: usize, chunk: &[u8]) {
        self.said += chunk.len() as u64;
        self.cleaners[writer].feed(chunk, |clean| push(&mut self.text, &mut self.last_writer, writer, clean));
    }

    pub fn add_unfinished(&mut self, report: &Ends, said_before: u64) {
        if self.unfinished.is_empty() {
            self.unfinished.clone_from(report);
        } else {
            // Each has its share of the end.
            self.unfinished.push(b"\n");
            self.unfinished.push(&report.excerpt(CUT_OFF_BYTES / 3));
        }
        self.said_before_unfinished = said_before;
    }

    pub fn end(&mut self, writer: usize) {
        self.cleaners[writer].end(|clean| push(&mut self.text, &mut self.last_writer, writer, clean));
    }

    /// Whether it holds more than the declarations, comments and brackets that stand around a report.
    pub fn has_words(&self) -> bool {
        self.text.len() > SHOWN_BYTES as u64
            || !self.unfinished.is_empty()
            || has_words(&self.text.excerpt(SHOWN_BYTES))
    }

    /// At most `max` bytes.
    pub fn excerpt(&self, max: usize) -> Excerpt {
        if !self.has_words() {
            let whole = self.whole.cleaned();
            return Excerpt { text: whole.excerpt(max), truncated: whole.len() > max as u64 };
        }
        let unfinished = self.unfinished.cleaned();
        let reserved = unfinished.len().min((max * CUT_OFF_BYTES / SHOWN_BYTES) as u64) as usize;
        let text = self.text.excerpt(max - reserved - usize::from(reserved > 0));
        let report = if reserved > 0 { unfinished.excerpt(max - text.len() - 1) } else { Vec::new() };
        let truncated = self.text.len() + unfinished.len() >= max as u64 + u64::from(reserved == 0);
        // What was said last stands last.
        let (mut first, second) = if self.said > self.said_before_unfinished { (report, text) } else { (text, report) };
        if !second.is_empty() && first.last().is_some_and(|&byte| byte != b'\n') {
            first.push(b'\n');
        }
        first.extend(second);
        Excerpt { text: first, truncated }
    }
}

fn push(text: &mut Ends, last_writer: &mut usize, writer: usize, clean: &[u8]) {
    if clean.is_empty() {
        return;
    }
    if std::mem::replace(last_writer, writer) != writer && !text.ends_line() {
        text.push(b"\n");
    }
    text.push(clean);
}

fn has_words(mut text: &[u8]) -> bool {
    loop {
        let end: &[u8] = match text {
            [] => return false,
            [b' ' | b'\t' | b'\n' | b'{' | b'}' | b'[' | b']' | b',', rest @ ..] => {
                text = rest;
                continue;
            }
            [b'<', b'!', b'-', b'-', ..] => b"-->",
            [b'<', b'?' | b'!', ..] => b">",
            _ => return true,
        };
        let Some(at) = memchr::memmem::find(text, end) else { return true };
        text = &text[at + end.len()..];
    }
}
