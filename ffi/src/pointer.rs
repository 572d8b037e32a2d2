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

impl jcc_str {
    pub(crate) const ABSENT: Self = Self { data: core::ptr::null(), len: 0 };
}

static EMPTY: c_char = 0;

impl From<Option<&[u8]>> for jcc_str {
    #[cfg_attr(target_os = "none", inline(never))]
    fn from(bytes: Option<&[u8]>) -> Self {
        match bytes {
            None => Self::ABSENT,
            // An empty slice has a made-up address, which Go's runtime rejects.
            Some([]) => Self { data: &raw const EMPTY, len: 0 },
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
/// `data` is NULL, or points to `len` items that stay readable and unchanged for `'a`.
pub(crate) unsafe fn items<'a, T>(data: *const T, len: usize) -> Outcome<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check(data)?;
    check_len(len.saturating_mul(size_of::<T>()))?;
    // SAFETY: `data` is aligned and not NULL, and `len` is possible; the caller promises the rest.
    Ok(unsafe { core::slice::from_raw_parts(data, len) })
}

/// # Safety
/// That of [`items`], for `len` bytes.
pub(crate) unsafe fn bytes<'a, T>(data: *const T, len: usize) -> Outcome<&'a [u8]> {
    // SAFETY: the caller's promise.
    unsafe { items(data.cast(), len) }
}

/// # Safety
/// `place` is NULL, or points to a `T` that nothing else uses during `'a`.
pub(crate) unsafe fn output<'a, T>(place: *mut T) -> Outcome<&'a mut MaybeUninit<T>> {
    check(place)?;
    // SAFETY: it is aligned and not NULL, and `MaybeUninit` asks nothing of its contents.
    Ok(unsafe { &mut *place.cast() })
}

/// Checks that an earlier or the present form of `T` can have this size.
fn check_size<T>(size: usize) -> Outcome<usize> {
    let is_known = size > 0 && size <= size_of::<T>() && size.is_multiple_of(align_of::<T>());
    if is_known { Ok(size) } else { Err(JCC_ERROR_OPTIONS_SIZE) }
}

/// The size that a struct states in its first field.
///
/// # Safety
/// `sized` is NULL, or points to a `usize`.
pub(crate) unsafe fn stated_size<T>(sized: *const T) -> Outcome<usize> {
    check(sized)?;
    // SAFETY: it is aligned and not NULL, and the caller promises the rest.
    check_size::<T>(unsafe { sized.cast::<usize>().read() })
}

/// Copies a struct that starts with its own size. The fields that a shorter one lacks are zero.
///
/// # Safety
/// `options` is NULL, or points to a `usize` that starts that many readable bytes. They are valid as the start of a
/// `T`, and zeroes as the rest.
pub(crate) unsafe fn sized<T: Copy>(options: *const T) -> Outcome<T> {
    let mut whole = MaybeUninit::<T>::zeroed();
    // SAFETY: the stated size fits in a `T`, and the caller promises the rest.
    unsafe {
        let size = stated_size(options)?;
        options.cast::<u8>().copy_to_nonoverlapping(whole.as_mut_ptr().cast(), size);
        Ok(whole.assume_init())
    }
}

/// Sets as much of a struct that starts with its own size as the caller has.
///
/// # Safety
/// `place` is NULL, or points to `size` bytes that nothing else uses.
pub(crate) unsafe fn write_sized<T: Copy>(place: *mut T, size: usize, value: T) -> Outcome {
    check_size::<T>(size)?;
    check(place)?;
    // SAFETY: `size` fits in a `T` and covers its first field, and the caller promises the rest.
    unsafe {
        place.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), size);
        place.cast::<usize>().write(size);
    }
    Ok(())
}
