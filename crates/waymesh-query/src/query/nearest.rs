//! Snapping points to the ground.

use glam::{DVec2, Vec3};
use waymesh_core::Layer;
use waymesh_core::plan::{Bounds, project, rounding, squared};

use super::{Extents, Place, Query, Scratch, Spot};
use crate::mesh::Key;
use crate::{NavMesh, QueryError};

impl Query<'_> {
    /// The ground nearest `point`, within the query's extents.
    ///
    /// # Errors
    /// There is none, or the point is not finite.
    pub fn nearest(&self, point: impl Into<Vec3>) -> Result<Spot, QueryError> {
        let point = point.into();
        self.nearest_within(point, self.extents)
    }

    /// The ground nearest `point`, within `extents`, which may be infinite.
    ///
    /// Each polygon offers its point that is nearest in plan view, and the nearest of those in space
    /// wins. Ground straight above or below counts as nearer by the agent's climb, so a point that
    /// hovers over a slope drops straight down. A moving surface wins over ground that it leaves no
    /// headroom on.
    ///
    /// # Errors
    /// There is none, the point is not finite, or an extent is negative.
    pub fn nearest_within(&self, point: impl Into<Vec3>, extents: Extents) -> Result<Spot, QueryError> {
        let point = point.into();
        QueryError::check_point(point)?;
        QueryError::check_length(extents.across, "the extent across")?;
        QueryError::check_length(extents.up, "the extent up")?;
        self.snap(point, extents, self.layer).ok_or(QueryError::OffMesh { point })
    }

    #[inline]
    fn snap(&self, point: Vec3, extents: Extents, layer: Option<Layer>) -> Option<Spot> {
        let found = snap(self.view.mesh, point, extents, layer, |polygon| self.view.admits(polygon))?;
        if self.view.is_wide() { self.nearest_that_fits(found, point, extents, layer) } else { Some(found) }
    }

    #[inline]
    pub(crate) fn fits(&self, spot: Spot) -> bool {
        !self.view.is_wide() || Scratch::borrow().planner.fit.finder.fits(self.view, spot.key(), spot.plan)
    }

    /// No ground at all is nearer than `nearest`.
    #[inline(never)]
    fn nearest_that_fits(
        &self,
        nearest: Spot,
        point: Vec3,
        extents: Extents,
        layer: Option<Layer>,
    ) -> Option<Spot> {
        let (view, least) = (self.view, project(nearest.position).distance(project(point)));
        let is_on_layer =
            |polygon: Key| layer.is_none_or(|layer| view.mesh.tile(polygon.slot).layer == layer);
        let fit = &mut Scratch::borrow().planner.fit;
        fit.as_it_is(view, nearest)
            .or_else(|| fit.nearest(view, (point, least), extents, is_on_layer, |_| true))
    }

    /// The height of the ground straight above or below `point`: the nearest, within the extent up.
    ///
    /// # Errors
    /// There is none, or the point is not finite.
    pub fn height_at(&self, point: impl Into<Vec3>) -> Result<f32, QueryError> {
        let point = point.into();
        Ok(self.nearest_within(point, Extents { across: 0.0, ..self.extents })?.position.y)
    }

    /// The spot that other questions would take `place` to mean.
    ///
    /// # Errors
    /// No ground is within the query's extents, or the point is not finite.
    #[inline]
    pub fn locate(&self, place: impl Into<Place>) -> Result<Spot, QueryError> {
        match place.into() {
            Place::Spot(spot) if self.can_stand_at(spot) => Ok(self.view.mesh.follow(spot)),
            Place::Spot(spot) => self.relocate(spot),
            Place::Point(point) => self.nearest(point),
        }
    }

    /// Snaps a spot whose polygon cannot be used or that does not fit, to its own layer if that has ground near.
    #[cold]
    fn relocate(&self, spot: Spot) -> Result<Spot, QueryError> {
        let (mesh, anywhere) = (self.view.mesh, self.nearest(self.view.mesh.position_of(spot))?);
        let on_own_layer = || self.snap(mesh.position_of(spot), self.extents, Some(spot.layer));
        Ok((anywhere.layer != spot.layer).then(on_own_layer).flatten().unwrap_or(anywhere))
    }

    /// Whether a spot can be used as it is: its polygon [can be](Self::can_use), and the agent fits there.
    #[inline]
    pub fn can_stand_at(&self, spot: Spot) -> bool {
        self.can_use(spot.polygon) && self.fits(spot)
    }

    /// Whether the polygon still exists, is switched on, and is admitted by the filter.
    #[inline]
    pub fn can_use(&self, polygon: crate::PolygonId) -> bool {
        self.view.mesh.key(polygon).is_ok_and(|key| self.view.admits(key))
    }
}

