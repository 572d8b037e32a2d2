//! Follows a JSON object from one of its keys on, until it or an object inside it proves to be a SARIF log.

use json_event_parser::{JsonEvent, LowLevelJsonParser};

use super::finding::{Findings, Settings};
use super::log::Log;
use super::schema::Place;

const MAX_DEPTH: usize = 128;

pub enum Step {
    /// The rest of the input is the start of a token, or nothing.
    NeedsMore,
    /// The object has ended, and is none.
    Ended,
    /// What follows is not JSON. It starts with a token of this length.
    Broken(usize),
    Log(Box<Findings>),
}

/// An open object or array.
struct Frame {
    place: Place,
    /// Whether its `version` is 2.x, if it has one.
    is_version_2: Option<bool>,
    has_sarif_schema: bool,
    is_array: bool,
}

impl Frame {
    fn says_sarif(&self) -> bool {
        self.is_version_2.unwrap_or(self.has_sarif_schema)
    }
}

/// What the next value is.
#[derive(Clone, Copy)]
enum Next {
    Version,
    Schema,
    At(Place),
}

pub struct Candidate<'a> {
    settings: Settings<'a>,
    parser: LowLevelJsonParser,
    frames: Vec<Frame>,
    next: Next,
    /// The latest `runs`, with the index of the frame that has it.
    log: Option<(usize, Box<Log<'a>>)>,
}

impl<'a> Candidate<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        let parser = LowLevelJsonParser::new().with_max_stack_size(MAX_DEPTH);
        let mut candidate = Self { settings, parser, frames: Vec::new(), next: Next::At(Place::Other), log: None };
        candidate.read(b"{");
        candidate
    }

    /// If it broke off here, results would be lost.
    pub fn is_surely_a_log(&self) -> bool {
        let may_be_version_2 = |owner: &Frame| owner.is_version_2 != Some(false);
        self.log
            .as_ref()
            .is_some_and(|(owner, log)| log.has_run() && self.frames.get(*owner).is_some_and(may_be_version_2))
    }

    /// Returns how many bytes it took, and why it stopped.
    pub fn read(&mut self, json: &[u8]) -> (usize, Step) {
        let mut at = 0;
        loop {
            let parsed = self.parser.parse_next(&json[at..], false);
            let event = match parsed.event {
                Some(Ok(event)) => event,
                Some(Err(_)) => return (at, Step::Broken(parsed.consumed_bytes)),
                None => return (at + parsed.consumed_bytes, Step::NeedsMore),
            };
            at += parsed.consumed_bytes;
            if let Some(step) = self.take(&event) {
                return (at, step);
            }
        }
    }

    fn take(&mut self, event: &JsonEvent<'_>) -> Option<Step> {
        let next = match self.frames.last() {
            Some(frame) if frame.is_array => Next::At(frame.place.element()),
            _ => self.next,
        };
        match (event, next, self.frames.last_mut(), &mut self.log) {
            (JsonEvent::StartObject, ..) => self.open(next, false),
            (JsonEvent::StartArray, ..) => self.open(next, true),
            (JsonEvent::EndObject | JsonEvent::EndArray, ..) => return self.close(),
            (JsonEvent::ObjectKey(key), ..) => self.key(key),
            (JsonEvent::String(version), Next::Version, Some(frame), _) => {
                frame.is_version_2 = Some(version.starts_with("2."));
            }
            (JsonEvent::String(schema), Next::Schema, Some(frame), _) => {
                let schema = schema.to_ascii_lowercase();
                frame.has_sarif_schema = schema.contains("sarif") && !schema.contains("1.0.0");
            }
            (JsonEvent::String(text), Next::At(place), _, Some((_, log))) => log.text(place, text),
            (JsonEvent::Number(number), Next::At(place), _, Some((_, log))) => log.number(place, number),
            (JsonEvent::Boolean(value), Next::At(place), _, Some((_, log))) => log.boolean(place, *value),
            _ => {}
        }
        None
    }

    fn key(&mut self, key: &str) {
        let place = self.frames.last().map_or(Place::Other, |frame| frame.place.member(key));
        let is_in_log = self.frames.last().is_some_and(Frame::says_sarif);
        self.next = match (key, &mut self.log) {
            (_, Some((_, log))) if place != Place::Other => {
                log.key(place, key);
                Next::At(place)
            }
            ("version", _) => Next::Version,
            ("$schema", _) => Next::Schema,
            ("runs", log) if is_in_log || !log.as_ref().is_some_and(|(_, log)| log.has_run()) => Next::At(Place::Runs),
            _ => Next::At(Place::Other),
        };
    }

    fn open(&mut self, next: Next, is_array: bool) {
        let place = if let Next::At(place) = next { place } else { Place::Other };
        if place == Place::Runs && is_array {
            // Whatever is around it was not a log after all.
            self.frames.iter_mut().for_each(|frame| frame.place = Place::Other);
            self.log = Some((self.frames.len().saturating_sub(1), Box::new(Log::new(self.settings))));
        }
        self.frames.push(Frame { place, is_version_2: None, has_sarif_schema: false, is_array });
    }

    fn close(&mut self) -> Option<Step> {
        let frame = self.frames.pop()?;
        if let Some((_, log)) = self.log.take_if(|(owner, _)| *owner == self.frames.len())
            && frame.says_sarif()
        {
            return Some(Step::Log(log.into_findings().into()));
        }
        if let Some((_, log)) = self.log.as_mut().filter(|_| !frame.is_array) {
            log.end_object(frame.place);
        }
        self.frames.is_empty().then_some(Step::Ended)
    }
}
