//! What a SARIF run defines once and its results refer to. It may come after them, so they are settled at its end.

use std::rc::Rc;

use foldhash::HashMap;
use junit_collision_core::diagnose::{MAX_MESSAGE_BYTES, path};
use junit_collision_core::output::{Plain, TerminalFilter};

use super::finding::Finding;
use super::uri;
use crate::output::shown::start_of;

/// A chain of bases that is longer than this is a loop.
const MAX_BASES: usize = 16;
/// What a definition takes beside its text.
const OVERHEAD_BYTES: usize = 200;

#[derive(Default)]
pub struct Rule {
    pub id: String,
    pub is_error: bool,
    /// Each with its id.
    pub templates: Vec<(String, String)>,
}

/// The tool itself, or one of its extensions.
#[derive(Default)]
pub struct Component {
    pub name: Option<Rc<str>>,
    rules: Vec<Rule>,
    index_of_id: HashMap<String, usize>,
}

impl Component {
    fn rule_named(&self, id: &str) -> Option<&Rule> {
        self.rules.get(*self.index_of_id.get(id)?)
    }
}

/// A URI, and the id of the base that it starts from.
#[derive(Default)]
pub struct Artifact {
    pub uri: Option<String>,
    pub base: String,
    /// The index of one of the run's, which stands in for the two above.
    pub listed: Option<usize>,
}

/// What a result says by reference.
#[derive(Default)]
pub struct References {
    pub rule_index: Option<usize>,
    pub extension_index: Option<usize>,
    pub extension_name: Option<String>,
    pub has_level: bool,
    pub message_id: String,
    /// Each followed by a zero.
    pub arguments: String,
    pub artifact: Artifact,
}

impl References {
    pub fn bytes(&self) -> usize {
        let optional = [&self.extension_name, &self.artifact.uri].into_iter().flatten();
        optional.chain([&self.message_id, &self.arguments, &self.artifact.base]).map(String::len).sum()
    }
}

#[derive(Default)]
pub struct Run {
    driver: Component,
    extensions: Vec<Component>,
    /// The first extension that defines each rule.
    extension_of_id: HashMap<String, usize>,
    artifacts: Vec<Artifact>,
    bases: HashMap<String, Artifact>,
    /// Once this is used up, definitions are dropped, which costs only what refers to them.
    room: usize,
}

impl Run {
    pub fn new(max_bytes: usize) -> Self {
        Self { room: max_bytes, ..Self::default() }
    }

    pub fn has_room(&mut self, bytes: usize) -> bool {
        self.room = self.room.saturating_sub(bytes + OVERHEAD_BYTES);
        self.room > 0
    }

    pub fn add_rule(&mut self, component: &mut Component, rule: Rule) {
        if self.has_room(3 * rule.id.len()) {
            component.index_of_id.insert(rule.id.clone(), component.rules.len());
            component.rules.push(rule);
        }
    }

    pub fn set_driver(&mut self, driver: Component) {
        self.driver = driver;
    }

    pub fn add_extension(&mut self, extension: Component) {
        if self.has_room(extension.name.as_deref().map_or(0, str::len)) {
            for rule in &extension.rules {
                self.extension_of_id.entry(rule.id.clone()).or_insert(self.extensions.len());
            }
            self.extensions.push(extension);
        }
    }

    pub fn add_artifact(&mut self, artifact: Artifact) {
        if self.has_room(artifact.uri.as_deref().map_or(0, str::len) + artifact.base.len()) {
            self.artifacts.push(artifact);
        }
    }

    pub fn add_base(&mut self, id: String, base: Artifact) {
        if self.has_room(id.len() + base.uri.as_deref().map_or(0, str::len) + base.base.len()) {
            self.bases.insert(id, base);
        }
    }

    /// The rule of a result, as far as the run has been read.
    pub fn rule_of(&self, finding: &Finding, references: &References) -> Option<&Rule> {
        let extension = match (references.extension_index, &references.extension_name) {
            (Some(index), _) => Some(self.extensions.get(index)?),
            (None, Some(name)) => self.extensions.iter().find(|each| each.name.as_deref() == Some(name)),
            (None, None) => None,
        };
        let component = extension.unwrap_or(&self.driver);
        let elsewhere = |id: &str| self.extensions.get(*self.extension_of_id.get(id)?)?.rule_named(id);
        let by_id = finding.rule.as_deref().and_then(|id| component.rule_named(id).or_else(|| elsewhere(id)));
        by_id.or_else(|| component.rules.get(references.rule_index?))
    }

    pub fn settle(&self, mut finding: Finding, references: &References, root: &[u8]) -> Finding {
        let rule = self.rule_of(&finding, references);
        finding.tool.clone_from(&self.driver.name);
        finding.is_error |= !references.has_level && rule.is_some_and(|rule| rule.is_error);
        finding.rule = finding.rule.or_else(|| rule.map(|rule| rule.id.clone()));

        let template = rule.and_then(|rule| rule.templates.iter().find(|(id, _)| *id == references.message_id));
        let texts = [Some(&finding.message), template.map(|(_, text)| text), Some(&references.message_id)];
        let text = texts.into_iter().flatten().find(|text| !text.trim().is_empty());
        finding.message = cleaned(&filled(text.map_or("", String::as_str), &references.arguments));

        finding.file = self.file_of(&references.artifact, root);
        finding.line = finding.line.filter(|_| finding.file.is_some());
        finding.col = finding.line.and(finding.col);
        finding
    }

    /// It takes as many of its bases as keep it inside the root. One outside is another machine's.
    fn file_of(&self, artifact: &Artifact, root: &[u8]) -> Option<String> {
        let mut link = if artifact.uri.is_some() { artifact } else { self.artifacts.get(artifact.listed?)? };
        let mut whole = link.uri.clone()?;
        let mut file = uri::to_path(&whole, root);
        for _ in 0..MAX_BASES {
            let Some(base) = self.bases.get(&link.base).filter(|_| !uri::is_absolute(&whole)) else { break };
            if let Some(start) = base.uri.as_deref().filter(|start| !start.is_empty()) {
                whole = format!("{start}{}{whole}", if start.ends_with(['/', '\\']) { "" } else { "/" });
            }
            let longer = uri::to_path(&whole, root);
            if !path::is_absolute(longer.as_bytes()) {
                file = longer;
            }
            link = base;
        }
        Some(file).filter(|file| !file.is_empty())
    }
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
    start_of(text, MAX_MESSAGE_BYTES)
}

fn cleaned(message: &str) -> String {
    let mut clean = Vec::with_capacity(message.len());
    TerminalFilter::default().feed(message.as_bytes(), |plain| match plain {
        Plain::Text(text) => clean.extend_from_slice(text),
        Plain::Redraw => clean.push(b'\n'),
    });
    if clean.trim_ascii().is_empty() {
        "the result has no message".into()
    } else {
        String::from_utf8_lossy(&clean).into()
    }
}
