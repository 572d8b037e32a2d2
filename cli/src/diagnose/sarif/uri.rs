//! URIs as paths, whichever system wrote them and whichever reads them.

use junit_collision_core::diagnose::path;

pub fn is_absolute(uri: &str) -> bool {
    uri.starts_with("file:") || path::is_absolute(uri.as_bytes())
}

/// The path of `uri`, without `..` where it can be taken out, and relative to `root` if it is below it.
pub fn to_path(uri: &str, root: &[u8]) -> String {
    let mut decoded = uri.as_bytes().to_vec();
    let len = path::decode_uri(&mut decoded);
    path::use_slashes(&mut decoded);
    let decoded = String::from_utf8_lossy(&decoded[..len]).into_owned();
    let whole = match decoded.as_bytes() {
        [b'/', drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => decoded[1..].into(),
        // What follows `file://` is then a server's name.
        relative if uri.starts_with("file://") && !path::is_absolute(relative) => format!("//{decoded}"),
        _ => decoded,
    };
    let mut components: Vec<&str> = Vec::new();
    for component in whole.split('/') {
        let goes_up = component == ".." && components.pop_if(|last| !matches!(*last, "" | "..")).is_some();
        if !goes_up && component != "." {
            components.push(component);
        }
    }
    let whole = components.join("/");
    // Windows ignores letter case, so the root is taken as the URI spells it.
    let root = match (root, whole.as_bytes().get(..root.len())) {
        ([_, b':', ..] | [b'\\', b'\\', ..], Some(start)) if is_same_on_windows(start, root) => start,
        _ => root,
    };
    String::from_utf8_lossy(path::relative(whole.as_bytes(), root)).into()
}

fn is_same_on_windows(forward: &[u8], other: &[u8]) -> bool {
    forward.iter().zip(other).all(|(a, b)| a.eq_ignore_ascii_case(b) || (*a, *b) == (b'/', b'\\'))
}
