//! Entity and character references.

use xmlparser::XmlCharExt;

use super::Fault;
use super::name::Word;
use crate::bytes::tail;

/// What an `&` starts.
pub(super) enum Reference {
    /// More input is needed to tell.
    Incomplete,
    /// A character, and the length of its reference.
    Char(char, usize),
    /// The same for a character that XML forbids.
    Forbidden(char, usize),
    /// Nothing that can be decoded: the `&` stands for itself.
    Literal(Fault),
    /// Something that is never read.
    Refused(Fault),
}

/// The character and length of a built-in entity reference at the start of `input`.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn built_in(input: &[u8]) -> Option<(&'static [u8; 1], usize)> {
    Some(match input {
        [b'&', b'l', b't', b';', ..] => (b"<", 4),
        [b'&', b'g', b't', b';', ..] => (b">", 4),
        [b'&', b'a', b'm', b'p', b';', ..] => (b"&", 5),
        [b'&', b'q', b'u', b'o', b't', b';', ..] => (b"\"", 6),
        [b'&', b'a', b'p', b'o', b's', b';', ..] => (b"'", 6),
        _ => return None,
    })
}

/// Reads any other reference. `input` starts with `&`.
pub(super) fn read(input: &[u8], max_name: usize) -> Reference {
    let numeric = input.get(1) == Some(&b'#');
    let start = 1 + usize::from(numeric);
    let Some(word) = Word::read(tail(input, start), max_name) else { return Reference::Incomplete };
    let end = start + word.bytes.len();
    let code = numeric.then(|| code_point(word.bytes)).flatten();
    if word.bytes.len() > max_name {
        // Text may hold a word of any length after a bare ampersand.
        return code.map_or(Reference::Literal(Fault::BareAmpersand), |_| Reference::Refused(Fault::NameTooLong));
    }
    match code.map(char::from_u32) {
        _ if input.get(end) != Some(&b';') => Reference::Literal(Fault::BareAmpersand),
        Some(Some(c)) if c.is_xml_char() => Reference::Char(c, end + 1),
        Some(Some(c)) => Reference::Forbidden(c, end + 1),
        Some(None) => Reference::Literal(Fault::BadCharacterReference),
        None if !numeric && word.is_name() => Reference::Refused(Fault::Entity),
        None => Reference::Literal(Fault::BareAmpersand),
    }
}

/// The value of `123` or `x7B`, saturating.
fn code_point(word: &[u8]) -> Option<u32> {
    let (digits, radix) = word.strip_prefix(b"x").map_or((word, 10), |digits| (digits, 16));
    digits.first()?;
    digits.iter().try_fold(0_u32, |code, &digit| {
        let value = char::from(digit).to_digit(16).filter(|&value| value < radix)?;
        Some(code.saturating_mul(radix).saturating_add(value))
    })
}
