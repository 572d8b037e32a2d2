use std::fs;
use std::path::{Path, PathBuf};

use junit_collision_core::audit::{Identity, Options};

use crate::support::{WHOLE, audit_files, described, diagnosed};

fn fixtures(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { fixtures(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "xml" || extension == "log")).collect()
}

#[test]
fn every_fixture_gives_the_same_result_however_it_is_cut() {
    let paths = ["../tests/fixtures", "../examples"]
        .map(|folder| fixtures(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)))
        .concat();
    assert!(paths.len() > 150);
    let of = |identity| Options { identity, ..Options::default() };
    for path in paths {
        let bytes = fs::read(&path).unwrap();
        let run = |chunk| {
            let modes = [Options::default(), Options::strict(), of(Identity::GITLAB), of(Identity::TESTRAIL)];
            let audits = modes.map(|options| audit_files(options, &[("a", &bytes), ("b", &bytes)], chunk));
            (audits, diagnosed(&bytes, "/ci/project", chunk, described))
        };
        let whole = run(WHOLE);
        for chunk in [1, 2, 3, 7, 64] {
            assert_eq!(run(chunk), whole, "{path:?} in chunks of {chunk}");
        }
    }
}
