//! The audit command: reads files into the core, and prints its results.

mod baseline;
mod inputs;
mod listing;
mod search;

use std::fs::OpenOptions;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};

pub use baseline::Baseline;
use inputs::Input;
use junit_collision_core::audit::{Audit, Options, Origin, Report, Results};

use crate::args::{AuditArgs, Format};
use crate::progress::Progress;
use crate::shown::{self, Quoted};
use crate::{INVALID, block, stdout};

/// Small enough to stay in the cache between the system's copy and the scan.
const CHUNK_BYTES: usize = 64 << 10;

pub fn run(args: &AuditArgs) -> Result<u8, String> {
    let options = Options { seed: RandomState::new().hash_one(0), ..args.options };
    let progress = Progress::start("auditing".into());
    let baseline = args.baseline.as_deref().map(|path| Baseline::load(path, &options)).transpose();
    let (baseline, inputs) =
        match baseline.and_then(|baseline| Ok((baseline, inputs::find(&args.reports, options.scope)?))) {
            Ok(prepared) => prepared,
            Err(message) => {
                drop(progress);
                return stdout::write(|out| write_input_error(out, args.format, &message)).map(|()| INVALID);
            }
        };

    let mut block = block::map(block_size(&inputs, &options))?;
    block::prefer_huge_pages(&block);
    let mut audit = Audit::new(&mut block, options).map_err(|error| error.to_string())?;
    let mut buffer = vec![0; CHUNK_BYTES];
    for input in &inputs {
        let (source, directory) = (input.source(), input.directory());
        let report = audit.report_from(Origin { source, directory, optional: input.walked });
        read(input, report, &mut buffer, &options, &progress);
        if audit.is_halted() {
            break;
        }
    }
    let mut results = audit.finish();
    if let Some(baseline) = baseline {
        baseline.excuse(&mut results);
    }
    drop(progress);
    stdout::write(|out| write(out, args.format, &results))?;
    Ok(results.verdict().exit_status())
}

/// Enough for the densest possible input, so that only `--max-memory` or the system can make the block too small.
fn block_size(inputs: &[Input], options: &Options) -> usize {
    // Large enough for the tokenizer's full share at any depth.
    let base: u64 = (16 << 20) + (32 << 10) * u64::from(options.limits.max_depth);
    let needs = |input: &Input| input.size.map_or(u64::MAX, |size| size.saturating_mul(16).saturating_add(16 << 10));
    let wanted = inputs.iter().map(needs).fold(base, u64::saturating_add);
    wanted.min(options.limits.max_memory).min(isize::MAX as u64) as usize
}

fn read(input: &Input, mut report: Report<'_, '_>, buffer: &mut [u8], options: &Options, progress: &Progress) {
    let mut feed = |reader: &mut dyn Read| -> io::Result<u64> {
        let (size, mut total) = (input.size.unwrap_or(0), 0);
        while report.wants_more() {
            let len = match reader.read(buffer) {
                Ok(0) => return Ok(0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            report.feed(&buffer[..len]);
            progress.advance(len);
            total += len as u64;
            // A short read at the expected size is the end, which spares small files a system call. A file that
            // is too large need not be read to find that out.
            if (total == size && len < buffer.len()) || size > options.limits.max_file_bytes {
                break;
            }
        }
        Ok(size.saturating_sub(total))
    };
    let unread =
        if input.is_stdin() { feed(&mut io::stdin().lock()) } else { open(input).and_then(|mut file| feed(&mut file)) };
    match unread {
        Ok(unread) => report.end_early(unread),
        Err(error) => report.fail(error.to_string()),
    }
}

fn open(input: &Input) -> io::Result<std::fs::File> {
    let mut options = OpenOptions::new();
    // If the file has become a FIFO since it was listed, do not wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(&input.path)
}

fn write(out: &mut impl Write, format: Format, results: &Results<'_>) -> io::Result<()> {
    match format {
        Format::Text => stdout::stream(out, |sink| results.write_text(sink, stdout::colour())),
        Format::Json => stdout::stream(out, |sink| results.write_json(sink)),
        Format::Ci(format) => format.write(out, listing::of_results(results)),
    }
}

fn write_input_error(out: &mut impl Write, format: Format, message: &str) -> io::Result<()> {
    match format {
        Format::Text => writeln!(out, "INPUT_ERROR: {}", shown::line(message.as_bytes())),
        Format::Json => writeln!(
            out,
            r#"{{"schema_version":1,"status":"invalid","diagnostics":[{{"code":"INPUT_ERROR","source":"","line":0,"message":{}}}]}}"#,
            Quoted(message.as_bytes())
        ),
        Format::Ci(format) => format.write(out, listing::of_input_error(message)),
    }
}
