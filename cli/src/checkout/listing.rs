//! The files below the root that have the name of some candidate, found by the ends of their paths.

use std::cell::{Cell, RefCell};
use std::fs::DirEntry;
use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use junit_collision_core::diagnose::{Candidate, path};

use crate::input::walk::{Met, walk};

/// What the walk holds for each folder until its end, and, beside its path, until it is entered.
const ENTERED_BYTES: usize = 64;
const PENDING_BYTES: usize = 128;

/// The files whose paths end in the same components.
#[derive(Clone)]
pub(super) struct Matches {
    pub(super) files: Range<usize>,
    pub(super) components: usize,
    /// The bytes of those components, each with the slash before it.
    pub(super) len: usize,
}

pub(super) struct Listing<'r> {
    root: &'r Path,
    /// Paths from the root, each starting with a slash.
    paths: Vec<u8>,
    /// In the order of their bytes read backwards, so that the files with one end are a range.
    files: Vec<Range<usize>>,
    /// The names of the folders that were not entered.
    passed_over: HashSet<Vec<u8>>,
    has_kin: bool,
    /// Otherwise the root is too large for the memory, and no file is listed.
    is_whole: bool,
}

/// What a walk looks for.
#[derive(Default)]
struct Wanted<'a> {
    names: HashSet<&'a [u8]>,
    /// The name of a candidate's folder, and its extension. An empty name stands for any folder.
    kin: HashSet<(&'a [u8], &'a [u8])>,
}

impl<'r> Listing<'r> {
    /// Hidden, dependency and linked folders are not entered.
    pub(super) fn new<'a>(root: &'r Path, candidates: impl Iterator<Item = Candidate<'a>>, max_bytes: usize) -> Self {
        let wanted = Wanted::new(candidates, root.join(".git").exists());
        let mut listing = Self::empty(root);
        let mut folder = Vec::new();
        let passed_over = RefCell::new(HashSet::default());
        // `None` once it has run out.
        let room = Cell::new(Some(max_bytes));
        let spend = |bytes: usize| {
            room.set(room.get().and_then(|room| room.checked_sub(bytes)));
            room.get().is_some()
        };
        let enters = |entry: &DirEntry| {
            let name = entry.file_name().into_encoded_bytes();
            let is_link = !entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_link || name.starts_with(b".") || path::is_dependency_folder(&name) {
                passed_over.borrow_mut().insert(name);
                return false;
            }
            spend(ENTERED_BYTES + pending_bytes(&entry.path()))
        };
        walk(root, enters, |met| match met {
            Met::Directory(directory) => {
                room.set(room.get().map(|room| room.saturating_add(pending_bytes(directory))));
                folder = from_root(root, directory).unwrap_or_else(|| b"/".to_vec());
            }
            Met::File(entry) => {
                let name = entry.file_name().into_encoded_bytes();
                listing.has_kin = listing.has_kin || wanted.is_kin(&folder, &name);
                // A list that grows takes up to twice its length.
                if wanted.names.contains(&name[..])
                    && spend(2 * (folder.len() + name.len() + size_of::<Range<usize>>()))
                {
                    listing.add(&folder, &name);
                }
            }
            Met::DanglingLink(_) | Met::Failed(..) => {}
        });
        if room.get().is_none() {
            // In a part of the list, a file that is one of several would seem to be the only one.
            return Self { has_kin: true, is_whole: false, ..Self::empty(root) };
        }
        listing.passed_over = passed_over.into_inner();
        let Self { paths, files, .. } = &mut listing;
        tiny_sort::stable::sort_by(files, |a, b| paths[a.clone()].iter().rev().cmp(paths[b.clone()].iter().rev()));
        listing
    }

    fn empty(root: &'r Path) -> Self {
        Self {
            root,
            paths: Vec::new(),
            files: Vec::new(),
            passed_over: HashSet::default(),
            has_kin: false,
            is_whole: true,
        }
    }

    fn add(&mut self, folder: &[u8], name: &[u8]) {
        let start = self.paths.len();
        self.paths.extend_from_slice(folder);
        self.paths.extend_from_slice(name);
        self.files.push(start..self.paths.len());
    }

    /// Whether the root has a file of the same language as a candidate, where that candidate would be.
    pub(super) fn has_kin(&self) -> bool {
        self.has_kin
    }

    /// Whether no candidate can fit.
    pub(super) fn is_empty(&self) -> bool {
        self.is_whole && self.files.is_empty() && self.passed_over.is_empty()
    }

    /// It starts with a slash.
    pub(super) fn path(&self, file: usize) -> &[u8] {
        &self.paths[self.files[file].clone()]
    }

    pub(super) fn all(&self) -> Matches {
        Matches { files: 0..self.files.len(), components: 0, len: 0 }
    }

    /// Those of `matches` that go on with as many as can be of `components`, which come last first.
    pub(super) fn narrow<'c>(&self, mut matches: Matches, components: impl Iterator<Item = &'c [u8]>) -> Matches {
        for component in components {
            let wanted = || component.iter().rev().chain(b"/");
            let order = |file: &Range<usize>| {
                let rest = &self.paths[file.start..file.end - matches.len];
                rest.iter().rev().take(component.len() + 1).cmp(wanted())
            };
            let files = &self.files[matches.files.clone()];
            let start = matches.files.start + files.partition_point(|file| order(file).is_lt());
            let end = matches.files.start + files.partition_point(|file| order(file).is_le());
            if start == end {
                break;
            }
            matches.files = start..end;
            matches.components += 1;
            matches.len += component.len() + 1;
        }
        matches
    }

    /// The end that they share, without the slash before it.
    pub(super) fn end(&self, matches: &Matches) -> &[u8] {
        let first = self.path(matches.files.start);
        &first[first.len() - matches.len + 1..]
    }

    /// The one whose whole path is that end.
    pub(super) fn whole(&self, matches: &Matches) -> Option<Matches> {
        let shortest = matches.files.start;
        (self.path(shortest).len() == matches.len).then_some(Matches { files: shortest..shortest + 1, ..*matches })
    }

    /// Whether `file`, as a path from the root, leads to a file that is not listed.
    pub(super) fn has_unlisted(&self, file: &[u8]) -> bool {
        let is_passed_over = |name: &[u8]| self.passed_over.contains(name);
        (!self.is_whole || file.split(|&byte| byte == b'/').any(is_passed_over)) && is_file(self.root, file)
    }

    pub(super) fn root(&self) -> &'r Path {
        self.root
    }

    pub(super) fn is_root_named(&self, name: &[u8]) -> bool {
        self.root.file_name().is_some_and(|own| own.as_encoded_bytes() == name)
    }
}

