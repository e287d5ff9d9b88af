//! Leaving the ground: links, steps between surfaces, and getting out from under an obstacle.

use glam::{Vec2, Vec3Swizzles};
use waymesh_query::{Crossing, CrossingKind, NavMesh, Query};

use super::{Turn, Walker};
use crate::avoid::{Body, Presence, Stance};
use crate::{AgentSettings, Avoidance, EventKind};

/// A straight move that heeds no walls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passage {
    /// With none, the move is to the corridor's position.
    pub crossing: Option<Crossing>,
    /// How long it has to go.
    pub seconds: f32,
}

impl Passage {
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

impl Walker {
    /// `body` as it would be after the crossing that the agent is making, or is ready to make.
    pub fn landing(&self, body: &Body, navmesh: &NavMesh) -> Option<Body> {
        let (crossing, presence) = match self.passage.as_deref() {
            Some(passage) => (passage.crossing?, Presence::Booked { seconds: passage.seconds }),
            None => (self.corridor.next_crossing()?, Presence::Wanted),
        };
        let (end, mut claim) = (navmesh.position_of(crossing.end), body.stance.claim);
        // Those who get off a surface go before those who get on.
        if presence != Presence::Wanted || matches!(crossing.kind, CrossingKind::Leave { .. }) {
            claim.priority = -1;
        }
        let stance = Stance {
            claim,
            bearing: (end - navmesh.position_of(crossing.start)).xz().normalize_or_zero(),
            strain: if presence == Presence::Wanted { 0.0 } else { 1.0 },
            ..Stance::default()
        };
        Some(Body { stance, presence, velocity: Vec2::ZERO, is_firm: false, ..body.moved_to(end) })
    }

    /// The crossing that it is at, if that can be made now.
    pub fn next_passage(&self, settings: &AgentSettings, navmesh: &NavMesh) -> Option<Passage> {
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
        let is_wanted = self.trip.is_at_crossing && !self.trip.is_stopped && settings.max_speed > 0.0;
        is_wanted.then_some(Passage { crossing: Some(crossing), seconds: length / settings.max_speed })
    }

    /// Gives what there is to tell.
    pub fn set_off(&mut self, passage: Passage) -> Option<EventKind> {
        self.passage = Some(passage.into());
        (self.trip.is_at_crossing, self.trip.rest, self.trip.progress) = Default::default();
        self.trip.request.iter_mut().for_each(|request| request.is_running = false);
        let CrossingKind::Link { link, user_id, .. } = passage.crossing?.kind else { return None };
        Some(EventKind::LinkEntered { link, user_id })
    }

    pub(super) fn pass(&mut self, turn: &mut Turn) {
        let (settings, here) = (turn.settings, self.corridor.position());
        let is_held_off = self.is_landing_taken(turn);
        let Some(passage) = self.passage.as_deref_mut() else { return };
        let end = turn.query.navmesh().position_of(passage.crossing.map_or(here, |crossing| crossing.end));
        let (way, motion) = (end - self.motion.feet, &mut self.motion);
        let is_there = if passage.is_handed_over(settings) {
            (passage.seconds, motion.desired, motion.velocity) = Default::default();
            false
        } else if is_held_off {
            (motion.desired, motion.velocity) = Default::default();
            false
        } else if settings.auto_move {
            let share = turn.seconds / passage.seconds.max(turn.seconds);
            passage.seconds -= turn.seconds;
            motion.feet += way * share;
            motion.desired = (way * share / turn.seconds).clamp_length_max(settings.max_speed);
            // The last part may be short, and it should not land any slower for that.
            motion.velocity = if share < 1.0 { motion.desired.xz() } else { motion.velocity };
            share >= 1.0
        } else {
            (passage.seconds, motion.desired) =
                (0.0, (way / turn.seconds).clamp_length_max(settings.max_speed));
            way.xz().length() <= 0.5 * settings.radius && way.y.abs() <= 0.5 * settings.height
        };
        motion.face(way.xz().try_normalize(), turn);
        self.manner.stance =
            Stance { intent: motion.velocity, claim: self.manner.stance.claim, ..Stance::default() };
        if is_there {
            let feet = self.motion.feet;
            self.land(&mut turn.query);
            if !settings.auto_move {
                self.put(feet, settings, &mut turn.query);
            }
        }
    }

    /// Whether it is about to land on someone who has not yet got clear. It does not wait long for that.
    fn is_landing_taken(&mut self, turn: &mut Turn) -> bool {
        let (settings, body) = (turn.settings, self.body(turn.id, turn.settings));
        let Some(landing) = self.landing(&body, turn.query.navmesh()) else { return false };
        let is_near =
            body.at.distance(landing.at) < (4.0 * settings.radius).into() && body.shares_storey(&landing);
        if !is_near
            || self.trip.progress.held > settings.patience / 2.0
            || settings.avoidance == Avoidance::None
        {
            return false;
        }
        turn.around.gather(turn.grid, &landing, 0.98 * settings.radius);
        let ours = (self.passage.as_ref().map_or(0.0, |passage| passage.seconds), body.number);
        let is_in_the_way = |other: &&Body| match other.presence {
            Presence::Solid => !other.is_firm,
            Presence::Booked { seconds } => (seconds, other.number) < ours,
            Presence::Wanted => false,
        };
        let Some(other) = turn.around.close(turn.grid).map(|near| near.1).find(is_in_the_way) else {
            return false;
        };
        let is_staying =
            other.presence == Presence::Solid && other.velocity.length() < 0.1 * settings.max_speed;
        self.trip.progress.held += if is_staying { turn.seconds } else { 0.1 * turn.seconds };
        true
    }

    /// Puts it at the end of its passage.
    pub fn land(&mut self, query: &mut Query) {
        let Some(crossing) = self.leave_passage().map(|passage| passage.crossing) else { return };
        if let Some(crossing) = crossing {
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
        self.manner.walls.forget();
        (self.aim, self.trip.is_unchecked) = (None, true);
    }

    pub(super) fn leave_passage(&mut self) -> Option<Box<Passage>> {
        let passage = self.passage.take()?;
        if let Some(CrossingKind::Link { link, user_id, .. }) = passage.crossing.map(|crossing| crossing.kind)
        {
            self.left_link = Some((link, user_id));
        }
        Some(passage)
    }

    pub(super) fn tell_of_link(&mut self, turn: &mut Turn) {
        if let Some((link, user_id)) = self.left_link.take() {
            turn.tell(EventKind::LinkLeft { link, user_id });
        }
    }
}
