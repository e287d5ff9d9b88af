//! Giving way: leaving room for those with a better claim.

use glam::Vec2;

use super::limits::{Limit, nearest_within};
use super::{BRAKING, Body, COMFORT, Claim, Duty, Grid, Mover, Neighbour, Presence, Surroundings, TOUCH};

/// In how many seconds an agent that gives way lets a gap close.
const COURTESY: f32 = 0.3;
/// The greatest depth to which a claim can be pressed.
const DEEPEST: u8 = 90;

impl Surroundings {
    /// The velocity nearest `wish` that leaves room for those with the right of way, and the best claim
    /// that presses the agent aside.
    pub fn give_way(&mut self, grid: &Grid, mover: &Mover, mut wish: Vec2) -> (Vec2, Option<Claim>) {
        let (me, top_speed) = (&mover.body, mover.settings.max_speed);
        let mut pressed: Option<(Claim, Vec2)> = None;
        self.limits.clear();
        self.limits.extend(self.walls.iter().filter_map(|wall| wall.limit(BRAKING, TOUCH * me.radius)));
        for near in &self.neighbours {
            let other = grid.body(near.body);
            let Some(limit) = room_for(me, other, near, top_speed).filter(|limit| limit.most < top_speed)
            else {
                continue;
            };
            self.limits.push(limit);
            let (claim, push) = (other.stance.claim, -other.stance.intent.dot(near.toward));
            let needs_room = other.presence != Presence::Solid || other.stance.strain > 0.0;
            let is_pushed = push > 0.02 * top_speed || needs_room && limit.most < 0.0;
            let presses = near.duty == Duty::GiveWay && is_pushed && limit.excess(wish) > 0.0;
            // Of two that one agent presses, the farther must make room for the nearer.
            let depth = claim.depth.saturating_add(1).saturating_add((4.0 * near.gap / near.span) as u8);
            let claim = Claim { depth, ..claim };
            if presses && depth <= DEEPEST && pressed.is_none_or(|best| claim < best.0) {
                pressed = Some((claim, sidestep(other.stance.intent, near.toward) * (-limit.most).max(0.0)));
            }
        }
        if let Some((_, aside)) = pressed {
            wish += aside;
        }
        (nearest_within(wish, top_speed, &mut self.limits), pressed.map(|(claim, _)| claim))
    }
}

/// What `me` must keep to for a neighbour's sake, if anything.
#[inline]
fn room_for(me: &Body, other: &Body, near: &Neighbour, top_speed: f32) -> Option<Limit> {
    let Neighbour { toward, gap, span, duty, .. } = *near;
    let overlaps = gap < -2.0 * TOUCH * span;
    let outranks = me.stance.claim.priority < other.stance.claim.priority;
    if duty == Duty::None && (!overlaps || outranks || other.presence != Presence::Solid) {
        return None;
    }
    // Those who have settled at a goal are not pushed off it by more who come.
    if other.shares_goal(me) && !overlaps && other.stance.claim.depth == 0 {
        return None;
    }
    let intent = other.stance.intent;
    let mut retreat = intent.dot(toward).min(other.velocity.dot(toward).max(0.0));
    let misses = (intent.perp_dot(toward) * (gap + span)).powi(2)
        > ((1.0 + COMFORT) * span).powi(2) * intent.length_squared();
    if misses || duty == Duty::None {
        retreat = retreat.max(0.0);
    }
    // Comfort is a reason to hang back, and only a push or an overlap is one to back off.
    let spare = gap - COMFORT * span;
    let spare = if overlaps { spare } else { spare.max(0.5 * retreat.min(0.0) * COURTESY) };
    let most = retreat + spare / COURTESY;
    // One that is wedged cannot tell which way will open, so it needs room all round.
    let squeeze = other.stance.strain * (1.0 - gap / (0.4 * span));
    let most = if squeeze > 0.0 && duty != Duty::None { most.min(-0.3 * top_speed * squeeze) } else { most };
    Some(Limit { toward, most: if me.is_firm { most.max(0.0) } else { most } })
}

/// The way out of the lane of a neighbour that lies `toward` and moves with `intent`.
fn sidestep(intent: Vec2, toward: Vec2) -> Vec2 {
    let left = -intent.normalize_or_zero().perp();
    if left.dot(toward) > 0.0 { -left } else { left }
}
