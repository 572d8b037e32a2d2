use junit_collision_core::audit::{Audit, Options, Origin};
use serde_json::json;

use crate::support::{WHOLE, audit, audit_files, codes, json_of, suite, utf16};

#[test]
fn status_comes_from_children_and_then_from_attributes() {
    let cases = [
        (">", "passed"),
        ("><failure/><error/>", "error"),
        ("><skipped/><failure/>", "failure"),
        ("><error/><skipped type='todo'/>", "skipped"),
        ("><flakyFailure/><rerunError/>", "passed"),
        ("status='FAILED'>", "failure"),
        ("status='run' result='Suppressed'>", "skipped"),
        ("result='error'>", "error"),
        ("status='suppressed, or so'>", "passed"),
        ("><aborted/>", "skipped"),
        ("status='untested'>", "skipped"),
        ("result='Pending'>", "skipped"),
        ("status='failed'><aborted/>", "failure"),
        ("status='notrun'><skipped message='Required Files Missing'/>", "error"),
        ("status='notrun'><skipped message='SKIP_RETURN_CODE=77'/>", "skipped"),
        ("><skipped message='Required Files Missing'/>", "skipped"),
        ("status='disabled'><failure/>", "failure"),
    ];
    for (rest, status) in cases {
        let result = audit(Options::default(), suite(&format!("<testcase name='t' {rest}</testcase>").repeat(2)));
        assert_eq!(result["collisions"][0]["outcomes"], json!([status]), "{rest}");
    }
}

#[test]
fn unusual_shapes_get_a_note_that_strict_turns_into_a_refusal() {
    let case = "<testcase name='t'/>";
    let cases = [
        (format!("<testsuites>{case}</testsuites>"), "UNSUPPORTED_STRUCTURE"),
        (suite(&format!("<testsuites>{}</testsuites>", suite(case))), "UNSUPPORTED_STRUCTURE"),
        (suite(&format!("<skipped/>{case}")), "UNSUPPORTED_STRUCTURE"),
        (format!("<testrun>{}</testrun>", suite(case)), "UNSUPPORTED_ROOT"),
        (suite("<testcase classname='C'/>"), "MISSING_TEST_NAME"),
        (suite("<testcase name=' \u{3000}'/>"), "MISSING_TEST_NAME"),
        (suite("<testcase name='t'><failure/><error/></testcase>"), "CONFLICTING_RESULT_ELEMENTS"),
        (suite("<testcase name='t'><skipped type='todo'/><failure/></testcase>"), "CONFLICTING_RESULT_ELEMENTS"),
        (suite("<testcase name='a & b'/>"), "INVALID_XML"),
    ];
    for (xml, code) in cases {
        let (lenient, strict) = (audit(Options::default(), &xml), audit(Options::strict(), &xml));
        assert_eq!((&lenient["status"], codes(&lenient["notes"])), (&json!("clean"), vec![code]), "{xml}");
        assert_eq!(lenient["summary"]["testcases"], 1);
        assert_eq!((&strict["status"], codes(&strict["diagnostics"])), (&json!("invalid"), vec![code]), "{xml}");
    }
}

#[test]
fn refusals_say_where_and_why() {
    let cases = [
        ("", "INVALID_XML", 1, "empty file"),
        ("<testsuite>\n<testcase name='t'>\n<failure>", "INVALID_XML", 3, "cut off inside <testcase>"),
        ("<testsuite name='a' name='b'/>", "INVALID_XML", 1, "repeated attribute inside <testsuite>"),
        ("<?xml version='1.0' encoding='cp037'?>", "INVALID_XML", 1, "unsupported encoding \"cp037\""),
        ("\n<coverage/>", "UNSUPPORTED_ROOT", 2, "root is <coverage>"),
        ("<testsuite><x>\n<testcase\n/></x></testsuite>", "UNSUPPORTED_STRUCTURE", 2, "<testcase> in a place"),
        ("<testsuites><failure/></testsuites>", "UNSUPPORTED_STRUCTURE", 1, "<failure>"),
        ("<testsuite><rerunFailure/></testsuite>", "UNSUPPORTED_STRUCTURE", 1, "<rerunFailure>"),
        ("<testsuite xmlns='a'><testcase xmlns=''/></testsuite>", "MIXED_NAMESPACE", 1, "another namespace"),
        ("<testsuite>\n&x;\n<!DOCTYPE", "FORBIDDEN_ENTITY", 2, "five built in"),
        ("<!DOCTYPE x [<!ENTITY x 'y'>]>", "FORBIDDEN_DTD", 1, "DOCTYPE"),
    ];
    for (xml, code, line, words) in cases {
        let result = audit(Options::default(), xml);
        let diagnostic = &result["diagnostics"][0];
        assert_eq!((codes(&result["diagnostics"]), &diagnostic["line"]), (vec![code], &json!(line)), "{xml}");
        assert!(diagnostic["message"].as_str().unwrap().contains(words), "{diagnostic}");
    }
}

#[test]
fn namespaces_are_compared_by_uri() {
    let xml = "<a:testsuite xmlns:a='u'><testcase xmlns='u' name='t'/><b:testcase xmlns:b='u' name='t'/></a:testsuite>";
    assert_eq!(audit(Options::strict(), xml)["summary"]["collision_groups"], 1);
}

#[test]
fn each_skipped_and_failed_record_is_an_issue() {
    let result = audit(
        Options::default(),
        suite(
            "<testcase name='a'><skipped/><error/></testcase>\n<testcase classname='C' name='b'><failure/><skipped/></testcase>",
        ),
    );
    assert_eq!(
        (&result["status"], codes(&result["diagnostics"])),
        (&json!("issues"), vec!["CONFLICTING_RESULT_ELEMENTS"; 2])
    );
    let named = |index: usize| ["classname", "name", "line"].map(|key| result["diagnostics"][index][key].clone());
    assert_eq!(json!([named(0), named(1)]), json!([["", "a", 1], ["C", "b", 2]]));
}

