//! The things that scenes and worlds hold, as C describes them. All that they point to is copied.

use std::ffi::c_char;

use waymesh::{Footprint, Gate, Mesh, Obstacle, Placement, Volume};

use super::shape::{WmPose, WmShape};
use crate::arguments::{list, optional_text, text};
use crate::description::Description;
use crate::geometry::{
    Axes, WM_ANY_LAYER, WM_AREA_UNWALK, WmArea, WmLayer, WmVec3, area, layer, layer_or_any,
};
use crate::status::{Outcome, WmStatus};

/// Triangles to walk on or round. A triangle faces along (b - a) × (c - a), and floors face up.
#[repr(C)]
#[derive(Default)]
pub struct WmMesh {
    pub size: usize,
    /// May be NULL.
    pub name: *const c_char,
    pub vertices: *const WmVec3,
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    pub triangle_count: usize,
    /// One for each triangle, or NULL to give them all `area`.
    pub triangle_areas: *const u8,
    pub area: WmArea,
    pub layer: WmLayer,
    /// In a scene, whether it is baked apart, as the prefab of its name.
    pub dynamic: bool,
    /// Whether a world that is loaded from the baked folder can remove it.
    pub removable: bool,
}

/// A solid that agents keep their radius from, and never stand on.
#[repr(C)]
#[derive(Default)]
pub struct WmObstacle {
    pub size: usize,
    /// May be NULL.
    pub name: *const c_char,
    pub shape: WmShape,
    pub pose: WmPose,
    pub layer: WmLayer,
}

/// A space that gives an area to the ground in it. WM_AREA_UNWALK removes the ground.
#[repr(C)]
#[derive(Default)]
pub struct WmVolume {
    pub size: usize,
    /// May be NULL.
    pub name: *const c_char,
    pub shape: WmShape,
    pub pose: WmPose,
    pub layer: WmLayer,
    pub area: WmArea,
}

/// A door: a named space that opens and shuts with no rebuild.
#[repr(C)]
#[derive(Default)]
pub struct WmGate {
    pub size: usize,
    pub name: *const c_char,
    pub shape: WmShape,
    pub pose: WmPose,
    pub layer: WmLayer,
    pub open: bool,
}

/// A moving surface: a prefab's navmesh, put somewhere.
#[repr(C)]
#[derive(Default)]
pub struct WmPlacement {
    pub size: usize,
    /// NULL to name it after its prefab.
    pub name: *const c_char,
    pub prefab: *const c_char,
    /// The poses at which it halts. Paths plan through it between them, even while it is away.
    pub stops: *const WmPose,
    pub stop_count: usize,
    /// NULL, or a space that it carries with it, in which the ground beneath gets `footprint_area`.
    pub footprint: *const WmShape,
    /// In the prefab's space.
    pub footprint_pose: WmPose,
    pub footprint_area: WmArea,
    pub pose: WmPose,
    /// The layer that it docks to.
    pub layer: WmLayer,
    /// That of all its ground, if `has_area`.
    pub area: WmArea,
    pub has_area: bool,
}

unsafe fn name_or_empty(name: *const c_char) -> Outcome<String> {
    Ok(unsafe { optional_text("name", name) }?.unwrap_or_default().into())
}

impl Description for WmMesh {
    type Component = Mesh;

    fn defaults(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Mesh> {
        let vertices = unsafe { list("vertices", self.vertices, self.vertex_count) }?;
        let vertices = vertices.iter().map(|&vertex| axes.inward(vertex)).collect();
        let given = unsafe { list("indices", self.indices.cast::<[u32; 3]>(), self.triangle_count) }?;
        // The axes of 2D are a mirror image of the libraries'.
        let triangles =
            given.iter().map(|&[a, b, c]| if axes.0.is_2d { [a, c, b] } else { [a, b, c] }).collect();
        let mut mesh = if self.triangle_areas.is_null() {
            Mesh::new(vertices, triangles, area(self.area)?)?
        } else {
            let areas = unsafe { list("triangle_areas", self.triangle_areas, self.triangle_count) }?;
            Mesh::with_areas(
                vertices,
                triangles,
                areas.iter().map(|&it| area(it.into())).collect::<Outcome<_>>()?,
            )?
        };
        (mesh.layer, mesh.dynamic, mesh.removable) = (layer(self.layer)?, self.dynamic, self.removable);
        Ok(mesh.named(unsafe { name_or_empty(self.name) }?))
    }
}

impl Description for WmObstacle {
    type Component = Obstacle;

