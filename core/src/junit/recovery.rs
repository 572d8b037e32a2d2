//! How the reader keeps its bearings in a log, where tags may be prose, damaged, or never closed.
//!
//! Only JUnit's own tags are markup, and only where they can mean something. A report that is cut off stays open, and
//! whatever follows nests inside it, so nothing is read twice.

use super::reader::{ROLE_BITS, Reader, Visitor};
use super::status::Children;
use super::vocabulary::{Element, Role};
use crate::xml::{Handler, Markup, Name, Namespace, Policy};

/// Flags of a container's frame. Text follows its start tag on the same line, as in a sentence.
const IN_SENTENCE: u8 = 0x10;
/// Its first line has ended, or it has a child.
const UNDER_WAY: u8 = 0x20;
const HAS_ATTRIBUTE: u8 = 0x40;
const HAS_CASE: u8 = 0x80;
/// Frames that a case and its child need above the last container.
const CASE_FRAMES: usize = 3;

/// A [`Reader`] for logs.
pub(crate) struct Salvager<'b, V> {
    reader: Reader<'b, V>,
    /// The innermost element, while it is one that holds only text.
    leaf: Option<Element>,
    /// The flaky child that it lies in, which is a leaf but for its trace and its output.
    holder: Option<Element>,
    /// The name that the root's end tag holds.
    root_name: &'static [u8],
    /// A case that follows a report may belong to it still, if a stray end tag closed it early.
    last_closed: Option<Role>,
    lost_report: bool,
}

fn role_of(frame: u8) -> Role {
    Role::from_byte(frame & ROLE_BITS)
}

fn is_prose(container: u8) -> bool {
    container & (IN_SENTENCE | HAS_CASE) == IN_SENTENCE
}

/// Whether an unclosed element shows that a report was cut off, and is not just a mention of its tag.
fn is_real_container(frame: u8) -> bool {
    let plausible = role_of(frame) == Role::Wrapper || frame & HAS_ATTRIBUTE != 0;
    role_of(frame).is_container() && (frame & HAS_CASE != 0 || (plausible && frame & IN_SENTENCE == 0))
}

impl<'b, V: Visitor> Salvager<'b, V> {
    pub(crate) fn new(visitor: V, frames: &'b mut [u8]) -> Self {
        let reader = Reader::new(visitor, Policy::Salvage, frames);
        Self { reader, leaf: None, holder: None, root_name: &[], last_closed: None, lost_report: false }
    }

    pub(crate) fn visitor(&mut self) -> &mut V {
        &mut self.reader.visitor
    }

    /// Gives up on everything that is open, and returns whether some report of this stream lacks its end tag.
    pub(crate) fn end_stream(&mut self) -> bool {
        self.abandon_all();
        core::mem::take(&mut self.lost_report)
    }

    /// Whether a container is open that is more than a mention in a sentence.
    pub(crate) fn is_in_report(&self) -> bool {
        self.reader.role.is_some() && !self.reader.frames.bytes().first().is_some_and(|&root| is_prose(root))
    }

