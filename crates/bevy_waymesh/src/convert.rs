//! Bevy and Waymesh are on different versions of glam, so their vectors are different types.

use bevy_math::Vec3;
use bevy_transform::prelude::Transform;
use waymesh::{Pose, Quat, Shape, Vec2};

pub(crate) fn inward(point: Vec3) -> waymesh::Vec3 {
    point.to_array().into()
}

pub(crate) fn outward(point: waymesh::Vec3) -> Vec3 {
    point.to_array().into()
}

/// A pose has no scale.
pub(crate) fn pose_of(transform: &Transform) -> Pose {
    Pose::new(inward(transform.translation), Quat::from_array(transform.rotation.normalize().to_array()))
}

/// A round shape stays round, so it takes the larger of the two level scales.
pub(crate) fn scaled(shape: &Shape, scale: Vec3) -> Shape {
    let (scale, mut shape) = (inward(scale), shape.clone());
    let (across, up) = (scale.x.abs().max(scale.z.abs()), scale.y.abs());
    match &mut shape {
        Shape::Box { size } => *size *= scale.abs(),
        Shape::Cylinder { radius, height } => (*radius, *height) = (*radius * across, *height * up),
        Shape::Capsule { radius, height } => {
            (*radius, *height) = (*radius * across, (*height * up).max(2.0 * *radius * across))
        }
        Shape::Hull { points } => points.iter_mut().for_each(|point| *point *= scale),
        Shape::Prism { outline, height } => {
            outline.iter_mut().for_each(|corner| *corner *= Vec2::new(scale.x, scale.z));
            *height *= up;
        }
        _ => {}
    }
    shape
}