impl<'a> Wanted<'a> {
    fn new(candidates: impl Iterator<Item = Candidate<'a>>, is_repository: bool) -> Self {
        let mut wanted = Self::default();
        for candidate in candidates {
            let (folders, name) = path::split(path::without_dots(candidate.path));
            wanted.names.insert(name);
            if let Some((_, extension)) = path::stem_and_extension(name) {
                let folder = if is_repository { &[] } else { last_folder(folders) };
                wanted.kin.insert((folder, extension));
            }
        }
        wanted
    }

    fn is_kin(&self, folders: &[u8], name: &[u8]) -> bool {
        path::stem_and_extension(name).is_some_and(|(_, extension)| {
            [&[], last_folder(folders)].into_iter().any(|folder| self.kin.contains(&(folder, extension)))
        })
    }
}

fn pending_bytes(directory: &Path) -> usize {
    PENDING_BYTES + directory.as_os_str().len()
}

/// `folders` is empty or ends with a slash.
fn last_folder(folders: &[u8]) -> &[u8] {
    path::split(folders.strip_suffix(b"/").unwrap_or(folders)).1
}

/// A directory below `root`, with a slash before and after each component.
pub(super) fn from_root(root: &Path, directory: &Path) -> Option<Vec<u8>> {
    let mut folder = b"/".to_vec();
    for component in directory.strip_prefix(root).ok()? {
        folder.extend_from_slice(component.as_encoded_bytes());
        folder.push(b'/');
    }
    Some(folder)
}

pub(super) fn on_disk(root: &Path, file: &[u8]) -> PathBuf {
    root.join(&*String::from_utf8_lossy(file))
}

/// Whether `file` is the plain path of a file from the root.
pub(super) fn is_file(root: &Path, file: &[u8]) -> bool {
    let is_plain = file.split(|&byte| byte == b'/').all(|name| !matches!(name, b"" | b"." | b".."));
    is_plain && !path::is_absolute(file) && on_disk(root, file).is_file()
}