/// The spot that `point` snaps to, on the polygons that `admits` accepts and on `layer`, if one is given.
#[inline]
pub(crate) fn snap(
    mesh: &NavMesh,
    point: Vec3,
    extents: Extents,
    layer: Option<Layer>,
    admits: impl Fn(Key) -> bool,
) -> Option<Spot> {
    let is_on_layer = |slot| layer.is_none_or(|layer| mesh.tile(slot).layer == layer);
    let search = |across| nearest_where(mesh, point, Extents { across, ..extents }, is_on_layer, &admits);
    // Most points are on the ground already, and looking straight down is far cheaper.
    let underfoot = |spot: &Spot| {
        let (at, height) = mesh.localize(spot.key().slot, point);
        spot.plan == at && (spot.height - height).abs() <= mesh.agent_type().max_climb
    };
    let found = search(0.0).filter(underfoot).or_else(|| search(extents.across))?;
    if mesh.surfaces.is_empty() || mesh.surface_number(found.key().slot).is_some() {
        return Some(found);
    }
    let mut above = Nearest::new(mesh, point, Extents { across: 0.0, ..extents });
    mesh.visit_moving_polygons(above.reach(), &is_on_layer, &mut |polygon, _| {
        _ = admits(polygon) && above.offer(polygon)
    });
    let headroom = -mesh.agent_type().cell_height..mesh.agent_type().height;
    above.spot.filter(|deck| headroom.contains(&(deck.position.y - found.position.y))).or(Some(found))
}

/// The spot nearest `point` on any polygon that `admits` accepts, in the tile slots that `has_any` accepts.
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

/// The spot nearest a point, on the polygons offered so far.
pub(crate) struct Nearest<'a> {
    mesh: &'a NavMesh,
    point: Vec3,
    across: f64,
    up: f32,
    /// The squared distance as [`Query::nearest_within`] counts it, then the height difference to break ties.
    score: (f64, f32),
    pub spot: Option<Spot>,
}

impl<'a> Nearest<'a> {
    pub fn new(mesh: &'a NavMesh, point: Vec3, extents: Extents) -> Self {
        let across = f64::from(extents.across) + rounding(project(point), DVec2::ZERO);
        let up = extents.up + 2.0 * f32::EPSILON * point.y.abs();
        Self { mesh, point, across, up, score: (f64::INFINITY, f32::INFINITY), spot: None }
    }

    /// Whether `polygon` is the best so far.
    #[inline]
    pub fn offer(&mut self, polygon: Key) -> bool {
        let near = self.mesh.nearest_in(polygon, self.mesh.localize(polygon.slot, self.point).0);
        self.offer_point(polygon, near, |_| true)
    }

    /// Whether a point of `polygon` is the best so far, and is `accepted`.
    #[inline(always)]
    pub fn offer_point(&mut self, polygon: Key, near: DVec2, accepted: impl FnOnce(Spot) -> bool) -> bool {
        let (at, height) = self.mesh.localize(polygon.slot, self.point);
        let across_squared = near.distance_squared(at);
        if across_squared > self.score.0.min(self.across * self.across) {
            return false;
        }
        let spot = Spot::on(self.mesh, polygon, near);
        let rise = (spot.height - height).abs();
        let counted =
            if across_squared == 0.0 { (rise - self.mesh.agent_type().max_climb).max(0.0) } else { rise };
        let score = (across_squared + squared(f64::from(counted)), rise);
        let is_best = rise <= self.up && score < self.score && accepted(spot);
        if is_best {
            (self.score, self.spot) = (score, Some(spot));
        }
        is_best
    }

    /// Whether no point that is `across` away in plan view could be better.
    pub fn has_one_within(&self, across: f64) -> bool {
        across > 0.0 && self.score.0 <= across * across
    }

    /// The box in which a nearer polygon could still be.
    fn reach(&self) -> Bounds {
        let distance = self.score.0.sqrt();
        let across = (self.across.min(distance) as f32).next_up();
        let up = self.up.min((distance as f32 + self.mesh.agent_type().max_climb).next_up());
        Bounds { min: self.point, max: self.point }.grown(Vec3::new(across, up, across))
    }
}
