//! Moving the ends of a corridor.

use glam::Vec3;

use super::Corridor;
use crate::search::Sightline;
use crate::{PolygonId, Query, QueryError, Spot};

impl Corridor {
    /// Moves its position towards `target` as [`Query::move_along`] does, and gives the new one. If the
    /// ground underfoot has changed, it is repaired first.
    ///
    /// # Errors
    /// The target is not finite, or the repair failed.
    #[inline]
    pub fn move_to(&mut self, query: &mut Query<'_>, target: Vec3) -> Result<Spot, QueryError> {
        let is_plain = query.can_use(self.position.polygon) && !query.view.is_wide();
        if is_plain && self.move_on_triangle(query.navmesh(), target) {
            return Ok(self.position);
        }
        self.move_over_polygons(query, target)
    }

    fn move_over_polygons(&mut self, query: &mut Query<'_>, target: Vec3) -> Result<Spot, QueryError> {
        if !query.can_use(self.position.polygon) {
            self.repair(query)?;
        }
        QueryError::check_point(target)?;
        if !query.fits(self.position) {
            self.plan(query, self.goal)?;
        }
        let slid = query.view.is_wide().then(|| query.move_along(self.position, target)).transpose()?;
        if self.move_within(query, slid.map_or(target, |slid| slid.position())) {
            return Ok(self.position);
        }
        self.position = slid.map_or_else(|| query.move_along(self.position, target), Ok)?;
        let crossed = query.crossed();
        if crossed.len() > 1 {
            let open = self.open_length(query.navmesh(), self.position.plan);
            let (passed, rejoined) = last_shared(self.polygons.range(..open), crossed);
            self.pass(passed);
            self.polygons.pop_front();
            crossed[rejoined..].iter().for_each(|&polygon| self.polygons.push_front(polygon));
        }
        Ok(self.position)
    }

    /// Moves its goal a little way towards `target`, as [`Query::move_along`] does, and gives the new
    /// one. If the corridor was partial, or the ground at its end has changed, it plans afresh.
    ///
    /// # Errors
    /// The target is not finite, or an end has no ground near any more.
    pub fn move_goal(&mut self, query: &mut Query<'_>, target: Vec3) -> Result<Spot, QueryError> {
        let goal = query.move_along(self.goal, target)?;
        if self.end != self.goal || !query.can_stand_at(self.end) {
            return self.plan(query, goal).map(|()| goal);
        }
        let last_leg = self.crossings.back().map_or(self.polygons.len(), |last| last.polygons_after);
        let last_leg = self.refractions.back().map_or(last_leg, |last| last_leg.min(last.polygons_after + 1));
        let (passed, rejoined) = last_shared(self.polygons.iter().rev().take(last_leg), query.crossed());
        let added = &query.crossed()[rejoined..];
        self.polygons.truncate(self.polygons.len() - passed - 1);
        self.polygons.extend(added);
        for crossing in &mut self.crossings {
            crossing.polygons_after = crossing.polygons_after + added.len() - passed - 1;
        }
        self.refractions.retain(|refraction| refraction.polygons_after > passed);
        self.refractions
            .iter_mut()
            .for_each(|it| it.polygons_after = it.polygons_after + added.len() - passed - 1);
        (self.end, self.goal) = (goal, goal);
        Ok(goal)
    }

    /// Makes the move if it keeps to the corridor, as most do. It goes as far down the corridor as it
    /// can, or a walker on an edge could stray to the polygon on its other side.
    fn move_within(&mut self, query: &Query<'_>, target: Vec3) -> bool {
        let (mesh, start) = (query.navmesh(), self.position.plan);
        let target = mesh.localize(self.position.key().slot, target).0;
        let line = Sightline::new(start, target, self.tolerance(mesh));
        let leads_on = |&(from, to): &(PolygonId, PolygonId)| {
            let mut portals = mesh.tile(from.key.slot).portals_of(from.key.index);
            portals.any(|(_, portal)| portal.to == to.key && line.touch(portal).is_some())
                && query.can_use(to)
        };
        let passed =
            self.polygon_pairs().take(self.open_length(mesh, target) - 1).take_while(leads_on).count();
        for number in (0..=passed).rev() {
            let polygon = self.polygons[number].key;
            let near = mesh.nearest_in(polygon, target);
            if near.distance(target) <= line.tolerance {
                self.stand_on(mesh, polygon, near);
                self.pass(number);
                return true;
            }
        }
        false
    }
}

/// The farthest of `polygons` that is also in `crossed`, as its place in each. Both start on one polygon.
fn last_shared<'a>(polygons: impl Iterator<Item = &'a PolygonId>, crossed: &[PolygonId]) -> (usize, usize) {
    /// A short move does not meet the corridor much farther on than this.
    const LOOKAHEAD: usize = 16;
    let shared = |(number, polygon)| Some((number, crossed.iter().position(|other| other == polygon)?));
    polygons.take(crossed.len() + LOOKAHEAD).enumerate().filter_map(shared).last().unwrap_or_default()
}
