//! Shapes that change the ground: obstacles, volumes and gates.

use super::{Layer, Layers, Pose, SceneError, SceneFault, Shape, known_area, known_layer};
use crate::{Area, Areas};

/// A solid that agents keep their radius from, and that nobody stands on or in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// What messages call it, and what a world finds it by. It may be empty.
    pub name: String,
    /// Its form and size.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// The one layer that it blocks, or `None` for all.
    pub layer: Option<Layer>,
}

impl Obstacle {
    /// An obstacle on every layer.
    pub fn new(shape: Shape, pose: impl Into<Pose>) -> Self {
        Self { name: String::new(), shape, pose: pose.into(), layer: None }
    }

    /// Checks its shape and pose, and that its layer is among those given.
    ///
    /// # Errors
    /// Names the obstacle and its fault.
    pub fn validate(&self, layers: &Layers) -> Result<(), SceneError> {
        check(&self.shape, &self.pose, self.layer, layers).map_err(|fault| fault.of("obstacle", &self.name))
    }
}

/// A space that gives an area to the ground inside it.
///
/// Where volumes overlap, [`Area::UNWALK`] wins, and then the area with the higher number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// What messages call it, and what a world finds it by. It may be empty.
    pub name: String,
    /// Its form and size.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// What the ground becomes. [`Area::UNWALK`] removes it.
    pub area: Area,
    /// The one layer that it marks, or `None` for all.
    pub layer: Option<Layer>,
}

impl Volume {
    /// A volume on every layer.
    pub fn new(shape: Shape, pose: impl Into<Pose>, area: Area) -> Self {
        Self { name: String::new(), shape, pose: pose.into(), area, layer: None }
    }

    /// Checks its shape and pose, and that its area and layer are among those given.
    ///
    /// # Errors
    /// Names the volume and its fault.
    pub fn validate(&self, areas: &Areas, layers: &Layers) -> Result<(), SceneError> {
        let checked = check(&self.shape, &self.pose, self.layer, layers).and(known_area(self.area, areas));
        checked.map_err(|fault| fault.of("volume", &self.name))
    }
}

/// A door: a space whose ground has polygons of its own, so that it opens and shuts with no rebuild.
///
/// Gates are numbered from 1 in the order that they were added. Where they overlap, the higher
/// number wins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// A name that no other gate has.
    pub name: String,
    /// Its form and size.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// Whether it starts open.
    pub open: bool,
    /// The one layer that it is on, or `None` for all.
    pub layer: Option<Layer>,
}

impl Gate {
    /// The most gates in a scene.
    pub const MAX_COUNT: usize = u16::MAX as usize;

    /// An open gate on every layer.
    pub fn new(name: impl Into<String>, shape: Shape, pose: impl Into<Pose>) -> Self {
        Self { name: name.into(), shape, pose: pose.into(), open: true, layer: None }
    }

    /// Checks that it has a name, its shape and pose, and that its layer is among those given.
    ///
    /// # Errors
    /// Names the gate and its fault.
    pub fn validate(&self, layers: &Layers) -> Result<(), SceneError> {
        let named = if self.name.is_empty() { Err(SceneFault::Unnamed) } else { Ok(()) };
        let checked = named.and(check(&self.shape, &self.pose, self.layer, layers));
        checked.map_err(|fault| fault.of("gate", &self.name))
    }
}

fn check(shape: &Shape, pose: &Pose, layer: Option<Layer>, layers: &Layers) -> Result<(), SceneFault> {
    shape.check().and(pose.check()).and(known_layer(layer, layers))
}
