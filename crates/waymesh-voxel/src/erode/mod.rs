//! Erosion: how far each cell's centre is from whatever stops the agent.
//!
//! Distances run to the walls themselves, not to the cells that hold them. So a door is open or
//! shut by its true width at any angle, and paths keep the radius and no more. The work is in
//! proportion to the ground's rim, not to its area.

mod rims;
mod stamp;

use fearless_simd::Simd;
use glam::{IVec2, Vec2};

use crate::lanes::LANES;
use crate::raster::{Raster, Wall};
use crate::{Cell, Ground, Heading, Point, Rules};
use rims::{Rim, Rims};
use stamp::stamp;

/// A floor may end anywhere in its last cell. It is taken to end this far before the centre.
const DROP_MARGIN: f32 = 0.125;

#[derive(Default)]
pub(crate) struct Eroder {
    rims: Rims,
}

impl Eroder {
    #[inline(always)]
    pub fn erode<S: Simd>(&mut self, simd: S, raster: &Raster, rules: &Rules, ground: &mut Ground) {
        let reach = rules.reach();
        ground.clearances.clear();
        ground.clearances.resize(ground.cell_count + LANES, reach * reach);
        self.rims.find(ground, rules);
        for (wall, cells) in raster.walls.iter() {
            let mut line = None;
            for cell in cells {
                let mut facing = self.rims.facing(cell.column, wall.floor);
                while let Some(rim) = self.rims.next_blocked_by(&mut facing, cell.low, cell.high) {
                    let line = *line.get_or_insert_with(|| Wall::line(wall));
                    if rim.meets_new_wall(line) {
                        stamp(simd, ground, rim.cell, wall_beside(rim, line, ground), reach);
                    }
                }
            }
        }
        for rim in self.rims.without_walls() {
            stamp(simd, ground, rim.cell, edge_at(rim, raster, ground, rules), reach);
        }
        for at in 0..ground.contacts.len() {
            for cell in twists(ground, at).into_iter().flatten() {
                stamp(simd, ground, cell, [Vec2::ZERO, Vec2::X], reach);
            }
        }
    }
}

/// The part of a wall in the column beyond `rim`, from the rim cell's centre. A leaning wall fills
/// the column.
#[inline(always)]
fn wall_beside(rim: &Rim, line: Option<[IVec2; 2]>, ground: &Ground) -> [Vec2; 2] {
    let Some([from, to]) = line else { return across(rim.heading, 0.5) };
    let offset = rim.heading.offset();
    let centre =
        ((ground.window.origin + ground.position(rim.cell) + offset) << Point::STEP_BITS) + Point::STEPS / 2;
    let in_cells = |steps: IVec2| steps.as_dvec2() / f64::from(Point::STEPS);
    let (start, along) = (in_cells(from - centre), in_cells(to - from));
    // Where the wall enters and leaves the column; one that only grazes it gives a point.
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, along) in [(start.x, along.x), (start.y, along.y)] {
        if along != 0.0 {
            let (middle, half) = (-start / along, 0.5 / along.abs());
            (enters, leaves) = (enters.max(middle - half), leaves.min(middle + half));
        }
    }
    [enters.min(1.0), leaves.max(0.0)].map(|share| (start + along * share).as_vec2() + offset.as_vec2())
}

/// Where the ground ends at a rim with no wall: at a low ceiling or a slope, or before a drop.
#[inline(always)]
fn edge_at(rim: &Rim, raster: &Raster, ground: &Ground, rules: &Rules) -> [Vec2; 2] {
    let beyond = ground.position(rim.cell) + rim.heading.offset();
    let is_drop = !raster.solids.is_solid_between(beyond, rim.low - 2.0 * rules.climb, rim.low);
    across(rim.heading, if is_drop { -DROP_MARGIN } else { 0.5 })
}

/// A line one cell long, square to `heading` and `distance` along it.
#[inline(always)]
fn across(heading: Heading, distance: f32) -> [Vec2; 2] {
    let ahead = heading.offset().as_vec2();
    [-0.5, 0.5].map(|side| ahead * distance + ahead.perp() * side)
}

/// At the axis of a spiral, four cells join round a corner and end a storey up, with no rim to
/// show it. There, two neighbours in a run join different runs. Gives the first of the two.
#[inline(always)]
fn twists(ground: &Ground, contact: usize) -> [Option<Cell>; 2] {
    let contact = ground.contacts[contact];
    [(0, Heading::PlusZ), (1, Heading::MinusZ)].map(|(side, heading)| {
        let last = Cell { run: contact.runs[side], x: contact.end - 1 };
        ground.step(last, Heading::PlusX).and_then(|next| ground.step(next, heading)).map(|_| last)
    })
}
