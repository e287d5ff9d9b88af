//! The nearest point that fits.
//!
//! The ground that fits is bounded by lines a margin from each wall, and by circles round each corner. Its nearest
//! point is thus the foot on one of those, or where two cross. They are tried in order of distance.

use glam::{DVec2, Vec3};
use waymesh_core::plan::Bounds;
use waymesh_core::sort::StableSort;

use super::walls::{PlanWall, WallFinder, gap_squared};
use crate::filter::FilteredMesh;
use crate::mesh::Key;
use crate::query::Nearest;
use crate::{Extents, Spot};

/// A place to try, in the space of a polygon that is within the margin of it.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    distance: f64,
    at: DVec2,
    near: Key,
}

#[derive(Debug, Default)]
pub(crate) struct FitFinder {
    pub finder: WallFinder,
    walls: Vec<PlanWall>,
    candidates: Vec<Candidate>,
}

fn bits(at: DVec2) -> [u64; 2] {
    at.to_array().map(f64::to_bits)
}

/// How far from the walls a point that is given out is. One that is taken in may be a little nearer.
fn clearance(view: FilteredMesh) -> f64 {
    view.margin() - view.mesh.seam_tolerance() / 2.0
}

impl FitFinder {
    /// The spot, if it need not be moved.
    pub fn as_it_is(&mut self, view: FilteredMesh, spot: Spot) -> Option<Spot> {
        self.finder.ground_clear_by(view, spot.key(), spot.plan, clearance(view)).and(Some(spot))
    }

    /// The spot nearest `point` that fits and is `accepted`, by the walls of the polygons that are `wanted`. None of
    /// those polygons is nearer than `least`.
    pub fn nearest(
        &mut self,
        view: FilteredMesh,
        (point, least): (Vec3, f64),
        extents: Extents,
        wanted: impl Fn(Key) -> bool,
        mut accepted: impl FnMut(Spot) -> bool,
    ) -> Option<Spot> {
        let (mesh, mut nearest) = (view.mesh, Nearest::new(view.mesh, point, extents));
        let farthest = f64::from(extents.across).min(mesh.farthest_from(point));
        let (mut tried, mut beyond) = (-1.0, view.margin() / 4.0);
        while tried < farthest && !nearest.has_one_within(tried) {
            let reach = (least + beyond).min(farthest);
            self.gather(view, point, Extents { across: reach as f32, ..extents }, &wanted);
            self.candidates.retain(|it| it.distance > tried && it.distance <= reach + mesh.seam_tolerance());
            // The order must not depend on that of the tiles' slots.
            let place =
                |it: &Candidate| (bits(it.at), mesh.tile(it.near.slot).topology.tile.coord(), it.near.index);
            self.candidates.stable_sort_by(|a, b| {
                a.distance.total_cmp(&b.distance).then_with(|| place(a).cmp(&place(b)))
            });
            for &Candidate { distance, at, near } in &self.candidates {
                if nearest.has_one_within(distance) {
                    break;
                } else if let Some(polygon) = self.finder.ground_clear_by(view, near, at, clearance(view)) {
                    nearest.offer_point(polygon, at, &mut accepted);
                }
            }
            (tried, beyond) = (reach, 3.0 * beyond);
        }
        nearest.spot
    }

    /// Lists the candidates within `extents`, and some more.
    fn gather(&mut self, view: FilteredMesh, point: Vec3, extents: Extents, wanted: impl Fn(Key) -> bool) {
        let (mesh, margin) = (view.mesh, view.margin());
        let (across, up) = (extents.across + margin as f32, extents.up + 2.0 * margin as f32);
        let around = Bounds { min: point, max: point }.grown(Vec3::new(across, up, across));
        self.walls.clear();
        self.candidates.clear();
        mesh.visit_polygons(
            around,
            |_| true,
            |polygon, _| {
                if view.admits(polygon) && wanted(polygon) {
                    let at = mesh.localize(polygon.slot, point).0;
                    if mesh.nearest_in(polygon, at) == at {
                        self.candidates.push(Candidate { distance: 0.0, at, near: polygon });
                    }
                    let reach = f64::from(across) + mesh.seam_tolerance();
                    PlanWall::visit(
                        view,
                        polygon,
                        |wall| wall.is_within(at, reach),
                        |wall| self.walls.push(wall),
                    );
                }
            },
        );
        self.add_loose_corners();
        self.add_feet_and_crossings(view, point);
    }

