use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, column, fixture, suite};

fn case(name: &str, body: &str) -> String {
    format!("<testcase classname='C' name='{name}'>{body}</testcase>")
}

/// A report in which an upper-case letter is a test that failed.
fn report(tests: &str) -> String {
    let body = |name: char| if name.is_uppercase() { "<failure message='SECRET'/>" } else { "" };
    suite(&tests.chars().map(|name| case(&name.to_lowercase().to_string(), body(name))).collect::<String>())
}

fn record_with(sandbox: &Sandbox, revision: &str, log: &str, exit_code: &str, flags: &[&str]) {
    let args = ["diagnose", "--logbook=runs", "--revision", revision, "--exit-code", exit_code];
    let run = sandbox.pipe(log, &[&args, flags].concat());
    assert_eq!(run.code.to_string(), exit_code, "{}", run.stderr);
}

fn record(sandbox: &Sandbox, revision: &str, log: &str) {
    record_with(sandbox, revision, log, if log.contains("<failure") { "1" } else { "0" }, &[]);
}

fn recorded(runs: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (revision, tests) in runs {
        record(&sandbox, revision, &report(tests));
    }
    sandbox
}

fn names(sandbox: &Sandbox, list: &str) -> Value {
    column(&sandbox.json(&["logbook", "runs"])[list], "rule")
}

fn stored(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path("runs")).unwrap()
}

