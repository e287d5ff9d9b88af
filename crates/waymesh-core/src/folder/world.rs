//! The file from which a world rebuilds tiles without the level. Queries never read it.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::LoadError;
use crate::format::envelope::HEADER_LENGTH;
use crate::format::{WORLD_MAGIC, world};
use crate::{FormatError, Index, TileKey, WorldRecord};

/// The catalogue goes last, so that only one tile's share is in memory at a time.
pub(super) fn write(
    file: &mut File,
    record: &WorldRecord,
    shares: impl Iterator<Item = (TileKey, Vec<Vec<u8>>)>,
) -> io::Result<()> {
    let (mut out, mut lengths) = (BufWriter::with_capacity(1 << 18, file), Vec::new());
    out.write_all(&WORLD_MAGIC)?;
    for (key, parts) in shares {
        let bytes = world::seal_share(&parts);
        lengths.push((key, bytes.len() as u64));
        out.write_all(&bytes)?;
    }
    let catalogue = world::seal_catalogue(record, &lengths);
    out.write_all(&catalogue)?;
    out.write_all(&(catalogue.len() as u64).to_le_bytes())?;
    out.flush()
}

/// A file, or its bytes in memory.
trait Contents: Read + Seek + Send + Debug {}

impl<T: Read + Seek + Send + Debug> Contents for T {}

/// An open world file, whose tiles' shares are read as they are needed.
#[doc(hidden)]
#[derive(Debug)]
pub struct WorldFile {
    path: PathBuf,
    file: Mutex<Box<dyn Contents>>,
    /// Where the catalogue's header is, and its bytes, which hold a checksum of the rest.
    stamp: (u64, Vec<u8>),
    /// In order of key.
    shares: Vec<(TileKey, Range<u64>)>,
}

impl WorldFile {
    /// The name comes from the index, so the two always belong together, and the index says nothing of it.
    pub fn name(indexes: &[Index]) -> String {
        format!("world_{:016x}.bin", xxh3_64(&Index::list_to_bytes(indexes)))
    }

    /// Opens the file that belongs to `indexes`, which are all those of `folder`, if there is one.
    pub fn open(folder: &Path, indexes: &[Index]) -> Result<Option<(Self, WorldRecord)>, LoadError> {
        let path = folder.join(Self::name(indexes));
        match File::open(&path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((length, file)) => Self::with_catalogue(path, Box::new(file), length).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(LoadError::Unreadable { file: path, cause }),
        }
    }

    /// `path` is only what errors call it.
    pub fn from_bytes(path: PathBuf, bytes: Vec<u8>) -> Result<(Self, WorldRecord), LoadError> {
        let length = bytes.len() as u64;
        Self::with_catalogue(path, Box::new(Cursor::new(bytes)), length)
    }

    fn with_catalogue(
        path: PathBuf,
        file: Box<dyn Contents>,
        length: u64,
    ) -> Result<(Self, WorldRecord), LoadError> {
        let mut file = Self { path, file: file.into(), stamp: Default::default(), shares: Vec::new() };
        if file.read(0..length.min(WORLD_MAGIC.len() as u64))? != WORLD_MAGIC {
            return Err(file.damaged(FormatError::WrongKind { expected: "world" }));
        }
        let catalogue_end = length.saturating_sub(8);
        let footer = file.read(catalogue_end..length)?.try_into().map_or(u64::MAX, u64::from_le_bytes);
        let shares_end =
            catalogue_end.checked_sub(footer).ok_or_else(|| file.damaged(FormatError::Checksum))?;
        let catalogue = file.read(shares_end..catalogue_end)?;
        let (record, lengths) = world::open_catalogue(&catalogue).map_err(|cause| file.damaged(cause))?;
        file.stamp = (shares_end, catalogue[..HEADER_LENGTH].into());

        let mut end = WORLD_MAGIC.len() as u64;
        for (key, length) in lengths {
            let start = end;
            end = end.saturating_add(length);
            file.shares.push((key, start..end));
        }
        file.shares.sort_by_key(|share| share.0);
        if end == shares_end { Ok((file, record)) } else { Err(file.damaged(FormatError::Checksum)) }
    }

    /// Whether the file of this name is still this one. A bake can change it and not the index, as by
    /// renaming an obstacle.
    pub fn is_current(&self) -> bool {
        let mut header = [0; HEADER_LENGTH];
        let read = |mut file: File| {
            file.seek(SeekFrom::Start(self.stamp.0)).and_then(|_| file.read_exact(&mut header))
        };
        File::open(&self.path).and_then(read).is_ok() && self.stamp.1 == header
    }

    /// Checks every share against its checksum, which is otherwise done only as each is needed.
    pub fn verify(&self) -> Result<(), LoadError> {
        self.shares.iter().try_for_each(|(key, _)| self.share(*key, |_| Ok(())).map(drop))
    }

    /// The tile's share of each fixed mesh, as `decode` reads it.
    pub fn share<T>(
        &self,
        key: TileKey,
        decode: impl Fn(&[u8]) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, LoadError> {
        let Some(range) = self.find(key) else { return Ok(Vec::new()) };
        let bytes = self.read(range)?;
        let parts = world::open_share(&bytes).and_then(|parts| parts.into_iter().map(decode).collect());
        parts.map_err(|cause| self.damaged(cause))
    }

    /// An error that names this file.
    pub fn damaged(&self, cause: FormatError) -> LoadError {
        LoadError::Damaged { file: self.path.clone(), cause }
    }

    fn find(&self, key: TileKey) -> Option<Range<u64>> {
        Some(self.shares[self.shares.binary_search_by_key(&key, |share| share.0).ok()?].1.clone())
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>, LoadError> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(|cause| LoadError::Unreadable { file: self.path.clone(), cause })
    }
}
