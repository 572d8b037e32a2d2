//! Finds the module of each consumer.

use super::rules::{Rules, Watch};
use super::{gitlab, testrail};
use crate::audit::options::identity::Consumer;

impl Consumer {
    #[cfg_attr(for_speed, inline(always))]
    pub(in crate::audit) fn rules(self) -> &'static dyn Rules {
        match self {
            Self::GitLab => &gitlab::GitLab,
            Self::TestRail => &testrail::TestRail,
        }
    }
}

/// The chosen consumer's view of the current report.
#[repr(u8)] // Every element tests for `None`, and a tag that is hidden in a field takes longer to read.
pub(in crate::audit) enum Watcher {
    None,
    GitLab(gitlab::Watcher),
    TestRail(testrail::Watcher),
}

impl Watcher {
    pub(in crate::audit) fn new(consumer: Option<Consumer>) -> Self {
        match consumer {
            None => Self::None,
            Some(Consumer::GitLab) => Self::GitLab(gitlab::Watcher::default()),
            Some(Consumer::TestRail) => Self::TestRail(testrail::Watcher::default()),
        }
    }

    #[inline(always)]
    pub(in crate::audit) fn get(&self) -> Option<&dyn Watch> {
        match self {
            _ if !cfg!(feature = "consumers") => None,
            Self::None => None,
            Self::GitLab(watcher) => Some(watcher),
            Self::TestRail(watcher) => Some(watcher),
        }
    }

    #[inline(always)]
    pub(in crate::audit) fn get_mut(&mut self) -> Option<&mut dyn Watch> {
        match self {
            _ if !cfg!(feature = "consumers") => None,
            Self::None => None,
            Self::GitLab(watcher) => Some(watcher),
            Self::TestRail(watcher) => Some(watcher),
        }
    }
}
