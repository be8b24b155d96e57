//! Checks what a caller passes.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use crate::failure::{Failure, OddsmithStatus, Result};

#[cold]
fn null(name: &str) -> Failure {
    Failure::new(OddsmithStatus::NullPointer, &format!("`{name}` is NULL"), "pass a valid pointer")
}

#[inline]
pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// Where a result goes, set to NULL or 0. Ask for it first, so that every failure leaves it so.
#[inline]
pub fn cleared<'a, T: Default>(
    result: Option<&'a mut MaybeUninit<T>>,
    name: &str,
) -> Result<&'a mut T> {
    Ok(required(result, name)?.write(T::default()))
}

pub fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        let message = format!("`{name}` is not UTF-8, from byte {}", error.valid_up_to());
        Failure::new(OddsmithStatus::BadUtf8, &message, "convert it to UTF-8")
    })
}

/// # Safety
/// `start` is null, or starts a C string that does not change during `'a`.
pub unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<&'a str> {
    if start.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is not null, and the caller promises the rest.
    utf8(unsafe { CStr::from_ptr(start) }.to_bytes(), name)
}

/// # Safety
/// As for [`items`] and, for each item, as for [`text`].
pub unsafe fn texts<'a>(
    start: *const *const c_char,
    count: usize,
    name: &str,
) -> Result<Vec<&'a str>> {
    // SAFETY: the caller promises what both functions ask.
    unsafe {
        let each = items(start, count, name)?.iter().enumerate();
        each.map(|(index, &item)| text(item, &format!("{name}[{index}]"))).collect()
    }
}

#[inline]
fn check_array<T>(start: *const T, count: usize, name: &str) -> Result<()> {
    if start.is_null() {
        return Err(null(name));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        let message = format!("`{name}` cannot have the length {count}");
        return Err(Failure::new(OddsmithStatus::Invalid, &message, "was it a negative number?"));
    }
    Ok(())
}

/// # Safety
/// `start` is null, or starts `count` items that do not change during `'a`.
#[inline]
pub unsafe fn items<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check_array(start, count, name)?;
    // SAFETY: it is not null nor too long, and the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// # Safety
/// `start` is null, or starts room for `count` indices that nothing else uses during `'a`.
pub unsafe fn room<'a>(start: *mut u32, count: usize, name: &str) -> Result<&'a mut [u32]> {
    check_array(start, count, name)?;
    // SAFETY: it is not null nor too long, the zeros make it initialised, and the caller promises
    // the rest.
    unsafe {
        start.write_bytes(0, count);
        Ok(slice::from_raw_parts_mut(start, count))
    }
}
