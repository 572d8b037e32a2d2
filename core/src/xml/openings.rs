//! Remembers how attributes began, so that the same bytes need not be parsed again.
//!
//! A program writes an element's attributes in one order and layout, whichever that is. So an opening, such as
//! ` name="`, is nearly always the one that the last such element had in that place, and one comparison reads it.
//! Each element has a row of slots, which is searched and reordered when an attribute comes or goes. Any slot is right
//! for any input that starts with its bytes: a wrong guess only costs time.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use super::handler::Name;
use crate::bytes::{head, tail};
use crate::simd::{self, LANES};

const ROWS: usize = 8;
const SLOTS_IN_ROW: usize = 12;
pub(super) const MEMORY_BYTES: usize = ROWS * SLOTS_IN_ROW * size_of::<Slot>();
const UNKNOWN: u8 = u8::MAX;
/// The length of an unused slot. No input matches that many of its bytes.
const VACANT: u8 = u8::MAX;

/// White space, a valid name that has nothing to do with namespaces, `=` and a quote.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Opening {
    len: u8,
    name_len: u8,
    known: u8,
    line_ends: u8,
    quote: u8,
}

impl Opening {
    /// `None` if it is too long to remember.
    pub(super) fn new(name: Name<'_>, quote: u8, len: usize, line_ends: u64) -> Option<Self> {
        let (name_len, known) = (name.bytes.len() as u8, name.known.unwrap_or(UNKNOWN));
        (len < LANES).then_some(Self { len: len as u8, name_len, known, line_ends: line_ends as u8, quote })
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn len(self) -> usize {
        self.len.into()
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn known(self) -> Option<u8> {
        (self.known != UNKNOWN).then_some(self.known)
    }

    /// `window` starts with the opening.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn name(self, window: &[u8; LANES]) -> Name<'_> {
        let through_name = head(window, self.len().wrapping_sub(b"='".len()));
        let start = through_name.len().saturating_sub(self.name_len.into());
        Name { bytes: tail(through_name, start), known: self.known() }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn line_ends(self) -> u64 {
        self.line_ends.into()
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn quote(self) -> u8 {
        self.quote
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Slot {
    bytes: [u8; LANES],
    opening: Opening,
}

impl Slot {
    /// Its opening, if `window` starts with that.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn read<S: Simd>(&self, simd: S, window: &[u8; LANES]) -> Option<&Opening> {
        let same = u8x32::load_array_ref(simd, window).simd_eq(u8x32::load_array_ref(simd, &self.bytes));
        ((same.to_bitmask() as u32).trailing_ones() >= self.opening.len.into()).then_some(&self.opening)
    }
}

pub(super) struct Openings<'b> {
    slots: &'b mut [Slot],
    /// The first slot of the current element's row.
    row: usize,
    /// The slot of the current tag's next attribute.
    next: usize,
}

impl<'b> Openings<'b> {
    /// With no memory, it remembers nothing.
    pub(super) fn new(memory: &'b mut [u8]) -> Self {
        let slots: &mut [Slot] = match bytemuck::try_cast_slice_mut(memory) {
            Ok(slots) if simd::ENABLED => slots,
            _ => &mut [],
        };
        slots.fill(Slot { opening: Opening { len: VACANT, ..Opening::zeroed() }, ..Slot::zeroed() });
        Self { slots, row: 0, next: 0 }
    }

    /// A start tag of this entry of the vocabulary begins.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn begin_tag(&mut self, element: Option<u8>) {
        self.row = start_of_row(element.unwrap_or(UNKNOWN));
        self.next = self.row;
    }

    /// The openings that are expected of this entry of the vocabulary, in order.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn row_of(&self, element: u8) -> Option<&[Slot]> {
        self.slots.get(start_of_row(element)..)?.get(..SLOTS_IN_ROW)
    }

    /// The opening that `window` starts with, if this element has had it before.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn recall<S: Simd>(&mut self, simd: S, window: &[u8; LANES]) -> Option<&Opening> {
        let place = self.next;
        if self.slots.get(place)?.read(simd, window).is_none() {
            self.bring_forward(window)?;
        }
        self.next = place + 1;
        self.slots.get(place).map(|slot| &slot.opening)
    }

    /// Searches the row for the opening that `window` starts with, and moves it to the expected place.
    #[cold]
    fn bring_forward(&mut self, window: &[u8; LANES]) -> Option<()> {
        let mut row = self.slots.iter().skip(self.row).take(SLOTS_IN_ROW);
        let place = dispatch!(Level::baseline(), simd => row.position(|slot| slot.read(simd, window).is_some()))?;
        let [expected, found] = self.slots.get_disjoint_mut([self.next, self.row + place]).ok()?;
        core::mem::swap(expected, found);
        Some(())
    }

    /// Expects `opening`, which has just been read from the start of `input`, in this place from now on. The one that
    /// it displaces is kept if the row has room.
    pub(super) fn remember(&mut self, input: &[u8], opening: Option<Opening>) {
        if simd::ENABLED
            && let (Some(opening), Some(&bytes)) = (opening, input.first_chunk())
            && let Some(slot) = self.slots.get_mut(self.next)
        {
            let displaced = core::mem::replace(slot, Slot { bytes, opening });
            let mut row = self.slots.iter_mut().skip(self.row).take(SLOTS_IN_ROW);
            if let Some(vacant) = row.find(|slot| slot.opening.len == VACANT) {
                *vacant = displaced;
            }
        }
        self.next += 1;
    }
}

#[cfg_attr(for_speed, inline(always))]
fn start_of_row(element: u8) -> usize {
    usize::from(element) % ROWS * SLOTS_IN_ROW
}
