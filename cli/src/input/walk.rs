//! The one directory walker. It enters each directory once, so a loop of links ends at once.

use std::collections::VecDeque;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

/// Equal for all paths that lead to one file.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    #[cfg(unix)]
    pub(super) fn of(_: &Path, metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self((metadata.dev(), metadata.ino()))
    }

    #[cfg(not(unix))]
    pub(super) fn of(path: &Path, _: &Metadata) -> Self {
        Self(fs::canonicalize(path).unwrap_or_else(|_| path.into()))
    }
}

/// What a walk comes upon.
pub enum Met<'a> {
    Directory(&'a Path),
    /// Anything that is no directory, or a link to it. Files come in no fixed order.
    File(&'a DirEntry),
    DanglingLink(PathBuf),
    Failed(PathBuf, io::Error),
}

/// Whether `error` proves that a path leads to nothing. Any other error leaves open what is there.
pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Visits `root` and what is below it. `enters` picks among the directories, and the links to them.
pub fn walk(root: &Path, enters: impl Fn(&DirEntry) -> bool, mut visit: impl FnMut(Met<'_>)) {
    let (mut pending, mut entered) = (VecDeque::from([root.to_path_buf()]), HashSet::default());
    while let Some(directory) = pending.pop_front() {
        let mut below = Vec::new();
        let listed = fs::metadata(&directory).and_then(|metadata| {
            if !entered.insert(FileId::of(&directory, &metadata)) {
                return Ok(());
            }
            visit(Met::Directory(&directory));
            for entry in fs::read_dir(&directory)? {
                let entry = entry?;
                let kind = entry.file_type()?;
                let target =
                    if kind.is_symlink() { fs::metadata(entry.path()).map(|to| to.file_type()) } else { Ok(kind) };
                match target {
                    Ok(target) if !target.is_dir() => visit(Met::File(&entry)),
                    Ok(_) => below.extend(enters(&entry).then(|| (entry.path(), kind.is_symlink()))),
                    Err(error) if is_absent(&error) => visit(Met::DanglingLink(entry.path())),
                    Err(error) => visit(Met::Failed(entry.path(), error)),
                }
            }
            Ok(())
        });
        if let Err(error) = listed {
            visit(Met::Failed(directory, error));
        }
        // Sorted, with links last, so that a directory with several names gets the same one on every machine.
        tiny_sort::stable::sort(&mut below);
        for (path, is_link) in below {
            if is_link { pending.push_back(path) } else { pending.push_front(path) }
        }
    }
}
