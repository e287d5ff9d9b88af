//! The third stage of a bake: from regions to outlines, convex polygons, and a tile with heights.
//!
//! This crate is a part of `waymesh-bake`, and has no stable interface of its own.
//!
//! Corners lie at 64ths of a cell, and whether a shape is sound is decided in exact integers. `outline`
//! traces and straightens the regions, `polygons` cuts them into convex pieces, and `heights` adds the detail mesh.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]
#![doc(hidden)]
#![allow(missing_docs, reason = "internal to the baker; what is not obvious is described")]

mod cursor;
mod heights;
mod outline;
mod polygons;
mod vertices;

use glam::Vec2;
use waymesh_core::AgentType;
use waymesh_core::tile::TileBuilder;
use waymesh_region::Regions;
use waymesh_voxel::{Ground, LatticePoint, Vectors, VoxelRules};

/// The stage's working memory, reused from tile to tile. Call its steps in order.
#[derive(Default)]
pub struct Mesher {
    outlines: outline::Outlines,
    polygons: polygons::Polygons,
    vertices: vertices::Vertices,
    draper: heights::DetailMesher,
}

impl Mesher {
    /// Traces each region's outline, holes included, and straightens it.
    pub fn outline(&mut self, ground: &Ground, regions: &Regions, rules: &VoxelRules) {
        self.outlines.find(ground, regions, rules);
    }

    /// The loops round `region`: each corner in cells from the window's corner, with its height.
    pub fn loops_of(&self, region: u32, ground: &Ground) -> Vec<Vec<(Vec2, f32)>> {
        let mut segments = Vec::new();
        self.outlines.segments_of(region, &mut segments);
        let corner = |segment: &outline::Segment| {
            let (plan, cell) = self.outlines.corners[self.outlines.corner_at(segment.from).0 as usize];
            (plan.as_vec2() / LatticePoint::STEPS as f32, vertices::Vertex::on_ground(plan, cell, ground).y)
        };
        segments.chunk_by(|a, b| a.outline == b.outline).map(|it| it.iter().map(corner).collect()).collect()
    }

    /// Cuts the outlines into convex polygons.
    pub fn cut_polygons(&mut self, ground: &Ground, regions: &Regions) {
        self.vertices.reset(&self.outlines.corners, ground);
        self.polygons.cut(&self.outlines, regions);
    }

    /// Lays the polygons on the ground, and adds them to `tile`.
    pub fn drape(&mut self, vectors: Vectors, ground: &Ground, agent: &AgentType, tile: &mut TileBuilder) {
        self.draper.drape(vectors, &self.polygons, &mut self.vertices, ground, agent, tile);
    }
}
