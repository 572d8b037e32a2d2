//! The JSON result parses and gives back the names that went in, and neither it nor the text holds a character that
//! could act on a terminal. This is what reaches serde-json-core.
#![no_main]

use junit_collision_core::audit::{Colour, Options, Scope};
use junit_collision_fuzz::Choices;
use junit_collision_fuzz::support::{WHOLE, json_of, results_in};
use serde_json::json;

fn attribute(value: &[u8]) -> Vec<u8> {
    let spell = |&byte: &u8| if b"&<'\t\n\r".contains(&byte) { format!("&#{byte};").into() } else { vec![byte] };
    value.iter().flat_map(spell).collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let choices = &mut Choices(data);
    let identity = choices.pick(&["suite-class-name", "gitlab", "testrail", "suite,hostname,file,name"]);
    let given = [(); 4].map(|()| choices.bytes());
    let [suite, classname, name, _] = given.map(attribute);
    let case = |result: &[u8]| {
        [b"<testcase classname='", &classname[..], b"' name='", &name, b"'>", result, b"</testcase>"].concat()
    };
    let xml = [
        b"<testsuite name='",
        &suite[..],
        b"'>",
        &case(b"<error/>"),
        &case(b"<skipped/><error/><flakyError/>"),
        b"</testsuite>",
    ]
    .concat();
    let [suite, classname, name, source] = given.map(String::from_utf8_lossy);

    let options = Options { identity: identity.parse().unwrap(), scope: Scope::File, ..Options::default() };
    let mut block = vec![0; 1 << 15];
    let results = results_in(&mut block, options, &[(&source, &xml), (&format!("{source}2"), choices.0)], WHOLE);
    let result = json_of(&results);
    let group =
        result["collisions"].as_array().unwrap().iter().find(|group| group["identity"]["source"] == *source).unwrap();
    let named = if identity == "suite-class-name" { &group["identity"] } else { &group["occurrences"][0] };
    assert_eq!(json!([named["suites"], named["classname"], named["name"]]), json!([[suite], classname, name]));
    assert_eq!(json!([result["diagnostics"][0]["name"], result["files"][0]["source"]]), json!([name, source]));

    let mut output = Vec::new();
    let mut sink = |piece: &[u8]| {
        output.extend_from_slice(piece);
        Ok(())
    };
    results.write_json(&mut sink).and(results.write_text(&mut sink, Colour::Off)).unwrap();
    let output = String::from_utf8(output).unwrap();
    let can_act =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    assert!(
        !output.contains(can_act)
            && !output.contains("##[")
            && !output.lines().any(|line| line.trim_start().starts_with("::"))
    );
});
