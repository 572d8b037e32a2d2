//! Tells a stack frame from a path that a message quotes, by what stands around it on its line.

use super::kind;
use super::reference::{self, Reference};
use crate::bytes::{head, tail};
use crate::diagnose::text::words::{Words, is_alarming, mentions, words};

/// How much of the line on either side of a reference is looked at.
const CONTEXT_BYTES: usize = 256;

/// How surely a mention of a file gives the place of the failure, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// It is where the test is declared.
    #[default]
    Declaration,
    /// It stands inside a sentence.
    Quoted,
    /// `path:N: text`, where the text could be that of a log.
    Logged,
    /// The same, but the text tells of a failure.
    Reported,
    Frame,
    /// A frame of the function that is named like the test.
    TestFrame,
    /// The attributes of the failure element.
    Attribute,
}

/// Python lists the outermost frame first, and a line of source under each frame.
pub(crate) fn is_outermost_first(path: &[u8]) -> bool {
    path.ends_with(b".py")
}

/// `test` is the name of the test.
pub(crate) fn standing(reference: &Reference<'_>, test: &[u8]) -> Standing {
    let before = tail(reference.before, reference.before.len().saturating_sub(CONTEXT_BYTES));
    let after = head(reference.after, CONTEXT_BYTES).trim_ascii_end();
    // Parameters follow the name of the function.
    let function = test.split(|byte| b"([".contains(byte)).next().unwrap_or(test);
    let names_test = || mentions(before, function) || mentions(after, function);
    let frame = || if names_test() { Standing::TestFrame } else { Standing::Frame };
    if is_marked_as_frame(before, after) {
        return frame();
    }
    let is_in_diff = matches!(before, [.., b'-' | b'+', b' ']) && after.is_empty();
    if is_in_diff || !words(before).all(is_ornament) {
        return Standing::Quoted;
    }
    match after.strip_prefix(b":").map(<[u8]>::trim_ascii_start) {
        Some([] | [b'(', ..] | [b'i', b'n', b' ', ..]) => frame(),
        Some(text) if is_outermost_first(reference.path) && !text.contains(&b' ') => frame(),
        Some(text) if is_alarming(text) => Standing::Reported,
        Some(_) => Standing::Logged,
        None if mentions(after, test) => Standing::Declaration,
        None => Standing::Frame,
    }
}

/// Whether `line` names the test's function by a path, as in `2: shop::tests::adds` or `shop.TestAdds(0xc0)`.
pub(crate) fn names_function(line: &[u8], test: &[u8]) -> bool {
    let call = head(line, CONTEXT_BYTES).split(|&byte| byte == b'(').next().unwrap_or(line).trim_ascii_end();
    !test.is_empty() && matches!(call.strip_suffix(test), Some([.., b'.'] | [.., b':', b':']))
}

/// The number of a frame, or a letter that marks a line.
fn is_ornament(word: &[u8]) -> bool {
    matches!(word, [b'A'..=b'Z']) || word.iter().all(u8::is_ascii_digit)
}

fn is_marked_as_frame(before: &[u8], after: &[u8]) -> bool {
    const MARKERS: Words = Words::new(&["at", "in", "from", "file"]);
    let is_bracketed = matches!((before.last(), after.first()), (Some(b'('), Some(b')')) | (Some(b'['), Some(b']')));
    // An attribute's lines arrive joined by spaces.
    if is_bracketed || before.ends_with(b"  at ") {
        return true;
    }
    let mut leading = words(before).skip_while(|word| is_ornament(word));
    let Some(first) = leading.next() else { return false };
    if MARKERS.has(first) {
        return true;
    }
    // A function or a label, as in `❯ total path` or `Location: path`, but no `TypeError: path`.
    let label = before.trim_ascii();
    let is_short = label.iter().filter(|&&byte| byte == b' ').count() <= 1
        && !label.ends_with(b"rror:")
        && !matches!(label, [.., b'"' | b'\'']);
    words(after).next().is_none() && (is_short || label.ends_with(b" #"))
}

/// Whether the line of a frame holds no more than a marker and a function beside it.
pub(crate) fn is_alone(reference: &Reference<'_>) -> bool {
    let tokens = |text| head(text, CONTEXT_BYTES).split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let names_function = words(reference.after).next() == Some(b"in") || tokens(reference.after).nth(2).is_none();
    names_function
        && (reference.before.trim_ascii_start().starts_with(b"at ") || tokens(reference.before).nth(2).is_none())
}

/// Whether the line is a frame of a trace that lists the outermost frame first.
pub(crate) fn starts_outermost_first(line: &[u8]) -> bool {
    let mut is_frame = false;
    reference::find(line, &[], |reference| {
        is_frame |=
            is_outermost_first(reference.path) && is_alone(&reference) && standing(&reference, &[]) >= Standing::Frame;
    });
    is_frame
}

pub(crate) fn is_frame(line: &[u8]) -> bool {
    let mut is_frame = line.trim_ascii_start().starts_with(b"at ");
    reference::find(line, &[], |reference| is_frame |= standing(&reference, &[]) >= Standing::Frame);
    is_frame
}

/// Whether a line of failure text is a stack frame in a dependency or a runtime.
pub fn is_dependency_frame(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let mut is_foreign = line.starts_with(b"at ") && line.windows(6).any(|word| matches!(word, b"(node:" | b" node:"));
    reference::find(line, &[], |reference| {
        is_foreign |= standing(&reference, &[]) >= Standing::Frame
            && (kind::in_dependency(reference.path) || kind::in_foreign_package(reference.function(), &[]));
    });
    is_foreign
}
