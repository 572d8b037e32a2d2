//! Finds the test records that share an identity.
//!
//! An [`Audit`] reads named reports into one block of memory that the caller lends, and [`Audit::finish`] groups them.
//!
//! ```
//! use junit_collision_core::audit::{Audit, Options, Verdict};
//!
//! let mut options = Options::default();
//! options.limits.max_cases = 10_000;
//! let mut block = vec![0; options.block_size(10_000, 100)];
//! let mut audit = Audit::new(&mut block, options)?;
//! for (source, result) in [("shard-1.xml", "<failure/>"), ("shard-2.xml", "")] {
//!     let mut report = audit.report(source);
//!     report.feed(b"<testsuite><testcase classname='Cart' name='total'>");
//!     report.feed(format!("{result}</testcase></testsuite>").as_bytes());
//!     report.end();
//! }
//! let results = audit.finish();
//! assert_eq!(results.verdict(), Verdict::Issues);
//! let group = results.groups().next().unwrap();
//! assert_eq!((group.name(), group.could_hide_failure()), (Some(&b"total"[..]), true));
//! # Ok::<(), junit_collision_core::BlockTooSmall>(())
//! ```

mod automation_id;
mod cause;
mod collector;
mod consumer;
mod finding;
mod group;
mod hint;
mod identity;
mod json;
mod key;
mod ledger;
mod occurrence;
mod options;
mod results;
mod session;
mod sort;
mod store;
mod suite_names;
mod table;
mod text;

pub use cause::Code;
pub use finding::{File, Files, Finding, Findings};
pub use group::{Differences, Group};
pub use hint::Hint;
pub use identity::{Fields, Identity, UnknownIdentity};
pub use occurrence::{Occurrence, Occurrences};
pub use options::{FailOn, Limits, Options, Scope};
pub use results::{Results, Summary, Verdict};
pub use session::{Audit, Origin, Report};
pub use suite_names::SuiteNames;
pub use text::Colour;

/// The most bytes in the names of one record's enclosing suites together.
pub const MAX_SUITE_PATH_BYTES: usize = 16 << 10;
