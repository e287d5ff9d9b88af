//! Where agents could stand round a point: on rings, as near as can be by walking distance, and on its side of any
//! door for as long as there is room.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waymesh_core::sort::StableSort;
use waymesh_query::{Extents, Polygon, Query, Spot};

use super::claims::{Claim, Claims};
use crate::geometry::{apart, direction, level};
use crate::passage::Passage;

/// The distance between neighbouring sites, in radii.
const SPACING: f32 = 2.24;
/// The widest passage that counts as a door, in radii.
const DOOR: f32 = 5.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub spot: Spot,
    /// The cost of the walk from the center, as a distance on the center's ground, and more beyond a door.
    pub distance: f32,
    /// Whether it has been moved off its ring, onto the ground.
    is_moved: bool,
}

pub(super) struct SiteSearch<'a> {
    pub center: Spot,
    /// The radius of the first ring. With 0, that is the center alone.
    pub inner: f32,
    pub radius: f32,
    pub height: f32,
    pub count: usize,
    pub is_free: &'a dyn Fn(Vec3) -> bool,
}

impl SiteSearch<'_> {
    pub fn spacing(&self) -> f32 {
        SPACING * self.radius
    }

    /// The nearest free sites in order, and any that are about as near as the last. There are fewer if the ground
    /// is full.
    pub fn run(&self, query: &mut Query) -> Vec<Site> {
        const MOST_ROUNDS: usize = 16;
        let (mut reach, mut best) = (self.inner + self.open_radius() + self.spacing(), Vec::new());
        let mut fruitless = 0;
        for _ in 0..MOST_ROUNDS {
            let (mut sites, before) = (self.within(reach, query), best.len());
            sites.stable_sort_by(|a, b| a.distance.total_cmp(&b.distance));
            let last = sites.get(self.count - 1).map_or(f32::INFINITY, |site| site.distance);
            sites.retain(|site| site.distance <= last + self.spacing() / 2.0);
            best = sites;
            fruitless = if best.len() > before { 0 } else { fruitless + 1 };
            if last <= reach || fruitless > 5 {
                break;
            }
            reach = last.min(self.inner + 1.7 * (reach - self.inner)) + self.spacing() / 2.0;
        }
        best
    }

    /// How far the group would reach on open ground.
    fn open_radius(&self) -> f32 {
        0.6 * self.spacing() * (self.count as f32).sqrt()
    }

    fn within(&self, reach: f32, query: &mut Query) -> Vec<Site> {
        let Ok(polygon) = query.navmesh().polygon(self.center.polygon()) else { return Vec::new() };
        let rate = query.filter().cost(polygon.area());
        let mut sites = self.on_rings(reach, rate, query);
        let spots: Vec<_> = sites.iter().map(|site| site.spot).collect();
        let costs = query.distances(self.center, &spots, reach * rate).unwrap_or_default();
        sites.iter_mut().zip(costs).for_each(|(site, cost)| site.distance = cost / rate);
        sites.retain(|site| site.distance.is_finite() && site.distance >= self.inner - self.radius / 4.0);
        sites.stable_sort_by(|a, b| a.distance.total_cmp(&b.distance));
        self.put_off_beyond_doors(&mut sites, query);
        sites.stable_sort_by_key(|site| site.is_moved);
        let mut kept = Claims::new([self.radius, self.height]);
        sites.retain(|site| {
            let at = site.spot.position();
            let has_room =
                (self.is_free)(at) && kept.overlapping(at, 1.1 * self.radius, 0.0).next().is_none();
            has_room.then(|| kept.insert(Claim { at, radius: self.radius, value: () })).is_some()
        });
        sites
    }

    /// The rings' points on each polygon within reach. Those just off the ground are moved onto it, or a narrow
    /// corridor might have none.
    fn on_rings(&self, reach: f32, rate: f32, query: &mut Query) -> Vec<Site> {
        let (navmesh, slack) = (query.navmesh(), self.spacing() / 2.0);
        let center = navmesh.position_of(self.center);
        let reached = query.reachable_within(self.center, reach * rate).unwrap_or_default().to_vec();
        let (mut rings, mut sites) = (Vec::new(), Vec::new());
        for polygon in reached.iter().filter_map(|it| navmesh.polygon(it.polygon).ok()) {
            let (low, high) = bounds_of(polygon, center, slack);
            let nearest = Vec2::ZERO.clamp(low, high).length();
            let farthest = low.abs().max(high.abs()).length().min(reach);
            let [first, last] = [nearest, farthest].map(|it| ((it - self.inner) / self.spacing()) as usize);
            (rings.len()..=last).for_each(|number| rings.push(self.ring(number)));
            let points = rings.iter().take(last + 1).skip(first).flatten();
            for &offset in points.filter(|it| it.cmpge(low).all() && it.cmple(high).all()) {
                let point = center + level(offset);
                let on_ground = polygon.nearest_point(point);
                if apart(on_ground, point) <= slack {
                    let spot =
                        query.nearest_within(on_ground, Extents { across: slack, up: self.height / 2.0 });
                    sites.extend(spot.map(|spot| Site {
                        spot,
                        distance: 0.0,
                        is_moved: apart(spot.position(), point) > 0.02 * slack,
                    }));
                }
            }
        }
        sites
    }

    fn ring(&self, number: usize) -> Vec<Vec2> {
        /// On a ring that would hold more, sites are farther apart.
        const MOST: usize = 4_096;
        let radius = self.inner + number as f32 * self.spacing();
        let count = ((std::f32::consts::TAU * radius / self.spacing()) as usize).clamp(1, MOST);
        (0..count).map(|place| radius * direction(place as f32 / count as f32)).collect()
    }

    fn put_off_beyond_doors(&self, sites: &mut [Site], query: &mut Query) {
        let (center, widest) = (query.navmesh().position_of(self.center), DOOR * self.radius);
        let own = Passage::at(self.center, 1.5 * widest, query)
            .filter(|own| own.side_of(center).abs() < self.radius / 4.0);
        let widest = own.map_or(widest, |own| own.width / 1.5);
        let mut doors: Vec<(Passage, f32)> = Vec::new();
        let is_beyond = |(door, distance): &(Passage, f32), site: &Site| {
            let at = site.spot.position();
            let is_far_side = door.side_of(at) * door.side_of(center).signum() < self.radius;
            (is_far_side || site.distance > apart(center, at) + self.spacing())
                && site.distance >= distance + apart(door.middle, at) - door.width - self.spacing()
        };
        for site in sites.iter() {
            if !doors.iter().any(|door| is_beyond(door, site)) {
                doors.extend(Passage::at(site.spot, widest, query).map(|door| (door, site.distance)));
            }
        }
        for site in sites.iter_mut().filter(|site| doors.iter().any(|door| is_beyond(door, site))) {
            site.distance += self.open_radius() + self.spacing();
        }
    }
}

/// The polygon's box in plan view, from `center`, and grown by `margin`.
fn bounds_of(polygon: Polygon, center: Vec3, margin: f32) -> (Vec2, Vec2) {
    let offsets = polygon.corners().map(|corner| (corner - center).xz());
    let (low, high) = offsets.fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it), high.max(it)));
    (low - margin, high + margin)
}
