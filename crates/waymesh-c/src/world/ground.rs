//! Ground that is not given as triangles: terrains, and the outlines of a 2D level.

use std::ffi::c_char;

use waymesh::glam::Vec3Swizzles;
use waymesh::{FloorPlan, Mesh, Terrain, Vec2};

use super::scene::{WmScene, add, change};
use crate::arguments::{list, optional_text};
use crate::description::Description;
use crate::geometry::{Axes, WmArea, WmLayer, WmVec3, area, layer};
use crate::status::{Outcome, WmStatus, invalid};

/// In `square_areas`, a square where there is no ground.
pub const WM_HOLE: u8 = 255;

/// A heightmap. A bake makes the triangles of one tile at a time.
#[repr(C)]
#[derive(Default)]
pub struct WmTerrain {
    pub size: usize,
    /// May be NULL.
    pub name: *const c_char,
    /// Row by row. Columns run along x, and rows along the other level axis.
    pub samples: *const u16,
    pub column_count: usize,
    pub row_count: usize,
    /// Row by row, the area of each square between four samples or else WM_HOLE; or NULL for plain ground.
    pub square_areas: *const u8,
    /// Where the first sample would be if it were 0.
    pub position: WmVec3,
    /// From there to the last column, the last row and the value 65535.
    pub extents: WmVec3,
    pub layer: WmLayer,
}

/// A ring of points on the ground, whose heights are ignored. It may be concave, and may be wound either way.
#[repr(C)]
pub struct WmOutline {
    pub points: *const WmVec3,
    pub point_count: usize,
}

impl Description for WmTerrain {
    type Component = Mesh;

    fn defaults(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Mesh> {
        let samples =
            unsafe { list("samples", self.samples, self.column_count.saturating_mul(self.row_count)) }?;
        let mut terrain = Terrain::new(
            samples.into(),
            self.column_count,
            axes.inward(self.position),
            axes.inward(self.extents),
        )?;
        if !self.square_areas.is_null() {
            let (columns, rows) = (self.column_count - 1, self.row_count - 1);
            let squares = unsafe { list("square_areas", self.square_areas, columns * rows) }?;
            squares.iter().filter(|&&id| id != WM_HOLE).try_for_each(|&id| area(id.into()).map(drop))?;
            let at = |middle: Vec2| {
                squares[(middle.y * rows as f32) as usize * columns + (middle.x * columns as f32) as usize]
            };
            terrain.paint(|middle| waymesh::Area::new(at(middle)));
            terrain.cut_holes(|middle| at(middle) == WM_HOLE);
        }
        let mut mesh =
            Mesh::of_terrain(terrain).named(unsafe { optional_text("name", self.name) }?.unwrap_or_default());
        mesh.layer = layer(self.layer)?;
        Ok(mesh)
    }
}

/// Plain ground on the default layer, with no samples yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_terrain_init(terrain: *mut WmTerrain, size: usize) -> WmStatus {
    unsafe { Description::init(terrain, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_terrain(
    scene: Option<&mut WmScene>,
    terrain: *const WmTerrain,
) -> WmStatus {
    unsafe { add(scene, terrain, waymesh::Scene::add_mesh) }
}

/// Adds the ground within `outlines`, less what is within `holes`, at height 0. Either may touch or overlap others, and an
/// outline that is wholly within a hole is an island. Where calls overlap, holes win, and then the higher area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_scene_add_outlines(
    scene: Option<&mut WmScene>,
    outlines: *const WmOutline,
    outline_count: usize,
    holes: *const WmOutline,
    hole_count: usize,
    area: WmArea,
) -> WmStatus {
    change(scene, |it| {
        let ring = |ring: &WmOutline| {
            let points = unsafe { list("points", ring.points, ring.point_count) }?;
            Ok(points.iter().map(|&point| it.axes.inward(point).xz()).collect())
        };
        let rings = |name, all, count| {
            unsafe { list(name, all, count) }?.iter().map(ring).collect::<Outcome<Vec<_>>>()
        };
        let (outlines, holes) =
            (rings("outlines", outlines, outline_count)?, rings("holes", holes, hole_count)?);
        let plan = FloorPlan::of_outlines(&outlines, &holes, self::area(area)?)?;
        it.scene.add_mesh(plan.mesh(None)?).map_err(invalid)
    })
}
