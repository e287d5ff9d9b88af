//! The formats that `export` writes.

pub mod obj;
pub mod picture;
