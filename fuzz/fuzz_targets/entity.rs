//! A reference to any entity but the five built in is refused in text and in values, and nowhere else.
#![no_main]

use junit_collision_core::audit::Code;
use junit_collision_fuzz::Choices;
use junit_collision_fuzz::document::{Document, Site};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let choices = &mut Choices(data);
    let mut document = Document::new(choices);
    let mut name = String::from(choices.pick(&["amp", "lt", "gt", "quot", "apos", "a", "LT", "_", ":", "日本"]));
    for _ in 0..choices.below(4) {
        name += &choices.pick(&["t", "p", "1", "-", ".", "本"]).repeat(choices.pick(&[1, 2, 100]));
    }
    let (site, _) =
        document.plant(choices, &[Site::Content, Site::Value, Site::Inert], &format!("&{name};").replace("--", "-."));
    let is_refused = site != Site::Inert && !["amp", "lt", "gt", "quot", "apos"].contains(&name.as_str());
    assert_eq!(document.refusal(choices, 100), is_refused.then_some(Code::ForbiddenEntity));
});
