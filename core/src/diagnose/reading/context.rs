//! Which test is being read.

use crate::diagnose::limits::MAX_PATH_BYTES;
use crate::diagnose::path;
use crate::diagnose::store::list::Identity;
use crate::diagnose::subject::{Clues, NamedFiles, Subject};
use crate::diagnose::suites::OpenSuites;
use crate::diagnose::text::excerpt::Excerpt;

pub(crate) struct Context<'b> {
    root: Excerpt<'b>,
    pub(crate) suites: OpenSuites<'b>,
    pub(crate) subject: Subject<'b>,
    /// Otherwise it is a suite's own failure.
    pub(crate) is_case: bool,
    named_files: NamedFiles,
}

impl<'b> Context<'b> {
    pub(crate) fn new(block: &mut &'b mut [u8], root_path: &[u8]) -> Self {
        let mut root = Excerpt::new(block, MAX_PATH_BYTES);
        root.add(root_path);
        let (suites, subject) = (OpenSuites::new(block), Subject::new(block));
        Self { root, suites, subject, is_case: false, named_files: NamedFiles::default() }
    }

    /// Only a test that fails needs [`Self::clues`], and then several times. This does their costly part.
    pub(crate) fn prepare_clues(&mut self) {
        self.named_files = NamedFiles::new(self.root.exact(), &self.subject, self.suites.name());
    }

    pub(crate) fn clues(&self) -> Clues<'_> {
        Clues::new(self.root.exact(), &self.subject, &self.suites, self.named_files)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn declared_file(&self) -> &[u8] {
        match (self.subject.place.file(), self.suites.file()) {
            ([], []) => &[],
            ([], file) | (file, _) => path::relative(file, self.root.exact()),
        }
    }

    #[inline]
    pub(crate) fn identity(&self) -> Identity<'_> {
        Identity {
            suites: self.suites.all().as_bytes(),
            file: self.declared_file(),
            classname: self.is_case.then(|| self.subject.classname()),
            name: if self.is_case { self.subject.name() } else { self.suites.name() },
            is_cut: self.subject.is_cut() || self.suites.is_cut(),
        }
    }
}
