//! A finding whose file is sought.

use std::ffi::OsStr;
use std::path::Path;

use junit_collision_core::diagnose::{Candidate, Failure};

#[derive(Clone, Copy)]
enum Finding<'a> {
    Failure(&'a Failure<'a>),
    File(Candidate<'a>),
}

/// `source` is the input that it came from, if that is a file.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    finding: Finding<'a>,
    source: Option<&'a Path>,
}

impl<'a> Sought<'a> {
    pub fn failure(failure: &'a Failure<'a>, source: Option<&'a Path>) -> Self {
        Self { finding: Finding::Failure(failure), source }
    }

    /// A finding that states its file, as a SARIF result does. `path` has forward slashes.
    pub fn file(path: &'a [u8], line: Option<u32>, col: Option<u32>, source: Option<&'a Path>) -> Self {
        let mut candidate = Candidate::default();
        candidate.path = path;
        candidate.line = line;
        candidate.col = col;
        Self { finding: Finding::File(candidate), source }
    }

    /// Best first.
    pub(super) fn candidates(&self) -> impl Iterator<Item = Candidate<'a>> + use<'a> {
        let (ranked, stated) = match self.finding {
            Finding::Failure(failure) => (Some(failure.candidates), None),
            Finding::File(_) => (None, self.reported()),
        };
        ranked.into_iter().flatten().chain(stated)
    }

    pub(super) fn reported(&self) -> Option<Candidate<'a>> {
        match self.finding {
            Finding::Failure(failure) => failure.candidates.reported(),
            Finding::File(candidate) => Some(candidate).filter(|stated| !stated.path.is_empty()),
        }
    }

    /// The class and the nearest suite.
    pub(super) fn names(&self) -> [&'a [u8]; 2] {
        match self.finding {
            Finding::Failure(failure) => {
                [failure.classname, failure.suites.iter().next_back()].map(|name| name.unwrap_or(&[]))
            }
            Finding::File(_) => [&[]; 2],
        }
    }

    pub(super) fn source(&self) -> Option<&'a Path> {
        self.source
    }

    /// Equal for the findings of one report.
    pub(super) fn report(&self) -> (Option<u32>, Option<&'a OsStr>) {
        match self.finding {
            Finding::Failure(failure) => (Some(failure.report), None),
            Finding::File(_) => (None, self.source.map(Path::as_os_str)),
        }
    }
}
