//! Slow, plain answers, worked out from the tiles' outlines alone.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use waymesh_core::TileCoord;
use waymesh_query::{Filter, NavMesh, PolygonId, Spot};

use crate::worlds::{World, plan, sides};

pub struct Outline {
    pub corners: Vec<DVec3>,
    pub cost: f64,
    /// Each neighbour, with the stretch that they share.
    pub doors: Vec<(usize, [DVec2; 2])>,
}

pub struct Brute {
    pub outlines: Vec<Outline>,
    pub leaps: Vec<Leap>,
    numbers: HashMap<(TileCoord, usize), usize>,
    tiny: f64,
}

/// A polygon, and a point on it.
pub type Site = (usize, DVec2);

/// A one-way link, and its cost.
pub type Leap = (Site, Site, f64);

impl Brute {
    pub fn new(world: &World, filter: &Filter) -> Self {
        let (mut outlines, mut numbers) = (Vec::new(), HashMap::new());
        for tile in &world.tiles {
            for polygon in
                (0..tile.polygon_count()).filter(|&at| filter.mask() >> tile.area(at).id() & 1 == 1)
            {
                let corners = tile.corners(polygon).iter().map(|corner| tile.vertex(corner.vertex)).collect();
                numbers.insert((tile.coord(), polygon), outlines.len());
                outlines.push(Outline {
                    corners,
                    cost: filter.cost(tile.area(polygon)).into(),
                    doors: Vec::new(),
                });
            }
        }
        let (tiny, climb) = (f64::from(world.unit) * 1e-4, f64::from(world.index.agent_type.max_climb));
        for (a, b) in (0..outlines.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let pairs = sides(&outlines[a].corners)
                .flat_map(|ours| sides(&outlines[b].corners).map(move |theirs| (ours, theirs)));
            for door in pairs.filter_map(|(ours, theirs)| door(ours, theirs, tiny, climb)).collect::<Vec<_>>()
            {
                outlines[a].doors.push((b, door));
                outlines[b].doors.push((a, door));
            }
        }
        Self { outlines, leaps: Vec::new(), numbers, tiny }
    }

    pub fn number(&self, navmesh: &NavMesh, id: PolygonId) -> usize {
        let polygon = navmesh.polygon(id).unwrap();
        self.numbers[&(polygon.tile(), polygon.index())]
    }

    pub fn site(&self, navmesh: &NavMesh, spot: Spot) -> Site {
        let number = self.number(navmesh, spot.polygon());
        (number, self.nearest_in(number, plan(spot.position())))
    }

    pub fn nearest_in(&self, polygon: usize, point: DVec2) -> DVec2 {
        let edges = || sides(&self.outlines[polygon].corners).map(|(from, to)| [from.xz(), to.xz()]);
        if edges().all(|[from, to]| (to - from).perp_dot(point - from) >= 0.0) {
            return point;
        }
        edges()
            .map(|edge| nearest_on(edge, point))
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .unwrap()
    }

    /// Every outline is flat.
    pub fn height(&self, (polygon, point): Site) -> f64 {
        let corners = &self.outlines[polygon].corners;
        let normal: DVec3 = sides(corners).map(|(from, to)| (from - corners[0]).cross(to - corners[0])).sum();
        corners[0].y - normal.xz().dot(point - corners[0].xz()) / normal.y
    }

