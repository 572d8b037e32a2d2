//! Turns what the reader finds in a log into failures.

use super::excerpt::{Excerpt, Lines};
use super::failures::{Failure, FailureList};
use super::locator::{Channel, Locator};
use super::subject::{Place, Subject};
use super::suites::Suites;
use super::{
    MAX_DETAIL_BYTES, MAX_MESSAGE_BYTES, MAX_NAME_BYTES, MAX_PATH_BYTES, OnTest, Options, Outcome, Test, path,
    reference,
};
use crate::bytes::{carve, trim_end, whole_chars};
use crate::junit::{Attribute, Case, Problem, Role, Status, Visitor};
use crate::xml::Fault;

const PLACEHOLDER: &[u8] = b"the test failed without a message";
const LINE_BYTES: usize = 2048;

/// The gatherer never fails; this exists because the reader could.
pub(super) struct Stopped;

impl From<Fault> for Stopped {
    fn from(_: Fault) -> Self {
        Self
    }
}

impl From<Problem> for Stopped {
    fn from(_: Problem) -> Self {
        Self
    }
}

/// The starts of the texts that a message can come from.
struct Texts<'b> {
    message: Excerpt<'b>,
    text: Excerpt<'b>,
    output: Excerpt<'b>,
    /// An earlier result of this case has said something, and keeps the word.
    frozen: bool,
}

impl Texts<'_> {
    fn has_result_text(&self) -> bool {
        !self.message.is_empty() || !self.text.is_empty()
    }
}

pub(super) struct Gatherer<'b> {
    root: Excerpt<'b>,
    suites: Suites<'b>,
    subject: Subject<'b>,
    texts: Texts<'b>,
    lines: Lines<'b>,
    locator: Locator<'b>,
    list: FailureList<'b>,
    attribute: (Role, Attribute),
    digits: Excerpt<'b>,
    /// The case has a result or a status, so references in its output may be needed.
    may_have_failed: bool,
    has_report: bool,
    omitted: u64,
    tests_run: u64,
    pub(super) on_test: Option<OnTest<'b>>,
}

impl<'b> Gatherer<'b> {
    pub(super) fn new(mut block: &'b mut [u8], options: Options<'_>) -> Self {
        let (suites, lines) =
            (Suites::new(carve(&mut block, Suites::BYTES)), Lines::new(carve(&mut block, LINE_BYTES)));
        let mut excerpt = |len| Excerpt::new(carve(&mut block, len + Excerpt::SLACK));
        let [own, result] = [(); 2].map(|()| Place { file: excerpt(MAX_PATH_BYTES), line: None, col: None });
        let subject = Subject { name: excerpt(MAX_NAME_BYTES), classname: excerpt(MAX_NAME_BYTES), own, result };
        let (message, text, output) =
            (excerpt(MAX_MESSAGE_BYTES), excerpt(MAX_DETAIL_BYTES), excerpt(MAX_MESSAGE_BYTES));
        let locator = Locator::new(excerpt(MAX_PATH_BYTES), excerpt(MAX_PATH_BYTES));
        let (mut root, digits) = (excerpt(MAX_PATH_BYTES), excerpt(12));
        root.add(options.root);
        Self {
            root,
            suites,
            subject,
            texts: Texts { message, text, output, frozen: false },
            lines,
            locator,
            list: FailureList::new(block, options.max_failures),
            attribute: (Role::Other, Attribute::Name),
            digits,
            may_have_failed: false,
            has_report: false,
            omitted: 0,
            tests_run: 0,
            on_test: None,
        }
    }

