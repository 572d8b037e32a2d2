//! What a CI system or a task runner has put before a line.
//!
//! A prefix's name is its text without colours, with one blank for each run of them, and with [`TIME`] for each
//! timestamp. Lines whose prefixes have one name are one stream.

/// The longest prefix.
pub const MAX_BYTES: usize = 400;
const TIME: u8 = 0;
const ESCAPE: u8 = 0x1B;

/// Spells the name of a line's start, piece by piece.
pub struct Speller<'a> {
    line: &'a [u8],
    at: usize,
    /// Whether a number here would be part of a word, as in `api-1`.
    is_in_word: bool,
}

impl<'a> Speller<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        Self { line: &line[..line.len().min(MAX_BYTES)], at: 0, is_in_word: false }
    }

    /// How much of the line has been spelled.
    pub fn len(&self) -> usize {
        self.at
    }

    /// Adds the next byte of the name, and returns whether there was one.
    pub fn spell(&mut self, name: &mut Vec<u8>) -> bool {
        loop {
            let rest = &self.line[self.at..];
            let (len, byte) = match rest {
                [] => return false,
                [ESCAPE, b'[', after @ ..] => (3 + after.iter().take_while(|byte| **byte < b'@').count(), None),
                // The blank that ended a name may only have been the first line's indentation.
                [b'<' | b'}', ..] if name.last().is_some_and(|&last| last != b' ') => (0, Some(b' ')),
                // Numbers are padded, as in `[  12.345]`.
                [blank, ..] if blank.is_ascii_whitespace() => {
                    (1, name.last().is_some_and(|last| !b" [(".contains(last)).then_some(b' '))
                }
                [b'0'..=b'9', ..] if !self.is_in_word => time(rest).map_or((1, Some(rest[0])), |len| (len, Some(TIME))),
                [byte, ..] => (1, Some(*byte)),
            };
            // The line's end counts as a blank, but stays with the line.
            if rest[0] == b'\n' || rest[0] == b'\r' && rest.get(1) == Some(&b'\n') {
                self.line = &self.line[..self.at];
            }
            self.at = self.line.len().min(self.at + len);
            self.is_in_word = byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
            if let Some(byte) = byte {
                name.push(byte);
                return true;
            }
        }
    }
}

pub fn name_of(prefix: &[u8]) -> Vec<u8> {
    let (mut speller, mut name) = (Speller::new(prefix), Vec::new());
    while speller.spell(&mut name) {}
    name
}

/// The words that both names begin with.
pub fn shared<'a>(name: &'a [u8], other: &[u8]) -> &'a [u8] {
    let len = name.iter().zip(other).take_while(|(a, b)| a == b).count();
    if len == name.len() { name } else { &name[..memchr::memrchr(b' ', &name[..len]).map_or(0, |blank| blank + 1)] }
}

/// The length of the time of day, date, or count of seconds that `text` starts with.
fn time(text: &[u8]) -> Option<usize> {
    let (mut len, mut digits, mut colons, mut dots, mut dashes) = (0, 0, 0, 0, 0);
    loop {
        let run = text[len..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        digits += run;
        len += run;
        match text[len..] {
            [b':', b'0'..=b'9', ..] => colons += 1,
            [b'.' | b',', b'0'..=b'9', ..] => dots += 1,
            [b'-' | b'/', b'0'..=b'9', ..] => dashes += 1,
            [b'T' | b'+', b'0'..=b'9', ..] => {}
            _ => break,
        }
        len += 1;
    }
    let unit = match &text[len..] {
        [b'Z' | b's', ..] => 1,
        [b'm', b's', ..] => 2,
        _ => 0,
    };
    let is_duration = unit > 0 && text[len] != b'Z' && !text.get(len + unit).is_some_and(u8::is_ascii_alphanumeric);
    let is_time = match (colons, dots, dashes) {
        // An address, or a version.
        (_, 2.., _) => false,
        (1.., ..) | (_, _, 2..) => true,
        // `3.11` names a job, and `12.34` is a time.
        (_, 1, 0) => digits >= 4,
        _ => digits >= 10,
    };
    (is_time || is_duration).then_some(len + unit)
}
