//! GitHub Actions workflow commands.

use std::io::{self, Write};

use super::listing::{Finding, Level, Listing};
use super::shown::{self, start_of};

/// GitHub shows ten errors and ten warnings for a step, and drops the rest in silence. One notice is kept for saying so.
const CAPS: [(Level, &str, usize); 3] =
    [(Level::Error, "error", 10), (Level::Warning, "warning", 10), (Level::Note, "notice", 9)];
/// The runner keeps this many characters of a message. No way of counting them gives more than its escaped bytes.
const MAX_MESSAGE_BYTES: usize = 4096;
/// Of a message that is too long, the part that is taken from its start.
const START_BYTES: usize = 1200;
const MAX_TITLE_BYTES: usize = 255;
const GAP: &str = "[...]";
const LINE_END: &str = "%0A";

pub fn write(out: &mut dyn Write, mut listing: Listing<'_>) -> io::Result<()> {
    let mut written = 0;
    for (level, command, cap) in CAPS {
        for (_, finding) in listing.findings_where(|each| each == level).take(cap) {
            annotate(out, command, &finding)?;
            written += 1;
        }
    }
    if let Some(words) = listing.left_out(written) {
        writeln!(out, "::notice title=junit-collision-check::{words}")?;
    }
    [&listing.headline].into_iter().chain(&listing.closing).try_for_each(|line| writeln!(out, "{line}"))
}

fn annotate(out: &mut dyn Write, command: &str, finding: &Finding) -> io::Result<()> {
    write!(out, "::{command} ")?;
    if let Some(location) = finding.locations.first() {
        write!(out, "file={},", property(&shown::line(&location.file)))?;
        for (key, number) in [("line", location.line), ("col", location.line.and(location.col))] {
            if let Some(number) = number {
                write!(out, "{key}={number},")?;
            }
        }
    }
    let title = finding.title();
    let title = start_of(&title, MAX_TITLE_BYTES);
    // The log shows only the message, so the title leads it too.
    let lines = [title].into_iter().chain(finding.lines.iter().map(String::as_str));
    writeln!(out, "title={}::{}", property(title), fitted(lines.map(data).collect()))
}

/// Joins `lines`, without those in the middle if they are too long: a log says most at its end.
fn fitted(mut lines: Vec<String>) -> String {
    let size = |line: &String| line.len() + LINE_END.len();
    let fitting = |lines: &mut dyn Iterator<Item = &String>, room: usize| {
        lines.scan(room, |room, line| room.checked_sub(size(line)).map(|left| *room = left)).count()
    };
    if lines.iter().map(size).sum::<usize>() > MAX_MESSAGE_BYTES {
        // The last line comes before any but the title.
        let room = MAX_MESSAGE_BYTES - GAP.len() - LINE_END.len();
        let start = fitting(&mut lines.iter(), START_BYTES.min(room.saturating_sub(lines.last().map_or(0, size))));
        let end = fitting(&mut lines.iter().rev(), room - lines[..start].iter().map(size).sum::<usize>());
        lines.splice(start..lines.len() - end, [GAP.into()]);
    }
    lines.join(LINE_END)
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', LINE_END)
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
