//! A DOCTYPE is refused wherever it is markup, and nowhere else.
#![no_main]

use junit_collision_core::audit::Code;
use junit_collision_fuzz::Choices;
use junit_collision_fuzz::document::{Document, Site};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let choices = &mut Choices(data);
    let mut document = Document::new(choices);
    let doctypes =
        ["<!DOCTYPE a>", "<!DOCTYPE", "<!DOCTYPE a SYSTEM 'b>c'>", "<!DOCTYPE a [<!ENTITY b 'c'>]>", "<!DOCTYPE\n日本"];
    let doctype = choices.pick(&doctypes);
    let (site, _) = document.plant(choices, &[Site::OutsideRoot, Site::Content, Site::Inert], doctype);
    assert_eq!(document.refusal(choices, 100), (site != Site::Inert).then_some(Code::ForbiddenDtd));
});
