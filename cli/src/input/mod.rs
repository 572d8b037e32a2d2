//! The inputs of every command: [`find`] lists what the arguments name, and [`read_each`] opens it.
//!
//! Nothing is dropped in silence. Whatever cannot be read takes its place in the list, as a [`Problem`].

mod content;
mod find;
mod glob;
mod kind;
mod open;
mod problem;
pub mod walk;

pub use content::{CHUNK_BYTES, Content};
pub use find::{Input, find};
pub use kind::Kind;
pub use open::{Opened, read_each};
pub use problem::Problem;
