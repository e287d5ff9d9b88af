//! One writer to a folder at a time.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::WriteError;

const FILE_NAME: &str = ".waymesh-lock";

/// The system's lock on an empty file, so a killed writer holds nothing. The file goes with the lock.
#[derive(Debug)]
pub(super) struct Lock {
    #[cfg(not(windows))]
    path: std::path::PathBuf,
    #[cfg_attr(windows, expect(dead_code, reason = "closing it is all"))]
    file: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, WriteError> {
        let path = folder.join(FILE_NAME);
        if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file() || found.len() > 0) {
            return Err(WriteError::Foreign { file: path });
        }
        let taken = Self::unless_held(&path).map_err(|cause| WriteError::io(folder, cause))?;
        taken.ok_or_else(|| WriteError::Busy { folder: folder.into() })
    }

    #[cfg(not(windows))]
    fn unless_held(path: &Path) -> io::Result<Option<Self>> {
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Ok(()) if file.metadata()?.len() == 0 => Ok(Some(Self { path: path.into(), file })),
            Ok(()) | Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => Err(cause),
        }
    }

    /// Windows keeps the name of a deleted file while it is open, but can open one unshared and delete it on closing.
    #[cfg(windows)]
    fn unless_held(path: &Path) -> io::Result<Option<Self>> {
        use std::os::windows::fs::OpenOptionsExt;
        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        let mut options = File::options();
        match options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE).open(path) {
            Ok(file) => Ok(Some(Self { file })),
            // A folder that cannot be written to denies access too.
            Err(cause)
                if cause.kind() == io::ErrorKind::PermissionDenied
                    && fs::exists(path).is_ok_and(|is| !is) =>
            {
                Err(cause)
            }
            Err(cause) if super::disk::is_in_use(&cause) => Ok(None),
            Err(cause) => Err(cause),
        }
    }
}

#[cfg(not(windows))]
impl Drop for Lock {
    fn drop(&mut self) {
        // Another writer may have the file open and be about to lock it. A length tells it that this
        // is no longer the folder's lock.
        if fs::remove_file(&self.path).is_ok() {
            _ = self.file.set_len(1);
        }
    }
}
