//! Applies the steering rules in order, and keeps their state from one substep to the next.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Deadline, IdleRank, PARALLEL, Perturbation, Platoon, Priority, Signals, SteeringInput, Surroundings,
    WallCache, WallFollowing, keep_right,
};

/// For how many seconds a platoon keeps the deadline of an agent that has left it. Each change of direction at a
/// door wastes time, but the other side must get its turn.
const PLATOON_LIFE: f32 = 15.0;
/// About how many seconds pass between two searches for far neighbours: for an agent that is hindered, one that
/// is not, and one whose last search found none to heed.
const LOOK_INTERVALS: [f32; 3] = [0.12, 0.2, 0.3];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SteeringState {
    pub signals: Signals,
    pub walls: WallCache,
    following: WallFollowing,
    /// The turn and scale, as a complex number, that the last far search gave the preferred velocity.
    #[serde(with = "crate::save::plain")]
    bend: Option<Vec2>,
    /// Seconds since the last search for far neighbours. It is 0 in a substep that has one.
    since_look: f32,
    /// Whether that search found none to heed.
    is_quiet: bool,
    /// Whether the agent was free to cruise when it last steered.
    pub is_flowing: bool,
    perturbation: Perturbation,
}

impl SteeringState {
    /// How far to search for neighbours in this substep. Between far searches, only those that may soon touch
    /// count.
    pub fn sight(&mut self, input: &SteeringInput) -> f32 {
        let is_due = self.is_due_to_look(input.disc.number, input.seconds);
        self.since_look += input.seconds;
        if is_due || self.following.side != 0.0 || input.stalled > 1.0 {
            self.since_look = 0.0;
            return input.settings.sight();
        }
        // An agent at rest needs notice to get out of the way.
        if input.heading == Vec2::ZERO { input.settings.sight() } else { 2.5 * input.disc.radius }
    }

    #[inline]
    pub fn is_due_to_look(&self, number: u32, seconds: f32) -> bool {
        // Agents that were made together must not all look in one step.
        let ease = usize::from(self.is_flowing) * (1 + usize::from(self.is_quiet));
        self.since_look + seconds >= LOOK_INTERVALS[ease] * (0.7 + 0.1 * (number % 7) as f32)
    }

    /// Lets a substep pass without steering.
    #[inline]
    pub fn skip(&mut self, seconds: f32) {
        self.since_look += seconds;
        self.signals.keep_right = (self.signals.keep_right - seconds).max(0.0);
    }

    /// Whether nobody pushes the agent, holds it up or stands in its way.
    pub fn is_unhindered(&self) -> bool {
        let Signals { jam, spreading, priority, .. } = self.signals;
        jam == 0.0 && spreading == 0.0 && priority.depth == 0 && self.following.side == 0.0
    }

    /// Whether the agent can steer as if it were alone.
    pub fn has_none_to_heed(&mut self, around: &Surroundings, input: &SteeringInput) -> bool {
        if !self.is_looking_far() {
            return around.neighbours.is_empty();
        }
        self.is_quiet = around.neighbours.is_empty()
            || around.are_all_harmless(input) && keep_right::duration(around, input) == 0.0;
        self.is_quiet
    }

    pub fn is_looking_far(&self) -> bool {
        self.since_look == 0.0
    }

    /// The velocity that the agent wants when it has no neighbours.
    pub fn steer_alone(&mut self, input: &SteeringInput) -> Vec2 {
        if self.is_looking_far() {
            (self.following, self.bend, self.perturbation, self.signals.keep_right) = Default::default();
        }
        let (wanted, keep_right) = (self.bent(input.preferred), self.signals.keep_right);
        self.signals = Signals { keep_right, ..input.signals(wanted, input.own_platoon()) };
        wanted
    }

