//! The edges of the ground that a filter admits.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use waymesh_core::plan::nearest_on_segment;
use waymesh_core::tile::Across;

use super::{Place, Query, Spot};
use crate::filter::FilteredMesh;
use crate::mesh::{Key, Portal};
use crate::{PolygonId, QueryError};

/// A stretch of a polygon's edge that cannot be crossed: a wall, a drop, or the edge of ground that
/// the filter does not admit. The agent's radius is already taken off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its ends, in the order of the polygon's corners.
    pub ends: [Vec3; 2],
    /// Level, of length 1, and pointing onto the ground.
    pub normal: Vec3,
    /// The polygon that it bounds.
    pub polygon: PolygonId,
}

/// The wall nearest a place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestWall {
    /// The whole wall.
    pub wall: Wall,
    /// Its nearest point.
    pub spot: Spot,
    /// How far that is, in plan view.
    pub distance: f32,
}

impl Query<'_> {
    /// The walls that come within `radius` of `center` in plan view, on ground that can be reached
    /// without leaving that circle. Other storeys are thus left out. For a [wider](Self::set_radius) agent, each is
    /// moved towards `center` by the difference in radius, so that they need not meet.
    ///
    /// # Errors
    /// The center has no ground within the query's extents or is not finite, or the radius is negative.
    pub fn walls_near(&mut self, center: impl Into<Place>, radius: f32) -> Result<&[Wall], QueryError> {
        QueryError::check_length(radius, "the radius")?;
        let (center, view, buffers) = (self.locate(center)?, self.view, &mut *self.scratch);
        let (flood, reach) = (&mut buffers.planner.flood, f64::from(radius) + view.margin());
        flood.fill(view, center.key(), |portal| portal.is_within(center.plan, reach));
        buffers.walls.clear();
        for polygon in flood.polygons() {
            let is_near = |ends: [DVec3; 2]| nearest(ends, center.plan).1 <= reach * reach;
            visit_walls(view, polygon, is_near, |ends| {
                buffers
                    .walls
                    .extend(seen_from(view, center.plan, ends).map(|ends| wall(view, polygon, ends)));
            });
        }
        Ok(&buffers.walls)
    }

    /// The nearest wall within `radius` of `center`, if there is one. The radius may be infinite.
    ///
    /// # Errors
    /// As for [`walls_near`](Self::walls_near).
    pub fn nearest_wall(
        &mut self,
        center: impl Into<Place>,
        radius: f32,
    ) -> Result<Option<NearestWall>, QueryError> {
        QueryError::check_length(radius, "the radius")?;
        let (center, view, flood) = (self.locate(center)?, self.view, &mut self.scratch.planner.flood);
        let (mut radius, mut best) = (f64::from(radius) + view.margin(), None);
        flood.begin(view, center.key());
        while let Some((step, polygon)) = flood.next() {
            let offer = |ends| {
                let (point, squared) = nearest(ends, center.plan);
                if squared <= radius * radius {
                    (radius, best) = (squared.sqrt(), Some((polygon, ends, point)));
                }
            };
            visit_walls(view, polygon, |_| true, offer);
            flood.spread(view, step, |portal| portal.is_within(center.plan, radius));
        }
        let Some((polygon, ends, point)) = best else { return Ok(None) };
        let (wall, distance) =
            (wall(view, polygon, seen_from(view, center.plan, ends).unwrap_or(ends)), radius - view.margin());
        let spot = match view.is_wide() {
            true => self.cast_disc(center, (point, center.height)).0.stop,
            false => Spot::on(view.mesh, polygon, point),
        };
        Ok(Some(NearestWall { wall, spot, distance: distance.max(0.0) as f32 }))
    }

    /// The walls of one polygon, as they are for the baked radius.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn walls_of(&mut self, polygon: PolygonId) -> Result<&[Wall], QueryError> {
        let (polygon, view, walls) = (self.view.mesh.key(polygon)?, self.view, &mut self.scratch.walls);
        walls.clear();
        visit_walls(view, polygon, |_| true, |ends| walls.push(wall(view, polygon, ends)));
        Ok(walls)
    }
}

/// The nearest point of a wall, and the square of its distance.
#[inline]
fn nearest([from, to]: [DVec3; 2], point: DVec2) -> (DVec2, f64) {
    let near = nearest_on_segment(from.xz(), to.xz(), point);
    (near, near.distance_squared(point))
}

/// A wall moved by the margin, straight towards `point` from its nearest point. A wide agent cannot come to one
/// that faces away.
#[inline]
fn seen_from(view: FilteredMesh, point: DVec2, ends: [DVec3; 2]) -> Option<[DVec3; 2]> {
    if !view.is_wide() {
        return Some(ends);
    }
    let shift = (point - nearest(ends, point).0).normalize_or_zero() * view.margin();
    ((ends[1] - ends[0]).xz().perp_dot(shift) > 0.0)
        .then(|| ends.map(|end| end + DVec3::new(shift.x, 0.0, shift.y)))
}

fn wall(view: FilteredMesh, polygon: Key, ends: [DVec3; 2]) -> Wall {
    let normal =
        view.mesh.heading_in_world(polygon.slot, (ends[1] - ends[0]).xz().perp().normalize_or_zero());
    Wall {
        ends: ends.map(|end| view.mesh.vertex_in_world(polygon.slot, end)),
        normal,
        polygon: view.mesh.id(polygon),
    }
}

/// Visits each wall of `polygon` that is `wanted`. If `wanted` refuses an edge, it must refuse all its parts.
#[inline]
pub(crate) fn visit_walls(
    view: FilteredMesh,
    polygon: Key,
    wanted: impl Fn([DVec3; 2]) -> bool,
    mut visitor: impl FnMut([DVec3; 2]),
) {
    let tile = &view.mesh.tile(polygon.slot).topology.tile;
    for (from, to, across) in tile.edges(polygon.index as usize) {
        if matches!(across, Across::Polygon(index) if view.admits(Key { index, ..polygon })) {
            continue;
        }
        match [tile.vertex(from), tile.vertex(to)] {
            edge if !wanted(edge) => {}
            edge if across == Across::Seam => {
                gaps(view, polygon, edge).filter(|&gap| wanted(gap)).for_each(&mut visitor)
            }
            edge => visitor(edge),
        }
    }
}

/// The stretches of a seam edge that no admitted portal covers.
fn gaps(view: FilteredMesh, polygon: Key, [from, to]: [DVec3; 2]) -> impl Iterator<Item = [DVec3; 2]> {
    let ((along, length), slack) = ((to - from).xz().normalize_and_length(), view.mesh.seam_tolerance());
    let span_of = move |(_, portal): (u32, &Portal)| {
        let ends = portal.ends().map(|end| end - from.xz());
        let is_on_edge = ends.iter().all(|&end| along.perp_dot(end).abs() <= slack);
        (is_on_edge && view.admits(portal.to)).then(|| ends.map(|end| along.dot(end)))
    };
    let spans = view.mesh.tile(polygon.slot).portals_of(polygon.index).filter_map(span_of);
    let mut done = 0.0;
    std::iter::from_fn(move || {
        while done < length {
            let next = spans.clone().filter(|span| span[1] > done).min_by(|a, b| a[0].total_cmp(&b[0]));
            let [start, end] = next.unwrap_or([length; 2]);
            let gap = [std::mem::replace(&mut done, end), start.min(length)];
            if gap[1] - gap[0] > slack {
                return Some(gap.map(|distance| from.lerp(to, distance / length)));
            }
        }
        None
    })
}
