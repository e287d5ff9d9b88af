//! A tile's file.

use glam::Vec3;
use serde::{Deserialize, Serialize, Serializer};

use super::envelope::{self, Body};
use super::{FormatError, invalid};
use crate::tile::{Across, Corner, TileBuilder};
use crate::{Area, Tile, TileCoord};

/// Packed vertices count x and z in this many steps to the unit.
const STEPS: f32 = 64.0;

/// Its lists are vectors when it is read, and [`Lazy`] when it is written.
#[derive(Serialize, Deserialize)]
struct TileFile<V, P, C, T> {
    coord: [i32; 2],
    origin: [i32; 2],
    unit: f32,
    vertices: V,
    polygons: P,
    corners: C,
    triangles: T,
}

type ReadTileFile = TileFile<StoredVertices, Vec<PolygonRecord>, Vec<CornerRecord>, Vec<TriangleRecord>>;

#[derive(Serialize, Deserialize)]
enum StoredVertices<P = Vec<PackedVertex>, E = Vec<[f32; 3]>> {
    Packed(P),
    Exact(E),
}

/// Little-endian x and z in steps, then y.
type PackedVertex = ([u8; 2], [u8; 2], f32);
/// Area, gate, number of corners, number of height triangles.
type PolygonRecord = (u8, u16, u32, u32);
/// Vertex, and what is across: 0 for a wall, 1 for a seam, or 2 more than a polygon's number.
type CornerRecord = (u32, u32);
/// Each vertex as its difference from the one before, which usually fits in a byte.
type TriangleRecord = [i32; 3];

impl<V: Serialize, P: Serialize, C: Serialize, T: Serialize> Body for TileFile<V, P, C, T> {
    const MAGIC: [u8; 4] = super::TILE_MAGIC;
    const KIND: &'static str = "tile";
}

/// A version 2 body: the version 1 body, and then the flags and the headroom of each polygon. A list is empty
/// if all of it is the default.
#[derive(Serialize, Deserialize)]
struct TileFileV2<B>(B, Vec<u16>, Vec<f32>);

impl<B: Body> Body for TileFileV2<B> {
    const MAGIC: [u8; 4] = B::MAGIC;
    const KIND: &'static str = B::KIND;
    const VERSION: u32 = 2;
}

fn unless_default<T: PartialEq>(values: impl Iterator<Item = T> + Clone, default: T) -> Vec<T> {
    if values.clone().all(|value| value == default) { Vec::new() } else { values.collect() }
}

/// The body of a file of either version.
fn open(bytes: &[u8]) -> Result<TileFileV2<ReadTileFile>, FormatError> {
    if !envelope::holds::<TileFileV2<ReadTileFile>>(bytes) {
        return Ok(TileFileV2(envelope::open(bytes)?, Vec::new(), Vec::new()));
    }
    let opened: TileFileV2<ReadTileFile> = envelope::open(bytes)?;
    let TileFileV2(file, flags, headrooms) = &opened;
    if ![flags.len(), headrooms.len()].iter().all(|&count| count == 0 || count == file.polygons.len()) {
        return Err(invalid("flags or headrooms are missing or left over"));
    }
    if headrooms.iter().all(|&headroom| headroom > 0.0) {
        Ok(opened)
    } else {
        Err(invalid("a polygon has no headroom"))
    }
}

/// A list whose items are made as they are written.
struct Lazy<I>(I);

