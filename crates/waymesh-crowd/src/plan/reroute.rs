//! Another way, for an agent whose passage is held by one that will not move, or choked by a queue.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use waymesh_query::{Path, Query, Spot};

use super::PlannedPath;
use super::bypass::Bypass;
use crate::AgentSettings;
use crate::avoid::DiscGrid;
use crate::controller::{Controller, Need};
use crate::geometry::{apart, length_of, point_along};
use crate::passage::Passage;
use crate::roster::Member;
use crate::step::Context;

/// The widest passage that counts as obstructed, in the agent's radii.
const WIDEST: f32 = 8.0;
/// How far ahead an agent in a queue looks for what holds it up, in its radii.
const QUEUE_SIGHT: usize = 24;
/// For how many seconds an agent remembers a passage as held, and as choked.
const MEMORY: [f64; 2] = [60.0, 12.0];
const MOST_REMEMBERED: usize = 4;

/// A passage that an agent would go out of its way to avoid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Obstruction {
    pub passage: Passage,
    /// How much farther the agent would walk.
    pub worth: f32,
    /// When it is forgotten.
    pub until: f64,
}

impl Obstruction {
    /// Whether a line of points goes through it.
    pub fn is_on(&self, line: &[Vec3], settings: &AgentSettings) -> bool {
        line.windows(2)
            .any(|leg| self.passage.is_crossed_by([leg[0], leg[1]], [settings.radius, settings.height]))
    }
}

/// A path that keeps out of the agent's obstructions, if there is one that is worth it, and the work that this took.
pub(super) fn plan(index: usize, need: Need, context: &mut Context) -> (Option<PlannedPath>, usize) {
    let Member { profile, controller, .. } = &mut context.roster.members[index];
    let (query, settings) = (profile.query(context.navmeshes), &profile.settings);
    let mut router = Router { query, settings, grid: context.grid, work: 4 };
    let met = match need {
        Need::WayRound(blocker) => router.held_passage(blocker, context.now),
        Need::QuickerWay => router.choked_passage(controller, context.now),
        Need::Path | Need::Recheck => None,
    };
    if met.is_none() && matches!(need, Need::WayRound(_) | Need::QuickerWay) {
        return (None, router.work);
    }
    let obstructions = &mut controller.errand.obstructions;
    obstructions.extend(met);
    let planned = router.way_round([controller.corridor.position(), controller.goal], obstructions);
    if planned.is_none() {
        obstructions.truncate(if met.is_some() { obstructions.len() - 1 } else { 0 });
    }
    obstructions.drain(..obstructions.len().saturating_sub(MOST_REMEMBERED));
    (planned, router.work)
}

struct Router<'a> {
    query: Query<'a>,
    settings: &'a AgentSettings,
    grid: &'a DiscGrid,
    work: usize,
}

