//! Places in a lane, where no agent can pass another. Agents that have gone in in the wrong order all come out at one
//! end, and go in again with the deepest first, as in Push and Swap (Luna and Bekris, 2011).

use glam::Vec3;
use serde::{Deserialize, Serialize};
use waymesh_core::sort::StableSort;
use waymesh_query::{NavMesh, Query, Spot};

use super::claims::Claim;
use super::sites::SiteSearch;
use super::taken::places_taken;
use crate::AgentId;
use crate::controller::{Activity, AgentOrder, Aim};
use crate::geometry::apart;
use crate::passage::Passage;
use crate::roster::Member;
use crate::step::Context;

/// For how many seconds an agent is kept from its place before it looks for the reason.
const HINDERED: f32 = 1.5;
/// The farthest that the end of a lane is sought, in diameters.
const LONGEST: usize = 64;

/// Agents that wait to go into a lane.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LaneQueue {
    /// The next to go in is last.
    waiting: Vec<AgentId>,
    /// The one that went in last, if any has.
    ahead: Option<AgentId>,
    /// When the next may go in, and when it does whatever the others have done.
    earliest: f64,
    deadline: f64,
    /// How long one may take.
    patience: f32,
}

pub(super) fn update(queues: &mut Vec<LaneQueue>, context: &mut Context) {
    queues.retain_mut(|queue| queue.advance(context));
    for index in 0..context.roster.members.len() {
        if context.activities[index] == Activity::Asleep {
            continue;
        }
        let nav = &mut context.roster.members[index].controller.nav;
        if nav.kept_away > HINDERED && nav.aim.is_final() {
            nav.kept_away = -HINDERED;
            queues.extend(LaneQueue::begin(index, context));
        } else if std::mem::take(&mut nav.needs_refuge) {
            queues.extend(LaneQueue::step_aside(index, context));
        }
    }
}

/// Where an agent will come to rest, if that is fixed and it would leave it for another.
fn home_of(Member { profile, controller, .. }: &Member) -> Option<Spot> {
    let nav = &controller.nav;
    let is_free = nav.aim.is_final() && !nav.is_stopped && profile.settings.max_speed > 0.0;
    match nav.order {
        AgentOrder::None if is_free && !profile.settings.is_firm() => Some(controller.errand.destination),
        AgentOrder::Go | AgentOrder::Flee(_) if is_free => controller.errand.place.map(|it| it.spot),
        _ => None,
    }
}

fn is_in_lane(member: &Member, spot: Spot, navmeshes: &[NavMesh]) -> bool {
    Passage::lane_at(spot, member.profile.settings.radius, &mut member.profile.query(navmeshes)).is_some()
}

impl LaneQueue {
    /// Sends out those whose places are in one lane with that of the agent at `index`, if two are in the wrong order.
    fn begin(index: usize, context: &mut Context) -> Option<Self> {
        let (members, navmeshes) = (&context.roster.members, context.navmeshes);
        let (profile, home) = (members[index].profile.clone(), home_of(&members[index])?);
        is_in_lane(&members[index], home, navmeshes).then_some(())?;
        let (query, radius) = (&mut profile.query(navmeshes), profile.settings.radius);
        let (mouth, lane) = way_out(home, &members[index], query)?;
        let is_in_it = |spot: &Spot| lane.iter().any(|&it| it.distance(spot.position()) < 3.0 * radius);
        let is_near = |it: &Member| {
            apart(it.controller.motion.feet, home.position()) < 2.0 * radius * (lane.len() + 12) as f32
        };
        let has_home_in_it = |it: &Member| {
            home_of(it).filter(|home| is_near(it) && is_in_it(home) && is_in_lane(it, *home, navmeshes))
        };
        let inside: Vec<_> =
            (0..members.len()).filter_map(|it| Some((it, has_home_in_it(&members[it])?))).collect();
        let spots =
            inside.iter().flat_map(|&(index, home)| [home, members[index].controller.corridor.position()]);
        let depths = query.distances(mouth, &spots.collect::<Vec<_>>(), f32::INFINITY).ok()?;
        // For each: how deep its place is, and how deep it is itself.
        let mut order: Vec<_> = inside
            .iter()
            .zip(depths.chunks(2))
            .map(|(&(index, _), depths)| {
                let is_inside = is_in_it(&members[index].controller.corridor.position());
                (depths[0], if is_inside { depths[1] } else { 0.0 }, index)
            })
            .collect();
        order.stable_sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_wrong = |pair: &[(f32, f32, usize)]| {
            pair[0].1 > pair[1].1 && !super::exchange::are_alike(&members[pair[0].2], &members[pair[1].2])
        };
        order.windows(2).any(is_wrong).then_some(())?;
        // Those that are deep enough already, and have none behind them, stay.
        while let [rest @ .., last] = &order[..]
            && rest.iter().all(|other| other.1 < last.1 && other.0 < last.1)
        {
            order.pop();
        }
        let indices: Vec<_> = order.iter().map(|it| it.2).collect();
        let slowest =
            indices.iter().map(|&it| members[it].profile.settings.max_speed).fold(f32::MAX, f32::min);
        let patience = 4.0 + 4.0 * radius * lane.len() as f32 / slowest;
        let waiting = indices.iter().map(|&it| members[it].id).collect();
        send_out(&indices, mouth, context);
        Some(Self {
            waiting,
            ahead: None,
            earliest: context.now,
            deadline: context.now + f64::from(patience),
            patience,
        })
    }

