//! Everything that the commands print goes through here.

mod github;
pub mod json;
pub mod listing;
pub mod markdown;
pub mod patient;
pub mod repository;
mod sarif;
pub mod shown;
pub mod stdout;

use std::io::{self, Write};

use listing::Listing;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CiFormat {
    GitHub,
    Markdown,
    Sarif,
}

impl CiFormat {
    pub fn write(self, out: &mut dyn Write, listing: Listing<'_>) -> io::Result<()> {
        match self {
            Self::GitHub => github::write(out, listing),
            Self::Markdown => markdown::write(out, listing),
            Self::Sarif => sarif::write(out, listing),
        }
    }
}
