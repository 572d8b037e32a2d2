//! Decides between the files that fit one candidate.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use junit_collision_core::diagnose::{Candidate, mentions, path};

use super::base::Base;
use super::listing::{Listing, Matches, from_root};
use super::sought::Sought;

/// More files than this are not compared with the words of a class one by one.
const MAX_COMPARED: usize = 32;

pub(super) struct Chooser<'a> {
    listing: &'a Listing<'a>,
    /// The files of a range in the order of their paths, so that those below a folder are together.
    by_folder: HashMap<Range<usize>, Vec<usize>>,
    /// The folder of the latest report, and its path from the root if it lies below that.
    report_folder: Option<(PathBuf, Option<Vec<u8>>)>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(listing: &'a Listing<'a>) -> Self {
        Self { listing, by_folder: HashMap::default(), report_folder: None }
    }

    /// By the report's base, by its folder, by the root, and by the words of the class.
    pub(super) fn choose(
        &mut self,
        finding: &Sought<'_>,
        candidate: &Candidate<'_>,
        matches: &Matches,
        base: &Base<'_>,
    ) -> Option<usize> {
        if matches.files.len() == 1 {
            return Some(matches.files.start);
        }
        let listing = self.listing;
        let [classname, suite] = finding.names();
        let report_folder = finding.source().and_then(|source| self.report_folder(source));
        let sorted = self.by_folder.entry(matches.files.clone()).or_insert_with(|| {
            let mut files: Vec<_> = matches.files.clone().collect();
            tiny_sort::stable::sort_by_key(&mut files, |&file| listing.path(file));
            files
        });
        let mut rivals = Rivals { listing, files: sorted, end: listing.end(matches) };
        for folder in base.folders(candidate, matches, classname).into_iter().flatten().chain(report_folder.as_deref())
        {
            // A path is likely to start where the job ran, but a bare name tells nothing of that.
            let started = ancestors(folder).filter(|_| matches.components > 1).find_map(|start| rivals.at(start));
            if let Some(file) = started.or_else(|| rivals.keep_nearest(folder)) {
                return Some(file);
            }
        }
        rivals.at(b"/").or_else(|| rivals.by_words([classname, suite, report_folder.as_deref().unwrap_or(&[])]))
    }

    fn report_folder(&mut self, source: &Path) -> Option<Vec<u8>> {
        let (root, folder) = (self.listing.root(), source.parent()?);
        let resolve = || from_root(&root.canonicalize().ok()?, &Path::new(".").join(folder).canonicalize().ok()?);
        self.report_folder.take_if(|(known, _)| known != folder);
        self.report_folder.get_or_insert_with(|| (folder.into(), resolve())).1.clone()
    }
}

/// `folder` and the folders above it, up to the root.
fn ancestors(folder: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memrchr_iter(b'/', folder).map(|slash| &folder[..=slash])
}

/// The files that are still in question, in the order of their paths.
struct Rivals<'a> {
    listing: &'a Listing<'a>,
    files: &'a [usize],
    /// The end that they share, without a slash before it.
    end: &'a [u8],
}

impl Rivals<'_> {
    /// The one whose end starts in this folder.
    fn at(&self, folder: &[u8]) -> Option<usize> {
        let wanted = [folder, self.end].concat();
        let index = self.files.binary_search_by(|&file| self.listing.path(file).cmp(&wanted)).ok()?;
        Some(self.files[index])
    }

    /// Keeps those that share the most of their path with `folder`. Returns the file if only one is left.
    fn keep_nearest(&mut self, folder: &[u8]) -> Option<usize> {
        let Self { listing, files, .. } = *self;
        self.files = ancestors(folder).find_map(|folder| {
            let rest = &files[files.partition_point(|&file| listing.path(file) < folder)..];
            let below = &rest[..rest.partition_point(|&file| listing.path(file).starts_with(folder))];
            (!below.is_empty()).then_some(below)
        })?;
        (self.files.len() == 1).then(|| self.files[0])
    }

    /// The one of which `names` mention more folders than of any other.
    fn by_words(&self, names: [&[u8]; 3]) -> Option<usize> {
        if self.files.len() > MAX_COMPARED {
            return None;
        }
        let score = |file| {
            let folders = path::split(self.listing.path(file)).0.split(|&byte| byte == b'/');
            folders.filter(|folder| names.iter().any(|name| mentions(name, folder))).count()
        };
        let mut scores: Vec<_> = self.files.iter().map(|&file| (score(file), file)).collect();
        tiny_sort::stable::sort(&mut scores);
        match scores[..] {
            [.., (second, _), (first, file)] if first > second => Some(file),
            _ => None,
        }
    }
}
