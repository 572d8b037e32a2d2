//! Turns the caller's pointers into references.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use crate::status::{JCC_ERROR_BAD_VALUE, JCC_ERROR_MISALIGNED, JCC_ERROR_NULL, JCC_ERROR_OPTIONS_SIZE, Outcome};

/// Bytes with no NUL after them, which may hold NUL and invalid UTF-8. `data` is NULL for an absent value.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct jcc_str {
    /// The first byte.
    pub data: *const c_char,
    /// How many there are.
    pub len: usize,
}

impl From<Option<&[u8]>> for jcc_str {
    fn from(bytes: Option<&[u8]>) -> Self {
        match bytes {
            None => Self { data: core::ptr::null(), len: 0 },
            // An empty slice has a made-up address, which Go's runtime rejects.
            Some([]) => Self { data: c"".as_ptr(), len: 0 },
            Some(bytes) => Self { data: bytes.as_ptr().cast(), len: bytes.len() },
        }
    }
}

impl From<&[u8]> for jcc_str {
    fn from(bytes: &[u8]) -> Self {
        Some(bytes).into()
    }
}

pub(crate) fn check<T>(pointer: *const T) -> Outcome {
    match pointer {
        _ if pointer.is_null() => Err(JCC_ERROR_NULL),
        _ if !pointer.is_aligned() => Err(JCC_ERROR_MISALIGNED),
        _ => Ok(()),
    }
}

pub(crate) fn check_len(len: usize) -> Outcome {
    isize::try_from(len).map(drop).map_err(|_| JCC_ERROR_BAD_VALUE)
}

/// # Safety
/// `data` is NULL, or points to `len` bytes that stay readable and unchanged for `'a`.
pub(crate) unsafe fn bytes<'a, T>(data: *const T, len: usize) -> Outcome<&'a [u8]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(data.cast::<u8>()).and(check_len(len))?;
    // SAFETY: `data` is not NULL and `len` is possible; the caller promises the rest.
    Ok(unsafe { core::slice::from_raw_parts(data.cast(), len) })
}

/// # Safety
/// `place` is NULL, or points to a `T` that nothing else uses during `'a`.
pub(crate) unsafe fn output<'a, T>(place: *mut T) -> Outcome<&'a mut MaybeUninit<T>> {
    check(place)?;
    // SAFETY: it is aligned and not NULL, and `MaybeUninit` asks nothing of its contents.
    Ok(unsafe { &mut *place.cast() })
}

/// Copies a struct that starts with its own size, without reading past a shorter one.
///
/// # Safety
/// `options` is NULL, or points to a `usize` that starts that many readable bytes, valid as a `T` if of its size.
pub(crate) unsafe fn sized<T: Copy>(options: *const T) -> Outcome<T> {
    check(options)?;
    // SAFETY: it is aligned and not NULL, and the caller promises its first field.
    if unsafe { options.cast::<usize>().read() } != size_of::<T>() {
        return Err(JCC_ERROR_OPTIONS_SIZE);
    }
    // SAFETY: its size was just checked.
    Ok(unsafe { options.read() })
}
