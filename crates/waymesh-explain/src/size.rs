//! What stops a larger agent where the baked one has a path. It is measured on the navmesh, as a path finds it.
//!
//! The agent is put at points along the baked agent's path. A barrier is between the last that it can get to and the
//! next that it fits on.

use waymesh_core::Vec3;
use waymesh_query::{Extents, QueryError};

use crate::Barrier;
use crate::access::Access;
use crate::level::LevelUnderStudy;
use crate::wording::Wording;

/// The largest size that passes is found to within the difference over two to this power.
const BISECTIONS: u32 = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub radius: f32,
    pub height: f32,
}

pub(crate) struct SizeInquiry<'a> {
    pub level: &'a LevelUnderStudy,
    /// For the baked agent.
    pub access: &'a Access<'a>,
    pub size: Size,
}

impl SizeInquiry<'_> {
    /// In order from the start, along the way that lets the largest agent through.
    pub fn barriers(&self, points: [Vec3; 2]) -> Result<Vec<Barrier>, QueryError> {
        if self.passes(self.size, points) {
            return Ok(Vec::new());
        }
        let track = self.track(points)?;
        let (stations, mut barriers, mut from) = (self.stations(&track, points), Vec::new(), 0);
        while !self.passes(self.size, [stations[from].1, points[1]]) && from + 1 < stations.len() {
            let ahead = &stations[from + 1..stations.len() - 1];
            let last = from + ahead.partition_point(|it| self.passes(self.size, [stations[from].1, it.1]));
            let [before, after] = [stations[last], stations[last + 1]];
            barriers.extend(self.between([before.1, after.1], track[before.0.midpoint(after.0)]));
            from = last + 1;
        }
        if barriers.is_empty() {
            barriers.extend(self.between(points, track[track.len() / 2]));
        }
        Ok(barriers)
    }

    /// Points a cell apart on the path of the largest agent that has one.
    fn track(&self, points: [Vec3; 2]) -> Result<Vec<Vec3>, QueryError> {
        let agent = self.level.agent();
        let height = self.largest_height(points);
        let radius =
            largest([agent.radius, self.size.radius], |radius| self.passes(Size { radius, height }, points));
        let path = self.access.query().set_size(radius, height)?.path(points[0], points[1])?;
        let line = path.on_ground(&self.level.navmesh)?;
        let steps = line.windows(2).flat_map(|leg| {
            let count = (leg[0].distance(leg[1]) / agent.cell_size).ceil();
            (0..count as u32).map(move |step| leg[0].lerp(leg[1], step as f32 / count))
        });
        Ok(steps.chain([points[1]]).collect())
    }

    /// The two ends, and between them the places by the track where the agent fits. Each has its number on the track.
    fn stations(&self, track: &[Vec3], [start, goal]: [Vec3; 2]) -> Vec<(usize, Vec3)> {
        let (agent, mut query) = (self.level.agent(), self.access.query());
        let across = 1.5 * (self.size.radius - agent.radius);
        let near = Extents { across, up: across + agent.max_climb };
        let query = query.set_size(self.size.radius, self.size.height).ok();
        let fitting = track.iter().enumerate().filter_map(|(number, &point)| {
            Some((number, query.as_ref()?.nearest_within(point, near).ok()?.position()))
        });
        [(0, start)].into_iter().chain(fitting).chain([(track.len() - 1, goal)]).collect()
    }

    /// A way that is too low may be too narrow as well.
    fn between(&self, ends: [Vec3; 2], at: Vec3) -> impl Iterator<Item = Barrier> {
        let (wording, height) = (Wording { level: self.level, ends }, self.largest_height(ends));
        let limits = [self.level.agent().radius, self.size.radius];
        let radius = largest(limits, |radius| self.passes(Size { radius, height }, ends));
        let low = (height < self.size.height).then(|| wording.of_height(at, height, self.size.height));
        let narrow = (radius < self.size.radius).then(|| wording.of_radius(at, radius, self.size.radius));
        low.into_iter().chain(narrow)
    }

    fn largest_height(&self, ends: [Vec3; 2]) -> f32 {
        let agent = self.level.agent();
        largest([agent.height, self.size.height], |height| {
            self.passes(Size { radius: agent.radius, height }, ends)
        })
    }

    fn passes(&self, size: Size, [start, goal]: [Vec3; 2]) -> bool {
        let mut query = self.access.query();
        query.set_size(size.radius, size.height).and_then(|query| query.can_reach(start, goal)) == Ok(true)
    }
}

/// The greatest value between two that `holds`, or else the lesser.
fn largest([mut low, mut high]: [f32; 2], holds: impl Fn(f32) -> bool) -> f32 {
    if holds(high) {
        return high;
    }
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        *if holds(middle) { &mut low } else { &mut high } = middle;
    }
    low
}
