//! Several streams, retries, and the caps of a diagnosis.

use junit_collision_core::diagnose::{Diagnosis, Failure, Options, Outcome, Part, Stream, Summary, find_words};

use crate::support::{WHOLE, described};

fn case(name: &str, body: &str) -> String {
    format!("<testcase name='{name}'>{body}</testcase>\n")
}

fn failing(name: &str, message: &str) -> String {
    case(name, &format!("<failure message='{message}'/>"))
}

fn suite(cases: &str) -> String {
    format!("<testsuite name='s'>\n{cases}</testsuite>")
}

/// Reads `log` as a stream, and shows its outcome, its summary and the text outside its reports.
fn read<T>(log: &str, chunk: usize, look: impl FnOnce(Outcome<'_>, Summary, String) -> T) -> T {
    let (mut block, mut stream_block) = (vec![0; Diagnosis::block_size(100)], vec![0; Stream::BLOCK]);
    let mut diagnosis = Diagnosis::new(&mut block, Options { root: b"/ci", max_failures: 20 }).unwrap();
    diagnosis.list_flaky();
    diagnosis.reserve_for_new_messages(2);
    let mut stream = Stream::new(&mut stream_block, b"/ci").unwrap();
    let (mut text, mut pending, mut all) = (Vec::new(), Vec::new(), Vec::<u8>::new());
    for chunk in log.as_bytes().chunks(chunk) {
        diagnosis.feed_stream(&mut stream, chunk, |part| match part {
            Part::Text(piece) => {
                text.extend(pending.drain(..).chain(piece.iter().copied()));
                all.extend(piece);
            }
            Part::Open(piece) => {
                pending.extend(piece);
                all.extend(piece);
            }
            Part::Closed => pending.clear(),
        });
    }
    assert_eq!(all, log.as_bytes());
    let summary = diagnosis.end_stream(&mut stream);
    look(diagnosis.finish(), summary, String::from_utf8_lossy(&[text, pending].concat()).into())
}

/// Each failure as `name:message`, with `xN` for attempts, `~` if it is flaky and `+` if its test passed last.
fn listed(log: &str) -> String {
    let spell = |failure: Failure<'_>| {
        let attempts = if failure.attempts > 1 { format!("x{}", failure.attempts) } else { String::new() };
        let (flaky, passed) = ("~".repeat(failure.is_flaky.into()), "+".repeat(failure.passed_last.into()));
        format!("{}:{}{attempts}{flaky}{passed}", failure.name.escape_ascii(), failure.message.escape_ascii())
    };
    let [whole, cut] =
        [WHOLE, 1].map(|chunk| read(log, chunk, |outcome, _, _| outcome.failures().map(spell).collect::<Vec<_>>()));
    assert_eq!(whole, cut);
    whole.join(" ")
}

#[test]
fn equal_failures_of_one_test_in_one_report_are_attempts() {
    let (once, other) = (failing("t", "m"), failing("t", "n"));
    assert_eq!(listed(&suite(&format!("{once}{other}{once}{}", failing("u", "m")))), "t:mx2 t:n u:m");
    assert_eq!(listed(&suite(&once).repeat(2)), "t:m t:m");
    assert_eq!(listed(&suite(&format!("{once}{}", suite(&once)))), "t:m t:m");
    assert_eq!(listed(&suite(&format!("{once}{}", once.replace("'t'", "'t' file='f'")))), "t:m t:m");
    assert_eq!(listed(&suite(&case("t", "<failure message='m'/><rerunFailure/><rerunError/>"))), "t:mx3");
}

