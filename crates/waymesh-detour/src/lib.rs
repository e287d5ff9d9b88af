//! Detour tile sets, in and out: [`import()`] runs our queries on Recast's navmesh, and [`export()`] runs
//! Detour on our bake. The guide, with what each keeps and leaves out, is `docs/detour.md`.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod areas;
mod export;
mod import;
mod records;
mod seams;

pub use export::{ExportError, ExportWarning, Exported, export, export_layers};
pub use import::{ImportError, ImportWarning, Imported, import, is_tile_set};
