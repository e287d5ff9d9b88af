//! Target swapping (Okumura and Défago, 2022): an agent that would have to pass another of its group takes that one's
//! place, and hands on its own. So a group fills its ground from behind, through any door.

use glam::{Vec2, Vec3Swizzles};
use waymesh_query::NavMesh;

use crate::controller::{Activity, Aim, OwnPlace};
use crate::geometry::{length_of, point_along};
use crate::roster::Member;
use crate::step::Context;

/// How near two agents must be to exchange places, in radii between their centers.
const NEAR: f32 = 4.0;

pub(super) fn exchange_places(context: &mut Context) {
    let (members, navmeshes, mut found) = (&mut context.roster.members, context.navmeshes, Vec::new());
    let (count, mut bound_for) = (members.len(), Vec::new());
    for index in 0..members.len() {
        if !(context.activities[index] != Activity::Asleep
            && can_exchange(&members[index])
            && members[index].controller.nav.rest.is_none())
        {
            continue;
        }
        bound_for.resize(members.len(), None);
        let (disc, radius) = (context.grid.disc(index as u32), members[index].profile.settings.radius);
        context.grid.find(disc.at, NEAR * radius, &mut found);
        let mut best = (0.5 * radius * radius, None);
        for other in found.iter().map(|&it| it as usize).filter(|&it| it != index && it < count) {
            if can_exchange(&members[other]) && are_alike(&members[index], &members[other]) {
                let [ours, theirs] = [index, other].map(|it| {
                    *bound_for[it].get_or_insert_with(|| straight_ahead(&mut members[it], navmeshes))
                });
                let gain = (context.grid.disc(other as u32).at - disc.at).as_vec2().dot(ours - theirs);
                best = if gain > best.0 { (gain, Some(other)) } else { best };
            }
        }
        let Some(other) = best.1 else { continue };
        if members.get_disjoint_mut([index, other]).is_ok_and(|pair| exchange(pair, navmeshes)) {
            // Neither exchanges again until it has its new path.
            (bound_for[index], bound_for[other]) = (Some(Vec2::NAN), Some(Vec2::NAN));
            context.activities[other] = context.activities[other].max(Activity::Awake);
        }
    }
}

fn can_exchange(Member { controller, .. }: &Member) -> bool {
    let nav = &controller.nav;
    nav.is_in_group && nav.aim == Aim::Place && nav.has_path && !nav.is_stopped && !controller.needs_path()
}

pub(super) fn are_alike(one: &Member, other: &Member) -> bool {
    let (Some(ours), Some(theirs)) = (one.controller.errand.place, other.controller.errand.place) else {
        return false;
    };
    let [our_standoff, their_standoff] = [one, other].map(|it| it.controller.standoff(&it.profile.settings));
    // Groups that overlap would otherwise have to thread through each other.
    let is_held_up = one.controller.nav.progress.is_insisting();
    let takes_in = |group: OwnPlace, place: OwnPlace| {
        group.center.position().distance(place.spot.position()) <= ours.within.max(theirs.within)
    };
    let may_mix = || {
        is_held_up
            && ours.count.min(theirs.count) > 1
            && our_standoff == 0.0
            && takes_in(ours, theirs)
            && takes_in(theirs, ours)
    };
    (ours.center == theirs.center || may_mix())
        && one.profile.settings.radius <= theirs.room
        && other.profile.settings.radius <= ours.room
        && (our_standoff - their_standoff).abs() <= ours.room
        && one.controller.nav.is_partial == other.controller.nav.is_partial
        && one.profile.filters_like(&other.profile)
}

/// Where the agent's place would be if its path went straight on.
fn straight_ahead(Member { profile, controller, .. }: &mut Member, navmeshes: &[NavMesh]) -> Vec2 {
    let (here, mut query) = (controller.motion.feet, profile.query(navmeshes));
    let mut line = vec![here];
    line.extend(controller.corridor.corners_to_its_end(&mut query, usize::MAX).unwrap_or_default());
    let (length, radius) = (length_of(&line), profile.settings.radius);
    let ahead = point_along(&line, 2.0 * radius).unwrap_or(here);
    let length = if controller.corridor.next_crossing().is_some() { f32::NAN } else { length };
    here.xz() + (ahead - here).xz().normalize_or_zero() * length
}

/// False if there is a wall between them.
fn exchange([one, other]: [&mut Member; 2], navmeshes: &[NavMesh]) -> bool {
    let (from, to) = (one.controller.corridor.position(), other.controller.motion.feet);
    let is_clear = one
        .profile
        .query(navmeshes)
        .move_along(from, to)
        .is_ok_and(|end| end.position().distance(to) < one.profile.settings.radius);
    if let (true, Some(ours), Some(theirs)) =
        (is_clear, &mut one.controller.errand.place, &mut other.controller.errand.place)
    {
        (*ours, *theirs) = (
            OwnPlace { spot: theirs.spot, room: theirs.room, ..*ours },
            OwnPlace { spot: ours.spot, room: ours.room, ..*theirs },
        );
        for Member { profile, controller, .. } in [one, other] {
            controller.head_home(&profile.settings, &mut profile.query(navmeshes));
        }
    }
    is_clear
}