#[test]
fn a_note_counts_its_cause_and_gives_the_first_line() {
    let notes = &audit(Options::default(), suite("\n&\n&\x01<testcase name='t'/>"))["notes"];
    assert_eq!(json!([notes[0]["line"], notes[0]["count"], notes[1]["line"], notes[1]["count"]]), json!([2, 2, 3, 1]));
}

#[test]
fn an_invalid_file_leaves_only_its_diagnostic_and_stops_a_strict_audit() {
    let good = suite("<testcase name='t'/>");
    let bad = "<testsuite><testcase name='t'><skipped/><failure/><flakyError/></testcase>&";
    let files = [("a", good.as_bytes()), ("b", bad.as_bytes()), ("c", good.as_bytes())];
    let result = audit_files(Options::default(), &files, WHOLE);
    assert_eq!((codes(&result["diagnostics"]), codes(&result["notes"])), (vec!["INVALID_XML"], vec![]));
    assert_eq!(result["files"][1], json!({"source": "b", "status": "invalid"}));
    assert_eq!(json!([result["summary"]["testcases"], result["summary"]["cases_with_retry_metadata"]]), json!([2, 0]));
    assert_eq!(audit_files(Options::strict(), &files, WHOLE)["files"].as_array().unwrap().len(), 2);
}

#[test]
fn the_set_of_reports_is_checked() {
    let verdict = |files: &[(&str, &[u8])]| {
        let result = audit_files(Options::default(), files, WHOLE);
        format!("{} {:?}", result["status"], codes(&result["diagnostics"]))
    };
    assert_eq!(verdict(&[]), r#""invalid" ["NO_REPORTS"]"#);
    assert_eq!(verdict(&[("a", b"<testsuites/>")]), r#""issues" ["EMPTY_REPORT_SET"]"#);
    // Padded, the names come in order until the last.
    for (width, repeated) in [(0, 217), (3, 0), (3, 217), (3, 299)] {
        let names: Vec<_> = (0..300).chain([repeated]).map(|n| format!("{n:0width$}")).collect();
        let files: Vec<_> = names.iter().map(|name| (name.as_str(), &b"<testsuite/>"[..])).collect();
        assert_eq!(verdict(&files), r#""invalid" ["DUPLICATE_SOURCE"]"#);
    }
}

#[test]
fn reports_can_be_optional_unreadable_or_left_unfinished() {
    let mut block = vec![0; 1 << 16];
    let mut audit = Audit::new(&mut block, Options::default()).unwrap();
    audit.report_from(Origin { source: b"foreign", optional: true, ..Origin::default() }).feed(b"<pom/>");
    audit.report_from(Origin { source: b"mixed", optional: true, ..Origin::default() }).feed(b"<testsuite/><pom/>");
    audit.report("unreadable").fail("it is gone");
    let mut short = audit.report("short");
    short.feed(b"<testsuite/>");
    short.end_early(5);
    let result = json_of(&audit.finish());
    assert_eq!(codes(&result["notes"]), ["UNSUPPORTED_ROOT"]);
    assert_eq!(codes(&result["diagnostics"]), ["UNSUPPORTED_ROOT", "INPUT_ERROR", "INVALID_XML"]);
}

#[test]
fn an_optional_file_of_another_kind_is_skipped_only_if_it_holds_no_record() {
    let cases = [
        ("<phpunit><testsuites><testsuite name='unit'/></testsuites></phpunit>", "UNSUPPORTED_ROOT", true),
        ("<!DOCTYPE report PUBLIC '-//JACOCO//DTD' 'report.dtd'><report>&own;</report>", "FORBIDDEN_DTD", true),
        (
            "<pom><!-- <testcase/> --><![CDATA[<testcase/>]]><testcases/><a b='testcase'></pom>",
            "UNSUPPORTED_ROOT",
            true,
        ),
        ("<report><testsuite><testcase name='t'/></testsuite></report>", "UNSUPPORTED_ROOT", false),
        ("make: entering <dir>\n<testsuite><testcase name='t'/></testsuite>", "UNSUPPORTED_ROOT", false),
        ("<a></b><j:testcase\n", "UNSUPPORTED_ROOT", false),
        ("<a b='<testcase name=\"t\"/>", "UNSUPPORTED_ROOT", false),
        ("<a><!-- <testcase name='t'/>", "UNSUPPORTED_ROOT", false),
        ("<!DOCTYPE testsuite><testsuite><testcase name='t'/></testsuite>", "FORBIDDEN_DTD", false),
        ("<testsuite><!DOCTYPE html></testsuite>", "FORBIDDEN_DTD", false),
    ];
    for (xml, code, is_skipped) in cases {
        for (bytes, chunk) in [(xml.into(), WHOLE), (xml.into(), 1), (utf16(&format!("\u{FEFF}{xml}"), false), 3)] {
            let mut block = vec![0; 1 << 16];
            let mut audit = Audit::new(&mut block, Options::default()).unwrap();
            audit.report("a").feed(suite("<testcase name='t'/>").as_bytes());
            let mut report = audit.report_from(Origin { source: b"b", optional: true, ..Origin::default() });
            Vec::<u8>::as_slice(&bytes).chunks(chunk).for_each(|chunk| report.feed(chunk));
            let result = json_of(&audit.finish());
            let (list, status) = if is_skipped { ("notes", "clean") } else { ("diagnostics", "invalid") };
            assert_eq!((codes(&result[list]), &result["status"]), (vec![code], &json!(status)), "{xml}");
        }
    }
}