fn edit_lines(sandbox: &Sandbox, edit: impl Fn(usize, &mut Value)) {
    let mut lines: Vec<Value> = stored(sandbox).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    lines.iter_mut().enumerate().for_each(|(index, line)| edit(index, line));
    sandbox.write("runs", lines.iter().map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_test_is_flaky_if_any_run_of_its_revision_passed_it() {
    let cases = [
        ("r1", report("ba"), true),
        ("r1", report("a"), true),
        ("r1", report("caD"), true),
        ("r1", report("Ab"), false),
        ("r1", report("aA"), false),
        ("r1", report("Aa"), false),
        ("r2", report("ab"), false),
        ("r1", report("b"), false),
        ("r1", suite(&case("a", "<skipped/>")), false),
        ("r1", suite(&case("a", "<aborted/>")), false),
        ("r1", report("a").replace("name='s'", "name='other'"), false),
        ("r1", report("a").replace("name='a'", "name='a' file='other.py'"), false),
        ("r1", String::new(), false),
    ];
    for (revision, log, is_flaky) in cases {
        let mut runs = [("r1", report("Ab")), (revision, log.clone())];
        for _ in 0..2 {
            let sandbox = Sandbox::new();
            runs.iter().for_each(|(revision, log)| record(&sandbox, revision, log));
            assert_eq!(names(&sandbox, "flaky"), if is_flaky { json!(["a"]) } else { json!([]) }, "{log}");
            runs.reverse();
        }
    }
}

#[test]
fn a_proven_retry_is_flaky_and_an_attempt_that_looks_passed_is_not() {
    let sandbox = Sandbox::new();
    let cases = [case("twice", "<failure/>"), case("twice", ""), case("child", "<flakyFailure message='m'/>")];
    record_with(&sandbox, "r1", &suite(&cases.concat()), "0", &[]);
    let flaky = &sandbox.json(&["logbook", "runs"])["flaky"];
    assert_eq!([column(flaky, "rule"), column(flaky, "recent")], [json!(["child", "twice"]), json!(["r", "r"])]);

    let sandbox = Sandbox::new();
    for revision in ["r1", "r1", "r2"] {
        record(&sandbox, revision, &fs::read_to_string(fixture("runners/pytest/retry.xml")).unwrap());
    }
    assert_eq!([names(&sandbox, "flaky"), names(&sandbox, "recurring")], [json!([]), json!(["test_always"])]);
}

#[test]
fn runs_compare_within_one_tool_and_platform() {
    for field in ["tool", "os", "arch"] {
        let sandbox = recorded(&[("r1", "A"), ("r1", "a")]);
        edit_lines(&sandbox, |index, line| {
            assert_eq!([&line["os"], &line["arch"]], [std::env::consts::OS, std::env::consts::ARCH]);
            line[field] = index.to_string().into();
        });
        assert_eq!(names(&sandbox, "flaky"), json!([]), "{field}");
    }
}

#[test]
fn one_title_in_two_suites_is_two_tests() {
    let sandbox = Sandbox::new();
    for (revision, cart) in [("r1", "A"), ("r1", "a"), ("r2", "a")] {
        let suites = report(cart).replace("'s'", "'cart'") + &report("A").replace("'s'", "'user'");
        record(&sandbox, revision, &format!("<testsuites name='all'>{suites}</testsuites>"));
    }
    let result = sandbox.json(&["logbook", "runs"]);
    assert_eq!(
        json!([column(&result["flaky"], "suite"), column(&result["recurring"], "suite")]),
        json!([["cart"], ["user"]])
    );
}

#[test]
fn twenty_tests_with_one_cause_are_an_outage() {
    for (count, flaky, outages) in [(19, 20, json!([])), (20, 1, json!([20]))] {
        let sandbox = Sandbox::new();
        for (common, own) in [("<error message='refused'>db.py:4</error>", "<failure message='2 != 3'/>"), ("", "")] {
            let cases: String = (0..count).map(|index| case(&index.to_string(), common)).collect();
            record(&sandbox, "r1", &suite(&(cases + &case("own", own))));
        }
        let result = sandbox.json(&["logbook", "runs"]);
        assert_eq!((result["flaky"].as_array().unwrap().len(), column(&result["outages"], "tests")), (flaky, outages));
    }
}

#[test]
fn a_recurring_test_that_passed_later_is_fixed_and_only_counted() {
    let sandbox = recorded(&[("r0", "b"), ("r1", "AB"), ("r2", "AB"), ("r3", "a"), ("r0", "b")]);
    let recurring = &sandbox.json(&["logbook", "runs"])["recurring"];
    assert_eq!([column(recurring, "rule"), column(recurring, "fixed")], [json!(["a", "b"]), json!([true, false])]);
    for format in ["--format=text", "--format=markdown"] {
        let shown = sandbox.run(&["logbook", "runs", format]).stdout;
        assert!(
            shown.contains("0 flaky, 1 recurring, 1 fixed") && shown.matches("2 revisions").count() == 1,
            "{shown}"
        );
    }
}

#[test]
fn the_worst_come_first_and_since_leaves_out_the_old() {
    let runs = [("0", "Abc"), ("0", "a"), ("1", "Bc"), ("1", "b"), ("2", "C"), ("2", "c"), ("3", "C"), ("3", "c")];
    let sandbox = recorded(&runs);
    edit_lines(&sandbox, |index, line| {
        line["time"] = (line["time"].as_u64().unwrap() - if index < 2 { 15 * 86_400 } else { 0 }).into();
    });
    assert_eq!(names(&sandbox, "flaky"), json!(["c", "a", "b"]));
    let lately = sandbox.json(&["logbook", "runs", "--since=14d"]);
    assert_eq!(
        [column(&lately["flaky"], "rule"), column(&lately["flaky"], "runs")],
        [json!(["c", "b"]), json!([5, 2])]
    );
    assert!(sandbox.run(&["logbook", "runs", "--since=14"]).stderr.contains("such as 14d"));
}

#[test]
fn files_directories_and_pipes_combine_and_a_line_counts_once() {
    let sandbox = recorded(&[("r1", "a"), ("r1", "A"), ("r1", "A")]);
    let all = stored(&sandbox);
    for (index, line) in all.lines().enumerate() {
        sandbox.write(&format!("books/{index}/runs.jsonl"), format!("\u{FEFF}{line}\r\n"));
    }
    let expected = sandbox.json(&["logbook", "runs"]);
    assert_eq!(json!([expected["runs"], column(&expected["flaky"], "failed_runs")]), json!([3, [2]]));
    for paths in [&["books"][..], &["books", "runs", "-"], &["-"], &["books/0", "-"]] {
        assert_eq!(sandbox.pipe(all.repeat(2), &[&["logbook", "--format=json"], paths].concat()).json(), expected);
    }
    #[cfg(unix)]
    assert_eq!(sandbox.pipe(&all, &["logbook", "--format=json", "/dev/stdin"]).json(), expected);

    sandbox.write("books/other.jsonl", "{}");
    let result = sandbox.json(&["logbook", "books"]);
    assert_eq!([&result["flaky"], &result["skipped"][0]["source"]], [&expected["flaky"], &json!("books/other.jsonl")]);
    assert_eq!(sandbox.run(&["logbook", "books", "lost"]).code, 2);
}

#[test]
fn a_long_pipe_is_read_whole_and_leaves_no_file() {
    let sandbox = recorded(&[("r1", "a"), ("r1", "A")]);
    let padded = stored(&sandbox).replace("\"os\"", &(" ".repeat(5 << 20) + "\"os\""));
    assert!(sandbox.pipe(padded, &["logbook", "-"]).stdout.starts_with("2 runs: 1 flaky"));
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_line_is_small_and_holds_no_message() {
    let sandbox = Sandbox::new();
    let cases: String = (0..20_000).map(|index| case(&index.to_string(), "")).collect();
    let leak = "<failure message='token=SECRET/key.py:1'>token=SECRET/key.py:1</failure>";
    record(&sandbox, "r1", &suite(&(cases + &case("leaks", leak))));
    assert!(stored(&sandbox).len() < 6 * 20_000 && !stored(&sandbox).contains("SECRET"));

    let sandbox = Sandbox::new();
    sandbox.write("t/here.py", "\n");
    let declared = "<testcase name='b' file='t/declared.py'><failure/></testcase>";
    record(&sandbox, "r1", &suite(&(case("a", "<failure>t/here.py:1</failure>") + &case("leaks", leak))));
    assert_eq!(
        column(&serde_json::from_str::<Value>(&stored(&sandbox)).unwrap()["failed"], "file"),
        json!(["t/here.py", null])
    );
    let sandbox = Sandbox::new();
    record_with(&sandbox, "r1", &suite(declared), "1", &["--root=/another/machine"]);
    assert!(stored(&sandbox).contains(r#""file":"t/declared.py""#));
}

#[test]
fn parallel_appends_lose_nothing_and_a_torn_line_costs_only_itself() {
    let sandbox = Sandbox::new();
    let big =
        suite(&((0..2000).map(|index| case(&index.to_string(), "")).collect::<String>() + &case("a", "<failure/>")));
    sandbox.write("runs", r#"{"version":2,"time":17"#);
    std::thread::scope(|scope| {
        for revision in 0..12 {
            let (sandbox, big) = (&sandbox, &big);
            scope.spawn(move || record(sandbox, &revision.to_string(), big));
        }
    });
    let result = sandbox.json(&["logbook", "runs"]);
    assert_eq!(
        json!([result["runs"], result["unreadable_lines"], column(&result["recurring"], "failed_runs")]),
        json!([12, 1, [12]])
    );
}

#[test]
fn what_is_no_logbook_is_neither_read_nor_appended_to() {
    let others =
        ["<xml/>", "{\n\"version\": 2\n}\n", r#"{"version":1}"#, r#"{"version":3,"packages":{}}"#, "[1,", "{}"];
    for content in others {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.write("runs", content).run(&["logbook", "runs"]).code, 2, "{content}");
        let run = sandbox.pipe(report("A"), &["diagnose", "--logbook=runs", "--revision=r"]);
        assert!(run.code == 2 && run.stderr.contains("cannot append") && run.stdout.contains("SECRET"), "{content}");
        assert_eq!(stored(&sandbox), content);
    }
    let sandbox = Sandbox::new();
    record(sandbox.write("runs", r#"{"version":3,"time":1}"#), "r1", &report("a"));
    assert!(sandbox.run(&["logbook", "runs"]).stderr.contains("newer release"));
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    for body in ["", "<failure/>"] {
        record(&sandbox, "r1", &suite(&case("a|`b`\\|&#10;::error::##[x]", body)));
    }
    let markdown = sandbox.run(&["logbook", "runs", "--format=markdown"]).stdout;
    assert!(markdown.contains(r"`` a\|`b`\\u007c\n::error::\u0023#[x] ``"), "{markdown}");
    assert!(sandbox.run(&["logbook", "runs"]).stdout.contains(r#""a|`b`\\|\n::error::\u0023#[x]""#));
}

#[test]
fn a_version_1_logbook_gives_the_same_tests_alone_or_mixed() {
    let sandbox = Sandbox::new();
    sandbox.write("runs", fs::read(fixture("stored/logbook-v1.jsonl")).unwrap());
    let expected = r#"4 runs: 1 flaky, 1 recurring
FLAKY: "C" / "a" in "t/a.py", tool "test"
  [                 x..] failed in 1 of 3 runs (33%), on 2027-01-02
  failed and passed on 1 revision: "r1"
RECURRING: "C" / "b" in "t/a.py", tool "test"
  [                 xxx] failed in 3 of 3 runs (100%), on 2027-01-02
  failed on 2 revisions: "r1", "r2"
"#;
    assert_eq!(sandbox.run(&["logbook", "runs"]).stdout, expected);
    record(&sandbox, "r2", &report("ab"));
    assert_eq!(sandbox.run(&["logbook", "runs"]).stdout, expected.replace("4 runs", "5 runs"));
}

#[test]
fn a_version_2_logbook_still_opens_and_has_todays_keys() {
    let sandbox = Sandbox::new();
    let sample = fs::read_to_string(fixture("stored/logbook-v2.jsonl")).unwrap();
    let expected = r#"4 runs: 3 flaky, 1 recurring, 1 outage
FLAKY: "s" / "C" / "b", tool "test" on "linux x86_64"
  [                  .x] failed in 1 of 2 runs (50%), on 2027-01-02
  failed and passed on 1 revision: "r1"
FLAKY: "s" / "C" / "c", tool "test" on "linux x86_64"
  [                  .r] failed in 1 of 2 runs (50%), on 2027-01-02
  failed and passed on 1 revision: "r2"
FLAKY: "s" / "C" / "a" in "t/a.py", tool "test" on "linux x86_64"
  [                 x..] failed in 1 of 3 runs (33%), on 2027-01-02
  failed and passed on 1 revision: "r1"
RECURRING: "s" / "C" / "d", tool "test" on "linux x86_64"
  [                  xx] failed in 2 of 2 runs (100%), on 2027-01-02
  failed on 2 revisions: "r2", "r3"
OUTAGE: 20 tests failed with one cause on 2027-01-02, tool "test" on "linux x86_64"
  on revision "r3", beginning with "C" / "o1"
"#;
    assert_eq!(sandbox.pipe(&sample, &["logbook", "-"]).stdout, expected);

    let cases = "<testcase file='t/a.py' classname='C' name='a'><failure/></testcase>".to_owned()
        + &case("b", "")
        + &case("c", "");
    record(&sandbox, "r1", &format!("<testsuites name='all'>{}</testsuites>", suite(&cases)));
    let [old, new] =
        [sample, stored(&sandbox)].map(|text| serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap());
    assert_eq!([&new["failed"][0]["key"], &new["passed"]], [&old["failed"][0]["key"], &old["passed"]]);
}

#[test]
fn a_long_first_line_is_told_by_its_start() {
    let sandbox = Sandbox::new();
    let passes: String = (0..5000).map(|index| case(&index.to_string(), "")).collect();
    for body in ["", "<failure/>"] {
        record(&sandbox, "r1", &suite(&(case("flake", body) + &passes)));
    }
    assert_eq!(names(&sandbox, "flaky"), json!(["flake"]));

    let foreign = format!("{{\"version\":2,\"time\":1,\"data\":\"{}\"}}\n", "x".repeat(30_000));
    let run = sandbox.write("runs", &foreign).pipe(report("a"), &["diagnose", "--logbook=runs", "--revision=r"]);
    assert_eq!((run.code, stored(&sandbox)), (2, foreign));
}
