//! A saved world: how it differs from the level that it started as.

use serde::{Deserialize, Serialize};

use super::FormatError;
use super::envelope::{self, Body};
use super::parts::{
    GateRecord, LinkRecord, MeshRecord, PlacementRecord, PoseRecord, Record, SolidRecord, VolumeRecord,
};
use crate::{Gate, Link, Mesh, Obstacle, Placement, Pose, Volume};

/// Anything that a running world holds.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// With the pose that its vertices are carried to.
    Mesh(Mesh, Pose),
    Obstacle(Obstacle),
    Volume(Volume),
    /// With its number.
    Gate(Gate, u16),
    Link(Link),
    Placement(Placement),
}

/// What became of a part.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Removed,
    /// One of the level's own meshes is elsewhere, which needs none of its triangles saved.
    Moved(Pose),
    Set(Part),
}

/// The parts in it have not been validated.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct SavedChanges {
    /// A hash of the level that they are changes to.
    pub level: u64,
    pub next_id: u64,
    /// By id.
    pub changes: Vec<(u64, Change)>,
}

#[derive(Serialize, Deserialize)]
struct ChangesFile<'a> {
    level: u64,
    next_id: u64,
    #[serde(borrow)]
    changes: Vec<(u64, ChangeRecord<'a>)>,
}

impl Body for ChangesFile<'_> {
    const MAGIC: [u8; 4] = *b"WAYS";
    const KIND: &'static str = "saved world";
}

#[derive(Serialize, Deserialize)]
enum ChangeRecord<'a> {
    Removed,
    Moved(PoseRecord),
    Mesh(#[serde(borrow)] MeshRecord<'a>, PoseRecord),
    Obstacle(SolidRecord<'a>),
    Volume(VolumeRecord<'a>),
    Gate(GateRecord<'a>, u16),
    Link(LinkRecord),
    Placement(PlacementRecord<'a>),
}

impl<'a> Record<'a, Change> for ChangeRecord<'a> {
    fn of(change: &'a Change) -> Self {
        match change {
            Change::Removed => Self::Removed,
            Change::Moved(pose) => Self::Moved(Record::of(pose)),
            Change::Set(Part::Mesh(mesh, pose)) => Self::Mesh(Record::of(mesh), Record::of(pose)),
            Change::Set(Part::Obstacle(obstacle)) => Self::Obstacle(Record::of(obstacle)),
            Change::Set(Part::Volume(volume)) => Self::Volume(Record::of(volume)),
            Change::Set(Part::Gate(gate, number)) => Self::Gate(Record::of(gate), *number),
            Change::Set(Part::Link(link)) => Self::Link(Record::of(link)),
            Change::Set(Part::Placement(placement)) => Self::Placement(Record::of(placement)),
        }
    }

    fn read(self) -> Result<Change, FormatError> {
        Ok(match self {
            Self::Removed => Change::Removed,
            Self::Moved(pose) => Change::Moved(pose.read()?),
            Self::Mesh(mesh, pose) => Change::Set(Part::Mesh(mesh.read()?, pose.read()?)),
            Self::Obstacle(obstacle) => Change::Set(Part::Obstacle(obstacle.read()?)),
            Self::Volume(volume) => Change::Set(Part::Volume(volume.read()?)),
            Self::Gate(gate, number) => Change::Set(Part::Gate(gate.read()?, number)),
            Self::Link(link) => Change::Set(Part::Link(link.read()?)),
            Self::Placement(placement) => Change::Set(Part::Placement(placement.read()?)),
        })
    }
}

impl SavedChanges {
    pub fn to_bytes(&self) -> Vec<u8> {
        let changes = self.changes.iter().map(|(id, change)| (*id, Record::of(change))).collect();
        envelope::seal(&ChangesFile { level: self.level, next_id: self.next_id, changes })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let ChangesFile { level, next_id, changes } = envelope::open(bytes)?;
        let changes = changes.into_iter().map(|(id, change)| Ok((id, change.read()?)));
        Ok(Self { level, next_id, changes: changes.collect::<Result<_, _>>()? })
    }
}
