//! The `diagnose` command: reads a job's output, and prints what failed.
//!
//! `job` feeds each input to `read`, `account` adds a remark for each that its findings do not explain, `report` makes
//! diagnostics of both, and `render` prints them.

mod account;
mod capped;
mod command;
mod history;
mod job;
mod memory;
mod raw;
mod read;
mod render;
mod report;
mod sarif;
mod source;
mod status;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use account::Account;
use history::History;
use job::Job;
use junit_collision_core::diagnose::{OnTest, Test, path};
use memory::Memory;
use read::reader::Reader;
use render::{json, summary};
use report::{Evidence, Report};
use status::Status;

use crate::args::{self, DiagnoseArgs, Format};
use crate::error::Error;
use crate::input::Content;
use crate::output::repository::physical;
use crate::output::shown::quoted_path;
use crate::output::stdout;
use crate::progress::Progress;

/// How reading the job went.
struct Ending {
    status: Status,
    signal: Option<i32>,
    /// An input of a job that passed could not be read.
    error: Option<Error>,
}

pub fn run(args: &DiagnoseArgs) -> Result<u8, Error> {
    let root = absolute_root(&args.root)?;
    let history = History::default();
    let add_test = |test: Test<'_>| history.add(test);
    let on_test = args.logbook.as_ref().map(|_| &add_test as OnTest<'_>);
    let mut memory = Memory::get()?;
    let share = memory.share();
    let listing_bytes = memory.for_listing();
    let writers = if matches!(args.job, args::Job::Command { .. }) { command::PIPES } else { 1 };
    let mut reader = memory.reader(root.as_os_str().as_encoded_bytes(), writers, on_test)?;
    let mut account = Account::new(share);
    let ending = read_job(args, &mut reader, &mut account)?;
    account.close(ending.status);
    save_long_output(&mut account, args.format);

    let evidence = evidence(reader, account);
    let mut report = Report::new(&evidence, ending.status);
    report.label = args.tool.as_deref();
    if let args::Job::Command { program, arguments } = &args.job {
        report.reproduce_cmd = Some(command::spelled(program, arguments));
    }
    report.locate(&root, listing_bytes);
    // Neither failing may cost the other.
    let logged = args.logbook.as_ref().map_or(Ok(()), |(path, revision)| history.append(path, revision, &report));
    let mut is_printed = false;
    let printed = stdout::write(|out| {
        write(out, args.format, &report, &root, share)?;
        out.flush().map(|()| is_printed = true)
    });
    for saved in evidence.into_account().remarks.into_iter().filter_map(|remark| remark.saved) {
        // Otherwise nothing has named it, and dropping it removes it.
        if is_printed {
            let _ = saved.keep();
        }
    }
    if let Some(signal) = ending.signal {
        command::signals::end_by(signal);
    }
    printed.and(logged)?;
    ending.error.map_or(Ok(ending.status.exit_code()), Err)
}

/// Runners print the physical path, so symlinks are resolved. A root may also be another machine's.
fn absolute_root(root: &Path) -> Result<PathBuf, Error> {
    if path::is_absolute(root.as_os_str().as_encoded_bytes()) && !root.exists() {
        return Ok(root.into());
    }
    physical(root).map_err(|cause| Error::File { action: "use the root", path: root.into(), cause })
}

fn read_job(args: &DiagnoseArgs, reader: &mut Reader<'_>, account: &mut Account) -> Result<Ending, Error> {
    let progress = match &args.job {
        _ if args.tee => Progress::default(),
        args::Job::Captured { .. } => Progress::start("reading".into()),
        args::Job::Command { program, .. } => Progress::start(format!("running {}", quoted_path(program.as_ref()))),
    };
    let mut job = Job { reader, account, tee: args.tee, progress: &progress };
    Ok(match &args.job {
        args::Job::Captured { files, exit_code } => {
            let status = Status(*exit_code);
            let error = job.read_files(files, status)?.filter(|_| status.has_passed());
            Ending { status, signal: None, error }
        }
        args::Job::Command { program, arguments } => {
            let (status, signal) = job.run(program, arguments)?;
            Ending { status, signal, error: None }
        }
    })
}

/// Failing to save it is no error. A reader of text is sent to a file itself, so only JSON needs a copy of one.
fn save_long_output(account: &mut Account, format: Format) {
    for remark in &mut account.remarks {
        let is_long = remark.output.as_ref().is_some_and(|output| output.truncated);
        remark.saved = match remark.recording.take() {
            Some(recording) => recording.save().ok(),
            None if is_long && matches!(format, Format::Json) => job::save_copy(&account.sources[remark.input]),
            None => None,
        };
    }
}

fn evidence(reader: Reader<'_>, account: Account) -> Evidence<'_> {
    let harvest = reader.into_harvest();
    Evidence::new(&harvest.junit.finish(), harvest.sarif, account)
}

fn write(out: &mut impl Write, format: Format, report: &Report<'_>, root: &Path, max_bytes: usize) -> io::Result<()> {
    match format {
        Format::Text => summary::text(out, report, stdout::colour()),
        Format::Json => json::write(out, report),
        Format::Ci(format) => {
            let groups = summary::groups(report);
            let mut listing = summary::listing(report, &groups);
            listing.root = root;
            listing.max_bytes = max_bytes;
            format.write(out, listing)
        }
    }
}

/// Diagnoses the `output` of a job that ended with status 1, as `diagnose --format json` does in little memory, but
/// saves no file.
///
/// # Errors
/// Memory was refused, or writing failed.
pub fn diagnose_to_json(mut output: impl Read, root: &str, out: &mut impl Write) -> io::Result<()> {
    let refused = |error: Error| io::Error::other(error.to_string());
    let status = Status(Some(1));
    let mut memory = Memory::at_most(4 << 20).map_err(refused)?;
    let mut account = Account::new(memory.share());
    let mut reader = memory.reader(root.as_bytes(), 1, None).map_err(refused)?;
    let input = account.add_input(source::STDIN);
    let mut job = Job { reader: &mut reader, account: &mut account, tee: false, progress: &Progress::default() };
    // What cannot be read gets a diagnostic.
    let _ = job.read(input, Content { reader: &mut output, size: None }, status, &mut vec![0; 4 << 10]);
    account.close(status);
    let evidence = evidence(reader, account);
    let mut report = Report::new(&evidence, status);
    report.locate(Path::new(root), usize::MAX);
    json::write(out, &report)
}
