//! Giving each agent a place of its own as it nears its destination, or the agent that it follows.

use std::cell::OnceCell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use waymesh_query::{NavMesh, Query, Spot};

use super::claims::{Claim, Claims};
use super::sites::{Site, SiteSearch};
use super::{INTERVAL, matching};
use crate::controller::{Activity, AgentOrder, Aim, OwnPlace};
use crate::geometry::{apart, length_of, level};
use crate::roster::Member;
use crate::step::Context;
use crate::{AgentId, Avoidance};

/// From how many of its radii short of a place an agent turns off towards it.
const APPROACH: f32 = 12.0;
/// Agents that are less than this many radii behind the last get their places with it.
const STRAGGLING: f32 = 24.0;
/// By how much of their radii two places may overlap, if each is just where its agent was sent.
const TOLERATED: f32 = 0.1;

/// Agents that are to stand round one point.
struct Gathering {
    center: Spot,
    /// Their indices in the roster.
    members: Vec<usize>,
}

/// The places that are taken. True marks one that is yielded to an agent that is sent just there.
pub(super) type Taken = Claims<bool>;

pub(super) fn give_places(context: &mut Context) {
    let (mut seekers, mut followers) = (Vec::new(), Vec::new());
    for (index, member) in context.roster.members.iter_mut().enumerate().filter(|it| context.activities[it.0] != Activity::Asleep) {
        let (nav, settings) = (&member.controller.nav, &member.profile.settings);
        if nav.aim == Aim::Place && nav.order.target().is_none() || settings.avoidance == Avoidance::None {
            continue;
        }
        match nav.order {
            AgentOrder::Follow(target) | AgentOrder::Surround(target) if !nav.is_partial => {
                followers.push((target, index))
            }
            AgentOrder::None | AgentOrder::Drive(_) | AgentOrder::March(_) => {}
            _ if member.controller.errand.place.is_some() => turn_off_if_near(member, context.navmeshes),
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
    followers.sort_unstable();
    let mut gatherings = round_destinations(&seekers, context);
    gatherings.extend(followers.chunk_by(|a, b| a.0 == b.0).filter_map(|all| round_target(all, context)));
    if !gatherings.is_empty() {
        // Those that cannot reach their destinations choose last.
        gatherings.sort_by_key(|it| context.roster.members[it.members[0]].controller.nav.is_partial);
        let mut taken = places_taken(context);
        keep_destinations_free(&gatherings, &mut taken, context);
        gatherings.into_iter().for_each(|gathering| gathering.settle(&mut taken, context));
    }
}

fn turn_off_if_near(Member { profile, controller, .. }: &mut Member, navmeshes: &[NavMesh]) {
    let Some(place) = controller.errand.place.filter(|_| controller.nav.aim.is_final()) else { return };
    let distance = apart(profile.navmesh(navmeshes).position_of(place.center), controller.motion.feet);
    if distance <= place.within || controller.nav.order.target().is_some() {
        controller.head_for(Aim::Place, place.spot, &profile.settings, &mut profile.query(navmeshes));
    }
}

/// How near its goal an agent must have a place.
fn notice(Member { profile, controller, .. }: &Member) -> f32 {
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
        gathering.members.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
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

pub(super) fn places_taken(context: &Context) -> Taken {
    let mut taken = Taken::new(context.grid.largest);
    for Member { profile, controller, .. } in &context.roster.members {
        let (settings, is_idle) = (&profile.settings, !controller.nav.order.has_goal());
        let is_fixed = settings.is_firm()
            && (is_idle || controller.nav.is_stopped)
            && controller.motion.velocity == Vec2::ZERO;
        let at = if is_fixed {
            Some(controller.motion.feet)
        } else {
            controller.resting_point(profile.navmesh(context.navmeshes))
        };
        at.inspect(|&at| taken.insert(Claim { at, radius: settings.radius, value: is_idle && !is_fixed }));
    }
    taken
}

/// A group leaves room for agents that are still on their way to goals of their own.
fn keep_destinations_free(gatherings: &[Gathering], taken: &mut Taken, context: &Context) {
    let mut is_gathering = vec![false; context.roster.members.len()];
    gatherings.iter().flat_map(|it| &it.members).for_each(|&index| is_gathering[index] = true);
    for (Member { profile, controller, .. }, _) in
        context.roster.members.iter().zip(is_gathering).filter(|it| !it.1)
    {
        let (nav, radius) = (&controller.nav, profile.settings.radius);
        if nav.order == AgentOrder::Go
            && !nav.is_partial
            && controller.errand.place.is_none()
            && controller.standoff(&profile.settings) == 0.0
        {
            let at = profile.navmesh(context.navmeshes).position_of(controller.errand.destination);
            if taken.overlapping(at, radius, 0.8).next().is_none() {
                taken.insert(Claim { at, radius, value: true });
            }
        }
    }
}

impl Gathering {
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

/// The members of a gathering that could each take the other's place.
struct Party<'a> {
    center: Spot,
    largest: usize,
    members: &'a [usize],
    /// How many are in the whole gathering.
    count: u32,
}

impl Party<'_> {
    fn settle(&self, taken: &mut Taken, context: &mut Context) {
        let largest = &context.roster.members[self.largest];
        let (profile, inner) =
            (largest.profile.clone(), largest.controller.standoff(&largest.profile.settings));
        let (mut query, radius) = (profile.query(context.navmeshes), profile.settings.radius);
        let approaches = OnceCell::new();
        let spots = query.locate(self.center).map_or(Vec::new(), |center| {
            let is_open = taken
                .overlapping(center.position(), radius, TOLERATED)
                .all(|it| it.value && !largest.controller.nav.is_partial);
            if is_open && inner == 0.0 && self.members.len() == 1 {
                return vec![(center, 0.0)];
            }
            let (order, distance) = (largest.controller.nav.order, largest.controller.errand.distance);
            let is_safe =
                |at: Vec3| !matches!(order, AgentOrder::Flee(threat) if apart(threat, at) < distance);
            let is_free = |at: Vec3| {
                let is_center = apart(at, center.position()) < 0.02 * radius;
                is_center && is_open || is_safe(at) && taken.overlapping(at, radius, 0.0).next().is_none()
            };
            let (height, count) = (profile.settings.height, self.members.len());
            let search = SiteSearch { center, inner, radius, height, count, is_free: &is_free };
            let sites = search.run(&mut query);
            choose(&sites, approaches.get_or_init(|| self.approaches(context)), search.spacing())
        });
        let within = spots.iter().map(|it| it.1).fold(0.0, f32::max) + APPROACH * radius;
        let places: Vec<_> = spots.iter().map(|it| it.0.position().xz()).collect();
        let assigned =
            approaches.get().map_or(vec![0], |from| matching::assign(&from[..places.len()], &places));
        for (number, &index) in self.members.iter().enumerate() {
            let member = &mut context.roster.members[index];
            let Some(&(spot, _)) = assigned.get(number).and_then(|&it| spots.get(it)) else {
                member.controller.nav.has_no_place = true;
                member
                    .controller
                    .head_home(&member.profile.settings, &mut member.profile.query(context.navmeshes));
                continue;
            };
            taken.insert(Claim { at: spot.position(), radius, value: false });
            let within = within.max(notice(member));
            member.controller.take_place(
                OwnPlace { spot, center: self.center, room: radius, within, count: self.count },
                &member.profile.settings,
                context.now,
            );
            turn_off_if_near(member, context.navmeshes);
        }
    }

    /// Where each would come from, if its way to the center were straightened out.
    fn approaches(&self, context: &Context) -> Vec<Vec2> {
        let approach = |&index: &usize| {
            let Member { profile, controller, .. } = &context.roster.members[index];
            straightened(controller, &mut profile.query(context.navmeshes))
                .unwrap_or(controller.motion.feet.xz())
        };
        self.members.iter().map(approach).collect()
    }
}

fn straightened(controller: &crate::controller::Controller, query: &mut Query) -> Option<Vec2> {
    (controller.nav.aim != Aim::Place).then_some(())?;
    let mut line = vec![controller.motion.feet];
    line.extend(controller.corridor.clone().corners_to_its_end(query, usize::MAX).ok()?);
    let &[.., before, end] = &line[..] else { return None };
    Some(end.xz() + (before - end).xz().normalize_or_zero() * length_of(&line))
}

/// A site for each agent, with its distance. The inner ones are all used, and those at the rim go to the farthest
/// agents, on their own sides.
fn choose(sites: &[Site], agents: &[Vec2], spacing: f32) -> Vec<(Spot, f32)> {
    let Some(last) = sites.get(agents.len() - 1).or(sites.last()) else { return Vec::new() };
    let (core, rim) =
        sites.split_at(sites.partition_point(|site| site.distance <= last.distance - spacing / 2.0));
    let (mut chosen, mut rim, mut agents) = (core.to_vec(), rim.to_vec(), agents.to_vec());
    let from = |site: &Site, agent: &Vec2| site.spot.position().xz().distance_squared(*agent);
    agents.sort_by(|a, b| from(&sites[0], a).total_cmp(&from(&sites[0], b)));
    for agent in &agents[core.len()..] {
        let nearest = (0..rim.len()).min_by(|&a, &b| from(&rim[a], agent).total_cmp(&from(&rim[b], agent)));
        chosen.extend(nearest.map(|it| rim.swap_remove(it)));
    }
    chosen.into_iter().map(|site| (site.spot, site.distance)).collect()
}
