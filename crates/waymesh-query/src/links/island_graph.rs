//! The directed graph of islands and the links between them, which rules out goals with no search.

use waymesh_core::sort::StableSort;

use crate::{Island, NavMesh, PolygonId, QueryError};

#[derive(Debug)]
pub(crate) struct IslandGraph {
    /// The islands that a link edge leads from and to, and its area, sorted.
    hops: Vec<(u32, u32, u8)>,
    /// Where each island's hops start.
    first_hops: Vec<u32>,
}

impl IslandGraph {
    fn new(mesh: &NavMesh) -> Self {
        let mut hops = Vec::new();
        for edge in
            mesh.joined_tiles().flat_map(|(_, tile)| tile.link_edges.iter()).filter(|edge| edge.is_open())
        {
            let [from, to] =
                [edge.from, edge.to].map(|endpoint| mesh.island(endpoint.polygon).index() as u32);
            if from != to && hops.last() != Some(&(from, to, edge.area.id())) {
                hops.push((from, to, edge.area.id()));
            }
        }
        hops.stable_sort();
        hops.dedup();
        let first_of = |island| hops.partition_point(|hop| hop.0 < island) as u32;
        let first_hops = (0..=mesh.island_count() as u32).map(first_of).collect();
        Self { hops, first_hops }
    }
}

/// The islands that can be got to from one.
#[derive(Debug, Default)]
pub(crate) struct ReachableIslands {
    found: Vec<u32>,
    is_found: Vec<bool>,
}

impl ReachableIslands {
    /// Finds them by a breadth-first search over the link edges whose areas are in `mask`.
    pub fn spread(&mut self, mesh: &NavMesh, start: Island, mask: u64) {
        self.found.drain(..).for_each(|island| self.is_found[island as usize] = false);
        self.is_found.resize(mesh.island_count(), false);
        self.add(start.index() as u32);
        if mesh.network.areas & mask == 0 {
            return;
        }
        let (island_graph, mut done) = (mesh.island_graph(), 0);
        while let Some(&island) = self.found.get(done) {
            let [first, end] =
                [island, island + 1].map(|island| island_graph.first_hops[island as usize] as usize);
            island_graph.hops[first..end]
                .iter()
                .filter(|hop| mask >> hop.2 & 1 == 1)
                .for_each(|hop| self.add(hop.1));
            done += 1;
        }
    }

    #[inline]
    pub fn has(&self, island: Island) -> bool {
        self.is_found[island.index()]
    }

    fn add(&mut self, island: u32) {
        if !std::mem::replace(&mut self.is_found[island as usize], true) {
            self.found.push(island);
        }
    }
}

impl NavMesh {
    /// Whether any way leads from one polygon to another, on foot or by links and moving surfaces.
    /// It takes no search, and heeds no filter or gate.
    ///
    /// # Errors
    /// A handle is stale.
    pub fn can_reach(&self, from: PolygonId, to: PolygonId) -> Result<bool, QueryError> {
        let (from, to) = (self.island(self.key(from)?), self.island(self.key(to)?));
        if from == to || self.network.areas == 0 {
            return Ok(from == to);
        }
        let mut reach = ReachableIslands::default();
        reach.spread(self, from, u64::MAX);
        Ok(reach.has(to))
    }

    pub(crate) fn island_graph(&self) -> &IslandGraph {
        self.network.island_graph.get_or_init(|| IslandGraph::new(self))
    }
}
