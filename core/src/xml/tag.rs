//! The steps that read start and end tags.

use fearless_simd::Simd;

use super::fault::Fault;
use super::handler::{Handler, Markup, Name, Namespace};
use super::machine::{Done, Machine, Pause, State, Step, flaw, needs_input};
use super::name::{Word, is_space};
use super::openings::Slot;
use super::scan;
use super::scope::KnownAttributes;
use super::vocabulary::read_element;
use crate::bytes::tail;
use crate::simd;

impl Machine<'_> {
    /// Whether a word after `<` or `</` makes a tag, and not text. `markup` says which of the two it follows.
    #[cfg_attr(for_speed, inline(always))]
    fn is_tag<H: Handler>(&self, word: Word<'_>, markup: Option<Markup>, handler: &H) -> Result<bool, Fault> {
        if self.salvages::<H>() {
            return Ok(self.is_salvaged(word, markup, handler));
        }
        if word.is_in_vocabulary() {
            return Ok(true);
        }
        if !word.starts_like_a_name() {
            return Ok(false);
        }
        self.check_name::<H>(word).map(|()| true)
    }

    /// Reads `<name`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn start_tag<'a, S: Simd, H: Handler>(
        &mut self,
        simd: S,
        input: &'a [u8],
        handler: &mut H,
    ) -> Step<'a, H> {
        let Some((word, known)) = read_element::<H>(tail(input, 1), self.max_name) else {
            return needs_input::<H>(input);
        };
        if !self.is_tag(word, known.map(Markup::StartTag), handler)? {
            return self.bare_less_than(input, handler);
        }
        let (name, rest) = (Name { bytes: word.bytes, known }, tail(input, 1 + word.bytes.len()));
        if !self.salvages::<H>() {
            if self.scope.depth() == 0 {
                self.begin_root(handler)?;
            }
            if self.scope.depth() >= self.max_depth {
                return Err(Fault::TooDeep.into());
            }
            if simd::ENABLED
                && let (Some(element), true) = (known, word.is_in_vocabulary())
                && handler.ignores_if_empty(element)
                && !handler.wants_text()
                && let Some(after) = self.pass_empty_elements::<S, H>(simd, element, rest)
            {
                return Ok(after);
            }
            self.scope.open(name, word.has_prefix())?;
        }
        self.element = known;
        self.openings.begin_tag(known);
        handler.start_tag(name, self.line).map_err(Pause::Failed)?;
        self.state = State::Tag;
        Ok(rest)
    }

    /// What follows the current tag and its like on the next lines, for as long as they are plain empty elements.
    #[cfg_attr(for_speed, inline(always))]
    fn pass_empty_elements<'a, S: Simd, H: Handler>(
        &mut self,
        simd: S,
        element: u8,
        input: &'a [u8],
    ) -> Option<&'a [u8]> {
        let name = *H::ELEMENTS.get(usize::from(element))?;
        let row = self.openings.row_of(element).filter(|_| self.scope.can_hold_a_child())?;
        let (mut attributes, mut line, mut passed) = (input, self.line, None);
        while let Some(after) = pass_attributes(simd, row, attributes, &mut line) {
            self.line = line;
            passed = Some(after);
            let Some(next) = scan::after_indentation(simd, after).and_then(|tag| tail(tag, 1).strip_prefix(name))
            else {
                break;
            };
            attributes = next;
            line += 1;
        }
        passed
    }

    #[cold]
    fn begin_root<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        if self.root_seen {
            self.flaw(Fault::SeveralRoots, handler)?;
        }
        self.root_seen = true;
        self.stray_text_seen = false;
        Ok(())
    }

    /// Reads on inside a start tag, to its end.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn rest_of_start_tag<'a, S: Simd, H: Handler>(
        &mut self,
        simd: S,
        input: &'a [u8],
        handler: &mut H,
    ) -> Step<'a, H> {
        let mut rest = input;
        let (is_empty, after) = loop {
            if simd::ENABLED && self.state == State::Tag {
                rest = self.familiar_attributes(simd, rest, handler)?;
            }
            rest = match (self.state, rest) {
                (State::Tag | State::TagSpace, [b'>', after @ ..]) => break (false, after),
                (State::Tag | State::TagSpace, [b'/', b'>', after @ ..] | [b' ', b'/', b'>', after @ ..]) => {
                    break (true, after);
                }
                // The tag was abandoned.
                (State::Text, _) => return Ok(rest),
                _ => self.attribute_step(rest, handler)?,
            };
        };
        self.end_start_tag(handler)?;
        if is_empty {
            self.close_element(handler)?;
        }
        Ok(after)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn end_start_tag<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        self.state = State::Text;
        let (namespace, is_declared) = if self.salvages::<H>() {
            (Namespace { uri: &[], differs_from_root: false }, true)
        } else {
            self.scope.end_attributes()
        };
        if !is_declared {
            flaw(self.policy, Fault::UndeclaredPrefix, self.line, handler)?;
        }
        handler.start_tag_end(namespace).map_err(Pause::Failed)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn close_element<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        let written = if self.salvages::<H>() { None } else { self.scope.close()? };
        let listed = || H::ELEMENTS.get(usize::from(self.element?)).copied();
        let bytes = written.or_else(listed).ok_or_else(Fault::impossible)?;
        handler.end_tag(Name { bytes, known: self.element }).map_err(Pause::Failed)
    }

    /// Reads `</name`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let Some((word, known)) = read_element::<H>(tail(input, 2), self.max_name) else {
            return needs_input::<H>(input);
        };
        if !self.is_tag(word, known.map(Markup::EndTag), handler)? {
            return self.bare_less_than(input, handler);
        }
        let rest = tail(input, 2 + word.bytes.len());
        if self.salvages::<H>() {
            if !rest.first().is_some_and(|&byte| byte == b'>' || is_space(byte)) {
                return self.bare_less_than(input, handler);
            }
        } else if !self.scope.is_innermost(Name { bytes: word.bytes, known }, word.has_prefix()) {
            return Err(Fault::MismatchedTag.into());
        }
        self.state = State::EndTag;
        self.element = known;
        Ok(rest)
    }

    /// Reads the `>` of an end tag.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn rest_of_end_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let rest = self.skip_space::<H>(input)?;
        self.state = State::Text;
        let [b'>', after @ ..] = rest else {
            self.refuse::<H>(Fault::BrokenTag)?;
            return Ok(rest);
        };
        self.close_element(handler)?;
        Ok(after)
    }
}

/// What follows `/>`, if only known attributes with the openings of `row` and with plain values come before that.
#[cfg_attr(for_speed, inline(always))]
fn pass_attributes<'a, S: Simd>(simd: S, row: &[Slot], input: &'a [u8], line: &mut u64) -> Option<&'a [u8]> {
    let (mut rest, mut seen) = (input, KnownAttributes::default());
    for slot in row {
        let window = rest.first_chunk()?;
        if let [b'/', b'>', after @ ..] | [b' ', b'/', b'>', after @ ..] = rest {
            return Some(after);
        }
        let opening = slot.read(simd, window)?;
        seen.add(opening.known()?).ok()?;
        *line += opening.line_ends();
        (_, rest) = scan::whole_value(simd, rest.get(opening.len()..)?, opening.quote())?;
    }
    None
}
