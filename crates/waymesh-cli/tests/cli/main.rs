//! The `waymesh` binary, run as a user runs it.

mod bad_input;
mod bake;
mod export;
mod path;
mod readme;
mod workshop;
