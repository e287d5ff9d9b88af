//! The tile's vertices, each made once however many outlines pass it.

use std::ops::{Index, IndexMut};

use glam::IVec2;
use waymesh_voxel::{Cell, Ground, Heading, LatticePoint};

use crate::cursor::CellCursor;

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// In steps from the window's corner.
    pub plan: IVec2,
    pub y: f32,
    /// A cell at the vertex, which tells its storey.
    pub cell: Cell,
}

impl Vertex {
    /// The vertex at `plan` on the ground that `near` is part of.
    pub fn on_ground(plan: IVec2, near: Cell, ground: &Ground) -> Self {
        let run = ground.run(near.run);
        if run.is_on_level_island {
            return Self { plan, y: run.low, cell: near };
        }
        let mut cursor = CellCursor::on(near, ground);
        cursor.walk_to(plan.as_vec2() / LatticePoint::STEPS as f32, ground);
        Self { plan, y: cursor.height(ground), cell: cursor.cell }
    }
}

#[derive(Default)]
pub(crate) struct Vertices {
    all: Vec<Vertex>,
}

impl Vertices {
    /// Starts again with the outlines' corners, which keep their numbers.
    pub fn reset(&mut self, corners: &[(IVec2, Cell)], ground: &Ground) {
        self.all.clear();
        self.all.extend(corners.iter().map(|&(plan, near)| Vertex::on_ground(plan, near, ground)));
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn add(&mut self, vertex: Vertex) -> u32 {
        self.all.push(vertex);
        self.all.len() as u32 - 1
    }
}

impl Index<u32> for Vertices {
    type Output = Vertex;

    fn index(&self, vertex: u32) -> &Vertex {
        &self.all[vertex as usize]
    }
}

impl IndexMut<u32> for Vertices {
    fn index_mut(&mut self, vertex: u32) -> &mut Vertex {
        &mut self.all[vertex as usize]
    }
}

/// The corner of a cell at which an outline starts along `heading`, with the cell on its left.
#[inline]
pub(crate) fn corner_of(cell: IVec2, heading: Heading) -> IVec2 {
    cell + [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y][heading as usize]
}

/// The ground's height at that corner: the same from any cell, and any tile, that touches it.
pub(crate) fn corner_height(ground: &Ground, cell: Cell, heading: Heading) -> f32 {
    mean_height(ground, cells_around(ground, cell, heading))
}

/// The cells that can be reached by walking round that corner either way, by quarter.
pub(crate) fn cells_around(ground: &Ground, cell: Cell, heading: Heading) -> [Option<Cell>; 4] {
    let mut around = [None; 4];
    around[heading as usize] = Some(cell);
    for leftwards in [true, false] {
        let (mut cell, mut quarter) = (cell, heading);
        loop {
            let (step, next) =
                if leftwards { (quarter.back(), quarter.left()) } else { (quarter.right(), quarter.right()) };
            let Some(beside) = ground.step(cell, step).filter(|_| around[next as usize].is_none()) else {
                break;
            };
            around[next as usize] = Some(beside);
            (cell, quarter) = (beside, next);
        }
    }
    around
}

fn mean_height(ground: &Ground, cells: [Option<Cell>; 4]) -> f32 {
    let heights = cells.into_iter().flatten().map(|cell| f64::from(ground.heights[ground.index(cell)]));
    let (sum, count) = heights.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
    (sum / count) as f32
}
