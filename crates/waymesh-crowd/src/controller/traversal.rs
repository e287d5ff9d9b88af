//! Traversals, which leave the navmesh: off-mesh links, steps between surfaces, and escapes from under an
//! obstacle.

use glam::{Vec2, Vec3Swizzles};
use waymesh_query::{Crossing, CrossingKind, NavMesh, Query};

use super::{AgentStep, Controller};
use crate::avoid::{Disc, Occupancy, Signals};
use crate::geometry::{direction, level};
use crate::{AgentSettings, Avoidance, EventKind};

/// A straight move that heeds no walls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traversal {
    /// `None` for an escape, which leads to the corridor's position.
    pub crossing: Option<Crossing>,
    /// The seconds that are left.
    pub seconds: f32,
}

impl Traversal {
    pub(super) fn escape(distance: f32, settings: &AgentSettings) -> Self {
        Self { crossing: None, seconds: distance / settings.max_speed.max(settings.radius) }
    }

    pub fn is_handed_over(&self, settings: &AgentSettings) -> bool {
        self.crossing.is_some_and(|crossing| is_handed_over(&crossing, settings))
    }
}

pub(super) fn is_handed_over(crossing: &Crossing, settings: &AgentSettings) -> bool {
    !settings.auto_cross && matches!(crossing.kind, CrossingKind::Link { .. })
}

impl Controller {
    /// `disc` as it would be after the crossing that the agent is making, or is ready to make.
    pub fn landing(&self, disc: &Disc, navmesh: &NavMesh) -> Option<Disc> {
        let (crossing, occupancy) = match self.traversal.as_deref() {
            Some(traversal) => (traversal.crossing?, Occupancy::Reserved { seconds: traversal.seconds }),
            None => (self.corridor.next_crossing()?, Occupancy::Requested),
        };
        let (end, mut priority) = (navmesh.position_of(crossing.end), disc.signals.priority);
        // Agents that get off a surface go before those that get on.
        if occupancy != Occupancy::Requested || matches!(crossing.kind, CrossingKind::Leave { .. }) {
            priority.base = -1;
        }
        let signals = Signals {
            priority,
            lookahead: (end - navmesh.position_of(crossing.start)).xz().normalize_or_zero(),
            jam: if occupancy == Occupancy::Requested { 0.0 } else { 1.0 },
            ..Signals::default()
        };
        Some(Disc { signals, occupancy, velocity: Vec2::ZERO, is_firm: false, ..disc.moved_to(end) })
    }

    /// The crossing that the agent is at, if it can be made now.
    pub fn next_traversal(&self, settings: &AgentSettings, navmesh: &NavMesh) -> Option<Traversal> {
        let crossing = self.corridor.next_crossing().filter(|crossing| navmesh.is_ready(crossing))?;
        let [start, end] = [crossing.start, crossing.end].map(|spot| navmesh.position_of(spot));
        let mut length = self.motion.feet.distance(end);
        // A link that is priced as shorter than it is, such as a teleporter, is that much quicker.
        if let CrossingKind::Link { link, .. } = crossing.kind
            && let Some(cost) = navmesh.link(link).and_then(|link| link.cost)
            && cost < start.distance(end)
        {
            length = cost;
        }
        let is_wanted = self.nav.is_at_crossing && !self.nav.is_stopped && settings.max_speed > 0.0;
        is_wanted.then_some(Traversal { crossing: Some(crossing), seconds: length / settings.max_speed })
    }

    /// Starts `traversal`, and returns the event for it, if any.
    pub fn set_off(&mut self, traversal: Traversal) -> Option<EventKind> {
        self.traversal = Some(traversal.into());
        (self.nav.is_at_crossing, self.nav.rest, self.nav.progress) = Default::default();
        self.nav.request.iter_mut().for_each(|request| request.is_running = false);
        let CrossingKind::Link { link, user_id, .. } = traversal.crossing?.kind else { return None };
        Some(EventKind::LinkEntered { link, user_id })
    }