#[test]
fn a_test_passed_last_only_by_its_own_last_record_in_a_whole_report() {
    let (fails, passes) = (failing("t", "m"), case("t", ""));
    assert_eq!(listed(&suite(&format!("{fails}{passes}"))), "t:m+");
    assert_eq!(listed(&suite(&format!("{passes}{fails}"))), "t:m");
    assert_eq!(listed(&suite(&format!("{fails}{passes}{}", failing("t", "n")))), "t:m t:n");
    assert_eq!(listed(&suite(&format!("{fails}{passes}{}", case("t", "<skipped/>")))), "t:m");
    assert_eq!(listed(&format!("see <testsuite>\n{}{}", suite(&fails), suite(&passes))), "t:m");
    assert_eq!(listed(&format!("<testsuite name='s'>{fails}{passes}")), "t:m");
    let long = "n".repeat(9000);
    assert!(listed(&suite(&(failing(&format!("{long}a"), "m") + &case(&format!("{long}b"), "")))).ends_with(":m"));
}

#[test]
fn a_flaky_child_has_its_trace_but_not_its_output() {
    let child = "<flakyError><stackTrace>no\nat t/a.js:3:1</stackTrace><system-out>t/b.js:1</system-out></flakyError>";
    let log = suite(&case("t", &child.repeat(2)));
    assert_eq!(listed(&log), "t:nox2~+");
    read(&log, 5, |outcome, summary, _| {
        assert_eq!(
            outcome.failures().next().unwrap().candidates.map(|place| place.line).collect::<Vec<_>>(),
            [Some(3)]
        );
        assert_eq!(summary.failures, 0);
    });
}

#[test]
fn each_failure_element_with_a_place_of_its_own_is_listed() {
    let element = |message: &str, line: u32| format!("<failure file='a.py' line='{line}' message='{message}'/>");
    let body = [element("m", 1), element("m", 2), element("n", 2), element("n", 2), "<error message='o'/>".into()];
    assert_eq!(listed(&suite(&case("t", &body.concat()))), "t:m t:m t:n");
}

#[test]
fn neither_copies_nor_retries_crowd_out_another_error() {
    let many = |body: &str| (0..50).map(|n| case(&n.to_string(), body)).collect::<String>();
    let log =
        suite(&(many("<flakyFailure message='f'/>") + &many("<error message='down'/>") + &failing("bug", "2 != 3")));
    read(&log, WHOLE, |outcome, summary, _| {
        assert_eq!(outcome.failures().last().unwrap().name, b"bug");
        assert_eq!((outcome.omitted, outcome.omitted_flaky, summary.failures), (30, 30, 51));
    });
}

#[test]
fn the_text_outside_reports_is_the_same_however_the_log_is_cut() {
    let report = suite(&case("t", "<system-out><![CDATA[</testsuite> > x]]></system-out>"));
    let cases = [
        (format!("a <b> c{report}d"), "a <b> cd".to_owned()),
        (format!("Map<K, List<V>> a < b <c{report}"), "Map<K, List<V>> a < b <c".into()),
        (format!("<?xml version='1.0'?><!-- by x --><testsuites>{report}</testsuites>"), String::new()),
        (format!("a<testrun>{}</testrun>b<testsuite name='>'/>c", case("t", "")), "abc".into()),
        (format!("a <testsuite> here\n{report}"), "a <testsuite> here\n".into()),
        (format!("<testsuite name='cut'>\nKilled\n{report}"), format!("<testsuite name='cut'>\nKilled\n{report}")),
    ];
    for (log, outside) in cases {
        for chunk in 1..=log.len() {
            assert_eq!(read(&log, chunk, |_, _, text| text), outside, "{log} in chunks of {chunk}");
        }
    }
}

#[test]
fn a_summary_tells_of_failures_that_no_case_records() {
    let flags = |log: &str| read(log, 3, |_, summary, _| (summary.claims_failure, summary.is_interrupted));
    let claiming = |cases: &str| suite(cases).replace("'s'", "'s' errors='1'");
    assert_eq!(flags(&claiming(&case("t", ""))), (true, false));
    assert_eq!(flags(&(claiming(&failing("t", "m")) + &claiming(""))), (true, false));
    assert_eq!(flags(&claiming("<error message='m'/>")), (false, false));
    assert_eq!(flags(&suite("<testcase time='0'/>")), (false, true));
    assert_eq!(flags("a <testsuite> holds a <testcase> and a <testcase>"), (false, false));
}

