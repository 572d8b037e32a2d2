//! Pieces, lines and words.

pub(super) mod excerpt;
pub(super) mod lines;
pub(super) mod search;
pub(super) mod words;
