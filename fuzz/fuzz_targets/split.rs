//! The result does not depend on where the input is cut, and what strict reading accepts the default reads the same.
//! Its declarations and encodings are what reaches xmlparser and encoding_rs.
//! Single bytes take none of the tokenizer's fast paths, so this also holds those against the plain steps.
#![no_main]

#[path = "../../core/tests/core/selective.rs"]
mod selective;

use junit_collision_core::audit::{Code, Colour, FailOn, Identity, Options, Results, Verdict};
use junit_collision_core::xml::Policy;
use junit_collision_fuzz::support::{WHOLE, tokenize};
use junit_collision_fuzz::{audited, fingerprint};

/// The verdict, and the JSON followed by the text.
fn outputs(results: &Results<'_>) -> (Verdict, String) {
    let mut output = Vec::new();
    let mut keep = |bytes: &[u8]| {
        output.extend_from_slice(bytes);
        Ok(())
    };
    results.write_json(&mut keep).unwrap();
    results.write_text(&mut keep, Colour::Off).unwrap();
    assert!(results.diagnostics().all(|finding| finding.code != Code::InternalError));
    (results.verdict(), String::from_utf8(output).unwrap())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let dice = fingerprint(input);
    let sizes = [1 + dice % 3, dice % 97, 1 + dice % 11];
    let identity =
        [Identity::CLASS_NAME, Identity::SUITE_CLASS_NAME, Identity::GITLAB, Identity::TESTRAIL][dice / 3 % 4];
    let fail_on = [FailOn::Any, FailOn::Conflict, FailOn::Hidden][dice / 13 % 3];
    let mut options = Options { identity, fail_on, ..Options::default() };
    if dice.is_multiple_of(5) {
        let limits = &mut options.limits;
        limits.max_identity_chars = 1 + dice as u32 % 23;
        limits.max_memory = 2048 + dice as u64 % 1999;
        limits.max_file_bytes = dice as u64 % 1009;
        limits.max_total_bytes = dice as u64 % 1013;
        limits.max_cases = 1 + dice as u64 % 7;
    }
    let [lenient, strict] = [false, true].map(|strict| {
        let run = |sizes: &[usize]| audited(Options { strict, ..options }, input, sizes, |results| outputs(results));
        let whole = run(&[WHOLE]);
        assert_eq!(run(&sizes), whole);
        whole
    });
    assert!(strict.0 == Verdict::Invalid || strict == lenient);

    let policy = if dice.is_multiple_of(2) { Policy::Strict } else { Policy::Lenient };
    assert_eq!(tokenize(input, policy, sizes[2]), tokenize(input, policy, WHOLE));

    let policy = [Policy::Strict, Policy::Lenient, Policy::Salvage][dice / 7 % 3];
    let read = |chunk| selective::read(input, policy, (dice as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15), chunk, |_| {});
    assert_eq!(read(WHOLE), read(1));
});
