//! Giving each agent a place of its own as it nears its destination, or the agent that it follows.

use glam::Vec3;
use waymesh_core::sort::StableSort;
use waymesh_query::{NavMesh, Spot};

use super::INTERVAL;
use super::claims::{Claim, Claims};
use super::party::Party;
use super::taken::{TOLERATED, Taken, keep_destinations_free, places_taken};
use crate::controller::{Activity, AgentOrder, Aim, OwnPlace};
use crate::geometry::{apart, level};
use crate::roster::Member;
use crate::step::Context;
use crate::{AgentId, Avoidance};

/// From how many of its radii short of a place an agent turns off towards it.
pub(super) const APPROACH: f32 = 12.0;
/// Agents that are less than this many radii behind the last get their places with it.
const STRAGGLING: f32 = 24.0;

/// Agents that are to stand round one point.
struct Gathering {
    center: Spot,
    /// Their indices in the roster.
    members: Vec<usize>,
}

pub(super) fn give_places(context: &mut Context) {
    let (mut seekers, mut followers) = (Vec::new(), Vec::new());
    for (index, member) in context
        .roster
        .members
        .iter_mut()
        .enumerate()
        .filter(|it| context.activities[it.0] != Activity::Asleep)
    {
        let (nav, settings) = (&member.controller.nav, &member.profile.settings);
        if nav.aim == Aim::Place && nav.order.target().is_none() || settings.avoidance == Avoidance::None {
            continue;
        }
        match nav.order {
            AgentOrder::Follow(target) | AgentOrder::Surround(target) if !nav.is_partial => {
                followers.push((target, index))
            }
            AgentOrder::None | AgentOrder::Drive(_) | AgentOrder::March(_) => {}
            _ if nav.is_in_group && member.controller.errand.place.is_some() => {
                turn_off_if_near(member, context.navmeshes)
            }
            _ if nav.has_path
                && nav.aim.is_final()
                && !nav.has_no_place
                && member.controller.corridor.next_crossing().is_none() =>
            {
                seekers.push(index)
            }
            _ => {}
        }
    }
    followers.stable_sort();
    let mut gatherings = round_destinations(&seekers, context);
    gatherings.extend(followers.chunk_by(|a, b| a.0 == b.0).filter_map(|all| round_target(all, context)));
    if !gatherings.is_empty() {
        // Those that cannot reach their destinations choose last.
        gatherings.stable_sort_by_key(|it| context.roster.members[it.members[0]].controller.nav.is_partial);
        let mut taken = places_taken(context);
        if !gatherings.iter().all(|it| it.is_simple(&taken, context)) {
            keep_destinations_free(
                gatherings.iter().flat_map(|it| it.members.iter().copied()),
                &mut taken,
                context,
            );
        }
        gatherings.into_iter().for_each(|gathering| gathering.settle(&mut taken, context));
    }
}

pub(super) fn turn_off_if_near(Member { profile, controller, .. }: &mut Member, navmeshes: &[NavMesh]) {
    let Some(place) = controller.errand.place.filter(|_| controller.nav.aim.is_final()) else { return };
    let distance = apart(profile.navmesh(navmeshes).position_of(place.center), controller.motion.feet);
    if distance <= place.within || controller.nav.order.target().is_some() {
        controller.head_for(Aim::Place, place.spot, &profile.settings, &mut profile.query(navmeshes));
    }
}

/// How near its goal an agent must have a place.
pub(super) fn notice(Member { profile, controller, .. }: &Member) -> f32 {
    let (settings, speed) = (&profile.settings, controller.motion.velocity.length());
    controller.standoff(settings)
        + APPROACH * settings.radius
        + speed * (INTERVAL + speed / settings.max_acceleration)
}

/// Agents whose goals overlap are one gathering, once the first of them comes near.
fn round_destinations(seekers: &[usize], context: &Context) -> Vec<Gathering> {
    let (members, navmeshes) = (&context.roster.members, context.navmeshes);
    let goal_of = |member: &Member| member.profile.navmesh(navmeshes).position_of(member.controller.goal);
    let distance = |index: usize| apart(goal_of(&members[index]), members[index].controller.motion.feet);
    let kind_of = |member: &Member| (member.profile.settings.agent_type, member.controller.nav.is_partial);
    let is_joined = |member: &Member, goal: Spot, center: Vec3| {
        goal.position() == center
            || member.profile.query(navmeshes).raycast(goal, center).is_ok_and(|ray| ray.share > 0.9)
    };
    let (mut centers, mut found) = (Claims::new(context.grid.largest), Vec::new());
    let mut add_center = |member: &Member, center: Spot, reach: f32| {
        let (settings, at) =
            (&member.profile.settings, member.profile.navmesh(navmeshes).position_of(center));
        let is_known =
            |it: &Claim<(_, usize)>| it.value.0 == kind_of(member) && is_joined(member, center, it.at);
        if !centers.overlapping(at, settings.radius, TOLERATED).any(is_known) {
            centers.insert(Claim { at, radius: settings.radius, value: (kind_of(member), found.len()) });
            found.push((reach, Gathering { center, members: Vec::new() }));
        }
    };
    for member in members.iter().filter(|it| !seekers.is_empty() && it.controller.nav.is_in_group) {
        let place = member.controller.errand.place.filter(|_| member.controller.nav.order.target().is_none());
        place.inspect(|place| add_center(member, place.center, place.within));
    }
    for &index in seekers.iter().filter(|&&index| distance(index) <= notice(&members[index])) {
        add_center(&members[index], members[index].controller.goal, 0.0);
    }
    for &index in seekers.iter().take(if found.is_empty() { 0 } else { usize::MAX }) {
        let settings = &members[index].profile.settings;
        let mut near = centers.overlapping(goal_of(&members[index]), settings.radius, TOLERATED);
        near.find(|it| {
            it.value.0 == kind_of(&members[index])
                && is_joined(&members[index], members[index].controller.goal, it.at)
        })
        .inspect(|it| found[it.value.1].1.members.push(index));
    }
    let leading = |(mut reach, mut gathering): (f32, Gathering)| {
        gathering.members.stable_sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let keeps_up = |&&index: &&usize| {
            let is_near = distance(index) <= reach.max(notice(&members[index]));
            reach = reach.max(distance(index) + STRAGGLING * members[index].profile.settings.radius);
            is_near
        };
        gathering.members.truncate(gathering.members.iter().take_while(keeps_up).count());
        let stops_short =
            |index: usize| members[index].controller.standoff(&members[index].profile.settings) > 0.0;
        match gathering.members[..] {
            [] => None,
            [alone] if stops_short(alone) && members[alone].controller.nav.progress.stalled < 1.0 => None,
            _ => Some(gathering),
        }
    };
    found.into_iter().filter_map(leading).collect()
}

