//! Meshes, obstacles, volumes and gates as they are given.

use serde::Deserialize;
use waymesh::{Area, Areas, Gate, Layers, Mesh, Obstacle, Pose, Quat, Shape, Volume};

use crate::arguments::{Outcome, area, layer, points};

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolidOptions {
    #[serde(default)]
    name: String,
    #[serde(default)]
    position: [f32; 3],
    rotation: Option<[f32; 4]>,
    layer: Option<String>,
    #[serde(default)]
    shape: ShapeName,
    size: Option<[f32; 3]>,
    radius: Option<f32>,
    height: Option<f32>,
    points: Option<Vec<[f32; 3]>>,
    outline: Option<Vec<[f32; 2]>>,
    area: Option<String>,
    open: Option<bool>,
}

pub fn pose(position: [f32; 3], rotation: Option<[f32; 4]>) -> Pose {
    Pose::new(position, rotation.map_or(Quat::IDENTITY, Quat::from_array))
}

impl SolidOptions {
    pub fn obstacle(self, layers: &Layers) -> Outcome<Obstacle> {
        if self.area.is_some() || self.open.is_some() {
            return Err("only a volume has an area, and only a gate is open or shut".into());
        }
        let shape = match (self.shape, self.size, self.radius, self.height, self.points, self.outline) {
            (ShapeName::Box, Some(size), None, None, None, None) => Shape::cuboid(size),
            (ShapeName::Cylinder, None, Some(radius), Some(height), None, None) => {
                Shape::Cylinder { radius, height }
            }
            (ShapeName::Capsule, None, Some(radius), Some(height), None, None) => {
                Shape::Capsule { radius, height }
            }
            (ShapeName::Hull, None, None, None, Some(points), None) => {
                Shape::Hull { points: points.into_iter().map(Into::into).collect() }
            }
            (ShapeName::Prism, None, None, Some(height), None, Some(outline)) => {
                Shape::Prism { outline: outline.into_iter().map(Into::into).collect(), height }
            }
            (shape, ..) => return Err(shape.needs().into()),
        };
        let mut obstacle = Obstacle::new(shape, pose(self.position, self.rotation));
        (obstacle.name, obstacle.layer) = (self.name, layer(layers, self.layer.as_deref())?);
        Ok(obstacle)
    }

    pub fn volume(mut self, areas: &Areas, layers: &Layers) -> Outcome<Volume> {
        let area = area(areas, &self.area.take().ok_or("a volume needs an area")?)?;
        let Obstacle { name, shape, pose, layer, .. } = self.obstacle(layers)?;
        let mut volume = Volume::new(shape, pose, area);
        (volume.name, volume.layer) = (name, layer);
        Ok(volume)
    }

    pub fn gate(mut self, layers: &Layers) -> Outcome<Gate> {
        let open = self.open.take();
        let Obstacle { name, shape, pose, layer, .. } = self.obstacle(layers)?;
        let mut gate = Gate::new(name, shape, pose);
        (gate.open, gate.layer) = (open.unwrap_or(gate.open), layer);
        Ok(gate)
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

/// With no `indices`, each three points are a triangle. `of_triangles` has the place of each one's area in `areas`, or is
/// empty if they all have the first.
pub fn mesh(
    positions: &[f32],
    indices: Option<Vec<u32>>,
    of_triangles: &[u8],
    areas: &[Area],
) -> Outcome<Mesh> {
    let vertices = points(positions)?;
    let indices = indices.unwrap_or_else(|| (0..vertices.len() as u32).collect());
    let (triangles, []) = indices.as_chunks() else {
        return Err(format!("{} corners are not triangles, which have three each", indices.len()).into());
    };
    let area =
        |&place: &u8| areas.get(usize::from(place)).copied().ok_or("a triangle's area is not in the list");
    Ok(match of_triangles {
        [] => Mesh::new(vertices, triangles.into(), area(&0)?),
        _ => Mesh::with_areas(
            vertices,
            triangles.into(),
            of_triangles.iter().map(area).collect::<Result<_, _>>()?,
        ),
    }?)
}
