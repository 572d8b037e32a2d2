//! Audits the reports named on the command line, and prints the JSON result.

use std::error::Error;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::process::ExitCode;

use junit_collision_core::audit::{Audit, Options};
use junit_collision_core::output::SinkError;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let options = Options { seed: RandomState::new().hash_one(0), ..Options::default() };
    let (mut block, mut chunk) = (vec![0; options.block_size(1_000_000, 200)], vec![0; 64 << 10]);
    let mut audit = Audit::new(&mut block, options)?;
    for path in std::env::args().skip(1) {
        let (mut file, mut report) = (File::open(&path)?, audit.report(&path));
        while let len @ 1.. = file.read(&mut chunk)? {
            report.feed(&chunk[..len]);
        }
        report.end();
    }
    let (results, mut out) = (audit.finish(), std::io::stdout().lock());
    results.write_json(&mut |bytes: &[u8]| out.write_all(bytes).map_err(|_| SinkError))?;
    Ok(results.verdict().exit_status().into())
}