    /// The polygons that can be reached through doors that pass.
    pub fn flood(&self, start: usize, passes: impl Fn([DVec2; 2]) -> bool) -> Vec<usize> {
        let (mut found, mut next) = (vec![start], 0);
        while let Some(&polygon) = found.get(next) {
            for &(other, door) in &self.outlines[polygon].doors {
                if !found.contains(&other) && passes(door) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }

    pub fn sees(&self, from: Site, to: Site, slop: f64) -> bool {
        self.flood(from.0, |door| gap([from.1, to.1], door) <= slop).contains(&to.0)
    }

    /// The length of the shortest way to each goal: Dijkstra over all corners that see each other.
    pub fn shortest(&self, start: Site, goals: &[Site]) -> Vec<f64> {
        let corners =
            self.outlines.iter().enumerate().flat_map(|(number, outline)| {
                outline.corners.iter().map(move |corner| (number, corner.xz()))
            });
        let sites: Vec<Site> = self.ends(start, goals).chain(corners).collect();
        let distances = dijkstra(sites.len(), |from, distances| {
            self.leap(goals.len(), from, distances);
            for (to, &site) in sites.iter().enumerate() {
                let distance = distances[from] + sites[from].1.distance(site.1);
                if distance < distances[to] && self.sees(sites[from], site, self.tiny) {
                    distances[to] = distance;
                }
            }
        });
        distances[1..=goals.len()].into()
    }

    /// The cost of the cheapest way to each goal through closely spaced points on every door.
    pub fn cheapest(&self, start: Site, goals: &[Site], spacing: f64) -> Vec<f64> {
        let ends = self.ends(start, goals);
        let mut points: Vec<_> = ends.map(|(polygon, point)| ([polygon; 2], point)).collect();
        for (number, outline) in self.outlines.iter().enumerate() {
            for &(other, [from, to]) in outline.doors.iter().filter(|door| door.0 > number) {
                let gaps = (from.distance(to) / spacing).ceil() as u32;
                points.extend(
                    (0..=gaps).map(|gap| ([number, other], from.lerp(to, f64::from(gap) / f64::from(gaps)))),
                );
            }
        }
        let mut on_polygon = vec![Vec::new(); self.outlines.len()];
        points
            .iter()
            .enumerate()
            .for_each(|(number, point)| point.0.iter().for_each(|&on| on_polygon[on].push(number)));
        let costs = dijkstra(points.len(), |from, costs| {
            self.leap(goals.len(), from, costs);
            for (polygon, &to) in
                points[from].0.iter().flat_map(|&on| on_polygon[on].iter().map(move |to| (on, to)))
            {
                let hop = self.outlines[polygon].cost * points[from].1.distance(points[to].1);
                costs[to] = costs[to].min(costs[from] + hop);
            }
        });
        costs[1..=goals.len()].into()
    }

    fn ends(&self, start: Site, goals: &[Site]) -> impl Iterator<Item = Site> {
        [start]
            .into_iter()
            .chain(goals.iter().copied())
            .chain(self.leaps.iter().flat_map(|leap| [leap.0, leap.1]))
    }

    /// Takes the link that starts at this one of the `ends`, if any does.
    fn leap(&self, goal_count: usize, from: usize, costs: &mut [f64]) {
        let place = from.checked_sub(1 + goal_count).filter(|place| place % 2 == 0);
        if let Some(leap) = place.and_then(|place| self.leaps.get(place / 2)) {
            costs[from + 1] = costs[from + 1].min(costs[from] + leap.2);
        }
    }

    /// The stretches of a polygon's outline that are not doors.
    pub fn walls(&self, polygon: usize) -> Vec<[DVec2; 2]> {
        let outline = &self.outlines[polygon];
        let walls_of = |(from, to): (DVec3, DVec3)| {
            let edge = [from.xz(), to.xz()];
            let door_ends = outline.doors.iter().flat_map(|door| door.1);
            let mut stops: Vec<_> =
                door_ends.filter(|&end| apart(edge, end) <= self.tiny).chain(edge).collect();
            stops.sort_by(|a, b| a.distance(edge[0]).total_cmp(&b.distance(edge[0])));
            stops.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>()
        };
        let is_wall = |&[from, to]: &[DVec2; 2]| {
            outline.doors.iter().all(|door| apart(door.1, from.midpoint(to)) > self.tiny)
        };
        sides(&outline.corners).flat_map(walls_of).filter(is_wall).collect()
    }
}

/// From node 0.
fn dijkstra(count: usize, relax: impl Fn(usize, &mut [f64])) -> Vec<f64> {
    let (mut distances, mut open) = (vec![f64::INFINITY; count], Vec::from_iter(0..count));
    distances[0] = 0.0;
    while let Some(next) =
        (0..open.len()).reduce(|a, b| if distances[open[b]] < distances[open[a]] { b } else { a })
    {
        relax(open.swap_remove(next), &mut distances);
    }
    distances
}

fn door(ours: (DVec3, DVec3), theirs: (DVec3, DVec3), tiny: f64, climb: f64) -> Option<[DVec2; 2]> {
    let lines = [[ours.0.xz(), ours.1.xz()], [theirs.1.xz(), theirs.0.xz()]];
    let along = (lines[0][1] - lines[0][0]).normalize();
    let station = |point: DVec2| along.dot(point - lines[0][0]);
    let low = if station(lines[1][0]) > 0.0 { lines[1][0] } else { lines[0][0] };
    let high = if station(lines[1][1]) < station(lines[0][1]) { lines[1][1] } else { lines[0][1] };
    let height = |(from, to): (DVec3, DVec3)| {
        from.y + (to.y - from.y) * from.xz().distance(low.midpoint(high)) / from.xz().distance(to.xz())
    };
    let is_shared = station(high) - station(low) > 40.0 * tiny
        && lines.iter().all(|&line| apart(line, low).max(apart(line, high)) <= tiny);
    (is_shared && (height(ours) - height(theirs)).abs() <= climb).then_some([low, high])
}

pub fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-300)).clamp(0.0, 1.0))
}

pub fn apart(segment: [DVec2; 2], point: DVec2) -> f64 {
    nearest_on(segment, point).distance(point)
}

/// The distance between two segments.
pub fn gap(a: [DVec2; 2], b: [DVec2; 2]) -> f64 {
    let straddles = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [first, second] = ends.map(|end| (to - from).perp_dot(end - from));
        first * second < 0.0 && first.abs().min(second.abs()) > 1e-9 * from.distance_squared(to)
    };
    if straddles(a, b) && straddles(b, a) {
        return 0.0;
    }
    apart(a, b[0]).min(apart(a, b[1])).min(apart(b, a[0])).min(apart(b, a[1]))
}
