//! A baked folder: an index, and a file for each tile that has polygons.

mod lock;
mod ours;
mod read;
mod write;

pub use read::{LoadError, read_index, read_tile};
pub use write::{FolderWriter, WriteError, clear_folder, write_folder};
