//! How far a straightened wall may stray from its true line, at each of its sides.

use waymesh_voxel::{Cell, Ground, VoxelRules};

use super::simplify::Tolerance;
use super::{Detail, Side};

/// How much ground a wall may cut off, in cells, for each [`Detail`]. The first is enough for one corner round
/// a right angle, and five round a post, if the radius is two cells.
const INTO_GROUND: [f32; 4] = [1.05, 0.3, 0.05, 0.05];
/// How far a wall may cut into the agent's radius.
const INTO_RADIUS: [f32; 4] = [0.1, 0.1, 0.05, 0.05];
/// The most ground that a wall cuts off where the way is one cell wide, and two.
const INTO_NARROWS: [f32; 2] = [0.15, 0.6];
/// The same at a corner that makes a gap with another obstacle, so that the gap loses under a cell.
const INTO_GAPS: f32 = 0.4;
/// In radii, between outlines. It takes in the gaps that decide where an agent of twice the radius fits, and more.
const WIDEST_GAP: f32 = 4.0;
const LARGEST_LOSS: f32 = 4.0;
/// Where obstacles are known only to within a cell, the contour is ragged, and not worth many corners.
const RAGGED: Tolerance = Tolerance { left: 1.4, right: 0.2, area: 40.0, is_ragged: true };
/// How many sides away a rough obstacle makes a wall ragged, and the two walls of a spur meet.
const NEAR: usize = 6;

/// At one of the sides of a wall's `chain`.
#[inline]
pub(super) fn at(chain: &[Side], side: usize, ground: &Ground, rules: &VoxelRules) -> Tolerance {
    let Side { cell, heading, detail, is_rough } = chain[side];
    let (is_coarsest, near) =
        (detail == Detail::default(), &chain[side.saturating_sub(NEAR)..chain.len().min(side + NEAR + 1)]);
    if is_coarsest && is_rough {
        // The ground beyond a thin obstacle may be only two radii away.
        return Tolerance { right: RAGGED.right.min(rules.outline_radius() / 4.0), ..RAGGED };
    }
    let (left, right) = (detail.pick(&INTO_GROUND), detail.pick(&INTO_RADIUS));
    let plain = Tolerance { left, right, area: LARGEST_LOSS, is_ragged: false };
    let is_ragged = is_coarsest && near.iter().any(|it| it.is_rough);
    match into_narrows(chain[side], if is_ragged { near } else { &[] }, ground) {
        Some(most) => Tolerance { left: left.min(most), right: right.min(most / 3.0), ..plain },
        None if is_ragged => Tolerance { right, ..RAGGED },
        None if ground.is_corner_of_a_gap(cell, heading.right(), WIDEST_GAP * rules.radius) => {
            Tolerance { left: left.min(INTO_GAPS), ..plain }
        }
        None => plain,
    }
}

/// `None` unless the side is on a narrow way. A spur whose other wall is `near` leads nowhere, and is not one.
/// Only ragged walls look for that: between exact ones, a spur points into a door that is just too narrow.
#[inline]
fn into_narrows(Side { cell, heading, .. }: Side, near: &[Side], ground: &Ground) -> Option<f32> {
    let behind = |cell: Cell| ground.step(cell, heading.left()).filter(|&it| ground.has_room(it));
    let (farthest, most) = match behind(cell) {
        None => (cell, INTO_NARROWS[0]),
        Some(second) if behind(second).is_none() => (second, INTO_NARROWS[1]),
        Some(_) => return None,
    };
    let is_spur = near.iter().any(|it| it.cell == farthest && it.heading == heading.back());
    (!is_spur).then_some(most)
}
