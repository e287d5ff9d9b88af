//! The range of heights that a picture shows.

use std::fmt;
use std::str::FromStr;

use waymesh::Vec3;
use waymesh::query::Polygon;

use super::view::span;

/// A range of heights.
#[derive(Clone, Copy, PartialEq)]
pub struct Storey {
    pub(super) low: f32,
    pub(super) high: f32,
}

impl Storey {
    pub(super) const ALL: Self = Self { low: f32::NEG_INFINITY, high: f32::INFINITY };

    pub(super) fn holds(self, point: Vec3) -> bool {
        (self.low..=self.high).contains(&point.y)
    }

    pub(super) fn touches(self, polygon: Polygon) -> bool {
        let [low, high] = span(polygon.triangles().flatten().map(|corner| corner.y));
        low <= self.high && self.low <= high
    }

    pub(super) fn clip_line(self, [a, b]: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let within = |end: Vec3| match self.holds(end) {
            true => end,
            false => a.lerp(b, (end.y.clamp(self.low, self.high) - a.y) / (b.y - a.y)),
        };
        (a.y.min(b.y) <= self.high && self.low <= a.y.max(b.y)).then(|| [a, b].map(within))
    }

    /// The part of a flat, convex outline that is within it. Corners may repeat.
    pub(super) fn clip_outline(self, corners: &[Vec3]) -> Vec<Vec3> {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let mut kept: Vec<_> =
            sides.filter_map(|(&from, &to)| self.clip_line([from, to])).flatten().collect();
        kept.dedup();
        kept
    }
}

impl FromStr for Storey {
    type Err = &'static str;

    /// `LOW,HIGH`, where either may be left out.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let height =
            |word: &str, open| if word.trim().is_empty() { Some(open) } else { word.trim().parse().ok() };
        let storey = text.split_once(',').and_then(|(low, high)| {
            Some(Self { low: height(low, Self::ALL.low)?, high: height(high, Self::ALL.high)? })
        });
        storey.filter(|it| it.low <= it.high).ok_or("give the lower height and then the upper, such as 0,3.5")
    }
}

impl fmt::Display for Storey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low.is_finite(), self.high.is_finite()) {
            (false, _) => write!(f, "up to height {}", self.high),
            (_, false) => write!(f, "from height {} up", self.low),
            _ => write!(f, "from height {} to {}", self.low, self.high),
        }
    }
}
