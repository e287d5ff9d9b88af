//! A tile's file.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::envelope::{self, Body};
use super::{FormatError, invalid};
use crate::{Across, Area, Corner, Tile, TileBuilder, TileCoord};

/// Packed vertices count x and z in this many steps to the unit.
const STEPS: f32 = 64.0;

#[derive(Serialize, Deserialize)]
struct TileFile {
    coord: [i32; 2],
    origin: [i32; 2],
    unit: f32,
    vertices: Vertices,
    /// Area, gate, number of corners, number of height triangles.
    polygons: Vec<(u8, u16, u32, u32)>,
    /// Vertex, and what is across: 0 for a wall, 1 for a seam, or 2 more than a polygon's number.
    corners: Vec<(u32, u32)>,
    /// Each vertex as its difference from the one before, which usually fits in a byte.
    triangles: Vec<[i32; 3]>,
}

#[derive(Serialize, Deserialize)]
enum Vertices {
    /// Little-endian x and z in steps, then y.
    Packed(Vec<([u8; 2], [u8; 2], f32)>),
    Exact(Vec<[f32; 3]>),
}

impl Body for TileFile {
    const MAGIC: [u8; 4] = super::TILE_MAGIC;
    const KIND: &'static str = "tile";
}

impl Tile {
    /// The contents of the tile's `.bin` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let polygons = 0..self.polygon_count();
        let counts = |p| {
            (
                self.area(p).id(),
                self.gate(p),
                self.corners(p).len() as u32,
                self.height_triangles(p).len() as u32,
            )
        };
        let mut last = 0_u32;
        let mut difference = |vertex: u32| vertex.wrapping_sub(std::mem::replace(&mut last, vertex)) as i32;
        envelope::seal(&TileFile {
            coord: [self.coord().x, self.coord().z],
            origin: self.origin.into(),
            unit: self.unit,
            vertices: Vertices::smallest(&self.vertices),
            polygons: polygons.clone().map(counts).collect(),
            corners: polygons.clone().flat_map(|p| self.corners(p)).map(write_corner).collect(),
            triangles: polygons
                .flat_map(|p| self.height_triangles(p))
                .map(|t| t.map(&mut difference))
                .collect(),
        })
    }

    /// Reads and checks the contents of a tile's `.bin` file.
    ///
    /// # Errors
    /// The bytes are damaged, of another version, or not a tile.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let file: TileFile = envelope::open(bytes)?;
        let coord = TileCoord::new(file.coord[0], file.coord[1]);
        let mut tile = TileBuilder::on_lattice(coord, file.origin.into(), file.unit);
        file.vertices.add_to(&mut tile);
        let (mut corners, mut triangles) = (&file.corners[..], &file.triangles[..]);
        let mut last = 0_u32;
        let mut sum = |difference| {
            last = last.wrapping_add_signed(difference);
            last
        };
        for (area, gate, corner_count, triangle_count) in file.polygons {
            let area = Area::new(area).ok_or_else(|| invalid(format!("there is no area {area}")))?;
            let corners = take(&mut corners, corner_count)?.iter().map(read_corner);
            tile.add_polygon(
                area,
                corners,
                take(&mut triangles, triangle_count)?.iter().map(|t| t.map(&mut sum)),
            );
            tile.put_last_in_gate(gate);
        }
        if !(corners.is_empty() && triangles.is_empty()) {
            return Err(invalid("corners or triangles belong to no polygon"));
        }
        tile.build().map_err(invalid)
    }
}

impl Vertices {
    fn smallest(vertices: &[Vec3]) -> Self {
        let pack = |value: f32| {
            let steps = (value * STEPS) as u16;
            (f32::from(steps) / STEPS == value).then_some(steps.to_le_bytes())
        };
        let packed: Option<_> = vertices.iter().map(|v| Some((pack(v.x)?, pack(v.z)?, v.y))).collect();
        packed.map_or_else(|| Self::Exact(vertices.iter().map(Vec3::to_array).collect()), Self::Packed)
    }

    fn add_to(self, tile: &mut TileBuilder) {
        let unpack = |steps| f32::from(u16::from_le_bytes(steps)) / STEPS;
        let add = |vertex| _ = tile.add_vertex(vertex);
        match self {
            Self::Packed(all) => {
                all.into_iter().map(|(x, z, y)| Vec3::new(unpack(x), y, unpack(z))).for_each(add)
            }
            Self::Exact(all) => all.into_iter().map(Vec3::from).for_each(add),
        }
    }
}

fn take<'a, T>(rest: &mut &'a [T], count: u32) -> Result<&'a [T], FormatError> {
    rest.split_off(..count as usize).ok_or_else(|| invalid("a polygon lacks its corners or triangles"))
}

fn write_corner(corner: &Corner) -> (u32, u32) {
    let across = match corner.across {
        Across::Wall => 0,
        Across::Seam => 1,
        Across::Polygon(polygon) => polygon + 2,
    };
    (corner.vertex, across)
}

fn read_corner(&(vertex, across): &(u32, u32)) -> Corner {
    let across = match across {
        0 => Across::Wall,
        1 => Across::Seam,
        _ => Across::Polygon(across - 2),
    };
    Corner { vertex, across }
}
