//! Path following and arrival (Reynolds, 1999): the velocity that an agent would prefer if it were alone.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::CrossingKind;

use super::traversal::is_handed_over;
use super::{AgentOrder, AgentStep, Aim, Controller};
use crate::AgentSettings;
use crate::geometry::level;

/// For how many seconds a far corner is trusted.
const WAYPOINT_LIFE: f32 = 0.5;
/// The share of its acceleration with which an agent plans to brake. The rest is left for steering.
const BRAKING: f32 = 0.7;
/// For how many seconds an agent that was in a pile must be left alone before that is its place.
const PEACE: f32 = 2.0;
/// The share of its speed at which an agent heads back to its place while it makes way for one that is passing.
const YIELDING: f32 = 0.6;

/// The next corner, kept for a few steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    #[serde(with = "crate::save::plain")]
    pub corner: Vec3,
    /// The unit direction to the corner from where the agent was when it chose it.
    #[serde(with = "crate::save::plain")]
    approach: Vec2,
    /// The unit direction of the path after the corner, or zero if the leg ends there.
    #[serde(with = "crate::save::plain")]
    onward: Vec2,
    /// How much of the leg comes after the corner, if that is little enough to matter.
    pub beyond: Option<f32>,
    /// Seconds until the corridor is looked over for a shortcut.
    pub(super) expires: f32,
    pub is_outdated: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Course {
    /// The unit direction in which to walk.
    pub heading: Vec2,
    /// The unit direction to a point some strides along the path, past the next corner if that is near.
    pub lookahead: Vec2,
    pub speed: f32,
    /// The distance left before the agent stops. It is infinite if that is far.
    pub left: f32,
    /// For how many seconds it holds, with no corner or end to brake for.
    pub steady: f32,
}

impl Controller {
    /// `None` if the agent prefers to stand still.
    pub(super) fn course(&mut self, step: &mut AgentStep) -> Option<Course> {
        self.nav.is_at_crossing = false;
        let mut course = match self.nav.order {
            _ if self.nav.is_stopped || self.nav.progress.stands_back(step.seconds) => return None,
            AgentOrder::Drive(velocity) => {
                // A driven agent has no use for the way back to where it was.
                if self.corridor.polygons().len() > 8 {
                    self.drop_path();
                }
                let (heading, speed) =
                    (velocity.try_normalize()?, velocity.length().min(step.settings.max_speed));
                Course { heading, lookahead: heading, speed, left: f32::INFINITY, steady: 0.0 }
            }
            AgentOrder::None if !self.nav.has_path => return self.come_to_rest(),
            _ => self.follow_path(step)?,
        };
        course.speed = course
            .speed
            .min(step.settings.top_speed_on(self.motion.area))
            .min(self.nav.pace.unwrap_or(f32::MAX));
        let priority = self.steering.signals.priority;
        if self.nav.is_done && priority.depth > 0 && priority.platoon.is_en_route() {
            course.speed *= YIELDING;
        }
        let share = turning_share(self.motion.facing.dot(course.heading), step.settings);
        let is_changing = share < 1.0 || !step.settings.area_speeds.is_empty();
        (course.speed, course.steady) = (share * course.speed, if is_changing { 0.0 } else { course.steady });
        Some(course)
    }

    /// The position at which an agent with no order stops becomes its place.
    fn come_to_rest(&mut self) -> Option<Course> {
        if self.motion.desired == Vec3::ZERO && (!self.nav.was_piled || self.nav.calm > PEACE) {
            self.nav.was_piled = false;
            self.drop_path();
            (self.goal, self.errand.destination) = (self.corridor.position(), self.corridor.position());
            self.nav.aim = Aim::Destination;
            (self.nav.has_path, self.nav.rest, self.nav.is_done) = (true, Some(0.0), true);
        }
        None
    }

