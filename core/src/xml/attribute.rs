//! The steps that read attributes.

use fearless_simd::{Level, Simd, dispatch};

use super::fault::Fault;
use super::handler::{Handler, Markup, Name};
use super::machine::{Done, Machine, Pause, State, Step, needs_input};
use super::name::{Word, is_space};
use super::openings::Opening;
use super::scan::{self, Content};
use super::vocabulary::{read_attribute, read_element};
use crate::bytes::{head, tail};

impl Machine<'_> {
    /// Reads attributes for as long as they open as earlier ones did, and their values need no decoding.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn familiar_attributes<'a, S: Simd, H: Handler>(
        &mut self,
        simd: S,
        input: &'a [u8],
        handler: &mut H,
    ) -> Step<'a, H> {
        let mut rest = input;
        while let Some(window) = rest.first_chunk()
            && let [..=b' ', second, ..] = rest
            && *second != b'/'
            && let Some(&opening) = self.openings.recall(simd, window)
            && let Some(value_onwards) = rest.get(opening.len()..)
        {
            self.line += opening.line_ends();
            match opening.known() {
                _ if self.salvages::<H>() => {}
                Some(index) => self.scope.add_known_attribute(index)?,
                None => self.scope.add_attribute(opening.name(window))?,
            }
            let Some((value, after)) = scan::whole_value(simd, value_onwards, opening.quote()) else {
                self.begin_value(opening.name(window).bytes, opening.known(), handler)?;
                self.state = State::Value;
                self.quote = opening.quote();
                return Ok(value_onwards);
            };
            handler.plain_attribute(opening.name(window), value).map_err(Pause::Failed)?;
            rest = after;
        }
        Ok(rest)
    }

    #[cfg_attr(for_speed, inline(never))]
    fn begin_value<H: Handler>(&mut self, bytes: &[u8], known: Option<u8>, handler: &mut H) -> Done<H> {
        self.value_wanted = handler.attribute(Name { bytes, known }).map_err(Pause::Failed)?;
        Ok(())
    }

    /// Takes one step inside a start tag, other than its end.
    #[cfg_attr(for_speed, inline(never))]
    pub(super) fn attribute_step<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        match self.state {
            State::Value => self.rest_of_value(input, handler),
            State::BeforeEquals | State::BeforeValue => match (self.state, self.skip_space::<H>(input)?) {
                (State::BeforeEquals, [b'=', after @ ..]) => {
                    self.state = State::BeforeValue;
                    Ok(after)
                }
                (State::BeforeValue, [quote @ (b'"' | b'\''), after @ ..]) => {
                    self.state = State::Value;
                    self.quote = *quote;
                    Ok(after)
                }
                (_, rest) => self.attribute_without_value(rest, handler),
            },
            _ => self.attribute(input, handler),
        }
    }

    /// Reads white space, and the attribute after it unless the tag ends there.
    fn attribute<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let line_before = self.line;
        if input.first().is_some_and(|&byte| is_space(byte)) {
            self.state = State::TagSpace;
        }
        let rest = self.skip_space::<H>(input)?;
        match rest {
            [b'>', ..] | [b'/', b'>', ..] => return Ok(rest),
            [b'/'] => return needs_input::<H>(rest),
            _ => {}
        }
        let Some((word, known)) = read_attribute::<H>(rest, self.max_name) else { return needs_input::<H>(rest) };
        self.check_name::<H>(word)?;
        if self.state != State::TagSpace || word.bytes.is_empty() {
            return self.junk_in_tag(rest, word, handler);
        }
        let name = Name { bytes: word.bytes, known };
        let has_namespace = !self.salvages::<H>() && (word.has_prefix() || word.bytes == b"xmlns");
        if has_namespace {
            self.value_is_uri = self.scope.add_namespaced_attribute(name)?;
        } else if !self.salvages::<H>() {
            self.scope.add_attribute(name)?;
        }
        self.begin_value(word.bytes, known, handler)?;
        let after = tail(rest, word.bytes.len());
        let [b'=', quote @ (b'"' | b'\''), value @ ..] = after else {
            self.state = State::BeforeEquals;
            return Ok(after);
        };
        if !has_namespace && rest.len() < input.len() {
            let len = input.len() - value.len();
            self.openings.remember(input, Opening::new(name, *quote, len, self.line - line_before));
        }
        self.state = State::Value;
        self.quote = *quote;
        self.rest_of_value(value, handler)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_name<H: Handler>(&self, word: Word<'_>) -> Result<(), Fault> {
        if word.bytes.len() > self.max_name {
            self.refuse::<H>(Fault::NameTooLong)
        } else if !word.is_name() {
            self.refuse::<H>(Fault::BrokenTag)
        } else {
            Ok(())
        }
    }

    fn rest_of_value<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let is_wanted = self.value_wanted || self.value_is_uri;
        let mut rest = input;
        loop {
            if is_wanted {
                rest = self.decode(rest, handler)?;
            }
            if rest.first() != Some(&self.quote) {
                rest = self.plain_run(rest, is_wanted, handler)?;
            }
            rest = match rest {
                [end, after @ ..] if *end == self.quote => return self.end_value(handler).map(|()| after),
                stop @ [b'<', ..] => return self.less_than_in_value(stop, handler),
                stop => self.character(stop, handler)?,
            };
        }
    }

    fn plain_run<'a, H: Handler>(&mut self, input: &'a [u8], is_wanted: bool, handler: &mut H) -> Step<'a, H> {
        if !is_wanted {
            return Ok(tail(input, Content::value(self.quote).run(self.level, input, false, &mut self.line)));
        }
        let len = dispatch!(Level::baseline(), simd => scan::plain_value(simd, input, self.quote));
        self.deliver(head(input, len), handler)?;
        Ok(tail(input, len))
    }

    fn end_value<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        self.state = State::Tag;
        if core::mem::take(&mut self.value_is_uri) {
            self.scope.end_binding()?;
        }
        if self.value_wanted {
            handler.value_end().map_err(Pause::Failed)?;
        }
        Ok(())
    }

    #[cold]
    fn attribute_without_value<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        self.refuse::<H>(Fault::BrokenTag)?;
        self.end_value(handler)?;
        self.state = State::TagSpace;
        Ok(input)
    }

    /// When salvaging, a tag outlives junk, such as a log's line prefix, but not the start of another tag.
    #[cold]
    fn junk_in_tag<'a, H: Handler>(&mut self, input: &'a [u8], junk: Word<'_>, handler: &mut H) -> Step<'a, H> {
        self.refuse::<H>(Fault::BrokenTag)?;
        if input.first() == Some(&b'<') {
            return self.abandon_start_tag(input, handler);
        }
        self.state = State::TagSpace;
        Ok(tail(input, junk.bytes.len().max(1)))
    }

    fn abandon_start_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        handler.start_tag_abandoned();
        self.state = State::Text;
        Ok(input)
    }

    #[cold]
    fn less_than_in_value<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        if self.salvages::<H>() {
            let Some((word, known)) = read_element::<H>(tail(input, 1), self.max_name) else {
                return needs_input::<H>(input);
            };
            if self.is_salvaged(word, known.map(Markup::StartTagInValue), handler) {
                self.end_value(handler)?;
                return self.abandon_start_tag(input, handler);
            }
        }
        self.bare_less_than(input, handler)
    }

    /// When salvaging: whether a word after `<` or `</` makes a tag. `markup` says which tag it would be.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn is_salvaged<H: Handler>(&self, word: Word<'_>, markup: Option<Markup>, handler: &H) -> bool {
        word.bytes.len() <= self.max_name && markup.is_some_and(|markup| handler.is_markup(markup))
    }
}
