//! Errors as codes with a message, and the guard that keeps a panic on this side.

use rust::{
    preset::PresetError,
    runtime::{BodyError, pose::PoseError, scene::BoneMapError},
};
use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

/// How a call ended. Later versions may add codes, so compare with ANIMTUNE_STATUS_OK.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnimtuneStatus {
    /// It was done.
    Ok = 0,
    /// A pointer is NULL.
    NullPointer = 1,
    /// A buffer is too short.
    ShortBuffer = 2,
    /// A number is NaN, infinite or out of its range.
    BadNumber = 3,
    /// Nothing has this name or this index.
    NotFound = 4,
    /// The preset cannot be read, lacks the section, or is not this body's.
    BadPreset = 5,
    /// The body is damaged, or is from a newer animtune.
    BadBody = 6,
    /// The bones are not the body's, or none have been bound.
    BadSkeleton = 7,
    /// The library itself is at fault. Free the handles that the call was given.
    Internal = 8,
}

#[derive(Debug)]
pub struct Failure {
    status: AnimtuneStatus,
    message: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(status: AnimtuneStatus, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }
}

impl From<PresetError> for Failure {
    fn from(error: PresetError) -> Self {
        Self::new(AnimtuneStatus::BadPreset, error)
    }
}

impl From<BodyError> for Failure {
    fn from(error: BodyError) -> Self {
        Self::new(AnimtuneStatus::BadBody, error)
    }
}

impl From<PoseError> for Failure {
    fn from(error: PoseError) -> Self {
        Self::new(AnimtuneStatus::BadSkeleton, error)
    }
}

impl From<BoneMapError> for Failure {
    fn from(error: BoneMapError) -> Self {
        Self::new(AnimtuneStatus::BadSkeleton, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// C would end the text at a NUL, so that is replaced.
pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of an exported function.
pub fn guard(work: impl FnOnce() -> Outcome) -> AnimtuneStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::new(AnimtuneStatus::Internal, format!("a fault in animtune: {}", cause.unwrap_or("unknown"))))
    });
    let Err(failure) = outcome else { return AnimtuneStatus::Ok };
    // A thread that is ending has nowhere to keep the message.
    LAST_ERROR.try_with(|last| last.replace(c_text(&failure.message))).ok();
    failure.status
}

/// Why this thread's last call that failed did so, or empty text. It holds until another fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn animtune_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("joint {} is lost", 7)), AnimtuneStatus::Internal);
        let message = unsafe { std::ffi::CStr::from_ptr(animtune_last_error()) };
        assert_eq!(message, c"a fault in animtune: joint 7 is lost");
    }
}
