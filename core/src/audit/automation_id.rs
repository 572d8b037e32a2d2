//! Picks a TestRail automation id out of a case's properties, keeping no other property's content.

use crate::arena::Span;
use crate::bytes::{head, tail, trim_start};

const PROPERTY_NAME: &[u8] = b"testrail_case_field";
const FIELD: &[u8] = b"custom_automation_id:";

/// Tests whether text that arrives in pieces starts with a literal.
#[derive(Clone, Copy, Default)]
pub(super) struct Prefix {
    matched: u8,
    failed: bool,
}

impl Prefix {
    /// Returns the part of `piece` that follows the literal.
    fn feed<'a>(&mut self, literal: &[u8], piece: &'a [u8]) -> &'a [u8] {
        let wanted = tail(literal, self.matched.into());
        let offered = head(piece, wanted.len());
        self.failed |= !wanted.starts_with(offered);
        self.matched += offered.len() as u8;
        if self.failed { &[] } else { tail(piece, offered.len()) }
    }

    fn found(self, literal: &[u8]) -> bool {
        !self.failed && usize::from(self.matched) == literal.len()
    }
}

/// One `property` element.
#[derive(Clone, Copy, Default)]
pub(super) struct Property {
    name: Prefix,
    value: Prefix,
    text: Prefix,
    /// What follows the field's name in its `value`.
    pub(super) value_id: Span,
}

/// Where a property states an id.
pub(super) enum Stated {
    InValue(Span),
    InText,
}

impl Property {
    pub(super) fn name(&mut self, piece: &[u8]) {
        self.name.feed(PROPERTY_NAME, piece);
    }

    /// Returns the part of `piece` that is the id.
    pub(super) fn value<'a>(&mut self, piece: &'a [u8]) -> &'a [u8] {
        self.value.feed(FIELD, piece)
    }

    pub(super) fn is_case_field(&self) -> bool {
        self.name.found(PROPERTY_NAME)
    }

    /// Returns the part of `piece` that is the id.
    pub(super) fn text<'a>(&mut self, piece: &'a [u8]) -> &'a [u8] {
        self.text.feed(FIELD, if self.text.matched == 0 { trim_start(piece) } else { piece })
    }

    /// Text that is not blank is preferred to `value`, even if it states another field.
    pub(super) fn stated(&self) -> Option<Stated> {
        match self.text.matched {
            _ if !self.is_case_field() => None,
            0 => self.value.found(FIELD).then_some(Stated::InValue(self.value_id)),
            _ => self.text.found(FIELD).then_some(Stated::InText),
        }
    }
}
