//! From the polygons that a search found to the corners of a path.

use glam::{DVec2, Vec3};
use waymesh_core::plan::{nearest_on_segment, rounding, squared};

use super::channel::{LinkHop, PolygonChannel, Turn};
use super::{AreaChange, Crossing, CrossingKind, Path, PathEnds, PathPolygon, Refraction};
use crate::clearance::RubberBand;
use crate::filter::FilteredMesh;
use crate::links::EdgeLength;
use crate::mesh::{Frame, in_frame};
use crate::{NavMesh, Spot};

#[derive(Debug, Default)]
pub(crate) struct StringPuller {
    pub channel: PolygonChannel,
    pub(super) band: RubberBand,
    unwanted: Path,
}

impl StringPuller {
    /// Pulls the channel taut between two ends, and writes it to `path`.
    pub fn write(&mut self, view: FilteredMesh, [start, end]: [Spot; 2], goal: Spot, path: &mut Path) {
        path.ends = Some(PathEnds { start, end, goal });
        path.polygons.clear();
        path.inner_corners.clear();
        path.crossings.clear();
        path.refractions.clear();
        path.revision = view.mesh.revision;
        path.corners.clear();
        path.corners.push(start.position());
        path.cost = match view.cost(start.key()).filter(|_| self.channel.is_taut && !view.is_wide()) {
            Some(rate) => f64::from(rate) * self.write_as_it_is(view.mesh, [start, end], path),
            None => self.pull_and_write(view, [start, end], path),
        } as f32;
        if path.corners.len() == 1 {
            path.corners.extend(path.end().map(|end| end.position()));
        }
        write_area_changes(view.mesh, start, path);
    }

    /// The cost of the path that [`write`](Self::write) would give.
    pub fn cost(&mut self, view: FilteredMesh, ends: [Spot; 2]) -> f64 {
        let mut path = std::mem::take(&mut self.unwanted);
        self.write(view, ends, ends[1], &mut path);
        self.unwanted = path;
        self.unwanted.cost.into()
    }

    /// Adds a route that is taut already to `path`, and returns its length.
    fn write_as_it_is(&self, mesh: &NavMesh, [start, end]: [Spot; 2], path: &mut Path) -> f64 {
        let entries = [start.plan].into_iter().chain(self.channel.hints.iter().copied());
        let polygons = self.channel.polygons.iter().zip(entries);
        path.polygons
            .extend(polygons.map(|(&polygon, entry)| PathPolygon { polygon: mesh.id(polygon), entry }));
        let (turns, frame) = (&self.channel.turns, mesh.frame(start.key().slot));
        let (mut kept, mut before, mut length) = (start.plan, start.plan, 0.0);
        for (number, &Turn { at, height, .. }) in turns.iter().enumerate() {
            if is_a_corner(mesh, [kept, at, turns.get(number + 1).map_or(end.plan, |next| next.at)]) {
                path.corners.push(in_frame(frame, at, height));
                kept = at;
            }
            (before, length) = (at, length + before.distance(at));
        }
        add_corner(path, in_frame(frame, end.plan, end.height));
        length + before.distance(end.plan)
    }

    /// Adds each leg and hop to `path`, and returns their cost.
    fn pull_and_write(&mut self, view: FilteredMesh, [start, end]: [Spot; 2], path: &mut Path) -> f64 {
        self.channel.finish(view, [start.plan, end.plan]);
        self.channel.settle_hops();
        let (mesh, mut from, mut cost) = (view.mesh, start, 0.0);
        for leg in 0..=self.channel.hops.len() {
            let hop = self
                .channel
                .hops
                .get(leg)
                .map(|hop| [hop.edge.from, hop.edge.to].map(|it| it.slid(mesh, hop.offset)));
            let Some(walked) = self.write_leg(view, leg, [from, hop.map_or(end, |hop| hop[0])], path) else {
                path.end_at(from);
                break;
            };
            cost += walked;
            if let Some(ends) = hop {
                cost += self.write_crossing(view, &self.channel.hops[leg], ends, path);
                from = ends[1];
            }
        }
        let count = path.polygons.len();
        path.refractions.iter_mut().for_each(|it| it.polygons_after = count - it.polygons_after);
        path.crossings.iter_mut().for_each(|it| it.polygons_after = count - it.polygons_after);
        cost
    }

