//! How TestRail's trcli reads a report: its automation id, and the shapes that it loses.

mod property;

use property::{Property, Stated};

use super::rules::{KeyParts, Rules, Watch, has_non_ascii_under, shapes};
use crate::audit::cause::Cause;
use crate::audit::code::Code;
use crate::audit::records::Records;
use crate::audit::records::record::Record;
use crate::audit::records::store::Span;
use crate::bytes::{is_blank, trim_end, trim_start};
use crate::junit::{Attribute, Case, Role, Shape, Status};
use crate::xml::Tokenizer;

/// How Python spells an absent attribute.
const NONE: &[u8] = b"None";

shapes! {
    EmptyId: EmptyTestrailId, "a record's automation id is empty";
    NamelessCase: MissingTestName, "a <testcase> with an empty or absent name";
    NamelessSuite: UnsupportedStructure, "a top-level <testsuite> with records and no name";
    BadTime: UnsupportedStructure, "a record whose time is not a number";
    BadProperty: UnsupportedStructure, "a malformed testrail_case_field, testrail_result_field or testrail_result_step";
    NamespacedRoot: UnsupportedRoot, "the root is in a namespace";
    MultiByteEncoding: InvalidXml, "a legacy encoding with characters of several bytes";
    NotAscii: InvalidXml, "other characters than ASCII under the label utf8 or US-ASCII";
}

pub(super) struct TestRail;

impl Rules for TestRail {
    fn key<'a>(&self, record: Record<'a>) -> KeyParts<'a> {
        if let Some(id) = record.stated_key() {
            return [trim_end(trim_start(id)), b"", b"", b"", b""];
        }
        let [classname, name] = record.written_names().map(|name| name.unwrap_or(NONE));
        [trim_start(classname), b".", trim_end(name), b"", b""]
    }

    fn describe(&self, shape: u8) -> Option<(Code, &'static str)> {
        OWN_SHAPES.get(usize::from(shape)).copied()
    }

    fn loss(&self, cause: Cause) -> Option<&'static str> {
        match cause {
            Cause::Xml(_) | Cause::Consumer(_) | Cause::Shape(Shape::RunRoot) => Some("trcli rejects the file"),
            Cause::Shape(Shape::CaseOutsideSuite | Shape::NestedSuites) => Some("trcli drops such records"),
            _ => None,
        }
    }
}

/// The value that is being read.
#[derive(Clone, Copy, Default)]
enum Reading {
    #[default]
    Id,
    Time,
    PropertyName,
    PropertyValue,
}

#[derive(Default)]
pub(in crate::audit) struct Watcher {
    reading: Reading,
    id_attribute: Span,
    id_property: Span,
    /// The start of the case's `time`, without the commas that trcli removes.
    time: heapless::Vec<u8, 32>,
    property: Property,
    /// The line of the current top-level suite, if it has no name.
    nameless_suite: Option<u64>,
    /// The line of the latest start tag.
    line: u64,
}

/// Whether trcli can make a duration of `text`. Python also reads the digits of other scripts, so those pass.
fn is_time(text: &[u8]) -> bool {
    fn unsigned(text: &[u8]) -> &[u8] {
        text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text)
    }
    let is_digits = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
    let number = unsigned(text.trim_ascii());
    let mut parts = number.splitn(2, |byte| byte.eq_ignore_ascii_case(&b'e'));
    let (mantissa, exponent) = (parts.next().unwrap_or(number), parts.next().map(unsigned));
    let is_decimal = mantissa.splitn(2, |&byte| byte == b'.').all(is_digits) && mantissa.iter().any(u8::is_ascii_digit);
    let is_number = is_decimal && exponent.is_none_or(|exponent| !exponent.is_empty() && is_digits(exponent));
    is_number || text.is_empty() || !text.is_ascii() || number.eq_ignore_ascii_case(b"nan")
}

