//! Follows the structure of a report and tells a [`Visitor`] what each element is.

use super::counters::Claim;
use super::keywords::{Keywords, is_keyword};
use super::problem::{Problem, Shape};
use super::status::{Case, Children};
use super::vocabulary::{Attribute, Element, Role};
use crate::bytes::{Buffer, is_blank, whole_chars};
use crate::xml::{Fault, Handler, Name, Namespace, Policy};

/// Receives the elements of a report by their role.
pub(crate) trait Visitor {
    type Error: From<Fault> + From<Problem>;
    /// It is fed under [`Policy::Salvage`]. A constant, so that the audit carries no code for recovery.
    const SALVAGES: bool;

    /// A start tag begins. Until the next `open` or `close`, attributes belong to it.
    fn open(&mut self, role: Role) -> Result<(), Self::Error>;
    /// Whether a `property` element can make a difference to it.
    fn reads_properties(&self) -> bool {
        true
    }
    /// Returns whether to receive the value.
    fn attribute(&mut self, role: Role, attribute: Attribute) -> bool;
    fn value(&mut self, piece: &[u8]) -> Result<(), Self::Error>;
    fn value_end(&mut self, role: Role, attribute: Attribute) -> Result<(), Self::Error>;
    /// Offers a value that is at hand in one piece. Returns whether that has done the work of the three calls above.
    #[cfg_attr(for_speed, inline(always))]
    fn whole_value(&mut self, _: Role, _: Attribute, _value: &[u8]) -> Result<bool, Self::Error> {
        Ok(false)
    }
    /// The start tag, which began on `line`, is complete.
    fn opened(&mut self, role: Role, line: u64) -> Result<(), Self::Error>;
    fn wants_text(&self, role: Role) -> bool;
    fn text(&mut self, role: Role, piece: &[u8]) -> Result<(), Self::Error>;
    /// An element ends. `case` is the current or latest case.
    fn close(&mut self, role: Role, case: &Case) -> Result<(), Self::Error>;
    /// Something that strict reading would have refused.
    fn note(&mut self, problem: Problem, line: u64) -> Result<(), Self::Error>;
    /// Just before `opened`, for a container: its counters, and the URI of its namespace.
    fn container(&mut self, _claim: Claim, _namespace: &[u8], _line: u64) {}
    /// When salvaging: the innermost container will never be closed.
    fn abandon_container(&mut self) {}
}

/// The low bits of a frame are its [`Role`]; recovery uses the rest.
pub(super) const ROLE_BITS: u8 = 0xF;
const SUBJECT_BYTES: usize = 48;

pub(crate) struct Reader<'b, V> {
    pub(crate) visitor: V,
    policy: Policy,
    /// One byte for each open element.
    pub(super) frames: Buffer<'b>,
    /// The role of the innermost open element.
    pub(super) role: Option<Role>,
    /// The latest start tag.
    element: Option<Element>,
    tag_line: u64,
    tag_shape: Option<Shape>,
    /// The attribute whose value is being read, and whether the visitor wants it too.
    attribute: (Role, Attribute, bool),
    keywords: Keywords,
    pub(super) case: Case,
    /// Where a refused shape began.
    pub(crate) refusal_line: Option<u64>,
    /// The start of a foreign root's name.
    foreign_root: heapless::Vec<u8, SUBJECT_BYTES>,
    pub(crate) roots: u32,
}

impl<'b, V: Visitor> Reader<'b, V> {
    pub(crate) fn new(visitor: V, policy: Policy, frames: &'b mut [u8]) -> Self {
        Self {
            visitor,
            policy,
            frames: Buffer::new(frames),
            role: None,
            element: None,
            tag_line: 0,
            tag_shape: None,
            attribute: (Role::Other, Attribute::Name, false),
            keywords: Keywords::default(),
            case: Case::default(),
            refusal_line: None,
            foreign_root: heapless::Vec::new(),
            roots: 0,
        }
    }

    pub(crate) fn reset(&mut self) {
        self.frames.clear();
        self.role = None;
        self.refusal_line = None;
        self.roots = 0;
    }

