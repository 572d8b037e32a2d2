//! The state at the start of a caller's block.

use crate::pointer::{check, check_len};
use crate::status::{
    JCC_ERROR_BAD_HANDLE, JCC_ERROR_BLOCK_TOO_SMALL, JCC_ERROR_MISALIGNED, JCC_ERROR_OUT_OF_ORDER, Outcome, jcc_status,
    status_of,
};

/// The alignment that a block needs. `malloc` and `calloc` give it, as does an array of `uint64_t` on 64-bit targets.
pub const JCC_BLOCK_ALIGN: usize = 8;

/// What a kind of handle holds.
pub(crate) trait State: Sized {
    /// The opaque type that C sees.
    type Opaque;
    /// Tells the kinds of handle apart.
    const KIND: usize;
    /// The bytes that it takes from a block. The slack lets its own alignment be above the block's.
    const SIZE: usize = size_of::<Handle<Self>>() + align_of::<Handle<Self>>().saturating_sub(JCC_BLOCK_ALIGN);
}

#[repr(C)]
struct Handle<S> {
    /// The kind mixed with the address, which shows a wrong kind of handle and a copy of a block.
    seal: usize,
    /// A call is under way, so this one comes from its callback.
    busy: usize,
    state: S,
}

/// Sets up a handle in `block`, with the rest of the block lent to `start`.
///
/// # Safety
/// `block` is NULL, or points to `size` initialised bytes that only this library uses for as long as the handle is used.
#[inline(always)]
pub(crate) unsafe fn create<S: State>(
    block: *mut core::ffi::c_void,
    size: usize,
    start: impl FnOnce(&'static mut [u8]) -> Option<S>,
) -> Outcome<*mut S::Opaque> {
    let block = block.cast::<u8>();
    check(block)?;
    check_len(size)?;
    if !block.addr().is_multiple_of(JCC_BLOCK_ALIGN) {
        return Err(JCC_ERROR_MISALIGNED);
    }
    let rest = size.checked_sub(S::SIZE).ok_or(JCC_ERROR_BLOCK_TOO_SMALL)?;
    // SAFETY: the handle and the rest are disjoint parts of the block, and `SIZE` covers the padding.
    unsafe {
        let handle = block.add(block.addr().wrapping_neg() % align_of::<Handle<S>>()).cast::<Handle<S>>();
        // An earlier handle in this block must not outlive a start that fails half way.
        (&raw mut (*handle).seal).write(0);
        let state =
            start(core::slice::from_raw_parts_mut(block.add(S::SIZE), rest)).ok_or(JCC_ERROR_BLOCK_TOO_SMALL)?;
        (&raw mut (*handle).state).write(state);
        (&raw mut (*handle).busy).write(0);
        (&raw mut (*handle).seal).write(S::KIND ^ handle.addr());
        Ok(handle.cast())
    }
}

/// Marks a handle of this `kind` as busy.
///
/// # Safety
/// `seal` is NULL, or the start of some handle that no other thread is using.
#[cfg_attr(target_os = "none", inline(never))]
unsafe fn claim(seal: *mut usize, kind: usize) -> Outcome {
    check(seal)?;
    // SAFETY: every kind of handle starts with the seal and the mark.
    unsafe {
        if seal.read() != kind ^ seal.addr() {
            return Err(JCC_ERROR_BAD_HANDLE);
        }
        if seal.add(1).replace(1) != 0 {
            return Err(JCC_ERROR_OUT_OF_ORDER);
        }
    }
    Ok(())
}

/// Runs `call` with the state of a handle.
///
/// # Safety
/// `handle` is NULL, or came from [`create`] for a block that is still valid and that no other thread is using.
#[inline(always)]
pub(crate) unsafe fn enter<S: State>(handle: *mut S::Opaque, call: impl FnOnce(&mut S) -> Outcome) -> jcc_status {
    let handle = handle.cast::<Handle<S>>();
    // SAFETY: the state is borrowed only once the claim shows that it is an `S`, and that no other call has it.
    status_of(|| unsafe {
        claim(handle.cast(), S::KIND)?;
        let outcome = call(&mut (*handle).state);
        (&raw mut (*handle).busy).write(0);
        outcome
    })
}
