//! Reservations for the ends of off-mesh links: no agent starts a crossing whose landing would be occupied on
//! arrival.

use glam::Vec3Swizzles;
use waymesh_core::sort::StableSort;
use waymesh_query::NavMesh;

use crate::avoid::{Disc, DiscGrid, Occupancy};
use crate::roster::{Member, Roster};
use crate::{AgentId, Avoidance, Event};

/// For how many seconds before an agent lands the others keep clear of its landing.
pub(crate) const NOTICE: f32 = 1.5;

#[derive(Debug, Default)]
pub(crate) struct Reservations {
    /// Each agent that waits at the start of a crossing, with its discs there and at the landing.
    waiting: Vec<(AgentId, [Disc; 2])>,
    /// The landings reserved in this substep, which are not in the grid yet.
    reserved: Vec<Disc>,
    found: Vec<u32>,
}

impl Reservations {
    /// The disc that stands in for an agent at the landing that it has requested or reserved.
    pub fn note(&mut self, member: &Member, disc: &Disc, navmeshes: &[NavMesh]) -> Option<Disc> {
        let landing = member.controller.landing(disc, &navmeshes[member.profile.settings.agent_type])?;
        if landing.occupancy == Occupancy::Requested {
            self.waiting.push((member.id, [*disc, landing]));
        }
        Some(landing)
    }

    /// Starts the crossings whose landings are clear, best priority first.
    pub fn grant(
        &mut self,
        roster: &mut Roster,
        navmeshes: &[NavMesh],
        grid: &DiscGrid,
        events: &mut Vec<Event>,
    ) {
        self.waiting.stable_sort_by_key(|(_, [_, landing])| landing.signals.priority);
        self.reserved.clear();
        for (id, [start, landing]) in self.waiting.drain(..) {
            let Ok(Member { profile, controller, .. }) = roster.get_mut(id) else { continue };
            let (settings, navmesh) = (&profile.settings, &navmeshes[profile.settings.agent_type]);
            let Some(traversal) = controller.next_traversal(settings, navmesh) else { continue };
            let is_timed = settings.auto_move && !traversal.is_handed_over(settings);
            let arrival = if is_timed { traversal.seconds } else { 0.0 };
            // Long enough for the previous agent to walk off the landing.
            let headway = 0.2 + 3.0 * settings.radius / settings.max_speed;
            let takes_landing = |other: &Disc| match other.occupancy {
                Occupancy::Solid => arrival <= NOTICE,
                Occupancy::Reserved { seconds } => (seconds - arrival).abs() < headway || seconds == 0.0,
                Occupancy::Requested => false,
            };
            let comes_this_way = |other: &Disc| matches!(other.occupancy, Occupancy::Reserved { .. });
            let mut is_met = |disc: &Disc, counts: &dyn Fn(&Disc) -> bool| {
                grid.find(disc.at, disc.radius + grid.largest[0], &mut self.found);
                let mut near = self.found.iter().map(|&number| grid.disc(number)).chain(&self.reserved);
                near.any(|other| other.number != disc.number && other.overlaps(disc) && counts(other))
            };
            let is_careless = settings.avoidance == Avoidance::None;
            if is_careless || !(is_met(&landing, &takes_landing) || is_met(&start, &comes_this_way)) {
                self.reserved.push(Disc { occupancy: Occupancy::Reserved { seconds: arrival }, ..landing });
                events.extend(controller.set_off(traversal).map(|kind| Event { agent: id, kind }));
            }
        }
    }
}

impl Disc {
    /// The same disc with its feet at `feet`.
    pub fn moved_to(&self, feet: glam::Vec3) -> Self {
        Self { at: feet.xz().as_dvec2(), floor: feet.y, top: feet.y + self.top - self.floor, ..*self }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.shares_storey(other)
            && self.at.distance(other.at) < f64::from(0.98 * (self.radius + other.radius))
    }
}