    fn defaults(size: usize) -> Self {
        Self { size, layer: WM_ANY_LAYER, ..Self::default() }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Obstacle> {
        let mut obstacle = Obstacle::new(unsafe { self.shape.inward(axes) }?, self.pose.inward(axes));
        (obstacle.name, obstacle.layer) = (unsafe { name_or_empty(self.name) }?, layer_or_any(self.layer)?);
        Ok(obstacle)
    }
}

impl Description for WmVolume {
    type Component = Volume;

    fn defaults(size: usize) -> Self {
        Self { size, layer: WM_ANY_LAYER, area: WM_AREA_UNWALK, ..Self::default() }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Volume> {
        let mut volume =
            Volume::new(unsafe { self.shape.inward(axes) }?, self.pose.inward(axes), area(self.area)?);
        (volume.name, volume.layer) = (unsafe { name_or_empty(self.name) }?, layer_or_any(self.layer)?);
        Ok(volume)
    }
}

impl Description for WmGate {
    type Component = Gate;

    fn defaults(size: usize) -> Self {
        Self { size, layer: WM_ANY_LAYER, open: true, ..Self::default() }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Gate> {
        let (name, shape) = unsafe { (text("name", self.name)?, self.shape.inward(axes)?) };
        let mut gate = Gate::new(name, shape, self.pose.inward(axes));
        (gate.open, gate.layer) = (self.open, layer_or_any(self.layer)?);
        Ok(gate)
    }
}

impl Description for WmPlacement {
    type Component = Placement;

    fn defaults(size: usize) -> Self {
        Self { size, footprint_area: WM_AREA_UNWALK, ..Self::default() }
    }

    unsafe fn convert(self, axes: Axes) -> Outcome<Placement> {
        let (prefab, name) = unsafe { (text("prefab", self.prefab)?, optional_text("name", self.name)?) };
        let mut placement = Placement::new(prefab, self.pose.inward(axes));
        (placement.name, placement.layer) = (name.unwrap_or(prefab).into(), layer(self.layer)?);
        placement.area = self.has_area.then(|| area(self.area)).transpose()?;
        let stops = unsafe { list("stops", self.stops, self.stop_count) }?;
        placement.stops = stops.iter().map(|stop| stop.inward(axes)).collect();
        if let Some(shape) = unsafe { self.footprint.as_ref() } {
            let (shape, pose) = (unsafe { shape.inward(axes) }?, self.footprint_pose.inward(axes));
            placement.footprint = Some(Footprint::new(shape, pose, area(self.footprint_area)?));
        }
        Ok(placement)
    }
}

/// Plain ground on the default layer, with no triangles yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_mesh_init(mesh: *mut WmMesh, size: usize) -> WmStatus {
    unsafe { Description::init(mesh, size) }
}

/// A box at the origin, on every layer, with no extents yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_obstacle_init(obstacle: *mut WmObstacle, size: usize) -> WmStatus {
    unsafe { Description::init(obstacle, size) }
}

/// The same, with WM_AREA_UNWALK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_volume_init(volume: *mut WmVolume, size: usize) -> WmStatus {
    unsafe { Description::init(volume, size) }
}

/// The same, open, with no name yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_gate_init(gate: *mut WmGate, size: usize) -> WmStatus {
    unsafe { Description::init(gate, size) }
}

/// At the origin, with no stops, no footprint and no prefab yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_placement_init(placement: *mut WmPlacement, size: usize) -> WmStatus {
    unsafe { Description::init(placement, size) }
}
