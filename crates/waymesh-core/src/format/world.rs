//! The pieces of a folder's world file.

use serde::{Deserialize, Serialize};

use super::FormatError;
use super::envelope::{self, Body};
use super::parts::{MeshRecord, Record, SolidRecord, VolumeRecord, read_all};
use crate::{Layer, LinkSettings, Mesh, Obstacle, SourceFile, TileCoord, TileKey, Volume};

/// What a world can change of a baked level, beyond what the index lists. Once read, it has still to
/// be validated against the index.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorldRecord {
    pub sources: Vec<SourceFile>,
    /// The removable ones.
    pub meshes: Vec<Mesh>,
    pub obstacles: Vec<Obstacle>,
    pub volumes: Vec<Volume>,
    pub link_settings: LinkSettings,
}

/// Each tile's share of the fixed meshes, in the file's order, with its length.
pub(crate) type Shares = Vec<(TileKey, u64)>;

#[derive(Serialize, Deserialize)]
struct Catalogue<'a> {
    /// Path, hash.
    #[serde(borrow)]
    sources: Vec<(&'a str, u64)>,
    meshes: Vec<MeshRecord<'a>>,
    obstacles: Vec<SolidRecord<'a>>,
    volumes: Vec<VolumeRecord<'a>>,
    /// Drop, jump up, jump distance.
    link_settings: [f32; 3],
    /// Agent type, layer, coordinate, length.
    shares: Vec<(u32, u8, [i32; 2], u64)>,
}

impl Body for Catalogue<'_> {
    const MAGIC: [u8; 4] = *b"WAYC";
    const KIND: &'static str = "world";
}

#[derive(Serialize, Deserialize)]
struct Share<'a>(#[serde(borrow)] Vec<&'a [u8]>);

impl Body for Share<'_> {
    const MAGIC: [u8; 4] = *b"WAYP";
    const KIND: &'static str = "world";
}

pub(crate) fn seal_share(parts: &[Vec<u8>]) -> Vec<u8> {
    envelope::seal(&Share(parts.iter().map(Vec::as_slice).collect()))
}

pub(crate) fn open_share(bytes: &[u8]) -> Result<Vec<&[u8]>, FormatError> {
    envelope::open(bytes).map(|Share(parts)| parts)
}

pub(crate) fn seal_catalogue(record: &WorldRecord, shares: &Shares) -> Vec<u8> {
    let share = |&(TileKey { agent_type: agent, layer, coord }, length): &_| {
        (agent as u32, layer.id(), [coord.x, coord.z], length)
    };
    let LinkSettings { max_drop, max_jump_up, max_jump_distance } = record.link_settings;
    envelope::seal(&Catalogue {
        sources: record.sources.iter().map(|source| (source.path.as_str(), source.hash)).collect(),
        meshes: Record::of_all(&record.meshes),
        obstacles: Record::of_all(&record.obstacles),
        volumes: Record::of_all(&record.volumes),
        link_settings: [max_drop, max_jump_up, max_jump_distance],
        shares: shares.iter().map(share).collect(),
    })
}

pub(crate) fn open_catalogue(bytes: &[u8]) -> Result<(WorldRecord, Shares), FormatError> {
    let file: Catalogue = envelope::open(bytes)?;
    let [max_drop, max_jump_up, max_jump_distance] = file.link_settings;
    let record = WorldRecord {
        link_settings: LinkSettings { max_drop, max_jump_up, max_jump_distance },
        sources: file
            .sources
            .into_iter()
            .map(|(path, hash)| SourceFile { path: path.into(), hash })
            .collect(),
        meshes: read_all(file.meshes)?,
        obstacles: read_all(file.obstacles)?,
        volumes: read_all(file.volumes)?,
    };
    let share = |(agent, layer, [x, z], length): (u32, _, [_; 2], _)| {
        (TileKey::new(agent as usize, Layer::new(layer), TileCoord::new(x, z)), length)
    };
    Ok((record, file.shares.into_iter().map(share).collect()))
}
