//! Parts of a level that are baked apart.

use super::{SceneError, SceneFault};

/// A part of a level with a navmesh of its own, such as indoors. Only links join layers, and a mesh
/// on one does not block another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layer(u8);

impl Layer {
    /// The most layers in a scene.
    pub const COUNT: usize = 256;
    /// The layer that every scene has, named "default".
    pub const DEFAULT: Self = Self(0);

    /// The layer with this number.
    pub const fn new(id: u8) -> Self {
        Self(id)
    }

    /// The layer's number.
    pub const fn id(self) -> u8 {
        self.0
    }
}

/// The names of a level's layers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layers {
    names: Vec<String>,
}

impl Default for Layers {
    /// Only "default".
    fn default() -> Self {
        Self { names: vec!["default".into()] }
    }
}

impl Layers {
    /// The layer called `name`, which is made if it is new.
    ///
    /// # Errors
    /// The name is empty, or all the numbers are taken.
    pub fn define(&mut self, name: &str) -> Result<Layer, SceneError> {
        if let Some(layer) = self.find(name) {
            return Ok(layer);
        }
        if name.is_empty() {
            return Err(SceneFault::Unnamed.of("layer", name));
        }
        let id = u8::try_from(self.names.len()).map_err(|_| SceneFault::TooManyLayers.of("layer", name))?;
        self.names.push(name.into());
        Ok(Layer(id))
    }

    /// The layer called `name`.
    pub fn find(&self, name: &str) -> Option<Layer> {
        self.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    /// The name of `layer`, if there is such a layer.
    pub fn name(&self, layer: Layer) -> Option<&str> {
        self.names.get(usize::from(layer.0)).map(String::as_str)
    }

    /// Each layer with its name, in order of number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Layer, &str)> {
        self.names.iter().enumerate().map(|(id, name)| (Layer(id as u8), name.as_str()))
    }
}
