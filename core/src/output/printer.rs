//! Buffered writing of the pieces that text and JSON are made of.

use serde::Serialize;

use super::escape::{Quoting, escape, hex};
use super::sink::{Sink, SinkError};
use crate::bytes::{Buffer, head};

/// On the stack, of which firmware has little.
const BUFFER_BYTES: usize = if cfg!(target_os = "none") { 64 } else { 32 << 10 };
const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

pub(crate) struct Printer<'a> {
    buffer: Buffer<'a>,
    sink: &'a mut dyn Sink,
    /// Sticky, so that writers check it once for each item, not for each piece.
    result: Result<(), SinkError>,
    has_flushed: bool,
}

impl Printer<'_> {
    /// Runs `write` with a printer for a whole result, and flushes it.
    pub(crate) fn run(sink: &mut dyn Sink, write: impl FnOnce(&mut Printer<'_>)) -> Result<(), SinkError> {
        Self::run_in(&mut [0; BUFFER_BYTES], sink, write)
    }

    /// The same for one line, where clearing a large buffer would cost more than it saves.
    pub(crate) fn run_small(sink: &mut dyn Sink, write: impl FnOnce(&mut Printer<'_>)) -> Result<(), SinkError> {
        Self::run_in(&mut [0; 256], sink, write)
    }

    fn run_in(memory: &mut [u8], sink: &mut dyn Sink, write: impl FnOnce(&mut Printer<'_>)) -> Result<(), SinkError> {
        let mut printer = Printer { buffer: Buffer::new(memory), sink, result: Ok(()), has_flushed: false };
        write(&mut printer);
        printer.flush_and_write(&[]);
        printer.result
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.start_of(bytes, bytes.len());
        self
    }

    /// Writes the first `len` of `bytes`, as [`Buffer::push_start`] does.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn start_of(&mut self, bytes: &[u8], len: usize) {
        if self.buffer.push_start(bytes, len).is_none() {
            self.flush_and_write(head(bytes, len));
        }
    }

    #[cold]
    #[inline(never)]
    fn flush_and_write(&mut self, bytes: &[u8]) {
        if self.result.is_ok() && !self.buffer.is_empty() {
            self.result = self.sink.write(self.buffer.bytes());
        }
        self.buffer.clear();
        self.has_flushed = true;
        if self.buffer.push(bytes).is_none() && self.result.is_ok() {
            self.result = self.sink.write(bytes);
        }
    }

    /// Runs `write`, and returns what it wrote if all of that is still in the buffer.
    pub(super) fn watch(&mut self, write: impl FnOnce(&mut Self)) -> Option<&[u8]> {
        let start = self.buffer.len();
        self.has_flushed = false;
        write(self);
        self.buffer.bytes().get(start..).filter(|_| !self.has_flushed)
    }

    /// Writes the product's own words.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn raw(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    #[inline]
    pub(crate) fn number(&mut self, number: u64) -> &mut Self {
        if number >= EIGHT_DIGITS {
            return self.long_number(number);
        }
        let digits = digits(number);
        let leading_zeros = (digits.trailing_zeros() / 8).min(7);
        self.start_of(&((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes(), 8 - leading_zeros as usize);
        self
    }

    #[cold]
    fn long_number(&mut self, number: u64) -> &mut Self {
        self.number(number / EIGHT_DIGITS).bytes(&(digits(number % EIGHT_DIGITS) | ZEROS).to_le_bytes())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn boolean(&mut self, value: bool) -> &mut Self {
        if value { self.raw("true") } else { self.raw("false") }
    }

    pub(crate) fn hex(&mut self, bytes: &[u8]) -> &mut Self {
        for &byte in bytes {
            self.bytes(&[hex(byte >> 4), hex(byte)]);
        }
        self
    }

    /// Writes text that came from input.
    pub(crate) fn escaped(&mut self, text: &[u8], quoting: Quoting) -> &mut Self {
        escape(text, quoting, |piece| {
            self.bytes(piece);
        });
        self
    }

    /// Writes text that came from input as a JSON string.
    #[inline]
    pub(crate) fn quoted(&mut self, text: &[u8]) -> &mut Self {
        self.raw("\"").escaped(text, Quoting::Json).raw("\"")
    }

    /// Writes `items` with `separator` between them, until the sink fails.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if self.result.is_err() {
                break;
            }
            if index > 0 {
                self.raw(separator);
            }
            write(self, item);
        }
        self
    }

    /// Writes a small struct as a JSON object that is left open, for fields of any length to follow.
    pub(crate) fn open_object(&mut self, fields: &impl Serialize) -> &mut Self {
        let mut json = [0; 320];
        match serialize_with_serde_json_core(fields, &mut json) {
            Some(len) => self.bytes(head(&json, len.saturating_sub(1))),
            None => {
                self.result = Err(SinkError);
                self
            }
        }
    }
}

/// The decimal digits of a number under [`EIGHT_DIGITS`], a byte each, the first one lowest. Formatters store their
/// digits a few at a time, and copying them straight away stalls the processor.
#[cfg_attr(for_speed, inline(always))]
fn digits(number: u64) -> u64 {
    // Each step splits every lane in two, and divides by multiplying.
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let high = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let twos = high | ((fours - 100 * high) << 16);
    let high = ((twos * 103) >> 10) & 0xF_000F_000F_000F;
    high | ((twos - 10 * high) << 8)
}

/// Never inlined: serde-json-core keeps panic paths, and the check for our own stops at this symbol.
#[inline(never)]
fn serialize_with_serde_json_core(value: &impl Serialize, json: &mut [u8]) -> Option<usize> {
    serde_json_core::to_slice(value, json).ok()
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::string::ToString;

    use super::Printer;

    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let powers = (0..20).map(|power| 10_u64.pow(power)).flat_map(|number| [number - 1, number, number + 1]);
        for number in (0..10_000).flat_map(|number| [number, number * 10_001]).chain(powers).chain([u64::MAX]) {
            let mut text = std::vec::Vec::new();
            let mut sink = |bytes: &[u8]| {
                text.extend_from_slice(bytes);
                Ok(())
            };
            Printer::run_small(&mut sink, |out| _ = out.number(number)).unwrap();
            assert_eq!(text, number.to_string().as_bytes());
        }
    }
}
