//! Levels whose barrier is known from their geometry.

mod ground;
mod kit;
mod random;
mod state;
