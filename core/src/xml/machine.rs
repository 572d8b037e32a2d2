//! The state of the tokenizer's state machine, and its main loop.
//!
//! Design note. Whatever has no bound (text, values, comments, white space in a tag) is a [`State`], and is consumed
//! as far as the input goes. Whatever has one (a name, a reference, a delimiter, the declaration) is read in one step
//! from contiguous bytes. If the input ends inside such a step, the step consumes nothing, and the carry buffer
//! presents the same bytes again with more after them. So each piece of grammar is written once, and no step looks
//! further ahead than `max_name` plus [`LOOKAHEAD`] bytes.
//!
//! The steps are in `content.rs` (between tags) and `tag.rs`. Each takes the unread input and returns what is left.

use fearless_simd::Level;

use super::encoding::Encoding;
use super::scope::Scope;
use super::{Fault, Handler, MAX_NAME_BYTES, Policy};

/// The most bytes that a step needs around a name, with room for a character that the carry buffer keeps whole.
pub(super) const LOOKAHEAD: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Text,
    /// In a start tag, right after its name or a value.
    Tag,
    /// In a start tag, after white space.
    TagSpace,
    BeforeEquals,
    BeforeValue,
    Value,
    /// After the name in an end tag.
    EndTag,
    Comment,
    Cdata,
    Instruction,
}

/// Why the main loop ends. The numbers say how many bytes at the end of the input are unread.
pub(super) enum Pause<E> {
    NeedsInput(usize),
    /// What follows the declaration is in another encoding.
    EncodingChanged(usize),
    Failed(E),
}

impl<E: From<Fault>> From<Fault> for Pause<E> {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault.into())
    }
}

/// The outcome of a step: the input that is left.
pub(super) type Step<'a, H> = Result<&'a [u8], Pause<<H as Handler>::Error>>;
pub(super) type Done<H> = Result<(), Pause<<H as Handler>::Error>>;

pub(super) fn needs_input<H: Handler>(unread: &[u8]) -> Step<'_, H> {
    Err(Pause::NeedsInput(unread.len()))
}

impl Policy {
    /// The policy switch, for a fault whose meaning is plain.
    pub(super) fn flaw<H: Handler>(self, fault: Fault, line: u64, handler: &mut H) -> Done<H> {
        match self {
            Self::Strict => Err(fault.into()),
            Self::Lenient => handler.flaw(fault, line).map_err(Pause::Failed),
            Self::Salvage => Ok(()),
        }
    }
}

pub(super) struct Machine<'b> {
    pub(super) policy: Policy,
    /// The vector instructions for long runs of text.
    pub(super) level: Level,
    pub(super) max_depth: u32,
    pub(super) max_name: usize,
    pub(super) scope: Scope<'b>,
    pub(super) encoding: Encoding,
    pub(super) state: State,
    pub(super) line: u64,
    /// The vocabulary index of the element whose tag is being read.
    pub(super) element: Option<u8>,
    /// A byte, stored as wide as the vector code loads it; a wider load would wait for the store to retire.
    pub(super) quote: u32,
    /// The handler asked for the current value.
    pub(super) value_wanted: bool,
    /// The current value is a namespace URI.
    pub(super) value_is_uri: bool,
    /// Nothing has been consumed yet.
    pub(super) at_start: bool,
    pub(super) root_seen: bool,
    /// The current run of text outside the root has been reported.
    pub(super) stray_text_seen: bool,
}

impl<'b> Machine<'b> {
    pub(super) fn new(scope: Scope<'b>, policy: Policy, max_depth: u32, max_name: usize) -> Self {
        Self {
            policy,
            level: Level::try_detect().unwrap_or(Level::baseline()),
            max_depth,
            max_name,
            scope,
            encoding: Encoding::new(),
            state: State::Text,
            line: 1,
            element: None,
            quote: b'"'.into(),
            value_wanted: false,
            value_is_uri: false,
            at_start: true,
            root_seen: false,
            stray_text_seen: false,
        }
    }

    pub(super) fn reset(&mut self) {
        self.scope.reset();
        self.encoding = Encoding::new();
        (self.state, self.line) = (State::Text, 1);
        (self.at_start, self.root_seen, self.stray_text_seen) = (true, false, false);
    }

    #[inline(never)]
    pub(super) fn run<H: Handler>(&mut self, input: &[u8], handler: &mut H) -> Pause<H::Error> {
        let mut rest = input;
        loop {
            match self.round(rest, handler) {
                Ok(left) => rest = left,
                Err(pause) => return pause,
            }
        }
    }

    /// Text and then the markup after it. Falling from one to the next predicts better than a jump on the state.
    #[cfg_attr(for_speed, inline(always))]
    fn round<'a, H: Handler>(&mut self, input: &'a [u8], handler: &mut H) -> Step<'a, H> {
        let rest = match self.state {
            State::Text if self.at_start => return self.start(input, handler),
            State::Text => self.text(input, handler)?,
            _ => input,
        };
        match self.state {
            State::Text => Ok(rest),
            State::Tag | State::TagSpace | State::BeforeEquals | State::BeforeValue | State::Value => {
                self.attributes(rest, handler)
            }
            State::EndTag => self.end_tag_close(rest, handler),
            State::Comment | State::Cdata | State::Instruction => self.section(rest, handler),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn salvaging(&self) -> bool {
        self.policy == Policy::Salvage
    }

    #[cold]
    pub(super) fn flaw<H: Handler>(&self, fault: Fault, handler: &mut H) -> Done<H> {
        self.policy.flaw(fault, self.line, handler)
    }

    /// A fault that only [`Policy::Salvage`] reads past.
    #[cold]
    pub(super) fn refuse(&self, fault: Fault) -> Result<(), Fault> {
        match fault {
            _ if self.salvaging() => Ok(()),
            Fault::NameTooLong if self.max_name < MAX_NAME_BYTES => Err(Fault::ScratchFull),
            _ => Err(fault),
        }
    }
}
