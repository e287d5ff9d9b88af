//! Which parts of the tables hold for one search.

use rustc_hash::FxHashMap;

use super::Tables;
use crate::filter::FilteredMesh;
use crate::graph::GraphNode;
use crate::mesh::{AreaSet, Key, set_bits};

/// How a filter differs from its navmesh's own, on the ground and links that there are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FilterDifference {
    /// The areas that only one admits, or that cost the same as another area under only one.
    areas: u64,
    /// Whether either has flags, locked gates or rules that may keep it off some polygons, or the agent is tall.
    has_tests: bool,
    /// The least of its costs, each as a share of the navmesh's own.
    pub least_share: f32,
    has_own_costs: bool,
    /// Whether it admits nothing more, and finds nothing cheaper.
    pub is_stricter: bool,
}

impl Default for FilterDifference {
    /// None.
    fn default() -> Self {
        Self { areas: 0, has_tests: false, least_share: 1.0, has_own_costs: true, is_stricter: true }
    }
}

impl FilterDifference {
    #[inline]
    pub fn new(view: FilteredMesh) -> Self {
        if view.is_the_navmeshs_own() { Self::default() } else { Self::compare(view) }
    }

    fn compare(view: FilteredMesh) -> Self {
        let (ours, own) = (view.filter, view.mesh.filter());
        let ground = view.mesh.areas_present() as u64;
        let used = (ground | view.mesh.network.areas) & ours.mask();
        let mut areas = ground & (ours.mask() ^ own.mask());
        let admitted = || set_bits((ground & ours.mask() & own.mask()).into());
        for (a, b) in admitted().flat_map(|a| admitted().take_while(move |&b| b < a).map(move |b| (a, b))) {
            if (ours.costs[a] == ours.costs[b]) != (own.costs[a] == own.costs[b]) {
                areas |= 1 << if ours.costs[a] == own.costs[a] { b } else { a };
            }
        }
        let shares = set_bits(used.into()).map(|area| ours.costs[area] / own.costs[area]);
        let least_share = shares.reduce(f32::min).unwrap_or(1.0);
        let is_stricter = least_share >= 1.0 && used & !own.mask() == 0 && !own.has_tests();
        Self {
            areas,
            has_tests: ours.has_tests() || own.has_tests() || view.size.height > 0.0,
            least_share,
            has_own_costs: ours.costs == own.costs,
            is_stricter,
        }
    }

    /// Whether the graph may have other nodes or edges than the tables do.
    #[inline]
    pub fn changes_graph(&self) -> bool {
        self.areas != 0 || self.has_tests
    }

    pub fn changes_tile(&self, view: FilteredMesh, slot: u32) -> bool {
        let tile = view.mesh.tile(slot);
        let may_refuse =
            || [view.filter, view.mesh.filter()].iter().any(|filter| filter.tests_may_refuse(tile));
        tile.present & AreaSet::from(self.areas) != 0
            || self.has_tests && (may_refuse() || view.is_too_tall_for(slot))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ValidExtent {
    #[default]
    Nothing,
    /// Some tiles are outdated, or differ to the filter.
    Part,
    Whole,
}

/// Works out, as a search comes to each tile, whether its table holds.
#[derive(Debug, Default)]
pub(crate) struct Validity {
    extent: ValidExtent,
    has_no_list: bool,
    difference: FilterDifference,
    /// Whether each tile's listed nodes are those that the search would find.
    has_nodes: FxHashMap<u32, bool>,
    /// For each tile, the bits of the tiles that its lists look into and of which that is not so.
    invalid_bits: FxHashMap<u32, u64>,
    /// What the search has found at corners and at ends of portals, where the tables do not say.
    pub keys_at_vertices: FxHashMap<(Key, u8), Option<Key>>,
    pub unlisted_nodes: FxHashMap<Key, GraphNode>,
    /// The work of finding that, which has yet to be counted.
    pub fan_work: usize,
}

impl Validity {
    /// Gives the cost for which a unit of a landmark distance stands, or 0 if those do not hold.
    #[inline]
    pub fn begin(&mut self, tables: &Tables, difference: FilterDifference) -> f64 {
        let is_whole = tables.outdated.is_empty() && !difference.changes_graph();
        (self.difference, self.has_no_list) = (difference, false);
        self.extent = match is_whole {
            _ if tables.is_empty() => ValidExtent::Nothing,
            true => ValidExtent::Whole,
            false => ValidExtent::Part,
        };
        self.has_nodes.clear();
        self.invalid_bits.clear();
        self.forget_nodes();
        let has_landmarks = is_whole && tables.has_landmarks() && tables.is_up_to_date();
        if has_landmarks { tables.quantum * f64::from(difference.least_share) } else { 0.0 }
    }

    #[inline]
    fn forget_nodes(&mut self) {
        self.keys_at_vertices.clear();
        self.unlisted_nodes.clear();
        self.fan_work = 0;
    }

    /// Whether edges cost what they did when their lists were sorted.
    #[inline]
    pub fn has_own_costs(&self) -> bool {
        self.difference.has_own_costs
    }

    pub fn trust_all(&mut self) {
        self.extent = ValidExtent::Whole;
        self.forget_nodes();
    }

    pub fn trust_no_list(&mut self) {
        self.has_no_list = true;
    }

    pub fn trust_nothing(&mut self) {
        self.extent = ValidExtent::Nothing;
    }

    #[inline(always)]
    pub fn has_nodes_of(&mut self, view: FilteredMesh, tables: &Tables, slot: u32) -> bool {
        self.extent == ValidExtent::Whole
            || self.extent == ValidExtent::Part && self.look_at(view, tables, slot)
    }

    #[inline(never)]
    fn look_at(&mut self, view: FilteredMesh, tables: &Tables, slot: u32) -> bool {
        let difference = self.difference;
        *self.has_nodes.entry(slot).or_insert_with(|| {
            // The nodes on a tile's seams depend on the polygons across them.
            let differs =
                || view.mesh.slots_round(slot).chain([slot]).any(|it| difference.changes_tile(view, it));
            tables.tiles.get(slot).is_some_and(|table| !table.is_outdated)
                && !(difference.changes_graph() && differs())
        })
    }

    /// Whether the tables have one list of a node's edges, as a sweep would find it.
    #[inline(always)]
    pub fn has_list(&mut self, view: FilteredMesh, tables: &Tables, node: Key, side: u8) -> bool {
        if node.index & Tables::LISTED == 0 || self.has_no_list {
            return false;
        }
        let table = tables.tile(node.slot);
        let bits = table.stale
            | if self.extent == ValidExtent::Whole { 0 } else { self.bits(view, tables, node.slot) };
        bits == 0
            || bits != u64::MAX
                && bits & table.masks[(node.index - Tables::LISTED) as usize][usize::from(side)] == 0
    }

    #[inline(never)]
    fn bits(&mut self, view: FilteredMesh, tables: &Tables, slot: u32) -> u64 {
        if let Some(&bits) = self.invalid_bits.get(&slot) {
            return bits;
        }
        let bits = tables.tile(slot).bits_where(|seen| !self.look_at(view, tables, seen));
        self.invalid_bits.insert(slot, bits);
        bits
    }
}
