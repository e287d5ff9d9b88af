//! Directions along the grid.

use glam::IVec2;

/// One of the four directions along the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    PlusX,
    PlusZ,
    MinusX,
    MinusZ,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::PlusX, Self::PlusZ, Self::MinusX, Self::MinusZ];

    /// A quarter turn from x towards z.
    #[inline]
    pub fn left(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    #[inline]
    pub fn back(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    #[inline]
    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    #[inline]
    pub fn offset(self) -> IVec2 {
        [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][self as usize]
    }
}
