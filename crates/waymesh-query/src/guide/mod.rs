//! Landmarks (Goldberg and Harrelson, 2005), which tell a search how far it still has to go.
//!
//! Each pivot has its exact distance from a few landmarks on its island, measured over every polygon.
//! Two points are at least as far apart as their distances from a landmark differ. A filter only
//! takes ground away, so that holds under any filter. Links count as two-way, which can only shorten
//! distances too.

mod leeway;
mod patch;
mod survey;

use std::sync::{Arc, OnceLock};

use glam::{DVec2, Vec4};

pub use survey::Survey;

use crate::mesh::{Key, Slots};
use crate::{NavMesh, Quality, Spot};

const LANDMARKS: usize = 8;

/// A distance from each landmark; NaN where it is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Distances([Vec4; LANDMARKS / 4]);

impl Distances {
    const UNKNOWN: Self = Self::splat(f32::NAN);

    const fn splat(distance: f32) -> Self {
        Self([Vec4::splat(distance); _])
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self([combine(self.0[0], other.0[0]), combine(self.0[1], other.0[1])])
    }

    #[inline]
    fn plus(self, distance: f32) -> Self {
        Self([self.0[0] + distance, self.0[1] + distance])
    }

    /// Keeps our own value where the other is unknown.
    #[inline]
    fn lowered_to(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| Vec4::select(theirs.cmplt(ours), theirs, ours))
    }

    /// Keeps our own value where the other is unknown.
    #[inline]
    fn raised_to(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| Vec4::select(theirs.cmpgt(ours), theirs, ours))
    }

    /// The lower of the two, or whichever is known.
    #[inline]
    fn or_lower(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| Vec4::select(theirs.cmplt(ours) | ours.is_nan_mask(), theirs, ours))
    }

    /// Whether it is on ground that has landmarks.
    #[inline]
    fn is_known(self) -> bool {
        !self.0[0].x.is_nan()
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| ours - theirs)
    }

    /// All must be known.
    #[inline]
    fn greatest(self) -> f32 {
        self.0[0].max(self.0[1]).max_element()
    }

    /// The least distance from the first `count` landmarks; 0 unless all are known.
    fn least_of(mut self, count: usize) -> f32 {
        (0..count).map(|landmark| self.lane(landmark).max(0.0)).fold(f32::INFINITY, f32::min)
    }

    fn lane(&mut self, landmark: usize) -> &mut f32 {
        &mut self.0[landmark / 4][landmark % 4]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {
    /// For each tile, the distances of each pivot.
    tables: Slots<Arc<[Distances]>>,
    /// What to take off an estimate, for tiles that have come since the survey. While it is above 0
    /// the tables are a good guess and not a proof, and the shortest quality does without them.
    slack: f32,
    /// The time of the last link that the survey saw.
    link_clock: u64,
    /// What other lanes can save, for each landmark.
    leeway: Arc<OnceLock<Distances>>,
}

impl Guide {
    #[inline]
    fn distances(&self, pivot: Key) -> Distances {
        self.tables.get(pivot.slot).map_or(Distances::UNKNOWN, |table| table[pivot.index as usize])
    }
}

/// The range in which the goals' own distances from each landmark lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    nearest: Distances,
    farthest: Distances,
}

impl Default for Bearing {
    /// Says nothing.
    fn default() -> Self {
        Self { nearest: Distances::splat(f32::NEG_INFINITY), farthest: Distances::splat(f32::INFINITY) }
    }
}

impl Bearing {
    pub fn new(mesh: &NavMesh, goals: impl Iterator<Item = Spot>, quality: Quality) -> Self {
        if quality == Quality::Shortest && mesh.guide.slack > 0.0 {
            return Self::default();
        }
        let bearings = goals.map(|goal| Self::of_point(mesh, goal.key(), goal.plan));
        let bearing = bearings.reduce(Self::either).unwrap_or_default();
        if mesh.network.areas == 0 {
            return bearing;
        }
        let leeway = *mesh.guide.leeway.get_or_init(|| leeway::measure(mesh));
        Self { nearest: bearing.nearest.minus(leeway), farthest: bearing.farthest.zip(leeway, |a, b| a + b) }
    }

    fn either(self, other: Self) -> Self {
        Self {
            nearest: self.nearest.lowered_to(other.nearest),
            farthest: self.farthest.raised_to(other.farthest),
        }
    }

    /// A point sees the ends of its polygon's portals, which bounds its distances from both sides.
    fn of_point(mesh: &NavMesh, Key { slot, index }: Key, at: DVec2) -> Self {
        let mut bearing = Self::default();
        for (_, portal) in mesh.tile(slot).portals_of(index) {
            for (end, point) in portal.ends().into_iter().enumerate() {
                let distances = mesh.guide.distances(portal.pivot(slot, end));
                let apart = point.distance(at) as f32 + mesh.guide.slack;
                bearing.nearest = bearing.nearest.raised_to(distances.plus(-apart));
                bearing.farthest = bearing.farthest.lowered_to(distances.plus(apart));
            }
        }
        bearing
    }

    /// A distance that the way from `pivot` to any goal is not below.
    #[inline]
    pub fn least_from(&self, guide: &Guide, pivot: Key) -> f32 {
        let here = guide.distances(pivot);
        let (beyond, short) = (here.minus(self.farthest), self.nearest.minus(here));
        Distances::splat(0.0).raised_to(beyond).raised_to(short).greatest()
    }
}
