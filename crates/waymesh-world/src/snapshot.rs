//! One version of a world's navmeshes.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::component::Part;
use rustc_hash::FxHashSet;
use waymesh_core::sort::StableSort;
use waymesh_core::{Gate, Pose, Tile, TileKey};
use waymesh_query::{EditError, LinkId, NavMesh, PreparedTile, SurfaceId};

use crate::level::BaseLevel;

/// What a link or a placement has become in each navmesh.
#[derive(Clone)]
enum AttachedPart {
    Link(Vec<LinkId>),
    Surface(Vec<SurfaceId>),
}

/// How a snapshot differs from the one that queries saw before it.
#[derive(Default)]
pub(crate) struct SnapshotDiff {
    pub tiles: Vec<TileKey>,
    pub warnings: Vec<String>,
    /// Whether more differs than the search tables.
    pub is_visible: bool,
}

impl SnapshotDiff {
    /// Adds the diff of a snapshot that never took effect.
    pub fn absorb(&mut self, earlier: Self) {
        self.tiles.extend(earlier.tiles);
        self.warnings.extend(earlier.warnings);
        self.is_visible |= earlier.is_visible;
        self.tidy();
    }

    pub fn tidy(&mut self) {
        self.tiles.stable_sort();
        self.tiles.dedup();
        self.warnings.stable_sort();
        self.warnings.dedup();
    }
}

pub(crate) struct Snapshot {
    /// One for each agent type.
    pub navmeshes: Vec<NavMesh>,
    /// By id.
    attached: Arc<BTreeMap<u64, AttachedPart>>,
    pub diff: SnapshotDiff,
}

impl Snapshot {
    /// With all of the level but its tiles.
    pub fn new(level: &BaseLevel) -> Result<Self, EditError> {
        let mut navmeshes: Vec<_> = level.indexes.iter().map(NavMesh::empty).collect();
        // The builder sees to the search tables, so that no query has to.
        navmeshes.iter_mut().for_each(|navmesh| _ = navmesh.tend(0));
        let mut snapshot = Self { navmeshes, attached: Arc::default(), diff: SnapshotDiff::default() };
        snapshot.set_prefabs(level, None);
        for (&id, part) in &level.parts {
            snapshot.fit(id, Some(part))?;
            if let Part::Gate(gate, number) = &**part {
                snapshot.set_gate(*number, Some(gate));
            }
        }
        Ok(snapshot)
    }

    /// A copy to make the next version from.
    pub fn fork(&self) -> Self {
        Self {
            navmeshes: self.navmeshes.clone(),
            attached: self.attached.clone(),
            diff: SnapshotDiff::default(),
        }
    }

    pub fn tile(&self, key: TileKey) -> Option<&Tile> {
        self.navmeshes[key.agent_type].tile_on(key.layer, key.coord).map(|tile| &**tile)
    }

    /// Gives the navmeshes the prefabs of `level` that they do not have from `earlier`.
    pub fn set_prefabs(&mut self, level: &BaseLevel, earlier: Option<&BaseLevel>) {
        for (agent, navmesh) in self.navmeshes.iter_mut().enumerate() {
            for (name, tiles) in &level.prefabs[agent] {
                if earlier.and_then(|it| it.prefabs[agent].get(name)) != Some(tiles) {
                    navmesh.set_prefab(name, tiles.iter().cloned());
                    self.diff.is_visible = true;
                }
            }
        }
    }

    /// `tiles_for` gives its tiles for each agent type.
    pub fn set_prefab<T: Iterator<Item: Into<PreparedTile>>>(
        &mut self,
        name: &str,
        tiles_for: impl Fn(usize) -> T,
    ) {
        self.navmeshes.iter_mut().enumerate().for_each(|(agent, it)| it.set_prefab(name, tiles_for(agent)));
    }

