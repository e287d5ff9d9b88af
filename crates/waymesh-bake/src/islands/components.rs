//! The connected components of a baked tile, and how they go on in the tiles around it.

use glam::{DVec2, DVec3, Vec3Swizzles};
use waymesh_core::sets::Sets;
use waymesh_core::tile::Across;
use waymesh_core::{AgentType, Tile, TileCoord, seam};

/// How many cells a straightened outline may lie outside the cells that it stands for, with a margin.
const OUTLINE_ERROR: f64 = 1.5;

/// Polygons of one baked tile that all join within it.
#[derive(Clone, Debug)]
pub struct ConnectedComponent {
    tile: TileCoord,
    polygons: Vec<u32>,
    seams: Vec<BorderEdge>,
    extent: Extent,
    /// Its [`cell_count`](super::cell_count), if that was taken as its tile was baked.
    pub(crate) cells: Option<u32>,
}

/// How much of the plan view some polygons take up.
#[derive(Clone, Copy, Debug)]
struct Extent {
    bounds: [DVec2; 2],
    /// The cells that the polygons stand for have at least this area.
    least_area: f64,
}

#[derive(Clone, Debug)]
struct BorderEdge {
    ends: [DVec2; 2],
    /// Evenly spaced from end to end.
    heights: [f64; 9],
}

impl ConnectedComponent {
    /// The components of `tile` that cross a seam, and are not known to be too large for a small island.
    pub fn small_at_seams(tile: &Tile, agent: &AgentType) -> Vec<Self> {
        let small = |polygons: Vec<u32>| {
            let extent = Extent::of(tile, &polygons, agent);
            (extent.least_area < agent.min_island_area.into()).then(|| Self::new(tile, polygons, extent))
        };
        components_of(tile).into_iter().filter_map(small).filter(|it| !it.seams.is_empty()).collect()
    }

    /// The components of `tile` that are made of these polygons, which are in order.
    pub fn among(tile: &Tile, polygons: &[u32], agent: &AgentType) -> Vec<Self> {
        let all = if polygons.is_empty() { Vec::new() } else { components_of(tile) };
        let chosen = all.into_iter().filter(|it| polygons.binary_search(&it[0]).is_ok());
        chosen
            .map(|it| (Extent::of(tile, &it, agent), it))
            .map(|(extent, it)| Self::new(tile, it, extent))
            .collect()
    }

    fn new(tile: &Tile, polygons: Vec<u32>, extent: Extent) -> Self {
        let mut seams = Vec::new();
        for polygon in polygons.iter().map(|&it| it as usize) {
            let edges = tile.edges(polygon).filter(|edge| edge.2 == Across::Seam);
            seams.extend(edges.map(|(from, to, _)| BorderEdge::new(tile, polygon, [from, to])));
        }
        Self { tile: tile.coord(), polygons, seams, extent, cells: None }
    }

    /// The tile that it is in.
    pub fn tile(&self) -> TileCoord {
        self.tile
    }

    /// The numbers of its polygons in the tile.
    pub fn polygons(&self) -> &[u32] {
        &self.polygons
    }

    /// Its least and greatest corner in plan view.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.extent.bounds
    }

    /// Points just inside the two ends of one of its seams, if it crosses any. A seam may reach into a cell
    /// that has no room, but one of these at least is in a cell of its own.
    pub fn seam_points(&self, agent: &AgentType) -> Option<[DVec3; 2]> {
        let edge = self.seams.first()?;
        let (direction, length) = (edge.ends[1] - edge.ends[0]).normalize_and_length();
        let half = f64::from(agent.cell_size) / 2.0;
        let inwards = direction * half.min(length * 0.99);
        Some([edge.ends[0] + inwards, edge.ends[1] - inwards].map(|on_seam| {
            let inside = on_seam + direction.perp() * half;
            DVec3::new(inside.x, edge.height_at(on_seam), inside.y)
        }))
    }

    /// The components that it joins across its seams, by tile and place in the list that `listed_in`
    /// gives for that tile, and whether it joins nothing else.
    pub fn neighbours<'a>(
        &self,
        agent: &AgentType,
        mut listed_in: impl FnMut(TileCoord) -> &'a [Self],
    ) -> (Vec<(TileCoord, usize)>, bool) {
        let (mut found, mut are_all) = (Vec::new(), true);
        for edge in &self.seams {
            let (beyond, mut unshared) = (edge.tile_beyond(self.tile), edge.ends[0].distance(edge.ends[1]));
            for (place, other) in listed_in(beyond).iter().enumerate() {
                let shared: f64 =
                    other.seams.iter().map(|theirs| edge.length_shared_with(theirs, agent)).sum();
                found.extend((shared > 0.0).then_some((beyond, place)));
                unshared -= shared;
            }
            are_all &= unshared < f64::from(agent.cell_size) / 128.0;
        }
        (found, are_all)
    }

    /// The components of the island that `first` is part of, unless that is known not to be small.
    /// `small_in` gives each tile's [`small_at_seams`](Self::small_at_seams), and is asked only of
    /// the tiles on which the answer depends.
    pub fn island_if_small<'a>(
        first: (TileCoord, usize),
        agent: &AgentType,
        mut small_in: impl FnMut(TileCoord) -> &'a [Self],
    ) -> Option<Vec<(TileCoord, usize)>> {
        let (mut island, mut least_area, mut done) = (vec![first], 0.0, 0);
        while let Some(&(tile, place)) = island.get(done) {
            let component = &small_in(tile)[place];
            least_area += component.extent.least_area;
            let (neighbours, are_all) = component.neighbours(agent, &mut small_in);
            if !are_all || least_area >= agent.min_island_area.into() {
                return None;
            }
            for neighbour in neighbours {
                if !island.contains(&neighbour) {
                    island.push(neighbour);
                }
            }
            done += 1;
        }
        Some(island)
    }
}

