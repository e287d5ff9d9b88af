//! Waymesh for C and C++ engines. `include/waymesh.h` is generated from this crate, and states the
//! rules that every function follows. Rust programs should use the `waymesh` crate instead.

#![allow(unsafe_code, reason = "C passes raw pointers, and links by unmangled names")]
#![allow(clippy::missing_safety_doc, reason = "the top of the header has the contract, once for all")]
#![allow(clippy::enum_variant_names, reason = "C has one namespace for all variants")]
#![allow(missing_docs, reason = "some fields and constants would only repeat their names")]
#![allow(dead_code, reason = "most constants are for the header alone")]

mod arguments;
mod description;
mod geometry;
#[cfg(any(feature = "crowd", feature = "world"))]
mod ids;
mod status;

mod link;
mod navmesh;
mod polygon;
mod query;
mod tiles;

#[cfg(feature = "world")]
mod world;

#[cfg(feature = "crowd")]
mod crowd;
