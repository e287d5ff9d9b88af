//! Lays floor across narrow gaps, as in a grate or between planks.

use fearless_simd::{Simd, dispatch, f32x8, i32x8, prelude::*};
use glam::IVec2;
use waymesh_core::Area;

use crate::lanes::{LANES, counting_from};
use crate::raster::{SolidSpans, Spans, Tag};
use crate::{Cell, Ground, Heading, Vectors, VoxelRules};

/// Gaps are crossed along the axes and the diagonals.
const WAYS: [&[Heading]; 4] = [
    &[Heading::PlusX],
    &[Heading::PlusZ],
    &[Heading::PlusZ, Heading::PlusX],
    &[Heading::PlusZ, Heading::MinusX],
];

/// One cell of new floor.
pub(crate) struct BridgeCell {
    pub cell: IVec2,
    pub height: f32,
    pub area: Area,
}

pub(crate) fn bridge_gaps(vectors: Vectors, ground: &Ground, rules: &VoxelRules, solids: &mut SolidSpans) {
    let mut patches = Vec::new();
    for (number, run) in (0..).zip(&ground.runs) {
        for cell in (run.start..run.end).map(|x| Cell { run: number, x }) {
            let index = run.index(cell.x);
            let near = BridgeCell {
                cell: ground.position(cell),
                height: ground.heights[index],
                area: ground.mark(index).area(),
            };
            for way in WAYS {
                if way.iter().try_fold(cell, |cell, &heading| ground.step(cell, heading)).is_none() {
                    let step = way.iter().map(|heading| heading.offset()).sum();
                    patches.extend(bridge_from(&near, step, ground, solids, rules).into_iter().flatten());
                }
            }
        }
    }
    add_patches(vectors, &patches, rules, solids);
}

pub(crate) fn add_patches(
    vectors: Vectors,
    patches: &[BridgeCell],
    rules: &VoxelRules,
    solids: &mut SolidSpans,
) {
    dispatch!(vectors, simd => lay(simd, patches, rules, solids));
}

/// The patches over the gap that starts one `step` from `near`, if it is narrow and floor follows it.
fn bridge_from(
    near: &BridgeCell,
    step: IVec2,
    ground: &Ground,
    solids: &SolidSpans,
    rules: &VoxelRules,
) -> Option<impl Iterator<Item = BridgeCell> + use<>> {
    let &BridgeCell { cell, height, area } = near;
    let widest = (rules.gap as f32 / step.as_vec2().length()).ceil() as i32;
    let is_open = |at| {
        ground.window.contains(at)
            && !solids.is_solid_between(at, height + rules.climb, height + rules.headroom)
    };
    let mut open = (1..=widest + 1).take_while(|&steps| is_open(cell + step * steps));
    let (steps, far) =
        open.find_map(|steps| Some((steps, ground.cell_near(cell + step * steps, height, rules.climb)?)))?;
    let rise = (ground.heights[ground.index(far)] - height) / steps as f32;
    Some((1..steps).map(move |at| BridgeCell {
        cell: cell + step * at,
        height: height + rise * at as f32,
        area,
    }))
}

#[inline(always)]
fn lay<S: Simd>(simd: S, patches: &[BridgeCell], rules: &VoxelRules, solids: &mut SolidSpans) {
    for patch in patches {
        let (tag, height) = (Tag::new(patch.area, false), f32x8::splat(simd, patch.height));
        let (surface, tag) = (height + tag.lift(rules), i32x8::splat(simd, tag.0));
        let lane = counting_from(simd, 0.0).simd_eq((patch.cell.x % LANES as i32) as f32);
        solids.add::<S, true>(
            solids.window.chunk(patch.cell),
            Spans { low: height, high: height, surface, tag, ..Spans::empty(simd) }.only(lane),
        );
    }
}
