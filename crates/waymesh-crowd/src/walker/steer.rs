//! How an agent would walk if it were alone.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::CrossingKind;

use super::passage::is_handed_over;
use super::{Order, Turn, Walker};
use crate::AgentSettings;
use crate::agent::level;

/// For how many seconds a far corner is trusted.
const SHELF_LIFE: f32 = 0.5;
/// The share of its acceleration with which an agent plans to brake. The rest is left for steering.
const BRAKING: f32 = 0.7;

/// The next corner, kept for a few steps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Aim {
    #[serde(with = "crate::save::plain")]
    pub corner: Vec3,
    /// The way to it from where the agent was then, of length 1.
    #[serde(with = "crate::save::plain")]
    approach: Vec2,
    /// The way on from there, of length 1, unless the leg ends there.
    #[serde(with = "crate::save::plain")]
    onward: Vec2,
    /// How much of the leg comes after the corner, if that is little enough to matter.
    pub beyond: Option<f32>,
    /// Seconds until the corridor is looked over for a shortcut.
    expires: f32,
    is_outdated: bool,
}

impl Aim {
    pub(super) fn outdate(&mut self) {
        self.is_outdated = true;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    /// Of length 1.
    pub heading: Vec2,
    /// The way to a point some strides along its path, past the next corner if that is near.
    pub bearing: Vec2,
    pub speed: f32,
    /// How far it has to go before it stops. This is infinite if that is far.
    pub left: f32,
}

impl Walker {
    /// `None` if it has no wish to move.
    pub(super) fn course(&mut self, turn: &mut Turn) -> Option<Course> {
        self.trip.is_at_crossing = false;
        let mut course = match self.trip.order {
            _ if self.trip.is_stopped || self.trip.progress.stands_back(turn.seconds) => return None,
            Order::Drive(velocity) => {
                self.drop_tail();
                let (heading, speed) =
                    (velocity.try_normalize()?, velocity.length().min(turn.settings.max_speed));
                Course { heading, bearing: heading, speed, left: f32::INFINITY }
            }
            Order::None if !self.trip.has_path => return self.come_to_rest(),
            _ => self.follow_path(turn)?,
        };
        course.speed *= turning_share(self.motion.facing.dot(course.heading), turn.settings);
        Some(course)
    }

    /// An agent with no path has no use for the way back to where it was.
    fn drop_tail(&mut self) {
        if self.corridor.polygons().len() > 8 {
            self.start_from(self.corridor.position());
        }
    }

    /// Once it has stopped, that is its place.
    fn come_to_rest(&mut self) -> Option<Course> {
        if self.motion.desired == Vec3::ZERO {
            self.drop_path();
            self.goal = self.corridor.position();
            (self.trip.has_path, self.trip.rest, self.trip.is_done) = (true, Some(0.0), true);
        }
        None
    }

    fn follow_path(&mut self, turn: &mut Turn) -> Option<Course> {
        let (settings, navmesh) = (turn.settings, turn.query.navmesh());
        if self.trip.rest.is_some() {
            self.check_path(&turn.query);
        }
        let waits_for = |kind| matches!(kind, CrossingKind::Board { .. } | CrossingKind::Leave { .. });
        let is_early =
            self.corridor.next_crossing().is_some_and(|it| waits_for(it.kind) && !navmesh.is_ready(&it));
        if std::mem::replace(&mut self.trip.is_early, is_early) && !is_early {
            self.trip.rest = None;
        }
        if self.stays_at_rest(turn) {
            return None;
        }
        let aim = self.take_aim(turn)?;
        let (heading, distance) = self.offset_to(aim.corner).normalize_and_length();
        let heading = if distance > 0.0 { heading } else { self.motion.facing };
        let left =
            aim.beyond.map_or(f32::INFINITY, |beyond| distance + beyond - self.stopping_distance(settings));
        let deceleration = BRAKING * settings.max_acceleration;
        let mut room = left.max(0.0);
        if let Some(crossing) = self.corridor.next_crossing().filter(|_| !is_early) {
            let is_by_hand = is_handed_over(&crossing, settings);
            let reach = if is_by_hand { 0.3 } else { 1.0 } * settings.radius;
            self.trip.is_at_crossing = left <= reach.max(1.5 * turn.seconds * self.motion.velocity.length());
            // It runs at a crossing, and brakes only if it is then kept waiting.
            room = if is_by_hand || self.trip.is_at_crossing { room } else { f32::INFINITY };
        }
        let cornering =
            corner_speed(heading.dot(aim.onward), aim, settings).powi(2) + 2.0 * deceleration * distance;
        let speed =
            cornering.min(2.0 * deceleration * room).sqrt().min(room / turn.seconds).min(settings.max_speed);
        let past = (8.0 * settings.radius - distance).max(0.0);
        let bearing = (heading * distance + aim.onward * past).normalize_or(heading);
        Some(Course { bearing, heading: swung_wide(heading, distance, aim.onward, settings), speed, left })
    }

