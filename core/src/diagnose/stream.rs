//! Reads one stream of output, and tells which of its bytes lie in reports.

use memchr::memmem;

use super::failure::Summary;
use super::limits::MAX_FRAMES;
use super::reading::gatherer::Gatherer;
use super::reading::recorder::{Findings, Recorder};
use crate::BlockTooSmall;
use crate::bytes::{carve, head, tail};
use crate::junit::Salvager;
use crate::xml::{Policy, Tokenizer};

const TOKENIZER_BYTES: usize = 8 << 10;
/// What may stand before a root, and is no text of the job's.
const PROLOGS: [&[u8]; 2] = [b"<?xml", b"<!--"];

/// A piece of a stream. Each byte is in one part. Where the chunks are cut does not change which bytes end up as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// It lies outside any report. The [`Part::Open`] bytes that are pending are text too.
    Text(&'a [u8]),
    /// It may belong to a report. If it is still pending when the stream ends, it is text.
    Open(&'a [u8]),
    /// The pending bytes were a whole report, an XML declaration or a comment.
    Closed,
}

/// Where the bytes so far have ended.
#[derive(PartialEq, Eq)]
enum Within {
    Text,
    /// Something that starts with `<`: its first bytes.
    Tag(heapless::Vec<u8, 5>),
    Report,
}

/// One of several outputs whose chunks arrive in turns. See [`Diagnosis::feed_stream`](super::Diagnosis::feed_stream).
pub struct Stream<'b> {
    tokenizer: Tokenizer<'b>,
    reader: Salvager<'b, Gatherer<'b>>,
    within: Within,
}

impl<'b> Stream<'b> {
    /// The memory that a stream takes.
    pub const BLOCK: usize = 56 << 10;

    /// `root` is as in [`Options`](super::Options).
    ///
    /// # Errors
    /// The block is under [`Self::BLOCK`].
    pub fn new(mut block: &'b mut [u8], root: &[u8]) -> Result<Self, BlockTooSmall> {
        if block.len() < Self::BLOCK {
            return Err(BlockTooSmall);
        }
        let tokenizer = Tokenizer::new(carve(&mut block, TOKENIZER_BYTES), Policy::Salvage, 0);
        let frames = carve(&mut block, MAX_FRAMES);
        let gatherer = Gatherer::new(Recorder::new(&mut block, root));
        debug_assert!(!block.is_empty(), "a part got less memory than it asked for");
        Ok(Self { tokenizer, reader: Salvager::new(gatherer, frames), within: Within::Text })
    }

    /// Sets a number of the caller's, which the failures and tests of later reports carry. It starts as 0.
    pub fn set_source(&mut self, source: u32) {
        self.reader.visitor().recorder.set_source(source);
    }

    /// Whether a report is open, which is more than a mention of its tag in a sentence.
    pub fn is_in_report(&self) -> bool {
        self.reader.is_in_report()
    }

    /// Whether the input so far ends inside a comment or CDATA section, where a report can only be quoted.
    pub fn is_in_section(&self) -> bool {
        self.tokenizer.is_in_section()
    }

    /// Scans with these vector instructions.
    #[doc(hidden)]
    pub fn set_vector_level(&mut self, level: fearless_simd::Level) {
        self.tokenizer.set_vector_level(level);
    }

    /// Runs `read` while this stream writes to `findings`.
    pub(super) fn lend<T>(&mut self, findings: &mut Findings<'b>, read: impl FnOnce(&mut Self) -> T) -> T {
        core::mem::swap(&mut self.reader.visitor().recorder.findings, findings);
        let result = read(self);
        core::mem::swap(&mut self.reader.visitor().recorder.findings, findings);
        result
    }

    pub(super) fn feed(&mut self, chunk: &[u8]) {
        // Salvaging refuses nothing, and what does not fit is cut or counted.
        let _ = self.tokenizer.feed(chunk, &mut self.reader);
    }

    /// The tokenizer counts no bytes, so it is fed up to each place where a report may start or end.
    pub(super) fn feed_parts(&mut self, chunk: &[u8], on_part: &mut dyn FnMut(Part<'_>)) {
        let mut rest = chunk;
        while !rest.is_empty() {
            let piece = head(rest, self.piece_len(rest, rest.len() == chunk.len()));
            rest = tail(rest, piece.len());
            let whole_reports = self.reader.visitor().whole_reports();
            self.feed(piece);
            let has_closed = self.reader.visitor().whole_reports() != whole_reports;
            self.within = self.classify(piece, has_closed, on_part);
        }
    }

    fn piece_len(&self, rest: &[u8], starts_chunk: bool) -> usize {
        let end_of_tag = |from| memchr::memchr(b'>', tail(rest, from)).map_or(rest.len(), |end| from + end + 1);
        match self.reader.root_name() {
            // The end of the previous chunk may have cut the name.
            Some(_) if self.within == Within::Report && starts_chunk => end_of_tag(0),
            // The end of a line is not worth setting up a search.
            Some(name) if self.within == Within::Report && rest.len() < name.len() => rest.len(),
            Some(name) if self.within == Within::Report => memmem::find(rest, name).map_or(rest.len(), end_of_tag),
            _ if self.within == Within::Text && !rest.starts_with(b"<") => {
                memchr::memchr(b'<', rest).unwrap_or(rest.len())
            }
            _ => {
                let start = usize::from(rest.starts_with(b"<"));
                match memchr::memchr3(b'<', b'>', b'\n', tail(rest, start)).map(|end| start + end) {
                    Some(end) => end + usize::from(rest.get(end) != Some(&b'<')),
                    None => rest.len(),
                }
            }
        }
    }

    fn classify(&self, piece: &[u8], has_closed: bool, on_part: &mut dyn FnMut(Part<'_>)) -> Within {
        let mut start = match &self.within {
            Within::Tag(_) | Within::Text if piece.starts_with(b"<") => {
                on_part(Part::Text(&[]));
                heapless::Vec::new()
            }
            Within::Tag(start) => start.clone(),
            Within::Text => {
                on_part(Part::Text(piece));
                return Within::Text;
            }
            Within::Report => heapless::Vec::new(),
        };
        on_part(Part::Open(piece));
        // Only as much as fits is needed.
        let _ = piece.iter().try_for_each(|&byte| start.push(byte));
        let is_prolog = self.within != Within::Report && PROLOGS.iter().any(|prolog| start.starts_with(prolog));
        if has_closed || (is_prolog && piece.ends_with(b">")) {
            on_part(Part::Closed);
            Within::Text
        } else if self.is_in_report() {
            Within::Report
        } else if self.within == Within::Report || matches!(piece, [.., b'>' | b'\n']) {
            on_part(Part::Text(&[]));
            Within::Text
        } else {
            Within::Tag(start)
        }
    }

    /// Ends the stream, and makes it ready for another.
    pub(super) fn end(&mut self) -> Summary {
        let _ = self.tokenizer.finish(&mut self.reader);
        self.tokenizer.reset();
        self.within = Within::Text;
        let has_unclosed_report = self.reader.end_stream();
        Summary { has_unclosed_report, ..self.reader.visitor().recorder.take_summary() }
    }
}
