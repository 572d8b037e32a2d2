//! What a SARIF run defines once and its results refer to. It may come after them, so they are settled at its end.

use std::collections::HashMap;
use std::sync::Arc;

use junit_collision_core::diagnose::{MAX_MESSAGE_BYTES, path};
use junit_collision_core::output::{Plain, TerminalFilter};

use super::Finding;

/// Definitions past this many bytes are dropped, which costs only what refers to them.
const MAX_DEFINITION_BYTES: usize = 4 << 20;

/// The first byte of a definition's key. The rest is an index, a name, or an index and a name.
#[derive(Clone, Copy)]
pub enum Kind {
    RuleId,
    RuleIndex,
    RuleLevel,
    Template,
    Artifact,
    Base,
}

/// What a result says by reference.
#[derive(Default)]
pub struct References {
    pub rule_index: Option<u64>,
    pub has_level: bool,
    pub message_id: String,
    /// Each followed by a zero.
    pub arguments: String,
    pub artifact: Option<u64>,
    pub base: String,
}

#[derive(Default)]
pub struct Run {
    pub tool: Option<Arc<str>>,
    /// How many rules and artifacts have been read, which is the index of the current one.
    pub rules: u64,
    pub artifacts: u64,
    definitions: HashMap<String, String>,
    bytes: usize,
}

fn key(kind: Kind, index: u64, name: &str) -> String {
    format!("{} {index} {name}", kind as u8)
}

impl Run {
    pub fn define(&mut self, kind: Kind, index: u64, name: &str, value: &str) {
        // With the map's own share.
        self.bytes += name.len() + value.len() + 160;
        if self.bytes <= MAX_DEFINITION_BYTES {
            self.definitions.insert(key(kind, index, name), value.into());
        }
    }

    fn get(&self, kind: Kind, index: u64, name: &str) -> Option<&str> {
        self.definitions.get(&key(kind, index, name)).map(String::as_str)
    }

    pub fn settle(&self, finding: &mut Finding, references: &References, root: &[u8]) {
        let by_id = finding.rule.as_ref().and_then(|id| self.get(Kind::RuleIndex, 0, id)?.parse().ok());
        let of_rule = |kind, name| self.get(kind, by_id.or(references.rule_index)?, name);
        finding.tool = self.tool.clone();
        finding.is_error |= !references.has_level && of_rule(Kind::RuleLevel, "") == Some("error");
        finding.rule = finding.rule.take().or(of_rule(Kind::RuleId, "").map(String::from));

        let given = String::from_utf8_lossy(&finding.message);
        let texts =
            [&given, of_rule(Kind::Template, &references.message_id).unwrap_or_default(), &references.message_id];
        let text = texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default();
        finding.message = cleaned(&filled(text, &references.arguments));

        let listed = references.artifact.and_then(|index| self.get(Kind::Artifact, index, ""));
        finding.file = finding.file.take().or(listed.map(Vec::from)).map(|uri| {
            let base = self
                .get(Kind::Base, 0, &references.base)
                .filter(|_| !uri.starts_with(b"file:") && !uri.starts_with(b"/"));
            // A base outside the root is another machine's, and the path below it says more.
            let based = base
                .map(|base| resolved(&[base.as_bytes(), &uri].concat(), root))
                .filter(|file| !path::is_absolute(file));
            based.unwrap_or_else(|| resolved(&uri, root))
        });
        finding.line = finding.line.filter(|_| finding.file.is_some());
        finding.col = finding.line.and(finding.col);
    }
}

/// The path of a URI, without `..` where it can be taken out, and relative to `root`.
fn resolved(uri: &[u8], root: &[u8]) -> Vec<u8> {
    let mut decoded = uri.to_vec();
    let len = path::decode_uri(&mut decoded);
    let mut components: Vec<&[u8]> = Vec::new();
    for component in decoded[..len].split(|&byte| byte == b'/') {
        if component != b".." || components.pop_if(|last| !matches!(*last, b"" | b"." | b"..")).is_none() {
            components.push(component);
        }
    }
    path::relative(&components.join(&b'/'), root).into()
}

/// Puts arguments in the places of `{0}`, `{1}` and so on. Text without arguments is left alone, as few tools double
/// their braces.
fn filled(text: &str, arguments: &str) -> String {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['{', '}']).filter(|_| !arguments.is_empty() && filled.len() < MAX_MESSAGE_BYTES) {
        let (brace, after) = rest[at..].split_at(1);
        let argument = after
            .split_once('}')
            .and_then(|(index, after)| Some((arguments.split_terminator('\0').nth(index.parse().ok()?)?, after)));
        let (piece, after) =
            argument.filter(|_| brace == "{").unwrap_or((brace, after.strip_prefix(brace).unwrap_or(after)));
        filled = filled + &rest[..at] + piece;
        rest = after;
    }
    capped(&(filled + rest)).into()
}

pub fn capped(text: &str) -> &str {
    (0..=MAX_MESSAGE_BYTES.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

fn cleaned(message: &str) -> Vec<u8> {
    let mut clean = Vec::new();
    TerminalFilter::default().feed(message.as_bytes(), |plain| match plain {
        Plain::Text(text) => clean.extend_from_slice(text),
        Plain::Redraw => clean.push(b'\n'),
    });
    if clean.trim_ascii().is_empty() { b"the result has no message".into() } else { clean }
}
