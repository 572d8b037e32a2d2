//! Turns REPORT arguments into distinct open files, in sorted order.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::fast::RandomState;
use junit_collision_core::audit::Scope;

use super::search::{self, FileId, Hidden};
use crate::shown::{quoted_path, unreadable};

const STDIN: &str = "-";
/// More arguments than this come from a shell's wildcard. Looking each one up before it is opened would catch no
/// typing mistake, and takes a tenth of the time that a small report does.
const FEW_ARGUMENTS: usize = 64;

pub enum Content {
    Stdin,
    File { file: File, size: u64 },
    Unreadable(io::Error),
}

/// A report to be read.
pub struct Input {
    path: PathBuf,
    /// Only a directory walk found it.
    pub walked: bool,
    /// Its population under `--scope dir`.
    directory: Option<Rc<Path>>,
    /// Known if it has been looked up.
    facts: Option<(FileId, u64)>,
}

impl Input {
    pub fn source(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }

    pub fn directory(&self) -> Option<&[u8]> {
        self.directory.as_ref().map(|directory| directory.as_os_str().as_encoded_bytes())
    }
}

#[derive(Default)]
pub struct Inputs {
    by_directory: bool,
    /// The next is last.
    pending: Vec<Input>,
    read: HashSet<FileId, RandomState>,
    /// One name for each directory, however its paths are spelled.
    directories: HashMap<FileId, Rc<Path>, RandomState>,
}

impl Inputs {
    pub fn find(arguments: &[OsString], scope: Scope) -> Result<Self, String> {
        let mut inputs = Self { by_directory: scope == Scope::Dir, ..Self::default() };
        for argument in arguments.iter().map(Path::new) {
            if argument.as_os_str() == STDIN {
                inputs.pending.push(Input {
                    path: STDIN.into(),
                    walked: false,
                    directory: Some(argument.into()),
                    facts: None,
                });
            } else if arguments.len() > FEW_ARGUMENTS && is_xml(argument) && !search::has_wildcard(argument.as_os_str())
            {
                inputs.add_file(argument, None, None)?;
            } else {
                inputs.add_argument(argument)?;
            }
        }
        inputs.sort();
        inputs.read.reserve(inputs.pending.len());
        Ok(inputs)
    }

    /// The size of each input that is left, where it is known.
    pub fn sizes(&self) -> impl Iterator<Item = Option<u64>> {
        self.pending.iter().map(|input| input.facts.as_ref().map(|&(_, size)| size))
    }

    pub fn open_next(&mut self) -> Result<Option<(Input, Content)>, String> {
        while let Some(mut input) = self.pending.pop() {
            if input.path.as_os_str() == STDIN {
                return Ok(Some((input, Content::Stdin)));
            }
            let file = match open(&input.path) {
                Ok(file) => file,
                Err(error) => return Ok(Some((input, Content::Unreadable(error)))),
            };
            let (id, size) = match input.facts.take().or_else(|| facts_of_open(&input.path, &file)) {
                Some(facts) => facts,
                // It was taken for a file. What is below it sorts after it, so the order still holds.
                None => {
                    self.add_argument(&input.path)?;
                    self.sort();
                    continue;
                }
            };
            if self.read.insert(id) {
                return Ok(Some((input, Content::File { file, size })));
            }
        }
        Ok(None)
    }

    fn sort(&mut self) {
        // A file that several arguments lead to is in the outermost of their populations, which sorts last here.
        self.pending.sort_unstable_by(|a, b| (b.source(), b.directory()).cmp(&(a.source(), a.directory())));
        self.pending.dedup_by(|outer, kept| {
            let same = outer.source() == kept.source();
            if same {
                (kept.walked, kept.directory) = (kept.walked && outer.walked, outer.directory.take());
            }
            same
        });
    }

    fn add_argument(&mut self, argument: &Path) -> Result<(), String> {
        let before = self.pending.len();
        match fs::metadata(argument) {
            Ok(metadata) => self.add_path(argument, &metadata, Hidden::Include)?,
            Err(error) if !search::has_wildcard(argument.as_os_str()) => {
                return Err(unreadable(argument, &error));
            }
            Err(_) => {
                for path in search::glob(argument)? {
                    let metadata = fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
                    self.add_path(&path, &metadata, Hidden::Skip)?;
                }
            }
        }
        match self.pending.len() - before {
            0 if argument.is_dir() => Err(format!("no .xml file below {}", quoted_path(argument))),
            0 => Err(format!("no report matches {}", quoted_path(argument))),
            _ => Ok(()),
        }
    }

    fn add_path(&mut self, path: &Path, metadata: &Metadata, hidden: Hidden) -> Result<(), String> {
        if !metadata.is_dir() {
            return self.add_file(path, Some(metadata), None);
        }
        let on_file = |entry: &fs::DirEntry| {
            let file = entry.path();
            if !is_xml(&file) {
                return Ok(());
            }
            let metadata = search::metadata(entry).map_err(|error| unreadable(&file, &error))?;
            self.add_file(&file, Some(&metadata), Some(path))
        };
        search::walk(path, hidden, |_| (), on_file)
    }

    fn add_file(&mut self, path: &Path, metadata: Option<&Metadata>, walked_from: Option<&Path>) -> Result<(), String> {
        if metadata.is_some_and(|metadata| !metadata.is_file()) {
            return Err(format!("{} is not a regular file; pipe it in and name it -", quoted_path(path)));
        }
        let directory = self.by_directory.then(|| walked_from.or(path.parent())).flatten();
        let directory = directory.map(|directory| self.name_directory(directory)).transpose()?;
        let facts = metadata.map(|metadata| (FileId::of(path, metadata), metadata.len()));
        self.pending.push(Input { path: without_dot(path).into(), walked: walked_from.is_some(), directory, facts });
        Ok(())
    }

    fn name_directory(&mut self, directory: &Path) -> Result<Rc<Path>, String> {
        let tidied: PathBuf = without_dot(directory).components().collect();
        let directory = if tidied.as_os_str().is_empty() { ".".into() } else { tidied };
        let metadata = fs::metadata(&directory).map_err(|error| unreadable(&directory, &error))?;
        Ok(Rc::clone(self.directories.entry(FileId::of(&directory, &metadata)).or_insert_with(|| directory.into())))
    }
}

fn is_xml(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".xml"))
}

/// `path` without a leading `./`, so that a baseline does not depend on it.
fn without_dot(path: &Path) -> &Path {
    let starts_with_dot = path.as_os_str().as_encoded_bytes().starts_with(b".");
    starts_with_dot
        .then(|| path.strip_prefix(".").ok())
        .flatten()
        .filter(|rest| rest.as_os_str() != STDIN)
        .unwrap_or(path)
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    // It may prove to be a FIFO or a terminal, which must not make the audit wait.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
    options.read(true).open(path)
}

/// `None` unless it is a regular file.
fn facts_of_open(path: &Path, file: &File) -> Option<(FileId, u64)> {
    file.metadata().ok().filter(Metadata::is_file).map(|metadata| (FileId::of(path, &metadata), metadata.len()))
}
