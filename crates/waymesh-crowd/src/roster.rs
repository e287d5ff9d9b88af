//! The agents of a crowd, and their handles.

use serde::{Deserialize, Serialize};
use waymesh_query::{Filter, NavMesh, Query, Scratch};

use crate::walker::Walker;
use crate::{AgentSettings, CrowdError};

/// Names an agent until it is removed. It stays good through a save and a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    pub(crate) number: u32,
    generation: u32,
}

impl AgentId {
    /// A small number that no other agent has at the same time, for indexing the game's own arrays.
    pub fn index(self) -> usize {
        self.number as usize
    }

    /// The handle as one number, which is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.number)
    }

    /// The handle that [`to_bits`](Self::to_bits) gave. Any other number gives a stale one.
    pub fn from_bits(bits: u64) -> Self {
        Self { number: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// An agent's settings, checked, with the filter that they amount to.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub settings: AgentSettings,
    /// Unless it is the navmesh's own.
    filter: Option<Box<Filter>>,
}

impl Profile {
    pub fn new(settings: AgentSettings, navmeshes: &[NavMesh]) -> Result<Self, CrowdError> {
        settings.validate()?;
        let (agent_type, given) = (settings.agent_type, navmeshes.len());
        let usual = navmeshes.get(agent_type).ok_or(CrowdError::NoNavMesh { agent_type, given })?.filter();
        if settings.area_mask == usual.mask() && settings.area_costs.is_empty() {
            return Ok(Self { settings, filter: None });
        }
        let masked = usual.clone().with_mask(settings.area_mask);
        let filter = settings
            .area_costs
            .iter()
            .try_fold(masked, |filter, &(area, cost)| filter.with_cost(area, cost))?;
        Ok(Self { settings, filter: Some(filter.into()) })
    }

    pub fn filter<'a>(&'a self, navmeshes: &'a [NavMesh]) -> &'a Filter {
        self.filter.as_deref().unwrap_or(navmeshes[self.settings.agent_type].filter())
    }

    /// The ground as this agent sees it.
    #[inline]
    pub fn query<'a>(&'a self, navmeshes: &'a [NavMesh], scratch: Scratch) -> Query<'a> {
        let mut query = navmeshes[self.settings.agent_type].query_with(scratch);
        if let Some(filter) = &self.filter {
            query.set_filter(filter);
        }
        query.set_quality(self.settings.path_quality);
        query
    }

    /// Whether the two would be given the same paths.
    pub fn plans_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other]
            .map(|Self { settings, .. }| (settings.agent_type, settings.area_mask, settings.path_quality));
        ours == theirs && self.settings.area_costs == other.settings.area_costs
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub id: AgentId,
    pub profile: Profile,
    pub walker: Walker,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    pub slots: Vec<Option<Member>>,
    /// The handle that the last agent in each empty slot had.
    pub vacated: Vec<AgentId>,
}

impl Roster {
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacated.len()
    }

    /// Whether each slot has either its own agent, or one entry among the vacated.
    pub fn is_sound(&self) -> bool {
        let mut vacated: Vec<_> = self.vacated.iter().map(|id| id.index()).collect();
        vacated.sort_unstable();
        let mut slots = self.slots.iter().enumerate();
        slots.clone().filter(|slot| slot.1.is_none()).map(|slot| slot.0).eq(vacated)
            && slots.all(|(index, slot)| slot.as_ref().is_none_or(|member| member.id.index() == index))
    }

    pub fn insert(&mut self, profile: Profile, walker: Walker) -> AgentId {
        let id = match self.vacated.pop() {
            Some(last) => AgentId { generation: last.generation.checked_add(1).unwrap_or(1), ..last },
            None => {
                self.slots.push(None);
                AgentId { number: self.slots.len() as u32 - 1, generation: 1 }
            }
        };
        self.slots[id.index()] = Some(Member { id, profile, walker });
        id
    }

    pub fn remove(&mut self, id: AgentId) -> Result<(), CrowdError> {
        self.get(id)?;
        self.slots[id.index()] = None;
        self.vacated.push(id);
        Ok(())
    }

    pub fn get(&self, id: AgentId) -> Result<&Member, CrowdError> {
        let member = self.slots.get(id.index()).and_then(Option::as_ref);
        member.filter(|member| member.id == id).ok_or(CrowdError::StaleAgent)
    }

    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Member, CrowdError> {
        let member = self.slots.get_mut(id.index()).and_then(Option::as_mut);
        member.filter(|member| member.id == id).ok_or(CrowdError::StaleAgent)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.slots.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.slots.iter_mut().flatten()
    }
}