    fn stopping_distance(&self, settings: &AgentSettings) -> f32 {
        let is_last_leg = self.trip.has_path && self.corridor.next_crossing().is_none();
        let stops_short = is_last_leg && self.trip.order != Order::None && !self.trip.is_cut_off;
        if stops_short { settings.stopping_distance + self.trip.berth } else { 0.0 }
    }

    fn take_aim(&mut self, turn: &mut Turn) -> Option<Aim> {
        let near = 0.25 * turn.settings.radius + turn.seconds * self.motion.velocity.length();
        let expires = self.aim.map(|aim| aim.expires - turn.seconds);
        let is_good = |aim: &Aim| {
            let offset = self.offset_to(aim.corner);
            let sees_round = (offset.perp_dot(aim.onward) > 0.0) != (aim.approach.perp_dot(aim.onward) > 0.0);
            let is_near = aim.onward != Vec2::ZERO && (sees_round || offset.length_squared() < near * near);
            !(self.trip.has_path && (aim.is_outdated || is_near))
                && (aim.expires > turn.seconds || self.can_renew(aim, turn))
        };
        let mut aim = self.aim.filter(is_good);
        if aim.is_none() {
            self.check_path(&turn.query);
            let is_due = expires.is_some_and(|expires| expires <= 0.0);
            if is_due
                && self.trip.has_path
                && std::mem::take(&mut self.trip.has_strayed)
                && !self.trip.is_detour
            {
                _ = self.corridor.shorten(&mut turn.query);
            }
            aim = if self.trip.has_path { self.next_corner(turn) } else { self.feel_the_way(turn) };
        }
        // Agents that set out together must not all look again in one step.
        let first = SHELF_LIFE * (1.0 - (turn.id.number % 16) as f32 / 20.0);
        let expires = expires.map_or(first, |expires| if expires > 0.0 { expires } else { SHELF_LIFE });
        self.aim = aim.map(|aim| Aim { expires, ..aim });
        self.aim
    }

    /// An aim that has expired is as good as new if nothing has come between the agent and its corner.
    fn can_renew(&self, aim: &Aim, turn: &Turn) -> bool {
        let is_undisturbed = self.trip.has_path && !self.trip.is_unchecked && !self.trip.has_strayed;
        let is_on_line = self.offset_to(aim.corner).perp_dot(aim.approach).abs() < turn.settings.radius;
        is_undisturbed && is_on_line && aim.beyond.is_none() && !self.is_near_end(turn)
    }

    /// Whether it may have to brake for the end of its leg before a new aim expires.
    fn is_near_end(&self, turn: &Turn) -> bool {
        let (settings, end) = (turn.settings, turn.query.navmesh().position_of(self.leg_end()));
        let speed = self.motion.velocity.length() + settings.max_acceleration * SHELF_LIFE;
        let braking = speed * (speed / (2.0 * BRAKING * settings.max_acceleration) + SHELF_LIFE);
        self.offset_to(end).length() < self.stopping_distance(settings) + braking + settings.radius
    }

