//! Erosion: how far each cell's centre is from whatever stops the agent.
//!
//! Distances run to the walls and the floors' edges themselves, not to the cells that hold them. So a
//! door or a plank is open or shut by its true width at any angle, and paths keep the radius and no more. The work is in
//! proportion to the ground's rim, not to its area.

mod brush;
mod drops;
mod open_edges;
mod ridges;
mod rims;
mod stamp;
mod support;

use fearless_simd::Simd;
use glam::{IVec2, Vec2};

use crate::clearance::Clearance;
use crate::face_grid::FaceGrids;
use crate::lanes::{LANES, out_of_line, set_bits};
use crate::raster::{WallLine, Walls};
use crate::{Cell, Contact, Ground, Heading, VoxelFace, VoxelRules};
use drops::Drops;
use rims::{Rim, Rims};
pub(crate) use stamp::rounded;
use stamp::{Stroke, Strokes};

/// How far a piece of a slanting line runs on past its cell. It covers the cells that no rim faces.
pub(crate) const OVERLAP: f32 = 0.45;

#[derive(Default)]
pub(crate) struct Eroder {
    rims: Rims,
    drops: Drops,
    strokes: Strokes,
}

impl Eroder {
    #[inline(always)]
    pub fn erode<S: Simd>(
        &mut self,
        simd: S,
        (faces, grids): (&[VoxelFace], &mut FaceGrids),
        walls: &Walls,
        rules: &VoxelRules,
        ground: &mut Ground,
    ) {
        ground.least_clearance = Clearance::of(rules.least_clearance());
        ground.least_by_a_ridge = Clearance::of((rules.least_clearance() - ridges::FARTHEST).max(0.1));
        ground.most_clearance = Clearance::of(rules.reach());
        ground.is_eroded = false;
        ground.ridges.clear();
        ground.clearances.clear();
        ground.clearances.resize(ground.cell_count + LANES, ground.most_clearance.0);
        for run in ground.runs.iter().filter(|run| run.is_on_tiny_island) {
            ground.clearances[run.indices(run.start..run.end)].fill(0);
            ground.is_eroded = true;
        }
        self.drops.follow(faces, grids, rules, ground, &mut self.strokes);
        out_of_line!(simd, self.strokes.stamp(simd, ground, rules.reach()));

        // A cell that has a drop in it is nearer to that than to anything beyond its rims.
        let least = Clearance::of(if rules.is_thin() { 0.0 } else { 0.51 });
        out_of_line!(simd, self.rims.find(simd, least, ground, rules));
        self.part_steps(ground, rules);
        self.follow_walls(walls, ground);
        for rim in self.rims.without_walls() {
            self.strokes.add(Stroke::of_side(rim.cell, rim.heading), rim.heading, ground);
        }
        for cell in ground.contacts.iter().flat_map(|contact| twists(ground, contact)) {
            self.strokes.push(Stroke::new(cell, [Vec2::ZERO, Vec2::X]));
        }
        out_of_line!(simd, self.strokes.stamp(simd, ground, rules.reach()));
        out_of_line!(simd, ridges::keep(simd, rules, ground));
    }

    /// An agent thinner than a cell or so would keep the cells on both sides of a step that it cannot
    /// climb, and outlines need a gap between them. The upper cell is at a drop, and so is the one to go.
    fn part_steps(&self, ground: &mut Ground, rules: &VoxelRules) {
        if rules.is_thin() {
            // Three steps round a corner are the most by which such cells can differ where they part.
            let apart = rules.headroom.max(3.0 * rules.tallest_rise);
            let mut clearances = std::mem::take(&mut ground.clearances);
            self.rims.back_to_back(ground, apart).for_each(|cell| clearances[ground.index(cell)] = 0);
            ground.clearances = clearances;
        }
    }

    fn follow_walls(&mut self, walls: &Walls, ground: &Ground) {
        let mut lines = WallLines::default();
        for (wall, chunks) in walls.iter() {
            let mut is_measured = false;
            for chunk in chunks {
                for lane in set_bits((chunk.touched & self.rims.faced_among(chunk.column)).into()) {
                    let (mut facing, lane) =
                        (self.rims.facing(chunk.column + lane as u32, wall.floor), lane % LANES);
                    while let Some(rim) =
                        self.rims.next_blocked_by(&mut facing, chunk.low[lane], chunk.high[lane])
                    {
                        if !std::mem::replace(&mut is_measured, true) {
                            lines.go_on_to(wall.line());
                        }
                        if rim.meets_new_wall(lines.number) {
                            add_wall_beside(rim, lines.last.as_ref(), ground, &mut self.strokes);
                        }
                    }
                }
            }
        }
    }
}

/// Numbers the lines of walls in turn. Walls in a row on one line share a number.
#[derive(Default)]
struct WallLines {
    last: Option<WallLine>,
    number: u32,
}

impl WallLines {
    #[inline(always)]
    fn go_on_to(&mut self, line: Option<WallLine>) {
        self.number += u32::from(line.map(|it| it.ends) != self.last.map(|it| it.ends));
        self.last = line;
    }
}

/// Adds the part of a wall in the column beyond `rim`. A leaning wall has no line, and fills the column.
#[inline(always)]
fn add_wall_beside(rim: &Rim, line: Option<&WallLine>, ground: &Ground, strokes: &mut Strokes) {
    let Some(line) = line else {
        return strokes.add(Stroke::of_side(rim.cell, rim.heading), rim.heading, ground);
    };
    let offset = rim.heading.offset();
    let [from, to] = line.within(ground.window.origin + IVec2::new(rim.cell.x, rim.z) + offset);
    let stroke = Stroke::new(rim.cell, [from + offset.as_vec2(), to + offset.as_vec2()]);
    if line.slants() { strokes.push(stroke) } else { strokes.add(stroke, rim.heading, ground) }
}

/// At the axis of a spiral, four cells join round a corner and end a storey up, with no rim to
/// show it. There, two neighbours in a run join different runs. Gives the first of the two.
#[inline(always)]
fn twists(ground: &Ground, contact: &Contact) -> impl Iterator<Item = Cell> {
    contact.runs.into_iter().zip([Heading::PlusZ, Heading::MinusZ]).filter_map(|(run, heading)| {
        let last = Cell { run, x: contact.end - 1 };
        ground.step(ground.step(last, Heading::PlusX)?, heading).map(|_| last)
    })
}