    pub(super) fn traverse(&mut self, step: &mut AgentStep) {
        let (settings, here) = (step.settings, self.corridor.position());
        let is_held_off = self.is_landing_taken(step);
        let Some(traversal) = self.traversal.as_deref_mut() else { return };
        let end = step.query.navmesh().position_of(traversal.crossing.map_or(here, |crossing| crossing.end));
        let (way, motion) = (end - self.motion.feet, &mut self.motion);
        let is_there = if traversal.is_handed_over(settings) {
            (traversal.seconds, motion.desired, motion.velocity) = Default::default();
            false
        } else if is_held_off {
            (motion.desired, motion.velocity) = Default::default();
            false
        } else if settings.auto_move {
            let share = step.seconds / traversal.seconds.max(step.seconds);
            traversal.seconds -= step.seconds;
            motion.feet += way * share;
            motion.desired = (way * share / step.seconds).clamp_length_max(settings.max_speed);
            // The last substep's move may be short, and the agent should not land any slower for that.
            motion.velocity = if share < 1.0 { motion.desired.xz() } else { motion.velocity };
            share >= 1.0
        } else {
            (traversal.seconds, motion.desired) =
                (0.0, (way / step.seconds).clamp_length_max(settings.max_speed));
            way.xz().length() <= 0.5 * settings.radius && way.y.abs() <= 0.5 * settings.height
        };
        motion.turn_towards(way.xz(), step);
        self.steering.signals = Signals {
            intent: motion.velocity,
            reach: f32::MAX,
            priority: self.steering.signals.priority,
            ..Signals::default()
        };
        if is_there {
            let feet = self.motion.feet;
            self.land(&mut step.query);
            if !settings.auto_move {
                self.put(feet, settings, &mut step.query);
            }
        }
    }

    /// Whether the agent is about to land on another that has not got clear. After half its patience, it lands beside.
    fn is_landing_taken(&mut self, step: &mut AgentStep) -> bool {
        let (settings, disc) = (step.settings, self.disc(step.id, step.settings));
        let Some(landing) = self.landing(&disc, step.query.navmesh()) else { return false };
        let seconds = self.traversal.as_ref().map_or(0.0, |traversal| traversal.seconds);
        let is_near =
            disc.at.distance(landing.at) < (4.0 * settings.radius).into() && disc.shares_storey(&landing);
        if !(is_near || seconds <= step.seconds) || settings.avoidance == Avoidance::None {
            return false;
        }
        let Some(other) = occupant_of(&landing, seconds, step) else { return false };
        let is_staying =
            other.occupancy == Occupancy::Solid && other.velocity.length() < 0.1 * settings.max_speed;
        self.nav.progress.stalled += if is_staying { step.seconds } else { 0.1 * step.seconds };
        if self.nav.progress.stalled > settings.patience / 2.0 {
            self.nav.progress.stalled = 0.4 * settings.patience;
            self.land_beside(&landing, step);
        }
        true
    }

    #[cold]
    fn land_beside(&mut self, landing: &Disc, step: &mut AgentStep) {
        let Some(Traversal { crossing: Some(crossing), seconds }) = self.traversal.as_deref_mut() else {
            return;
        };
        let (end, radius) = (step.query.navmesh().position_of(crossing.end), step.settings.radius);
        let offsets = (1..=4)
            .flat_map(|ring| (0..12).map(move |it| ring as f32 * radius * direction(it as f32 / 12.0)));
        for offset in offsets {
            let Ok(ray) = step.query.raycast(crossing.end, end + level(offset)) else { return };
            if occupant_of(&landing.moved_to(ray.stop.position()), f32::MAX, step).is_none() {
                crossing.end = ray.stop;
                *seconds =
                    seconds.max(self.motion.feet.distance(ray.stop.position()) / step.settings.max_speed);
                return;
            }
        }
    }

    /// Puts the agent at the end of its traversal.
    pub fn land(&mut self, query: &mut Query) {
        let Some(traversal) = self.end_traversal() else { return };
        if let Some(crossing) = traversal.crossing {
            let is_planned =
                self.corridor.next_crossing() == Some(crossing) && query.can_use(crossing.end.polygon());
            if !(is_planned && self.corridor.cross(query).is_ok()) {
                self.replan_from(crossing.end);
            }
        }
        let spot = self.corridor.position();
        self.motion.stand_at(spot);
        self.motion.feet = query.navmesh().position_of(spot);
        self.motion.desired.y = 0.0;
        self.motion.is_off_mesh = !query.can_use(spot.polygon());
        self.steering.walls.forget();
        (self.waypoint, self.nav.is_unchecked) = (None, true);
    }

    pub(super) fn end_traversal(&mut self) -> Option<Box<Traversal>> {
        let traversal = self.traversal.take()?;
        if let Some(CrossingKind::Link { link, user_id, .. }) =
            traversal.crossing.map(|crossing| crossing.kind)
        {
            self.left_link = Some((link, user_id));
        }
        Some(traversal)
    }
}

/// An agent that stands on `landing`, or will land there sooner than in `seconds`.
fn occupant_of(landing: &Disc, seconds: f32, step: &mut AgentStep) -> Option<Disc> {
    step.around.gather(step.grid, landing, 0.99 * landing.radius);
    let is_in_the_way = |other: &&Disc| match other.occupancy {
        Occupancy::Solid => !other.is_aloft,
        Occupancy::Reserved { seconds: theirs } => (theirs, other.number) < (seconds, landing.number),
        Occupancy::Requested => false,
    };
    step.around.close(step.grid).map(|near| near.1).find(is_in_the_way).copied()
}