/// The polygons of each connected component of `tile`, in order.
pub fn components_of(tile: &Tile) -> Vec<Vec<u32>> {
    let mut sets = Sets::new(tile.polygon_count());
    for polygon in 0..tile.polygon_count() {
        for corner in tile.corners(polygon) {
            if let Across::Polygon(neighbour) = corner.across {
                sets.join(polygon as u32, neighbour);
            }
        }
    }
    let (labels, count) = sets.into_labels();
    let mut components = vec![Vec::new(); count];
    (0..).zip(labels).for_each(|(polygon, label)| components[label as usize].push(polygon));
    components
}

impl Extent {
    fn of(tile: &Tile, polygons: &[u32], agent: &AgentType) -> Self {
        let (mut bounds, mut area, mut walls) = ([DVec2::MAX, DVec2::MIN], 0.0, 0.0);
        let origin = tile.vertex(0).xz();
        for (from, to, across) in polygons.iter().flat_map(|&polygon| tile.edges(polygon as usize)) {
            let (from, to) = (tile.vertex(from).xz(), tile.vertex(to).xz());
            bounds = [bounds[0].min(from), bounds[1].max(from)];
            area += (from - origin).perp_dot(to - origin) / 2.0;
            if across == Across::Wall {
                walls += from.distance(to);
            }
        }
        // However thin it is, it has a cell for each row or column that it spans.
        let cell = f64::from(agent.cell_size);
        let of_one_row = ((bounds[1] - bounds[0]).max_element() - 2.0 * OUTLINE_ERROR * cell).max(0.0) * cell;
        Self { bounds, least_area: of_one_row.max(area - OUTLINE_ERROR * cell * walls) }
    }
}

impl BorderEdge {
    fn new(tile: &Tile, polygon: usize, ends: [u32; 2]) -> Self {
        let [from, to] = ends.map(|end| tile.vertex(end));
        let height = |step: usize| {
            let point = from.lerp(to, step as f64 / 8.0);
            if tile.height_triangles(polygon).is_empty() {
                point.y
            } else {
                tile.height_at(polygon, point.xz())
            }
        };
        Self { ends: [from.xz(), to.xz()], heights: std::array::from_fn(height) }
    }

    /// A baked tile's seams lie on its sides, with the ground on their left.
    fn tile_beyond(&self, own: TileCoord) -> TileCoord {
        let outwards = (self.ends[0] - self.ends[1]).perp().normalize().round().as_ivec2();
        TileCoord::new(own.x.saturating_add(outwards.x), own.z.saturating_add(outwards.y))
    }

    fn height_at(&self, point: DVec2) -> f64 {
        let span = self.ends[1] - self.ends[0];
        let steps = 8.0 * (point - self.ends[0]).dot(span) / span.length_squared();
        let step = (steps as usize).min(7);
        self.heights[step] + (steps - step as f64) * (self.heights[step + 1] - self.heights[step])
    }

    fn length_shared_with(&self, other: &Self, agent: &AgentType) -> f64 {
        let is_one_storey = |&[start, end]: &[DVec2; 2]| {
            let middle = start.midpoint(end);
            (self.height_at(middle) - other.height_at(middle)).abs()
                < agent.max_climb.midpoint(agent.height).into()
        };
        let stretch = seam::shared_stretch(self.ends, other.ends, f64::from(agent.cell_size) / 256.0);
        stretch.filter(is_one_storey).map_or(0.0, |[start, end]| start.distance(end))
    }
}
