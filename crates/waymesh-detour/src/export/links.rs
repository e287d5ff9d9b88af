//! Links as off-mesh connections, which have no width and reach no farther than the next tile.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use waymesh_core::{Index, Layer, Link, Tile, TileCoord, TileGrid};
use waymesh_query::{NavMesh, Spot};

use super::ExportWarning;

/// A wide link is attached an agent's width apart. One in this many of those places is exported.
const THINNING: usize = 3;
/// Detour's number for the way to each tile round one, by x and then z.
const SIDES: [[u8; 3]; 3] = [[5, 4, 3], [6, 255, 2], [7, 0, 1]];

/// One place where a link can be crossed.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub link: Link,
    /// On the ground, since Detour looks less far for it than queries do.
    pub ends: [Vec3; 2],
    /// A little farther into the ends' polygons, which decides the tile of an end on a border.
    inside: [Vec3; 2],
}

/// The links of an index, attached as queries would attach them.
#[derive(Default)]
pub(super) struct Hops {
    of_links: Vec<Vec<Hop>>,
    loose: Vec<Vec3>,
}

/// Hops sorted into the tiles of a grid.
#[derive(Default)]
pub(super) struct Connections {
    /// Those that start in each tile, with the side on which they end.
    pub starts: BTreeMap<TileCoord, Vec<(Hop, u8)>>,
    /// How many end in each tile.
    pub landings: BTreeMap<TileCoord, usize>,
    too_long: Vec<Vec3>,
}

impl Hops {
    pub fn new(index: &Index, tiles: &[(Layer, &Tile)]) -> Self {
        let (mut hops, links) = (Self::default(), || index.links.iter().chain(&index.generated_links));
        if links().next().is_none() {
            return hops;
        }
        let mut mesh = NavMesh::empty(index);
        for layer in tiles.chunk_by(|a, b| a.0 == b.0) {
            mesh.add_tiles_on(layer[0].0, layer.iter().map(|entry| entry.1.clone()));
        }
        for &link in links() {
            let id = mesh.add_link(link).ok();
            let places: Vec<_> = id.into_iter().flat_map(|id| mesh.attachments(id)).collect();
            let thinned = places.iter().skip(places.len() / 2 % THINNING).step_by(THINNING);
            match places[..] {
                [] => hops.loose.push(link.start),
                _ => hops.of_links.push(thinned.map(|&ends| Hop::new(&mesh, link, ends)).collect()),
            }
            id.inspect(|&id| _ = mesh.remove_link(id));
        }
        hops
    }

    pub fn in_tiles(&self, grid: &TileGrid) -> Connections {
        let mut connections = Connections::default();
        for hops in &self.of_links {
            if hops.iter().filter_map(|hop| connections.add(*hop, grid)).count() == 0 {
                connections.too_long.push(hops[0].link.start);
            }
        }
        connections
    }

    pub fn warnings(&self, grid: &TileGrid) -> [Option<ExportWarning>; 4] {
        let tally = |places: &[Vec3]| places.first().map(|&first| (places.len(), first));
        let tally_of = |has: fn(&Link) -> bool| {
            let links = self.of_links.iter().map(|hops| hops[0].link);
            tally(&links.filter(has).map(|link| link.start).collect::<Vec<_>>())
        };
        [
            tally(&self.loose).map(|(count, first_at)| ExportWarning::LooseLinks { count, first_at }),
            tally(&self.in_tiles(grid).too_long)
                .map(|(count, first_at)| ExportWarning::LongLinks { count, first_at }),
            tally_of(|link| link.cost.is_some())
                .map(|(count, first_at)| ExportWarning::LinkCosts { count, first_at }),
            tally_of(|link| link.user_id > u32::MAX.into())
                .map(|(count, first_at)| ExportWarning::LinkIds { count, first_at }),
        ]
    }
}

impl Hop {
    fn new(mesh: &NavMesh, link: Link, ends: [Spot; 2]) -> Self {
        let inside = |end: Spot| {
            let center = mesh.polygon(end.polygon()).map_or(end.position(), |polygon| polygon.center());
            end.position().move_towards(center, mesh.agent_type().cell_size / 4.0)
        };
        Self { link, ends: ends.map(|end| end.position()), inside: ends.map(inside) }
    }
}

impl Connections {
    /// `None` if its ends are too far apart.
    fn add(&mut self, hop: Hop, grid: &TileGrid) -> Option<()> {
        let [from, to] = hop.inside.map(|end| grid.tile_at(end.xz().as_dvec2()));
        let place = |from: i32, to: i32| usize::try_from(i64::from(to) - i64::from(from) + 1).ok();
        let side = *SIDES.get(place(from.x, to.x)?)?.get(place(from.z, to.z)?)?;
        self.starts.entry(from).or_default().push((hop, side));
        *self.landings.entry(to).or_default() += 1;
        Some(())
    }
}
