//! Status codes, the last error message and the barrier that stops panics.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use libc::c_char;

use crate::{Error, Result};

/// What a call did. Anything but `HEFT_OK` changed nothing, and `heft_last_error` says why.
pub type HeftStatus = i32;
/// The call succeeded.
pub const HEFT_OK: HeftStatus = 0;
/// A pointer is null, or a value is not finite, is out of range or does not suit its target.
pub const HEFT_INVALID_ARGUMENT: HeftStatus = 1;
/// A handle is null, was destroyed, or belongs to another world.
pub const HEFT_STALE_HANDLE: HeftStatus = 2;
/// The input is larger than a documented limit.
pub const HEFT_LIMIT_EXCEEDED: HeftStatus = 3;
/// An earlier step failed. Destroy the world and build it again.
pub const HEFT_WORLD_FAILED: HeftStatus = 4;
/// A file could not be read or written.
pub const HEFT_IO_ERROR: HeftStatus = 5;
/// A fault in Heft itself was caught. If a step returns this, its world has failed.
pub const HEFT_INTERNAL_ERROR: HeftStatus = 6;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the calling thread's latest refused call was refused, in UTF-8. Never null.
/// The text lasts until the thread's next refused call.
#[unsafe(no_mangle)]
pub extern "C" fn heft_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an entry point, turning errors and panics into a status.
#[inline]
pub(super) fn guard(call: impl FnOnce() -> Result<()>) -> HeftStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => HEFT_OK,
        Ok(Err(error)) => refuse(&error),
        Err(payload) => report_panic(&*payload),
    }
}

#[cold]
fn refuse(error: &Error) -> HeftStatus {
    remember(&error.to_string());
    match error {
        Error::InvalidArgument(_) => HEFT_INVALID_ARGUMENT,
        Error::StaleHandle(_) => HEFT_STALE_HANDLE,
        Error::LimitExceeded { .. } => HEFT_LIMIT_EXCEEDED,
        Error::WorldFailed => HEFT_WORLD_FAILED,
        Error::Io(_) => HEFT_IO_ERROR,
        Error::Inconsistent(_) => HEFT_INTERNAL_ERROR,
    }
}

#[cold]
fn report_panic(payload: &(dyn Any + Send)) -> HeftStatus {
    let cause = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    let message = format!("internal error: {}", cause.unwrap_or("no message"));
    log::error!("{message}");
    remember(&message);
    HEFT_INTERNAL_ERROR
}

fn remember(message: &str) {
    // A call from a thread's own destructors may find the message already gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(message)));
}

/// The text as C can hold it.
pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("lost {} islands", 3)), HEFT_INTERNAL_ERROR);
        LAST_ERROR.with_borrow(|message| assert_eq!(message.as_c_str(), c"internal error: lost 3 islands"));
    }
}
