//! A resumable XML 1.0 tokenizer that knows nothing of JUnit.
//!
//! It pushes events to a [`Handler`]. Input may be cut anywhere: only the division of text and values into pieces
//! depends on the cuts. It never reads a DTD and expands only the five built-in entities.
//!
//! ```
//! use junit_collision_core::xml::{Fault, Handler, Name, Policy, Tokenizer};
//!
//! struct Lines(Vec<u64>);
//!
//! impl Handler for Lines {
//!     type Error = Fault;
//!
//!     fn start_tag(&mut self, _: Name<'_>, line: u64) -> Result<(), Fault> {
//!         Ok(self.0.push(line))
//!     }
//! }
//!
//! let (mut scratch, mut lines) = ([0; 4096], Lines(Vec::new()));
//! let mut tokenizer = Tokenizer::new(&mut scratch, Policy::Strict, 64);
//! tokenizer.feed(b"<list>\r\n<it", &mut lines)?;
//! tokenizer.feed(b"em/></list>", &mut lines)?;
//! tokenizer.finish(&mut lines)?;
//! assert_eq!(lines.0, [1, 2]);
//! # Ok::<(), junit_collision_core::xml::Error<Fault>>(())
//! ```

mod carry;
mod content;
mod declaration;
mod encoding;
mod fault;
mod handler;
mod machine;
mod name;
mod reference;
mod scan;
mod scope;
mod tag;
mod tokenizer;

pub use fault::{Error, Fault};
pub use handler::{Handler, Markup, Name, Namespace};
pub use tokenizer::Tokenizer;

/// The longest name, reference, namespace URI or XML declaration, in bytes.
pub const MAX_NAME_BYTES: usize = 1024;
/// The most attributes on one element.
pub const MAX_ATTRIBUTES: usize = 256;
/// The most namespace bindings in scope at once.
pub const MAX_BINDINGS: usize = 64;

/// What to do with input that is not well-formed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Refuse it.
    Strict,
    /// Where the meaning is plain, read it and call [`Handler::flaw`]. Refuse the rest.
    Lenient,
    /// Never refuse: the input is a log with XML somewhere in it. The handler says what is markup
    /// ([`Handler::is_markup`]) and matches end tags itself. Everything else is text.
    Salvage,
}
