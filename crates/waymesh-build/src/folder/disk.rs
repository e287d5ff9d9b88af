//! The steps of a commit whose order decides what a power cut leaves.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

/// A file that is in use is waited for, for about two seconds.
const MOST_RETRIES: u32 = 400;
const RETRY_AFTER: Duration = Duration::from_millis(5);

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(test)]
    tests::record(tests::DiskOperation::Rename(from.into(), to.into()));
    for _ in 0..MOST_RETRIES {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) => std::thread::sleep(RETRY_AFTER),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Whether Windows may have refused only because a loader, an indexer or a virus scanner has the file open.
pub(super) fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

pub(super) fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file)?;
    #[cfg(test)]
    tests::record(tests::DiskOperation::Remove(file.into()));
    Ok(())
}

/// Waits until the file's contents are on the disk.
pub(super) fn sync_file(file: &Path) -> io::Result<()> {
    #[cfg(test)]
    tests::record(tests::DiskOperation::SyncFile(file.into()));
    // Windows flushes only a file that is open for writing.
    File::options().read(true).write(cfg!(windows)).open(file)?.sync_all()
}

/// Waits until the names in the folder are on the disk. Windows has no such call, and keeps them in order.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    #[cfg(test)]
    tests::record(tests::DiskOperation::SyncFolder);
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

#[cfg(test)]
mod tests;
