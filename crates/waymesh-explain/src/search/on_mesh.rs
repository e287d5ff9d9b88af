//! The moves from a polygon.

use glam::{Vec3, Vec3Swizzles};
use waymesh_core::Across;
use waymesh_query::{Exit, Polygon, PolygonId};

use super::Search;
use super::costs::{BACK_UP_A_DROP, CLOSED, OFF_MESH};
use super::front::{Label, Task};
use crate::route::Waypoint;

impl Search<'_, '_> {
    pub(super) fn visit_polygon(&mut self, number: u32, id: PolygonId, entry: Vec3) {
        let Ok(polygon) = self.level.whole.polygon(id) else { return };
        let (so_far, is_open) = (self.label(number).cost, self.access.can_use(id));
        let go = |search: &mut Self, next: Polygon, at: Vec3, distance: f32, price: f32| {
            let toll = if is_open && !search.access.can_use(next.id()) { CLOSED } else { 0.0 };
            let cost = so_far + price + toll + search.costs.of_distance(distance);
            search.arrive(Label {
                place: Waypoint::Ground(next.id(), at),
                cost,
                worst: 0.0,
                parent: Some(number),
            });
        };
        for neighbour in polygon.neighbours() {
            let [from, to] = neighbour.stretch;
            let along = (entry - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
            let at = from.lerp(to, along.clamp(0.0, 1.0));
            go(self, neighbour.polygon, at, at.distance(entry), 0.0);
        }
        for exit in polygon.exits() {
            let price = self.price_of(polygon, &exit);
            go(self, exit.polygon, exit.ends[1], entry.distance(exit.ends[0]), price);
        }
        if polygon.surface().is_none() {
            self.fronts[self.side].defer(number, Task::LeaveMesh, so_far + OFF_MESH);
        }
    }

    /// The search from the goal takes links backwards.
    fn price_of(&self, polygon: Polygon, exit: &Exit) -> f32 {
        let leads_back =
            |back: Exit| back.is_open && back.link == exit.link && back.polygon.id() == polygon.id();
        let is_open = if self.side == 0 { exit.is_open } else { exit.polygon.exits().any(leads_back) };
        let link = exit.link.and_then(|link| self.level.whole.link(link));
        match is_open {
            true if self.access.admits(exit.area) => 0.0,
            false if link.is_some_and(|link| self.level.is_generated(link)) => BACK_UP_A_DROP,
            _ => CLOSED,
        }
    }

    /// Steps off each wall of the polygon, at every cell along it.
    pub(super) fn leave_mesh(&mut self, number: u32, id: PolygonId, entry: Vec3) {
        let Ok(polygon) = self.level.whole.polygon(id) else { return };
        let Some(tile) = self.level.whole.tile_on(polygon.layer(), polygon.tile()) else { return };
        let (cell_size, so_far) = (self.level.agent().cell_size, self.label(number).cost + OFF_MESH);
        for (from, to, _) in tile.edges(polygon.index()).filter(|edge| edge.2 == Across::Wall) {
            let [from, to] = [from, to].map(|end| tile.vertex(end).xz());
            let outwards = -(to - from).normalize().perp().as_vec2().extend(0.0).xzy() * cell_size;
            let places = (from.distance(to) as f32 / cell_size).ceil() as u32;
            for place in 0..places {
                let plan = from.lerp(to, (f64::from(place) + 0.5) / f64::from(places));
                let at = plan.extend(tile.height_at(polygon.index(), plan)).xzy().as_vec3();
                // An agent with no radius has a wall or a drop right outside.
                let within = self.costs.climb + 2.0 * self.level.agent().cell_height;
                let near = |out: f32| self.field.foothold_at(polygon.layer(), at + outwards * out, within);
                if let Some(foothold) = [0.75, -0.25].into_iter().find_map(near) {
                    let cost = so_far + self.costs.of_distance(entry.distance(at));
                    self.arrive(Label {
                        place: Waypoint::Off(foothold),
                        cost,
                        worst: 0.0,
                        parent: Some(number),
                    });
                }
            }
        }
    }
}
