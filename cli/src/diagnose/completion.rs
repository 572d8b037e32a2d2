//! Completes a partial path, such as the bare file name of a Java or Go frame, if exactly one file matches.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use junit_collision_core::diagnose::path;

use super::Diagnostic;

fn file_name(file: &[u8]) -> &[u8] {
    file.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(file)
}

pub fn complete_paths(diagnostics: &mut [Diagnostic<'_>], root: &Path) {
    let is_partial = |file: &&[u8]| !path::is_absolute(file) && !root.join(&*String::from_utf8_lossy(file)).exists();
    let files: HashSet<&[u8]> = diagnostics.iter().filter_map(|diagnostic| diagnostic.file.as_deref()).collect();
    let partial: Vec<&[u8]> = files.into_iter().filter(is_partial).collect();
    if partial.is_empty() {
        return;
    }
    let candidates = files_named(root, partial.iter().map(|file| file_name(file)));
    let mut completed = HashMap::new();
    for file in partial {
        let mut matches = candidates[file_name(file)].iter().filter(|candidate| path::ends_with(candidate, file));
        if let (Some(only), None) = (matches.next(), matches.next()) {
            completed.insert(file.to_vec(), only.clone());
        }
    }
    for file in diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.file.as_mut()) {
        if let Some(whole) = completed.get(&**file) {
            *file = whole.clone().into();
        }
    }
}

/// For each name, the files below `root` that have it. Hidden, dependency and symlinked folders are not entered.
fn files_named<'a>(root: &Path, names: impl Iterator<Item = &'a [u8]>) -> HashMap<&'a [u8], Vec<Vec<u8>>> {
    let mut found: HashMap<_, _> = names.map(|name| (name, Vec::new())).collect();
    let mut pending: Vec<(PathBuf, Vec<u8>)> = vec![(root.into(), Vec::new())];
    while let Some((directory, prefix)) = pending.pop() {
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.as_encoded_bytes();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                found.get_mut(name).into_iter().for_each(|files| files.push([&prefix, name].concat()));
            } else if !name.starts_with(b".") && !path::is_dependency_folder(name) {
                pending.push((entry.path(), [&prefix, name, b"/"].concat()));
            }
        }
    }
    found
}
