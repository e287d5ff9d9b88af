#![doc = include_str!("../../../docs/detour.md")]

mod areas;
mod export;
mod import;
mod records;

pub use export::{ExportError, ExportWarning, Exported, export};
pub use import::{ImportError, ImportWarning, Imported, import, is_tile_set};
