//! Feeds the inputs to the core.

use std::io;
use std::ops::ControlFlow;

use junit_collision_core::audit::{Audit, Origin, Report, Scope};

use crate::args::AuditArgs;
use crate::input::{self, Content, Kind, Opened};
use crate::progress::Progress;

/// Small enough to stay in the cache between the system's copy and the scan.
const CHUNK_BYTES: usize = 64 << 10;

pub fn read_reports(audit: &mut Audit<'_>, args: &AuditArgs, progress: &Progress) {
    let kind = Kind { by_directory: args.options.scope == Scope::Dir, ..Kind::REPORTS };
    let (mut buffer, max_bytes) = (vec![0; CHUNK_BYTES], args.options.limits.max_file_bytes);
    for (arguments, are_expected) in [(&args.reports, false), (&args.expected, true)] {
        input::read_each(
            &input::find(arguments, kind),
            kind,
            |Opened { source, directory, walked, content, .. }| {
                let origin = Origin { source, directory, optional: walked };
                let mut report = if are_expected { audit.expected_from(origin) } else { audit.report_from(origin) };
                match content.map(|content| feed(&mut report, content, &mut buffer, max_bytes, progress)) {
                    Ok(Ok(unread)) => report.end_early(unread),
                    Ok(Err(error)) => report.fail(error.to_string()),
                    Err(problem) if problem.is_only_a_note() => report.skip(problem.to_string()),
                    Err(problem) => report.fail(problem.to_string()),
                }
                if audit.is_halted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
    }
}

/// Reads as much of `content` as can matter. Returns how much is known to be left.
fn feed(
    report: &mut Report<'_, '_>,
    Content { reader, size }: Content<'_>,
    buffer: &mut [u8],
    max_bytes: u64,
    progress: &Progress,
) -> io::Result<u64> {
    let mut total = 0;
    while report.wants_more() {
        let len = match reader.read(buffer) {
            Ok(0) => return Ok(0),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            other => other?,
        };
        report.feed(&buffer[..len]);
        progress.advance(len);
        total += len as u64;
        // A short read at the expected size is the end, which spares small files a system call. A file that is too
        // large need not be read to find that out.
        if (size == Some(total) && len < buffer.len()) || size > Some(max_bytes) {
            break;
        }
    }
    Ok(size.map_or(0, |size| size.saturating_sub(total)))
}
