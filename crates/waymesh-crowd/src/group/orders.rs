//! Orders to several agents at once.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waymesh_core::sort::StableSort;
use waymesh_query::{CrossingKind, Place, Spot};

use super::march::{March, Slot};
use super::route::Route;
use super::{Formation, matching};
use crate::controller::{AgentOrder, Aim};
use crate::geometry::apart;
use crate::roster::Member;
use crate::{AgentId, Crowd, CrowdError};

/// Goals make a formation if none is more than this many radii from their middle for each agent.
const SPREAD: f32 = 8.0;

/// An agent's index in the roster, and its destination.
type Sent = (usize, Spot);

impl Crowd {
    /// Sends agents to the ground nearest `goal`. They share their search, and settle round the goal, each on a
    /// [place](crate::Agent::place) of its own. So do agents that are given one goal one by one.
    ///
    /// # Errors
    /// A handle is stale or comes twice, or the goal is not finite or has no ground near that each may use.
    pub fn send(&mut self, agents: &[AgentId], goal: impl Into<Place>) -> Result<(), CrowdError> {
        let goal = goal.into();
        let sent = self.locate_goals(agents.iter().map(|&agent| (agent, goal)))?;
        self.send_each(&sent);
        Ok(())
    }

    /// Has agents march to `goal` in a formation, at the pace of the slowest. It narrows where it must, and forms
    /// again. Slots are given out so that paths do not cross. An agent that gets another order leaves it.
    ///
    /// The formation's own route is planned at once, outside the budget. Where that takes a moving surface, they
    /// go as for [`send`](Self::send).
    ///
    /// # Errors
    /// As for [`send`](Self::send), or the formation has too few slots or a number out of range.
    pub fn send_in_formation(
        &mut self,
        agents: &[AgentId],
        goal: impl Into<Place>,
        formation: &Formation,
    ) -> Result<(), CrowdError> {
        let goal = goal.into();
        let sent = self.locate_goals(agents.iter().map(|&agent| (agent, goal)))?;
        let Some(largest) = self.largest_of(&sent) else { return Ok(()) };
        let mut offsets = formation.slots(sent.len(), largest.profile.settings.radius)?;
        let facing = formation.facing.map(CrowdError::check_direction).transpose()?;
        offsets.stable_sort_by(|a, b| b.y.total_cmp(&a.y));
        let Some(mut march) = self.plan_march(&sent, sent[0].1, &offsets) else {
            self.send_each(&sent);
            return Ok(());
        };
        let forward = march.route.forward_at(0.0, 8.0 * largest.profile.settings.radius);
        let places: Vec<_> = offsets.iter().map(|it| it.x * forward.perp() + it.y * forward).collect();
        let (feet, middle) = (self.feet_of(&sent), self.middle_of(&sent).xz());
        let assigned = matching::assign(&feet.map(|it| it.xz() - middle).collect::<Vec<_>>(), &places);
        assigned.into_iter().zip(agents).for_each(|(slot, &agent)| march.slots[slot].agent = agent);
        self.begin_march(March { facing, ..march }, &sent);
        Ok(())
    }

    /// Sends each agent to a goal of its own. They march at the pace of the slowest, laid out as their goals are,
    /// unless those are far apart.
    ///
    /// # Errors
    /// As for [`send`](Self::send).
    pub fn send_together(&mut self, goals: &[(AgentId, Vec3)]) -> Result<(), CrowdError> {
        let sent = self.locate_goals(goals.iter().map(|&(agent, goal)| (agent, goal.into())))?;
        let middle = sent.iter().map(|it| it.1.position()).sum::<Vec3>() / sent.len() as f32;
        let from_middle = |it: &&Sent| it.1.position().distance(middle);
        let Some(&(_, goal)) = sent.iter().min_by(|a, b| from_middle(a).total_cmp(&from_middle(b))) else {
            return Ok(());
        };
        let forward = (middle - self.middle_of(&sent)).xz().normalize_or(Vec2::Y);
        let offset = |it: &Sent| (it.1.position() - goal.position()).xz();
        let offsets: Vec<_> =
            sent.iter().map(offset).map(|it| Vec2::new(forward.perp_dot(it), forward.dot(it))).collect();
        let reach =
            self.largest_of(&sent).map_or(0.0, |it| SPREAD * it.profile.settings.radius * sent.len() as f32);
        let is_compact = offsets.iter().all(|it| it.length() <= reach);
        match is_compact.then(|| self.plan_march(&sent, goal, &offsets)).flatten() {
            Some(march) => self.begin_march(March { is_fixed: true, ..march }, &sent),
            None => self.send_each(&sent),
        }
        Ok(())
    }

