//! Expands a quoted pattern as a shell would, except that what cannot be searched is reported.

use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::problem::Problem;
use super::walk::{Met, is_absent, walk};

fn has_wildcard(text: &OsStr) -> bool {
    memchr::memchr3(b'*', b'?', b'[', text.as_encoded_bytes()).is_some()
}

/// Whether `path` has wildcards, and is not itself the name of something. So `run [1]/*.xml` needs no escapes.
pub(super) fn is_pattern(path: &Path) -> bool {
    has_wildcard(path.as_os_str()) && path.symlink_metadata().is_err()
}

/// The paths that match `pattern`. A last component of `**` gives its directory, to be walked.
pub(super) fn expand(pattern: &Path, report: &mut impl FnMut(&Path, Problem)) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(".")];
    let mut components = pattern.components().map(|component| component.as_os_str()).peekable();
    while let Some(component) = components.next() {
        let mut next = Vec::new();
        for directory in &paths {
            let searched = match (component == "**", components.peek()) {
                (false, _) => add_matches(directory, component, &mut next),
                (true, following) => fs::metadata(directory).map_err(Problem::Io).map(|metadata| match following {
                    _ if !metadata.is_dir() => {}
                    None => next.push(directory.clone()),
                    Some(_) => add_directories(directory, &mut next, report),
                }),
            };
            match searched {
                Err(Problem::Io(error)) if is_absent(&error) => {}
                Err(problem @ Problem::BadPattern(_)) => report(pattern, problem),
                Err(problem) => report(directory, problem),
                Ok(()) => {}
            }
        }
        paths = next;
    }
    paths
}

fn add_directories(root: &Path, matches: &mut Vec<PathBuf>, report: &mut impl FnMut(&Path, Problem)) {
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    walk(root, is_visible, |met| match met {
        Met::Directory(directory) => matches.push(directory.into()),
        Met::File(_) => {}
        Met::DanglingLink(path) => report(&path, Problem::DanglingLink),
        Met::Failed(path, error) => report(&path, Problem::Io(error)),
    });
}

fn add_matches(directory: &Path, component: &OsStr, matches: &mut Vec<PathBuf>) -> Result<(), Problem> {
    let literal = directory.join(component);
    if !has_wildcard(component) || !is_pattern(&literal) {
        return literal.symlink_metadata().map(|_| matches.push(literal)).map_err(Problem::Io);
    }
    let pattern = Pattern::new(&component.to_string_lossy()).map_err(|error| Problem::BadPattern(error.msg))?;
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let entries = fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(Problem::Io)?;
    let start = matches.len();
    let fits = |entry: &&DirEntry| pattern.matches_with(&entry.file_name().to_string_lossy(), options);
    matches.extend(entries.iter().filter(fits).map(DirEntry::path));
    tiny_sort::stable::sort(&mut matches[start..]);
    Ok(())
}