    pub(super) fn into_outcome(self, has_unclosed_report: bool) -> Outcome<'b> {
        let Self { has_report, omitted, tests_run, .. } = self;
        Outcome { view: self.list.into_view(), has_report, has_unclosed_report, omitted, tests_run }
    }

    fn begin_subject(&mut self) {
        let (Subject { name, classname, own, result }, Texts { message, text, output, frozen }) =
            (&mut self.subject, &mut self.texts);
        [name, classname, message, text, output].into_iter().for_each(Excerpt::clear);
        [own, result].into_iter().for_each(Place::clear);
        (*frozen, self.may_have_failed, self.locator.choice) = (false, false, None);
    }

    /// Runs `produce`, whose lines go to the excerpt of `channel` and to the locator.
    fn read_lines(&mut self, channel: Channel, produce: impl FnOnce(&mut Lines<'b>, &mut dyn FnMut(&[u8]))) {
        let locates = channel != Channel::Output || self.locates_in_output();
        let Self { root, suites, subject, texts, lines, locator, .. } = self;
        let clues = subject.clues(suites.text(suites.top().name), root.exact());
        produce(lines, &mut |line| {
            match channel {
                Channel::Output => texts.output.add_line(line),
                _ if texts.frozen => {}
                Channel::Message => texts.message.add_line(line),
                Channel::Text => texts.text.add_line(line),
            }
            if locates && !locator.is_settled(channel, clues.declared_file.is_some()) {
                locator.read_line(line, channel, &clues);
            }
        });
    }

    fn locates_in_output(&self) -> bool {
        self.may_have_failed && !self.texts.has_result_text()
    }

    /// Adds the current case's failure, or with `is_case` false the current suite's.
    fn add_failure(&mut self, is_case: bool) {
        if self.locator.choice.is_none() && self.locates_in_output() {
            // Output that came before the result was not searched, but its start was kept.
            let clues = self.subject.clues(self.suites.text(self.suites.top().name), self.root.exact());
            self.locator.read_line(self.texts.output.exact(), Channel::Output, &clues);
        }
        let (subject, texts) = (&self.subject, &self.texts);
        let choice = self.locator.choice.filter(|choice| choice.channel != Channel::Output || !texts.has_result_text());
        let place = subject.locate(&self.suites, choice.map(|choice| (self.locator.path(), choice)), self.root.exact());
        let text = texts.text.trimmed();
        let sources = [texts.message.trimmed(), trim_end(whole_chars(text, MAX_MESSAGE_BYTES)), texts.output.trimmed()];
        let message = sources.into_iter().find(|source| !source.is_empty()).unwrap_or(PLACEHOLDER);
        let added = self.list.add(&Failure {
            name: if is_case { subject.name.exact() } else { self.suites.text(self.suites.top().name) },
            classname: is_case.then(|| subject.classname.exact()),
            message,
            detail: (!text.is_empty()).then_some(text),
            file: place.map(|(file, ..)| path::relative(file, self.root.exact())),
            line: place.and_then(|(_, line, _)| line),
            col: place.and_then(|(_, line, col)| line.and(col)),
        });
        if !added {
            self.suites.count_omitted();
        }
    }

    fn count_test(&mut self) {
        self.tests_run += 1;
        let Some(on_test) = self.on_test else { return };
        let Subject { name, classname, own, .. } = &self.subject;
        let file = path::relative(own.file.exact(), self.root.exact());
        on_test(Test {
            suite: self.suites.text(self.suites.top().name),
            file: if path::is_absolute(file) { &[] } else { file },
            classname: classname.exact(),
            name: name.exact(),
        });
    }

    /// Where the value of an attribute is kept, unless it is a message.
    fn slot(&mut self, (role, attribute): (Role, Attribute)) -> Option<&mut Excerpt<'b>> {
        let is_result = matches!(role, Role::Failure | Role::SuiteFailure) && !self.texts.frozen;
        Some(match (role, attribute) {
            (Role::Case | Role::Suite, Attribute::Name) => &mut self.subject.name,
            (Role::Case, Attribute::Classname) => &mut self.subject.classname,
            (Role::Case | Role::Suite, Attribute::File) => &mut self.subject.own.file,
            (_, Attribute::File) if is_result => &mut self.subject.result.file,
            (_, Attribute::Line | Attribute::Col) if is_result || role == Role::Case => &mut self.digits,
            _ => return None,
        })
    }
}

