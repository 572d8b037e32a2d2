//! The steps that text, values and sections share: references, line ends and forbidden characters.

use super::decode::{self, OUTPUT_BYTES};
use super::fault::Fault;
use super::handler::Handler;
use super::machine::{Done, Machine, Pause, State, Step, needs_input};
use super::reference::{self, Reference};
use super::scan::NONCHARACTER_LEAD;
use crate::bytes::{head, is_continuation, tail};
use crate::simd;

impl Machine<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn deliver_text<H: Handler>(&self, piece: &[u8], handler: &mut H) -> Done<H> {
        if handler.wants_text() && !piece.is_empty() && (self.scope.depth() > 0 || self.salvages::<H>()) {
            handler.text(piece).map_err(Pause::Failed)?;
        }
        Ok(())
    }

    /// Hands decoded bytes to whatever is being read.
    pub(super) fn deliver<H: Handler>(&mut self, piece: &[u8], handler: &mut H) -> Done<H> {
        match self.state {
            State::Value if !piece.is_empty() => {
                if self.value_wanted {
                    handler.value(piece).map_err(Pause::Failed)?;
                }
                if self.value_is_uri {
                    self.scope.extend_binding(piece)?;
                }
                Ok(())
            }
            State::Start | State::Text | State::Cdata => self.deliver_text(piece, handler),
            _ => Ok(()),
        }
    }

    /// Skips white space. What it returns is never empty.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn skip_space<'a, H: Handler>(&mut self, input: &'a [u8]) -> Step<'a, H> {
        let mut rest = input;
        loop {
            rest = match rest {
                [b'!'..=0xFF, ..] => return Ok(rest),
                [b' ' | b'\t', after @ ..] => after,
                [] | [b'\r'] => return needs_input::<H>(rest),
                [b'\r', b'\n', after @ ..] | [b'\r' | b'\n', after @ ..] => {
                    self.line += 1;
                    after
                }
                _ => return Ok(rest),
            };
        }
    }

    /// Decodes and delivers as much of a text or value as needs no closer look, which may be nothing.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn decode<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        if !simd::ENABLED {
            return Ok(input);
        }
        let mut output = [0; OUTPUT_BYTES];
        let decoded = match self.state {
            State::Value => decode::value(self.level, input, self.quote, &mut output),
            _ => decode::text(self.level, input, &mut output),
        };
        self.line += decoded.line_ends;
        self.deliver(head(&output, decoded.written), handler)?;
        Ok(tail(input, decoded.read))
    }

    /// Reads whatever stopped a scan, other than markup.
    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn character<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let (len, fault) = match input {
            [] | [b'\r'] | [b']'] | [b']', b']'] | [NONCHARACTER_LEAD] | [NONCHARACTER_LEAD, 0xBF] => {
                return needs_input::<H>(input);
            }
            [b'&', ..] => return self.reference(input, handler),
            [space @ (b'\t' | b'\r' | b'\n'), ..] => {
                // Only the scan of a value stops at a tab.
                self.deliver(if self.state == State::Value { b" " } else { b"\n" }, handler)?;
                self.line += u64::from(*space != b'\t');
                return Ok(tail(input, if matches!(input, [b'\r', b'\n', ..]) { 2 } else { 1 }));
            }
            [b']', b']', b'>', ..] => (3, Some(Fault::CdataEndInText)),
            [..0x20, ..] => (1, Some(Fault::ForbiddenCharacter)),
            [NONCHARACTER_LEAD, 0xBF, 0xBE | 0xBF, ..] => (3, Some(Fault::ForbiddenCharacter)),
            [_, after @ ..] => (1 + head(after, 3).iter().take_while(|&&byte| is_continuation(byte)).count(), None),
        };
        if let Some(fault) = fault {
            self.flaw(fault, handler)?;
        }
        self.deliver(head(input, len), handler)?;
        Ok(tail(input, len))
    }

    fn reference<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let (decoded, len) = match reference::read(input, self.max_name) {
            Reference::Incomplete => return needs_input::<H>(input),
            Reference::Char(decoded, len) => (decoded, len),
            Reference::Forbidden(decoded, len) => {
                self.flaw(Fault::ForbiddenCharacter, handler)?;
                (decoded, len)
            }
            Reference::Literal(fault) => {
                self.flaw(fault, handler)?;
                ('&', 1)
            }
            Reference::Refused(fault) => {
                self.refuse::<H>(fault)?;
                ('&', 1)
            }
        };
        self.deliver(decoded.encode_utf8(&mut [0; 4]).as_bytes(), handler)?;
        Ok(tail(input, len))
    }

    /// Reads a `<` that starts no markup.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn bare_less_than<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        self.deliver_less_than(handler)?;
        Ok(tail(input, 1))
    }

    #[cold]
    fn deliver_less_than<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        self.stray_text(handler)?;
        self.flaw(Fault::BareLessThan, handler)?;
        self.deliver(b"<", handler)
    }

    /// There is text here, which is a fault outside the root.
    pub(super) fn stray_text<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        if self.scope.depth() == 0 && !self.stray_text_seen {
            self.stray_text_seen = true;
            self.flaw(Fault::TextOutsideRoot, handler)?;
        }
        Ok(())
    }
}
