//! Snapping points to the ground.

use glam::{DVec2, Vec3};

use super::{Extents, Place, Query, Spot};
use crate::mesh::{Bounds, Key};
use crate::plan::{plan, rounding};
use crate::{NavMesh, QueryError};

impl Query<'_> {
    /// The ground nearest `point`, within the query's extents.
    ///
    /// # Errors
    /// There is none, or the point is not finite.
    pub fn nearest(&self, point: Vec3) -> Result<Spot, QueryError> {
        self.nearest_within(point, self.extents)
    }

    /// The ground nearest `point`, within `extents`, which may be infinite.
    ///
    /// Each polygon offers its point that is nearest in plan view, and the nearest of those in space
    /// wins. Ground straight above or below counts as nearer by the agent's climb, so a point that
    /// hovers over a slope drops straight down.
    ///
    /// # Errors
    /// There is none, the point is not finite, or an extent is negative.
    pub fn nearest_within(&self, point: Vec3, extents: Extents) -> Result<Spot, QueryError> {
        QueryError::check_point(point)?;
        QueryError::check_length(extents.across, "the extent across")?;
        QueryError::check_length(extents.up, "the extent up")?;
        let search = |across| {
            nearest_where(
                self.ground.mesh,
                point,
                Extents { across, ..extents },
                |_| true,
                |key| self.ground.admits(key),
            )
        };
        // Most points are on the ground already, and looking straight down is far cheaper.
        let underfoot = |spot: &Spot| {
            spot.plan == plan(point) && (spot.height - point.y).abs() <= self.ground.mesh.agent().max_climb
        };
        search(0.0).filter(underfoot).or_else(|| search(extents.across)).ok_or(QueryError::OffMesh { point })
    }

    /// The height of the ground straight above or below `point`: the nearest, within the extent up.
    ///
    /// # Errors
    /// There is none, or the point is not finite.
    pub fn height_at(&self, point: Vec3) -> Result<f32, QueryError> {
        Ok(self.nearest_within(point, Extents { across: 0.0, ..self.extents })?.height)
    }

    /// The spot that other questions would take `place` to mean.
    ///
    /// # Errors
    /// No ground is within the query's extents, or the point is not finite.
    #[inline]
    pub fn locate(&self, place: impl Into<Place>) -> Result<Spot, QueryError> {
        match place.into() {
            Place::Spot(spot) if self.can_use(spot.polygon) => Ok(spot),
            Place::Spot(spot) => self.nearest(spot.position()),
            Place::Point(point) => self.nearest(point),
        }
    }

    /// Whether the polygon still exists, is switched on, and is admitted by the filter.
    #[inline]
    pub fn can_use(&self, polygon: crate::PolygonId) -> bool {
        self.ground.mesh.key(polygon).is_ok_and(|key| self.ground.admits(key))
    }
}

/// The spot nearest `point` on any polygon that `admits`, in the slots that `has_any`.
pub(crate) fn nearest_where(
    mesh: &NavMesh,
    point: Vec3,
    extents: Extents,
    has_any: impl Fn(u32) -> bool,
    admits: impl Fn(Key) -> bool,
) -> Option<Spot> {
    let mut nearest = Nearest::new(mesh, point, extents);
    mesh.visit_polygons(nearest.reach(), has_any, |polygon, within| {
        if admits(polygon) && nearest.offer(polygon) {
            *within = nearest.reach();
        }
    });
    nearest.spot
}

/// The best of the polygons offered so far.
pub(crate) struct Nearest<'a> {
    mesh: &'a NavMesh,
    point: Vec3,
    across: f64,
    up: f32,
    /// The squared distance that counts, then the plain rise to break ties.
    score: (f64, f32),
    pub spot: Option<Spot>,
}

impl<'a> Nearest<'a> {
    pub fn new(mesh: &'a NavMesh, point: Vec3, extents: Extents) -> Self {
        let across = f64::from(extents.across) + rounding(plan(point), DVec2::ZERO);
        let up = extents.up + 2.0 * f32::EPSILON * point.y.abs();
        Self { mesh, point, across, up, score: (f64::INFINITY, f32::INFINITY), spot: None }
    }

    /// Whether `polygon` is the best so far.
    #[inline]
    pub fn offer(&mut self, polygon: Key) -> bool {
        let near = self.mesh.nearest_in(polygon, plan(self.point));
        let across_squared = near.distance_squared(plan(self.point));
        if across_squared > self.score.0.min(self.across * self.across) {
            return false;
        }
        let spot = Spot::on(self.mesh, polygon, near);
        let rise = (spot.height - self.point.y).abs();
        let counted =
            if across_squared == 0.0 { (rise - self.mesh.agent().max_climb).max(0.0) } else { rise };
        let score = (across_squared + f64::from(counted).powi(2), rise);
        let is_best = rise <= self.up && score < self.score;
        if is_best {
            (self.score, self.spot) = (score, Some(spot));
        }
        is_best
    }

    /// Where a better polygon could still be.
    fn reach(&self) -> Bounds {
        let distance = self.score.0.sqrt();
        let across = (self.across.min(distance) as f32).next_up();
        let up = self.up.min((distance as f32 + self.mesh.agent().max_climb).next_up());
        Bounds { min: self.point, max: self.point }.grown(Vec3::new(across, up, across))
    }
}
