//! Nesting exactly at the limit passes, and one level more is refused. Tags that are not markup do not count.
#![no_main]

use junit_collision_core::audit::Code;
use junit_collision_fuzz::Choices;
use junit_collision_fuzz::document::{Document, Site};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let choices = &mut Choices(data);
    let mut document = Document::new(choices);
    let levels = choices.below(256);
    let nest = format!("{}<b/>{}", "<a>".repeat(levels), "</a>".repeat(levels));
    let (site, around) = document.plant(choices, &[Site::Content, Site::Inert], &nest);
    let depth = if site == Site::Content { document.depth.max(around + levels as u32 + 1) } else { document.depth };
    assert_eq!(document.refusal(choices, depth), None);
    assert_eq!(document.refusal(choices, depth - 1), Some(Code::DepthLimit));
});
