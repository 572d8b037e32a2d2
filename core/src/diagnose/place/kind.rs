//! What the spelling of a path tells about its file: code or data, a test's or a dependency's.

use crate::diagnose::path;
use crate::diagnose::text::words::{Words, words};

/// Without a folder, any other `a.b:1` is as likely to be a host and port, or an expression.
#[rustfmt::skip]
pub(crate) fn is_code(extension: &[u8]) -> bool {
    matches!(
        extension,
        b"adb" | b"ads" | b"asm" | b"bash" | b"bats" | b"bzl" | b"c" | b"cc" | b"cjs" | b"clj" | b"cljc" | b"cljs"
            | b"cmake" | b"coffee" | b"cpp" | b"cr" | b"cs" | b"css" | b"cts" | b"cu" | b"cxx" | b"d" | b"dart" | b"el"
            | b"elm" | b"erl" | b"ex" | b"exs" | b"f90" | b"F90" | b"feature" | b"fs" | b"gd" | b"go" | b"gradle"
            | b"groovy" | b"h" | b"hh" | b"hpp" | b"hrl" | b"hs" | b"hxx" | b"ipynb" | b"java" | b"jl" | b"js" | b"jsx"
            | b"kt" | b"kts" | b"lisp" | b"lua" | b"m" | b"mjs" | b"ml" | b"mm" | b"mts" | b"nim" | b"pas" | b"php"
            | b"phpt" | b"pl" | b"pm" | b"proto" | b"ps1" | b"psm1" | b"py" | b"pyi" | b"pyx" | b"qml" | b"r" | b"R"
            | b"rb" | b"resource" | b"robot" | b"rs" | b"scala" | b"scss" | b"sh" | b"sol" | b"sql" | b"sv" | b"svelte"
            | b"swift" | b"t" | b"tcl" | b"tf" | b"ts" | b"tsx" | b"v" | b"vb" | b"vhd" | b"vue" | b"zig" | b"zsh"
    )
}

/// Other files that have lines. Tests' titles often end in one.
pub(crate) fn is_data(extension: &[u8]) -> bool {
    matches!(extension, b"html" | b"json" | b"md" | b"rst" | b"toml" | b"txt" | b"xml" | b"yaml" | b"yml")
}

fn is_domain(ending: &[u8]) -> bool {
    matches!(ending, b"com" | b"net" | b"org" | b"io" | b"dev" | b"local" | b"internal")
}

/// The endings of hosts, and of what has been compiled.
pub(crate) fn has_no_lines(extension: &[u8]) -> bool {
    is_domain(extension) || matches!(extension, b"dll" | b"exe" | b"so" | b"dylib" | b"jar" | b"class" | b"xctest")
}

/// Whether it starts with a host, as Go's `github.com/nats-io/nats.go` does.
pub(crate) fn is_import_path(path: &[u8]) -> bool {
    let mut host = path.split(|&byte| byte == b'/').next().unwrap_or(path).rsplit(|&byte| byte == b'.');
    host.next().is_some_and(|ending| is_domain(ending) || ending == b"in") && host.next().is_some()
}

/// `file` is relative if it is below the root.
pub(crate) fn in_dependency(file: &[u8]) -> bool {
    #[rustfmt::skip]
    const INSTALLED: &[&str] = &[
        "/usr/lib", "/usr/share/", "/usr/include/", "/usr/local/lib", "/usr/local/share/", "/usr/local/go/", "/rustc/",
        "/opt/hostedtoolcache/", "/nix/store/",
    ];
    let is_outside = path::is_absolute(file) || file.starts_with(b"..");
    // A runtime or a module in a folder of its version, as in `lib/python3.11/` or `testify@v1.9.0/`.
    let is_versioned = |name: &[u8]| name.starts_with(b"python3.") || name.windows(2).any(|pair| pair == b"@v");
    let is_foreign = |name: &[u8]| path::is_dependency_folder(name) || (is_outside && is_versioned(name));
    // `go test` generates this file.
    file == b"_testmain.go"
        || (is_outside && INSTALLED.iter().any(|folder| file.starts_with(folder.as_bytes())))
        || path::split(file).0.split(|&byte| path::is_separator(byte)).any(is_foreign)
}

