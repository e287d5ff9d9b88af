//! Points, rotations and scales in a level's own axes, and what they are in Y-up ones.

use serde::Deserialize;
use toml::Spanned;
use waymesh_core::glam::{DQuat, DVec3};
use waymesh_core::{Coordinates, Pose, Quat, UpAxis, Vec2, Vec3};

use super::SceneReader;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Axis(pub UpAxis);

impl TryFrom<String> for Axis {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        match name.as_str() {
            "y" | "Y" => Ok(Self(UpAxis::Y)),
            "z" | "Z" => Ok(Self(UpAxis::Z)),
            _ => Err("up must be \"y\" or \"z\""),
        }
    }
}

fn finite<const N: usize>(numbers: &[f32]) -> Option<[f32; N]> {
    numbers.try_into().ok().filter(|_| numbers.iter().all(|number| number.is_finite()))
}

pub(super) type ScenePoint = Spanned<Coordinates>;

/// Along the two axes that are not up.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct PlanPoint(pub Vec2);

impl TryFrom<Vec<f32>> for PlanPoint {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        finite(&numbers)
            .map(Vec2::from_array)
            .map(Self)
            .ok_or("expected two finite numbers, such as [4, 9.5]")
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or a list of numbers")]
enum Numbers {
    One(f32),
    Several(Vec<f32>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Numbers")]
pub(super) enum Rotation {
    /// In degrees.
    AboutUp(f32),
    Any(DQuat),
}

impl TryFrom<Numbers> for Rotation {
    type Error = &'static str;

    fn try_from(numbers: Numbers) -> Result<Self, Self::Error> {
        let euler = |[x, y, z]: [f32; 3]| turn(DVec3::Z, z) * turn(DVec3::Y, y) * turn(DVec3::X, x);
        let quaternion =
            |numbers| Some(Quat::from_array(numbers).as_dquat().normalize()).filter(|it| it.is_finite());
        let rotation = match numbers {
            Numbers::One(degrees) => degrees.is_finite().then_some(Self::AboutUp(degrees)),
            Numbers::Several(list) => {
                finite(&list).map(euler).or_else(|| quaternion(finite(&list)?)).map(Self::Any)
            }
        };
        rotation.ok_or("a rotation is finite: degrees about the up axis, degrees about [x, y, z], or a quaternion [x, y, z, w]")
    }
}

/// With libm's sine, so that a scene bakes to the same bytes on every system.
fn turn(axis: DVec3, degrees: f32) -> DQuat {
    let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Numbers")]
pub(super) enum Scale {
    Even(f32),
    ByAxis(Coordinates),
}

impl TryFrom<Numbers> for Scale {
    type Error = &'static str;

    fn try_from(numbers: Numbers) -> Result<Self, Self::Error> {
        let scale = match numbers {
            Numbers::One(factor) => factor.is_normal().then_some(Self::Even(factor)),
            Numbers::Several(factors) => {
                Coordinates::try_from(factors).ok().filter(|it| !it.contains(&0.0)).map(Self::ByAxis)
            }
        };
        scale.ok_or("a scale is one number or three, finite and not 0")
    }
}

impl SceneReader<'_> {
    pub(super) fn point(&self, point: &ScenePoint) -> super::Result<Vec3> {
        self.axes().to_y_up(point.get_ref()).map_err(|error| self.error(point.span(), error))
    }

    pub(super) fn point_or_origin(&self, point: &Option<ScenePoint>) -> super::Result<Vec3> {
        point.as_ref().map_or(Ok(Vec3::ZERO), |point| self.point(point))
    }

    pub(super) fn size(&self, size: &ScenePoint) -> super::Result<Vec3> {
        self.axes().size(size.get_ref()).map_err(|error| self.error(size.span(), error))
    }

    /// In 2D, heights grow with x.
    pub(super) fn scale(&self, scale: &Option<Spanned<Scale>>) -> super::Result<Vec3> {
        let factors = match scale.as_ref().map(|it| (it.span(), *it.get_ref())) {
            None => Vec3::ONE,
            Some((_, Scale::Even(factor))) => Vec3::splat(factor),
            Some((span, Scale::ByAxis(factors))) => self.size(&Spanned::new(span, factors))?,
        };
        Ok(if self.axes().is_2d { factors.with_y(factors.x.abs()) } else { factors })
    }

    pub(super) fn pose(
        &self,
        position: Option<&ScenePoint>,
        rotation: &Option<Spanned<Rotation>>,
    ) -> super::Result<Pose> {
        let rotation = match rotation.as_ref().map(|it| (it.span(), *it.get_ref())) {
            None => Quat::IDENTITY,
            Some((_, Rotation::AboutUp(degrees))) => self.axes().turn(degrees),
            Some((span, _)) if self.axes().is_2d => {
                return Err(self.error(span, "in 2D a rotation is one number, in degrees"));
            }
            Some((_, Rotation::Any(any))) => self.axes().rotation(any.as_quat()),
        };
        Ok(Pose::new(self.point_or_origin(&position.cloned())?, rotation))
    }
}
