//! Levels whose barrier is known from their geometry.

mod ground;
mod kit;
mod least_change;
mod random;
mod sizes;
mod state;
