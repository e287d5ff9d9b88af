#![doc = include_str!("../../../docs/detour.md")]

mod areas;
mod export;
mod import;
mod records;
mod seams;

pub use export::{ExportError, ExportWarning, Exported, export, export_layers};
pub use import::{ImportError, ImportWarning, Imported, import, is_tile_set};
