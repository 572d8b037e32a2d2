//! The main loop: text, and the markup after it.

use core::convert::Infallible;

use fearless_simd::Simd;

use super::fault::Fault;
use super::handler::Handler;
use super::machine::{Machine, Pause, State, Step, needs_input};
use super::scan::{self, Content};
use super::section::starts_with;
use crate::bytes::{head, tail};
use crate::simd::with_short_vectors;

impl Machine<'_> {
    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn run<H: Handler>(&mut self, input: &[u8], handler: &mut H) -> Pause<H::Error> {
        let Err(pause) = with_short_vectors!(self.level, simd => self.run_with(simd, input, handler));
        pause
    }

    /// Falling from text to the markup after it predicts better than a jump on the state.
    #[cfg_attr(for_speed, inline(always))]
    fn run_with<S: Simd, H: Handler>(
        &mut self,
        simd: S,
        input: &[u8],
        handler: &mut H,
    ) -> Result<Infallible, Pause<H::Error>> {
        let mut rest = input;
        loop {
            if self.state == State::Text {
                if rest.first() != Some(&b'<') {
                    if self.scope.depth() == 0 && !self.stray_text_seen && !self.salvages::<H>() {
                        rest = self.space_outside_root(rest, handler)?;
                        continue;
                    }
                    rest = match scan::after_indentation(simd, rest) {
                        Some(after) if !handler.wants_text() => {
                            self.line += 1;
                            after
                        }
                        _ => self.text(rest, handler)?,
                    };
                }
                rest = match rest.get(1) {
                    Some(b'/') => self.end_tag(rest, handler)?,
                    Some(b'!') => self.section(rest, handler)?,
                    Some(b'?') => self.instruction(rest, handler)?,
                    _ => self.start_tag(simd, rest, handler)?,
                };
            }
            rest = match self.state {
                State::Start => self.start(rest, handler)?,
                State::Text => rest,
                State::Tag | State::TagSpace | State::BeforeEquals | State::BeforeValue | State::Value => {
                    self.rest_of_start_tag(simd, rest, handler)?
                }
                State::EndTag => self.rest_of_end_tag(rest, handler)?,
                State::Comment | State::Cdata | State::Instruction => self.rest_of_section(rest, handler)?,
            };
        }
    }

    /// Only here is a declaration in its place.
    #[cold]
    fn start<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let step = match starts_with(input, b"<?") {
            None => return needs_input::<H>(input),
            Some(true) => self.instruction(input, handler),
            Some(false) => Ok(input),
        };
        if matches!(step, Ok(_) | Err(Pause::EncodingChanged(_))) {
            if self.state == State::Start {
                self.state = State::Text;
            }
            if self.encoding.needs_declaration() {
                self.flaw(Fault::WrongEncodingLabel, handler)?;
            }
        }
        step
    }

    /// Reads text up to a `<`.
    #[cfg_attr(for_speed, inline(never))]
    fn text<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let mut rest = input;
        loop {
            let len = Content::TEXT.run(self.level, rest, handler.wants_text(), &mut self.line);
            self.deliver_text(head(rest, len), handler)?;
            rest = tail(rest, len);
            if rest.first() == Some(&b'<') {
                return Ok(rest);
            }
            let after = if handler.wants_text() { self.decode(rest, handler)? } else { rest };
            rest = if after.len() < rest.len() { after } else { self.character(rest, handler)? };
        }
    }

    #[cold]
    fn space_outside_root<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let rest = self.skip_space::<H>(input)?;
        if rest.first() != Some(&b'<') {
            self.stray_text(handler)?;
        }
        Ok(rest)
    }
}