    /// Adds a leg to `path`, and returns its cost. Ground that is thinner than the tolerance can leave a wide agent with
    /// none, and a partial path is then better than one that clips a wall.
    fn write_leg(&mut self, view: FilteredMesh, leg: usize, ends: [Spot; 2], path: &mut Path) -> Option<f64> {
        if view.is_wide() {
            return self.write_wide_leg(view, leg, ends, path);
        }
        let (mesh, cost) = (view.mesh, self.channel.pull_free(view, leg, ends.map(|end| end.plan)));
        self.write_refractions(ends[0], path);
        self.write_polygons(mesh, leg, ends, path);
        self.write_corners(mesh, leg, ends, path);
        Some(cost)
    }

    /// Adds a hop to `path`, for now with the number of polygons before it, and returns its cost. A surface is
    /// boarded and left at its stops, wherever it is now.
    fn write_crossing(
        &self,
        view: FilteredMesh,
        hop: &LinkHop,
        [start, end]: [Spot; 2],
        path: &mut Path,
    ) -> f64 {
        let (mesh, edge) = (view.mesh, &hop.edge);
        let at_stop = |spot: Spot| {
            in_frame(stop_frame(mesh, hop, spot).or(mesh.frame(spot.key().slot)), spot.plan, spot.height)
        };
        add_corner(path, at_stop(start));
        let (kind, corner) = (CrossingKind::of(mesh, edge), path.corners.len() - 1);
        let baked = mesh.link_edge(self.channel.portal_keys[hop.portal]);
        let setbacks = [edge.from.at.distance(baked.from.at) as f32, edge.to.at.distance(baked.to.at) as f32];
        let (area, setback, polygons_after) = (edge.area, setbacks[0].max(setbacks[1]), path.polygons.len());
        let cost = (baked.length(mesh) + setbacks[0] + setbacks[1]) * view.filter.cost(area);
        path.crossings.push(Crossing { kind, start, end, area, cost, corner, polygons_after, setback });
        path.corners.push(at_stop(end));
        cost.into()
    }

    /// Adds the points at which the leg's cost changes. For now each has the number of polygons before it.
    fn write_refractions(&self, start: Spot, path: &mut Path) {
        let (first, mut from) = (path.polygons.len(), start.plan);
        for bend in &self.channel.bends {
            if bend.end.is_none() {
                let heading = (bend.at - from)
                    .normalize_or(path.refractions.last().map_or(DVec2::ZERO, |it| it.heading));
                path.refractions.push(Refraction {
                    at: bend.at,
                    heading,
                    polygons_after: first + bend.portal + 1,
                });
            }
            from = bend.at;
        }
    }

    /// Adds the leg's polygons, each with the point where the line enters it.
    fn write_polygons(&self, mesh: &NavMesh, leg: usize, [start, end]: [Spot; 2], path: &mut Path) {
        let range = self.channel.portals_in(leg);
        let polygons = &self.channel.polygons[range.start..];
        let entered = |number: usize, entry| PathPolygon { polygon: mesh.id(polygons[number]), entry };
        path.polygons.push(entered(0, start.plan));
        let (mut corner, mut entry) = (start.plan, start.plan);
        let mut ahead = self.channel.bends.iter().peekable();
        for (number, &[right, left]) in self.channel.portals[range].iter().enumerate() {
            entry = if let Some(bend) = ahead.next_if(|bend| bend.portal == number) {
                corner = bend.at;
                corner
            } else {
                let next = ahead.peek().map_or(end.plan, |bend| bend.at);
                leg_crossing(corner, next, entry, [right, left])
            };
            path.polygons.push(entered(number + 1, entry));
        }
    }

