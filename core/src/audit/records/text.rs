//! A string that arrives in pieces, and goes straight into the store.

use super::store::{Offset, Span, Store};
use crate::audit::cause::Cause;
use crate::bytes::{head, is_continuation, tail};

#[derive(Default)]
pub(super) struct Text {
    start: Offset,
    max_chars: usize,
    /// It is part of an identity, so it is kept whole or refused. Otherwise its start will do.
    is_whole: bool,
    /// How many of its bytes have been counted as characters, and their count.
    counted: (usize, usize),
}

impl Text {
    pub(super) fn new(max_chars: u32) -> Self {
        Self { max_chars: max_chars as usize, ..Self::default() }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn begin(&mut self, store: &Store<'_>, is_whole: bool) {
        self.start = store.end();
        self.is_whole = is_whole;
        self.counted = (0, 0);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn extend(&mut self, store: &mut Store<'_>, piece: &[u8]) -> Result<(), Cause> {
        if store.since(self.start).len() + piece.len() > self.max_chars {
            return self.extend_long(store, piece);
        }
        store.append(piece).map(drop)
    }

    /// Only a string with more bytes than the limit has characters needs its characters counted.
    #[cold]
    fn extend_long(&mut self, store: &mut Store<'_>, piece: &[u8]) -> Result<(), Cause> {
        // Invalid UTF-8 may hold no character at all, so bytes are bounded too.
        let allowed = self.max_chars.saturating_mul(4).saturating_sub(store.since(self.start).len());
        let part = head(piece, allowed.min(store.room()));
        store.append(part)?;
        let text = store.view().text(store.since(self.start));
        let new_chars = tail(text, self.counted.0).iter().filter(|&&byte| !is_continuation(byte)).count();
        self.counted = (text.len(), self.counted.1 + new_chars);
        if self.is_whole && self.counted.1 > self.max_chars {
            Err(Cause::IdentityLength)
        } else if part.len() < piece.len().min(allowed) {
            Err(Cause::Memory)
        } else if self.is_whole && piece.len() > allowed {
            Err(Cause::IdentityLength)
        } else {
            Ok(())
        }
    }

    /// The string, or `earlier` if that has the same bytes, which frees the copy.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn end(&self, store: &mut Store<'_>, earlier: Span) -> Span {
        let text = store.since(self.start);
        if is_at(store, earlier, store.view().text(text)) {
            store.truncate(self.start);
            return earlier;
        }
        text
    }

    /// Whether `text` is sure to be within the limit.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn is_short(&self, text: &[u8]) -> bool {
        text.len() <= self.max_chars
    }
}

/// What a [`Text`] does, for a short string of one piece. Comparing before copying is faster.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn add_short(store: &mut Store<'_>, text: &[u8], earlier: Span) -> Result<Span, Cause> {
    // Without room for the copy it fails as it would in pieces, so that no result depends on the chunks.
    if text.len() <= store.room() && is_at(store, earlier, text) { Ok(earlier) } else { store.append(text) }
}

#[cfg_attr(for_speed, inline(always))]
fn is_at(store: &Store<'_>, place: Span, text: &[u8]) -> bool {
    text.len() == place.len() && place.is_present() && store.view().text(place) == text
}
