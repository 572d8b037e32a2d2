//! The lines of a logbook, in every version. `docs/logbook.md` describes them.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::passed;
use crate::output::json;

/// The version of the lines that are written. Every earlier one must stay readable.
pub const VERSION: u32 = 2;
/// Room for twenty million tests.
const MAX_LINE_BYTES: u64 = 128 << 20;
/// How each line that a release has written begins, but for the digit.
const START: &[u8] = br#"{"version":0,"time":"#;

/// The key of the test that `parts` name. Logbooks store keys, so their definition can never change.
#[inline(always)]
pub fn key_of<const N: usize>(parts: [&[u8]; N]) -> u64 {
    parts.into_iter().fold(0, add_part)
}

/// Out of line, so that the loop around it unrolls and its parts stay in registers.
#[inline(never)]
fn add_part(key: u64, part: &[u8]) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(xxh3_64(part))
}

#[derive(Serialize, Deserialize)]
pub struct Run<'a> {
    pub version: u32,
    pub time: u64,
    pub revision: String,
    pub tool: String,
    pub os: String,
    pub arch: String,
    /// Tells two runs with the same results from one that is read twice.
    pub id: String,
    pub failed: Vec<Failed>,
    pub outages: Vec<Outage>,
    pub passed_count: u32,
    /// Only a line that was read has it. It is too long to be made in memory first.
    #[serde(borrow, skip_serializing)]
    pub passed: Cow<'a, str>,
}

impl Run<'_> {
    /// Writes it with the keys that passed, which are in order and number `passed_count`.
    pub fn write(&self, passed: Vec<Vec<u64>>, out: &mut dyn Write) -> io::Result<()> {
        let mut fields = Vec::new();
        json::write_line(&mut fields, self)?;
        out.write_all(&fields[..fields.len() - "}\n".len()])?;
        out.write_all(br#","passed":""#)?;
        passed::encode(passed, self.passed_count, out)?;
        out.write_all(b"\"}\n")
    }

    /// Equal for copies of one line, however their JSON is spaced.
    pub fn fingerprint(&self) -> u128 {
        let parts = [&self.id, &self.revision, &self.tool, &self.os, &self.arch].map(String::as_str);
        xxh3_128_with_seed(parts.join("\0").as_bytes(), self.time)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Failed {
    #[serde(with = "hex")]
    pub key: u64,
    pub suite: String,
    pub classname: String,
    pub rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
}

/// How many tests failed with one cause, and the first of them.
#[derive(Serialize, Deserialize)]
pub struct Outage {
    pub tests: u64,
    pub classname: String,
    pub rule: String,
}

#[derive(Deserialize)]
pub struct RunV1 {
    #[serde(default)]
    pub time: u64,
    pub revision: String,
    pub tool: String,
    /// Every test that ran and is not listed has passed.
    pub complete: bool,
    /// Equal for runs of the same tests.
    pub digest: String,
    pub diagnostics: Vec<DiagnosticV1>,
}

#[derive(Deserialize)]
pub struct DiagnosticV1 {
    pub rule: Option<String>,
    pub file: Option<String>,
    /// Only a test has one.
    pub classname: Option<String>,
}

#[derive(Deserialize)]
struct Head {
    version: u32,
}

pub enum Line<'a> {
    Current(Run<'a>),
    V1(RunV1),
    Newer(u32),
    /// The start of a line, as a crash leaves it.
    Torn,
    Foreign,
}

impl<'a> Line<'a> {
    pub fn parse(text: &'a [u8]) -> Self {
        let is_cut_off = match serde_json::from_slice::<Run<'a>>(text) {
            Ok(run) if run.version == VERSION => return Self::Current(run),
            Ok(_) => false,
            Err(error) => error.is_eof(),
        };
        match serde_json::from_slice(text) {
            Ok(Head { version: 1, .. }) => serde_json::from_slice(text).map_or(Self::Foreign, Self::V1),
            Ok(Head { version, .. }) if version > VERSION => Self::Newer(version),
            _ if is_cut_off && starts_like_a_line(text) => Self::Torn,
            _ => Self::Foreign,
        }
    }
}

pub fn starts_like_a_line(text: &[u8]) -> bool {
    text.iter().zip(START).all(|(byte, &expected)| *byte == expected || (expected == b'0' && byte.is_ascii_digit()))
}

/// Splits a logbook into its lines that are not blank.
pub struct Lines<R> {
    reader: R,
    buffer: Vec<u8>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new() }
    }

    pub fn next(&mut self) -> io::Result<Option<&[u8]>> {
        loop {
            self.buffer.clear();
            match self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.buffer)? as u64 {
                0 => return Ok(None),
                MAX_LINE_BYTES => return Err(io::Error::other("it has a line of over 128 MiB")),
                _ if trimmed(&self.buffer).is_empty() => {}
                _ => return Ok(Some(trimmed(&self.buffer))),
            }
        }
    }
}

fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Many JSON tools would round a 64-bit number.
mod hex {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(key: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{key:016x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        u64::from_str_radix(<&str>::deserialize(deserializer)?, 16).map_err(D::Error::custom)
    }
}
