//! Choosing the places for agents of about one size round a point, and giving them out.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waymesh_core::sort::StableSort;
use waymesh_query::{Query, Spot};

use super::claims::Claim;
use super::gather::{APPROACH, notice, turn_off_if_near};
use super::matching;
use super::sites::{Site, SiteSearch};
use super::taken::{TOLERATED, Taken};
use crate::controller::{AgentOrder, Aim, Controller, OwnPlace};
use crate::geometry::{apart, length_of};
use crate::roster::Member;
use crate::step::Context;

/// The members of a gathering that could each take the other's place.
pub(super) struct Party<'a> {
    pub center: Spot,
    /// Indices in the roster.
    pub largest: usize,
    pub members: &'a [usize],
    /// How many are in the whole gathering.
    pub count: u32,
}

impl Party<'_> {
    pub fn settle(&self, taken: &mut Taken, context: &mut Context) {
        let (places, room) =
            (self.places(taken, context), context.roster.members[self.largest].profile.settings.radius);
        let reach = places.iter().map(|it| it.1).fold(0.0, f32::max) + APPROACH * room;
        for (number, &index) in self.members.iter().enumerate() {
            let member = &mut context.roster.members[index];
            let (within, Member { profile, controller, .. }) = (reach.max(notice(member)), &mut *member);
            let Some(&(spot, _)) = places.get(number) else {
                controller.nav.has_no_place = true;
                controller.head_home(&profile.settings, &mut profile.query(context.navmeshes));
                continue;
            };
            taken.insert(Claim { at: spot.position(), radius: room, value: false });
            let place = OwnPlace { spot, center: self.center, room, within, count: self.count };
            controller.take_place(place, &profile.settings, context.now);
            turn_off_if_near(member, context.navmeshes);
        }
    }

    /// A place for each member in order, with its distance from the center. There are fewer if the ground is full.
    fn places(&self, taken: &Taken, context: &Context) -> Vec<(Spot, f32)> {
        let Member { profile, controller, .. } = &context.roster.members[self.largest];
        let (mut query, settings, nav) =
            (profile.query(context.navmeshes), &profile.settings, &controller.nav);
        let Ok(center) = query.locate(self.center) else { return Vec::new() };
        let (radius, height, count) = (settings.radius, settings.height, self.members.len());
        let plugs_a_door =
            nav.is_partial && leads_on_for_others(center, controller.errand.destination, &query);
        let inner = if plugs_a_door {
            radius + 3.0 * query.navmesh().agent_type().radius
        } else {
            controller.standoff(settings)
        };
        let is_open =
            taken.overlapping(center.position(), radius, TOLERATED).all(|it| it.value && !nav.is_partial);
        if is_open && inner == 0.0 && count == 1 {
            return vec![(center, 0.0)];
        }
        let is_safe = |at| !matches!(nav.order, AgentOrder::Flee(threat) if apart(threat, at) < controller.errand.distance);
        let is_free = |at: Vec3| {
            let is_center = apart(at, center.position()) < 0.02 * radius;
            is_center && is_open || is_safe(at) && taken.overlapping(at, radius, 0.0).next().is_none()
        };
        let (search, approaches) = (
            SiteSearch { center, inner, radius, height, count, is_free: &is_free },
            self.approaches(context),
        );
        let chosen = choose(&search.run(&mut query), &approaches, search.spacing());
        let points: Vec<_> = chosen.iter().map(|it| it.0.position().xz()).collect();
        matching::assign(&approaches[..points.len()], &points).into_iter().map(|it| chosen[it]).collect()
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

/// Whether an agent of the baked size, with the navmesh's own filter, could walk on from where the way of this one ends.
fn leads_on_for_others(end: Spot, destination: Spot, query: &Query) -> bool {
    let (navmesh, baked) = (query.navmesh(), query.navmesh().agent_type().radius);
    let (here, there) = (end.position(), navmesh.position_of(destination));
    let target = here.move_towards(there, query.radius() + 4.0 * baked);
    let reached = navmesh.query().move_along(end, target).map_or(here, |spot| spot.position());
    apart(here, there) - apart(reached, there) > query.radius()
}

fn straightened(controller: &Controller, query: &mut Query) -> Option<Vec2> {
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
    agents.stable_sort_by(|a, b| from(&sites[0], a).total_cmp(&from(&sites[0], b)));
    for agent in &agents[core.len()..] {
        let nearest = (0..rim.len()).min_by(|&a, &b| from(&rim[a], agent).total_cmp(&from(&rim[b], agent)));
        chosen.extend(nearest.map(|it| rim.swap_remove(it)));
    }
    chosen.into_iter().map(|site| (site.spot, site.distance)).collect()
}
