//! What can be wrong with a part of a scene.

use glam::{Quat, Vec3};

use super::{Gate, Layer, Mesh, Shape, Terrain};
use crate::SettingError;

/// Something that cannot join a scene or a world. The message names the thing and its fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{thing}: {fault}")]
pub struct SceneError {
    thing: String,
    fault: SceneFault,
}

impl SceneError {
    /// What is wrong.
    pub fn fault(&self) -> &SceneFault {
        &self.fault
    }
}

/// What is wrong with the thing that a [`SceneError`] names.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SceneFault {
    #[error("triangle {triangle} uses vertex {vertex}, but the mesh has {count} (counted from 0)")]
    MissingVertex { triangle: usize, vertex: u32, count: usize },
    #[error("a mesh holds at most {} vertices and as many triangles; split it", Mesh::MAX_COUNT)]
    TooLarge,
    #[error("it has {triangles} triangles but {areas} areas; give one area for each triangle")]
    AreaCount { triangles: usize, areas: usize },
    #[error("{field} is {value}, but must be finite")]
    NotFinite { field: &'static str, value: Vec3 },
    #[error("{field} is {value}, but must be above 0 and finite")]
    NotPositive { field: &'static str, value: f32 },
    #[error("{field} is {value}, but must be finite and not below 0")]
    Negative { field: &'static str, value: f32 },
    #[error("rotation is {0}, but must be a finite quaternion of length 1")]
    Rotation(Quat),
    #[error("height is {height}, but a capsule of radius {radius} is at least twice that from tip to tip")]
    ShortCapsule { radius: f32, height: f32 },
    #[error("a hull needs four points that are not in one plane")]
    FlatHull,
    #[error("an outline needs three or more corners, in order round a convex shape; split a concave one")]
    NotConvex,
    #[error("the shape has {0} points, but may have {max}; simplify it", max = Shape::MAX_POINTS)]
    TooManyPoints(usize),
    #[error("an outline needs three or more finite corners, and must not cross itself")]
    NotAnOutline,
    #[error("{samples} samples in rows of {columns} are no grid of 2 to {} on each side", Terrain::MAX_SIDE)]
    SampleCount { samples: usize, columns: usize },
    #[error("a terrain is a fixed part of its level; to add, move or remove ground in a game, use triangles")]
    FixedTerrain,
    #[error("there is no area {0}; define it first")]
    UnknownArea(u8),
    #[error("there is no layer {0}; define it first")]
    UnknownLayer(u8),
    #[error("there is no prefab {0:?}; add a dynamic mesh of that name first")]
    UnknownPrefab(String),
    #[error("it needs a name")]
    Unnamed,
    #[error("another has the same name; rename one")]
    NameTaken,
    #[error("a scene has at most {} layers", Layer::COUNT)]
    TooManyLayers,
    #[error("a scene has at most {} gates", Gate::MAX_COUNT)]
    TooManyGates,
    #[error("a scene needs at least one")]
    NoAgentTypes,
    #[error(transparent)]
    Setting(SettingError),
}

impl SceneFault {
    /// This fault, in the thing of this kind and name. The name may be empty.
    #[cold]
    pub fn of(self, kind: &str, name: &str) -> SceneError {
        let thing = if name.is_empty() { kind.to_owned() } else { format!("{kind} {name:?}") };
        SceneError { thing, fault: self }
    }
}

pub(super) fn finite(field: &'static str, value: Vec3) -> Result<(), SceneFault> {
    if value.is_finite() { Ok(()) } else { Err(SceneFault::NotFinite { field, value }) }
}

pub(super) fn positive(field: &'static str, value: f32) -> Result<(), SceneFault> {
    if value > 0.0 && value.is_finite() { Ok(()) } else { Err(SceneFault::NotPositive { field, value }) }
}

pub(super) fn not_negative(field: &'static str, value: f32) -> Result<(), SceneFault> {
    if value >= 0.0 && value.is_finite() { Ok(()) } else { Err(SceneFault::Negative { field, value }) }
}
