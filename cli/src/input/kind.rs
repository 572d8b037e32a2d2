//! What a command reads, and how files are told apart by name.

/// What a command reads.
#[derive(Clone, Copy)]
pub struct Kind {
    /// A walk takes the files with one of these endings, in any letter case, and with or without `.gz` after it.
    pub endings: &'static [&'static str],
    /// A FIFO or a device that is named is read, and waited for.
    pub takes_pipes: bool,
    /// Each input is given the directory that it counts under.
    pub by_directory: bool,
}

impl Kind {
    pub const REPORTS: Self = Self { endings: &[".xml", ".junit"], takes_pipes: false, by_directory: false };

    pub(super) fn takes(self, name: &[u8]) -> bool {
        self.ending_of(name).is_some()
    }

    /// The one of its endings that `name` has.
    pub fn ending_of(self, name: &[u8]) -> Option<&'static str> {
        let unpacked = without_ending(name, ".gz").unwrap_or(name);
        self.endings.iter().copied().find(|ending| without_ending(unpacked, ending).is_some())
    }
}

pub(super) fn is_gzip(name: &[u8]) -> bool {
    without_ending(name, ".gz").is_some()
}

pub(super) fn is_zip(name: &[u8]) -> bool {
    without_ending(name, ".zip").is_some()
}

fn without_ending<'a>(name: &'a [u8], ending: &str) -> Option<&'a [u8]> {
    let (stem, end) = name.split_at(name.len().checked_sub(ending.len())?);
    end.eq_ignore_ascii_case(ending.as_bytes()).then_some(stem)
}