    fn follow_path(&mut self, step: &mut AgentStep) -> Option<Course> {
        let (settings, navmesh) = (step.settings, step.query.navmesh());
        if self.nav.rest.is_some() {
            self.check_path(&step.query);
        }
        let waits_for = |kind| matches!(kind, CrossingKind::Board { .. } | CrossingKind::Leave { .. });
        let is_early =
            self.corridor.next_crossing().is_some_and(|it| waits_for(it.kind) && !navmesh.is_ready(&it));
        if std::mem::replace(&mut self.nav.is_early, is_early) && !is_early {
            self.nav.rest = None;
        }
        if self.stays_at_rest(step) {
            return None;
        }
        let waypoint = self.update_waypoint(step)?;
        let (heading, distance) = self.offset_to(waypoint.corner).normalize_and_length();
        let heading = if distance > 0.0 { heading } else { self.motion.facing };
        let left = waypoint
            .beyond
            .map_or(f32::INFINITY, |beyond| distance + beyond - self.stopping_distance(settings));
        let deceleration = BRAKING * settings.max_acceleration;
        let mut room = left.max(0.0);
        if let Some(crossing) = self.corridor.next_crossing().filter(|_| !is_early) {
            let is_by_hand = is_handed_over(&crossing, settings);
            let reach = if is_by_hand { 0.3 } else { 1.0 } * settings.radius;
            self.nav.is_at_crossing = left <= reach.max(1.5 * step.seconds * self.motion.velocity.length());
            // The agent approaches a crossing at full speed, and brakes only if it is then kept waiting.
            room = if is_by_hand || self.nav.is_at_crossing { room } else { f32::INFINITY };
        }
        let at_corner = corner_speed(heading.dot(waypoint.onward), waypoint, settings);
        let cornering = at_corner * at_corner + 2.0 * deceleration * distance;
        let squared = settings.max_speed * settings.max_speed;
        let spare = (cornering.min(2.0 * deceleration * left) - squared) / (2.0 * deceleration);
        let steady = spare.min(distance - settings.radius) / settings.max_speed;
        let speed =
            cornering.min(2.0 * deceleration * room).sqrt().min(room / step.seconds).min(settings.max_speed);
        let past = (8.0 * settings.radius - distance).max(0.0);
        let lookahead = (heading * distance + waypoint.onward * past).normalize_or(heading);
        Some(Course {
            lookahead,
            heading: swung_wide(heading, distance, waypoint.onward, settings),
            speed,
            left,
            steady,
        })
    }

    fn stopping_distance(&self, settings: &AgentSettings) -> f32 {
        let is_last_leg = self.nav.has_path && self.corridor.next_crossing().is_none();
        if is_last_leg && self.nav.aim == Aim::Destination { self.standoff(settings) } else { 0.0 }
    }

    fn update_waypoint(&mut self, step: &mut AgentStep) -> Option<Waypoint> {
        let near = 0.25 * step.settings.radius + step.seconds * self.motion.velocity.length();
        let expires = self.waypoint.map(|waypoint| waypoint.expires - step.seconds);
        let is_good = |waypoint: &Waypoint| {
            let offset = self.offset_to(waypoint.corner);
            let sees_round = (offset.perp_dot(waypoint.onward) > 0.0)
                != (waypoint.approach.perp_dot(waypoint.onward) > 0.0);
            let is_near = waypoint.onward != Vec2::ZERO
                && (sees_round
                    || offset.dot(waypoint.approach) < 0.0
                    || offset.length_squared() < near * near);
            !(self.nav.has_path && (waypoint.is_outdated || is_near))
                && (waypoint.expires > step.seconds || self.can_renew(waypoint, step))
        };
        let mut waypoint = self.waypoint.filter(is_good);
        if waypoint.is_none() {
            self.check_path(&step.query);
            let is_due = expires.is_some_and(|expires| expires <= 0.0);
            if is_due && self.nav.has_path && self.nav.is_reroute {
                self.shorten_reroute(step);
            } else if is_due && self.nav.has_path && std::mem::take(&mut self.nav.has_strayed) {
                _ = self.corridor.shorten(&mut step.query);
            }
            waypoint = if self.nav.has_path { self.next_corner(step) } else { self.head_for_goal(step) };
            if waypoint.is_some_and(|it| self.has_missed_a_border(it, step)) {
                self.ask_for_path();
            }
        }
        // Agents that set out together must not all look again in one step.
        let first = WAYPOINT_LIFE * (1.0 - (step.id.number % 16) as f32 / 20.0);
        let expires = expires.map_or(first, |expires| if expires > 0.0 { expires } else { WAYPOINT_LIFE });
        self.waypoint = waypoint.map(|waypoint| Waypoint { expires, ..waypoint });
        self.waypoint
    }

    /// Whether the agent has come onto other ground beside where its path did, and would go back for that.
    fn has_missed_a_border(&self, waypoint: Waypoint, step: &AgentStep) -> bool {
        let area_of = |id| step.query.navmesh().polygon(id).map(|polygon| polygon.area());
        waypoint.approach.dot(self.motion.velocity) < 0.0
            && step.now > self.nav.planned_at + f64::from(WAYPOINT_LIFE) / 4.0
            && self.corridor.polygons().take(4).any(|id| area_of(id) != Ok(self.motion.area))
    }

    /// A reroute goes by way of a point that it need not, so it cuts each corner that leads through no obstruction.
    fn shorten_reroute(&mut self, step: &mut AgentStep) {
        const MOST_CUTS: usize = 4;
        for _ in 0..MOST_CUTS {
            let Ok(&[_, next]) = self.corridor.corners_to_its_end(&mut step.query, 2) else { return };
            let is_clear =
                !self.errand.obstructions.iter().any(|it| it.is_on(&[self.motion.feet, next], step.settings));
            if !(is_clear && self.corridor.shorten(&mut step.query) == Ok(true)) {
                return;
            }
        }
    }

