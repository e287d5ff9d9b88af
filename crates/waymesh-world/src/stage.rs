//! One version of a world's navmeshes.

use waymesh_core::{Layer, Part, TileKey};
use waymesh_query::{NavMesh, PreparedTile};

use crate::WorldError;
use crate::level::Level;

pub(crate) struct Stage {
    /// One for each agent type.
    pub navmeshes: Vec<NavMesh>,
    /// The tiles in which it differs from the stage before.
    pub changed: Vec<TileKey>,
    /// Whether it differs from that in more than its search tables.
    pub has_news: bool,
}

impl Stage {
    pub fn new(level: &Level) -> Result<Self, WorldError> {
        level.parts.values().try_for_each(|part| check_support(part))?;
        Ok(Self {
            navmeshes: level.indexes.iter().map(NavMesh::new).collect(),
            changed: Vec::new(),
            has_news: false,
        })
    }

    /// A copy to make the next version from.
    pub fn fork(&self) -> Self {
        Self { navmeshes: self.navmeshes.clone(), changed: Vec::new(), has_news: false }
    }

    /// Stands in for `earlier`, which it was forked from and which never took effect.
    pub fn inherit_news(&mut self, earlier: &mut Self) {
        self.changed.append(&mut earlier.changed);
        self.changed.sort_unstable();
        self.changed.dedup();
        self.has_news |= earlier.has_news;
    }

    pub fn swap_tiles(&mut self, tiles: Vec<(TileKey, Option<PreparedTile>)>) {
        for (agent, navmesh) in self.navmeshes.iter_mut().enumerate() {
            let own = tiles.iter().filter(|(key, _)| key.agent == agent && key.layer == Layer::DEFAULT);
            own.clone()
                .filter(|tile| tile.1.is_none())
                .for_each(|(key, _)| drop(navmesh.remove_tile(key.coord)));
            navmesh.add_tiles(own.filter_map(|tile| tile.1.clone()));
        }
        self.has_news |= !tiles.is_empty();
        self.changed.extend(tiles.into_iter().map(|tile| tile.0));
    }

    pub fn fit(&mut self, _id: u64, part: Option<&Part>, errors: &mut Vec<WorldError>) -> bool {
        errors.extend(part.and_then(|part| check_support(part).err()));
        false
    }

    pub fn follow(&mut self, _id: u64, _part: &Part) {}
}

/// A navmesh has one layer, and no links, gates or placements.
fn check_support(part: &Part) -> Result<(), WorldError> {
    match part {
        Part::Mesh(mesh, _) if mesh.layer == Layer::DEFAULT => Ok(()),
        Part::Obstacle(_) | Part::Volume(_) => Ok(()),
        _ => Err(WorldError::Unsupported),
    }
}