/// Those of a target's followers that need new places. A lone follower only trails it, as all do while it walks.
fn round_target(followers: &[(AgentId, usize)], context: &mut Context) -> Option<Gathering> {
    let target = context.roster.get(followers[0].0).ok()?;
    let (velocity, radius) = (target.controller.motion.velocity, target.profile.settings.radius);
    let is_walking = velocity.length() > 0.2 * target.profile.settings.max_speed;
    let (members, navmeshes) = (&mut context.roster.members, context.navmeshes);
    let is_near = |member: &Member| {
        let reach = notice(member) + 3.0 * member.profile.settings.radius * (followers.len() as f32).sqrt();
        let wants_place = matches!(member.controller.nav.order, AgentOrder::Surround(_))
            || followers.len() > 1 && !is_walking;
        let at = member.profile.navmesh(navmeshes).position_of(member.controller.errand.destination);
        wants_place
            && apart(at, member.controller.motion.feet) <= reach
            && member.controller.corridor.next_crossing().is_none()
    };
    let (near, far): (Vec<_>, Vec<_>) =
        followers.iter().map(|it| it.1).partition(|&index| is_near(&members[index]));
    far.into_iter().for_each(|index| members[index].controller.give_up_place());
    let Member { profile, controller, .. } = &members[*near.first()?];
    let mut query = profile.query(navmeshes);
    // An agent brakes for its place, so one that moves must be ahead by that distance.
    let lead = INTERVAL / 2.0 + velocity.length() / (1.4 * profile.settings.max_acceleration);
    let here = query.locate(controller.errand.destination).ok()?;
    let center = if is_walking {
        query.move_along(here, here.position() + level(lead * velocity)).ok()?
    } else {
        here
    };
    let is_current = |place: OwnPlace| {
        let moved = apart(query.navmesh().position_of(place.center), center.position());
        place.count as usize == near.len() && moved < 0.15 * radius.min(place.room)
    };
    let is_served =
        |it: &Member| it.controller.errand.place.map_or(it.controller.nav.has_no_place, is_current);
    if near.iter().all(|&index| is_served(&members[index])) {
        return None;
    }
    near.iter().for_each(|&index| members[index].controller.errand.place = None);
    Some(Gathering { center, members: near })
}

impl Gathering {
    /// Whether it is one agent, whose destination is free.
    fn is_simple(&self, taken: &Taken, context: &Context) -> bool {
        let Member { profile, controller, .. } = &context.roster.members[self.members[0]];
        self.members.len() == 1
            && !controller.nav.is_partial
            && controller.standoff(&profile.settings) == 0.0
            && taken.overlapping(self.center.position(), profile.settings.radius, TOLERATED).next().is_none()
    }

    /// The largest choose first, together with those that are nearly as large and stop as far off.
    fn settle(mut self, taken: &mut Taken, context: &mut Context) {
        let radius = |member: &Member| member.profile.settings.radius;
        let standoff = |member: &Member| member.controller.standoff(&member.profile.settings);
        let count = self.members.len() as u32;
        while let Some(&first) = {
            let all = &context.roster.members;
            self.members.iter().min_by(|&&a, &&b| radius(&all[b]).total_cmp(&radius(&all[a])))
        } {
            let (all, largest) = (&context.roster.members, &context.roster.members[first]);
            let is_alike = |&index: &usize| {
                radius(&all[index]) >= 0.8 * radius(largest)
                    && (standoff(&all[index]) - standoff(largest)).abs() <= radius(largest) / 2.0
                    && all[index].profile.filters_like(&largest.profile)
            };
            let alike: Vec<_>;
            (alike, self.members) = self.members.iter().partition(|it| is_alike(it));
            Party { center: self.center, largest: first, members: &alike, count }.settle(taken, context);
        }
    }
}
