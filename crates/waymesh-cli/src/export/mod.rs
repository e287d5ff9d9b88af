//! The formats that `export` writes.

pub mod mset;
pub mod obj;
pub mod picture;
