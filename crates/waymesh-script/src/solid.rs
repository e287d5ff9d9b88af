//! Obstacles, volumes and gates as they are given.

use serde::Deserialize;
use waymesh_core::{Axes, Coordinates, Gate, Obstacle, Pose, Quat, Shape, Vec3, Volume};

use crate::{Outcome, Terms};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ShapeName {
    #[default]
    Box,
    Cylinder,
    Capsule,
    Hull,
    Prism,
}

/// A position, with a quaternion or else degrees about the up axis.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoseOptions {
    position: Option<Coordinates>,
    rotation: Option<[f32; 4]>,
    angle: Option<f32>,
}

impl PoseOptions {
    /// The pose.
    pub fn pose(self, axes: Axes) -> Outcome<Pose> {
        let rotation = match (self.rotation, self.angle) {
            (None, None) => Quat::IDENTITY,
            (None, Some(degrees)) => axes.turn(degrees),
            (Some(rotation), None) if !axes.is_2d => axes.rotation(Quat::from_array(rotation)),
            _ => return Err("give a rotation or an angle, and in 2D an angle".into()),
        };
        Ok(Pose::new(self.position.map_or(Ok(Vec3::ZERO), |it| axes.to_y_up(&it))?, rotation))
    }
}

/// A shape with its pose. In 2D it needs no height.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolidOptions {
    #[serde(default)]
    name: String,
    position: Option<Coordinates>,
    rotation: Option<[f32; 4]>,
    angle: Option<f32>,
    layer: Option<String>,
    #[serde(default)]
    shape: ShapeName,
    size: Option<Coordinates>,
    radius: Option<f32>,
    height: Option<f32>,
    points: Option<Vec<Coordinates>>,
    outline: Option<Vec<[f32; 2]>>,
    area: Option<String>,
    open: Option<bool>,
}

impl SolidOptions {
    /// As an obstacle.
    pub fn obstacle(self, terms: Terms) -> Outcome<Obstacle> {
        if self.area.is_some() || self.open.is_some() {
            return Err("only a volume has an area, and only a gate is open or shut".into());
        }
        let pose = PoseOptions { position: self.position, rotation: self.rotation, angle: self.angle };
        let mut obstacle = Obstacle::new(self.shape(terms.axes)?, pose.pose(terms.axes)?);
        (obstacle.name, obstacle.layer) = (self.name, terms.layer(self.layer.as_deref())?);
        Ok(obstacle)
    }

    /// As a volume.
    pub fn volume(mut self, terms: Terms) -> Outcome<Volume> {
        let area = terms.area(&self.area.take().ok_or("a volume needs an area")?)?;
        let Obstacle { name, shape, pose, layer, .. } = self.obstacle(terms)?;
        let mut volume = Volume::new(shape, pose, area);
        (volume.name, volume.layer) = (name, layer);
        Ok(volume)
    }

    /// As a gate.
    pub fn gate(mut self, terms: Terms) -> Outcome<Gate> {
        let open = self.open.take();
        let Obstacle { name, shape, pose, layer, .. } = self.obstacle(terms)?;
        let mut gate = Gate::new(name, shape, pose);
        (gate.open, gate.layer) = (open.unwrap_or(gate.open), layer);
        Ok(gate)
    }

    fn shape(&self, axes: Axes) -> Outcome<Shape> {
        let is_upright = !matches!(self.shape, ShapeName::Box | ShapeName::Hull);
        let height = self.height.or((axes.is_2d && is_upright).then_some(0.0));
        Ok(axes.solid(match (self.shape, self.size, self.radius, height, &self.points, &self.outline) {
            (ShapeName::Box, Some(size), None, None, None, None) => Shape::cuboid(axes.size(&size)?),
            (ShapeName::Cylinder, None, Some(radius), Some(height), None, None) => {
                Shape::Cylinder { radius, height }
            }
            (ShapeName::Capsule, None, Some(radius), Some(height), None, None) => {
                Shape::Capsule { radius, height }
            }
            (ShapeName::Hull, None, None, None, Some(points), None) => {
                Shape::Hull { points: points.iter().map(|it| axes.to_y_up(it)).collect::<Result<_, _>>()? }
            }
            (ShapeName::Prism, None, None, Some(height), None, Some(outline)) => {
                Shape::Prism { outline: outline.iter().map(|&it| axes.plan(it.into())).collect(), height }
            }
            (shape, ..) => return Err(shape.needs().into()),
        }))
    }
}

impl ShapeName {
    fn needs(self) -> &'static str {
        match self {
            Self::Box => "a box needs just a size; for another kind, give its shape",
            Self::Cylinder | Self::Capsule => "a cylinder or a capsule needs just a radius and a height",
            Self::Hull => "a hull needs just points",
            Self::Prism => "a prism needs just an outline and a height",
        }
    }
}
