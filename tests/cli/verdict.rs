//! Diagnose accounts for every input, says nothing untrue, and shows each cause once.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, column, suite};

fn case(name: &str, result: &str) -> String {
    format!("<testcase classname='Cart' name='{name}'>{result}</testcase>\n")
}

fn failing() -> String {
    suite(&case("total", "<failure message='it broke'/>"))
}

fn passing() -> String {
    format!("<?xml version='1.0'?>\n<!-- a licence -->\n{}\n", suite(&case("total", "")))
}

fn all(result: &Value, key: &str) -> Value {
    column(&result["diagnostics"], key)
}

#[test]
fn no_status_is_made_up() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("r.xml", passing()).run(&["diagnose", "r.xml"]);
    assert!(run.code == 1 && run.stdout.contains("--exit-code"));
    assert!(!run.stdout.contains("status 1") && !run.stdout.contains("<testcase"), "{}", run.stdout);
    assert_eq!(sandbox.json(&["diagnose", "r.xml"])["exit_code_assumed"], true);
    assert_eq!(all(&sandbox.json(&["diagnose", "r.xml", "--exit-code=0"]), "source"), json!([]));
    assert_eq!(all(&sandbox.json(&["diagnose", "r.xml", "--exit-code=1"]), "output"), json!([passing()]));
}

#[test]
fn a_failure_under_status_zero_is_not_ok() {
    let sandbox = Sandbox::new();
    let run = sandbox.pipe(failing(), &["diagnose", "--exit-code=0"]);
    assert!(run.code == 0 && run.stdout.contains("in spite of 1 error"));
    assert_eq!(sandbox.diagnose(failing(), &["--exit-code=0"])["ok"], false);
}

