//! Writes a piece of output again without composing it again.

use super::printer::Printer;
use crate::bytes::head;

/// Most pieces are no longer, and this many bytes are copied without a call.
const SHORT: usize = 80;
/// Keys are far smaller.
const NO_KEY: u64 = u64::MAX;

/// The piece that was last written through it, unless that was too long.
#[derive(Clone, Copy)]
pub(crate) struct Repeat<const CAPACITY: usize> {
    key: u64,
    len: usize,
    piece: [u8; CAPACITY],
}

impl<const CAPACITY: usize> Default for Repeat<CAPACITY> {
    fn default() -> Self {
        Self { key: NO_KEY, len: 0, piece: [0; CAPACITY] }
    }
}

impl<const CAPACITY: usize> Repeat<CAPACITY> {
    /// Writes what `compose` would, which must depend on `key` and `variant` alone.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn write(
        &mut self,
        out: &mut Printer<'_>,
        key: u32,
        variant: bool,
        compose: impl FnOnce(&mut Printer<'_>),
    ) {
        let key = u64::from(key) << 1 | u64::from(variant);
        if CAPACITY == 0 {
            compose(out);
        } else if self.key != key {
            self.key = self.keep(out.watch(compose)).map_or(NO_KEY, |()| key);
        } else if self.len <= SHORT {
            out.start_of(head(&self.piece, SHORT), self.len);
        } else {
            out.bytes(head(&self.piece, self.len));
        }
    }

    fn keep(&mut self, piece: Option<&[u8]>) -> Option<()> {
        self.len = piece?.len();
        self.piece.get_mut(..self.len)?.copy_from_slice(piece?);
        Some(())
    }
}
