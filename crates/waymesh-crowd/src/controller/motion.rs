//! Locomotion: an agent's position, velocity and facing, and moving it over the navmesh.

use glam::{DVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_core::Area;
use waymesh_query::{Extents, NavMesh, Query, Spot};

use super::{AgentStep, Controller, Course, Traversal};
use crate::geometry::level;
use crate::{AgentSettings, EventKind};

/// The share of its top speed below which an agent faces its course more than its motion.
pub(super) const LEAD: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Motion {
    #[serde(with = "crate::save::plain")]
    pub feet: Vec3,
    /// The rounding error of `feet`. Far from the origin, that can be all of a slow agent's step.
    #[serde(with = "crate::save::plain")]
    remainder: Vec2,
    #[serde(with = "crate::save::plain")]
    pub velocity: Vec2,
    #[serde(with = "crate::save::plain")]
    pub desired: Vec3,
    #[serde(with = "crate::save::plain")]
    pub facing: Vec2,
    /// How far the game has moved the agent since the last step.
    #[serde(with = "crate::save::plain")]
    shifted: Vec2,
    /// The rotation of the surface that the agent rides, when last seen.
    #[serde(with = "crate::save::plain")]
    pub(super) carrier: Option<Quat>,
    #[serde(with = "crate::save::plain")]
    pub area: Area,
    pub is_off_mesh: bool,
    /// For how many more seconds the agent may cruise.
    pub steady: f32,
}

impl Motion {
    pub fn new(spot: Spot, navmesh: &NavMesh) -> Self {
        Self {
            feet: spot.position(),
            facing: Vec2::Y,
            area: navmesh.polygon(spot.polygon()).map_or(Area::WALK, |polygon| polygon.area()),
            ..Self::default()
        }
    }

    #[inline]
    pub fn at(&self) -> DVec2 {
        self.feet.xz().as_dvec2() + self.remainder.as_dvec2()
    }

    pub(super) fn stand_at(&mut self, spot: Spot) {
        (self.feet, self.remainder, self.carrier, self.is_off_mesh) =
            (spot.position(), Vec2::ZERO, None, false);
    }

    pub(super) fn halt_at(&mut self, spot: Spot) {
        self.stand_at(spot);
        (self.velocity, self.desired, self.shifted) = Default::default();
    }

    /// An agent that the game moves has the velocity of those moves.
    pub(super) fn measure(&mut self, step: &AgentStep) {
        if step.seconds > 0.0 {
            let shifted = std::mem::take(&mut self.shifted);
            if !step.settings.auto_move {
                self.velocity = (shifted / step.seconds.max(1e-6)).clamp_length_max(1e9);
            }
        }
    }

    /// The velocity as near `wanted` as the agent's acceleration allows.
    pub(super) fn accelerated(&self, wanted: Vec2, step: &AgentStep) -> Vec2 {
        let settings = step.settings;
        // A body that the game moves may lag, and must not hold the desired velocity back.
        let from = if settings.auto_move { self.velocity } else { self.desired.xz() };
        let most = settings.max_acceleration * step.seconds;
        if settings.moves_sideways {
            let wanted = if settings.area_speeds.is_empty() {
                wanted
            } else {
                wanted.clamp_length_max(settings.top_speed_on(self.area))
            };
            return from.move_towards(wanted, most).clamp_length_max(settings.max_speed);
        }
        let (speed, top) = (from.dot(self.facing), settings.top_speed_on(self.area));
        self.facing * (speed + (wanted.dot(self.facing).clamp(-top / 2.0, top) - speed).clamp(-most, most))
    }

    /// Turns the agent towards `way`, as far as its turn rate allows.
    pub(super) fn turn_towards(&mut self, way: Vec2, step: &AgentStep) {
        let Some(wanted) = way.try_normalize() else { return };
        let most = step.settings.turn_rate.to_radians() * step.seconds;
        // Up to this, an angle is less than 1.1 times its chord.
        let is_slight = self.facing.distance(wanted) <= (most / 1.1).min(1.4);
        let (sine, cosine) = (self.facing.perp_dot(wanted), self.facing.dot(wanted));
        if is_slight || libm::atan2f(sine, cosine).abs() <= most {
            self.facing = wanted;
        } else {
            let (sine, cosine) = libm::sincosf(most.copysign(sine));
            self.facing = Vec2::new(cosine, sine).rotate(self.facing).normalize();
        }
    }
}

impl Controller {
    /// Turns the agent towards its motion, or towards its course while it is slow. A step aside does not turn it,
    /// unless it cannot step aside.
    #[inline]
    pub(super) fn turn(&mut self, course: Option<Course>, step: &AgentStep) {
        let (settings, intent) = (step.settings, self.steering.signals.intent);
        let way = match course {
            Some(course) if settings.moves_sideways => {
                self.motion.desired.xz() + LEAD * settings.max_speed * course.heading
            }
            Some(course) => intent + 0.05 * settings.max_speed * course.heading,
            None if !settings.moves_sideways && intent != Vec2::ZERO => {
                intent * intent.dot(self.motion.facing).signum()
            }
            None => self.errand.facing.filter(|&it| it != self.motion.facing).unwrap_or_default(),
        };
        self.motion.turn_towards(way, step);
    }

    /// Moves the agent for one substep, and not onto the `avoided` areas.
    pub(super) fn move_by(&mut self, velocity: Vec2, avoided: u64, step: &mut AgentStep) {
        self.motion.desired = level(velocity);
        if !step.settings.auto_move {
            return;
        }
        self.motion.velocity = velocity;
        if velocity == Vec2::ZERO {
            return;
        }
        let (start, polygons) = (self.motion.at(), self.corridor.polygons().len());
        let seconds = step.seconds;
        let target = |velocity: Vec2| start + (velocity * seconds).as_dvec2();
        if !self.slide_beside(avoided, target(velocity), step) {
            // A wall has deflected the move, perhaps towards a neighbour.
            let slid =
                ((self.motion.at() - start).as_vec2() / step.seconds).clamp_length_max(velocity.length());
            let share = step.around.safe_share(slid, step.settings);
            if share < 1.0 {
                self.slide_beside(avoided, target(slid * share), step);
            }
            (self.motion.velocity, self.nav.has_strayed) = (slid * share, true);
        }
        let has_left_corridor = self.corridor.polygons().len() > polygons;
        if has_left_corridor {
            self.nav.has_strayed = true;
            self.waypoint.iter_mut().for_each(|waypoint| waypoint.is_outdated = true);
        }
    }

    /// True if neither a wall nor one of the `avoided` areas was in the way.
    #[inline]
    fn slide_beside(&mut self, avoided: u64, target: DVec2, step: &mut AgentStep) -> bool {
        if avoided == 0 || step.query.radius() <= step.query.navmesh().agent_type().radius {
            return step.without(avoided, |query, _| self.slide_to(target, query));
        }
        let (here, point) =
            (self.corridor.position(), Vec3::new(target.x as f32, self.motion.feet.y, target.y as f32));
        let (inset, feet) = (0.01 * step.settings.radius, self.motion.feet);
        let mut reach =
            |point| step.without(avoided, |query, _| query.move_along(here, point)).unwrap_or(here);
        if reach(point).position().xz() == point.xz() {
            return self.slide_to(target, &mut step.query);
        }
        // A point on the border itself could count as on either side.
        let end = reach(point.move_towards(feet, inset));
        let center = step.query.navmesh().polygon(end.polygon()).map_or(feet, |polygon| polygon.center());
        self.slide_to(end.position().move_towards(center, inset).xz().as_dvec2(), &mut step.query);
        false
    }

    /// True if no wall was in the way.
    fn slide_to(&mut self, target: DVec2, query: &mut Query) -> bool {
        let rounded = Vec3::new(target.x as f32, self.motion.feet.y, target.y as f32);
        let before = self.corridor.position();
        let Ok(mut spot) = self.corridor.move_to(query, rounded) else { return false };
        // A corridor rounds a move onto the next polygon, which must not add to the agent's speed.
        let from_feet = |point: Vec3| (point - self.motion.feet).xz().length_squared();
        if from_feet(spot.position()) > from_feet(rounded) {
            spot = query.move_along(before, rounded).unwrap_or(spot);
        }
        if from_feet(spot.position()) > 1.02 * from_feet(rounded) {
            let reach = from_feet(rounded).sqrt();
            let within = self.motion.feet
                + level((spot.position() - self.motion.feet).xz().clamp_length_max(0.9 * reach));
            spot = query.nearest_within(within, Extents { across: reach, ..query.extents() }).unwrap_or(spot);
        }
        let is_clear = spot.position().xz() == rounded.xz();
        self.motion.feet = spot.position();
        self.motion.remainder =
            if is_clear { (target - rounded.xz().as_dvec2()).as_vec2() } else { Vec2::ZERO };
        is_clear
    }

    /// Takes the position to which the game has moved the agent.
    pub fn put(&mut self, feet: Vec3, settings: &AgentSettings, query: &mut Query) {
        self.motion.shifted += (feet - self.motion.feet).xz();
        (self.motion.feet, self.motion.remainder) = (feet, Vec2::ZERO);
        if self.traversal.is_some() {
            return;
        }
        let is_under = |spot: Spot| {
            let offset = spot.position() - feet;
            offset.xz().length() <= 1.5 * settings.radius && offset.y.abs() <= settings.height
        };
        let here = self.corridor.position();
        let can_walk = query.can_stand_at(here) && query.move_along(here, feet).is_ok_and(is_under);
        (self.motion.is_off_mesh, self.nav.is_unchecked) =
            (false, self.nav.is_unchecked || settings.auto_move);
        self.nav.has_strayed = true;
        self.waypoint.iter_mut().for_each(|waypoint| waypoint.is_outdated = true);
        if !(can_walk && self.corridor.move_to(query, feet).is_ok()) {
            match query.nearest(feet) {
                Ok(spot) => self.replan_from(spot),
                Err(_) => self.motion.is_off_mesh = true,
            }
        }
    }

    /// Carries the agent along with its surface, and finds new ground if the old has gone.
    pub(super) fn stay_on_ground(&mut self, step: &mut AgentStep) {
        let (navmesh, spot) = (step.query.navmesh(), self.corridor.position());
        if self.motion.is_off_mesh || !step.query.can_stand_at(spot) {
            return self.find_ground(step);
        }
        let carrier = navmesh.surface_of(spot).map(|surface| surface.pose().rotation);
        if let (Some(now), Some(before)) = (carrier, self.motion.carrier) {
            // Single precision would take a vector path that differs between processors.
            let turn = now.as_dquat() * before.as_dquat().inverse();
            let turned = |way: Vec2| (turn * level(way).as_dvec3()).xz().as_vec2();
            self.motion.facing = turned(self.motion.facing).normalize_or(Vec2::Y);
            self.motion.velocity = turned(self.motion.velocity);
        }
        self.motion.carrier = carrier;
        if carrier.is_some() {
            self.waypoint.iter_mut().for_each(|waypoint| waypoint.is_outdated = true);
            self.steering.walls.forget();
        }
        if step.settings.auto_move {
            self.motion.feet = navmesh.position_of(spot);
        }
    }

    #[cold]
    fn find_ground(&mut self, step: &mut AgentStep) {
        let (settings, old) = (step.settings, self.corridor.position());
        let is_hopeless = self.motion.is_off_mesh && settings.auto_move && !self.nav.is_unchecked;
        let was_carried = step.query.navmesh().surface_of(old).is_some() && settings.auto_move;
        if was_carried {
            self.motion.feet = step.query.navmesh().position_of(old);
        }
        if is_hopeless && !was_carried {
            return;
        }
        let Some(spot) = ground_near(self.motion.feet, old, &mut step.query) else {
            self.motion.is_off_mesh = true;
            (self.motion.velocity, self.motion.desired, self.steering.signals) = Default::default();
            (self.nav.is_at_crossing, self.nav.is_unchecked) = (false, false);
            return;
        };
        self.motion.is_off_mesh = false;
        self.replan_from(spot);
        let distance = self.offset_to(spot.position()).length();
        if settings.auto_move && distance > 0.01 * settings.radius {
            self.traversal = Some(Traversal::escape(distance, settings).into());
        } else if settings.auto_move {
            self.motion.stand_at(spot);
        }
    }

    pub(super) fn notice_area(&mut self, step: &mut AgentStep) {
        let Ok(polygon) = step.query.navmesh().polygon(self.corridor.position().polygon()) else { return };
        let (old, new) = (self.motion.area, polygon.area());
        if old != new {
            self.motion.area = new;
            step.emit(EventKind::AreaLeft(old));
            step.emit(EventKind::AreaEntered(new));
        }
    }
}

/// The nearest ground on the same storey, and on the layer of `old`. If the tile is loaded, an obstacle has
/// taken the ground, so the search goes wide. A missing tile may be back soon, so then it stays near.
fn ground_near(feet: Vec3, old: Spot, query: &mut Query) -> Option<Spot> {
    let (navmesh, usual, layer) = (query.navmesh(), query.extents(), old.layer());
    let has_tile = navmesh.tile_on(layer, navmesh.grid().tile_at(feet.xz().as_dvec2())).is_some();
    let widest = if has_tile { 16.0 } else { 1.0 };
    let tries =
        [(1.0, 0.25), (4.0, 0.5), (1.0, 1.0), (16.0, 1.0)].into_iter().filter(|scale| scale.0 <= widest);
    query.set_layer(Some(layer));
    let mut extents = tries.map(|(across, up)| Extents { across: across * usual.across, up: up * usual.up });
    let found = extents.find_map(|extents| query.nearest_within(feet, extents).ok());
    query.set_layer(None);
    found
}
