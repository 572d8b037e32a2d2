//! Paths as reports spell them, on any system. Nothing here touches a file system.

use crate::bytes::{head, tail};

const MAX_EXTENSION_BYTES: usize = 10;

pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

/// Whether `path` starts at the top of a Unix or Windows file system.
pub fn is_absolute(path: &[u8]) -> bool {
    matches!(path, [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

/// Whether a folder of this name holds other people's code.
#[rustfmt::skip]
pub fn is_dependency_folder(name: &[u8]) -> bool {
    matches!(
        name,
        b"node_modules" | b"bower_components" | b"site-packages" | b"dist-packages" | b".venv" | b"venv" | b".tox"
            | b"vendor" | b"third_party" | b"_deps" | b".cargo" | b".rustup" | b"gems" | b".gradle" | b".m2" | b"Pods"
    )
}

pub(super) fn has_separator(text: &[u8]) -> bool {
    text.iter().any(|&byte| is_separator(byte))
}

/// The folders of `path`, and its last component.
pub fn split(path: &[u8]) -> (&[u8], &[u8]) {
    let start = path.iter().rposition(|&byte| is_separator(byte)).map_or(0, |separator| separator + 1);
    (head(path, start), tail(path, start))
}

/// The extension of the file's name. A version, as in `yaml.v3`, is none.
#[inline]
pub fn extension(path: &[u8]) -> Option<&[u8]> {
    let len = path.iter().rev().take(MAX_EXTENSION_BYTES).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    match path.split_at_checked(path.len() - len)? {
        (_, [b'v', b'0'..=b'9', ..] | [b'0'..=b'9', ..] | []) => None,
        ([.., last, b'.'], extension) if !is_separator(*last) => Some(extension),
        _ => None,
    }
}

/// The file's name before its [`extension`], and that extension.
pub fn stem_and_extension(path: &[u8]) -> Option<(&[u8], &[u8])> {
    let extension = extension(path)?;
    Some((split(head(path, path.len() - extension.len() - 1)).1, extension))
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

/// `path` without the `./` and `../` at its start.
pub fn without_dots(mut path: &[u8]) -> &[u8] {
    while let [b'.', b'/' | b'\\', after @ ..] | [b'.', b'.', b'/' | b'\\', after @ ..] = path {
        path = after;
    }
    path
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
        read += len;
        written += 1;
    }
}

/// Turns backslashes into slashes.
pub fn use_slashes(path: &mut [u8]) {
    for byte in path {
        *byte = if *byte == b'\\' { b'/' } else { *byte };
    }
}

/// Decodes a `file:` URL and turns backslashes into slashes, in place, and returns the new length.
pub(super) fn tidy(text: &mut [u8]) -> usize {
    use_slashes(text);
    if text.starts_with(b"file:/") { decode_uri(text) } else { text.len() }
}
