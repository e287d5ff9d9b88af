//! Worlds, checked against fresh bakes and against what their geometry says.

mod bad_input;
mod folder;
mod frames;
mod kit;
mod meshes;
mod obstacles;
mod saves;
mod streaming;
