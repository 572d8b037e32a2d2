//! A status line on standard error, shown only on a terminal and only once a run has taken a second.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const CLEAR_LINE: &str = "\r\x1b[K";

/// Dropping it removes the line.
#[derive(Default)]
pub struct Progress {
    /// In KiB, so that it counts far enough on 32-bit targets.
    read: Arc<AtomicUsize>,
    painter: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start(activity: String) -> Self {
        let mut progress = Self::default();
        if io::stderr().is_terminal() && !crate::stdout::is_dumb_terminal() {
            let ((stop, stopped), read) = (mpsc::channel(), Arc::clone(&progress.read));
            let painter = thread::Builder::new().stack_size(64 << 10).spawn(move || paint(&activity, &read, &stopped));
            progress.painter = painter.ok().map(|painter| (stop, painter));
        }
        progress
    }

    pub fn advance(&self, bytes: usize) {
        self.read.fetch_add((bytes + 512) >> 10, Ordering::Relaxed);
    }
}

fn paint(activity: &str, read: &AtomicUsize, stopped: &mpsc::Receiver<()>) {
    let (start, mut painted) = (Instant::now(), false);
    while stopped.recv_timeout(Duration::from_millis(if painted { 250 } else { 1000 }))
        == Err(RecvTimeoutError::Timeout)
    {
        let (seconds, mebibytes) = (start.elapsed().as_secs(), read.load(Ordering::Relaxed) >> 10);
        let _ = write!(io::stderr(), "{CLEAR_LINE}{activity}: {seconds} s, {mebibytes} MiB read");
        painted = true;
    }
    if painted {
        let _ = write!(io::stderr(), "{CLEAR_LINE}");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            let _ = painter.join();
        }
    }
}
