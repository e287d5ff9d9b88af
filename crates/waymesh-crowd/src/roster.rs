//! The store of a crowd's agents, and their generational handles.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymesh_core::TileGrid;
use waymesh_core::sort::StableSort;

use crate::CrowdError;
use crate::controller::Controller;
use crate::profile::AgentProfile;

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

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub id: AgentId,
    pub profile: Arc<AgentProfile>,
    pub controller: Controller,
}

impl Member {
    /// Prefetches the member after next. Members are too large for the hardware prefetcher to follow.
    #[inline]
    pub fn prefetch_ahead(&self) {
        let ahead = std::ptr::from_ref(self).wrapping_add(2);
        for offset in (0..size_of::<Self>()).step_by(64) {
            branches::prefetch_read_data::<_, 0>(ahead.wrapping_byte_add(offset));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    /// In the order in which they are updated.
    pub members: Vec<Member>,
    /// For each handle's number, the agent's index in `members`, or else `NOWHERE`.
    places: Vec<u32>,
    /// The last handle that each free number had.
    pub vacated: Vec<AgentId>,
}

const NOWHERE: u32 = u32::MAX;

impl Roster {
    /// `None` unless each handle's number is used once, and none is skipped.
    pub fn new(members: Vec<Member>, vacated: Vec<AgentId>) -> Option<Self> {
        let mut numbers: Vec<_> =
            members.iter().map(|it| &it.id).chain(&vacated).map(|id| id.index()).collect();
        numbers.stable_sort();
        numbers.iter().copied().eq(0..numbers.len()).then(|| {
            let mut roster = Self { members, places: vec![NOWHERE; numbers.len()], vacated };
            roster.note_places();
            roster
        })
    }

    pub fn insert(&mut self, profile: Arc<AgentProfile>, controller: Controller) -> AgentId {
        let id = match self.vacated.pop() {
            Some(last) => AgentId { generation: last.generation.checked_add(1).unwrap_or(1), ..last },
            None => {
                self.places.push(NOWHERE);
                AgentId { number: self.places.len() as u32 - 1, generation: 1 }
            }
        };
        self.places[id.index()] = self.members.len() as u32;
        // Members are large, so doubling would leave much unused.
        if self.members.len() == self.members.capacity() {
            self.members.reserve_exact(4 + self.members.len() / 4);
        }
        self.members.push(Member { id, profile, controller });
        id
    }

    pub fn remove(&mut self, id: AgentId) -> Result<(), CrowdError> {
        let place = self.index_of(id)?;
        self.members.swap_remove(place);
        if let Some(moved) = self.members.get(place) {
            self.places[moved.id.index()] = place as u32;
        }
        self.places[id.index()] = NOWHERE;
        self.vacated.push(id);
        Ok(())
    }

    pub fn get(&self, id: AgentId) -> Result<&Member, CrowdError> {
        self.index_of(id).map(|place| &self.members[place])
    }

    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Member, CrowdError> {
        self.index_of(id).map(|place| &mut self.members[place])
    }

    /// In order of [`AgentId::index`].
    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.places.iter().filter_map(|&place| self.members.get(place as usize))
    }

    /// Groups the agents by tile, so that each finds its polygons and its neighbours in the cache.
    pub fn sort_by_tile(&mut self, grid: TileGrid) {
        self.members.stable_sort_by_cached_key(|member| {
            let tile = grid.tile_at(member.controller.motion.at());
            (tile.z, tile.x)
        });
        self.note_places();
    }

    fn note_places(&mut self) {
        self.members.iter().zip(0..).for_each(|(member, place)| self.places[member.id.index()] = place);
    }

    pub fn index_of(&self, id: AgentId) -> Result<usize, CrowdError> {
        let place = self.places.get(id.index()).map(|&place| place as usize);
        place
            .filter(|&place| self.members.get(place).is_some_and(|it| it.id == id))
            .ok_or(CrowdError::StaleAgent)
    }
}
