//! Follows the ground from point to point, which is what keeps a polygon on its own storey.

use glam::Vec2;
use waymesh_voxel::{Cell, Ground, Heading, LatticePoint};

use crate::vertices::Vertex;

#[derive(Clone, Copy)]
pub(crate) struct CellCursor {
    pub cell: Cell,
    /// In cells from the window's corner.
    at: Vec2,
}

impl CellCursor {
    pub fn at(vertex: &Vertex) -> Self {
        Self { cell: vertex.cell, at: vertex.plan.as_vec2() / LatticePoint::STEPS as f32 }
    }

    pub fn on(cell: Cell, ground: &Ground) -> Self {
        Self { cell, at: ground.position(cell).as_vec2() + 0.5 }
    }

    /// Walks straight to `goal`, which is about a cell away.
    #[inline]
    pub fn walk_to(&mut self, goal: Vec2, ground: &Ground) {
        self.enter_row(goal.y as i32, (self.at.x + goal.x) / 2.0, ground);
        self.cell = self.along_run(goal.x as i32, ground);
        self.at = goal;
    }

    /// Crosses to row `z` at `x`. Where that is just off the ground, as it can be on the outline of
    /// an agent of no radius, the walker crosses beside it or stays.
    #[inline]
    pub fn enter_row(&mut self, z: i32, x: f32, ground: &Ground) {
        let rows = z - ground.run(self.cell.run).z;
        let heading = if rows > 0 { Heading::PlusZ } else { Heading::MinusZ };
        for _ in 0..rows.abs() {
            let cross = |aside| ground.step_in_column(self.along_run(x as i32 + aside, ground), heading);
            let Some(next) = cross(0).or_else(|| cross(-1)).or_else(|| cross(1)) else { return };
            self.cell = next;
        }
    }

    #[inline]
    fn along_run(&self, x: i32, ground: &Ground) -> Cell {
        let run = ground.run(self.cell.run);
        Cell { x: x.max(run.start).min(run.end - 1), ..self.cell }
    }

    /// The height here, from the cell and its two nearest neighbours. It is exact on a plane.
    #[inline(always)]
    pub fn height(&self, ground: &Ground) -> f32 {
        let height = |cell| ground.heights[ground.index(cell)];
        let (own, offset) = (height(self.cell), self.at - ground.position(self.cell).as_vec2() - 0.5);
        let rise = |offset: f32, neighbour: Option<Cell>| {
            neighbour.map_or(0.0, |cell| {
                (height(cell) - own) * if offset.abs() < 1.0 { offset.abs() } else { 1.0 }
            })
        };
        let (run, x) = (ground.run(self.cell.run), self.cell.x + if offset.x > 0.0 { 1 } else { -1 });
        let in_row = (run.start..run.end).contains(&x).then_some(Cell { x, ..self.cell });
        let in_column =
            ground.step_in_column(self.cell, if offset.y > 0.0 { Heading::PlusZ } else { Heading::MinusZ });
        own + rise(offset.x, in_row) + rise(offset.y, in_column)
    }
}
