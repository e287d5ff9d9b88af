//! An agent's validated settings, and the query filter that they amount to.

use waymesh_core::Area;
use waymesh_query::{Filter, NavMesh, Query};

use crate::{AgentSettings, CrowdError};

#[derive(Clone, Debug)]
pub(crate) struct AgentProfile {
    pub settings: AgentSettings,
    /// `None` if the navmesh's default filter will do.
    filter: Option<Box<Filter>>,
    /// The admitted areas that cost over twice as much as the cheapest.
    costly_areas: u64,
    /// The agent's radius and height as its queries name them, unless they are the baked ones or less.
    pub size: Option<[f32; 2]>,
}

impl AgentProfile {
    pub fn new(settings: AgentSettings, navmeshes: &[NavMesh]) -> Result<Self, CrowdError> {
        settings.validate()?;
        let (agent_type, given) = (settings.agent_type, navmeshes.len());
        let navmesh = navmeshes.get(agent_type).ok_or(CrowdError::NoNavMesh { agent_type, given })?;
        let (usual, size) = (navmesh.filter(), size_on(navmesh, &settings)?);
        let mut filter = usual.clone().with_mask(settings.area_mask);
        for &(area, cost) in &settings.area_costs {
            filter = filter.with_cost(area, cost)?;
        }
        let cheapest = each_of(filter.mask()).map(|area| filter.cost(area)).fold(f32::MAX, f32::min);
        let costly_areas = costlier_than(2.0 * cheapest, filter.mask(), &filter);
        let is_usual = settings.area_mask == usual.mask() && settings.area_costs.is_empty();
        Ok(Self { settings, filter: (!is_usual).then(|| filter.into()), costly_areas, size })
    }

    /// `navmesh` is that of the agent's type.
    pub fn filter<'a>(&'a self, navmesh: &'a NavMesh) -> &'a Filter {
        self.filter.as_deref().unwrap_or(navmesh.filter())
    }

    /// The admitted areas that cost at most twice as much as one of `areas`.
    pub fn areas_like(&self, areas: impl Iterator<Item = Area>, navmesh: &NavMesh) -> u64 {
        let filter = self.filter(navmesh);
        // A wide agent would keep its margin from the others, and its path does not.
        if self.costly_areas == 0 || self.size.is_some() {
            return filter.mask();
        }
        let costliest = areas.map(|area| filter.cost(area)).fold(0.0, f32::max);
        filter.mask() & !costlier_than(2.0 * costliest, self.costly_areas, filter)
    }

    /// A query with this agent's filter, size and path quality.
    #[inline]
    pub fn query<'a>(&'a self, navmeshes: &'a [NavMesh]) -> Query<'a> {
        let mut query = navmeshes[self.settings.agent_type].query();
        if let Some(filter) = &self.filter {
            query.set_filter(filter);
        }
        set_size(query.set_quality(self.settings.path_quality), self.size);
        query
    }

    /// Whether agents with these two profiles would be given the same paths.
    pub fn plans_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other]
            .map(|Self { settings, .. }| (settings.agent_type, settings.area_mask, settings.path_quality));
        ours == theirs && self.size == other.size && self.settings.area_costs == other.settings.area_costs
    }
}

/// A navmesh that has no record of headroom takes every agent to fit.
fn size_on(navmesh: &NavMesh, settings: &AgentSettings) -> Result<Option<[f32; 2]>, CrowdError> {
    let (baked, mut query) = (navmesh.agent_type(), navmesh.query());
    query.set_radius(settings.radius.max(baked.radius))?;
    if navmesh.max_height() > baked.height {
        query.set_height(settings.height.max(baked.height))?;
    }
    Ok(Some([query.radius(), query.height()]).filter(|&size| size != [baked.radius, baked.height]))
}

/// A navmesh that has since been swapped for one that cannot serve the size is walked as it was baked.
#[inline]
pub(crate) fn set_size(query: &mut Query, size: Option<[f32; 2]>) {
    if let Some([radius, height]) = size {
        _ = query.set_radius(radius);
        _ = query.set_height(height);
    }
}

fn each_of(areas: u64) -> impl Iterator<Item = Area> {
    (0..Area::COUNT as u8).filter(move |id| areas >> id & 1 == 1).filter_map(Area::new)
}

fn costlier_than(cost: f32, areas: u64, filter: &Filter) -> u64 {
    each_of(areas)
        .filter(|&area| filter.cost(area) > cost)
        .fold(0, |costlier, area| costlier | 1 << area.id())
}
