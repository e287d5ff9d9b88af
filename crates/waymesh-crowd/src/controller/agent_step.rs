//! What one agent's update may use during a substep.

use waymesh_query::Query;

use crate::avoid::{DiscGrid, Surroundings};
use crate::profile::AgentProfile;
use crate::{AgentId, AgentSettings, Event, EventKind};

pub(crate) struct AgentStep<'a> {
    pub id: AgentId,
    /// The agent's index in the roster, and so its disc's.
    pub index: u32,
    pub profile: &'a AgentProfile,
    /// A shortcut to `profile.settings`.
    pub settings: &'a AgentSettings,
    pub query: Query<'a>,
    pub grid: &'a DiscGrid,
    pub around: &'a mut Surroundings,
    pub events: &'a mut Vec<Event>,
    pub seconds: f32,
    pub now: f64,
}

impl AgentStep<'_> {
    /// Lends the agent's query or, if there are `avoided` areas, one of the baked size that keeps out of those too.
    #[inline]
    pub(super) fn without<T>(
        &mut self,
        avoided: u64,
        act: impl FnOnce(&mut Query, &mut Surroundings) -> T,
    ) -> T {
        if avoided == 0 {
            return act(&mut self.query, self.around);
        }
        let (navmesh, filter) = (self.query.navmesh(), self.query.filter());
        let narrowed = filter.clone().with_mask(filter.mask() & !avoided);
        act(navmesh.query().set_filter(&narrowed), self.around)
    }

    pub(super) fn emit(&mut self, kind: EventKind) {
        self.events.push(Event { agent: self.id, kind });
    }
}
