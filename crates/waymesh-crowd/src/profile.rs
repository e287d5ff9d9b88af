//! An agent's validated settings, and the query filter that they amount to. Agents that are alike share one.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use waymesh_core::Area;
use waymesh_query::{Filter, NavMesh, Query};

use crate::{AgentSettings, CrowdError};

/// The crowd's filters, and the profiles that it made last.
#[derive(Debug, Default)]
pub(crate) struct Profiles {
    pub filters: BTreeMap<u8, Filter>,
    recent: VecDeque<Arc<AgentProfile>>,
}

impl Profiles {
    pub fn new(filters: BTreeMap<u8, Filter>) -> Self {
        Self { filters, recent: VecDeque::new() }
    }

    pub fn get(
        &mut self,
        settings: AgentSettings,
        navmeshes: &[NavMesh],
    ) -> Result<Arc<AgentProfile>, CrowdError> {
        const MOST_RECENT: usize = 32;
        if let Some(known) = self.recent.iter().find(|it| it.settings == settings) {
            return Ok(known.clone());
        }
        let profile = Arc::new(AgentProfile::new(settings, navmeshes, &self.filters)?);
        self.recent.truncate(MOST_RECENT - 1);
        self.recent.push_front(profile.clone());
        Ok(profile)
    }
}

#[derive(Debug)]
pub(crate) struct AgentProfile {
    pub settings: AgentSettings,
    /// `None` if the navmesh's default filter will do.
    filter: Option<Box<Filter>>,
    /// The admitted areas that cost over twice as much as the cheapest.
    costly_areas: u64,
    /// The agent's radius and height as its queries name them, unless they are the baked ones or less.
    size: Option<[f32; 2]>,
}

impl AgentProfile {
    fn new(
        settings: AgentSettings,
        navmeshes: &[NavMesh],
        filters: &BTreeMap<u8, Filter>,
    ) -> Result<Self, CrowdError> {
        settings.validate()?;
        let (agent_type, given) = (settings.agent_type, navmeshes.len());
        let navmesh = navmeshes.get(agent_type).ok_or(CrowdError::NoNavMesh { agent_type, given })?;
        let (usual, size) = (navmesh.filter(), size_on(navmesh, &settings)?);
        let mut filter = match settings.filter {
            Some(number) => {
                let named = filters.get(&number).ok_or(CrowdError::NoFilter { number })?;
                named.clone().with_mask(named.mask() & settings.area_mask)
            }
            None => usual.clone().with_mask(settings.area_mask),
        };
        for &(area, cost) in &settings.area_costs {
            filter = filter.with_cost(area, cost)?;
        }
        let cheapest = each_of(filter.mask()).map(|area| filter.cost(area)).fold(f32::MAX, f32::min);
        let costly_areas = costlier_than(2.0 * cheapest, filter.mask(), &filter);
        let is_usual =
            settings.filter.is_none() && settings.area_mask == usual.mask() && settings.area_costs.is_empty();
        Ok(Self { settings, filter: (!is_usual).then(|| filter.into()), costly_areas, size })
    }

    /// `navmesh` is that of the agent's type.
    pub fn filter<'a>(&'a self, navmesh: &'a NavMesh) -> &'a Filter {
        self.filter.as_deref().unwrap_or(navmesh.filter())
    }

    pub fn navmesh<'a>(&self, navmeshes: &'a [NavMesh]) -> &'a NavMesh {
        &navmeshes[self.settings.agent_type]
    }

    /// The admitted areas that cost over twice as much as any of `areas`.
    #[inline]
    pub fn areas_dearer_than(&self, areas: impl Iterator<Item = Area>, navmesh: &NavMesh) -> u64 {
        if self.costly_areas == 0 {
            return 0;
        }
        let filter = self.filter(navmesh);
        let costliest = areas.map(|area| filter.cost(area)).fold(0.0, f32::max);
        costlier_than(2.0 * costliest, self.costly_areas, filter)
    }

    /// A query with this agent's filter, size and path quality.
    #[inline]
    pub fn query<'a>(&'a self, navmeshes: &'a [NavMesh]) -> Query<'a> {
        self.query_on(self.navmesh(navmeshes))
    }

    /// The crowd makes its profiles anew for a navmesh of another bake, so `navmesh` serves the size.
    #[inline]
    pub fn query_on<'a>(&'a self, navmesh: &'a NavMesh) -> Query<'a> {
        let mut query = navmesh.query();
        if let Some(filter) = &self.filter {
            query.set_filter(filter);
        }
        if let Some([radius, height]) = self.size {
            let outcome = query.set_size(radius, height);
            debug_assert!(outcome.is_ok());
        }
        query.set_quality(self.settings.path_quality);
        query
    }

    /// Whether agents with these two profiles would be given the same paths.
    pub fn plans_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.filters_like(other)
                && (self.size, self.settings.path_quality) == (other.size, other.settings.path_quality)
    }

    /// Whether they would, if they were of one size.
    pub fn filters_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.settings, &other.settings]
            .map(|it| (it.agent_type, it.filter, it.area_mask, &it.area_costs));
        ours == theirs
    }
}

/// Whether the profiles that were made for one navmesh hold for the other.
pub(crate) fn serves_alike(old: &NavMesh, new: &NavMesh) -> bool {
    std::ptr::eq(old.filter(), new.filter()) && old.max_radius() == new.max_radius()
}

/// A navmesh that has no record of headroom takes every agent to fit.
fn size_on(navmesh: &NavMesh, settings: &AgentSettings) -> Result<Option<[f32; 2]>, CrowdError> {
    let (baked, mut query) = (navmesh.agent_type(), navmesh.query());
    let height = if navmesh.max_height() > baked.height { settings.height } else { baked.height };
    query.set_size(settings.radius.max(baked.radius), height.max(baked.height))?;
    Ok(Some([query.radius(), query.height()]).filter(|&size| size != [baked.radius, baked.height]))
}

fn each_of(mut areas: u64) -> impl Iterator<Item = Area> {
    std::iter::from_fn(move || {
        let id = (areas != 0).then(|| areas.trailing_zeros())?;
        areas &= areas - 1;
        Area::new(id as u8)
    })
}

fn costlier_than(cost: f32, areas: u64, filter: &Filter) -> u64 {
    each_of(areas)
        .filter(|&area| filter.cost(area) > cost)
        .fold(0, |costlier, area| costlier | 1 << area.id())
}
