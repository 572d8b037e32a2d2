//! The audit command: reads files into the core, and prints its results.

mod baseline;
mod inputs;
mod listing;
mod search;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};

pub use baseline::Baseline;
use inputs::{Content, Inputs};
use junit_collision_core::audit::{Audit, Options, Origin, Report, Results};

use crate::args::{AuditArgs, Format};
use crate::progress::Progress;
use crate::shown::{self, Quoted};
use crate::{INVALID, block, stdout};

/// Small enough to stay in the cache between the system's copy and the scan.
const CHUNK_BYTES: usize = 64 << 10;
/// Under this, clearing a huge page costs more than it saves.
const SMALL_INPUT_BYTES: u64 = 1 << 20;

pub fn run(args: &AuditArgs) -> Result<u8, String> {
    let options = Options { seed: RandomState::new().hash_one(0), ..args.options };
    let input_error =
        |message: String| stdout::write(|out| write_input_error(out, args.format, &message)).map(|()| INVALID);
    let (baseline, mut inputs) = match prepare(args) {
        Ok(prepared) => prepared,
        Err(message) => return input_error(message),
    };
    let mut block = block::map(block_size(&inputs, &options))?;
    let is_small = inputs.sizes().sum::<Option<u64>>().is_some_and(|bytes| bytes < SMALL_INPUT_BYTES);
    let block =
        if is_small { &mut block[..] } else { block::with_huge_pages(&mut block, options.scratch_size(usize::MAX)) };
    let mut audit = Audit::new(block, options).map_err(|error| error.to_string())?;
    let progress = Progress::start("auditing".into());
    let outcome = read_all(&mut inputs, &mut audit, &options, &progress).map(|()| audit.finish());
    drop(progress);
    let mut results = match outcome {
        Ok(results) => results,
        Err(message) => return input_error(message),
    };
    if let Some(baseline) = baseline {
        baseline.excuse(&mut results);
    }
    stdout::write(|out| write(out, args.format, &results))?;
    Ok(results.verdict().exit_status())
}

fn prepare(args: &AuditArgs) -> Result<(Option<Baseline>, Inputs), String> {
    let inputs = Inputs::find(&args.reports, args.options.scope)?;
    Ok((args.baseline.as_deref().map(|path| Baseline::load(path, &args.options)).transpose()?, inputs))
}

/// Enough for the densest possible input, so that only `--max-memory` or the system can make the block too small.
fn block_size(inputs: &Inputs, options: &Options) -> usize {
    // Large enough for the tokenizer's full share at any depth.
    let base: u64 = (16 << 20) + (32 << 10) * u64::from(options.limits.max_depth);
    let needs = |size: Option<u64>| size.map_or(u64::MAX, |size| size.saturating_mul(16).saturating_add(16 << 10));
    let wanted = inputs.sizes().map(needs).fold(base, u64::saturating_add);
    // The core keeps to `max_memory` itself; the rest is room to align the block.
    wanted.min(options.limits.max_memory.saturating_add(2 << 20)).min(isize::MAX as u64) as usize
}

fn read_all(inputs: &mut Inputs, audit: &mut Audit<'_>, options: &Options, progress: &Progress) -> Result<(), String> {
    let mut buffer = vec![0; CHUNK_BYTES];
    while !audit.is_halted()
        && let Some((input, content)) = inputs.open_next()?
    {
        let mut report =
            audit.report_from(Origin { source: input.source(), directory: input.directory(), optional: input.walked });
        let mut feed = |reader: &mut dyn Read, size| feed(&mut report, reader, size, &mut buffer, options, progress);
        let unread = match content {
            Content::Stdin => feed(&mut io::stdin().lock(), 0),
            Content::File { mut file, size } => feed(&mut file, size),
            Content::Unreadable(error) => Err(error),
        };
        match unread {
            Ok(unread) => report.end_early(unread),
            Err(error) => report.fail(error.to_string()),
        }
    }
    Ok(())
}

/// Reads as much as can matter of an input of `size` bytes, or 0 if that is unknown. Returns how much is left.
fn feed(
    report: &mut Report<'_, '_>,
    reader: &mut dyn Read,
    size: u64,
    buffer: &mut [u8],
    options: &Options,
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
        if (total == size && len < buffer.len()) || size > options.limits.max_file_bytes {
            break;
        }
    }
    Ok(size.saturating_sub(total))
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
