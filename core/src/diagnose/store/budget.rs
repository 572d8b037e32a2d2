//! Decides which failures are kept, and how much of each, so that neither copies nor retries crowd out an error.

use core::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::diagnose::text::lines;

/// What a failure with a short message and no detail usually takes.
const BARE_FAILURE_BYTES: usize = 640;

/// How much of a failure is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    All,
    /// No detail, and only the start of the message.
    Bare,
}

#[derive(Default)]
pub(crate) struct Budget<'b> {
    /// How many more of each may be kept.
    errors: u32,
    flaky: u32,
    new_messages: u32,
    /// One bit for the first line of each message so far. Without `new_messages` it is never touched.
    seen: &'b mut [u8],
    bytes: usize,
}

impl<'b> Budget<'b> {
    pub(crate) fn new(max_failures: u32, seen: &'b mut [u8], bytes: usize) -> Self {
        Self { errors: max_failures, flaky: 0, new_messages: 0, seen, bytes }
    }

    pub(crate) fn allow_flaky(&mut self) {
        self.flaky = self.flaky.max(self.errors);
    }

    pub(crate) fn reserve_for_new_messages(&mut self, count: u32) {
        self.new_messages = count;
        self.seen.fill(0);
    }

    fn bit(&self, message: &[u8]) -> (usize, u8) {
        let hash = FixedState::default().hash_one(lines::first(message).trim_ascii_end());
        ((((hash >> 32) * self.seen.len() as u64) >> 32) as usize, 1 << (hash & 7))
    }

    fn is_new(&self, message: &[u8]) -> bool {
        let (index, bit) = self.bit(message);
        self.seen.get(index).is_some_and(|byte| byte & bit == 0)
    }

    fn reserve(&self, failures: u32, most: usize) -> usize {
        (failures as usize).saturating_mul(BARE_FAILURE_BYTES).min(most)
    }

    /// What to keep of a failure, given the `room` that is left. A `message` that is not yet known may be new.
    pub(crate) fn share(&self, is_flaky: bool, message: Option<&[u8]>, room: usize) -> Option<Share> {
        // Details and retries must leave room for the errors that may still come, but always get a quarter.
        let is_roomy = room > self.reserve(self.errors.saturating_add(self.new_messages), self.bytes / 4 * 3);
        if is_flaky {
            return (self.flaky > 0 && is_roomy).then_some(Share::All);
        }
        let is_allowed = self.errors > 0 && room > self.reserve(self.new_messages, self.bytes / 8);
        let is_reserved = || self.new_messages > 0 && message.is_none_or(|message| self.is_new(message));
        (is_allowed || is_reserved()).then_some(if is_roomy { Share::All } else { Share::Bare })
    }

    /// A failure was kept.
    pub(crate) fn spend(&mut self, is_flaky: bool, message: &[u8]) {
        if is_flaky {
            self.flaky = self.flaky.saturating_sub(1);
            return;
        }
        match self.errors.checked_sub(1) {
            Some(left) => self.errors = left,
            None => self.new_messages = self.new_messages.saturating_sub(1),
        }
        let (index, bit) = self.bit(message);
        if let Some(byte) = self.seen.get_mut(index).filter(|_| self.new_messages > 0) {
            *byte |= bit;
        }
    }
}
