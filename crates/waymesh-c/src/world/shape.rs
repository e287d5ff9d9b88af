//! Poses and solids.

use waymesh::{Pose, Quat, Shape, Vec2};

use crate::arguments::{choose, list};
use crate::geometry::{Axes, WmVec3};
use crate::status::Outcome;

/// A rotation, of length 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WmQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A rotation, and then a move.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WmPose {
    pub position: WmVec3,
    pub rotation: WmQuat,
}

pub type WmShapeKind = u32;
/// Has `extents`.
pub const WM_SHAPE_BOX: WmShapeKind = 0;
/// Upright. Has `radius` and `height`.
pub const WM_SHAPE_CYLINDER: WmShapeKind = 1;
/// Upright. Has `radius`, and `height` from tip to tip.
pub const WM_SHAPE_CAPSULE: WmShapeKind = 2;
/// The convex hull of `points`.
pub const WM_SHAPE_HULL: WmShapeKind = 3;
/// The convex outline of `points`, whose own heights are ignored, swept upright to `height`.
pub const WM_SHAPE_PRISM: WmShapeKind = 4;

/// A convex solid, centred on its own origin unless its points say otherwise.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WmShape {
    pub kind: WmShapeKind,
    /// The whole length along each axis.
    pub extents: WmVec3,
    pub radius: f32,
    pub height: f32,
    pub points: *const WmVec3,
    pub point_count: usize,
}

impl Default for WmPose {
    fn default() -> Self {
        Self { position: WmVec3::default(), rotation: WmQuat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 } }
    }
}

impl WmPose {
    pub(super) fn inward(self, axes: Axes) -> Pose {
        let WmQuat { x, y, z, w } = self.rotation;
        let rotation = if axes.0.is_2d {
            Quat::from_xyzw(-x, -z, -y, w)
        } else {
            axes.0.rotation(Quat::from_xyzw(x, y, z, w))
        };
        Pose::new(axes.inward(self.position), rotation)
    }
}

impl Default for WmShape {
    fn default() -> Self {
        let (extents, radius, height, points, point_count) = Default::default();
        Self { kind: WM_SHAPE_BOX, extents, radius, height, points, point_count }
    }
}

impl WmShape {
    pub(super) unsafe fn inward(&self, axes: Axes) -> Outcome<Shape> {
        let &Self { extents, radius, height, .. } = self;
        let points = || {
            Outcome::Ok(
                unsafe { list("points", self.points, self.point_count) }?.iter().map(|&it| axes.inward(it)),
            )
        };
        // Extents have no direction, so they take none from the change of axes.
        let signs = axes.inward(WmVec3 { x: 1.0, y: 1.0, z: 1.0 });
        let kinds = [WM_SHAPE_BOX, WM_SHAPE_CYLINDER, WM_SHAPE_CAPSULE, WM_SHAPE_HULL, WM_SHAPE_PRISM];
        Ok(axes.0.solid(match choose("kind", self.kind, &kinds)? {
            WM_SHAPE_BOX => Shape::cuboid(axes.inward(extents) * signs),
            WM_SHAPE_CYLINDER => Shape::Cylinder { radius, height },
            WM_SHAPE_CAPSULE => Shape::Capsule { radius, height },
            WM_SHAPE_HULL => Shape::Hull { points: points()?.collect() },
            _ => Shape::Prism { outline: points()?.map(|it| Vec2::new(it.x, it.z)).collect(), height },
        }))
    }
}

/// A pose at `position`, not turned.
#[unsafe(no_mangle)]
pub extern "C" fn wm_pose_at(position: WmVec3) -> WmPose {
    WmPose { position, ..WmPose::default() }
}
