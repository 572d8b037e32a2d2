//! Reads one failure element, and gives its message, detail and places.

use crate::bytes::{tail, trim_end, whole_chars};
use crate::diagnose::limits::{MAX_DETAIL_BYTES, MAX_MESSAGE_BYTES};
use crate::diagnose::message::placeholder;
use crate::diagnose::message::reason::Reason;
use crate::diagnose::place::locator::{Line, Locator};
use crate::diagnose::subject::{Clues, Place};
use crate::diagnose::text::excerpt::Excerpt;
use crate::diagnose::text::lines::{self, Lines};
use crate::junit::Attribute;

const PLACEHOLDER: &[u8] = b"the test failed without a message";

const TYPE_BYTES: usize = 512;

/// Where text comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Channel {
    Message,
    Text,
    /// What the case printed. It is read only for a failure that says nothing itself.
    Output,
}

struct Texts<'b> {
    message: Excerpt<'b>,
    /// How many bytes at the end of the message are more than a placeholder.
    substance: usize,
    detail: Excerpt<'b>,
    reason: Reason<'b>,
    locator: Locator<'b>,
}

impl Texts<'_> {
    fn read(&mut self, block: &[u8], channel: Channel, clues: &Clues<'_>) {
        match channel {
            Channel::Message => self.message.add_trimmed(block),
            Channel::Text => self.detail.add_trimmed(block),
            Channel::Output => {}
        }
        let wants_reason = channel != Channel::Message && self.substance == 0;
        let mut previous: &[u8] = &[];
        for (line, may_refer) in lines::split_noting_dots(block) {
            let read = Line { text: line, previous, may_refer, is_in_text: channel == Channel::Text };
            let located = self.locator.read_line(read, wants_reason, clues);
            previous = if located.is_some() { &[] } else { line };
            if wants_reason {
                self.reason.add_line(line, located, clues.names());
            }
        }
    }
}

pub(crate) struct Evidence<'b> {
    lines: Lines<'b>,
    texts: Texts<'b>,
    place: Place<'b>,
    /// The `type` attribute, in which some runners put the reason.
    kind: Excerpt<'b>,
}

impl<'b> Evidence<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8]) -> Self {
        let texts = Texts {
            message: Excerpt::new(block, MAX_MESSAGE_BYTES),
            substance: 0,
            detail: Excerpt::new(block, MAX_DETAIL_BYTES),
            reason: Reason::new(block),
            locator: Locator::new(block),
        };
        Self { lines: Lines::new(block), texts, place: Place::new(block), kind: Excerpt::new(block, TYPE_BYTES) }
    }

    pub(crate) fn clear(&mut self) {
        self.lines.discard();
        self.texts.message.clear();
        self.texts.substance = 0;
        self.texts.detail.clear();
        self.texts.reason.clear();
        self.texts.locator.clear();
        self.place.clear();
        self.kind.clear();
    }

    /// Where the value of an attribute other than `message` is kept.
    pub(crate) fn slot(&mut self, attribute: Attribute) -> Option<&mut Excerpt<'b>> {
        if attribute == Attribute::Type { Some(&mut self.kind) } else { self.place.slot(attribute) }
    }

    pub(crate) fn end_file(&mut self) {
        self.place.end_file();
    }

    /// `clues` is asked only when there is a block of lines to read.
    #[inline]
    pub(crate) fn feed<'c>(&mut self, piece: &[u8], channel: Channel, clues: impl Fn() -> Clues<'c>) {
        self.lines.feed(piece, |block| self.texts.read(block, channel, &clues()));
    }

    pub(crate) fn end(&mut self, channel: Channel, clues: &Clues<'_>) {
        self.texts.read(self.lines.end(), channel, clues);
        if channel == Channel::Message {
            self.texts.substance = placeholder::substance(self.texts.message.trimmed(), clues.names()).len();
        }
    }

    /// A `type` of several words may be the reason.
    pub(crate) fn read_type(&mut self, clues: &Clues<'_>) {
        if self.kind.trimmed().contains(&b' ') {
            self.lines.feed(self.kind.exact(), |_| {});
            self.lines.feed(b"\n", |_| {});
            self.end(Channel::Output, clues);
        }
    }

    /// Whether nothing but placeholders has been read.
    pub(crate) fn is_silent(&self) -> bool {
        self.texts.substance == 0 && self.texts.reason.text().is_empty()
    }

    /// The `message` attribute, unless it is a placeholder.
    pub(crate) fn stated_message(&self) -> Option<&[u8]> {
        let message = self.texts.message.trimmed();
        (self.texts.substance > 0).then(|| tail(message, message.len().saturating_sub(self.texts.substance)))
    }

    /// All text has been read.
    pub(crate) fn finish(&mut self, clues: &Clues<'_>) {
        self.texts.locator.finish(&self.place, clues);
    }

    pub(crate) fn message(&self, clues: &Clues<'_>) -> &[u8] {
        let message = match self.stated_message() {
            Some(stated) => placeholder::completion(stated, self.detail(), clues.names()).unwrap_or(stated),
            None => {
                let sources = [self.texts.reason.text(), self.texts.message.trimmed(), self.detail()];
                sources.into_iter().find(|source| !source.is_empty()).unwrap_or(PLACEHOLDER)
            }
        };
        trim_end(whole_chars(message, MAX_MESSAGE_BYTES))
    }

    pub(crate) fn detail(&self) -> &[u8] {
        self.texts.detail.trimmed()
    }

    pub(crate) fn places(&self) -> &Locator<'b> {
        &self.texts.locator
    }
}
