//! Reading what C passes in, and filling what it wants back.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::status::{Outcome, WmStatus, invalid};

/// Where a result goes.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Unwraps each of these pointers, or fails with its name.
macro_rules! require {
    ($($name:ident),+) => {
        $(let $name = $name.ok_or_else(|| $crate::arguments::null(stringify!($name)))?;)+
    };
}
pub(crate) use require;

pub(crate) fn null(name: &str) -> crate::status::Failure {
    invalid(format!("`{name}` is NULL"))
}

/// Hands over a result. A new handle goes in a `Box`.
pub(crate) fn give<T>(out: &mut MaybeUninit<T>, value: T) -> Outcome {
    out.write(value);
    Ok(())
}

/// The same, where the caller may pass NULL.
pub(crate) fn give_if_wanted<T>(out: Out<T>, value: T) -> Outcome {
    out.map_or(Ok(()), |out| give(out, value))
}

/// The option that a constant stands for.
pub(crate) fn choose<T: Copy>(name: &str, constant: u32, options: &[T]) -> Outcome<T> {
    let unknown = || invalid(format!("`{name}` is {constant}, but must be below {}", options.len()));
    options.get(constant as usize).copied().ok_or_else(unknown)
}

/// `text` is null, or ends with a 0.
pub(crate) unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Outcome<Option<&'a str>> {
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Outcome<&'a str> {
    unsafe { optional_text(name, text) }?.ok_or_else(|| null(name))
}

/// `items` is null, or has `count` items.
pub(crate) unsafe fn list<'a, T>(name: &str, items: *const T, count: usize) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => Err(invalid(format!("`{name}` is too long"))),
        _ => Ok(unsafe { slice::from_raw_parts(items, count) }),
    }
}

/// `buffer` is null, or has room for `capacity` items.
pub(crate) unsafe fn fill<T>(
    buffer: *mut T,
    capacity: usize,
    count: Out<usize>,
    items: impl IntoIterator<Item = T>,
) -> Outcome {
    unsafe { fill_growable(buffer, size_of::<T>(), capacity, count, items) }
}

/// The same, where the caller's items are `size` bytes long.
pub(crate) unsafe fn fill_growable<T>(
    buffer: *mut T,
    size: usize,
    capacity: usize,
    count: Out<usize>,
    items: impl IntoIterator<Item = T>,
) -> Outcome {
    require!(count);
    let count = count.write(0);
    for item in items {
        if *count < capacity {
            unsafe { write(buffer.wrapping_byte_add(*count * size), size, item) }?;
        }
        *count += 1;
    }
    let too_small = || WmStatus::WmBufferTooSmall.because(format!("{count} items do not fit in {capacity}"));
    if *count <= capacity { Ok(()) } else { Err(too_small()) }
}

/// Writes the fields that the caller's version of a struct has. `out` is null, or has `size` bytes.
///
/// A struct grows only at its end, and past any padding that it had there.
pub(crate) unsafe fn write<T>(out: *mut T, size: usize, value: T) -> Outcome {
    check_size::<T>(out.is_null(), size)?;
    unsafe { ptr::copy_nonoverlapping(ptr::from_ref(&value).cast::<u8>(), out.cast(), size) };
    Ok(())
}

/// Lays the fields that the caller's version of a struct has over `defaults`. `given` is null, or
/// starts with its own size, as a `usize`.
pub(crate) unsafe fn read<T>(given: *const T, mut defaults: T) -> Outcome<T> {
    let size = unsafe { given.cast::<usize>().as_ref() }.copied().unwrap_or(0);
    check_size::<T>(given.is_null(), size)?;
    unsafe { ptr::copy_nonoverlapping(given.cast::<u8>(), ptr::from_mut(&mut defaults).cast(), size) };
    Ok(defaults)
}

fn check_size<T>(is_null: bool, size: usize) -> Outcome {
    let name = || std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    match size {
        _ if is_null => Err(invalid(format!("a pointer to {} is NULL", name()))),
        0 => Err(invalid(format!("a {} has size 0; use its init function, or sizeof", name()))),
        _ if size > size_of::<T>() => Err(invalid(format!(
            "a {} has size {size}, not {}; it was not initialised, or the header is newer than the library",
            name(),
            size_of::<T>()
        ))),
        _ => Ok(()),
    }
}
