//! Laying a path on the ground.

use glam::{DVec2, Vec3, Vec3Swizzles};
use waymesh_core::plan::{lift, project};
use waymesh_core::sort::StableSort;

use super::{Path, length_of};
use crate::mesh::Key;
use crate::query::Scratch;
use crate::{NavMesh, QueryError};

impl Path {
    /// The path with a point wherever the ground under it folds or steps, so that all of it is at the
    /// heights that queries report. Crossings are straight, and moving surfaces are where they are now.
    ///
    /// # Errors
    /// A tile under the path has been replaced or removed.
    pub fn on_ground(&self, navmesh: &NavMesh) -> Result<Vec<Vec3>, QueryError> {
        let mut points = Vec::new();
        self.on_ground_into(navmesh, &mut points)?;
        Ok(points)
    }

    /// Like [`on_ground`](Self::on_ground), but replaces the contents of `points`.
    ///
    /// # Errors
    /// As for [`on_ground`](Self::on_ground).
    pub fn on_ground_into(&self, navmesh: &NavMesh, points: &mut Vec<Vec3>) -> Result<(), QueryError> {
        points.clear();
        let (mut crossings, mut inner_corners) =
            (self.crossings.iter().peekable(), self.inner_corners.iter().peekable());
        for (number, entered) in self.polygons.iter().enumerate() {
            let (polygon, first) = (navmesh.key(entered.polygon)?, points.len());
            let later = &self.polygons[number + 1..];
            let take_off =
                crossings.next_if(|next| next.polygons_after == later.len()).map(|next| next.start.plan);
            let exit = take_off.or(later.first().map(|next| next.entry)).or(self.end().map(|end| end.plan));
            let inner = std::iter::from_fn(|| inner_corners.next_if(|it| it.0 == number).map(|it| it.1));
            inner.chain(exit).fold(entered.entry, |from, to| {
                drape(navmesh, polygon, [from, to], points);
                to
            });
            if let Some(frame) = navmesh.frame(polygon.slot) {
                points[first..].iter_mut().for_each(|at| *at = frame.outward(project(*at), at.y).as_vec3());
            }
        }
        drop_points_in_line(points);
        Ok(())
    }

    /// Its length over the ground, up and down every hill and step: that of [`on_ground`](Self::on_ground).
    ///
    /// # Errors
    /// As for [`on_ground`](Self::on_ground).
    pub fn length_on_ground(&self, navmesh: &NavMesh) -> Result<f32, QueryError> {
        let points = &mut Scratch::borrow().draped;
        self.on_ground_into(navmesh, points).map(|()| length_of(points))
    }
}

/// Adds the ends of a line across one polygon, and each point where it crosses a triangle's edge.
fn drape(mesh: &NavMesh, polygon: Key, [from, to]: [DVec2; 2], points: &mut Vec<Vec3>) {
    let (tile, heading) = (&mesh.tile(polygon.slot).topology.tile, to - from);
    points.push(lift(from, mesh.height(polygon, from)));
    let first_fold = points.len();
    for [a, b, c] in tile.surface(polygon.index as usize) {
        for [right, left] in [[a, b], [b, c], [c, a]].map(|edge| edge.map(|vertex| tile.vertex(vertex))) {
            // Of the two triangles at an edge, only the one that the line leaves gives the point.
            let (right_side, left_side) =
                (heading.perp_dot(right.xz() - from), heading.perp_dot(left.xz() - from));
            if right_side <= 0.0 && left_side >= 0.0 && right_side < left_side {
                let fold = right.lerp(left, right_side / (right_side - left_side));
                if (fold.xz() - from).dot(to - fold.xz()) > 0.0 {
                    points.push(fold.as_vec3());
                }
            }
        }
    }
    let along = |point: &Vec3| heading.dot(project(*point) - from);
    points[first_fold..].stable_sort_by(|a, b| along(a).total_cmp(&along(b)));
    points.push(lift(to, mesh.height(polygon, to)));
}

fn drop_points_in_line(points: &mut Vec<Vec3>) {
    let mut kept = 0;
    for number in 1..points.len() {
        let [before, point] = [points[kept], points[number]].map(|point| point.as_dvec3());
        let is_in_line = points.get(number + 1).is_some_and(|next| {
            let (heading, length) = (next.as_dvec3() - before).normalize_and_length();
            let nearest = before + heading * heading.dot(point - before).clamp(0.0, length);
            nearest.distance(point) <= 2.0 * f64::from(f32::EPSILON) * point.abs().max_element()
        });
        if !is_in_line {
            kept += 1;
            points[kept] = points[number];
        }
    }
    points.truncate(kept + 1);
}