impl Watch for Watcher {
    fn open(&mut self, role: Role) {
        if role == Role::Case {
            *self = Self { nameless_suite: self.nameless_suite, ..Self::default() };
        }
    }

    fn attribute(&mut self, records: &mut Records<'_>, role: Role, attribute: Attribute) -> bool {
        self.reading = match (role, attribute) {
            (Role::Case, Attribute::AutomationId) => Reading::Id,
            (Role::Case, Attribute::Time) => Reading::Time,
            (Role::Property, Attribute::Name) => Reading::PropertyName,
            (Role::Property, Attribute::Value) => Reading::PropertyValue,
            _ => return false,
        };
        records.begin_text(None);
        true
    }

    fn value(&mut self, records: &mut Records<'_>, piece: &[u8]) -> Result<(), Cause> {
        match self.reading {
            Reading::Id => records.extend_text(piece)?,
            Reading::Time => _ = piece.iter().filter(|&&byte| byte != b',').try_for_each(|&byte| self.time.push(byte)),
            Reading::PropertyName => self.property.name(piece),
            Reading::PropertyValue => records.extend_text(self.property.value(piece))?,
        }
        Ok(())
    }

    fn value_end(&mut self, records: &mut Records<'_>) {
        match self.reading {
            Reading::Id => self.id_attribute = records.end_text(),
            Reading::PropertyValue => self.property.end_value(records.end_text()),
            Reading::Time | Reading::PropertyName => {}
        }
    }

    fn namespace(&mut self, records: &mut Records<'_>, uri: &[u8], line: u64) {
        if !uri.is_empty() {
            records.mention(Own::NamespacedRoot.cause(), line);
        }
    }

    fn opened(&mut self, records: &mut Records<'_>, role: Role, line: u64) {
        self.line = line;
        match role {
            Role::Suite if records.suites().len() == 1 => self.nameless_suite = (!records.has_name()).then_some(line),
            Role::Property => records.begin_text(None),
            _ => {}
        }
    }

    fn wants_text(&self, role: Role) -> bool {
        role == Role::Property && self.property.is_case_field()
    }

    fn text(&mut self, records: &mut Records<'_>, _: Role, piece: &[u8]) -> Result<(), Cause> {
        records.extend_text(self.property.text(piece))
    }

    fn close(&mut self, records: &mut Records<'_>, role: Role) {
        if role != Role::Property {
            return;
        }
        let (property, text) = (core::mem::take(&mut self.property), records.end_text());
        match property.stated() {
            Some(Stated::InValue(id)) => self.id_property = id,
            Some(Stated::InText) => self.id_property = text.head(trim_end(records.view().text(text)).len()),
            None if property.is_malformed() => records.count(Own::BadProperty.cause(), self.line),
            None => {}
        }
    }

    fn end_case(&mut self, records: &mut Records<'_>, case: &Case) -> Result<Status, Cause> {
        let id = if self.id_property.len() > 0 { self.id_property } else { self.id_attribute };
        if records.view().optional(id).is_some_and(is_blank) {
            return Err(Own::EmptyId.cause());
        }
        records.state_key(id);
        if let Some(line) = self.nameless_suite.take().filter(|_| records.suites().len() > 0) {
            records.count(Own::NamelessSuite.cause(), line);
        }
        if !records.has_name() {
            records.count(Own::NamelessCase.cause(), case.line);
        }
        if !is_time(&self.time) {
            records.count(Own::BadTime.cause(), case.line);
        }
        Ok(case.status())
    }

    fn end_report(&mut self, records: &mut Records<'_>, tokenizer: &Tokenizer<'_>) {
        if tokenizer.is_multi_byte_legacy() {
            records.count(Own::MultiByteEncoding.cause(), 1);
        }
        if has_non_ascii_under(tokenizer, &["utf8", "US-ASCII", "ASCII"]) {
            records.count(Own::NotAscii.cause(), 1);
        }
    }
}