impl<I: ExactSizeIterator<Item: Serialize> + Clone> Serialize for Lazy<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Tile {
    /// The contents of the tile's `.bin` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let polygon = |p| -> PolygonRecord {
            (
                self.area(p).id(),
                self.gate(p),
                self.corners(p).len() as u32,
                self.height_triangles(p).len() as u32,
            )
        };
        let mut last = 0_u32;
        let triangle = move |corners: &[u32; 3]| -> TriangleRecord {
            corners.map(|vertex| vertex.wrapping_sub(std::mem::replace(&mut last, vertex)) as i32)
        };
        let vertices = if self.vertices.iter().all(|&vertex| unpack(pack(vertex)) == vertex) {
            StoredVertices::Packed(Lazy(self.vertices.iter().copied().map(pack)))
        } else {
            StoredVertices::Exact(Lazy(self.vertices.iter().map(Vec3::to_array)))
        };
        let file = TileFile {
            coord: [self.coord().x, self.coord().z],
            origin: self.origin.into(),
            unit: self.unit,
            vertices,
            polygons: Lazy((0..self.polygon_count()).map(polygon)),
            corners: Lazy(self.corners.iter().map(write_corner)),
            triangles: Lazy(self.triangles.iter().map(triangle)),
        };
        let flags = unless_default((0..self.polygon_count()).map(|p| self.flags(p)), Self::DEFAULT_FLAGS);
        let headrooms = unless_default((0..self.polygon_count()).map(|p| self.headroom(p)), f32::INFINITY);
        if flags.is_empty() && headrooms.is_empty() {
            envelope::seal_with_room(&file, self.likely_bytes())
        } else {
            envelope::seal_with_room(&TileFileV2(file, flags, headrooms), self.likely_bytes())
        }
    }

    /// A little more than a baked tile's body takes. Numbers past 250 take three bytes, not one.
    fn likely_bytes(&self) -> usize {
        let number = |count: usize| if count > 248 { 3 } else { 1 };
        let (vertices, polygons) = (self.vertices.len(), self.polygon_count());
        let corner = number(vertices) + number(polygons);
        48 + 8 * vertices + 5 * polygons + corner * self.corners.len() + 4 * self.triangles.len()
    }

    /// Reads and checks the contents of a tile's `.bin` file.
    ///
    /// # Errors
    /// The bytes are damaged, of another version, or not a tile.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let TileFileV2(file, flags, headrooms) = open(bytes)?;
        let coord = TileCoord::new(file.coord[0], file.coord[1]);
        let mut tile = TileBuilder::on_lattice(coord, file.origin.into(), file.unit);
        tile.reserve(file.vertices.len(), file.polygons.len(), file.corners.len(), file.triangles.len());
        file.vertices.add_to(&mut tile);
        let (mut corners, mut triangles) = (&file.corners[..], &file.triangles[..]);
        let mut last = 0_u32;
        let mut sum = |difference| {
            last = last.wrapping_add_signed(difference);
            last
        };
        for (polygon, (area, gate, corner_count, triangle_count)) in file.polygons.into_iter().enumerate() {
            let area = Area::new(area).ok_or_else(|| invalid(format!("there is no area {area}")))?;
            let corners = take(&mut corners, corner_count)?.iter().map(read_corner);
            tile.add_polygon(
                area,
                corners,
                take(&mut triangles, triangle_count)?.iter().map(|t| t.map(&mut sum)),
            );
            tile.put_last_in_gate(gate);
            tile.set_last_flags(flags.get(polygon).copied().unwrap_or(Self::DEFAULT_FLAGS));
            tile.set_last_headroom(headrooms.get(polygon).copied().unwrap_or(f32::INFINITY));
        }
        if !(corners.is_empty() && triangles.is_empty()) {
            return Err(invalid("corners or triangles belong to no polygon"));
        }
        tile.build().map_err(invalid)
    }
}

impl StoredVertices {
    fn len(&self) -> usize {
        match self {
            Self::Packed(all) => all.len(),
            Self::Exact(all) => all.len(),
        }
    }

    fn add_to(self, tile: &mut TileBuilder) {
        let add = |vertex| _ = tile.add_vertex(vertex);
        match self {
            Self::Packed(all) => all.into_iter().map(unpack).for_each(add),
            Self::Exact(all) => all.into_iter().map(Vec3::from).for_each(add),
        }
    }
}

fn pack(vertex: Vec3) -> PackedVertex {
    let steps = |value: f32| ((value * STEPS) as u16).to_le_bytes();
    (steps(vertex.x), steps(vertex.z), vertex.y)
}

fn unpack((x, z, y): PackedVertex) -> Vec3 {
    let value = |steps| f32::from(u16::from_le_bytes(steps)) / STEPS;
    Vec3::new(value(x), y, value(z))
}

fn take<'a, T>(rest: &mut &'a [T], count: u32) -> Result<&'a [T], FormatError> {
    rest.split_off(..count as usize).ok_or_else(|| invalid("a polygon lacks its corners or triangles"))
}

fn write_corner(corner: &Corner) -> CornerRecord {
    let across = match corner.across {
        Across::Wall => 0,
        Across::Seam => 1,
        Across::Polygon(polygon) => polygon + 2,
    };
    (corner.vertex, across)
}

fn read_corner(&(vertex, across): &CornerRecord) -> Corner {
    let across = match across {
        0 => Across::Wall,
        1 => Across::Seam,
        _ => Across::Polygon(across - 2),
    };
    Corner { vertex, across }
}
