//! Which cell centres a face covers, exactly. A closed surface then covers each centre as often
//! from above as from below, which is what tells inside from outside.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, i32x8, prelude::*};
use glam::{I64Vec2, IVec2};

use crate::{LatticePoint, VoxelFace, Window};

pub(super) struct Centres {
    /// In steps from the centre of the window's first cell, in order of z.
    corners: [I64Vec2; 3],
    /// 1 if going down through the face enters its solid, or else -1.
    turn: i32,
}

const STEPS: i64 = LatticePoint::STEPS as i64;

/// The centres that a face covers in one row.
#[derive(Clone, Copy, Default)]
pub(super) struct Winding {
    start: i32,
    end: i32,
    turn: i32,
}

impl Centres {
    /// `None` unless the face bounds a solid, and has some area in plan view.
    #[inline(always)]
    pub fn of(face: &VoxelFace, window: Window) -> Option<Self> {
        let turn = if face.encloses { -face.double_area().signum() as i32 } else { 0 };
        (turn != 0).then(|| {
            let origin = window.origin.as_i64vec2() * STEPS + STEPS / 2;
            let [a, b, c] = face.plan();
            let ordered = |a: IVec2, b: IVec2| select_unpredictable(b.y < a.y, (b, a), (a, b));
            let (a, b) = ordered(a, b);
            let (b, c) = ordered(b, c);
            let (a, b) = ordered(a, b);
            let place = |corner: IVec2| corner.as_i64vec2() - origin;
            Self { corners: [place(a), place(b), place(c)], turn }
        })
    }

    #[inline(always)]
    pub fn in_row(centres: Option<&Self>, z: i32) -> Winding {
        let z = i64::from(z) * STEPS;
        match centres {
            Some(&Self { corners: [a, b, c], turn }) if a.y <= z && z < c.y => {
                let (long, short) =
                    (crossing(a, c, z), if z < b.y { crossing(a, b, z) } else { crossing(b, c, z) });
                Winding { start: long.min(short), end: long.max(short), turn }
            }
            _ => Winding::default(),
        }
    }
}

impl Winding {
    /// The face's turn in those of the columns `xs` that it covers, and 0 in the rest.
    #[inline(always)]
    pub fn of<S: Simd>(self, xs: i32x8<S>) -> i32x8<S> {
        let zero = i32x8::splat(xs.simd, 0);
        (!xs.simd_lt(self.start) & xs.simd_lt(self.end)).select(zero + self.turn, zero)
    }
}

/// The first column whose centre is on or after the edge, in the row at `z`.
#[inline(always)]
fn crossing(from: I64Vec2, to: I64Vec2, z: i64) -> i32 {
    let along = to - from;
    let moved = along.x * (z - from.y);
    let x = from.x + moved / along.y + i64::from(moved % along.y > 0);
    ((x + STEPS - 1) >> LatticePoint::STEP_BITS) as i32
}
