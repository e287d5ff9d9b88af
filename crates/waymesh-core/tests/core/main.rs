//! Tiles, their files, their folders and the validator.

mod folder;
mod format;
mod scene;
mod sketch;
mod validate;
