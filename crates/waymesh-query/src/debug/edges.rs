//! A polygon's edges, on the ground, parted into walls and ways through.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;
use waymesh_core::sort::StableSort;

use super::{Drawing, LineKind};
use crate::{Neighbour, Polygon};

impl Drawing {
    pub(super) fn add_edges(&mut self, polygon: Polygon) {
        let (neighbours, mut shared): (Vec<_>, _) = (polygon.neighbours().collect(), Vec::new());
        for [from, to] in rim(polygon) {
            let length = from.xz().distance(to.xz());
            let tolerance = length / 100.0 + 4.0 * f32::EPSILON * from.xz().abs().max_element();
            shared.clear();
            shared.extend(neighbours.iter().filter_map(|it| Some((overlap([from, to], it, tolerance)?, it))));
            shared.stable_sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
            let mut add = |[start, end]: [f32; 2], kind| {
                if (end - start) * length > tolerance {
                    self.add_line([from.lerp(to, start), from.lerp(to, end)], kind);
                }
            };
            let mut reached = 0.0;
            for &([start, end], &Neighbour { polygon: other, .. }) in &shared {
                add([reached, start], LineKind::Wall);
                if polygon.id() < other.id() {
                    add(
                        [start, end],
                        if polygon.tile() == other.tile() { LineKind::Edge } else { LineKind::Seam },
                    );
                }
                reached = end.max(reached);
            }
            add([reached, 1.0], LineKind::Wall);
        }
    }
}

/// The sides that only one of the polygon's triangles has. Unlike its corners, they follow the ground.
fn rim(polygon: Polygon<'_>) -> Vec<[Vec3; 2]> {
    let bits = |side: [Vec3; 2]| side.map(|end| end.to_array().map(f32::to_bits));
    let mut sides: Vec<_> = polygon.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let all: FxHashSet<_> = sides.iter().map(|&side| bits(side)).collect();
    sides.retain(|&[from, to]| !all.contains(&bits([to, from])));
    sides
}

/// The shares of `side` between which it runs along the stretch that leads to `neighbour`.
fn overlap(side: [Vec3; 2], neighbour: &Neighbour, tolerance: f32) -> Option<[f32; 2]> {
    let ([from, to], [first, last]) = (side.map(Vec3::xz), neighbour.stretch.map(Vec3::xz));
    let share =
        |point: glam::Vec2| ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    let (start, end) = (share(first), share(last));
    let aside = (last - first).normalize_or_zero().perp_dot(from.lerp(to, start.midpoint(end)) - first);
    (start < end && aside.abs() <= tolerance).then_some([start, end])
}
