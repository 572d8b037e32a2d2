//! CI platforms read a relative path from the repository's top, wherever the step runs.

use std::path::{Component, Path, PathBuf};
use std::{env, io};

use junit_collision_core::diagnose::path;

/// Spells paths that start at one folder from the top of the repository that holds that folder.
pub(super) struct Repository {
    folder: PathBuf,
    top: Option<PathBuf>,
}

impl Repository {
    pub(super) fn around(folder: &Path) -> Self {
        let Ok(folder) = physical(folder) else { return Self { folder: folder.into(), top: None } };
        let workspace = env::var_os("GITHUB_WORKSPACE").and_then(|workspace| physical(workspace.as_ref()).ok());
        let with_git = || folder.ancestors().find(|above| above.join(".git").exists()).map(PathBuf::from);
        let top = workspace.filter(|workspace| folder.starts_with(workspace)).or_else(with_git);
        Self { top: Some(top.unwrap_or_else(|| folder.clone())), folder }
    }

    /// `file` with forward slashes, and from the top if it is in the repository.
    pub(super) fn spell(&self, file: &[u8]) -> Vec<u8> {
        let mut file = file.to_vec();
        path::use_slashes(&mut file);
        if let Some(below) = self.below_top(&file) {
            file = below.into_os_string().into_encoded_bytes();
            path::use_slashes(&mut file);
        }
        file
    }

    fn below_top(&self, file: &[u8]) -> Option<PathBuf> {
        let (top, path) = (self.top.as_ref()?, Path::new(str::from_utf8(file).ok()?));
        if path::is_absolute(file) && !path.is_absolute() {
            // It is another system's.
            return None;
        }
        let mut whole = PathBuf::new();
        for component in self.folder.join(path).components() {
            if component == Component::ParentDir { _ = whole.pop() } else { whole.push(component) }
        }
        let whole = if whole.starts_with(top) { whole } else { physical(&whole).ok()? };
        whole.strip_prefix(top).ok().filter(|below| !below.as_os_str().is_empty()).map(PathBuf::from)
    }
}

/// The absolute path of something that exists, with links resolved.
pub fn physical(path: &Path) -> io::Result<PathBuf> {
    // On Windows, resolving gives a `\\?\` form that no one prints.
    if cfg!(windows) { path.metadata().and_then(|_| std::path::absolute(path)) } else { path.canonicalize() }
}
