//! Checks on what the caller passes. Each takes the argument's name, for its message.

use crate::status::{AnimtuneStatus, Failure, Outcome};
use std::{
    borrow::Cow,
    ffi::{CStr, c_char},
    mem::MaybeUninit,
};

/// The runtime takes no larger number.
const LARGEST: f32 = 1e9;

pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::new(AnimtuneStatus::NullPointer, format!("`{name}` is NULL")))
}

/// Writes one result.
pub fn answer<T>(out: Option<&mut MaybeUninit<T>>, value: T) -> Outcome {
    given(out, "out")?.write(value);
    Ok(())
}

/// Writes a new handle, or NULL where `make` fails.
pub fn hand_over<T>(out: Option<&mut MaybeUninit<*mut T>>, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    let out = given(out, "out")?.write(std::ptr::null_mut());
    *out = Box::into_raw(Box::new(make()?));
    Ok(())
}

pub unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    given((!first.is_null()).then_some(()), name)?;
    if count > isize::MAX.unsigned_abs() / size_of::<T>() {
        return Err(Failure::new(AnimtuneStatus::BadNumber, format!("`{name}` cannot be {count} long")));
    }
    // SAFETY: the caller has promised `count` items there.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

pub unsafe fn text<'a>(first: *const c_char, name: &str) -> Outcome<Cow<'a, str>> {
    given((!first.is_null()).then_some(()), name)?;
    // SAFETY: the caller has promised text that ends with a NUL.
    Ok(unsafe { CStr::from_ptr(first) }.to_string_lossy())
}

pub fn check_length(length: usize, needed: usize, name: &str) -> Outcome {
    if length < needed {
        return Err(Failure::new(
            AnimtuneStatus::ShortBuffer,
            format!("`{name}` holds {length}, and {needed} are needed"),
        ));
    }
    Ok(())
}

/// Writes all of `values` into the caller's buffer, or none.
pub unsafe fn fill<T>(out: *mut T, capacity: usize, values: impl ExactSizeIterator<Item = T>) -> Outcome {
    given((!out.is_null()).then_some(()), "out")?;
    check_length(capacity, values.len(), "out")?;
    for (index, value) in values.enumerate() {
        // SAFETY: the caller has promised room for `capacity` items.
        unsafe { out.add(index).write(value) };
    }
    Ok(())
}

pub fn item_at<'a, T>(list: &'a [T], index: usize, kind: &str) -> Outcome<&'a T> {
    let message = || format!("there is no {kind} {index}; there are {}, counted from 0", list.len());
    list.get(index).ok_or_else(|| Failure::new(AnimtuneStatus::NotFound, message()))
}

/// The runtime passes over a step that has such a number, and the caller should know.
pub fn check_numbers(numbers: impl IntoIterator<Item = f32>, name: &str) -> Outcome {
    match numbers.into_iter().find(|number| number.is_nan() || number.abs() > LARGEST) {
        Some(number) => Err(Failure::new(AnimtuneStatus::BadNumber, format!("`{name}` holds {number}"))),
        None => Ok(()),
    }
}

pub fn check_seconds(dt: f32) -> Outcome {
    if dt.is_finite() && dt >= 0.0 {
        return Ok(());
    }
    Err(Failure::new(AnimtuneStatus::BadNumber, format!("`dt` is {dt}, and must be 0 or more seconds")))
}
