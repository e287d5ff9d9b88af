//! The file from which a world rebuilds tiles without the level. Queries never read it.

mod catalogue;

use std::io::{self, Write};
use std::ops::Range;

use waymesh_core::codec::HEADER_LENGTH;
use waymesh_core::sort::StableSort;
use waymesh_core::{FormatError, TileKey};

use crate::LoadError;
use crate::blob::{Blob, write_blocks};
pub use catalogue::{SourceFile, WorldRecord};

/// The first bytes of a world file.
pub const WORLD_MAGIC: [u8; 4] = *b"WAYW";

/// An open world file. It has a *share* for each tile: the fixed meshes' triangles that the tile is baked
/// from. A share is read when it is needed.
pub struct WorldFile {
    blocks: Blob,
    /// In order of key.
    shares: Vec<(TileKey, Range<u64>)>,
}

impl WorldFile {
    /// Writes a world file. A share is given as the bytes of each mesh's part in it.
    ///
    /// # Errors
    /// The first of `shares` and of `out`.
    pub fn write<E: From<io::Error>>(
        out: &mut dyn Write,
        record: &WorldRecord,
        shares: impl Iterator<Item = Result<(TileKey, Vec<Vec<u8>>), E>>,
    ) -> Result<(), E> {
        let blocks = shares.map(|share| share.map(|(key, parts)| (key, catalogue::seal_share(&parts))));
        write_blocks(out, WORLD_MAGIC, blocks, |lengths| catalogue::seal(record, lengths))
    }

    pub(crate) fn open(file: &Blob) -> Result<(Self, WorldRecord), LoadError> {
        if !file.starts_with(WORLD_MAGIC)? {
            return Err(file.damaged(FormatError::WrongKind { expected: "world" }));
        }
        let [blocks, catalogue] = file.blocks_and_catalogue()?;
        let (record, lengths) = catalogue.decode(catalogue::open)?;
        let mut shares = blocks.split(lengths)?;
        shares.stable_sort_by_key(|share| share.0);
        Ok((Self { blocks, shares }, record))
    }

    /// The catalogue's header, which has its checksum. It is empty if the file is damaged.
    pub(crate) fn stamp(file: &Blob) -> Vec<u8> {
        let header = |[_, catalogue]: [Blob; 2]| Ok(catalogue.slice(0..HEADER_LENGTH as u64).read()?.into());
        file.blocks_and_catalogue().and_then(header).unwrap_or_default()
    }

    /// The tiles that have a share, in order.
    pub fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.shares.iter().map(|share| share.0)
    }

    /// Each mesh's part in the tile's share, as `decode` reads it.
    ///
    /// # Errors
    /// The share is damaged.
    pub fn share<T>(
        &self,
        key: TileKey,
        decode: impl Fn(&[u8]) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, LoadError> {
        let Ok(place) = self.shares.binary_search_by_key(&key, |share| share.0) else {
            return Ok(Vec::new());
        };
        let share = self.blocks.slice(self.shares[place].1.clone());
        share.decode(|bytes| catalogue::open_share(bytes)?.into_iter().map(decode).collect())
    }

    /// An error that names this file.
    pub fn damaged(&self, cause: FormatError) -> LoadError {
        self.blocks.damaged(cause)
    }
}