    /// Once the root has a child, only a tag with this in its name can end it.
    pub(crate) fn root_name(&self) -> Option<&'static [u8]> {
        self.reader.frames.bytes().first().filter(|&frame| frame & HAS_CASE != 0 || self.reader.frames.len() > 1)?;
        Some(self.root_name)
    }

    fn abandon_all(&mut self) {
        self.lost_report |= self.reader.frames.bytes().iter().any(|&frame| is_real_container(frame));
        self.leaf = None;
        self.holder = None;
        self.last_closed = None;
        while let Some(role) = self.reader.pop() {
            if role.is_container() {
                self.reader.visitor.abandon_container();
            }
        }
    }

    fn in_container(&self) -> bool {
        self.reader.role.is_some_and(Role::is_container)
    }

    fn in_prose(&self) -> bool {
        let container = self.reader.frames.bytes().iter().rfind(|&&frame| role_of(frame).is_container());
        container.is_some_and(|&frame| is_prose(frame))
    }

    fn in_leaf(&self) -> bool {
        self.reader.role.is_some_and(|role| !role.is_container() && role != Role::Case)
    }

    fn flag_container(&mut self, flags: u8) {
        if let (true, Some(frame)) = (self.in_container(), self.reader.frames.bytes_mut().last_mut()) {
            *frame |= flags;
        }
    }

    /// Prose mentions bare tags, so it takes an attribute to show that a tag is real.
    #[cfg_attr(for_speed, inline(always))]
    fn note_attribute(&mut self, name: Name<'_>) {
        match (self.reader.role, self.reader.frames.bytes_mut()) {
            _ if name.known.is_none() => {}
            (Some(Role::Case), [.., container, _]) => *container |= HAS_CASE,
            _ => self.flag_container(HAS_ATTRIBUTE),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn may_be_prose(&self) -> bool {
        self.in_container() && self.reader.frames.last().is_some_and(|frame| frame & UNDER_WAY == 0)
    }

    fn look_for_prose(&mut self, piece: &[u8]) {
        match piece.iter().find(|&&byte| !matches!(byte, b' ' | b'\t')) {
            // An escape may end the colour of the line, and a `<` may be a tag that was cut off.
            Some(b'\n' | 0x1B | b'<') => self.flag_container(UNDER_WAY),
            Some(_) => self.flag_container(UNDER_WAY | IN_SENTENCE),
            None => {}
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn is_report_markup(&self, markup: Markup) -> bool {
        let element = |index| Element::at(Some(index));
        match markup {
            Markup::Section => self.reader.role.is_some() && !self.in_prose(),
            Markup::StartTagInValue(index) => {
                matches!(element(index), Some(Element::Suites | Element::Suite | Element::Case))
            }
            Markup::StartTag(index) => match element(index) {
                Some(Element::Suites | Element::Suite) => true,
                Some(Element::Case) => self.reader.role.is_some() || self.last_closed.is_some(),
                Some(Element::Run) => !self.is_in_report(),
                Some(Element::StackTrace | Element::SystemOut | Element::SystemErr)
                    if self.reader.role == Some(Role::Flaky) =>
                {
                    true
                }
                Some(Element::StackTrace) | None => false,
                Some(_) => self.reader.role.is_some() && !self.in_leaf() && !self.in_prose(),
            },
            Markup::EndTag(index) if self.in_leaf() => {
                [self.leaf, self.holder, Some(Element::Case)].contains(&element(index))
            }
            Markup::EndTag(_) => self.reader.role.is_some(),
        }
    }

    /// Closes or drops whatever cannot hold the element whose start tag has begun.
    fn make_place(&mut self, element: Option<Element>) -> Result<(), V::Error> {
        let is_container = matches!(element, Some(Element::Suites | Element::Suite | Element::Run));
        if (is_container || element == Some(Element::Case)) && !self.in_container() {
            self.close_case()?;
        }
        // A bare `<testsuite>` at the end of a sentence must not become the root of the reports after it.
        if is_container
            && (self.in_prose() || matches!(self.reader.frames.bytes(), [root] if !is_real_container(*root)))
        {
            self.drop_container();
        }
        if is_container && self.reader.frames.room() <= CASE_FRAMES {
            self.abandon_all();
        }
        if self.reader.role.is_none() {
            let root = if element == Some(Element::Run) { Element::Run } else { Element::Suite };
            self.root_name = root.name();
        }
        if element == Some(Element::Case) && self.reader.role.is_none() {
            // It stands in for the container that was closed early.
            self.reader.push(self.last_closed.unwrap_or(Role::Suite))?;
            self.flag_container(IN_SENTENCE);
        }
        self.flag_container(UNDER_WAY);
        self.holder = self.leaf.filter(|_| self.reader.role == Some(Role::Flaky));
        self.leaf = element;
        Ok(())
    }

    fn close_case(&mut self) -> Result<(), V::Error> {
        while self.reader.role.is_some() && !self.in_container() {
            if self.in_prose() {
                self.reader.pop();
            } else {
                self.reader.close()?;
            }
        }
        Ok(())
    }

    fn drop_container(&mut self) {
        self.reader.pop();
        self.reader.visitor.abandon_container();
    }

    fn abandon_start_tag(&mut self) {
        if self.in_container() {
            self.lost_report |= self.reader.frames.last().is_some_and(|frame| frame & HAS_ATTRIBUTE != 0);
            self.drop_container();
        } else {
            if self.reader.role == Some(Role::Failure) {
                // The case has failed, however damaged its result is.
                self.reader.case.children.add(Children::FAILURE);
            }
            self.reader.pop();
            self.leaf = self.holder.take();
        }
    }

    fn close_leaf(&mut self, element: Option<Element>) -> Result<(), V::Error> {
        self.leaf = self.holder.take();
        self.reader.close()?;
        if element == self.leaf { self.reader.close() } else { Ok(()) }
    }

    fn close_up_to(&mut self, element: Option<Element>) -> Result<(), V::Error> {
        let is_run = self.root_name == Element::Run.name();
        let wanted = match element {
            Some(Element::Suites) => Role::Wrapper,
            Some(Element::Run) if is_run => Role::Wrapper,
            Some(Element::Suite) => Role::Suite,
            _ if self.in_container() => {
                // A container with no case yet, before the end of a case or result, was a stray tag in its text.
                if self.reader.frames.len() > 1 && self.reader.frames.last().is_some_and(|frame| frame & HAS_CASE == 0)
                {
                    self.drop_container();
                }
                return Ok(());
            }
            Some(Element::Case) => return self.close_case(),
            _ => return if self.in_leaf() { self.close_leaf(element) } else { Ok(()) },
        };
        // Only the root can be a `testrun`, and its role is that of `testsuites` too.
        let is_ended = |(index, &frame): (usize, &u8)| {
            role_of(frame) == wanted && (is_run && index == 0) == (element == Some(Element::Run))
        };
        let Some(index) = self.reader.frames.bytes().iter().enumerate().rposition(is_ended) else {
            return Ok(());
        };
        while self.reader.frames.len() > index {
            self.reader.close()?;
        }
        self.last_closed = Some(wanted);
        Ok(())
    }
}

impl<V: Visitor> Handler for Salvager<'_, V> {
    type Error = V::Error;

    const ELEMENTS: &'static [&'static [u8]] = Reader::<V>::ELEMENTS;
    const ATTRIBUTES: &'static [&'static [u8]] = Reader::<V>::ATTRIBUTES;

    #[cfg_attr(for_speed, inline(always))]
    fn start_tag(&mut self, name: Name<'_>, line: u64) -> Result<(), V::Error> {
        let element = Element::at(name.known);
        self.make_place(element)?;
        // A suite's output may explain its own failure.
        let is_suite_output = matches!(element, Some(Element::SystemOut | Element::SystemErr)) && self.in_container();
        self.reader.start_tag(name, line)?;
        if is_suite_output {
            self.reader.pop();
            self.reader.push(Role::SystemOut)?;
        }
        Ok(())
    }

    fn attribute(&mut self, name: Name<'_>) -> Result<bool, V::Error> {
        self.note_attribute(name);
        self.reader.attribute(name)
    }

    fn value(&mut self, piece: &[u8]) -> Result<(), V::Error> {
        self.reader.value(piece)
    }

    fn value_end(&mut self) -> Result<(), V::Error> {
        self.reader.value_end()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn plain_attribute(&mut self, name: Name<'_>, value: &[u8]) -> Result<(), V::Error> {
        self.note_attribute(name);
        self.reader.plain_attribute(name, value)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn start_tag_end(&mut self, namespace: Namespace<'_>) -> Result<(), V::Error> {
        self.reader.start_tag_end(namespace)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn end_tag(&mut self, name: Name<'_>) -> Result<(), V::Error> {
        self.close_up_to(Element::at(name.known))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn wants_text(&self) -> bool {
        self.reader.wants_text() || self.may_be_prose()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn text(&mut self, piece: &[u8]) -> Result<(), V::Error> {
        if self.may_be_prose() {
            self.look_for_prose(piece);
        }
        self.reader.text(piece)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn is_markup(&self, markup: Markup) -> bool {
        self.is_report_markup(markup)
    }

    fn start_tag_abandoned(&mut self) {
        self.abandon_start_tag();
    }
}
