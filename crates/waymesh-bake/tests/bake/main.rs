//! Bakes levels whose right answer is known from their geometry.

mod bad_input;
mod clearance;
mod determinism;
mod headroom;
mod level;
mod links;
mod memory;
mod navmesh;
mod parts;
mod passages;
mod random;
mod solids;
mod stages;
mod stairs;
mod storeys;
mod strays;
mod surface;
mod thin_volumes;
