//! From a caller's names and points to the libraries'.

use waymesh_core::{Area, Areas, Axes, Layer, Layers, Scene};
use waymesh_query::NavMesh;

use crate::{Failure, Outcome};

/// The names and the axes in which a caller speaks of a level.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// Those of its points.
    pub axes: Axes,
    areas: &'a Areas,
    layers: &'a Layers,
}

impl<'a> Terms<'a> {
    /// With a navmesh's names.
    pub fn new(navmesh: &'a NavMesh, axes: Axes) -> Self {
        Self { axes, areas: navmesh.areas(), layers: navmesh.layers() }
    }

    /// Those of a scene.
    pub fn of_scene(scene: &'a Scene) -> Self {
        Self { axes: scene.axes(), areas: scene.areas(), layers: scene.layers() }
    }

    /// The area of this name.
    pub fn area(self, name: &str) -> Outcome<Area> {
        self.areas.find(name).ok_or_else(|| unknown("area", name, &mut self.areas.iter().map(|area| area.1)))
    }

    pub(crate) fn layer(self, name: Option<&str>) -> Outcome<Option<Layer>> {
        let known = &mut self.layers.iter().map(|layer| layer.1);
        name.map(|name| self.layers.find(name).ok_or_else(|| unknown("layer", name, known))).transpose()
    }
}

fn unknown(kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Failure {
    format!("there is no {kind} {name:?}, only {:?}", known.collect::<Vec<_>>()).into()
}
