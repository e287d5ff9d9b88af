//! The plugin in a headless app.

mod agents;
mod game;
mod level;
