//! Tiles, their files, their folders, the validator, and one bake against several.

mod folder;
mod format;
mod pack;
mod sizes;
mod sketch;
mod validate;
