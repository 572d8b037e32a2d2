//! Where results are written, and how text that came from input is made fit to show.

mod escape;
mod printer;
mod repeat;
mod sink;
mod terminal;

pub use escape::{Quoting, escape};
pub(crate) use printer::Printer;
pub(crate) use repeat::Repeat;
pub use sink::{Sink, SinkError};
#[doc(hidden)]
pub use terminal::{Plain, TerminalFilter};
