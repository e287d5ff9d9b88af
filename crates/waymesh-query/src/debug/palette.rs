//! The colours of polygons.

use waymesh_core::Area;
use waymesh_core::sort::StableSort;

use super::Colour;
use crate::{GateId, NavMesh, Polygon};

/// Easy to tell apart, on a light level or a dark one. The first is for the commonest ground.
pub const COLOURS: [Colour; 12] = [
    [56, 178, 196, 255],
    [240, 178, 84, 255],
    [92, 132, 232, 255],
    [140, 204, 108, 255],
    [196, 130, 224, 255],
    [240, 134, 106, 255],
    [226, 218, 116, 255],
    [84, 200, 156, 255],
    [238, 146, 190, 255],
    [146, 188, 246, 255],
    [186, 150, 112, 255],
    [150, 136, 236, 255],
];

/// Ground that is switched off, or in a gate that is shut.
const CLOSED: Colour = [104, 110, 124, 255];

/// What the colour of a polygon tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Colouring {
    /// Its kind of ground.
    #[default]
    Area,
    /// What it is connected to on foot. The largest island always has the same colour.
    Island,
    /// Its tile. Neighbouring tiles always differ.
    Tile,
}

/// Gives the polygons of one navmesh their colours.
#[derive(Clone, Debug)]
pub struct Palette {
    colouring: Colouring,
    of_islands: Vec<Colour>,
    shut_gates: Vec<GateId>,
}

impl Palette {
    /// The colours of `navmesh` as it is now.
    pub fn new(navmesh: &NavMesh, colouring: Colouring) -> Self {
        let islands = if colouring == Colouring::Island { islands_by_size(navmesh) } else { Vec::new() };
        let mut of_islands = vec![CLOSED; islands.len()];
        for (rank, &(island, _)) in islands.iter().enumerate() {
            of_islands[island] = island_colour(rank);
        }
        let shut_gates = navmesh.gates().filter(|gate| !gate.2).map(|gate| gate.0).collect();
        Self { colouring, of_islands, shut_gates }
    }

    /// The colour of `polygon`. It is grey if it is switched off, or in a gate that is shut.
    pub fn colour(&self, polygon: Polygon) -> Colour {
        let is_shut = polygon.gate().is_some_and(|gate| self.shut_gates.contains(&gate));
        match self.colouring {
            _ if is_shut || !polygon.is_enabled() || polygon.flags() == 0 => CLOSED,
            Colouring::Area => area_colour(polygon.area()),
            Colouring::Island => self.of_islands.get(polygon.island().index()).copied().unwrap_or(CLOSED),
            Colouring::Tile => {
                let tile = polygon.tile();
                COLOURS[(tile.x.rem_euclid(4) + 4 * tile.z.rem_euclid(3)) as usize]
            }
        }
    }
}

/// No other area has the colour of "walk".
pub fn area_colour(area: Area) -> Colour {
    island_colour(area.id().into())
}

/// The colour of the island that has this many larger ones. No other has that of the largest.
pub fn island_colour(rank: usize) -> Colour {
    COLOURS[rank.checked_sub(1).map_or(0, |others| 1 + others % (COLOURS.len() - 1))]
}

/// Each island's number and its size in plan view, the largest first.
pub fn islands_by_size(navmesh: &NavMesh) -> Vec<(usize, f64)> {
    let mut islands: Vec<_> = (0..navmesh.island_count()).map(|island| (island, 0.0_f64)).collect();
    navmesh.polygons().for_each(|polygon| islands[polygon.island().index()].1 += f64::from(polygon.size()));
    islands.stable_sort_by(|a, b| b.1.total_cmp(&a.1));
    islands
}