    /// Has the agent at `index` leave its place for a while.
    fn step_aside(index: usize, context: &mut Context) -> Option<Self> {
        let member = &context.roster.members[index];
        let (waiting, here, patience) =
            (vec![member.id], member.controller.corridor.position(), member.profile.settings.patience);
        home_of(member)?;
        send_out(&[index], here, context);
        let deadline = context.now + f64::from(patience);
        Some(Self { waiting, ahead: None, earliest: deadline, deadline, patience })
    }

    /// False once all have gone in.
    fn advance(&mut self, context: &mut Context) -> bool {
        let roster = &*context.roster;
        self.waiting.retain(|&it| roster.get(it).is_ok_and(|it| it.controller.nav.aim == Aim::Refuge));
        let is_inside = |agent: AgentId| {
            roster.get(agent).map(|it| is_in_lane(it, it.controller.corridor.position(), context.navmeshes))
        };
        let is_out = |&agent: &AgentId| {
            let is_there = |it: &Member| {
                apart(it.controller.motion.feet, it.controller.goal.position())
                    < 3.0 * it.profile.settings.radius
            };
            is_inside(agent) == Ok(false) && roster.get(agent).is_ok_and(is_there)
        };
        let is_clear =
            self.ahead.map_or_else(|| self.waiting.iter().all(is_out), |ahead| is_inside(ahead) != Ok(false));
        if is_clear && context.now >= self.earliest || context.now > self.deadline {
            (self.ahead, self.deadline) = (self.waiting.pop(), context.now + f64::from(self.patience));
            if let Some(Ok(Member { profile, controller, .. })) =
                self.ahead.map(|it| context.roster.get_mut(it))
            {
                controller.head_home(&profile.settings, &mut profile.query(context.navmeshes));
                controller.nav.kept_away = -HINDERED;
            }
        }
        !self.waiting.is_empty()
    }
}

/// The nearest open ground to `home`, and points along the lane on both sides of `home`.
fn way_out(home: Spot, member: &Member, query: &mut Query) -> Option<(Spot, Vec<Vec3>)> {
    let (radius, height) = (member.profile.settings.radius, member.profile.settings.height);
    let sites = SiteSearch { center: home, inner: 0.0, radius, height, count: LONGEST, is_free: &|_| true }
        .run(query);
    let (mut lane, mut mouth) = (vec![home.position()], None);
    for site in sites {
        let at = site.spot.position();
        if lane.iter().any(|&it| it.distance(at) < 5.0 * radius) {
            match Passage::lane_at(site.spot, radius, query) {
                Some(_) => lane.push(at),
                None => _ = mouth.get_or_insert(site.spot),
            }
        }
    }
    Some((mouth?, lane))
}

/// Gives each a refuge near `mouth`, but clear of it. The last is nearest.
fn send_out(indices: &[usize], mouth: Spot, context: &mut Context) {
    let mut taken = places_taken(context);
    for &index in indices.iter().rev() {
        let Member { profile, controller, .. } = &mut context.roster.members[index];
        let (settings, query) = (&profile.settings, &mut profile.query(context.navmeshes));
        let (radius, height) = (settings.radius, settings.height);
        let is_free = |at: Vec3| {
            let query = &mut profile.query(context.navmeshes);
            taken.overlapping(at, radius, 0.0).next().is_none()
                && query.nearest(at).is_ok_and(|spot| Passage::lane_at(spot, radius, query).is_none())
        };
        let center = query.locate(mouth).unwrap_or(mouth);
        let sites = SiteSearch { center, inner: 4.0 * radius, radius, height, count: 1, is_free: &is_free }
            .run(query);
        let refuge = sites.first().map_or(center, |site| site.spot);
        taken.insert(Claim { at: refuge.position(), radius, value: false });
        controller.head_for(Aim::Refuge, refuge, settings, query);
        controller.insist(context.now);
        context.activities[index] = context.activities[index].max(Activity::Awake);
    }
}
