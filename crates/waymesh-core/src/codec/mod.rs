//! The bytes of Waymesh's files, as `docs/format.md` describes them.
//!
//! A file is a [`Body`] behind a header. Bodies are made of [`Record`]s, which are apart from the runtime's
//! types, so that the runtime can change while the bytes do not. Each crate keeps the bodies of its own files.

mod envelope;
mod index;
mod parts;
mod terrain;
mod tile;

pub use envelope::{Body, HEADER_LENGTH, check, hash, holds, open, seal};
pub use index::{IndexListRecord, TileRecord};
pub use parts::{
    GateRecord, LinkRecord, LinkSettingsRecord, MeshRecord, PlacementRecord, PoseRecord, Record, SolidRecord,
    VolumeRecord, read_all, read_area,
};
pub use terrain::TerrainRecord;

/// The first bytes of a tile's file.
pub const TILE_MAGIC: [u8; 4] = *b"WAYT";
/// The first bytes of an index's file.
pub const INDEX_MAGIC: [u8; 4] = *b"WAYI";
/// The first bytes of the file that has an agent type's search tables.
pub const TABLES_MAGIC: [u8; 4] = *b"WAYN";
/// The first bytes of the file that a shard has in place of an index.
pub const SHARD_MAGIC: [u8; 4] = *b"WAYH";

/// Why bytes are not the file that they should be.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum FormatError {
    #[error("not a Waymesh {expected} file, or its start is damaged; bake again")]
    WrongKind { expected: &'static str },
    #[error(
        "format version {found}, but this Waymesh reads up to version {supported}; update it, or bake again"
    )]
    Version { found: u32, supported: u32 },
    #[error("the file is damaged or cut short (its checksum does not match); bake again")]
    Checksum,
    #[error("the file is not the one that the index lists; bake again")]
    NotAsListed,
    #[error("this is one shard of a bake, not a navmesh; put all its shards together with `waymesh merge`")]
    Shard,
    #[error("the file's contents are invalid: {reason}; bake again")]
    Invalid { reason: String },
}

/// The error for contents that have a good checksum and make no sense.
pub fn invalid(reason: impl ToString) -> FormatError {
    FormatError::Invalid { reason: reason.to_string() }
}
