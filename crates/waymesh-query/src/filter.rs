//! Which ground a query may use, and at what cost.

use std::fmt;
use std::sync::Arc;

use waymesh_core::{Area, Areas};

use crate::clearance::AgentSize;
use crate::links::LinkEdge;
use crate::mesh::{AreaSet, JoinedTile, Key, set_bits};
use crate::{GateId, NavMesh, Polygon, QueryError};

type PolygonRule<T> = Arc<dyn Fn(Polygon<'_>) -> T + Send + Sync>;

/// Which ground a query may use, and what a unit of plan-view distance costs there.
///
/// Start from a clone of [`NavMesh::filter`], which has the level's own costs.
#[derive(Clone)]
pub struct Filter {
    pub(crate) costs: [f32; Area::COUNT],
    mask: u64,
    include_flags: u16,
    exclude_flags: u16,
    rule: Option<PolygonRule<bool>>,
    surcharge: Option<PolygonRule<f32>>,
    locked: Option<Arc<[GateId]>>,
    /// Whether it has a rule, a surcharge or a locked gate.
    has_rules: bool,
}

impl Default for Filter {
    /// Admits every area but "unwalk", each at cost 1.
    fn default() -> Self {
        Self {
            costs: [1.0; Area::COUNT],
            mask: !(1 << Area::UNWALK.id()),
            include_flags: u16::MAX,
            exclude_flags: 0,
            rule: None,
            surcharge: None,
            locked: None,
            has_rules: false,
        }
    }
}

impl Filter {
    /// Admits every area but "unwalk", at the costs that `areas` gives them.
    pub fn new(areas: &Areas) -> Self {
        let mut filter = Self::default();
        for (area, _, cost) in areas.iter() {
            filter.costs[usize::from(area.id())] = cost;
        }
        filter
    }

    /// Sets what a unit of distance costs in `area`. Costs below 1 are fine.
    ///
    /// # Errors
    /// The cost is not above 0 and finite.
    pub fn with_cost(mut self, area: Area, cost: f32) -> Result<Self, QueryError> {
        QueryError::unless(cost > 0.0 && cost.is_finite(), "an area's cost", "above 0 and finite")?;
        self.costs[usize::from(area.id())] = cost;
        Ok(self)
    }

    /// Keeps queries out of `area`, and off the links that have it.
    #[must_use]
    pub fn without(mut self, area: Area) -> Self {
        self.mask &= !(1 << area.id());
        self
    }

    /// Admits just the areas whose bit, `1 << area.id()`, is set.
    #[must_use]
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// Admits only the polygons and links that have one or more of these flags. The default is all 16.
    #[must_use]
    pub fn with_include_flags(self, flags: u16) -> Self {
        Self { include_flags: flags, ..self }
    }

    /// Keeps queries off the polygons and links that have any of these flags. The default is none.
    #[must_use]
    pub fn with_exclude_flags(self, flags: u16) -> Self {
        Self { exclude_flags: flags, ..self }
    }

    /// Keeps queries out of a gate even while it is open: a door to which this agent has no key.
    #[must_use]
    pub fn with_locked(self, gate: GateId) -> Self {
        let locked = self.locked.as_deref().unwrap_or_default().iter().copied().chain([gate]).collect();
        Self { locked: Some(locked), has_rules: true, ..self }
    }

    /// Also keeps queries off each polygon for which `admits` is false. It must not change its mind
    /// during a query.
    #[must_use]
    pub fn with_rule(self, admits: impl Fn(Polygon<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self { rule: Some(Arc::new(admits)), has_rules: true, ..self }
    }

    /// Multiplies each polygon's cost by `factor`. A factor below 1 counts as 1, and an infinite one
    /// keeps queries off the polygon.
    #[must_use]
    pub fn with_surcharge(self, factor: impl Fn(Polygon<'_>) -> f32 + Send + Sync + 'static) -> Self {
        Self { surcharge: Some(Arc::new(factor)), has_rules: true, ..self }
    }

    /// What a unit of distance costs in `area`.
    pub fn cost(&self, area: Area) -> f32 {
        self.costs[usize::from(area.id())]
    }

    /// The admitted areas, with bit `1 << area.id()` set for each.
    pub fn mask(&self) -> u64 {
        self.mask
    }

    /// The flags of which a polygon or link needs one.
    pub fn include_flags(&self) -> u16 {
        self.include_flags
    }

    /// The flags of which a polygon or link may have none.
    pub fn exclude_flags(&self) -> u16 {
        self.exclude_flags
    }

    /// The gates that it keeps queries out of.
    pub fn locked(&self) -> &[GateId] {
        self.locked.as_deref().unwrap_or_default()
    }

    /// Whether it has a [rule](Self::with_rule) or a [surcharge](Self::with_surcharge), which cannot be saved.
    pub fn calls_back(&self) -> bool {
        self.rule.is_some() || self.surcharge.is_some()
    }

    #[inline]
    fn admits_flags(&self, flags: u16) -> bool {
        flags & self.include_flags != 0 && flags & self.exclude_flags == 0
    }

    #[inline]
    fn tests_flags(&self) -> bool {
        (self.include_flags, self.exclude_flags) != (u16::MAX, 0)
    }

    /// Whether it looks at more of a polygon than its area.
    #[inline]
    pub(crate) fn has_tests(&self) -> bool {
        self.has_rules || self.tests_flags()
    }

    fn is_a_copy_of(&self, other: &Self) -> bool {
        fn address<T>(rule: &Option<PolygonRule<T>>) -> Option<*const ()> {
            rule.as_ref().map(|rule| Arc::as_ptr(rule).cast())
        }
        let tests = |it: &Self| {
            (it.mask, it.include_flags, it.exclude_flags, address(&it.rule), address(&it.surcharge))
        };
        tests(self) == tests(other) && self.locked == other.locked && self.costs == other.costs
    }

    /// Whether its flags, locked gates or rules may refuse or surcharge some polygon of `tile`.
    pub(crate) fn tests_may_refuse(&self, tile: &JoinedTile) -> bool {
        let is_locked =
            |&gate: &u16| self.locked.as_ref().is_some_and(|locked| locked.contains(&GateId::new(gate)));
        self.rule.is_some()
            || self.surcharge.is_some()
            || tile.topology.gates.iter().any(is_locked)
            || self.tests_flags() && tile.states.iter().any(|state| !self.admits_flags(state.flags))
    }

    #[inline]
    fn admits_all(&self, states: AreaSet, has_gates: impl FnOnce() -> bool) -> bool {
        let rules_apply = self.has_rules && (self.rule.is_some() || self.surcharge.is_some() || has_gates());
        !rules_apply && !self.tests_flags() && states & !AreaSet::from(self.mask) == 0
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("mask", &self.mask)
            .field("include_flags", &self.include_flags)
            .field("exclude_flags", &self.exclude_flags)
            .field("costs", &self.costs)
            .finish_non_exhaustive()
    }
}

/// A navmesh as a filter sees it. Every search asks this what it may use, and at what cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FilteredMesh<'a> {
    pub mesh: &'a NavMesh,
    pub filter: &'a Filter,
    pub size: AgentSize,
    /// Whether every polygon is admitted, which spares looking at each.
    pub admits_all: bool,
    /// The lowest cost of any admitted ground, and whether all of it costs just that.
    pub least_rate: f32,
    pub is_uniform: bool,
}

impl<'a> FilteredMesh<'a> {
    #[inline]
    pub fn new(mesh: &'a NavMesh, filter: &'a Filter) -> Self {
        // The tables serve a filter with tests only if it is the navmesh's own, which is known by its address.
        let filter =
            if filter.has_tests() && filter.is_a_copy_of(mesh.filter()) { mesh.filter() } else { filter };
        let (mut least_rate, mut most) = (f32::MAX, 0.0_f32);
        for area in set_bits(mesh.areas_present() & AreaSet::from(filter.mask)) {
            (least_rate, most) = (least_rate.min(filter.costs[area]), most.max(filter.costs[area]));
        }
        let is_uniform = least_rate >= most && filter.surcharge.is_none();
        Self {
            mesh,
            filter,
            size: AgentSize::default(),
            admits_all: filter.admits_all(mesh.areas_present(), || true),
            least_rate,
            is_uniform,
        }
    }

    #[inline]
    pub fn with_size(self, size: AgentSize) -> Self {
        let admits_all = size.height == 0.0 && self.filter.admits_all(self.mesh.areas_present(), || true);
        Self { size, admits_all, ..self }
    }

    /// The view that the search tables and the cached necks are for, with the same margin.
    #[inline]
    pub fn with_own_filter(self) -> Self {
        Self { size: AgentSize { height: 0.0, ..self.size }, ..Self::new(self.mesh, self.mesh.filter()) }
    }

    #[inline]
    pub fn is_the_navmeshs_own(&self) -> bool {
        std::ptr::eq(self.filter, self.mesh.filter()) && self.size.height == 0.0
    }

    /// Whether the agent keeps a [margin](crate::clearance) from walls.
    #[inline]
    pub fn is_wide(&self) -> bool {
        self.size.margin > 0.0
    }

    #[inline]
    pub fn margin(&self) -> f64 {
        self.size.margin.into()
    }

    /// Whether some polygon of the tile has too little headroom.
    #[inline]
    pub fn is_too_tall_for(&self, slot: u32) -> bool {
        self.size.height > 0.0 && self.mesh.tile(slot).topology.least_headroom < self.size.height
    }

    /// Admits even the polygons that are disabled or shut. Their costs must not be asked.
    pub fn unfiltered(mesh: &'a NavMesh) -> Self {
        Self { admits_all: true, ..Self::new(mesh, mesh.filter()) }
    }

    /// What a unit of distance costs on `polygon`, if it is admitted.
    #[inline]
    pub fn cost(&self, polygon: Key) -> Option<f32> {
        let state = self.mesh.tile(polygon.slot).states[polygon.index as usize];
        let cost = self
            .area_cost(state.area)
            .filter(|_| state.is_open() && self.filter.admits_flags(state.flags))?;
        if self.filter.has_rules | (self.size.height > 0.0) {
            self.apply_rules(polygon, cost)
        } else {
            Some(cost)
        }
    }

    #[inline]
    pub fn admits(&self, polygon: Key) -> bool {
        self.admits_all || self.cost(polygon).is_some()
    }

    /// Whether every polygon of the tile is surely admitted.
    #[inline]
    pub fn admits_all_of(&self, slot: u32) -> bool {
        let tile = || self.mesh.tile(slot);
        self.admits_all
            || self.filter.admits_all(tile().present, || !tile().topology.gates.is_empty())
                && !self.is_too_tall_for(slot)
    }

    /// What a unit of distance costs in `area`, if it is admitted.
    #[inline]
    pub fn area_cost(&self, area: Area) -> Option<f32> {
        (self.filter.mask >> area.id() & 1 == 1).then(|| self.filter.cost(area))
    }

    /// What it costs to take `edge`, if that and the polygon beyond are admitted.
    #[inline]
    pub fn link_cost(&self, edge: &LinkEdge) -> Option<f32> {
        let is_open = edge.is_open() && edge.flags.is_none_or(|flags| self.filter.admits_flags(flags));
        let rate = self.area_cost(edge.area).filter(|_| is_open && self.admits(edge.to.polygon))?;
        Some(rate * edge.length(self.mesh))
    }

    /// The lowest cost of any admitted area that a link edge has.
    pub fn cheapest_link(&self) -> f32 {
        let areas = set_bits((self.mesh.network.areas & self.filter.mask).into());
        areas.map(|area| self.filter.costs[area]).fold(f32::MAX, f32::min)
    }

    #[cold]
    fn apply_rules(&self, polygon: Key, cost: f32) -> Option<f32> {
        let polygon = Polygon::new(self.mesh, polygon);
        let is_locked = self
            .filter
            .locked
            .as_ref()
            .zip(polygon.gate())
            .is_some_and(|(locked, gate)| locked.contains(&gate));
        if is_locked
            || polygon.headroom() < self.size.height
            || self.filter.rule.as_ref().is_some_and(|admits| !admits(polygon))
        {
            return None;
        }
        let cost = cost * self.filter.surcharge.as_ref().map_or(1.0, |factor| factor(polygon).max(1.0));
        cost.is_finite().then_some(cost)
    }
}
