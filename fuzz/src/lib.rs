//! What the fuzz targets share.

pub mod document;
#[path = "../../core/tests/core/model.rs"]
pub mod model;
#[path = "../../core/tests/core/support.rs"]
pub mod support;

use std::cell::RefCell;

use junit_collision_core::audit::{Audit, Options, Origin, Results};

/// Turns the fuzzer's bytes into decisions. Once they run out, every choice is the first.
pub struct Choices<'a>(pub &'a [u8]);

impl<'a> Choices<'a> {
    /// A number below `bound`, which is at most 256.
    pub fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.split_off_first().copied().unwrap_or(0)) % bound
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Up to 255 bytes as they are.
    pub fn bytes(&mut self) -> &'a [u8] {
        let len = self.below(256).min(self.0.len());
        self.0.split_off(..len).unwrap()
    }
}

/// A number that depends on all of `input`, for targets that must keep their input a plain file.
pub fn fingerprint(input: &[u8]) -> usize {
    input.iter().fold(7_usize, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}

/// Audits `input` in chunks of the given sizes, over and over. The block is reused, as its contents must not matter.
pub fn audited<T>(options: Options, input: &[u8], sizes: &[usize], look: impl FnOnce(&mut Results<'_>) -> T) -> T {
    thread_local!(static BLOCK: RefCell<Vec<u8>> = RefCell::new(vec![0; 16 << 20]));
    BLOCK.with_borrow_mut(|block| {
        let (mut audit, mut rest) = (Audit::new(block, options).unwrap(), input);
        let mut report =
            audit.report_from(Origin { source: b"a.xml", directory: None, optional: input.len() % 2 == 1 });
        for &size in sizes.iter().cycle() {
            report.feed(rest.split_off(..size.min(rest.len())).unwrap());
            if rest.is_empty() {
                break;
            }
        }
        look(&mut audit.finish())
    })
}
