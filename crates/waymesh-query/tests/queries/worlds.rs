//! Tiles to test on.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use waymesh_core::tile::{Across, Corner, TileBuilder};
use waymesh_core::{AgentType, Area, Index, Tile, TileCoord, TileGrid};
use waymesh_query::{NavMesh, Path};

/// The side of a tile, in cells.
pub const TILE: i32 = 24;
pub const MUD: Area = Area::new(2).unwrap();
pub const ROAD: Area = Area::new(3).unwrap();

/// A convex outline, in cells from its tile's corner, with a height at each corner.
#[derive(Clone)]
pub struct Piece {
    pub corners: Vec<Vec3>,
    pub area: Area,
}

pub fn rectangle(low: Vec2, high: Vec2, height: f32) -> Piece {
    let corners = [low, vec2(high.x, low.y), high, vec2(low.x, high.y)];
    Piece { corners: corners.map(|at| vec3(at.x, height, at.y)).into(), area: Area::WALK }
}

pub fn whole_tile(height: f32) -> Piece {
    rectangle(Vec2::ZERO, Vec2::splat(TILE as f32), height)
}

#[derive(Clone)]
pub struct World {
    pub index: Index,
    pub tiles: Vec<Tile>,
    /// The side of a cell.
    pub unit: f32,
    /// The coordinate of the tile that the tests call (0, 0).
    pub shift: i32,
    /// The gate of each piece that is put from now on.
    pub gates: Vec<u16>,
}

impl World {
    /// The agent is 7 cells tall, and climbs 1.4.
    pub fn empty(unit: f32, shift: i32) -> Self {
        let mut agent = AgentType::new(2.0 * unit, 7.0 * unit);
        agent.tile_size = TILE as u32;
        Self {
            index: Index::new(agent.clone(), TileGrid::of_bake(&agent)),
            tiles: Vec::new(),
            unit,
            shift,
            gates: Vec::new(),
        }
    }

    /// Square tiles of level ground, where `has_floor`.
    pub fn floor(unit: f32, shift: i32, side: i32, has_floor: impl Fn(i32, i32) -> bool) -> Self {
        let mut world = Self::empty(unit, shift);
        for (x, z) in squares(side, side).filter(|&(x, z)| has_floor(x, z)) {
            world.put(x, z, &[whole_tile(0.0)]);
        }
        world
    }

    /// Broken floors of three areas, with a ramp in tile (2, 1) up to a second storey over (0..2, 1).
    /// The seed also picks the units and the distance from the origin.
    pub fn random(seed: u64) -> Self {
        let (unit, shift) = [(0.3, 0), (1.0, -2), (30.0, 1), (0.3, 700), (0.25, -16_000)][seed as usize % 5];
        let (mut world, mut rng) = (Self::empty(unit, shift), Rng::with_seed(seed));
        let holes = [0.1, 0.2, 0.3][seed as usize % 3];
        for (x, z) in squares(4, 3) {
            let mut pieces = random_floor(&mut rng, 0.0, holes);
            if (x, z) == (2, 1) {
                pieces = vec![rectangle(vec2(0.0, 5.0), vec2(24.0, 19.0), 0.0)];
                pieces[0].corners.iter_mut().filter(|at| at.x == 0.0).for_each(|at| at.y = 10.0);
            } else if z == 1 && x < 2 {
                pieces.extend(random_floor(&mut rng, 10.0, holes));
            }
            world.put(x, z, &pieces);
        }
        world
    }

    /// Adds or replaces a tile.
    pub fn put(&mut self, x: i32, z: i32, pieces: &[Piece]) -> Tile {
        let coord = self.coord(x, z);
        let mut builder = TileBuilder::on_lattice(coord, IVec2::new(coord.x, coord.z) * TILE, self.unit);
        let mut numbers = HashMap::new();
        let mut number = |at: &Vec3| {
            let place = at.to_array().map(f32::to_bits);
            *numbers.entry(place).or_insert_with(|| builder.add_vertex(at.with_y(at.y * self.unit)))
        };
        let rings: Vec<Vec<u32>> =
            pieces.iter().map(|piece| piece.corners.iter().map(&mut number).collect()).collect();
        let owners: HashMap<_, _> = rings
            .iter()
            .zip(0..)
            .flat_map(|(ring, owner)| sides(ring).map(move |side| (side, owner)))
            .collect();
        for (number, (ring, piece)) in rings.iter().zip(pieces).enumerate() {
            let across =
                |from, to| owners.get(&(to, from)).map_or(Across::Seam, |&other| Across::Polygon(other));
            let corners = sides(ring).map(|(vertex, to)| Corner { vertex, across: across(vertex, to) });
            builder.add_polygon(piece.area, corners, []);
            builder.put_last_in_gate(self.gates.get(number).copied().unwrap_or(0));
        }
        let tile = builder.build().unwrap();
        self.tiles.retain(|old| old.coord() != coord);
        self.tiles.push(tile.clone());
        tile
    }