/// Whether a frame such as `org.junit.Assert.fail` is in another package than the test's class. Such frames give only
/// a file's name, so this stands in for the test for dependency folders.
pub(crate) fn in_foreign_package(function: &[u8], classname: &[u8]) -> bool {
    /// These are a runtime's or a test library's, unless the test is in one too.
    #[rustfmt::skip]
    const LIBRARIES: &[&str] = &[
        "java.", "javax.", "jdk.", "sun.", "kotlin.", "scala.", "groovy.", "clojure.", "junit.", "org.junit.",
        "org.testng.", "org.assertj.", "org.hamcrest.", "org.opentest4j.", "org.mockito.", "org.scalatest.",
        "org.spockframework.", "org.gradle.", "org.apache.", "io.kotest.", "io.cucumber.", "com.google.common.",
    ];
    let segments = |name| <[u8]>::split(name, |&byte| byte == b'.');
    let is_package = |segment: &[u8]| segment.first().is_some_and(u8::is_ascii_lowercase) && !segment.contains(&b' ');
    if segments(function).nth(2).is_none() {
        false
    } else if classname.contains(&b'.') && segments(classname).next().is_some_and(is_package) {
        segments(function).zip(segments(classname)).take(2).any(|(theirs, own)| is_package(own) && theirs != own)
    } else {
        LIBRARIES.iter().any(|package| function.starts_with(package.as_bytes()))
    }
}

/// How much a file looks like one that holds tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// Source or data.
    #[default]
    None,
    /// As `conftest.py` or `tests/support/money.js`.
    Helper,
    /// As `tests/cart.js`.
    Folder,
    /// As `cartSpec.js` or `cart.feature`.
    Name,
}

pub(crate) fn likeness(file: &[u8]) -> Likeness {
    const TESTS: Words = Words::new(&["test", "tests", "spec", "specs", "tst", "unittest", "e2e"]);
    const LAST_WORDS: Words = Words::new(&["suite", "it", "cy"]);
    #[rustfmt::skip]
    const HELPERS: Words = Words::new(&[
        "helper", "helpers", "support", "util", "utils", "testutil", "fixture", "fixtures", "conftest", "common",
        "shared", "setup", "base", "lib", "runner", "mock", "mocks",
    ]);
    let Some((stem, extension)) = path::stem_and_extension(file).filter(|(_, extension)| is_code(extension)) else {
        return Likeness::None;
    };
    let mut stem_words = words(stem);
    let first = stem_words.next().unwrap_or(stem);
    let last = stem_words.last().unwrap_or(first);
    let holds_only_tests = matches!(extension, b"t" | b"bats" | b"feature" | b"robot" | b"phpt");
    if holds_only_tests || TESTS.has(last) || (LAST_WORDS.has(last) && first.len() < stem.len()) {
        return Likeness::Name;
    }
    if last.eq_ignore_ascii_case(b"steps") || path::split(file).0.ends_with(b"step_definitions/") {
        return Likeness::Helper;
    }
    let is_helper = HELPERS.has(last);
    if TESTS.has(first) || stem == b"conftest" {
        return if is_helper { Likeness::Helper } else { Likeness::Name };
    }
    // Only the folders below the nearest one of tests can make it a helper: `tests/lib/`, but not `lib/tests/`.
    let mut likeness = if is_helper { Likeness::Helper } else { Likeness::Folder };
    for folder in path::split(file).0.rsplit(|&byte| path::is_separator(byte)) {
        match words(folder).last() {
            Some(word) if TESTS.has(word) || folder == b"t" => return likeness,
            Some(word) if HELPERS.has(word) => likeness = Likeness::Helper,
            // Source lies there, whatever the folders above are called.
            Some(b"src" | b"main") => break,
            _ => {}
        }
    }
    Likeness::None
}
