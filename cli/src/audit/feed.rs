//! Feeds the inputs to the core.

use std::io;
use std::ops::ControlFlow;

use junit_collision_core::audit::{Audit, Origin, Report, Scope};

use crate::args::AuditArgs;
use crate::input::{self, CHUNK_BYTES, Content, Kind, Opened};
use crate::progress::Progress;

pub fn read_reports(audit: &mut Audit<'_>, args: &AuditArgs, progress: &Progress) {
    let kind = Kind { by_directory: args.options.scope == Scope::Dir, ..Kind::REPORTS };
    let (mut buffer, max_bytes) = (vec![0; CHUNK_BYTES], args.options.limits.max_file_bytes);
    for (arguments, are_expected) in [(&args.reports, false), (&args.expected, true)] {
        let inputs = input::find(arguments, kind);
        input::read_each(&inputs, kind, |Opened { source, directory, walked, content, .. }| {
            let origin = Origin { source, directory, optional: walked };
            let mut report = if are_expected { audit.expected_from(origin) } else { audit.report_from(origin) };
            match content.map(|content| feed(&mut report, content, &mut buffer, max_bytes, progress)) {
                Ok(Ok(unread)) => report.end_early(unread),
                Ok(Err(error)) => report.fail(error.to_string()),
                Err(problem) if problem.is_only_a_note() => report.skip(problem.to_string()),
                Err(problem) => report.fail(problem.to_string()),
            }
            if audit.is_halted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
}

/// Reads as much of `content` as can matter. Returns how much is known to be left.
fn feed(
    report: &mut Report<'_, '_>,
    content: Content<'_>,
    buffer: &mut [u8],
    max_bytes: u64,
    progress: &Progress,
) -> io::Result<u64> {
    // A file that is too large need not be read to find that out.
    let is_too_large = content.size > Some(max_bytes);
    content.read_chunks(buffer, |chunk| {
        report.feed(chunk);
        progress.advance(chunk.len());
        if report.wants_more() && !is_too_large { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}
