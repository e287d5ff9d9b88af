//! Between a level's own coordinates and the libraries', which are always three and Y-up.

use std::fmt;
use std::ops::Deref;

use glam::{DQuat, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize, Serializer};

use crate::Shape;

/// Which axis points up in a level's own file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UpAxis {
    /// As in the libraries.
    #[default]
    Y,
    /// The level's (x, y, z) is the libraries' (x, z, -y): a rotation, so faces keep their winding.
    Z,
}

impl UpAxis {
    /// A point of the level, in the libraries' Y-up axes.
    pub fn to_y_up(self, point: Vec3) -> Vec3 {
        match self {
            Self::Y => point,
            Self::Z => Vec3::new(point.x, point.z, 0.0 - point.y),
        }
    }

    /// A Y-up point, in the level's own axes.
    pub fn to_level(self, point: Vec3) -> Vec3 {
        match self {
            Self::Y => point,
            Self::Z => Vec3::new(point.x, 0.0 - point.z, point.y),
        }
    }
}

/// How a level's own points are written.
///
/// A 2D level lies at height 0, and its points have the two axes that are not up. With y up, they run right and down in
/// a picture, as pixels do. With z up, they run right and up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    /// Which axis is up.
    pub up: UpAxis,
    /// Whether points leave that axis out.
    pub is_2d: bool,
}

/// A point has too many coordinates for its level, or too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the level is {needed}D, so {needed} numbers are needed, but there are {given}")]
pub struct AxesError {
    needed: usize,
    given: usize,
}

impl From<UpAxis> for Axes {
    fn from(up: UpAxis) -> Self {
        Self { up, is_2d: false }
    }
}

impl Axes {
    /// Those of a 2D level whose x runs right and whose y runs down.
    pub const PIXELS: Self = Self { up: UpAxis::Y, is_2d: true };

    /// How many coordinates a point has.
    pub fn dimensions(self) -> usize {
        if self.is_2d { 2 } else { 3 }
    }

    /// A point or a direction of the level, in the libraries' axes.
    ///
    /// # Errors
    /// It has the wrong number of coordinates.
    #[inline]
    pub fn to_y_up(self, point: &[f32]) -> Result<Vec3, AxesError> {
        match (point, self.is_2d) {
            (&[x, y, z], false) => Ok(self.up.to_y_up(Vec3::new(x, y, z))),
            (&[x, y], true) => Ok(self.plan(Vec2::new(x, y)).extend(0.0).xzy()),
            _ => Err(AxesError { needed: self.dimensions(), given: point.len() }),
        }
    }

    /// The reverse.
    #[inline]
    pub fn to_level(self, point: Vec3) -> Coordinates {
        if self.is_2d { self.plan(point.xz()).into() } else { self.up.to_level(point).into() }
    }

    /// A point along the two axes that are not up, as the libraries' x and z; or the reverse.
    pub fn plan(self, point: Vec2) -> Vec2 {
        if self.up == UpAxis::Z { Vec2::new(point.x, 0.0 - point.y) } else { point }
    }

    /// An extent along each of the level's axes. Unlike a point's coordinates, each keeps its sign.
    ///
    /// # Errors
    /// It has the wrong number of them.
    pub fn size(self, size: &[f32]) -> Result<Vec3, AxesError> {
        let turned = self.to_y_up(size)?;
        Ok(if self.up == UpAxis::Z { turned.with_z(-turned.z) } else { turned })
    }

    /// A rotation that is given in the level's three axes.
    pub fn rotation(self, rotation: Quat) -> Quat {
        Quat::from_vec4(self.up.to_y_up(rotation.xyz()).extend(rotation.w))
    }

    /// A rotation about the up axis, with the same bits on every machine. In 2D it takes x towards y.
    pub fn turn(self, degrees: f32) -> Quat {
        let degrees = if self == Self::PIXELS { -degrees } else { degrees };
        let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
        DQuat::from_xyzw(0.0 * sine, sine, 0.0 * sine, cosine).as_quat()
    }

    /// In 2D a shape has no height of its own, so this makes it as tall as it is wide.
    pub fn solid(self, shape: Shape) -> Shape {
        match shape {
            _ if !self.is_2d => shape,
            Shape::Box { size } => Shape::cuboid(size.with_y(size.x.max(size.z))),
            Shape::Cylinder { radius, .. } | Shape::Capsule { radius, .. } => {
                Shape::Cylinder { radius, height: 2.0 * radius }
            }
            Shape::Prism { outline, .. } => Shape::Prism { height: width(outline.iter().copied()), outline },
            Shape::Hull { points } => {
                let half = width(points.iter().map(|point| point.xz())) / 2.0;
                Shape::Hull {
                    points: points.iter().flat_map(|it| [it.with_y(-half), it.with_y(half)]).collect(),
                }
            }
        }
    }
}

/// The longer side of the points' bounding box.
pub(crate) fn width(points: impl Iterator<Item = Vec2>) -> f32 {
    let [low, high] = points.fold([Vec2::MAX, Vec2::MIN], |[low, high], it| [low.min(it), high.max(it)]);
    (high - low).max_element()
}

/// A point as its level has it: two numbers or three. It is shown as `4,0,9.5`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Coordinates {
    numbers: [f32; 3],
    count: usize,
}

impl From<Vec2> for Coordinates {
    fn from(point: Vec2) -> Self {
        Self { numbers: [point.x, point.y, 0.0], count: 2 }
    }
}

impl From<Vec3> for Coordinates {
    fn from(point: Vec3) -> Self {
        Self { numbers: point.into(), count: 3 }
    }
}

impl TryFrom<Vec<f32>> for Coordinates {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        let point = match numbers[..] {
            [x, y] => Some(Self::from(Vec2::new(x, y))),
            [x, y, z] => Some(Vec3::new(x, y, z).into()),
            _ => None,
        };
        point
            .filter(|point| point.iter().all(|number| number.is_finite()))
            .ok_or("expected three finite numbers, such as [4, 0, 9.5], or two for a 2D level")
    }
}

impl Deref for Coordinates {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.numbers[..self.count]
    }
}

impl IntoIterator for Coordinates {
    type Item = f32;
    type IntoIter = std::iter::Take<std::array::IntoIter<f32, 3>>;

    fn into_iter(self) -> Self::IntoIter {
        self.numbers.into_iter().take(self.count)
    }
}

impl Serialize for Coordinates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self[..].serialize(serializer)
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = [""].into_iter().chain(std::iter::repeat(","));
        // Adding zero turns -0 into 0.
        separators
            .zip(self.iter())
            .try_for_each(|(separator, number)| write!(f, "{separator}{}", number + 0.0))
    }
}