#[test]
fn a_report_that_may_hide_a_failure_is_not_ok_under_status_zero() {
    let whole = passing();
    for (report, words) in [
        (&whole[..whole.len() - 20], "cut off"),
        (r#"{"version": "2.1.0", "runs": [{"results": [{"#, "cut off"),
        ("<testsuite errors='1'><testcase name='t'/></testsuite>", "counts a failure"),
        ("<testsuite><testcase time='0'/></testsuite>", "interrupted"),
        ("<?xml version='1.0'?>\n", "is empty"),
        ("", "is empty"),
    ] {
        let run = Sandbox::new().write("r.xml", report).run(&["diagnose", "r.xml", "--exit-code=0"]);
        assert!(run.code == 0 && run.stdout.contains(words) && run.stdout.contains("in spite of 1 error"), "{report}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("job.log", "").write("coverage.xml", "<coverage/>");
    assert_eq!(all(&sandbox.json(&["diagnose", "job.log", "coverage.xml", "--exit-code=0"]), "source"), json!([]));
    assert_eq!(sandbox.write("a.sarif", "Not Found").json(&["diagnose", "a.sarif", "--exit-code=0"])["ok"], false);
    assert_eq!(sandbox.write("R.XML", "").json(&["diagnose", "R.XML", "--exit-code=0"])["ok"], false);
}

#[test]
fn a_report_with_no_case_is_no_passing_report() {
    let sandbox = Sandbox::new();
    sandbox.write("none.xml", suite("")).write("red.xml", failing()).write("skip.xml", suite(&case("t", "<skipped/>")));
    for (arguments, severities) in [
        (&["--exit-code=0"][..], json!(["warning"])),
        (&["--exit-code=1"], json!(["error"])),
        (&[], json!(["error"])),
        (&["red.xml", "--exit-code=1"], json!(["warning", "error"])),
        (&["skip.xml", "--exit-code=1"], json!(["warning", "error"])),
    ] {
        let result = sandbox.json(&[&["diagnose", "none.xml"], arguments].concat());
        assert_eq!(all(&result, "severity"), severities, "{arguments:?}");
        assert!(result["diagnostics"][0]["message"].as_str().unwrap().ends_with("has no test case"));
    }
    assert_eq!(all(&sandbox.json(&["diagnose", "none.xml", "skip.xml", "--exit-code=0"]), "source"), json!([]));
}

#[test]
fn a_packed_input_that_is_not_named_so_is_refused() {
    for packed in [&b"\x1F\x8B\x08\0\0\0"[..], b"PK\x03\x04\x14\0"] {
        let run = Sandbox::new().pipe(packed, &["diagnose", "--exit-code=0"]);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("it is packed"), "{}", run.stderr);
    }
}

#[test]
fn every_input_is_accounted_for() {
    let sandbox = Sandbox::new();
    sandbox.write("r/1.xml", failing()).write("r/2.xml", passing()).write("r/3.xml", "");
    sandbox.write("r/4.xml", "<testsuite errors='1'><testcase name='t'/></testsuite>").write("r/5.xml.gz", "no gzip");
    sandbox.write("b.log", "fatal: disk full").write("a.log", "\rprogress\n");
    let result = sandbox.json(&["diagnose", "r", "b.log", "a.log", "absent.xml", "--exit-code=7"]);
    let sources = ["r/1.xml", "r/3.xml", "r/4.xml", "r/5.xml.gz", "b.log", "a.log", "absent.xml"];
    assert_eq!((all(&result, "source"), &result["exit_code"]), (json!(sources), &json!(7)));
    assert_eq!(result["diagnostics"][4]["output"], "fatal: disk full");

    let passed = sandbox.run(&["diagnose", "r/2.xml", "absent.xml", "--exit-code=0"]);
    assert!(passed.code == 2 && passed.stdout.contains("FAILED") && passed.stderr.contains("absent.xml"));
}

#[test]
fn raw_output_prefers_the_crash_to_the_reports() {
    let report = suite(&(0..1000).map(|n| case(&format!("t{n}"), "")).collect::<String>());
    let result = Sandbox::new().diagnose(format!("{report}Crashed: Cart\n{report}"), &[]);
    assert_eq!(all(&result, "output"), json!(["Crashed: Cart\n"]));
}

#[test]
fn a_cut_off_report_keeps_its_whole_failures_and_its_end() {
    let cases: String = (0..1000).map(|n| case(&format!("t{n}"), if n == 500 { "<failure/>" } else { "" })).collect();
    let result = Sandbox::new().diagnose(format!("starting\n<testsuite name='s'>{cases}Killed\n"), &[]);
    assert_eq!(all(&result, "rule"), json!(["t500", null]));
    let output = result["diagnostics"][1]["output"].as_str().unwrap();
    assert!(output.starts_with("starting\n<testsuite") && output.ends_with("Killed\n") && output.len() <= 16 << 10);
}

#[test]
fn a_crash_is_not_lost_between_a_cut_off_report_and_its_retry() {
    let cases: String = (0..1000).map(|n| case(&format!("t{n}"), "")).collect();
    let result = Sandbox::new().diagnose(format!("<testsuite name='s'>{cases}Killed\n{}", suite(&cases)), &[]);
    assert!(result["diagnostics"][0]["output"].as_str().unwrap().ends_with("Killed\n"));
}

#[test]
fn only_a_proven_retry_is_a_warning() {
    let failed = case("twice", "<failure message='no'/>");
    let report = suite(&[&failed[..], &failed, &case("twice", ""), &case("child", "<flakyFailure/>")].concat());
    let passed = Sandbox::new().diagnose(&report, &["--exit-code=0"]);
    assert_eq!(
        json!([passed["ok"], all(&passed, "flaky"), all(&passed, "attempts")]),
        json!([true, [true, true], [2, 1]])
    );
    for flags in [&["--exit-code=1"][..], &[]] {
        assert_eq!(all(&Sandbox::new().diagnose(&report, flags), "severity"), json!(["error", "warning"]));
    }
    let sandbox = Sandbox::new();
    sandbox.write("linux.xml", failing()).write("mac.xml", passing());
    assert_eq!(sandbox.json(&["diagnose", "linux.xml", "mac.xml", "--exit-code=0"])["ok"], false);
}

#[test]
fn one_cause_does_not_bury_another() {
    let down =
        |n| case(&format!("t{n}"), &format!("<error message='refused'>at f (db.js:4:9)\nat g (t{n}.js:7:3)</error>"));
    let others = case("real_bug", "<failure message='2 != 3'/>") + &case("a", "<failure/>") + &case("b", "<failure/>");
    let sandbox = Sandbox::new();
    sandbox.write("r.xml", suite(&((0..300).map(down).collect::<String>() + &others)));
    assert_eq!(all(&sandbox.json(&["diagnose", "r.xml"]), "cause").as_array().unwrap()[298..], [1, 1, 2, 3, 4]);
    for format in ["text", "github", "markdown", "sarif"] {
        let output = sandbox.run(&["diagnose", "r.xml", "--format", format]).stdout;
        assert!(output.contains("real_bug") && output.contains("300 failures") && output.len() < 4000, "{output}");
    }
    let result = sandbox.diagnose(suite(&((0..10_100).map(down).collect::<String>() + &others)), &[]);
    assert!(all(&result, "rule").as_array().unwrap().contains(&json!("real_bug")) && result["omitted"] == 103);
}

#[test]
fn an_exception_in_a_dependency_is_one_cause_and_a_failed_check_there_is_not() {
    for (message, causes) in [
        ("OSError: refused", [1, 1]),
        ("requests.exceptions.ReadTimeout: no answer", [1, 1]),
        ("AssertionError: false is not true", [1, 2]),
        ("Error: expect(received).toBe(expected)", [1, 2]),
    ] {
        let trace = |n| format!("at f (node_modules/lib/a.js:4:9)\nat g (cart.test.js:{n}:3)");
        let failed = |n| case(&format!("t{n}"), &format!("<failure message='{message}'>{}</failure>", trace(n)));
        let result = Sandbox::new().diagnose(suite(&(failed(1) + &failed(2))), &[]);
        assert_eq!(all(&result, "cause"), json!(causes), "{message}");
    }
}

#[test]
fn text_says_a_message_once_and_folds_dependencies() {
    let frames: String = (1..9).map(|n| format!("    at run (node_modules/jest/a.js:{n}:1)\n")).collect();
    let result =
        format!("<failure message='2 != 3'>in the cart\nError: 2 != 3\n{frames}    at f (cart.js:1:1)</failure>");
    let text = Sandbox::new().pipe(suite(&case("t", &result)), &["diagnose"]).stdout;
    assert!(text.matches("2 != 3").count() == 1 && text.contains("[8 frames in dependencies]\n  |     at f"), "{text}");
}

#[test]
fn a_message_that_has_lost_its_line_ends_is_not_said_again() {
    let report = suite(&case("t", "<failure message='they differ:+ 1- 2'>Error: they differ:\n+ 1\n- 2</failure>"));
    assert_eq!(Sandbox::new().pipe(report, &["diagnose"]).stdout.matches("they differ").count(), 1);
}

#[test]
fn every_file_that_is_left_is_named() {
    let log = "a line of a log\n".repeat(2000);
    for format in ["text", "json", "github", "markdown", "sarif"] {
        let sandbox = Sandbox::new();
        let names: Vec<_> = (0..12).map(|n| format!("{n}.log")).collect();
        let mut arguments = vec!["diagnose", "--format", format];
        for name in &names {
            sandbox.write(name, log.clone() + name);
            arguments.push(name);
        }
        let output = sandbox.pipe(&log, &[&arguments[..], &["-"]].concat()).stdout;
        let left: Vec<_> = fs::read_dir(sandbox.path("tmp")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert!(left.iter().all(|name| output.contains(name.to_str().unwrap())), "{format}");
        assert!(cfg!(windows) || left.len() == if format == "json" { 13 } else { 1 }, "{format}");
    }
}