    fn next_corner(&mut self, turn: &mut Turn) -> Option<Aim> {
        /// More corners than this within a stopping distance make an agent stop nearer than it need.
        const MOST: usize = 32;
        let (end, is_near) = (turn.query.navmesh().position_of(self.leg_end()), self.is_near_end(turn));
        let corners = self.corridor.corners(&mut turn.query, if is_near { MOST } else { 2 }).ok()?;
        let legs = corners.windows(2).map(|leg| (leg[1] - leg[0]).xz());
        let (corner, onward) =
            (*corners.first()?, legs.clone().find_map(Vec2::try_normalize).unwrap_or_default());
        Some(Aim {
            corner,
            approach: self.offset_to(corner).normalize_or_zero(),
            onward,
            beyond: (corners.last() == Some(&end)).then(|| legs.map(Vec2::length).sum()),
            expires: 0.0,
            is_outdated: false,
        })
    }

    /// While it waits for a path it walks towards its goal, as far as the ground is open and no dearer.
    fn feel_the_way(&mut self, turn: &mut Turn) -> Option<Aim> {
        let (navmesh, here) = (turn.query.navmesh(), self.corridor.position());
        let is_waiting = self.trip.request.is_some_and(|request| !request.is_running);
        let (way, reach) = (self.offset_to(navmesh.position_of(self.goal)), turn.settings.max_speed);
        // Agents that are sent off together start over a few substeps, or that one would be slow.
        let substep = (turn.now / f64::from(turn.seconds)).round() as u64;
        let is_due = self.aim.is_some()
            || self.motion.velocity != Vec2::ZERO
            || substep.wrapping_add(turn.id.number.into()).is_multiple_of(3);
        if !is_waiting || !is_due || way.length() < 2.0 * reach + turn.settings.stopping_distance {
            return None;
        }
        let corner =
            turn.query.move_along(here, self.motion.feet + level(way.clamp_length_max(reach))).ok()?;
        let is_alike = |&id| navmesh.polygon(id).is_ok_and(|polygon| polygon.area() == self.motion.area);
        let aim = Aim {
            corner: corner.position(),
            onward: Vec2::ZERO,
            approach: Vec2::ZERO,
            beyond: Some(0.0),
            expires: 0.0,
            is_outdated: false,
        };
        turn.query.crossed().iter().all(is_alike).then_some(aim)
    }
}

/// How fast it can take a corner, where `cosine` is of the angle that it turns by.
fn corner_speed(cosine: f32, aim: Aim, settings: &AgentSettings) -> f32 {
    if aim.onward == Vec2::ZERO {
        return settings.max_speed;
    }
    // It may swing out by about its radius.
    (settings.max_acceleration * settings.radius / (1.0 - cosine).max(1e-6)).sqrt().min(settings.max_speed)
}

/// Heads a little outside a corner, so that the turn starts before it and has room.
fn swung_wide(heading: Vec2, distance: f32, onward: Vec2, settings: &AgentSettings) -> Vec2 {
    let sharpness = (3.0 * heading.perp_dot(onward)).clamp(-1.0, 1.0);
    let sharpness = if heading.dot(onward) < 0.0 { sharpness.signum() } else { sharpness };
    let sine = sharpness * (0.5 * settings.radius / distance).min(0.3);
    heading * (1.0 - sine * sine).sqrt() - heading.perp() * sine
}

/// The share of its speed that it keeps while it has yet to face its way.
fn turning_share(cosine: f32, settings: &AgentSettings) -> f32 {
    /// A turn that takes this many seconds is made on the spot.
    const LONG: f32 = 0.6;
    let degrees = 90.0 * (1.0 - cosine);
    (1.5 - 1.5 * degrees / settings.turn_rate / LONG).clamp(0.0, 1.0)
}
