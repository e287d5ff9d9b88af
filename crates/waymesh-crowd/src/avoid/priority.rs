//! Giving way, with priority inheritance (Okumura, Machida, Défago and Tamura, 2019): an agent that is pushed
//! aside takes on the priority of the one that pushes it, so room is made through a whole crowd.

use glam::Vec2;

use super::{
    BRAKING, COMFORT, Disc, HalfPlane, NearAgent, Occupancy, Priority, Response, Signals, SteeringInput,
    Surroundings, TOUCH, nearest_within,
};

/// The shortest time, in seconds, in which an agent that gives way lets a gap close.
pub(super) const YIELD_TIME: f32 = 0.3;
/// The greatest depth to which a priority is inherited.
const DEEPEST: u8 = 90;

/// What an agent takes on from the neighbour that pushes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Push {
    pub priority: Priority,
    /// How far the agent is in that one's way.
    pub depth: f32,
    aside: Vec2,
}

impl Surroundings {
    /// The velocity nearest `preferred` that leaves room for neighbours with the right of way, and the push of the
    /// best of them that the agent is in the way of.
    pub(super) fn give_way(&mut self, input: &SteeringInput, preferred: Vec2) -> (Vec2, Option<Push>) {
        let (me, top_speed) = (&input.disc, input.settings.max_speed);
        let mut push: Option<Push> = None;
        self.limits.clear();
        self.limits.extend(self.walls.iter().filter_map(|wall| wall.limit(BRAKING, TOUCH * me.radius)));
        for near in &self.neighbours {
            let other = input.grid.disc(near.disc);
            let Some((limit, depth)) = room_for(input, other, near).filter(|it| it.0.most < top_speed) else {
                continue;
            };
            self.limits.push(limit);
            let Signals { priority, intent, jam, reach, .. } = other.signals;
            let needs_room = other.occupancy != Occupancy::Solid || jam > 0.5;
            let is_pushed = depth > 0.0 && -intent.dot(near.toward) > 0.02 * input.settings.jostling_speed()
                || needs_room && limit.most < 0.0;
            let pushes = near.response == Response::GiveWay && is_pushed && limit.excess(preferred) > 0.0;
            // Of two agents that a third pushes, the farther must make room for the nearer.
            let steps = priority.depth.saturating_add(1).saturating_add((4.0 * near.gap / near.span) as u8);
            let priority = Priority { depth: steps, ..priority };
            if pushes && steps <= DEEPEST && push.is_none_or(|best| priority < best.priority) {
                let speed = if reach > near.gap + near.span / 2.0 { (-limit.most).max(0.0) } else { 0.0 };
                // One that queues for a door would only lose its turn by stepping far aside.
                let share = if input.deadline.is_traffic() { 0.5 } else { 2.0 };
                push = Some(Push { priority, depth, aside: sidestep(intent, near.toward) * share * speed });
            }
        }
        let preferred = preferred + push.map_or(Vec2::ZERO, |push| push.aside);
        (nearest_within(preferred, top_speed, &mut self.limits), push)
    }
}

/// The limit on the agent's velocity that leaves room for a neighbour, if one is needed, and how far the agent is in
/// the neighbour's way. It makes no more room than that, or a push would grow as it went through a crowd.
#[inline]
fn room_for(input: &SteeringInput, other: &Disc, near: &NearAgent) -> Option<(HalfPlane, f32)> {
    let (me, NearAgent { toward, gap, span, response, .. }) = (&input.disc, *near);
    let overlaps = gap < -2.0 * TOUCH * span;
    let outranks = me.signals.priority.base < other.signals.priority.base;
    if response == Response::None && (!overlaps || outranks || other.occupancy != Occupancy::Solid) {
        return None;
    }
    // Agents that wait for a surface are not pushed aside by later arrivals.
    if other.waits_with(me) && !overlaps && other.signals.priority.depth == 0 {
        return None;
    }
    let Signals { intent, reach, jam, .. } = other.signals;
    // Agents that are about to stop may have places that touch.
    let is_passing = other.occupancy != Occupancy::Solid || reach.max(input.distance_left) > 2.0 * span;
    let comfort = if is_passing { COMFORT * span } else { 0.0 };
    let (way, offset) = (intent.normalize_or_zero(), -toward * (gap + span));
    let clearance = offset.distance(way * offset.dot(way).clamp(0.0, reach));
    let mut depth = (1.0 - 4.0 * TOUCH) * span + comfort - clearance;
    let mut retreat = intent.dot(toward).min(other.velocity.dot(toward).max(0.0));
    if depth <= 0.0 || response == Response::None {
        retreat = retreat.max(0.0);
    }
    // An agent hangs back to keep a comfortable gap, but backs off only for a push or an overlap.
    let spare =
        if overlaps { gap - comfort } else { (gap - comfort).max(0.5 * retreat.min(0.0) * YIELD_TIME) };
    // It makes way sooner for its betters, and keeps closer to one that it follows.
    let is_junior = other.signals.priority.base < me.priority.into() && spare > 0.0 && depth > 0.0;
    let notice = match response {
        Response::Follow => 0.7,
        _ if is_junior => 2.0,
        _ => 1.0,
    };
    let mut most = retreat + spare / (notice * YIELD_TIME);
    if !is_passing && !overlaps {
        most = most.max(-4.0 * depth.max(0.0) / YIELD_TIME);
    }
    // A jammed neighbour cannot tell which way will open, so it needs room all round.
    let squeeze = (2.0 * jam - 1.0).max(0.0) * (1.0 - gap / (0.4 * span));
    if squeeze > 0.0 && response != Response::None {
        (most, depth) =
            (most.min(-0.3 * input.settings.jostling_speed() * squeeze), depth.max(0.4 * span - gap));
    }
    Some((HalfPlane { toward, most: if me.is_firm { most.max(0.0) } else { most } }, depth))
}

/// The direction out of the lane of a neighbour that lies `toward` and moves with `intent`.
fn sidestep(intent: Vec2, toward: Vec2) -> Vec2 {
    let left = -intent.normalize_or_zero().perp();
    if left.dot(toward) > 0.0 { -left } else { left }
}