fn channel_of(role: Role) -> Option<Channel> {
    match role {
        Role::Failure | Role::SuiteFailure => Some(Channel::Text),
        Role::SystemOut | Role::SystemErr => Some(Channel::Output),
        _ => None,
    }
}

impl Visitor for Gatherer<'_> {
    type Error = Stopped;
    const SALVAGES: bool = true;

    fn open(&mut self, role: Role) -> Result<(), Stopped> {
        self.lines.discard();
        match role {
            Role::Wrapper | Role::Suite => {
                self.suites.push(self.list.end());
                self.begin_subject();
            }
            Role::Case | Role::SuiteFailure => self.begin_subject(),
            Role::Failure => (self.texts.frozen, self.may_have_failed) = (self.texts.has_result_text(), true),
            _ => {}
        }
        Ok(())
    }

    fn attribute(&mut self, role: Role, attribute: Attribute) -> bool {
        self.attribute = (role, attribute);
        self.may_have_failed |= matches!(self.attribute, (Role::Case, Attribute::Status | Attribute::Result));
        let is_message = matches!(self.attribute, (Role::Failure | Role::SuiteFailure, Attribute::Message));
        self.slot(self.attribute).map(Excerpt::clear).is_some() || (is_message && !self.list.is_full())
    }

    fn value(&mut self, piece: &[u8]) -> Result<(), Stopped> {
        match self.slot(self.attribute) {
            Some(slot) => slot.add(piece),
            None => self.read_lines(Channel::Message, |lines, on_line| lines.feed(piece, on_line)),
        }
        Ok(())
    }

    fn value_end(&mut self, role: Role, attribute: Attribute) -> Result<(), Stopped> {
        let place =
            if role == Role::Case || role == Role::Suite { &mut self.subject.own } else { &mut self.subject.result };
        let number = || reference::number(self.digits.trimmed()).map(|(number, _)| number);
        match attribute {
            Attribute::Line => place.line = number(),
            Attribute::Col => place.col = number(),
            Attribute::File => place.end_file(),
            Attribute::Message => self.read_lines(Channel::Message, Lines::end),
            _ => {}
        }
        Ok(())
    }

    fn opened(&mut self, role: Role, _: u64) -> Result<(), Stopped> {
        if role == Role::Suite {
            self.suites.describe(self.subject.name.exact(), self.subject.own.file.exact());
        }
        Ok(())
    }

    fn wants_text(&self, role: Role) -> bool {
        match channel_of(role) {
            _ if self.list.is_full() => false,
            Some(Channel::Output) => {
                !self.texts.has_result_text() && (self.may_have_failed || !self.texts.output.is_full())
            }
            channel => channel.is_some(),
        }
    }

    fn text(&mut self, role: Role, piece: &[u8]) -> Result<(), Stopped> {
        if let Some(channel) = channel_of(role) {
            self.read_lines(channel, |lines, on_line| lines.feed(piece, on_line));
        }
        Ok(())
    }

    fn close(&mut self, role: Role, case: &Case) -> Result<(), Stopped> {
        if let Some(channel) = channel_of(role) {
            self.read_lines(channel, Lines::end);
        }
        match role {
            Role::Case if case.status() != Status::Skipped => {
                self.count_test();
                if case.status() != Status::Passed {
                    self.add_failure(true);
                }
            }
            Role::SuiteFailure => self.add_failure(false),
            Role::Wrapper | Role::Suite => {
                let suite = self.suites.pop();
                self.list.confirm_from(suite.first_failure);
                self.omitted += suite.omitted;
                self.has_report = true;
            }
            _ => {}
        }
        Ok(())
    }

    fn note(&mut self, _: Problem, _: u64) -> Result<(), Stopped> {
        Ok(())
    }

    fn abandon_container(&mut self) {
        self.list.retract_from(self.suites.pop().first_failure);
    }
}
