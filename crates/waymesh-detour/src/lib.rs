//! Detour tile sets, in and out.

mod areas;
mod import;
mod records;

pub use import::{ImportError, ImportWarning, Imported, import, is_tile_set};
