//! Small islands that lie in several tiles. Like links, they are found from the finished tiles.
//!
//! A tile drops the small islands that are wholly its own, by their cells. For the others to be judged
//! alike, wherever the tile lines fall, their cells are counted too: polygons only come near that area.

mod components;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, IVec2, Vec3Swizzles};
use rayon::prelude::*;
use waymesh_core::sort::StableSort;
use waymesh_core::{AgentType, Tile, TileCoord};
use waymesh_voxel::{LatticePoint, Marker, Vectors, VoxelFace, VoxelRules, Window};

use crate::pipeline::{BakeScratch, with_workbench};
use crate::{Baker, Geometry};
pub use components::{ConnectedComponent, components_of};

/// How many cells of a component may lie beyond its polygons' bounds.
const MARGIN: i32 = 3;

impl Baker {
    /// `tiles`, which must be all that this baker makes, less the small islands that cross from one to
    /// another. Runs on the current rayon pool.
    pub fn without_small_islands(&self, tiles: Vec<Tile>) -> Vec<Tile> {
        let small = |tile: &Tile| (tile.coord(), ConnectedComponent::small_at_seams(tile, &self.agent));
        let islands = self.small_islands(&tiles.par_iter().map(small).collect(), true);
        let shown = |tile: Tile| match islands.get(&tile.coord()) {
            Some(hidden) => tile.without(hidden),
            None => Some(tile),
        };
        tiles.into_iter().filter_map(shown).collect()
    }

    /// Each tile's polygons, in order, that are part of a small island, given every tile's
    /// [`small_at_seams`](ConnectedComponent::small_at_seams). `in_parallel` uses the current rayon pool.
    pub fn small_islands(
        &self,
        small: &BTreeMap<TileCoord, Vec<ConnectedComponent>>,
        in_parallel: bool,
    ) -> BTreeMap<TileCoord, Vec<u32>> {
        let small_in = |coord| small.get(&coord).map_or(&[][..], Vec::as_slice);
        let (mut islands, mut seen) = (Vec::<Vec<_>>::new(), BTreeSet::new());
        for first in small.iter().flat_map(|(&coord, all)| (0..all.len()).map(move |place| (coord, place))) {
            if !seen.contains(&first)
                && let Some(island) = ConnectedComponent::island_if_small(first, &self.agent, small_in)
            {
                islands.push(island.iter().map(|&(coord, place)| &small_in(coord)[place]).collect());
                seen.extend(island);
            }
        }
        let count = |it: &&ConnectedComponent| cell_count(it, self.parts_at(it.tile()), &self.agent);
        let is_small = |island: &Vec<_>| is_small_island(island.iter().map(count).sum(), &self.agent);
        let islands: Vec<_> = if in_parallel {
            islands.into_par_iter().filter(is_small).collect()
        } else {
            islands.into_iter().filter(is_small).collect()
        };
        let mut hidden = BTreeMap::<_, Vec<u32>>::new();
        for component in islands.into_iter().flatten() {
            hidden.entry(component.tile()).or_default().extend(component.polygons());
        }
        hidden.values_mut().for_each(|polygons| polygons.stable_sort());
        hidden
    }
}

/// Whether an island of this many cells is dropped.
pub fn is_small_island(cells: u64, agent: &AgentType) -> bool {
    (cells as f32) < agent.min_island_area / (agent.cell_size * agent.cell_size)
}

/// How many cells a component that crosses a seam stands for, or `u32::MAX` if they are too many for a small island.
/// `parts` are what its tile was baked from, for `agent`. At most the cells around it are baked again.
pub fn cell_count<'a>(
    component: &ConnectedComponent,
    parts: impl Iterator<Item = &'a Geometry>,
    agent: &AgentType,
) -> u64 {
    if let Some(cells) = component.cells {
        return cells.into();
    }
    let (coord, rules, vectors) = (component.tile(), &VoxelRules::new(agent), Vectors::new());
    let Some(tile) = Window::around(coord, rules) else { return 0 };
    let window = part_of(tile, component.bounds().map(|corner| cell_at(corner, agent)));

    let (mut faces, mut markers) = (Vec::new(), Vec::new());
    for part in parts.filter(|part| part.touches(coord)) {
        part.add_faces(coord, &mut faces);
        markers.extend(part.marker().filter(|marker| overlaps(window, marker.cells)));
    }
    faces.retain(|face| overlaps(window, cells_around(face)));
    markers.stable_sort_by_key(|marker: &&Marker| marker.effect);
    with_workbench(|bench| {
        bench.voxelizer.rasterize(vectors, &faces, window, rules);
        bench.voxelizer.find_ground(vectors, &faces, &markers, rules);
        bench.voxelizer.erode(vectors, &faces, rules);
        bench.partitioner.find_islands(vectors, bench.voxelizer.ground(), rules);
        cells_on_workbench(component, bench, agent).into()
    })
}

/// The same, when the component's ground is what the workbench last partitioned.
pub(crate) fn cells_on_workbench(
    component: &ConnectedComponent,
    bench: &BakeScratch,
    agent: &AgentType,
) -> u32 {
    let (Some(starts), ground) = (component.seam_points(agent), bench.voxelizer.ground()) else { return 0 };
    let floors =
        starts.map(|start| ((cell_at(start.xz(), agent) - ground.window.origin).into(), start.y as f32));
    bench.partitioner.cells_joined_to(ground, &floors)
}

fn cell_at(point: DVec2, agent: &AgentType) -> IVec2 {
    (point / f64::from(agent.cell_size)).floor().as_ivec2()
}

/// The least part of `tile` that takes in these cells and the margin around them.
fn part_of(tile: Window, [low, high]: [IVec2; 2]) -> Window {
    let size = ((high - low).max_element() + 1 + 2 * (MARGIN + tile.border)).min(tile.size);
    let origin = (low - MARGIN - tile.border).clamp(tile.origin, tile.origin + tile.size - size);
    Window { origin, size, ..tile }
}

fn cells_around(face: &VoxelFace) -> [IVec2; 2] {
    let [a, b, c] = face.corners.map(|corner| corner.plan >> LatticePoint::STEP_BITS);
    [a.min(b).min(c) - 1, a.max(b).max(c)]
}

fn overlaps(window: Window, [low, high]: [IVec2; 2]) -> bool {
    high.cmpge(window.origin).all() && low.cmplt(window.origin + window.size).all()
}
