//! Whose turn it is to cross: nobody sets off for a landing that would be taken when they get there.

use glam::Vec3Swizzles;
use waymesh_query::NavMesh;

use crate::avoid::{Body, Grid, Presence};
use crate::roster::{Member, Roster};
use crate::walker::Walker;
use crate::{AgentId, Avoidance, Event};

/// For how many seconds before it is used a landing is kept clear.
pub(crate) const NOTICE: f32 = 1.5;

#[derive(Debug, Default)]
pub(crate) struct Landings {
    /// Each agent at the start of a crossing, with its body there and at the landing.
    waiting: Vec<(AgentId, [Body; 2])>,
    /// The landings booked in this substep, which are not in the grid yet.
    booked: Vec<Body>,
    found: Vec<u32>,
}

impl Landings {
    /// Gives the body that stands for an agent at the landing that it wants or has booked.
    pub fn note(&mut self, id: AgentId, body: &Body, walker: &Walker, navmesh: &NavMesh) -> Option<Body> {
        let landing = walker.landing(body, navmesh)?;
        if landing.presence == Presence::Wanted {
            self.waiting.push((id, [*body, landing]));
        }
        Some(landing)
    }

    /// Sends off those whose way is clear, best claim first.
    pub fn grant(
        &mut self,
        roster: &mut Roster,
        navmeshes: &[NavMesh],
        grid: &Grid,
        events: &mut Vec<Event>,
    ) {
        self.waiting.sort_by_key(|(_, [_, landing])| landing.stance.claim);
        self.booked.clear();
        for (id, [start, landing]) in self.waiting.drain(..) {
            let Ok(Member { profile, walker, .. }) = roster.get_mut(id) else { continue };
            let (settings, navmesh) = (&profile.settings, &navmeshes[profile.settings.agent_type]);
            let Some(passage) = walker.next_passage(settings, navmesh) else { continue };
            let arrival =
                if settings.auto_move && !passage.is_handed_over(settings) { passage.seconds } else { 0.0 };
            // Long enough for the one before to walk off.
            let headway = 0.2 + 3.0 * settings.radius / settings.max_speed;
            let takes_landing = |other: &Body| match other.presence {
                Presence::Solid => arrival <= NOTICE,
                Presence::Booked { seconds } => (seconds - arrival).abs() < headway || seconds == 0.0,
                Presence::Wanted => false,
            };
            let comes_this_way = |other: &Body| matches!(other.presence, Presence::Booked { .. });
            let mut is_met = |body: &Body, counts: &dyn Fn(&Body) -> bool| {
                grid.find(body.at, body.radius + grid.widest_radius, &mut self.found);
                let mut near = self.found.iter().map(|&number| grid.body(number)).chain(&self.booked);
                near.any(|other| other.number != body.number && other.overlaps(body) && counts(other))
            };
            let is_careless = settings.avoidance == Avoidance::None;
            if is_careless || !(is_met(&landing, &takes_landing) || is_met(&start, &comes_this_way)) {
                self.booked.push(Body { presence: Presence::Booked { seconds: arrival }, ..landing });
                events.extend(walker.set_off(passage).map(|kind| Event { agent: id, kind }));
            }
        }
    }
}

impl Body {
    /// The same body with its feet at `feet`.
    pub fn moved_to(&self, feet: glam::Vec3) -> Self {
        Self { at: feet.xz().as_dvec2(), floor: feet.y, top: feet.y + self.top - self.floor, ..*self }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.shares_storey(other)
            && self.at.distance(other.at) < f64::from(0.98 * (self.radius + other.radius))
    }
}
