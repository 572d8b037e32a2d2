//! What a call returns.

use core::ffi::{CStr, c_char};

/// `JCC_OK`, or why a call did nothing. The numbers never change.
pub type jcc_status = i32;

/// Success.
pub const JCC_OK: jcc_status = 0;
/// An index is past the end of its list.
pub const JCC_END: jcc_status = 1;
/// A pointer is NULL that must not be.
pub const JCC_ERROR_NULL: jcc_status = 2;
/// The block is too small to start in.
pub const JCC_ERROR_BLOCK_TOO_SMALL: jcc_status = 3;
/// The block is not aligned to `JCC_BLOCK_ALIGN`, or another pointer is not aligned for its type.
pub const JCC_ERROR_MISALIGNED: jcc_status = 4;
/// A number is none of the constants for its place, or a length is impossible.
pub const JCC_ERROR_BAD_VALUE: jcc_status = 5;
/// The `size` of a struct is not one that this library knows.
pub const JCC_ERROR_OPTIONS_SIZE: jcc_status = 6;
/// The handle is not one of this kind, or its block has been moved.
pub const JCC_ERROR_BAD_HANDLE: jcc_status = 7;
/// The call does not fit what came before it, or was made from the handle's own callback.
pub const JCC_ERROR_OUT_OF_ORDER: jcc_status = 8;
/// A callback returned a value other than 0.
pub const JCC_ERROR_CALLBACK: jcc_status = 9;
/// The tokenizer refused its input; `jcc_xml_error` says why.
pub const JCC_ERROR_XML: jcc_status = 10;
/// The system would not give even a small block.
pub const JCC_ERROR_NO_MEMORY: jcc_status = 11;

pub(crate) type Outcome<T = ()> = Result<T, jcc_status>;

#[inline]
pub(crate) fn status_of(call: impl FnOnce() -> Outcome) -> jcc_status {
    call().err().unwrap_or(JCC_OK)
}

pub(crate) fn pick<T: Copy>(choices: &[T], index: u32) -> Outcome<T> {
    choices.get(index as usize).copied().ok_or(JCC_ERROR_BAD_VALUE)
}

/// A status in words, as a static string that ends with NUL. It is empty without the `messages` feature.
#[unsafe(no_mangle)]
pub extern "C" fn jcc_status_message(status: jcc_status) -> *const c_char {
    let message: &CStr = match status {
        _ if !cfg!(feature = "messages") => c"",
        JCC_OK => c"success",
        JCC_END => c"no more items",
        JCC_ERROR_NULL => c"a required pointer is NULL",
        JCC_ERROR_BLOCK_TOO_SMALL => c"the memory block is too small",
        JCC_ERROR_MISALIGNED => c"a pointer is misaligned",
        JCC_ERROR_BAD_VALUE => c"a value is out of range",
        JCC_ERROR_OPTIONS_SIZE => c"the options have an unknown size",
        JCC_ERROR_BAD_HANDLE => c"not a valid handle",
        JCC_ERROR_OUT_OF_ORDER => c"the call is out of order",
        JCC_ERROR_CALLBACK => c"a callback failed",
        JCC_ERROR_XML => c"the XML was refused",
        JCC_ERROR_NO_MEMORY => c"the system has no more memory",
        _ => c"unknown status",
    };
    message.as_ptr()
}
