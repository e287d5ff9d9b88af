//! Structs that describe a thing to be added.

use crate::arguments::{read, write};
use crate::geometry::Axes;
use crate::status::{Outcome, WmStatus, guard};

/// A C struct that stands for a component.
pub(crate) trait Description: Sized {
    type Component;

    fn defaults(size: usize) -> Self;

    /// Its pointers are null, or point to what they say.
    unsafe fn convert(self, axes: Axes) -> Outcome<Self::Component>;

    unsafe fn read(given: *const Self, axes: Axes) -> Outcome<Self::Component> {
        unsafe { read(given, Self::defaults(0))?.convert(axes) }
    }

    unsafe fn init(out: *mut Self, size: usize) -> WmStatus {
        guard(|| unsafe { write(out, size, Self::defaults(size)) })
    }
}
