//! Points, areas and layers, and the game's choice of axes.

use waymesh::{Area, Layer, UpAxis, Vec3};

use crate::arguments::choose;
use crate::status::{Outcome, invalid};

/// A point or a direction, in the axes that its handle was made with.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WmVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// Which of the game's axes points up. Y-up (x, y, z) is Z-up (x, -z, y).
pub type WmUpAxis = u32;
pub const WM_Y_UP: WmUpAxis = 0;
pub const WM_Z_UP: WmUpAxis = 1;
/// A 2D level, whose y runs down in pictures. Points have z 0, shapes need no height, and rotations are about z.
pub const WM_2D: WmUpAxis = 2;

/// A kind of ground, from 0 to 63.
pub type WmArea = u32;
pub const WM_AREA_WALK: WmArea = 0;
pub const WM_AREA_JUMP: WmArea = 1;
pub const WM_AREA_UNWALK: WmArea = 63;

/// A navmesh that only links join to others, from 0 to 255.
pub type WmLayer = i32;
pub const WM_DEFAULT_LAYER: WmLayer = 0;
pub const WM_ANY_LAYER: WmLayer = -1;

#[derive(Clone, Copy, Default)]
pub(crate) struct Axes(pub waymesh::Axes);

impl Axes {
    pub fn new(up: WmUpAxis) -> Outcome<Self> {
        choose("up", up, &[UpAxis::Y.into(), UpAxis::Z.into(), waymesh::Axes::PIXELS]).map(Self)
    }

    pub fn inward(self, WmVec3 { x, y, z }: WmVec3) -> Vec3 {
        if self.0.is_2d { Vec3::new(x, 0.0, y) } else { self.0.up.to_y_up(Vec3::new(x, y, z)) }
    }

    pub fn outward(self, point: Vec3) -> WmVec3 {
        let Vec3 { x, y, z } =
            if self.0.is_2d { Vec3::new(point.x, point.z, 0.0) } else { self.0.up.to_level(point) };
        WmVec3 { x, y, z }
    }

    pub fn all_outward(self, points: impl Iterator<Item = Vec3>) -> impl Iterator<Item = WmVec3> {
        points.map(move |point| self.outward(point))
    }
}

pub(crate) fn area(area: WmArea) -> Outcome<Area> {
    area.try_into().ok().and_then(Area::new).ok_or_else(|| invalid(format!("area {area} is over 63")))
}

pub(crate) fn layer(layer: WmLayer) -> Outcome<Layer> {
    layer.try_into().map(Layer::new).map_err(|_| invalid(format!("layer {layer} is not from 0 to 255")))
}

pub(crate) fn layer_or_any(number: WmLayer) -> Outcome<Option<Layer>> {
    (number != WM_ANY_LAYER).then(|| layer(number)).transpose()
}
