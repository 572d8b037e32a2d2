//! Opens inputs one after another: plain, gzip, or each member of a zip archive. Nothing is unpacked to disk.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use foldhash::{HashSet, HashSetExt};
use zip::ZipArchive;

use super::content::Content;
use super::find::{Input, STDIN, find_below, spelled};
use super::kind::{Kind, is_gzip, is_zip};
use super::problem::Problem;
use super::walk::FileId;

/// An input whose turn has come.
pub struct Opened<'a> {
    /// Its name in results: `-`, `reports/1.xml` or `artifact.zip/a/1.xml`.
    pub source: &'a [u8],
    /// Under [`Kind::by_directory`], the directory or archive that it counts under.
    pub directory: Option<&'a [u8]>,
    /// No argument names it: only a walk of a directory or an archive found it.
    pub walked: bool,
    /// It can be read only once.
    pub is_pipe: bool,
    pub content: Result<Content<'a>, &'a Problem>,
}

/// Shows `visit` each of `inputs` until it breaks. Paths that lead to one file count once.
pub fn read_each(inputs: &[Input], kind: Kind, mut visit: impl FnMut(Opened<'_>) -> ControlFlow<()>) {
    let seen = HashSet::with_capacity(inputs.len());
    let _ = Opener { kind, seen, visit: &mut visit }.open_all(inputs);
}

struct Opener<'v> {
    kind: Kind,
    seen: HashSet<FileId>,
    visit: &'v mut dyn FnMut(Opened<'_>) -> ControlFlow<()>,
}

#[derive(Clone, Copy)]
struct Label<'a> {
    source: &'a [u8],
    directory: Option<&'a [u8]>,
    walked: bool,
    is_pipe: bool,
}

impl Opener<'_> {
    fn open_all(&mut self, inputs: &[Input]) -> ControlFlow<()> {
        for input in inputs {
            let (source, is_pipe) = (spelled(&input.path), input.path.as_os_str() == STDIN);
            let label = Label { source: &source, directory: input.directory.as_deref(), walked: input.walked, is_pipe };
            match &input.problem {
                Some(problem) => self.show(label, Err(problem)),
                None if is_pipe => self.unpack(label, &mut io::stdin().lock(), None),
                None => self.open_file(label, &input.path).unwrap_or_else(|problem| self.show(label, Err(&problem))),
            }?;
        }
        ControlFlow::Continue(())
    }

    fn show(&mut self, label: Label<'_>, content: Result<Content<'_>, &Problem>) -> ControlFlow<()> {
        let Label { source, directory, walked, is_pipe } = label;
        (self.visit)(Opened {
            source,
            directory,
            walked,
            is_pipe,
            content: content.map(|Content { reader, size }| Content { reader, size }),
        })
    }

    fn unpack(&mut self, label: Label<'_>, reader: &mut dyn Read, size: Option<u64>) -> ControlFlow<()> {
        if is_gzip(label.source) {
            self.show_gzip(label, reader)
        } else {
            self.show(label, Ok(Content { reader, size }))
        }
    }

    /// Apart, since the decoder takes 50 KB of stack that each plain file would touch.
    #[inline(never)]
    fn show_gzip(&mut self, label: Label<'_>, packed: &mut dyn Read) -> ControlFlow<()> {
        self.show(label, Ok(Content { reader: &mut MultiGzDecoder::new(packed), size: None }))
    }

    fn open_file(&mut self, label: Label<'_>, path: &Path) -> Result<ControlFlow<()>, Problem> {
        let takes_pipe = self.kind.takes_pipes && !label.walked;
        let (metadata, mut file) = match open(path, takes_pipe).and_then(|file| Ok((file.metadata()?, file))) {
            Ok((metadata, file)) if !metadata.is_dir() => (metadata, file),
            Err(error) if !path.is_dir() => return Err(Problem::Io(error)),
            _ => return Ok(self.open_all(&find_below(path, self.kind))),
        };
        if !metadata.is_file() {
            let label = Label { is_pipe: true, ..label };
            return if takes_pipe { Ok(self.unpack(label, &mut file, None)) } else { Err(Problem::NotAFile) };
        }
        if !self.seen.insert(FileId::of(path, &metadata)) {
            Ok(ControlFlow::Continue(()))
        } else if is_zip(label.source) {
            self.open_members(label, file)
        } else {
            Ok(self.unpack(label, &mut file, Some(metadata.len())))
        }
    }

    fn open_members(&mut self, label: Label<'_>, file: File) -> Result<ControlFlow<()>, Problem> {
        let damaged = |error| Problem::Io(io::Error::from(error));
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        // A report would go unread if its entry in the index were damaged, missing, or one of two with its name.
        archive.validate_header_consistency().map_err(damaged)?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let name = archive.by_index_raw(index).map_err(damaged)?.name().map_err(damaged)?.replace('\\', "/");
            // macOS keeps file attributes there, under the names of the files.
            if !name.starts_with("__MACOSX/") && (self.kind.takes(name.as_bytes()) || is_zip(name.as_bytes())) {
                members.push((name, index));
            }
        }
        if members.iter().all(|(name, _)| is_zip(name.as_bytes())) {
            return Err(Problem::NothingBelow(self.kind.endings[0]));
        }
        tiny_sort::stable::sort(&mut members);
        Ok(members.into_iter().try_for_each(|(name, index)| {
            let source = [label.source, name.as_bytes()].join(&b'/');
            let label = Label { source: &source, walked: true, ..label };
            match archive.by_index(index) {
                _ if is_zip(&source) => self.show(label, Err(&Problem::UnopenedArchive)),
                Ok(mut member) => self.unpack(label, &mut member, None),
                Err(error) => self.show(label, Err(&damaged(error))),
            }
        }))
    }
}

fn open(path: &Path, may_wait: bool) -> io::Result<File> {
    let mut options = OpenOptions::new();
    // It may prove to be a FIFO or a terminal.
    if !may_wait {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
    }
    options.read(true).open(path)
}