    /// The velocity that the agent wants among its neighbours. Each rule takes the result of the one before.
    pub fn steer(&mut self, around: &mut Surroundings, input: &SteeringInput) -> Vec2 {
        if let Some((wanted, spreading)) = around.way_out_of_pile(input) {
            let own = input.signals(wanted, input.own_platoon());
            let priority = Priority { base: -1, ..own.priority };
            self.signals = Signals { priority, reach: 2.0 * input.disc.radius, spreading, ..own };
            return wanted;
        }
        let (preferred, keep_right) = (input.preferred, keep_right::duration(around, input));
        if input.distance_left < 2.0 * input.disc.radius {
            self.bend = None;
        } else if self.is_looking_far() && preferred != Vec2::ZERO {
            let heading = around.go_round(input, &mut self.following);
            let heading = keep_right::veered(heading, keep_right, input);
            let chosen = around.sample_velocity(input, heading * preferred.length());
            let bend =
                Vec2::new(preferred.dot(chosen), preferred.perp_dot(chosen)) / preferred.length_squared();
            self.bend = Some(bend).filter(|bend| bend.is_finite() && !bend.abs_diff_eq(Vec2::X, 1e-4));
        }
        let (wanted, push) = around.give_way(input, self.bent(preferred));
        let (inherited, depth) = (push.map(|it| it.priority), push.map_or(0.0, |it| it.depth));
        let own = input.signals(wanted, platoon_of(around, input));
        let mut priority = inherited.map_or(own.priority, |inherited| inherited.min(own.priority));
        if around.is_clearing_landing && input.stalled > 0.5 && inherited.is_none_or(|it| it.base >= 0) {
            priority = Priority { base: -1, depth: 1, ..own.priority };
        }
        let is_in_the_way = inherited.is_some_and(|it| it.platoon.is_en_route() || it.base < 0)
            && depth > input.disc.radius / 4.0;
        let (reach, jam) = (own.reach.max(depth), jam_of(input, wanted, is_in_the_way));
        self.signals = Signals { priority, keep_right, reach, jam, ..own };
        self.perturbation.velocity(wanted, around, input).unwrap_or(wanted)
    }

    fn bent(&self, preferred: Vec2) -> Vec2 {
        self.bend.map_or(preferred, |bend| bend.rotate(preferred))
    }
}

impl SteeringInput<'_> {
    fn own_platoon(&self) -> Platoon {
        Platoon { deadline: self.deadline, life: PLATOON_LIFE }
    }

    fn signals(&self, intent: Vec2, platoon: Platoon) -> Signals {
        let own = if self.deadline.is_urgent() { 0 } else { self.settings.priority.into() };
        let base = if self.disc.is_firm { -1 } else { own };
        let priority = Priority { base, platoon: platoon.deadline, depth: 0, deadline: self.deadline };
        let Self { heading, lookahead, .. } = *self;
        Signals {
            heading,
            lookahead,
            intent,
            reach: self.distance_left.clamp(0.0, 1e9),
            priority,
            platoon,
            ..Signals::default()
        }
    }
}

/// The earliest deadline among the agents that queue with this one.
fn platoon_of(around: &Surroundings, input: &SteeringInput) -> Platoon {
    if !input.deadline.is_en_route() {
        return input.own_platoon();
    }
    let queue =
        around.close(input.grid).filter(|(_, other)| other.signals.lookahead.dot(input.lookahead) > PARALLEL);
    let platoons = queue.map(|(_, other)| other.signals.platoon).chain([input.disc.signals.platoon]);
    let aged = platoons.map(|platoon| Platoon { life: platoon.life - input.seconds, ..platoon });
    let better = |best: Platoon, next: Platoon| {
        if (next.deadline, -next.life) < (best.deadline, -best.life) { next } else { best }
    };
    aged.filter(|platoon| platoon.life > 0.0).fold(input.own_platoon(), better)
}

/// The agent's [`Signals::jam`], which builds up in half a second and takes a second to go.
fn jam_of(input: &SteeringInput, wanted: Vec2, is_pushed: bool) -> f32 {
    let is_slow = |velocity: Vec2| velocity.length() < 0.15 * input.settings.jostling_speed();
    let is_wedged =
        input.deadline == Deadline::idle(IdleRank::Insisting, input.disc.number) && input.stalled > 1.0;
    let should_move = is_pushed || is_wedged || input.deadline.is_en_route() && !is_slow(wanted);
    let rate = if should_move && is_slow(input.disc.velocity) { 2.0 } else { -1.0 };
    (input.disc.signals.jam + rate * input.seconds).clamp(0.0, 1.0)
}