    /// An expired waypoint is as good as new if nothing has come between the agent and its corner.
    fn can_renew(&self, waypoint: &Waypoint, step: &AgentStep) -> bool {
        let is_undisturbed =
            self.nav.has_path && !(self.nav.is_unchecked || self.nav.has_strayed || self.nav.is_reroute);
        is_undisturbed
            && self.is_on_line_to(waypoint, step.settings)
            && waypoint.beyond.is_none()
            && !self.is_near_end(step)
    }

    /// Whether the agent still comes to the corner from about the direction that it did.
    pub(super) fn is_on_line_to(&self, waypoint: &Waypoint, settings: &AgentSettings) -> bool {
        let offset = self.offset_to(waypoint.corner);
        offset.perp_dot(waypoint.approach).abs() < settings.radius.max(0.1 * offset.dot(waypoint.approach))
    }

    /// Whether the agent may have to brake for the end of its leg before a new waypoint expires.
    fn is_near_end(&self, step: &AgentStep) -> bool {
        let (settings, end) = (step.settings, step.query.navmesh().position_of(self.leg_end()));
        let speed = self.motion.velocity.length() + settings.max_acceleration * WAYPOINT_LIFE;
        let braking = speed * (speed / (2.0 * BRAKING * settings.max_acceleration) + WAYPOINT_LIFE);
        self.offset_to(end).length() < self.stopping_distance(settings) + braking + settings.radius
    }

    fn next_corner(&mut self, step: &mut AgentStep) -> Option<Waypoint> {
        /// More corners than this within a stopping distance make an agent stop nearer than it need.
        const MOST: usize = 32;
        let (end, is_near) = (step.query.navmesh().position_of(self.leg_end()), self.is_near_end(step));
        let corners =
            self.corridor.corners_to_its_end(&mut step.query, if is_near { MOST } else { 2 }).ok()?;
        let legs = corners.windows(2).map(|leg| (leg[1] - leg[0]).xz());
        let (corner, onward) =
            (*corners.first()?, legs.clone().find_map(Vec2::try_normalize).unwrap_or_default());
        Some(Waypoint {
            corner,
            approach: self.offset_to(corner).normalize_or_zero(),
            onward,
            beyond: (corners.last() == Some(&end)).then(|| legs.map(Vec2::length).sum()),
            ..Waypoint::default()
        })
    }

    /// An agent that waits for a path walks straight at its goal, as far as the ground is open and of one area.
    fn head_for_goal(&mut self, step: &mut AgentStep) -> Option<Waypoint> {
        let (navmesh, here) = (step.query.navmesh(), self.corridor.position());
        let is_waiting = self.nav.request.is_some_and(|request| !request.is_running);
        let (way, reach) = (self.offset_to(navmesh.position_of(self.goal)), step.settings.max_speed);
        // Agents that are sent off together start over a few substeps, to spread the cost.
        let substep = (step.now / f64::from(step.seconds)).round() as u64;
        let is_due = self.waypoint.is_some()
            || self.motion.velocity != Vec2::ZERO
            || substep.wrapping_add(step.id.number.into()).is_multiple_of(5);
        if !is_waiting || !is_due || way.length() < 2.0 * reach + step.settings.stopping_distance {
            return None;
        }
        let corner =
            step.query.move_along(here, self.motion.feet + level(way.clamp_length_max(reach))).ok()?;
        let is_alike = |&id| navmesh.polygon(id).is_ok_and(|polygon| polygon.area() == self.motion.area);
        let waypoint = Waypoint { corner: corner.position(), beyond: Some(0.0), ..Waypoint::default() };
        step.query.crossed().iter().all(is_alike).then_some(waypoint)
    }
}

/// How fast the agent can take a corner, where `cosine` is of the angle that it turns by.
fn corner_speed(cosine: f32, waypoint: Waypoint, settings: &AgentSettings) -> f32 {
    if waypoint.onward == Vec2::ZERO {
        return settings.max_speed;
    }
    // The agent may swing out by about its radius.
    (settings.max_acceleration * settings.radius / (1.0 - cosine).max(1e-6)).sqrt().min(settings.max_speed)
}

/// Heads a little outside a corner, so that the turn starts before it and has room.
fn swung_wide(heading: Vec2, distance: f32, onward: Vec2, settings: &AgentSettings) -> Vec2 {
    let sharpness = (3.0 * heading.perp_dot(onward)).clamp(-1.0, 1.0);
    let sharpness = if heading.dot(onward) < 0.0 { sharpness.signum() } else { sharpness };
    let sine = sharpness * (0.5 * settings.radius / distance).min(0.3);
    heading * (1.0 - sine * sine).sqrt() - heading.perp() * sine
}

/// The share of its speed that an agent keeps while it turns to face its heading.
fn turning_share(cosine: f32, settings: &AgentSettings) -> f32 {
    /// A turn that takes this many seconds is made on the spot.
    const LONG: f32 = 0.6;
    let degrees = 90.0 * (1.0 - cosine);
    (1.5 - 1.5 * degrees / settings.turn_rate / LONG).clamp(0.0, 1.0)
}
