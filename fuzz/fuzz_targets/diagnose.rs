//! Diagnose gives the same however the log is cut, always explains a failed job, invents no location, and keeps
//! prefixed streams apart.
#![no_main]

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use junit_collision_check::diagnose_to_json;
use junit_collision_core::diagnose::{Diagnosis, Options, Test};
use junit_collision_fuzz::fingerprint;
use junit_collision_fuzz::support::{WHOLE, described, diagnosed};
use serde_json::Value;

/// Gives at most this many bytes for each read.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

/// The result for `log`, which must be the same if it comes `chunk` bytes at a time.
fn result(log: &[u8], chunk: usize) -> Value {
    let [whole, cut] = [WHOLE, chunk].map(|chunk| {
        let mut json = Vec::new();
        diagnose_to_json(Trickle(log, chunk), "/ci", &mut json).unwrap();
        String::from_utf8(json).unwrap()
    });
    assert_eq!(cut, whole);
    serde_json::from_str(&whole).unwrap()
}

/// However a stream ends, it leaves nothing behind that changes the next.
fn check_two_streams(log: &[u8], tests_run: u64) {
    let seen = AtomicU64::new(0);
    let count = |_: Test<'_>| _ = seen.fetch_add(1, Ordering::Relaxed);
    let mut block = vec![0; Diagnosis::MIN_BLOCK];
    let mut diagnosis = Diagnosis::new(&mut block, Options::default()).unwrap();
    diagnosis.on_test(&count);
    diagnosis.feed(log);
    diagnosis.next_stream();
    diagnosis.feed(log);
    assert_eq!([diagnosis.finish().tests_run, seen.load(Ordering::Relaxed)], [2 * tests_run; 2]);
}

/// Whatever another job prints between its lines, a prefixed report keeps its failure, and its pass stays one.
fn check_interleaved(log: &[u8], chunk: usize) {
    const OURS: [&str; 7] = [
        "<testsuite name='ours'>",
        "<testcase name='ours passes'>",
        "</testcase>",
        "<testcase name='ours fails'><failure>one",
        "two</failure>",
        "</testcase>",
        "</testsuite>",
    ];
    let mut theirs = log.split(|&byte| byte == b'\n');
    let mut mixed = Vec::new();
    for (second, ours) in OURS.into_iter().enumerate() {
        mixed.extend(format!("10:00:0{second} web:test: {ours}\n").bytes());
        // Their first line comes once our prefix has been repeated. In all they cannot use up the open streams.
        for line in theirs.by_ref().take(second) {
            mixed.extend([format!("10:00:0{second} api-1 | ").as_bytes(), line, b"\n"].concat());
        }
    }
    let whole = result(&mixed, chunk);
    let is_ours = |diagnostic: &&Value| diagnostic["rule"].as_str().is_some_and(|rule| rule.starts_with("ours "));
    let ours: Vec<_> = whole["diagnostics"].as_array().unwrap().iter().filter(is_ours).collect();
    let may_forge_ours = log.windows(4).any(|word| word == b"ours");
    assert!(
        may_forge_ours || matches!(ours[..], [only] if only["rule"] == "ours fails" && only["detail"] == "one\ntwo")
    );
}

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    let chunk = 1 + fingerprint(log) % 67;
    let (description, tests_run) = diagnosed(log, "/ci", WHOLE, |outcome| (described(outcome), outcome.tests_run));
    assert_eq!(diagnosed(log, "/ci", chunk, described), description);
    check_two_streams(log, tests_run);
    check_interleaved(log, chunk);

    let whole = result(log, chunk);
    let diagnostics = whole["diagnostics"].as_array().unwrap();
    assert!(!diagnostics.is_empty() || whole["omitted"].is_number());
    for diagnostic in diagnostics {
        let texts = ["message", "detail", "output"].map(|key| diagnostic[key].as_str().unwrap_or_default());
        assert!(!texts[0].is_empty() && !texts.concat().contains(['\x1b', '\r', '\0']));
        assert!(diagnostic["line"].is_null() || diagnostic["file"].is_string());
        assert!(diagnostic["col"].is_null() || diagnostic["line"].is_number());
    }
});
