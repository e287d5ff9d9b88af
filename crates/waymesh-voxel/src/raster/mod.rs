//! Conservative rasterization: every cell that a face touches gets the heights that it has there.
//!
//! No polygon is clipped. By the separating axis theorem, a triangle's heights over a cell are what
//! its plane and its two side views have in common (Schwarz and Seidel, "Fast parallel surface and
//! solid voxelization on GPUs", 2010), and each of those is a few vector operations for eight cells.

mod centres;
mod profile;
mod shape;
mod solids;
mod walls;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::IVec2;

use crate::lanes::{LANES, counting_from};
use crate::{Face, Facing, Rules, Window};
use centres::Centres;
use shape::Shape;
pub(crate) use solids::{Solids, Spans, Tag};
pub(crate) use walls::{Wall, Walls};

/// Faces are drawn from the bottom up, roughly, in bands as tall as the agent.
const BANDS: usize = 256;

#[derive(Default)]
pub(crate) struct Raster {
    pub solids: Solids,
    pub walls: Walls,
    bands: Vec<u8>,
    order: Vec<u32>,
    /// The lowest and highest height of the current face over each column of cells.
    columns: Vec<[[f32; LANES]; 2]>,
}

/// The part of a face that lies in one row of cells.
#[derive(Clone, Copy)]
struct Row {
    z: i32,
    first: i32,
    last: i32,
    low: f32,
    high: f32,
}

impl Raster {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, faces: &[Face], window: Window, rules: &Rules) {
        self.solids.reset(window, rules.headroom);
        self.walls.clear();
        self.columns.resize((window.size as usize).div_ceil(LANES), Default::default());
        let bottom = self.sort_upwards(faces, rules.headroom);
        for at in 0..faces.len() {
            let face = self.order[at] as usize;
            let Some(shape) = Shape::new(&faces[face], window, rules) else { continue };
            if faces[face].facing == Facing::Steep {
                // One band less than the face's own, which rounding may have put too high.
                self.walls.begin(&faces[face], bottom + (f32::from(self.bands[face]) - 1.0) * rules.headroom);
                self.draw_face::<S, true>(simd, &faces[face], &shape);
            } else {
                self.draw_face::<S, false>(simd, &faces[face], &shape);
            }
        }
    }

    /// The order changes no result. It makes a new span meet the top of its column first, so that
    /// many storeys cost in proportion. Returns the height at which the first band starts.
    fn sort_upwards(&mut self, faces: &[Face], band_height: f32) -> f32 {
        let bottom = faces.iter().map(|face| face.heights().0).fold(f32::INFINITY, f32::min);
        self.bands.clear();
        self.bands.extend(faces.iter().map(|face| ((face.heights().0 - bottom) / band_height) as u8));
        let mut next = [0_u32; BANDS];
        self.bands.iter().for_each(|&band| next[usize::from(band)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.order.resize(faces.len(), 0);
        for (face, &band) in self.bands.iter().enumerate() {
            self.order[next[usize::from(band)] as usize] = face as u32;
            next[usize::from(band)] += 1;
        }
        bottom
    }

    /// Only steep faces need their side views: a gentle one's plane is close enough.
    #[inline(always)]
    fn draw_face<S: Simd, const STEEP: bool>(&mut self, simd: S, face: &Face, shape: &Shape) {
        let (plan_view, view_along_x) = (shape.x_over_z(), STEEP.then(|| shape.y_over_z()));
        if STEEP {
            self.measure_columns(simd, shape);
        }
        let centres = face.encloses.then(|| Centres::new(face, self.solids.window));
        for batch in (shape.first.y..=shape.last.y).step_by(LANES) {
            let z = counting_from(simd, (batch - shape.anchor.y) as f32);
            let (first, last) = shape.columns_touched(plan_view.range(z));
            let (low, high) = view_along_x.map_or((z, z), |view| view.range(z));
            for lane in 0..LANES.min((shape.last.y + 1 - batch) as usize) {
                let (low, high) = if STEEP { (low[lane], high[lane]) } else { (shape.low, shape.high) };
                let row = Row { z: batch + lane as i32, first: first[lane], last: last[lane], low, high };
                self.draw_row::<S, STEEP>(simd, shape, row, centres.as_ref());
            }
        }
    }

    #[inline(always)]
    fn measure_columns<S: Simd>(&mut self, simd: S, shape: &Shape) {
        let view_along_z = shape.y_over_x();
        for chunk in shape.first.x as usize / LANES..=shape.last.x as usize / LANES {
            let (low, high) =
                view_along_z.range(counting_from(simd, ((chunk * LANES) as i32 - shape.anchor.x) as f32));
            self.columns[chunk] = [low.to_array(), high.to_array()];
        }
    }

    #[inline(always)]
    fn draw_row<S: Simd, const STEEP: bool>(
        &mut self,
        simd: S,
        shape: &Shape,
        row: Row,
        centres: Option<&Centres>,
    ) {
        let crossed = centres.map(|centres| centres.in_row(row.z));
        let mut x = row.first & !(LANES as i32 - 1);
        while x <= row.last {
            let xs = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + x;
            let touched = xs.simd_ge(row.first) & xs.simd_le(row.last);
            let middle = shape.plane(simd, IVec2::new(x, row.z));
            let (mut floor, mut roof) = (f32x8::splat(simd, row.low), f32x8::splat(simd, row.high));
            if STEEP {
                let [low, high] = self.columns[x as usize / LANES];
                floor = floor.max(f32x8::load_array(simd, low));
                roof = roof.min(f32x8::load_array(simd, high)).max(floor);
            }
            let mut spans = shape.spans(middle, floor, roof).only(touched);
            if let Some((columns, turn)) = &crossed {
                let inside = xs.simd_ge(columns.start) & xs.simd_lt(columns.end) & touched;
                spans.winding = inside.select(i32x8::splat(simd, *turn), spans.winding);
            }
            if STEEP {
                self.walls.add_cells(row.z * self.solids.window.size + x, touched.to_bitmask(), &spans);
            }
            self.solids.add(IVec2::new(x, row.z), spans);
            x += LANES as i32;
        }
    }
}
