//! A path as a picture shows it: in the open, or under an upper storey.

use anyhow::Result;
use waymesh::Vec3;
use waymesh::query::{Path, Query};

/// A straight piece of a path, Y-up.
pub struct Leg {
    pub ends: [Vec3; 2],
    pub is_covered: bool,
}

/// The legs of `path`, from its start to its end.
pub fn legs(path: &Path, query: &mut Query) -> Result<Vec<Leg>> {
    /// More samples along a path than this would not show.
    const SAMPLES: f32 = 10_000.0;
    let spacing = query.navmesh().agent().cell_size.max(path.length() / SAMPLES);
    let mut legs: Vec<Leg> = Vec::new();
    for &[from, to] in path.on_ground(query.navmesh())?.array_windows() {
        let (first, steps) = (legs.len(), (from.distance(to) / spacing).ceil().max(1.0));
        for step in 0..steps as u32 {
            let [start, middle, end] =
                [0.0, 0.5, 1.0].map(|part| from.lerp(to, (step as f32 + part) / steps));
            let is_covered = has_ground_over(middle, query)?;
            match legs[first..].last_mut() {
                Some(last) if last.is_covered == is_covered => last.ends[1] = end,
                _ => legs.push(Leg { ends: [start, end], is_covered }),
            }
        }
    }
    Ok(legs)
}

fn has_ground_over(point: Vec3, query: &mut Query) -> Result<bool> {
    let navmesh = query.navmesh();
    let overhead = point + Vec3::Y * navmesh.agent().height / 2.0;
    let polygons = query.polygons_in_box(overhead, overhead.with_y(f32::MAX))?;
    Ok(polygons.iter().flat_map(|&id| navmesh.polygon(id)).any(|it| it.nearest_point(point).y > overhead.y))
}