    /// Adds the leg's corners.
    fn write_corners(&self, mesh: &NavMesh, leg: usize, [start, end]: [Spot; 2], path: &mut Path) {
        let frame = self.boarding_frame(mesh, leg, start).or(mesh.frame(start.key().slot));
        let mut kept = start.plan;
        add_corner(path, in_frame(frame, start.plan, start.height));
        for (number, bend) in self.channel.bends.iter().enumerate() {
            let next = self.channel.bends.get(number + 1).map_or(end.plan, |next| next.at);
            if is_a_corner(mesh, [kept, bend.at, next]) {
                path.corners.push(self.channel.position(mesh, leg, bend, frame));
                kept = bend.at;
            }
        }
        add_corner(path, in_frame(frame, end.plan, end.height));
    }

    /// A leg between boarding a surface and leaving it is drawn at the stop where it is boarded.
    pub(super) fn boarding_frame<'a>(&self, mesh: &'a NavMesh, leg: usize, start: Spot) -> Option<&'a Frame> {
        let [before, after] = self.channel.hops.get(leg.checked_sub(1)?..=leg)? else { return None };
        stop_frame(mesh, after, start).and(stop_frame(mesh, before, start))
    }
}

/// The pose at the hop's stop, if it has one and `spot` is aboard.
fn stop_frame<'a>(mesh: &'a NavMesh, hop: &LinkHop, spot: Spot) -> Option<&'a Frame> {
    let EdgeLength::Ride { stop, .. } = hop.edge.span else { return None };
    mesh.placed(mesh.surface_number(spot.key().slot)?).stops.get(stop as usize)
}

/// Whether the turn at the middle point is enough to survive rounding to `f32`.
#[inline]
pub(super) fn is_a_corner(mesh: &NavMesh, [before, at, after]: [DVec2; 3]) -> bool {
    let slight = rounding(before, after) / 2.0 + mesh.vertex_tolerance();
    nearest_on_segment(before, after, at).distance_squared(at) > slight * slight
}

#[inline]
pub(super) fn add_corner(path: &mut Path, corner: Vec3) {
    if path.corners.last() != Some(&corner) {
        path.corners.push(corner);
    }
}

fn write_area_changes(mesh: &NavMesh, start: Spot, path: &mut Path) {
    let mut area = mesh.area(start.key());
    path.area_changes.clear();
    path.area_changes.push(AreaChange { position: start.position(), area });
    if mesh.areas_present().is_power_of_two() && path.crossings.is_empty() {
        return;
    }
    let mut crossings = path.crossings.iter().peekable();
    for (&PathPolygon { polygon, entry }, left) in path.polygons.iter().zip((1..=path.polygons.len()).rev()) {
        if let Some(crossing) = crossings.next_if(|crossing| crossing.polygons_after == left)
            && std::mem::replace(&mut area, crossing.area) != crossing.area
        {
            path.area_changes.push(AreaChange { position: crossing.start.position(), area });
        }
        if mesh.area(polygon.key) != area {
            area = mesh.area(polygon.key);
            path.area_changes
                .push(AreaChange { position: Spot::on(mesh, polygon.key, entry).position(), area });
        }
    }
}

/// Where the line from `corner` to `next`, having got as far as `reached`, goes through a portal.
#[inline]
pub(crate) fn leg_crossing(corner: DVec2, next: DVec2, reached: DVec2, [right, left]: [DVec2; 2]) -> DVec2 {
    let (heading, span) = (next - corner, left - right);
    // A line that runs along the portal is through it as soon as it touches it.
    if squared(heading.perp_dot(span)) <= 1e-10 * heading.length_squared() * span.length_squared() {
        return nearest_on_segment(reached, next, nearest_on_segment(right, left, reached));
    }
    let share = span.perp_dot(right - reached) / span.perp_dot(next - reached);
    if share > 0.0 { reached.lerp(next, share.min(1.0)) } else { reached }
}
