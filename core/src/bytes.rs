//! Slice operations that cannot panic: out of range, they give less.

use core::cell::Cell;

/// Marks a branch as rare, so that a check stays a predicted branch and adds nothing to the chain of loads after it.
#[cold]
#[cfg_attr(for_speed, inline(always))]
fn rarely<T>(value: T) -> T {
    value
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn head(bytes: &[u8], len: usize) -> &[u8] {
    bytes.get(..len).unwrap_or(bytes)
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn tail(bytes: &[u8], start: usize) -> &[u8] {
    match bytes.get(start..) {
        Some(rest) => rest,
        None => rarely(&[]),
    }
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn range(bytes: &[u8], start: usize, len: usize) -> &[u8] {
    match bytes.get(start..start.wrapping_add(len)) {
        Some(part) => part,
        None => rarely(&[]),
    }
}

/// Takes up to `len` bytes off the front of `block`.
pub(crate) fn carve<'b>(block: &mut &'b mut [u8], len: usize) -> &'b mut [u8] {
    let len = len.min(block.len());
    block.split_off_mut(..len).unwrap_or_default()
}

pub(crate) fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// At most `len` bytes of `text`, without cutting a character.
pub(crate) fn whole_chars(text: &[u8], len: usize) -> &[u8] {
    let starts_char = |&end: &usize| !text.get(end).is_some_and(|&byte| is_continuation(byte));
    head(text, (len.saturating_sub(3)..=len).rev().find(starts_char).unwrap_or(len))
}

/// The first character of `text`, if it is valid UTF-8.
pub(crate) fn first_char(text: &[u8]) -> Option<char> {
    match text {
        &[byte @ ..0x80, ..] if cfg!(for_speed) => Some(byte.into()),
        _ => head(text, 4).utf8_chunks().next()?.valid().chars().next(),
    }
}

/// The same as `char::is_whitespace`, whose table takes 256 bytes of flash.
fn is_white_space(c: char) -> bool {
    matches!(c, '\t'..='\r' | ' ' | '\u{85}' | '\u{A0}' | '\u{1680}' | '\u{2000}'..='\u{200A}')
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202F}' | '\u{205F}' | '\u{3000}')
}

/// `text` without Unicode white space at its start.
pub(crate) fn trim_start(mut text: &[u8]) -> &[u8] {
    while let Some(space) = first_char(text).filter(|&c| is_white_space(c)) {
        text = tail(text, space.len_utf8());
    }
    text
}

/// `text` without Unicode white space at its end.
pub(crate) fn trim_end(mut text: &[u8]) -> &[u8] {
    loop {
        if text.last().is_none_or(u8::is_ascii_graphic) {
            return text;
        }
        let shorter = whole_chars(text, text.len() - 1);
        if !trim_start(tail(text, shorter.len())).is_empty() {
            return text;
        }
        text = shorter;
    }
}

#[inline]
pub(crate) fn is_blank(text: &[u8]) -> bool {
    !text.first().is_some_and(u8::is_ascii_graphic) && trim_start(text).is_empty()
}

/// A byte stack in borrowed memory. It never reads what it has not written.
#[derive(Default)]
pub(crate) struct Buffer<'b> {
    memory: &'b mut [u8],
    /// So narrow that adding a length to it cannot overflow, which saves a test in each push.
    len: u32,
}

impl<'b> Buffer<'b> {
    #[inline(always)]
    pub(crate) fn new(memory: &'b mut [u8]) -> Self {
        let usable = memory.len().min(u32::MAX as usize);
        Self { memory: memory.get_mut(..usable).unwrap_or_default(), len: 0 }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn room(&self) -> usize {
        self.memory.len().saturating_sub(self.len())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn bytes(&self) -> &[u8] {
        head(self.memory, self.len())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.memory.get_mut(..self.len as usize).unwrap_or_default()
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn last(&self) -> Option<u8> {
        self.memory.get(self.len().wrapping_sub(1)).copied()
    }

    /// Appends all of `bytes` or, for lack of room, none.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn push(&mut self, bytes: &[u8]) -> Option<()> {
        self.push_start(bytes, bytes.len())
    }

    /// The same for the first `len` of `bytes`. It copies all of them, which takes no call if their number is constant.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn push_start(&mut self, bytes: &[u8], len: usize) -> Option<()> {
        let start = self.len();
        self.memory.get_mut(start..start.wrapping_add(bytes.len()))?.copy_from_slice(bytes);
        self.len = (start + len.min(bytes.len())) as u32;
        Some(())
    }

    /// Appends as much of `bytes` as fits, and returns how much that was.
    pub(crate) fn fill(&mut self, bytes: &[u8]) -> usize {
        let part = head(bytes, self.room());
        self.push(part).map_or(0, |()| part.len())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len().min(len) as u32;
    }

    /// Removes everything from `start` on, and returns it.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn split_off(&mut self, start: usize) -> &[u8] {
        let end = self.len();
        self.truncate(start);
        tail(head(self.memory, end), start)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    pub(crate) fn drop_front(&mut self, count: usize) {
        let bytes = self.bytes_mut();
        let count = count.min(bytes.len());
        if cfg!(for_speed) {
            bytes.copy_within(count.., 0);
        } else {
            // `memmove` takes 650 bytes of flash.
            let cells = Cell::from_mut(&mut *bytes).as_slice_of_cells();
            for (to, from) in cells.iter().zip(cells.iter().skip(count)) {
                to.set(from.get());
            }
        }
        self.len = (bytes.len() - count) as u32;
    }

    /// The contents, and the unused memory after them.
    pub(crate) fn into_parts(mut self) -> (&'b mut [u8], &'b mut [u8]) {
        (carve(&mut self.memory, self.len as usize), self.memory)
    }
}
