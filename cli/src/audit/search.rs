//! Directory walks and globs. Both follow symlinks and enter each directory once, so a loop ends at once.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::shown::unreadable;

/// Equal for all paths that lead to one file.
#[derive(PartialEq, Eq, Hash)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    #[cfg(unix)]
    pub fn of(_: &Path, metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self((metadata.dev(), metadata.ino()))
    }

    #[cfg(not(unix))]
    pub fn of(path: &Path, _: &Metadata) -> Self {
        Self(fs::canonicalize(path).unwrap_or_else(|_| path.into()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hidden {
    Include,
    Skip,
}

/// The metadata of what `entry` leads to.
pub fn metadata(entry: &DirEntry) -> io::Result<Metadata> {
    if entry.file_type()?.is_symlink() { fs::metadata(entry.path()) } else { entry.metadata() }
}

/// Sorted, with symlinks last, so that a file with several names gets the same one on every machine.
fn entries(directory: &Path) -> Result<Vec<DirEntry>, String> {
    let listing = fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = listing.map_err(|error| unreadable(directory, &error))?;
    entries.sort_by_cached_key(|entry| (entry.file_type().is_ok_and(|kind| kind.is_symlink()), entry.file_name()));
    Ok(entries)
}

/// Visits `root`, each directory below it, and each of their other entries.
pub fn walk(
    root: &Path,
    hidden: Hidden,
    mut on_directory: impl FnMut(&Path),
    mut on_file: impl FnMut(&DirEntry) -> Result<(), String>,
) -> Result<(), String> {
    let (mut pending, mut entered) = (VecDeque::from([root.to_path_buf()]), HashSet::new());
    while let Some(directory) = pending.pop_front() {
        let metadata = fs::metadata(&directory).map_err(|error| unreadable(&directory, &error))?;
        if !entered.insert(FileId::of(&directory, &metadata)) {
            continue;
        }
        on_directory(&directory);
        for entry in entries(&directory)? {
            match entry.file_type() {
                _ if hidden == Hidden::Skip && entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                Ok(kind) if kind.is_dir() => pending.push_front(entry.path()),
                Ok(kind) if kind.is_symlink() && entry.path().is_dir() => pending.push_back(entry.path()),
                _ => on_file(&entry)?,
            }
        }
    }
    Ok(())
}

pub fn has_wildcard(text: &OsStr) -> bool {
    memchr::memchr3(b'*', b'?', b'[', text.as_encoded_bytes()).is_some()
}

/// The paths that match `pattern`. A last component of `**` gives its directory, to be walked.
pub fn glob(pattern: &Path) -> Result<Vec<PathBuf>, String> {
    let mut paths = vec![PathBuf::from(".")];
    let mut components = pattern.components().map(|component| component.as_os_str()).peekable();
    while let Some(component) = components.next() {
        let mut next = Vec::new();
        for directory in paths.iter().filter(|path| path.is_dir()) {
            match (component == "**", components.peek()) {
                (true, None) => next.push(directory.clone()),
                (true, Some(_)) => walk(directory, Hidden::Skip, |below| next.push(below.into()), |_| Ok(()))?,
                (false, _) => add_matches(directory, component, &mut next)?,
            }
        }
        paths = next;
    }
    Ok(paths)
}

fn add_matches(directory: &Path, component: &OsStr, matches: &mut Vec<PathBuf>) -> Result<(), String> {
    // An existing name wins in each component, so `run [1]/*.xml` needs no escapes.
    let literal = directory.join(component);
    if literal.symlink_metadata().is_ok() {
        matches.push(literal);
    } else if has_wildcard(component) {
        let text = component.to_string_lossy();
        let pattern = Pattern::new(&text).map_err(|error| format!("bad pattern {text:?}: {}", error.msg))?;
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let fits = |entry: &DirEntry| pattern.matches_with(&entry.file_name().to_string_lossy(), options);
        matches.extend(entries(directory)?.into_iter().filter(fits).map(|entry| entry.path()));
    }
    Ok(())
}
