//! Turns REPORT arguments into a sorted list of distinct files.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use junit_collision_core::audit::Scope;

use super::search::{self, FileId, Hidden};
use crate::shown::quoted_path;

const STDIN: &str = "-";

pub struct Input {
    pub path: PathBuf,
    /// `None` for standard input.
    pub size: Option<u64>,
    /// Only a directory walk found it.
    pub walked: bool,
    /// Its population under `--scope dir`.
    directory: Option<Rc<Path>>,
}

impl Input {
    pub fn is_stdin(&self) -> bool {
        self.size.is_none()
    }

    pub fn source(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }

    pub fn directory(&self) -> Option<&[u8]> {
        self.directory.as_ref().map(|directory| directory.as_os_str().as_encoded_bytes())
    }
}

#[derive(Default)]
struct Finder {
    by_directory: bool,
    inputs: Vec<Input>,
    places: HashMap<FileId, usize>,
    /// One name for each directory, however its paths are spelled.
    directories: HashMap<FileId, Rc<Path>>,
}

pub fn find(arguments: &[OsString], scope: Scope) -> Result<Vec<Input>, String> {
    let mut finder = Finder { by_directory: scope == Scope::Dir, ..Finder::default() };
    let mut seen = HashSet::new();
    for argument in arguments.iter().filter(|&argument| seen.insert(argument)) {
        finder.add_argument(Path::new(argument))?;
    }
    finder.inputs.sort_unstable_by(|a, b| a.source().cmp(b.source()));
    Ok(finder.inputs)
}

impl Finder {
    fn add_argument(&mut self, argument: &Path) -> Result<(), String> {
        if argument.as_os_str() == STDIN {
            let directory = Some(Path::new(STDIN).into());
            self.inputs.push(Input { path: STDIN.into(), size: None, walked: false, directory });
            return Ok(());
        }
        let found = match fs::metadata(argument) {
            Ok(metadata) => self.add_path(argument, &metadata, Hidden::Include)?,
            Err(error) if !search::has_wildcard(argument.as_os_str()) => {
                return Err(search::unreadable(argument, &error));
            }
            Err(_) => search::glob(argument)?.iter().try_fold(0, |found, path| {
                let metadata = fs::metadata(path).map_err(|error| search::unreadable(path, &error))?;
                self.add_path(path, &metadata, Hidden::Skip).map(|more| found + more)
            })?,
        };
        match found {
            0 if argument.is_dir() => Err(format!("no .xml file below {}", quoted_path(argument))),
            0 => Err(format!("no report matches {}", quoted_path(argument))),
            _ => Ok(()),
        }
    }

    /// Returns how many files it stands for.
    fn add_path(&mut self, path: &Path, metadata: &Metadata, hidden: Hidden) -> Result<usize, String> {
        if !metadata.is_dir() {
            return self.add_file(path, metadata, None).map(|()| 1);
        }
        let mut found = 0;
        search::walk(
            path,
            hidden,
            |_| (),
            |entry| {
                let file = entry.path();
                if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml")) {
                    let metadata = search::metadata(entry).map_err(|error| search::unreadable(&file, &error))?;
                    self.add_file(&file, &metadata, Some(path))?;
                    found += 1;
                }
                Ok(())
            },
        )?;
        Ok(found)
    }

    fn add_file(&mut self, path: &Path, metadata: &Metadata, walked_from: Option<&Path>) -> Result<(), String> {
        if !metadata.is_file() {
            return Err(format!("{} is not a regular file; pipe it in and name it -", quoted_path(path)));
        }
        let place = *self.places.entry(FileId::of(path, metadata)).or_insert(self.inputs.len());
        if let Some(earlier) = self.inputs.get_mut(place) {
            earlier.walked &= walked_from.is_some();
            return Ok(());
        }
        let directory = walked_from.or(path.parent()).filter(|_| self.by_directory);
        let directory = directory.map(|directory| self.name_directory(directory)).transpose()?;
        self.inputs.push(Input {
            path: tidy(path),
            size: Some(metadata.len()),
            walked: walked_from.is_some(),
            directory,
        });
        Ok(())
    }

    fn name_directory(&mut self, directory: &Path) -> Result<Rc<Path>, String> {
        let directory = tidy(directory);
        let metadata = fs::metadata(&directory).map_err(|error| search::unreadable(&directory, &error))?;
        Ok(Rc::clone(self.directories.entry(FileId::of(&directory, &metadata)).or_insert_with(|| directory.into())))
    }
}

/// `path` without a leading `./` or needless slashes, so that a baseline does not depend on them.
fn tidy(path: &Path) -> PathBuf {
    let tidied: PathBuf = path.strip_prefix(".").unwrap_or(path).components().collect();
    match tidied.as_os_str().as_encoded_bytes() {
        b"" => ".".into(),
        b"-" => path.into(),
        _ => tidied,
    }
}