    pub fn coord(&self, x: i32, z: i32) -> TileCoord {
        TileCoord::new(x + self.shift, z + self.shift)
    }

    /// A point given in cells from the corner of tile (0, 0).
    pub fn at(&self, x: f32, y: f32, z: f32) -> Vec3 {
        let plan = (vec2(x, z).as_dvec2() + f64::from(self.shift * TILE)) * f64::from(self.unit);
        vec3(plan.x as f32, y * self.unit, plan.y as f32)
    }

    /// A point in or near the box of a random world.
    pub fn anywhere(&self, rng: &mut Rng) -> Vec3 {
        self.at(rng.f32() * 104.0 - 4.0, rng.f32() * 16.0 - 3.0, rng.f32() * 80.0 - 4.0)
    }

    /// How far `f32` may move a point here, with room to spare.
    pub fn slop(&self) -> f64 {
        f64::from(self.unit * 1e-3 + 4.0 * f32::EPSILON * self.at(0.0, 0.0, 0.0).x.abs())
    }

    pub fn navmesh(&self) -> NavMesh {
        NavMesh::from_tiles(&self.index, self.tiles.clone())
    }
}

/// Squares and triangles on a lattice, where much is in line; or shards with T-junctions at any angle.
pub fn random_floor(rng: &mut Rng, height: f32, holes: f32) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if rng.bool() {
        let count = rng.i32(2..=4);
        let side = (TILE / count) as f32;
        for low in squares(count, count).map(|(x, z)| vec2(x as f32, z as f32) * side) {
            let (mut square, area) = (rectangle(low, low + side, height).corners, Area::WALK);
            square.rotate_left(rng.usize(..2));
            let parts =
                if rng.u8(..3) == 0 { vec![vec![0, 1, 2], vec![0, 2, 3]] } else { vec![vec![0, 1, 2, 3]] };
            pieces.extend(
                parts.iter().map(|part| Piece { corners: part.iter().map(|&at| square[at]).collect(), area }),
            );
        }
    } else {
        pieces.push(whole_tile(height));
        for _ in 0..rng.usize(3..12) {
            let whole = pieces.remove(0);
            pieces.extend(cut(&whole, rng));
        }
    }
    pieces.retain(|_| rng.f32() >= holes);
    pieces
        .iter_mut()
        .for_each(|piece| piece.area = [MUD, ROAD, Area::WALK, Area::WALK, Area::WALK][rng.usize(..5)]);
    pieces
}

fn cut(piece: &Piece, rng: &mut Rng) -> [Piece; 2] {
    let (corners, count) = (&piece.corners, piece.corners.len());
    let first = rng.usize(..count);
    let second = first + count / 2;
    let mut on_edge = |at: usize| {
        corners[at % count].lerp(corners[(at + 1) % count], 0.3 + 0.4 * rng.f32()).with_y(corners[0].y)
    };
    let (a, b) = (on_edge(first), on_edge(second));
    let half = |from, range: std::ops::RangeInclusive<usize>, to| Piece {
        corners: [from].into_iter().chain(range.map(|at| corners[at % count])).chain([to]).collect(),
        area: piece.area,
    };
    [half(a, first + 1..=second, b), half(b, second + 1..=first + count, a)]
}

/// `WAYMESH_SEEDS` asks for more, or for a range such as `200..300`.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("WAYMESH_SEEDS") else { return 0..count };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    first.parse().unwrap()..end.parse().unwrap()
}

pub fn squares(columns: i32, rows: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..columns).flat_map(move |x| (0..rows).map(move |z| (x, z)))
}

/// Each item with the next, round a ring.
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

pub fn plan(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

pub fn plan_length(path: &Path) -> f64 {
    path.corners().windows(2).map(|leg| plan(leg[0]).distance(plan(leg[1]))).sum()
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, within: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
