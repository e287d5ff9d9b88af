//! The first stage of a bake: from triangles to the ground that an agent can stand on.
//!
//! This crate is a part of `waymesh-bake`, and has no stable interface of its own.
//!
//! Plan-view lengths here are in cells, and heights stay in the level's units, unrounded. A cell's
//! result depends on the triangles near it alone: not on their order, on the tile being baked, or
//! on the vector instructions in use. That is why neighbouring tiles agree along their seam. It holds because:
//!
//! - Vertices are snapped to 1/64 of a cell in plan view.
//! - Spans and clearances merge by minimum, maximum and sum alone.
//! - Vectors are always eight lanes wide, chosen at run time with `fearless_simd`, and use only operations
//!   that IEEE 754 rounds exactly. Sines and tangents come from `libm`.
//! - Arithmetic counts from the triangle, never from the tile.
//!
//! `raster` makes the heightfield of solid spans, `ground` finds and joins the floors on it, and `erode`
//! gives each cell its `clearance`, from which outlines find the ground's true edge. A cell keeps the height of the surface at its centre.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]
#![doc(hidden)]
#![allow(missing_docs, reason = "internal to the baker; what is not obvious is described")]

mod bridge;
mod clearance;
mod erode;
mod face;
mod face_grid;
mod ground;
mod heading;
mod lanes;
mod marker;
mod raster;
mod rules;
mod window;

pub use fearless_simd::Level as Vectors;
use fearless_simd::dispatch;

pub use clearance::{Crossing, DENT};
pub use face::{Facing, LatticePoint, VoxelFace};
pub use ground::{Cell, Contact, Ground, Run};
pub use heading::Heading;
pub use lanes::{LANES, columns_from, counting_from, fill, lanes_below, load, set_bits, store, stretches};
pub use marker::{Effect, Mark, Marker};
pub use rules::VoxelRules;
pub use window::Window;

/// Room for this many is set aside at first. It costs nothing until it is used, whereas an array that grows touches
/// fresh pages, which take a tenth of a small level's bake.
const LIKELY_STOREYS: usize = 4;

/// The stage's working memory, reused from tile to tile. Call its steps in order.
#[derive(Default)]
pub struct Voxelizer {
    raster: raster::Raster,
    grids: face_grid::FaceGrids,
    builder: ground::GroundBuilder,
    thin_volumes: ground::ThinVolumes,
    headroom: ground::Headroom,
    islands: ground::Islands,
    eroder: erode::Eroder,
    ground: Ground,
}

impl Voxelizer {
    /// Turns `faces` into columns of solid spans.
    pub fn rasterize(&mut self, vectors: Vectors, faces: &[VoxelFace], window: Window, rules: &VoxelRules) {
        self.grids.clear();
        dispatch!(vectors, simd => self.raster.draw(simd, faces, window, rules));
    }

    /// Finds the tops of spans that can be stood on, and which of them join. `markers` are in order of effect.
    pub fn find_ground(
        &mut self,
        vectors: Vectors,
        faces: &[VoxelFace],
        markers: &[&Marker],
        rules: &VoxelRules,
    ) {
        self.build_ground(vectors, faces, markers, rules);
        // The second round closes the holes that the first leaves where two gaps cross.
        for _ in 0..if rules.gap > 0 { 2 } else { 0 } {
            bridge::bridge_gaps(vectors, &self.ground, rules, &mut self.raster.solids);
            self.build_ground(vectors, faces, markers, rules);
        }
        self.mark_thin_volumes(vectors, markers, rules);
        if !self.thin_volumes.unwalkable.is_empty() {
            bridge::add_patches(vectors, &self.thin_volumes.unwalkable, rules, &mut self.raster.solids);
            self.build_ground(vectors, faces, markers, rules);
            self.mark_thin_volumes(vectors, markers, rules);
        }
        self.islands.describe(rules, &mut self.ground);
        self.headroom.record(&self.raster.solids, rules, &mut self.ground);
    }

    fn build_ground(
        &mut self,
        vectors: Vectors,
        faces: &[VoxelFace],
        markers: &[&Marker],
        rules: &VoxelRules,
    ) {
        let Self { raster, grids, builder, ground, .. } = self;
        dispatch!(vectors, simd => builder.build(simd, (faces, grids), &raster.solids, markers, rules, ground));
    }

    fn mark_thin_volumes(&mut self, vectors: Vectors, markers: &[&Marker], rules: &VoxelRules) {
        dispatch!(vectors, simd => self.thin_volumes.mark(simd, markers, rules, &mut self.ground));
    }

    /// Measures how far the ground is from walls and drops, which settles where the agent fits.
    pub fn erode(&mut self, vectors: Vectors, faces: &[VoxelFace], rules: &VoxelRules) {
        let Self { raster, grids, eroder, ground, .. } = self;
        dispatch!(vectors, simd => eroder.erode(simd, (faces, grids), &raster.walls, rules, ground));
    }

    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The bottom and top of each solid span in a column of the window.
    pub fn solid_spans(&self, cell: glam::IVec2) -> impl Iterator<Item = [f32; 2]> {
        self.raster.solids.column(cell)
    }
}
