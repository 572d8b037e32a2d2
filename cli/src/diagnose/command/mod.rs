//! Runs a command and hands on its output.
//!
//! One thread waits for each pipe and one for the command's end. They send events to the caller's thread.

#[cfg_attr(not(unix), path = "console.rs")]
pub mod signals;

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use signals::Signals;

use crate::error::Error;
use crate::input::CHUNK_BYTES;

/// After the command has ended, a helper such as `tee` may still hold a pipe, and so may a server that never ends.
/// Only time spent waiting counts against this, so a slow reader of our own output costs nothing.
const PATIENCE: Duration = Duration::from_millis(500);
/// What is still read from each pipe after that end. It is several times what a pipe holds.
const MAX_LATE_BYTES: usize = 4 << 20;
const STACK_BYTES: usize = 128 << 10;

/// Standard output and standard error are read apart, so that a line on one cannot land inside a report on the other.
pub const PIPES: usize = 2;

pub enum Ending {
    Ran {
        status: u8,
        /// The signal that was meant for this program too, and that ended the command.
        signal: Option<i32>,
    },
    NotStarted(io::Error),
}

enum Event {
    Output(usize, Vec<u8>),
    Closed(usize, io::Result<()>),
    Ended(io::Result<(ExitStatus, Option<i32>)>),
}

/// Calls `on_output` with the number of a pipe and each chunk that comes from it.
pub fn run(program: &OsStr, arguments: &[OsString], on_output: impl FnMut(usize, &[u8])) -> Result<Ending, Error> {
    let failed = |cause| Error::System { action: "follow the command", cause };
    let signals = Signals::catch().map_err(failed)?;
    let mut child = match command(program).args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Ok(child) => child,
        Err(cause) => return Ok(Ending::NotStarted(cause)),
    };
    let (sender, events) = mpsc::sync_channel(2);
    start_reading(0, child.stdout.take(), sender.clone()).map_err(failed)?;
    start_reading(1, child.stderr.take(), sender.clone()).map_err(failed)?;
    start(move || signals.supervise(child, |ended| _ = sender.send(Event::Ended(ended)))).map_err(failed)?;
    follow(&events, on_output).map_err(failed)
}

fn command(program: &OsStr) -> Command {
    // The system looks only for an .exe, and `npm` is `npm.cmd`.
    #[cfg(windows)]
    if let Ok(path) = which::which(program) {
        return Command::new(path);
    }
    Command::new(program)
}

/// A blocked read cannot be cancelled, so no thread is joined.
fn start(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map(drop)
}

fn start_reading(number: usize, pipe: Option<impl Read + Send + 'static>, sender: SyncSender<Event>) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    start(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        let result = loop {
            match pipe.read(&mut buffer) {
                Ok(len @ 1..) if sender.send(Event::Output(number, buffer[..len].to_vec())).is_ok() => {}
                Ok(_) => break Ok(()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break Err(error),
            }
        };
        let _ = sender.send(Event::Closed(number, result));
    })
}

fn follow(events: &Receiver<Event>, mut on_output: impl FnMut(usize, &[u8])) -> io::Result<Ending> {
    // How much more each pipe may give once the command has ended.
    let mut allowed = [MAX_LATE_BYTES; PIPES];
    let (status, signal) = loop {
        match events.recv().map_err(io::Error::other)? {
            Event::Output(pipe, chunk) => on_output(pipe, &chunk),
            Event::Closed(pipe, result) => allowed[pipe] = result.map(|()| 0)?,
            Event::Ended(ended) => break ended?,
        }
    };
    let mut patience = PATIENCE;
    while allowed != [0; PIPES] {
        let start = Instant::now();
        let Ok(event) = events.recv_timeout(patience) else { break };
        patience = patience.saturating_sub(start.elapsed());
        match event {
            Event::Output(pipe, chunk) if allowed[pipe] > 0 => {
                allowed[pipe] = allowed[pipe].saturating_sub(chunk.len());
                on_output(pipe, &chunk);
            }
            Event::Closed(pipe, result) => allowed[pipe] = result.map(|()| 0)?,
            Event::Output(..) | Event::Ended(_) if patience.is_zero() => break,
            Event::Output(..) | Event::Ended(_) => {}
        }
    }
    Ok(Ending::Ran { status: exit_code(status), signal })
}

fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128_u8.saturating_add(signal as u8);
    }
    // Windows has wider codes, and none of them may read as success.
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX)
}

/// The command as a POSIX shell would take it.
pub fn spelled(program: &OsStr, arguments: &[OsString]) -> String {
    let quote = |word: &OsStr| {
        let word = word.to_string_lossy();
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=.,:/@%".contains(c));
        if is_plain { word.into_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    [program].into_iter().chain(arguments.iter().map(OsString::as_os_str)).map(quote).collect::<Vec<_>>().join(" ")
}
