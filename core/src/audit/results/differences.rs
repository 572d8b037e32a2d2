//! What tells the records of a group apart.

use crate::audit::options::identity::Field;
use crate::audit::records::record::Record;

/// Which values vary among the records of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Differences {
    /// The report.
    pub source: bool,
    /// The names of the enclosing suites.
    pub suites: bool,
    /// See [`Fields::HOSTNAME`](crate::audit::Fields::HOSTNAME).
    pub hostname: bool,
    /// See [`Fields::FILE`](crate::audit::Fields::FILE).
    pub file: bool,
}

impl Differences {
    pub(super) fn between(a: Record<'_>, b: Record<'_>) -> Self {
        let differ = |field| a.get(field).compare(b.get(field)).is_ne();
        Self {
            source: a.source().at() != b.source().at(),
            suites: differ(Field::Suites),
            hostname: differ(Field::Hostname),
            file: differ(Field::File),
        }
    }

    /// They are the high four bits of a record's traits.
    pub(super) fn from_traits(traits: u8) -> Self {
        let has = |bit: u8| traits & 0x10 << bit != 0;
        Self { source: has(0), suites: has(1), hostname: has(2), file: has(3) }
    }

    pub(super) fn to_traits(self) -> u8 {
        u8::from(self.source) << 4
            | u8::from(self.suites) << 5
            | u8::from(self.hostname) << 6
            | u8::from(self.file) << 7
    }

    /// Their names in results.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let all = [(self.source, "source"), (self.suites, "suites"), (self.hostname, "hostname"), (self.file, "file")];
        all.into_iter().filter_map(|(differs, name)| differs.then_some(name))
    }
}
