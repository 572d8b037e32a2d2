//! How GitLab reads a report: its key, its statuses, the record that it keeps, and the shapes that it loses.

use super::rules::{KeyParts, Rules, Watch, has_non_ascii_under, shapes};
use crate::audit::cause::Cause;
use crate::audit::code::Code;
use crate::audit::options::identity::Field;
use crate::audit::records::record::{Holder, Record};
use crate::audit::records::store::{NONE, Offset};
use crate::audit::records::{Label, Records};
use crate::bytes::is_blank;
use crate::junit::{Attribute, Case, Children, Role, Shape, Status};
use crate::xml::Tokenizer;

/// Stands for the job's name, which GitLab gives to a nameless suite and which a report does not hold.
const JOB: &[u8] = b"(job)";

shapes! {
    TextInContainer: UnsupportedStructure, "bare text in a <testsuite> or <testsuites>";
    TextInCase: UnsupportedStructure, "bare text in a <testcase>";
    RepeatedOutput: UnsupportedStructure, "a failed record with two <system-out> children";
    ElementInOutput: UnsupportedStructure, "an element inside a failed record's <system-out>";
    ForbiddenType: UnsupportedStructure, "a result whose type is yaml or symbol";
    RelativeNamespace: UnsupportedRoot, "a namespace whose URI is relative";
    NotAscii: InvalidXml, "other characters than ASCII under the label US-ASCII";
}

pub(super) struct GitLab;

impl Rules for GitLab {
    fn key<'a>(&self, record: Record<'a>) -> KeyParts<'a> {
        [record.parent_name().unwrap_or(JOB), b"_", record.text(Field::Classname), b"_", record.text(Field::Name)]
    }

    fn separates_outcomes(&self) -> bool {
        true
    }

    /// The last one read wins, and GitLab reads a suite's own cases before those of the suites inside it.
    fn winner(&self, records: &mut dyn Iterator<Item = Record<'_>>) -> Option<Offset> {
        let read = records.filter(|record| !record.is_in_nested_wrapper());
        Some(read.map(|record| (record.place_of(Holder::Container), record.at())).max().map_or(NONE, |last| last.1))
    }

    fn describe(&self, shape: u8) -> Option<(Code, &'static str)> {
        OWN_SHAPES.get(usize::from(shape)).copied()
    }

    fn loss(&self, cause: Cause) -> Option<&'static str> {
        const TEXT_IN_CONTAINER: Cause = Own::TextInContainer.cause();
        match cause {
            Cause::Shape(Shape::NestedSuites | Shape::RunRoot) | TEXT_IN_CONTAINER => {
                Some("GitLab drops the records in it")
            }
            Cause::Xml(_) | Cause::Consumer(_) => Some("GitLab rejects the file, and shows no test for the whole job"),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(in crate::audit) struct Watcher {
    case: CaseState,
    in_output: bool,
    /// The start of a result's `type`, or `None` while the name of a `testsuites` is read.
    result_type: Option<heapless::Vec<u8, 7>>,
    /// The line of the latest start tag.
    line: u64,
}

#[derive(Default)]
struct CaseState {
    /// GitLab takes an attribute for a child of the same name.
    attributes: Children,
    outputs: u8,
    has_element_in_output: bool,
    has_forbidden_type: bool,
}

impl Watch for Watcher {
    fn open(&mut self, role: Role) {
        self.case.has_element_in_output |= self.in_output;
        match role {
            Role::Case => self.case = CaseState::default(),
            Role::SystemOut => {
                self.case.outputs = self.case.outputs.saturating_add(1);
                self.in_output = true;
            }
            _ => {}
        }
    }

    fn attribute(&mut self, records: &mut Records<'_>, role: Role, attribute: Attribute) -> bool {
        match (role, attribute) {
            (Role::Case, Attribute::Failure) => self.case.attributes.add(Children::FAILURE),
            (Role::Case, Attribute::Error) => self.case.attributes.add(Children::ERROR),
            (Role::Case, Attribute::Skipped) => self.case.attributes.add(Children::SKIPPED),
            (Role::Failure | Role::Skip, Attribute::Type) => {
                self.result_type = Some(heapless::Vec::new());
                return true;
            }
            (Role::Wrapper, Attribute::Name) => {
                records.begin_text(Some(Label::Name));
                return true;
            }
            _ => {}
        }
        false
    }

    fn value(&mut self, records: &mut Records<'_>, piece: &[u8]) -> Result<(), Cause> {
        let Some(start) = &mut self.result_type else { return records.extend_text(piece) };
        // Neither forbidden type fills the buffer, so a value that is cut matches none.
        let _ = piece.iter().try_for_each(|&byte| start.push(byte));
        Ok(())
    }

    fn value_end(&mut self, records: &mut Records<'_>) {
        match self.result_type.take() {
            Some(word) => self.case.has_forbidden_type |= matches!(word.as_slice(), b"yaml" | b"symbol"),
            None => records.end_label(Label::Name),
        }
    }

    fn namespace(&mut self, records: &mut Records<'_>, uri: &[u8], line: u64) {
        if !uri.is_empty() && !uri.contains(&b':') {
            records.mention(Own::RelativeNamespace.cause(), line);
        }
    }

    fn opened(&mut self, _: &mut Records<'_>, _: Role, line: u64) {
        self.line = line;
    }

    fn wants_text(&self, role: Role) -> bool {
        role == Role::Case || role.is_container()
    }

    fn text(&mut self, records: &mut Records<'_>, role: Role, piece: &[u8]) -> Result<(), Cause> {
        if !is_blank(piece) {
            records.mention(if role == Role::Case { Own::TextInCase } else { Own::TextInContainer }.cause(), self.line);
        }
        Ok(())
    }

    fn close(&mut self, _: &mut Records<'_>, role: Role) {
        self.in_output &= role != Role::SystemOut;
    }

    fn end_case(&mut self, records: &mut Records<'_>, case: &Case) -> Result<Status, Cause> {
        let mut signs = case.children;
        signs.add(self.case.attributes);
        let status = if signs.has(Children::FAILURE) {
            Status::Failure
        } else if signs.has(Children::ERROR) {
            Status::Error
        } else if signs.has(Children::SKIPPED) || signs.has(Children::TODO) {
            Status::Skipped
        } else {
            Status::Passed
        };
        let shapes = [
            (Own::RepeatedOutput, status.is_failing() && self.case.outputs > 1),
            (Own::ElementInOutput, status.is_failing() && self.case.has_element_in_output),
            (Own::ForbiddenType, self.case.has_forbidden_type),
        ];
        for (shape, _) in shapes.into_iter().filter(|&(_, is_shown)| is_shown) {
            records.count(shape.cause(), case.line);
        }
        Ok(status)
    }

    fn end_report(&mut self, records: &mut Records<'_>, tokenizer: &Tokenizer<'_>) {
        if has_non_ascii_under(tokenizer, &["US-ASCII", "ASCII"]) {
            records.count(Own::NotAscii.cause(), 1);
        }
    }
}
