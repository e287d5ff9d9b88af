//! How failures reach C: a code, and a message for each thread.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use waymesh::query::{EditError, QueryError};
use waymesh::{AreaError, FormatError, LoadError, SceneError, Vec3};

use crate::geometry::{Axes, WmVec3};

/// How a call ended. Later versions may add codes.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WmStatus {
    WmOk = 0,
    /// A null pointer, a value out of range, an unknown name, or an id of the wrong kind.
    WmInvalidArgument = 1,
    /// The buffer has the first items of a longer list.
    WmBufferTooSmall = 2,
    /// A point has no ground near.
    WmOffMesh = 3,
    /// What an id stood for has been removed.
    WmStaleId = 4,
    /// Bytes are damaged, of another version, or not what they should be.
    WmBadData = 5,
    /// A file cannot be read or written, or a thread cannot be started.
    WmSystemError = 6,
    /// Nothing is walkable, or the level is too large for its settings.
    WmBakeFailed = 7,
    /// A fault in Waymesh. Free the handles that the call was given.
    WmInternalError = 8,
}

pub(crate) enum Failure {
    /// Its message waits until the point is back in the caller's axes.
    OffMesh(Vec3),
    Other(WmStatus, String),
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl WmStatus {
    pub(crate) fn because(self, reason: impl Display) -> Failure {
        Failure::Other(self, reason.to_string())
    }
}

impl Failure {
    pub fn in_axes(self, axes: Axes) -> Self {
        let Self::OffMesh(point) = self else { return self };
        let WmVec3 { x, y, z } = axes.outward(point);
        Self::OffMesh(Vec3::new(x, y, z))
    }
}

pub(crate) fn invalid(reason: impl Display) -> Failure {
    WmStatus::WmInvalidArgument.because(reason)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function. No panic gets past it.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> WmStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(WmStatus::WmInternalError.because(format!("a fault in Waymesh: {}", reason.unwrap_or("unknown"))))
    });
    let (status, message) = match outcome {
        Ok(()) => return WmStatus::WmOk,
        Err(Failure::OffMesh(point)) => (WmStatus::WmOffMesh, QueryError::OffMesh { point }.to_string()),
        Err(Failure::Other(status, message)) => (status, message),
    };
    // The message is lost only if the thread is already being torn down.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
    status
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Why this thread's last failed call failed. It is never NULL, and lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn wm_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

impl From<QueryError> for Failure {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::OffMesh { point } => Self::OffMesh(point),
            QueryError::StalePolygon => WmStatus::WmStaleId.because(error),
            _ => invalid(error),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Unreadable { .. } => WmStatus::WmSystemError.because(error),
            LoadError::UnknownAgentType { .. } => invalid(error),
            _ => WmStatus::WmBadData.because(error),
        }
    }
}

impl From<FormatError> for Failure {
    fn from(error: FormatError) -> Self {
        WmStatus::WmBadData.because(error)
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        if error == EditError::StaleLink { WmStatus::WmStaleId.because(error) } else { invalid(error) }
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        invalid(error)
    }
}

impl From<AreaError> for Failure {
    fn from(error: AreaError) -> Self {
        invalid(error)
    }
}