    pub fn swap_tiles(&mut self, mut tiles: Vec<(TileKey, Option<PreparedTile>)>) {
        tiles.stable_sort_by_key(|tile| tile.0);
        for alike in tiles.chunk_by(|a, b| (a.0.agent_type, a.0.layer) == (b.0.agent_type, b.0.layer)) {
            let (navmesh, layer) = (&mut self.navmeshes[alike[0].0.agent_type], alike[0].0.layer);
            for (key, _) in alike.iter().filter(|tile| tile.1.is_none()) {
                navmesh.remove_tile_on(layer, key.coord);
            }
            navmesh.add_tiles_on(layer, alike.iter().filter_map(|tile| tile.1.clone()));
        }
        self.diff.is_visible |= !tiles.is_empty();
        self.diff.tiles.extend(tiles.into_iter().map(|tile| tile.0));
    }

    /// Adds, edits or removes the link or placement with this id. False if the part is neither.
    pub fn fit(&mut self, id: u64, part: Option<&Part>) -> Result<bool, EditError> {
        let navmeshes = self.navmeshes.iter_mut();
        match (self.attached.get(&id), part) {
            (Some(AttachedPart::Link(ids)), Some(Part::Link(link))) => {
                navmeshes.zip(ids).try_for_each(|(it, &id)| it.set_link(id, *link))?;
            }
            (Some(AttachedPart::Surface(ids)), Some(Part::Placement(placement))) => {
                navmeshes.zip(ids).try_for_each(|(it, &id)| it.set_placement(id, placement.clone()))?;
            }
            (Some(_), _) => self.unfit(id).and_then(|()| self.fit(id, part)).map(drop)?,
            (None, Some(Part::Link(link))) => {
                let ids = navmeshes.map(|it| it.add_link(*link)).collect::<Result<_, _>>()?;
                Arc::make_mut(&mut self.attached).insert(id, AttachedPart::Link(ids));
            }
            (None, Some(Part::Placement(placement))) => {
                let ids = navmeshes.map(|it| it.place(placement.clone())).collect::<Result<_, _>>()?;
                Arc::make_mut(&mut self.attached).insert(id, AttachedPart::Surface(ids));
            }
            (None, _) => return Ok(false),
        }
        self.diff.is_visible = true;
        Ok(true)
    }

    fn unfit(&mut self, id: u64) -> Result<(), EditError> {
        let navmeshes = self.navmeshes.iter_mut();
        match Arc::make_mut(&mut self.attached).remove(&id) {
            Some(AttachedPart::Link(ids)) => {
                navmeshes.zip(ids).try_for_each(|(it, id)| it.remove_link(id).map(drop))
            }
            Some(AttachedPart::Surface(ids)) => {
                navmeshes.zip(ids).try_for_each(|(it, id)| it.remove_surface(id))
            }
            None => Ok(()),
        }
    }

    pub fn set_gate(&mut self, number: u16, gate: Option<&Gate>) {
        self.navmeshes.iter_mut().for_each(|navmesh| match gate {
            Some(gate) => navmesh.define_gate(number, &gate.name, gate.open),
            None => navmesh.forget_gate(number),
        });
    }

    /// Moves a placement, if it is here yet.
    pub fn set_pose(&mut self, id: u64, pose: Pose) -> Result<(), EditError> {
        let Some(AttachedPart::Surface(ids)) = self.attached.get(&id) else { return Ok(()) };
        self.navmeshes.iter_mut().zip(ids).try_for_each(|(navmesh, &id)| navmesh.set_pose(id, pose))
    }

    pub fn surface(&self, agent: usize, id: u64) -> Option<SurfaceId> {
        if let AttachedPart::Surface(ids) = self.attached.get(&id)? { Some(ids[agent]) } else { None }
    }

    /// The ids of the links that have a loose end in any navmesh.
    pub fn loose_links(&self) -> impl Iterator<Item = u64> {
        let loose_in = |navmesh: &NavMesh| navmesh.loose_ends().map(|end| end.link).collect();
        let loose: Vec<FxHashSet<LinkId>> = self.navmeshes.iter().map(loose_in).collect();
        let is_loose = move |part: &AttachedPart| match part {
            AttachedPart::Link(ids) => ids.iter().zip(&loose).any(|(id, loose)| loose.contains(id)),
            AttachedPart::Surface(_) => false,
        };
        self.attached.iter().filter(move |(_, part)| is_loose(part)).map(|(&id, _)| id)
    }
}
