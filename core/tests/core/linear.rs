//! Input on which quadratic work would not finish. Nothing here is timed.

use junit_collision_core::audit::{Limits, Options};

use crate::support::{WHOLE, diagnosed, results_in};

fn records(xml: &str, chunk: usize) -> u32 {
    let options = Options { limits: Limits { max_identity_chars: u32::MAX, ..Limits::DEFAULT }, ..Options::default() };
    results_in(&mut vec![0; 32 << 20], options, &[("a", xml.as_bytes())], chunk).summary().unique_identities
}

#[test]
fn huge_tokens_can_come_a_byte_at_a_time() {
    let (huge, space, names) =
        ("x".repeat(150_000), " ".repeat(150_000), format!("<{}/>", "n".repeat(1024)).repeat(150));
    let xml = format!(
        "<testsuite{space}><!--{huge}--><testcase name='{huge}'><error message='{huge}'><![CDATA[{huge}]]>{names}</error{space}></testcase></testsuite>"
    );
    assert_eq!(records(&xml, 1), 1);
    assert_eq!(diagnosed(xml.as_bytes(), "", 1, |outcome| outcome.failures().count()), 1);
}

#[test]
fn identities_that_defeat_weak_hashes_are_spread() {
    // "Aa" and "BB" collide under a polynomial hash. The rest differ only in order, or in where the two parts are cut.
    let name = |n: u32, blocks: [&str; 2]| (0..16).map(|bit| blocks[(n >> bit & 1) as usize]).collect::<String>();
    let cases = (0..1 << 16).map(|n| {
        let (name, cut) = (name(n, ["ab", "ba"]), n as usize % 32);
        format!("<testcase classname='{}' name='{}'/>", &name[..cut], &name[cut..])
    });
    let polynomial = (0..1 << 16).map(|n| format!("<testcase name='{}'/>", name(n, ["Aa", "BB"])));
    assert_eq!(
        records(&format!("<testsuite>{}</testsuite>", cases.chain(polynomial).collect::<String>()), WHOLE),
        1 << 17
    );
}