    /// The element to name in the message for `problem`. Only a root's name comes from the input, since a stray tag
    /// deeper down may be part of a test's output.
    pub(crate) fn subject(&self, problem: Problem) -> heapless::Vec<u8, SUBJECT_BYTES> {
        let name: &[u8] = match problem {
            Problem::Shape(Shape::ForeignRoot) => &self.foreign_root,
            Problem::Shape(Shape::Misplaced | Shape::MixedNamespace) => self.element.map_or(&[], Element::name),
            Problem::Xml(Fault::CutOff | Fault::MismatchedTag | Fault::BrokenTag | Fault::RepeatedAttribute) => {
                let mut roles = self.frames.bytes().iter().rev().map(|&frame| Role::from_byte(frame & ROLE_BITS));
                let name = roles.find_map(|role| match role {
                    Role::Wrapper => Some(Element::Suites),
                    Role::Suite => Some(Element::Suite),
                    Role::Case => Some(Element::Case),
                    _ => None,
                });
                name.map_or(&[], Element::name)
            }
            _ => &[],
        };
        heapless::Vec::from_slice(name).unwrap_or_default()
    }

    /// The line of the current or latest case.
    pub(crate) fn case_line(&self) -> u64 {
        self.case.line
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn push(&mut self, role: Role) -> Result<(), V::Error> {
        self.frames.push(&[role as u8]).ok_or(Fault::ScratchFull)?;
        self.role = Some(role);
        self.visitor.open(role)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn pop(&mut self) -> Option<Role> {
        self.frames.truncate(self.frames.len().saturating_sub(1));
        core::mem::replace(&mut self.role, self.frames.last().map(|frame| Role::from_byte(frame & ROLE_BITS)))
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn close(&mut self) -> Result<(), V::Error> {
        let Some(role) = self.pop() else { return Ok(()) };
        if let (Role::Case, Some(conflict)) = (role, self.case.children.conflict()) {
            self.unusual(conflict, self.case.line)?;
        }
        self.visitor.close(role, &self.case)
    }

    /// The policy switch.
    #[cfg_attr(for_speed, inline(never))]
    fn unusual(&mut self, shape: Shape, line: u64) -> Result<(), V::Error> {
        let refused = matches!(shape, Shape::ForeignRoot | Shape::Misplaced | Shape::MixedNamespace);
        match self.policy {
            Policy::Salvage => Ok(()),
            Policy::Lenient if !refused => self.visitor.note(Problem::Shape(shape), line),
            _ => {
                self.refusal_line = Some(line);
                Err(Problem::Shape(shape).into())
            }
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn begin_attribute(&mut self, role: Role, attribute: Attribute) {
        if let (Role::Case, Attribute::Name | Attribute::Classname) = (role, attribute) {
            self.case.labelled = true;
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn look_for_name(&mut self, role: Role, attribute: Attribute, piece: &[u8]) {
        if (role, attribute) == (Role::Case, Attribute::Name) && !is_blank(piece) {
            self.case.named = true;
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn read_whole(&mut self, role: Role, attribute: Attribute, value: &[u8]) -> Result<(), V::Error> {
        self.begin_attribute(role, attribute);
        self.look_for_name(role, attribute, value);
        if is_keyword(role, attribute, &self.case) {
            self.keywords.read(attribute, value, &mut self.case);
        }
        if self.visitor.whole_value(role, attribute, value)? || !self.visitor.attribute(role, attribute) {
            return Ok(());
        }
        if !value.is_empty() {
            self.visitor.value(value)?;
        }
        self.visitor.value_end(role, attribute)
    }

    fn add_child(&mut self, child: Children) -> Result<(), V::Error> {
        self.case.children.add(child);
        // Other policies wait for the case's end, as a later child can change which conflict it is.
        match self.case.children.conflict() {
            Some(conflict) if self.policy == Policy::Strict => self.unusual(conflict, self.case.line),
            _ => Ok(()),
        }
    }
}

impl<V: Visitor> Handler for Reader<'_, V> {
    type Error = V::Error;

    const ELEMENTS: &'static [&'static [u8]] = Element::NAMES;
    const ATTRIBUTES: &'static [&'static [u8]] = Attribute::NAMES;
    const NEVER_SALVAGES: bool = !V::SALVAGES;

    #[cfg_attr(for_speed, inline(always))]
    fn start_tag(&mut self, name: Name<'_>, line: u64) -> Result<(), V::Error> {
        self.element = Element::at(name.known);
        self.tag_line = line;
        let (role, shape) = Element::place(self.element, self.role);
        self.tag_shape = shape;
        if self.role.is_none() {
            self.roots = self.roots.saturating_add(1);
            if shape == Some(Shape::ForeignRoot) {
                let start = whole_chars(name.bytes, SUBJECT_BYTES);
                self.foreign_root = heapless::Vec::from_slice(start).map_err(|_| Fault::impossible())?;
                self.unusual(Shape::ForeignRoot, line)?;
            }
        }
        if role == Role::Case {
            self.case = Case { line, ..Case::default() };
        }
        self.keywords.begin_tag();
        self.push(role)
    }

    /// Surefire and Ant write more properties than cases.
    #[cfg_attr(for_speed, inline(always))]
    fn ignores_if_empty(&self, element: u8) -> bool {
        element == Element::Property as u8 && !self.visitor.reads_properties() && self.frames.room() > 0
    }

    fn attribute(&mut self, name: Name<'_>) -> Result<bool, V::Error> {
        let (Some(role), Some(attribute)) = (self.role, Attribute::at(name.known)) else { return Ok(false) };
        self.begin_attribute(role, attribute);
        let wanted = self.visitor.attribute(role, attribute);
        self.attribute = (role, attribute, wanted);
        Ok(wanted || is_keyword(role, attribute, &self.case) || (role, attribute) == (Role::Case, Attribute::Name))
    }

    fn value(&mut self, piece: &[u8]) -> Result<(), V::Error> {
        let (role, attribute, wanted) = self.attribute;
        if is_keyword(role, attribute, &self.case) {
            self.keywords.add_piece(piece);
        }
        self.look_for_name(role, attribute, piece);
        if wanted { self.visitor.value(piece) } else { Ok(()) }
    }

    fn value_end(&mut self) -> Result<(), V::Error> {
        let (role, attribute, wanted) = self.attribute;
        if is_keyword(role, attribute, &self.case) {
            self.keywords.read_pieces(attribute, &mut self.case);
        }
        if wanted { self.visitor.value_end(role, attribute) } else { Ok(()) }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn plain_attribute(&mut self, name: Name<'_>, value: &[u8]) -> Result<(), V::Error> {
        match (self.role, Attribute::at(name.known)) {
            // Every case has these. As constants, they let the compiler fold away the visitor's choices.
            (Some(Role::Case), Some(Attribute::Name)) => self.read_whole(Role::Case, Attribute::Name, value),
            (Some(Role::Case), Some(Attribute::Classname)) => self.read_whole(Role::Case, Attribute::Classname, value),
            (Some(Role::Case), Some(Attribute::Time)) => self.read_whole(Role::Case, Attribute::Time, value),
            (Some(role), Some(attribute)) => self.read_whole(role, attribute, value),
            _ => Ok(()),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn start_tag_end(&mut self, namespace: Namespace<'_>) -> Result<(), V::Error> {
        let (Some(role), line) = (self.role, self.tag_line) else { return Ok(()) };
        if namespace.differs_from_root && self.element.is_some_and(Element::is_structural) {
            self.unusual(Shape::MixedNamespace, line)?;
        }
        if let Some(shape) = self.tag_shape {
            self.unusual(shape, line)?;
        }
        match role {
            Role::Case if !self.case.named => self.unusual(Shape::NamelessCase, line)?,
            Role::Failure if self.element == Some(Element::Error) => self.add_child(Children::ERROR)?,
            Role::Failure => self.add_child(Children::FAILURE)?,
            Role::Skip => self.add_child(self.keywords.skip())?,
            Role::Aborted => self.case.declared.add(Children::SKIPPED),
            Role::Flaky | Role::Rerun => self.case.has_retries = true,
            Role::Wrapper | Role::Suite => self.visitor.container(self.keywords.claim(), namespace.uri, line),
            _ => {}
        }
        self.visitor.opened(role, line)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn end_tag(&mut self, _: Name<'_>) -> Result<(), V::Error> {
        self.close()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn wants_text(&self) -> bool {
        self.role.is_some_and(|role| self.visitor.wants_text(role))
    }

    #[inline]
    fn text(&mut self, piece: &[u8]) -> Result<(), V::Error> {
        match self.role {
            Some(role) if self.visitor.wants_text(role) => self.visitor.text(role, piece),
            _ => Ok(()),
        }
    }

    fn flaw(&mut self, fault: Fault, line: u64) -> Result<(), V::Error> {
        self.visitor.note(Problem::Xml(fault), line)
    }
}
