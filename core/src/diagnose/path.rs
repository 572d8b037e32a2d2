//! Paths as reports spell them, on any system. Nothing here touches a file system.

use crate::bytes::{head, tail};

/// Folders that hold other people's code.
const DEPENDENCY_FOLDERS: &[&[u8]] = &[
    b"node_modules",
    b"bower_components",
    b"site-packages",
    b"dist-packages",
    b".venv",
    b"venv",
    b".tox",
    b"vendor",
    b"third_party",
    b"_deps",
    b".cargo",
    b".rustup",
    b"gems",
    b".gradle",
    b".m2",
    b"Pods",
];

/// The endings of code. Without a folder, any other `a.b:1` is as likely to be a host and port, or an expression.
const CODE_EXTENSIONS: &str = "adb ads asm bash bats bzl c cc cjs clj cljc cljs cmake coffee cpp cr cs css cts cu cxx d \
    dart el elm erl ex exs f90 F90 feature fs go gradle groovy h hh hpp hs hxx ipynb java jl js jsx kt kts lisp lua m \
    mjs ml mm mts nim pas php phpt pl pm proto ps1 psm1 py pyx r R rb resource robot rs scala sh sol sql sv svelte \
    swift t tcl tf ts tsx v vb vhd vue zig zsh";
/// The endings of other files that have lines. Tests' titles often end in one.
const DATA_EXTENSIONS: &str = "html json md rst toml txt xml yaml yml";
/// The endings of hosts, and of what has been compiled.
const FALSE_EXTENSIONS: &str = "com net org io dev local internal dll exe so dylib jar class xctest";

fn is_among(words: &str, word: &[u8]) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|known| known == word)
}

pub(super) fn is_code(extension: &[u8]) -> bool {
    is_among(CODE_EXTENSIONS, extension)
}

pub(super) fn is_code_or_data(extension: &[u8]) -> bool {
    is_code(extension) || is_among(DATA_EXTENSIONS, extension)
}

/// Whether it starts with a host, as Go's `github.com/nats-io/nats.go` does.
pub(super) fn is_import_path(path: &[u8]) -> bool {
    let mut host = path.split(|&byte| byte == b'/').next().unwrap_or_default().rsplit(|&byte| byte == b'.');
    host.next().is_some_and(|ending| is_among("com net org io dev in", ending)) && host.next().is_some()
}

pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

/// Whether `path` starts at the top of a Unix or Windows file system.
pub fn is_absolute(path: &[u8]) -> bool {
    matches!(path, [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

/// Whether a folder of this name holds other people's code.
pub fn is_dependency_folder(name: &[u8]) -> bool {
    DEPENDENCY_FOLDERS.contains(&name)
}

pub(super) fn in_dependency(path: &[u8]) -> bool {
    let is_installed = path.starts_with(b"/usr/lib") || path.starts_with(b"/usr/local/lib");
    // `go test` generates this file.
    is_installed || path == b"_testmain.go" || path.split(|&byte| is_separator(byte)).any(is_dependency_folder)
}

pub(super) fn has_separator(text: &[u8]) -> bool {
    text.iter().any(|&byte| is_separator(byte))
}

/// The stem and the extension of the file's name. A version, as in `yaml.v3`, is no extension.
pub(super) fn stem_and_extension(path: &[u8]) -> Option<(&[u8], &[u8])> {
    let name = path.rsplit(|&byte| is_separator(byte)).next()?;
    let dot = name.iter().rposition(|&byte| byte == b'.')?;
    let extension = tail(name, dot + 1);
    let plausible = matches!(extension, [b'a'..=b'z' | b'A'..=b'Z', ..])
        && !matches!(extension, [b'v', b'0'..=b'9', ..])
        && extension.len() <= 10
        && !is_among(FALSE_EXTENSIONS, extension)
        && extension.iter().all(u8::is_ascii_alphanumeric);
    (plausible && dot > 0).then_some((head(name, dot), extension))
}

/// Whether two paths are spelled alike, but for the kind of separator and the case of a drive letter.
pub(super) fn same(a: &[u8], b: &[u8]) -> bool {
    let has_drive = a.get(1) == Some(&b':');
    let alike = |(index, (&a, &b)): (usize, (&u8, &u8))| {
        a == b || (is_separator(a) && is_separator(b)) || (index == 0 && has_drive && a.eq_ignore_ascii_case(&b))
    };
    a.len() == b.len() && a.iter().zip(b).enumerate().all(alike)
}

/// Whether `end` is `path` or its last components.
pub fn ends_with(path: &[u8], end: &[u8]) -> bool {
    path.len().checked_sub(end.len()).is_some_and(|start| {
        same(tail(path, start), end) && head(path, start).last().is_none_or(|&byte| is_separator(byte))
    })
}

/// Whether one of the two is the end of the other, so that they may name one file.
pub(super) fn may_be_same(a: &[u8], b: &[u8]) -> bool {
    ends_with(a, b) || ends_with(b, a)
}

/// `path` relative to `root` if it is below it, and without a leading `./`.
pub fn relative<'a>(path: &'a [u8], mut root: &[u8]) -> &'a [u8] {
    let has_root = !root.is_empty();
    while let [shorter @ .., b'/' | b'\\'] = root {
        root = shorter;
    }
    let mut rest = match tail(path, root.len()) {
        [b'/' | b'\\', below @ ..] if has_root && same(head(path, root.len()), root) => below,
        _ => path,
    };
    while let [b'.', b'/' | b'\\', after @ ..] = rest {
        rest = after;
    }
    rest
}

/// Turns a `file:` URL or a relative URI reference into a path, in place, and returns the new length.
pub fn decode_uri(uri: &mut [u8]) -> usize {
    let path = match uri.strip_prefix(b"file:") {
        Some(rest) => rest.strip_prefix(b"//localhost").or(rest.strip_prefix(b"//")).unwrap_or(rest),
        None => uri,
    };
    let before_drive = matches!(path, [b'/', _, b':', b'/', ..]);
    let (mut read, mut written) = (uri.len() - path.len() + usize::from(before_drive), 0);
    loop {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let (byte, len) = match *tail(uri, read) {
            [] => return written,
            [b'%', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'%', 1), |(high, low)| ((high << 4 | low) as u8, 3))
            }
            [byte, ..] => (byte, 1),
        };
        if let Some(place) = uri.get_mut(written) {
            *place = byte;
        }
        (read, written) = (read + len, written + 1);
    }
}

/// The same, but it leaves anything other than a `file:` URL as it is.
pub(super) fn decode_file_url(text: &mut [u8]) -> usize {
    if text.starts_with(b"file:/") { decode_uri(text) } else { text.len() }
}