    fn locate_goals(&self, goals: impl Iterator<Item = (AgentId, Place)>) -> Result<Vec<Sent>, CrowdError> {
        let (mut sent, mut last) = (Vec::<Sent>::new(), None);
        for (agent, goal) in goals {
            let index = self.roster.index_of(agent)?;
            let profile = &self.roster.members[index].profile;
            let is_known =
                |it: &&Sent| last == Some(goal) && self.roster.members[it.0].profile.plans_like(profile);
            let spot = sent
                .last()
                .filter(is_known)
                .map_or_else(|| profile.query(&self.navmeshes).locate(goal), |it| Ok(it.1))?;
            sent.push((index, spot));
            last = Some(goal);
        }
        let mut indices: Vec<_> = sent.iter().map(|it| it.0).collect();
        indices.stable_sort();
        if indices.windows(2).any(|pair| pair[0] == pair[1]) {
            Err(CrowdError::RepeatedAgent)
        } else {
            Ok(sent)
        }
    }

    fn send_each(&mut self, sent: &[Sent]) {
        for &(index, goal) in sent {
            self.workspace.touch(index);
            let Member { profile, controller, .. } = &mut self.roster.members[index];
            controller.go_to(
                AgentOrder::Go,
                goal,
                &profile.settings,
                &mut profile.query(&self.navmeshes),
                self.clock,
            );
        }
    }

    fn largest_of(&self, sent: &[Sent]) -> Option<&Member> {
        let members = sent.iter().map(|it| &self.roster.members[it.0]);
        members.min_by(|a, b| b.profile.settings.radius.total_cmp(&a.profile.settings.radius))
    }

    fn feet_of<'a>(&'a self, sent: &'a [Sent]) -> impl Iterator<Item = Vec3> + 'a {
        sent.iter().map(|it| self.roster.members[it.0].controller.motion.feet)
    }

    fn middle_of(&self, sent: &[Sent]) -> Vec3 {
        self.feet_of(sent).sum::<Vec3>() / sent.len() as f32
    }

    /// A march from the agents' middle, with their slots in the order given. `None` if it has no route on firm ground.
    fn plan_march(&self, sent: &[Sent], goal: Spot, offsets: &[Vec2]) -> Option<March> {
        let (mut query, middle) =
            (self.largest_of(sent)?.profile.query(&self.navmeshes), self.middle_of(sent));
        let central = self.feet_of(sent).min_by(|&a, &b| apart(a, middle).total_cmp(&apart(b, middle)))?;
        let start = query.raycast(central, middle).ok()?.stop;
        let path = query.path(start, goal.position()).ok()?;
        let is_firm = path.crossings().iter().all(|it| matches!(it.kind, CrossingKind::Link { .. }))
            && [start, path.end()?].into_iter().all(|it| query.navmesh().surface_of(it).is_none());
        let mut route = Route::default();
        route.continue_with(0.0, &path);
        let slot = |(sent, &offset): (&Sent, &Vec2)| Slot { agent: self.roster.members[sent.0].id, offset };
        (is_firm && path.is_complete()).then(|| March {
            number: self.groups.march_count,
            slots: sent.iter().zip(offsets).map(slot).collect(),
            is_fixed: false,
            goal: goal.position(),
            facing: None,
            route,
            distance: -offsets.iter().map(|it| it.y).sum::<f32>() / offsets.len() as f32,
            is_stale: false,
        })
    }

    fn begin_march(&mut self, march: March, sent: &[Sent]) {
        for &(index, goal) in sent {
            self.workspace.touch(index);
            let Member { profile, controller, .. } = &mut self.roster.members[index];
            controller.take_order(AgentOrder::March(march.number), self.clock);
            controller.set_out(goal, &profile.settings, self.clock);
            (controller.errand.destination, controller.nav.aim) = (goal, Aim::Slot);
        }
        self.groups.march_count = self.groups.march_count.wrapping_add(1);
        self.groups.marches.push(march);
        self.groups.next_update = self.clock;
    }
}
