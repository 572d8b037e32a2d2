//! Turns arguments into a sorted list of inputs.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use junit_collision_core::diagnose::path::use_slashes;

use super::glob;
use super::kind::{Kind, is_zip};
use super::problem::Problem;
use super::walk::{FileId, Met, walk};

pub(super) const STDIN: &str = "-";

/// A path to be opened, or the reason why it will not be.
pub struct Input {
    pub(super) path: PathBuf,
    pub(super) walked: bool,
    pub(super) directory: Option<Rc<[u8]>>,
    pub(super) problem: Option<Problem>,
}

/// Lists what `arguments` name: files, directories, globs, and `-` for standard input.
pub fn find(arguments: &[impl AsRef<OsStr>], kind: Kind) -> Vec<Input> {
    let mut finder = Finder::new(kind);
    for argument in arguments.iter().map(Path::new) {
        if glob::is_pattern(argument) { finder.add_matches(argument) } else { finder.add_named(argument) }
    }
    finder.finish()
}

/// Lists what is in a directory that [`find`] took for a file.
pub(super) fn find_below(directory: &Path, kind: Kind) -> Vec<Input> {
    let mut finder = Finder::new(kind);
    finder.add_directory(directory);
    finder.finish()
}

/// A path as results spell it: with forward slashes, so that a baseline carries between systems.
pub(super) fn spelled(path: &Path) -> Cow<'_, [u8]> {
    let mut spelled = Cow::from(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) {
        use_slashes(spelled.to_mut());
    }
    spelled
}

struct Finder {
    kind: Kind,
    inputs: Vec<Input>,
    /// One name for each directory, however its paths are spelled.
    directories: HashMap<FileId, Rc<[u8]>>,
}

impl Finder {
    fn new(kind: Kind) -> Self {
        Self { kind, inputs: Vec::new(), directories: HashMap::default() }
    }

    fn finish(mut self) -> Vec<Input> {
        // Of the entries for one path, an error comes first, and else the one with the outermost directory.
        let rank = |input: &Input| input.problem.as_ref().map_or(1, |problem| 2 * u8::from(problem.is_only_a_note()));
        tiny_sort::stable::sort_by(&mut self.inputs, |a, b| {
            spelled(&a.path).cmp(&spelled(&b.path)).then_with(|| (rank(a), &a.directory).cmp(&(rank(b), &b.directory)))
        });
        self.inputs.dedup_by(|repeat, kept| {
            let same = repeat.path.as_os_str() == kept.path.as_os_str();
            kept.walked &= !same || repeat.walked;
            same
        });
        self.inputs
    }

    fn add_matches(&mut self, pattern: &Path) {
        let mut failed = false;
        let matches = glob::expand(pattern, &mut |path, problem| {
            failed |= !problem.is_only_a_note();
            self.add_problem(path, problem);
        });
        if matches.is_empty() && !failed {
            self.add_problem(pattern, Problem::NoMatch);
        }
        for path in matches {
            self.add_named(&path);
        }
    }

    fn add_named(&mut self, path: &Path) {
        let name = path.as_os_str().as_encoded_bytes();
        if path.as_os_str() == STDIN {
            let directory = Some(name.into());
            self.inputs.push(Input { path: path.into(), walked: false, directory, problem: None });
        } else if !self.kind.takes(name) && path.is_dir() {
            // A name like a report's is not looked up until it is opened, which saves a tenth of a small report's time.
            self.add_directory(path);
        } else {
            self.add_file(path, None);
        }
    }

    fn add_directory(&mut self, root: &Path) {
        let before = self.inputs.len();
        let visit = |met: Met<'_>| match met {
            Met::Directory(_) => {}
            Met::File(entry) => match entry.file_name().as_encoded_bytes() {
                name if self.kind.takes(name) => self.add_file(&entry.path(), Some(root)),
                name if is_zip(name) => self.add_problem(&entry.path(), Problem::UnopenedArchive),
                _ => {}
            },
            Met::DanglingLink(path) => self.add_problem(&path, Problem::DanglingLink),
            Met::Failed(path, error) => self.add_problem(&path, Problem::Io(error)),
        };
        walk(root, |_| true, visit);
        if self.inputs[before..].iter().all(|input| input.problem.as_ref().is_some_and(Problem::is_only_a_note)) {
            self.add_problem(root, Problem::NothingBelow(self.kind.endings[0]));
        }
    }

    /// `root` is the directory whose walk found it, if any.
    fn add_file(&mut self, path: &Path, root: Option<&Path>) {
        let parent = || path.parent().filter(|_| !is_zip(path.as_os_str().as_encoded_bytes())).unwrap_or(path);
        match self.kind.by_directory.then(|| self.name_directory(root.unwrap_or_else(parent))).transpose() {
            Ok(directory) => self.inputs.push(Input {
                path: without_dot(path).into(),
                walked: root.is_some(),
                directory,
                problem: None,
            }),
            Err(error) => self.add_problem(path, Problem::Io(error)),
        }
    }

    fn add_problem(&mut self, path: &Path, problem: Problem) {
        let (path, walked) = (without_dot(path).into(), problem.is_only_a_note());
        self.inputs.push(Input { path, walked, directory: None, problem: Some(problem) });
    }

    fn name_directory(&mut self, directory: &Path) -> std::io::Result<Rc<[u8]>> {
        let tidied: PathBuf = without_dot(directory).components().collect();
        let directory = if tidied.as_os_str().is_empty() { ".".into() } else { tidied };
        let id = FileId::of(&directory, &fs::metadata(&directory)?);
        Ok(Rc::clone(self.directories.entry(id).or_insert_with(|| spelled(&directory).into())))
    }
}

/// `path` without a leading `./`, so that a baseline does not depend on it.
fn without_dot(path: &Path) -> &Path {
    if !path.as_os_str().as_encoded_bytes().starts_with(b".") {
        return path;
    }
    path.strip_prefix(".").ok().filter(|rest| rest.as_os_str() != STDIN && !rest.as_os_str().is_empty()).unwrap_or(path)
}
