//! Walks a SARIF log as it streams past, and names the places in it that make diagnostics.
//!
//! A value of an unexpected type costs only itself, and nothing is kept that the reader does not ask for.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::log::Log;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Log,
    Version,
    Schema,
    Runs,
    Run,
    Tool,
    Driver,
    ToolName,
    Rules,
    Rule,
    RuleId,
    RuleDefaults,
    RuleLevel,
    Results,
    Result,
    RuleReference,
    ResultRuleId,
    ResultRuleIndex,
    Kind,
    Level,
    Message,
    MessageText,
    MessageStandIn,
    Locations,
    Location,
    Physical,
    Artifact,
    Uri,
    Region,
    Line,
    Column,
    Arguments,
    Argument,
    MessageId,
    Templates,
    Template,
    TemplateText,
    UriBase,
    ArtifactIndex,
    Artifacts,
    ListedArtifact,
    ListedLocation,
    ListedUri,
    Bases,
    Base,
    BaseUri,
    Other,
}

/// Stands for every key of an object that is a map.
const ANY: &str = "*";

/// Each place, and the key under which it stands in its parent. No key means an element of an array.
const PLACES: &[(Place, Option<&str>, Place)] = {
    use Place::*;
    &[
        (Log, Some("version"), Version),
        (Log, Some("$schema"), Schema),
        (Log, Some("runs"), Runs),
        (Runs, None, Run),
        (Run, Some("tool"), Tool),
        (Tool, Some("driver"), Driver),
        (Driver, Some("name"), ToolName),
        (Driver, Some("rules"), Rules),
        (Rules, None, Rule),
        (Rule, Some("id"), RuleId),
        (Rule, Some("defaultConfiguration"), RuleDefaults),
        (RuleDefaults, Some("level"), RuleLevel),
        (Run, Some("results"), Results),
        (Results, None, Result),
        (Result, Some("ruleId"), ResultRuleId),
        (Result, Some("ruleIndex"), ResultRuleIndex),
        (Result, Some("rule"), RuleReference),
        (RuleReference, Some("id"), ResultRuleId),
        (Result, Some("kind"), Kind),
        (Result, Some("level"), Level),
        (Result, Some("message"), Message),
        (Message, Some("text"), MessageText),
        (Message, Some("markdown"), MessageStandIn),
        (Message, Some("id"), MessageId),
        (Message, Some("arguments"), Arguments),
        (Arguments, None, Argument),
        (Rule, Some("messageStrings"), Templates),
        (Templates, Some(ANY), Template),
        (Template, Some("text"), TemplateText),
        (Artifact, Some("uriBaseId"), UriBase),
        (Artifact, Some("index"), ArtifactIndex),
        (Run, Some("artifacts"), Artifacts),
        (Artifacts, None, ListedArtifact),
        (ListedArtifact, Some("location"), ListedLocation),
        (ListedLocation, Some("uri"), ListedUri),
        (Run, Some("originalUriBaseIds"), Bases),
        (Bases, Some(ANY), Base),
        (Base, Some("uri"), BaseUri),
        (Result, Some("locations"), Locations),
        (Locations, None, Location),
        (Location, Some("physicalLocation"), Physical),
        (Physical, Some("artifactLocation"), Artifact),
        (Artifact, Some("uri"), Uri),
        (Physical, Some("region"), Region),
        (Region, Some("startLine"), Line),
        (Region, Some("startColumn"), Column),
    ]
};

impl Place {
    fn child(self, key: Option<&str>) -> Self {
        let is_child =
            |entry: &&(Self, Option<&str>, Self)| entry.0 == self && (entry.1 == key || entry.1 == key.and(Some(ANY)));
        if self == Self::Other { self } else { PLACES.iter().find(is_child).map_or(Self::Other, |entry| entry.2) }
    }
}

/// Reads the value at `place` into `log`.
pub struct Walk<'a, 'r> {
    pub place: Place,
    pub log: &'a mut Log<'r>,
    /// The bytes read since the last value began, which the input counts and bounds.
    pub token_bytes: &'a Cell<usize>,
}

impl<'r> Walk<'_, 'r> {
    fn to(&mut self, place: Place) -> Walk<'_, 'r> {
        Walk { place, log: self.log, token_bytes: self.token_bytes }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.token_bytes.set(0);
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(child) = map.next_key_seed(Key(self.to(self.place)))? {
            map.next_value_seed(self.to(child))?;
        }
        self.log.end_object(self.place);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let element = self.place.child(None);
        while items.next_element_seed(self.to(element))?.is_some() {}
        self.log.end_array(self.place);
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.log.text(self.place, text);
        Ok(())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.log.number(self.place, number);
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.log.number(self.place, number as u64);
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}

/// Reads a key of the object at this place, as the place of its value.
struct Key<'a, 'r>(Walk<'a, 'r>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = Place;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Place, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_, '_> {
    type Value = Place;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Place, E> {
        self.0.log.key(self.0.place, key);
        Ok(self.0.place.child(Some(key)))
    }
}
