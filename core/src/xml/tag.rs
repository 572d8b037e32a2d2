//! The steps inside start and end tags.

use super::machine::{Done, Machine, Pause, State, Step, needs_input};
use super::name::{Word, common, index_in, is_space, read_common};
use super::{Fault, Handler, Markup, Name, Namespace, reference, scan};
use crate::bytes::{head, tail};
use crate::simd::{self, LANES};

impl Machine<'_> {
    /// The element name at the start of `input`, and its vocabulary index. `None` if more input is needed.
    #[cfg_attr(for_speed, inline(always))]
    fn element_name<'a, H: Handler>(&self, input: &'a [u8]) -> Option<(Word<'a>, Option<u8>)> {
        match read_common(H::ELEMENTS, H::COMMON_ELEMENTS, input) {
            Some((word, index)) => Some((word, Some(index))),
            _ => Word::read(input, self.max_name).map(|word| (word, index_in(H::ELEMENTS, word.split().1))),
        }
    }

    /// Whether a word after `<` or `</` makes a tag, and not text. `markup` says which of the two it follows.
    #[cfg_attr(for_speed, inline(always))]
    fn is_tag<H: Handler>(&self, word: Word<'_>, markup: Option<Markup>, handler: &H) -> Result<bool, Fault> {
        if self.salvaging() {
            return Ok(word.bytes.len() <= self.max_name && markup.is_some_and(|markup| handler.is_markup(markup)));
        }
        if !word.starts_like_a_name() {
            return Ok(false);
        }
        self.check_name(word).map(|()| true)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn check_name(&self, word: Word<'_>) -> Result<(), Fault> {
        if word.bytes.len() > self.max_name {
            self.refuse(Fault::NameTooLong)
        } else if !word.is_name() {
            self.refuse(Fault::BrokenTag)
        } else {
            Ok(())
        }
    }

    /// Reads `<name`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn start_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        // As for attributes, a constant name lets the compiler specialise what follows.
        match read_common(H::ELEMENTS, H::COMMON_ELEMENTS.min(2), tail(input, 1)) {
            Some((word, 0)) => return self.open_element(input, word, Some(0), handler),
            Some((word, _)) => return self.open_element(input, word, Some(1), handler),
            None => {}
        }
        let Some((word, known)) = self.element_name::<H>(tail(input, 1)) else { return needs_input::<H>(input) };
        self.open_element(input, word, known, handler)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn open_element<'a, H: Handler>(
        &mut self,
        input: &'a [u8],
        word: Word<'_>,
        known: Option<u8>,
        handler: &mut H,
    ) -> Step<'a, H> {
        if !self.is_tag(word, known.map(Markup::StartTag), handler)? {
            return self.bare_less_than(input, handler);
        }
        let name = Name { bytes: word.bytes, known };
        if !self.salvaging() {
            if self.scope.depth == 0 {
                self.begin_root(handler)?;
            }
            if self.scope.depth >= self.max_depth {
                return Err(Fault::TooDeep.into());
            }
            self.scope.open(name, !word.split().0.is_empty())?;
        }
        (self.state, self.element) = (State::Tag, known);
        handler.start_tag(name, self.line).map_err(Pause::Failed)?;
        Ok(tail(input, 1 + word.bytes.len()))
    }

    #[cold]
    fn begin_root<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        if self.root_seen {
            self.flaw(Fault::SeveralRoots, handler)?;
        }
        (self.root_seen, self.stray_text_seen) = (true, false);
        Ok(())
    }

    /// Reads on inside a start tag, to its end. Each stage falls through to the next, and can be resumed.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn attributes<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let mut rest = input;
        loop {
            while self.state == State::Tag
                && let Some(step) = self.common_attribute(rest, handler)
            {
                rest = step?;
            }
            if matches!(self.state, State::Tag | State::TagSpace) {
                if let [b' ' | b'\t' | b'\n' | b'\r', ..] = rest {
                    self.state = State::TagSpace;
                    rest = self.skip_space::<H>(rest)?;
                }
                match rest {
                    [b'>', after @ ..] => return self.end_start_tag(false, handler).map(|()| after),
                    [b'/', b'>', after @ ..] => return self.end_start_tag(true, handler).map(|()| after),
                    [] | [b'/'] => return needs_input::<H>(rest),
                    _ => {}
                }
                let (word, known) = match read_common(H::ATTRIBUTES, H::COMMON_ATTRIBUTES, rest) {
                    Some((word, index)) => (word, Some(index)),
                    _ => {
                        let Some(word) = Word::read(rest, self.max_name) else { return needs_input::<H>(rest) };
                        self.check_name(word)?;
                        (word, index_in(H::ATTRIBUTES, word.bytes))
                    }
                };
                if self.state != State::TagSpace || word.bytes.is_empty() {
                    return self.junk_in_tag(rest, handler);
                }
                self.begin_attribute(word, known, handler)?;
                rest = tail(rest, word.bytes.len());
                if let [b'=', quote @ (b'"' | b'\''), after @ ..] = rest {
                    (self.state, self.quote, rest) = (State::Value, (*quote).into(), after);
                }
            }
            if self.state == State::BeforeEquals {
                rest = self.skip_space::<H>(rest)?;
                let [b'=', after @ ..] = rest else { return self.attribute_without_value(rest, handler) };
                (self.state, rest) = (State::BeforeValue, after);
            }
            if self.state == State::BeforeValue {
                rest = self.skip_space::<H>(rest)?;
                let [quote @ (b'"' | b'\''), after @ ..] = rest else {
                    return self.attribute_without_value(rest, handler);
                };
                (self.state, self.quote, rest) = (State::Value, (*quote).into(), after);
            }
            loop {
                let len = scan::value(rest, self.quote as u8);
                self.deliver_value(head(rest, len), handler)?;
                rest = tail(rest, len);
                rest = match rest {
                    [byte, ..] if *byte == self.quote as u8 => break,
                    [b'<', ..] => return self.less_than_in_value(rest, handler),
                    _ => match reference::built_in(rest) {
                        Some(_) if simd::ENABLED && rest.len() >= LANES => self.references_in_value(rest, handler)?,
                        Some((decoded, len)) => self.deliver_value(decoded, handler).map(|()| tail(rest, len))?,
                        None => self.irregular(rest, handler)?,
                    },
                };
            }
            self.end_value(handler)?;
            rest = tail(rest, 1);
        }
    }

    /// Reads ` name="` and the plain start of its value, for the handler's most common names. It takes the same steps
    /// as [`Self::attributes`], but with a constant name, which lets the compiler fold away the handler's choices.
    #[cfg_attr(for_speed, inline(always))]
    fn common_attribute<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Option<Step<'a, H>> {
        let input = input.strip_prefix(b" ")?;
        if let Some(step) = self.literal_attribute::<H, 0>(input, handler) {
            return Some(step);
        }
        if let Some(step) = self.literal_attribute::<H, 1>(input, handler) {
            return Some(step);
        }
        if let Some(step) = self.literal_attribute::<H, 2>(input, handler) {
            return Some(step);
        }
        self.literal_attribute::<H, 3>(input, handler)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn literal_attribute<'a, H: Handler, const INDEX: u8>(
        &mut self,
        input: &'a [u8],
        handler: &mut H,
    ) -> Option<Step<'a, H>> {
        let name = *common(H::ATTRIBUTES, H::COMMON_ATTRIBUTES).get(usize::from(INDEX))?;
        let value = input.strip_prefix(name)?.strip_prefix(b"=\"")?;
        Some(self.begin_double_quoted(name, INDEX, value, handler))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn begin_double_quoted<'a, H: Handler>(
        &mut self,
        name: &[u8],
        index: u8,
        value: &'a [u8],
        handler: &mut H,
    ) -> Step<'a, H> {
        let len = scan::value(value, b'"');
        self.begin_attribute(Word::plain(name), Some(index), handler)?;
        self.deliver_value(head(value, len), handler)?;
        match tail(value, len) {
            [b'"', after @ ..] => self.end_value(handler).map(|()| after),
            rest => {
                (self.state, self.quote) = (State::Value, b'"'.into());
                Ok(rest)
            }
        }
    }

    /// Reads on from a built-in reference.
    #[inline(never)]
    fn references_in_value<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let mut output = [0; 256];
        let (read, written) = scan::decode_value(input, self.quote as u8, &mut output);
        self.deliver_value(head(&output, written), handler).map(|()| tail(input, read))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn begin_attribute<H: Handler>(&mut self, word: Word<'_>, known: Option<u8>, handler: &mut H) -> Done<H> {
        let name = Name { bytes: word.bytes, known };
        self.value_is_uri = false;
        if !self.salvaging() {
            self.scope.add_attribute(name, !word.split().0.is_empty())?;
            if let (None, (b"xmlns", prefix) | (prefix @ b"", b"xmlns")) = (known, word.split()) {
                self.scope.begin_binding(prefix)?;
                self.value_is_uri = true;
            }
        }
        self.value_wanted = handler.attribute(name).map_err(Pause::Failed)?;
        self.state = State::BeforeEquals;
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn deliver_value<H: Handler>(&mut self, piece: &[u8], handler: &mut H) -> Done<H> {
        if self.value_wanted && !piece.is_empty() {
            handler.value(piece).map_err(Pause::Failed)?;
        }
        if self.value_is_uri {
            self.scope.extend_binding(piece)?;
        }
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    fn end_value<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        self.state = State::Tag;
        if self.value_is_uri {
            self.scope.end_binding()?;
        }
        if self.value_wanted {
            handler.value_end().map_err(Pause::Failed)?;
        }
        Ok(())
    }

    #[cold]
    fn attribute_without_value<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        self.refuse(Fault::BrokenTag)?;
        self.end_value(handler)?;
        self.state = State::TagSpace;
        Ok(input)
    }

    /// When salvaging, a tag outlives junk, such as a log's line prefix, but not the start of another tag.
    #[cold]
    fn junk_in_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        self.refuse(Fault::BrokenTag)?;
        if input.starts_with(b"<") {
            return self.abandon_start_tag(input, handler);
        }
        self.state = State::TagSpace;
        Ok(tail(input, Word::read(input, self.max_name).map_or(0, |word| word.bytes.len()).max(1)))
    }

    fn abandon_start_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        handler.start_tag_abandoned();
        self.state = State::Text;
        Ok(input)
    }

    #[cold]
    fn less_than_in_value<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        if self.salvaging() {
            let Some((word, known)) = self.element_name::<H>(tail(input, 1)) else { return needs_input::<H>(input) };
            if self.is_tag(word, known.map(Markup::StartTagInValue), handler)? {
                self.end_value(handler)?;
                return self.abandon_start_tag(input, handler);
            }
        }
        self.bare_less_than(input, handler)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn end_start_tag<H: Handler>(&mut self, empty: bool, handler: &mut H) -> Done<H> {
        self.state = State::Text;
        let (policy, line) = (self.policy, self.line);
        let (namespace, declared) = if self.salvaging() {
            (Namespace { uri: &[], differs_from_root: false }, true)
        } else {
            self.scope.end_attributes()
        };
        if !declared {
            policy.flaw(Fault::UndeclaredPrefix, line, handler)?;
        }
        handler.start_tag_end(namespace).map_err(Pause::Failed)?;
        if empty { self.close_element(handler) } else { Ok(()) }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn close_element<H: Handler>(&mut self, handler: &mut H) -> Done<H> {
        let bytes = match self.scope.innermost() {
            Some(Name { bytes, known: None }) => bytes,
            _ => self.element.and_then(|index| H::ELEMENTS.get(usize::from(index))).copied().unwrap_or_default(),
        };
        let result = handler.end_tag(Name { bytes, known: self.element });
        self.scope.close();
        result.map_err(Pause::Failed)
    }

    /// Reads `</name`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end_tag<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let Some((word, known)) = self.element_name::<H>(tail(input, 2)) else { return needs_input::<H>(input) };
        if !self.is_tag(word, known.map(Markup::EndTag), handler)? {
            return self.bare_less_than(input, handler);
        }
        let rest = tail(input, 2 + word.bytes.len());
        let matches = |open: Name<'_>| match open.known {
            Some(_) => open.known == known && word.split().0.is_empty(),
            None => open.bytes == word.bytes,
        };
        if !self.salvaging() && !self.scope.innermost().is_some_and(matches) {
            return Err(Fault::MismatchedTag.into());
        }
        if self.salvaging() && !rest.first().is_some_and(|&byte| byte == b'>' || is_space(byte)) {
            return self.bare_less_than(input, handler);
        }
        (self.state, self.element) = (State::EndTag, known);
        Ok(rest)
    }

    /// Reads the `>` of an end tag.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end_tag_close<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let rest = self.skip_space::<H>(input)?;
        self.state = State::Text;
        match rest {
            [b'>', after @ ..] => self.close_element(handler).map(|()| after),
            _ => Ok(self.refuse(Fault::BrokenTag).map(|()| rest)?),
        }
    }
}