#[test]
fn interleaved_streams_stay_apart() {
    let (mut block, mut blocks) = (vec![0; Diagnosis::block_size(10)], vec![0; 2 * Stream::BLOCK]);
    let mut diagnosis = Diagnosis::new(&mut block, Options::default()).unwrap();
    let mut streams: Vec<_> = blocks.chunks_mut(Stream::BLOCK).map(|block| Stream::new(block, b"").unwrap()).collect();
    streams[1].set_source(7);
    let logs = [suite(&case("passes", &" ".repeat(21))), suite(&failing("fails", "m"))];
    for at in 0..logs[0].len() {
        for (stream, log) in streams.iter_mut().zip(&logs) {
            diagnosis.feed_stream(stream, log.as_bytes().get(at..=at).unwrap_or_default(), |_| {});
        }
    }
    let failures: Vec<_> = streams.iter_mut().map(|stream| diagnosis.end_stream(stream).failures).collect();
    let found: Vec<_> = diagnosis.finish().failures().map(|failure| (failure.name, failure.source)).collect();
    assert_eq!((failures, found), (vec![0, 1], vec![(&b"fails"[..], 7)]));
}

#[test]
fn a_full_block_counts_what_it_cannot_keep() {
    let mut block = vec![0; Diagnosis::MIN_BLOCK];
    let mut diagnosis = Diagnosis::new(&mut block, Options::default()).unwrap();
    let cases: String = (0..500).map(|n| failing(&n.to_string(), &"why ".repeat(200))).collect();
    diagnosis.feed(suite(&cases).as_bytes());
    let outcome = diagnosis.finish();
    assert!(outcome.omitted > 0 && outcome.failures().all(|failure| failure.message.len() >= 300));
    assert_eq!(outcome.failures().count() as u64 + outcome.omitted, 500);
}

#[test]
fn any_mix_of_tags_and_frames_reads_the_same_however_it_is_cut() {
    let pieces = "<testsuites>|</testsuites>|<testsuite name='s' errors='1'>|<testsuite>|</testsuite>|<testrun>|</testrun>|\
        <testcase name='t'>|<testcase name='u' file='t\\a.py:3'/>|<testcase>|</testcase>|<failure>|</failure>|\
        <error message='Failed' type='a b'/>|<failure line='2' message='no...'>|<flakyFailure>|</flakyFailure>|\
        <stackTrace>|</stackTrace>|<rerunError/>|<skipped message='x'/>|<system-out>|</system-out>|<?xml a?>|<!--|-->|\
        <![CDATA[|]]>|<|>|'|\n| |no|é|at f (t/a.js:3:1)|File \"a.py\", line 2|- file: a.c|line 4|webpack:|\x1b[1m";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..1500 {
        let log: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let [whole, cut] = [WHOLE, random.usize(1..9)]
            .map(|chunk| read(&log, chunk, |outcome, summary, text| (described(outcome), summary, text)));
        assert_eq!((whole.1, &whole.2), (cut.1, &cut.2), "{log:?}");
        assert_eq!(whole.0, cut.0, "{log:?}");
    }
}

#[test]
fn words_are_found_where_a_plain_search_finds_them() {
    const WORDS: [&[u8]; 3] = [b"<ab", b"<ba<b", b"a<aaaa"];
    let mut random = fastrand::Rng::with_seed(5);
    for len in 0..400 {
        let text: Vec<u8> = (0..len).map(|_| b"<aab "[random.usize(..5)]).collect();
        let word_at = |at: usize| Some((at, WORDS.iter().position(|word| text[at..].starts_with(word))?));
        let mut found = Vec::new();
        find_words(&text, || WORDS, |at, word| found.push((at, word)));
        assert_eq!(found, (0..len).filter_map(word_at).collect::<Vec<_>>());
    }
}
