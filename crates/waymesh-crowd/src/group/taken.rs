//! The ground that agents have claimed to stand on.

use glam::Vec2;

use super::claims::{Claim, Claims};
use crate::controller::AgentOrder;
use crate::roster::Member;
use crate::step::Context;

/// By how much of their radii two places may overlap, if each is just where its agent was sent.
pub(super) const TOLERATED: f32 = 0.1;

/// True marks a place that is yielded to an agent that is sent just there.
pub(super) type Taken = Claims<bool>;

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
pub(super) fn keep_destinations_free(
    gathering: impl Iterator<Item = usize>,
    taken: &mut Taken,
    context: &Context,
) {
    let mut is_gathering = vec![false; context.roster.members.len()];
    gathering.for_each(|index| is_gathering[index] = true);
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
