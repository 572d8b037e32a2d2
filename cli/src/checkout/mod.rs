//! Chooses among a failure's candidates by what exists below the root. `docs/locations.md` states the rule.

mod base;
mod choice;
mod fit;
mod lengths;
mod listing;
mod sought;

use std::path::Path;

use foldhash::HashMap;
use junit_collision_core::diagnose::Candidate;
pub use sought::Sought;

use self::base::Base;
use self::choice::Chooser;
use self::fit::{Fit, fit};
use self::lengths::Lengths;
use self::listing::{Listing, is_file};

/// Where to annotate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From the root, with forward slashes.
    pub file: Vec<u8>,
    pub line: Option<u32>,
    pub col: Option<u32>,
    /// Otherwise the root does not hold the project, and `file` is what the report says.
    pub exists: bool,
}

/// The place of each finding, in order, or `None` where it would be a guess. Listing the root may take `max_bytes`.
pub fn locate<'a>(root: &Path, sought: &[Sought<'a>], max_bytes: usize) -> Vec<Option<Place>> {
    let best = || sought.iter().map(|finding| finding.candidates().next());
    // A job that ran in this checkout often gives absolute paths alone, which need no listing.
    if best().flatten().all(|candidate| candidate.is_exact && is_file(root, candidate.path)) {
        let mut lengths = Lengths::new(root);
        return best().map(|best| best.map(|best| existing(best.path, best, &mut lengths))).collect();
    }
    let listing = Listing::new(root, sought.iter().flat_map(Sought::candidates), max_bytes);
    let mut bases: HashMap<_, Base<'_>> = HashMap::default();
    let mut holds_project = listing.has_kin();
    for finding in sought.iter().filter(|_| !listing.is_empty()) {
        let base = bases.entry(finding.report()).or_default();
        for candidate in finding.candidates() {
            let fit = fit(&listing, &candidate, finding.names());
            holds_project |= !matches!(fit, Fit::None);
            if let Fit::Listed(matches) = fit {
                base.add(&listing, &candidate, &matches);
            }
        }
    }
    if !holds_project {
        return sought.iter().map(|finding| finding.reported().map(as_reported)).collect();
    }
    let mut chooser = Chooser::new(&listing);
    let mut lengths = Lengths::new(root);
    let place = |finding: &Sought<'a>| {
        let (file, candidate) = first_found(&listing, &mut chooser, finding, bases.get(&finding.report())?)?;
        Some(existing(file, candidate, &mut lengths))
    };
    sought.iter().map(place).collect()
}

/// The best candidate that is surely one file, and that file's path from the root.
fn first_found<'a>(
    listing: &'a Listing<'_>,
    chooser: &mut Chooser<'_>,
    finding: &Sought<'a>,
    base: &Base<'_>,
) -> Option<(&'a [u8], Candidate<'a>)> {
    let mut was_unsure = false;
    for candidate in finding.candidates() {
        // A frame further in is still a place of the failure, but a quoted path need not be.
        if was_unsure && candidate.is_quoted {
            break;
        }
        match fit(listing, &candidate, finding.names()) {
            Fit::None => was_unsure |= candidate.is_test,
            Fit::Unlisted => return Some((candidate.path, candidate)),
            Fit::Listed(matches) => match chooser.choose(finding, &candidate, &matches, base) {
                Some(file) => return Some((&listing.path(file)[1..], candidate)),
                None => was_unsure = true,
            },
        }
    }
    None
}

fn existing<'a>(file: &'a [u8], candidate: Candidate<'_>, lengths: &mut Lengths<'a>) -> Place {
    let line = candidate.line.filter(|&line| lengths.has_line(file, line));
    Place { file: file.to_vec(), line, col: line.and(candidate.col), exists: true }
}

fn as_reported(candidate: Candidate<'_>) -> Place {
    Place { file: candidate.path.to_vec(), line: candidate.line, col: candidate.col, exists: false }
}
