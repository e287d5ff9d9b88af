//! Conservative rasterization: every cell that a face touches gets the heights that it has there.
//!
//! No polygon is clipped. By the separating axis theorem, a triangle's heights over a cell are what
//! its plane and its two side views have in common (Schwarz and Seidel, "Fast parallel surface and
//! solid voxelization on GPUs", 2010), and each of those is a few vector operations for eight cells.

mod centres;
mod order;
mod profile;
mod rows;
mod shape;
mod solids;
mod walls;

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::lanes::{LANES, QuickMinMax, counting_from, out_of_line};
use crate::{Facing, VoxelFace, VoxelRules, Window};
use centres::Centres;
use order::DrawingOrder;
use profile::TriangleProfile;
use rows::{FaceRow, RowChunk};
use shape::{RasterFloor, RasterTriangle, RasterTriangles};
pub(crate) use solids::{SolidSpans, Spans, Tag};
pub(crate) use walls::{WallLine, Walls};

#[derive(Default)]
pub(crate) struct Raster {
    pub solids: SolidSpans,
    pub walls: Walls,
    order: DrawingOrder,
    /// The lowest and highest height of the current face over each column of cells.
    columns: Vec<[[f32; LANES]; 2]>,
}

impl Raster {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, faces: &[VoxelFace], window: Window, rules: &VoxelRules) {
        self.solids.reset(window, rules.headroom);
        self.walls.reset(window);
        self.columns.resize(window.chunks_across(), Default::default());
        let mut order = std::mem::take(&mut self.order);
        order.sort(faces, rules.headroom);
        for batch in order.turns.chunks(LANES) {
            let shapes = RasterTriangles::new(simd, batch.iter().map(|turn| &faces[turn.face as usize]));
            for (lane, &turn) in (0..LANES).zip(batch) {
                let face = &faces[turn.face as usize];
                let Some(shape) = &shapes.lane(lane, window) else { continue };
                if face.facing == Facing::Steep {
                    self.walls.begin(face, order.floor_from(turn));
                }
                match Centres::of(face, window) {
                    _ if turn.is_rectangle => out_of_line!(simd, self.draw_rectangle(simd, shape)),
                    None => out_of_line!(simd, self.draw_face(face, shape, (&shapes, lane), None, rules)),
                    Some(centres) => out_of_line!(
                        simd,
                        self.draw_face(face, shape, (&shapes, lane), Some(&centres), rules)
                    ),
                }
            }
        }
        self.order = order;
    }

    #[inline(always)]
    fn draw_face<S: Simd>(
        &mut self,
        face: &VoxelFace,
        shape: &RasterTriangle,
        (shapes, lane): (&RasterTriangles<S>, usize),
        centres: Option<&Centres>,
        rules: &VoxelRules,
    ) {
        let simd = shapes.simd();
        match face.facing {
            Facing::Up => self.draw_floor(simd, shape, shape.as_floor(face.area, rules), centres),
            Facing::Down => self.draw_ceiling(simd, shape, centres),
            Facing::Steep => self.draw_steep(simd, shape, shapes.side_views(lane), centres),
        }
    }

    #[inline(always)]
    fn draw_floor<S: Simd>(
        &mut self,
        simd: S,
        shape: &RasterTriangle,
        floor: RasterFloor,
        centres: Option<&Centres>,
    ) {
        for batch in shape.batches() {
            for row in shape.rows(simd, batch, self.solids.window) {
                let winding = Centres::in_row(centres, row.z);
                for chunk in row.chunks(simd) {
                    let spans = Spans { winding: winding.of(chunk.xs), ..floor.spans(chunk.xs, row.z) };
                    self.solids.add::<S, true>(row.top + chunk.number, spans.only(chunk.touched));
                }
            }
        }
    }

    /// A gentle face needs no side views: its plane is close enough.
    #[inline(always)]
    fn draw_ceiling<S: Simd>(&mut self, simd: S, shape: &RasterTriangle, centres: Option<&Centres>) {
        let (low, high) = (f32x8::splat(simd, shape.low), f32x8::splat(simd, shape.high));
        for batch in shape.batches() {
            for row in shape.rows(simd, batch, self.solids.window) {
                let winding = Centres::in_row(centres, row.z);
                for chunk in row.chunks(simd) {
                    let spans =
                        Spans { winding: winding.of(chunk.xs), ..shape.spans(chunk.xs, row.z, low, high) };
                    self.solids.add::<S, false>(row.top + chunk.number, spans.only(chunk.touched));
                }
            }
        }
    }

    #[inline(always)]
    fn draw_rectangle<S: Simd>(&mut self, simd: S, shape: &RasterTriangle) {
        let (low, high) = (f32x8::splat(simd, shape.low), f32x8::splat(simd, shape.high));
        for batch in shape.batches() {
            for row in shape.rows(simd, batch, self.solids.window) {
                for chunk in row.chunks(simd) {
                    self.add_wall(row, chunk, Spans { low, high, ..Spans::empty(simd) });
                }
            }
        }
    }

    #[inline(always)]
    fn draw_steep<S: Simd>(
        &mut self,
        simd: S,
        shape: &RasterTriangle,
        [view_along_x, view_along_z]: [TriangleProfile<f32>; 2],
        centres: Option<&Centres>,
    ) {
        self.measure_columns(simd, shape, view_along_z);
        for batch in shape.batches() {
            let rows = shape.rows(simd, batch, self.solids.window);
            let (lows, highs) =
                shape.heights_in(&view_along_x, counting_from(simd, (batch - shape.anchor.y) as f32));
            for (row, (low, high)) in rows.zip(lows.to_array().into_iter().zip(highs.to_array())) {
                let winding = Centres::in_row(centres, row.z);
                for chunk in row.chunks(simd) {
                    let [lows, highs] = self.columns[chunk.number];
                    let floor = f32x8::load_array(simd, lows).greater(low);
                    let roof = f32x8::load_array(simd, highs).lesser(high).greater(floor);
                    let spans = shape.spans(chunk.xs, row.z, floor, roof);
                    self.add_wall(row, chunk, Spans { winding: winding.of(chunk.xs), ..spans });
                }
            }
        }
    }

    #[inline(always)]
    fn measure_columns<S: Simd>(&mut self, simd: S, shape: &RasterTriangle, view: TriangleProfile<f32>) {
        for chunk in shape.first.x as usize / LANES..shape.last.x as usize / LANES + 1 {
            let xs = counting_from(simd, ((chunk * LANES) as i32 - shape.anchor.x) as f32);
            let (low, high) = shape.heights_in(&view, xs);
            self.columns[chunk] = [low.to_array(), high.to_array()];
        }
    }

    #[inline(always)]
    fn add_wall<S: Simd>(&mut self, row: FaceRow, chunk: RowChunk<S>, spans: Spans<S>) {
        self.walls.add_chunk(row.top + chunk.number, chunk.touched.to_bitmask(), &spans);
        self.solids.add::<S, false>(row.top + chunk.number, spans.only(chunk.touched));
    }
}