impl Router<'_> {
    fn held_passage(&mut self, blocker: Vec3, now: f64) -> Option<Obstruction> {
        let radius = self.settings.radius;
        // One that stands just before a door holds it too.
        let offsets = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|it| 1.5 * radius * it);
        let passage = offsets.into_iter().find_map(|offset| {
            Passage::at(self.query.nearest(blocker + offset).ok()?, WIDEST * radius, &mut self.query)
        })?;
        Some(Obstruction { passage, worth: f32::MAX, until: now + MEMORY[0] })
    }

    /// The narrowest passage ahead, if the queue for it is long.
    fn choked_passage(&mut self, controller: &mut Controller, now: f64) -> Option<Obstruction> {
        let (radius, mut here) = (self.settings.radius, controller.corridor.position());
        let mut line = vec![controller.motion.feet];
        line.extend(controller.corridor.corners_to_its_end(&mut self.query, 8).ok()?);
        let mut narrowest: Option<Passage> = None;
        for step in 0..QUEUE_SIGHT {
            here = self.query.move_along(here, point_along(&line, step as f32 * radius)?).ok()?;
            let widest = narrowest.map_or(WIDEST * radius, |it| 0.9 * it.width);
            narrowest = Passage::at(here, widest, &mut self.query).or(narrowest);
        }
        self.work += QUEUE_SIGHT;
        let passage = narrowest?;
        let worth =
            self.delay_at(passage.middle, apart(line[0], passage.middle) + 2.0 * radius, passage.width);
        (worth > 8.0 * radius).then_some(Obstruction { passage, worth, until: now + MEMORY[1] })
    }

    /// How far the agent could walk while those within `reach` of a passage go through it.
    fn delay_at(&self, middle: Vec3, reach: f32, width: f32) -> f32 {
        let mut found = Vec::new();
        self.grid.find(middle.xz().as_dvec2(), reach, &mut found);
        let queue = found.iter().map(|&number| self.grid.disc(number)).filter(|disc| {
            let way = (middle.xz().as_dvec2() - disc.at).as_vec2();
            (disc.floor - middle.y).abs() < self.settings.height && disc.signals.heading.dot(way) > 0.0
        });
        let lanes = 1.0 + 0.25 * width / self.settings.radius;
        queue.map(|disc| 3.0 * disc.radius).sum::<f32>() / lanes
    }

    fn path(&mut self, start: Spot, goal: Spot) -> Option<Path> {
        let path = self.query.path(start, goal).ok()?;
        self.work += 4 + path.polygons().len();
        path.is_complete().then_some(path)
    }

    fn way_round(&mut self, [start, goal]: [Spot; 2], obstructions: &[Obstruction]) -> Option<PlannedPath> {
        let (direct, settings) = (self.path(start, goal)?, self.settings);
        let unshared =
            |path: &Path| PlannedPath { corners: Vec::new(), ..PlannedPath::new(path, start, goal) };
        let met = obstructions.iter().filter(|it| it.is_on(direct.corners(), settings));
        let Some(worth) = met.map(|it| it.worth).reduce(f32::min) else { return Some(unshared(&direct)) };
        let on_foot = PlannedPath::new(&direct, start, goal).corners;
        let bypass = Bypass { start, line: &on_foot, obstructions, worth, settings };
        let way = bypass.find(&self.query, &mut self.work)?;
        let mut legs = Vec::new();
        self.follow(&way, [0.0, length_of(&way)], [start, goal], obstructions, &mut legs)?;
        let corridors = legs.iter().map(|leg| Some(unshared(leg).corridor));
        let corridor = corridors.reduce(|first, next| first?.followed_by(&next?))??;
        let mut taut = vec![start.position()];
        taut.extend(corridor.clone().corners_to_its_end(&mut self.query, usize::MAX).ok()?);
        let (cost, length) =
            legs.iter().fold((0.0, 0.0), |sum, leg| (sum.0 + leg.cost(), sum.1 + length_of(leg.corners())));
        let rate = direct.cost() / length_of(direct.corners());
        let slack = if corridor.next_crossing().is_none() { length - length_of(&taut) } else { 0.0 };
        let queues = taut.iter().take(16).filter(|&&corner| apart(corner, taut[0]) > 12.0 * settings.radius);
        let delay = queues.map(|&corner| self.delay_at(corner, 8.0 * settings.radius, 2.0 * settings.radius));
        let is_better = (cost - direct.cost()) / rate - slack + delay.fold(0.0, f32::max) < worth
            && !obstructions.iter().any(|it| it.is_on(&taut, settings));
        is_better.then(|| PlannedPath { corridor, is_reroute: true, ..unshared(&direct) })
    }

    /// Adds to `legs` true paths for the stretch of a rough `way` between two distances along it. One that goes
    /// through an obstruction is planned again in two halves.
    fn follow(
        &mut self,
        way: &[Vec3],
        [from, to]: [f32; 2],
        [start, goal]: [Spot; 2],
        obstructions: &[Obstruction],
        legs: &mut Vec<Path>,
    ) -> Option<()> {
        const MOST_PIECES: f32 = 20.0;
        let path = self.path(start, goal)?;
        if !obstructions.iter().any(|it| it.is_on(path.corners(), self.settings)) {
            legs.push(path);
            return Some(());
        }
        (MOST_PIECES * (to - from) > length_of(way)).then_some(())?;
        let (half, middle) =
            (from.midpoint(to), self.query.nearest(point_along(way, from.midpoint(to))?).ok()?);
        self.follow(way, [from, half], [start, middle], obstructions, legs)?;
        self.follow(way, [half, to], [middle, goal], obstructions, legs)
    }
}
