//! What a consumer's module must say. `docs/identities.md` names the versions that its facts come from.

use crate::audit::cause::Cause;
use crate::audit::code::Code;
use crate::audit::records::Records;
use crate::audit::records::record::Record;
use crate::audit::records::store::Offset;
use crate::junit::{Attribute, Case, Role, Status};
use crate::xml::Tokenizer;

/// A consumer's key, in parts to be read as one string.
pub(in crate::audit) type KeyParts<'a> = [&'a [u8]; 5];

/// How a consumer treats the records that it has read.
#[expect(unused_variables, reason = "the names document the defaults")]
pub(in crate::audit) trait Rules {
    fn key<'a>(&self, record: Record<'a>) -> KeyParts<'a>;

    /// It files each status apart, so only records with one status replace each other.
    fn separates_outcomes(&self) -> bool {
        false
    }

    /// If it keeps one of a group's `records`: which, or `NONE` if it reads none of them.
    fn winner(&self, records: &mut dyn Iterator<Item = Record<'_>>) -> Option<Offset> {
        None
    }

    /// The code and the words of one of its own shapes, a [`Cause::Consumer`].
    fn describe(&self, shape: u8) -> Option<(Code, &'static str)>;

    /// What it does with a report that shows `cause`, if it loses records over it.
    fn loss(&self, cause: Cause) -> Option<&'static str>;
}

/// Follows a report as it is read, for the consumer's own statuses, keys and shapes.
#[expect(unused_variables, reason = "the names document the defaults")]
pub(in crate::audit) trait Watch {
    /// A start tag begins.
    fn open(&mut self, role: Role);
    /// Returns whether to receive the value.
    fn attribute(&mut self, records: &mut Records<'_>, role: Role, attribute: Attribute) -> bool;
    fn value(&mut self, records: &mut Records<'_>, piece: &[u8]) -> Result<(), Cause>;
    fn value_end(&mut self, records: &mut Records<'_>);
    /// The namespace of a container.
    fn namespace(&mut self, records: &mut Records<'_>, uri: &[u8], line: u64);
    /// The start tag, which began on `line`, is complete.
    fn opened(&mut self, records: &mut Records<'_>, role: Role, line: u64);
    fn wants_text(&self, role: Role) -> bool;
    fn text(&mut self, records: &mut Records<'_>, role: Role, piece: &[u8]) -> Result<(), Cause>;
    /// An element other than a case ends.
    fn close(&mut self, records: &mut Records<'_>, role: Role);
    /// A case is about to be added. Returns the status that the consumer gives it.
    fn end_case(&mut self, records: &mut Records<'_>, case: &Case) -> Result<Status, Cause>;
    fn end_report(&mut self, records: &mut Records<'_>, tokenizer: &Tokenizer<'_>) {}
}

/// Whether the report has other characters than ASCII under one of these encoding `labels`.
pub(super) fn has_non_ascii_under(tokenizer: &Tokenizer<'_>, labels: &[&str]) -> bool {
    let is_declared = |label: &&str| tokenizer.encoding_label().eq_ignore_ascii_case(label.as_bytes());
    tokenizer.has_non_ascii_under_other_label() && labels.iter().any(is_declared)
}

/// Declares a consumer's own shapes, with the code and the words of each.
macro_rules! shapes {
    ($($shape:ident: $code:ident, $words:literal;)*) => {
        #[derive(Clone, Copy)]
        enum Own { $($shape,)* }

        const OWN_SHAPES: &[(Code, &str)] = &[$((Code::$code, $words),)*];
        const _: () = assert!(OWN_SHAPES.len() <= Cause::CONSUMER_SHAPES);

        impl Own {
            const fn cause(self) -> Cause {
                Cause::Consumer(self as u8)
            }
        }
    };
}
pub(super) use shapes;
