//! The events of the tokenizer.

use super::fault::Fault;

/// The name of an element or attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// The name as written, with its prefix. It is valid UTF-8.
    pub bytes: &'a [u8],
    /// The index of an element's local name in [`Handler::ELEMENTS`], or of an attribute's whole name in
    /// [`Handler::ATTRIBUTES`].
    pub known: Option<u8>,
}

/// The namespace of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Namespace<'a> {
    /// Empty if there is none, or if the prefix is undeclared.
    pub uri: &'a [u8],
    /// The root element is in another namespace.
    pub differs_from_root: bool,
}

/// Something in a log that may be markup or only look like it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    /// A start tag of this entry of [`Handler::ELEMENTS`].
    StartTag(u8),
    /// The same inside an attribute value. If it is markup, the tag that holds the value was cut off.
    StartTagInValue(u8),
    /// An end tag of this entry.
    EndTag(u8),
    /// A comment or CDATA section.
    Section,
}

/// Receives events in document order. An error from any method stops the tokenizer.
///
/// Text and values arrive decoded, in pieces that are valid only during the call. A piece never ends inside a
/// valid UTF-8 character.
#[expect(unused_variables, reason = "the names document the defaults")]
pub trait Handler {
    /// Why tokenizing stopped.
    type Error: From<Fault>;

    /// Up to 64 element names that are reported by index and need no scratch memory. They are tried in order.
    const ELEMENTS: &'static [&'static [u8]] = &[];
    /// The same for attributes. Both lists hold only ASCII names of up to 48 bytes, with no prefix, and not `xmlns`.
    const ATTRIBUTES: &'static [&'static [u8]] = &[];
    /// It is never fed under `Policy::Salvage`, so the code for that is left out.
    #[doc(hidden)]
    const NEVER_SALVAGES: bool = false;

    /// `<name` was read; its `<` is on `line`.
    fn start_tag(&mut self, name: Name<'_>, line: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Whether it can do without the events of an empty element of this entry of [`Self::ELEMENTS`], if one came now.
    /// It may get them all the same.
    #[doc(hidden)]
    fn ignores_if_empty(&self, element: u8) -> bool {
        false
    }

    /// An attribute begins. Return `true` to receive its value; a skipped value is only checked.
    fn attribute(&mut self, name: Name<'_>) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// A piece of a value that was asked for.
    fn value(&mut self, piece: &[u8]) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A value that was asked for is complete.
    fn value_end(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// An attribute whose value is at hand in one piece. It must do what the three calls above would.
    #[doc(hidden)]
    #[cfg_attr(for_speed, inline(always))]
    fn plain_attribute(&mut self, name: Name<'_>, value: &[u8]) -> Result<(), Self::Error> {
        if !self.attribute(name)? {
            return Ok(());
        }
        if !value.is_empty() {
            self.value(value)?;
        }
        self.value_end()
    }

    /// The start tag is complete. For an empty element, [`Self::end_tag`] follows at once.
    fn start_tag_end(&mut self, namespace: Namespace<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// An element ends.
    fn end_tag(&mut self, name: Name<'_>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Whether to receive the text at this place; skipped text is only checked.
    fn wants_text(&self) -> bool {
        false
    }

    /// A piece of character data or of a CDATA section, with line ends as LF.
    fn text(&mut self, piece: &[u8]) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Under [`Policy::Lenient`](super::Policy::Lenient): the input has this fault and is read on.
    fn flaw(&mut self, fault: Fault, line: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// When salvaging: whether this is markup here.
    #[doc(hidden)]
    fn is_markup(&self, markup: Markup) -> bool {
        true
    }

    /// When salvaging: the start tag that has begun will never be complete.
    #[doc(hidden)]
    fn start_tag_abandoned(&mut self) {}
}