    /// A corner is known by the wall that ends at it. Where that is not wanted, one of no length stands for it.
    fn add_loose_corners(&mut self) {
        let count = self.walls.len();
        self.walls.stable_sort_by_key(|wall| bits(wall.ends[1]));
        for number in 0..count {
            let PlanWall { ends: [start, _], polygon } = self.walls[number];
            if self.walls[..count].binary_search_by_key(&bits(start), |wall| bits(wall.ends[1])).is_err() {
                self.walls.push(PlanWall { ends: [start; 2], polygon });
            }
        }
    }

    fn add_feet_and_crossings(&mut self, view: FilteredMesh, point: Vec3) {
        let (mesh, margin) = (view.mesh, view.margin());
        let space = |wall: &PlanWall| mesh.tile(wall.polygon.slot).tile_set;
        let west = |wall: &PlanWall| wall.ends[0].x.min(wall.ends[1].x);
        let place = |wall: &PlanWall| (wall.ends.map(bits), wall.polygon.index);
        self.walls.stable_sort_by(|a, b| west(a).total_cmp(&west(b)).then_with(|| place(a).cmp(&place(b))));
        for (number, wall) in self.walls.iter().enumerate() {
            let (from, ours) = (mesh.localize(wall.polygon.slot, point).0, Offset::new(wall, margin));
            let mut add = |at: DVec2| {
                self.candidates.push(Candidate { distance: at.distance(from), at, near: wall.polygon });
            };
            ours.feet(from).into_iter().for_each(&mut add);
            let east = wall.ends[0].x.max(wall.ends[1].x) + 2.0 * margin;
            for other in self.walls[number + 1..].iter().take_while(|other| west(other) <= east) {
                if gap_squared(wall.ends, other.ends) <= 4.0 * margin * margin && space(wall) == space(other)
                {
                    ours.crossings(&Offset::new(other, margin)).for_each(&mut add);
                }
            }
        }
    }
}

/// A wall moved by the margin, and the circle round the corner at which it ends.
struct Offset {
    line: PlanWall,
    corner: DVec2,
    radius: f64,
}

impl Offset {
    fn new(wall: &PlanWall, margin: f64) -> Self {
        let line = PlanWall { ends: wall.ends.map(|end| end + wall.normal() * margin), ..*wall };
        Self { line, corner: wall.ends[1], radius: margin }
    }

    fn feet(&self, point: DVec2) -> [DVec2; 2] {
        let outwards = (point - self.corner).normalize_or(self.line.normal());
        [self.line.nearest(point), self.corner + outwards * self.radius]
    }

    fn crossings(&self, other: &Self) -> impl Iterator<Item = DVec2> {
        let of_circles = self.crossings_of_circles(other.corner).into_iter().flatten();
        (self.crossing_of_lines(&other.line).into_iter().chain(of_circles))
            .chain(self.crossings_of_line_and(other.corner))
            .chain(other.crossings_of_line_and(self.corner))
    }

    fn crossing_of_lines(&self, other: &PlanWall) -> Option<DVec2> {
        let ([from, to], [start, end]) = (self.line.ends, other.ends);
        let shares = DVec2::new((start - from).perp_dot(end - start), (start - from).perp_dot(to - from))
            / (to - from).perp_dot(end - start);
        shares.to_array().iter().all(|share| (0.0..=1.0).contains(share)).then(|| from.lerp(to, shares.x))
    }

    fn crossings_of_line_and(&self, center: DVec2) -> impl Iterator<Item = DVec2> {
        let (from, (heading, length)) =
            (self.line.ends[0], (self.line.ends[1] - self.line.ends[0]).normalize_and_length());
        let (along, aside) = (heading.dot(center - from), heading.perp_dot(center - from));
        let half_chord = (self.radius * self.radius - aside * aside).sqrt();
        let within = [along - half_chord, along + half_chord]
            .into_iter()
            .filter(move |it| (0.0..=length).contains(it));
        within.map(move |distance| from + heading * distance)
    }

    fn crossings_of_circles(&self, center: DVec2) -> Option<[DVec2; 2]> {
        let half = (center - self.corner) / 2.0;
        let aside = half.perp() * (self.radius * self.radius / half.length_squared() - 1.0).sqrt();
        aside.is_finite().then(|| [self.corner + half + aside, self.corner + half - aside])
    }
}
