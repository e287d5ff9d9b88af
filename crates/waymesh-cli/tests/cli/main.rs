//! The `waymesh` binary, run as a user runs it.

mod bad_input;
mod bake;
mod check;
mod crowd;
mod edge_path;
mod explain;
mod export;
mod help;
mod import;
mod one_file;
mod pairs;
mod path;
mod readme;
mod samples;
mod scenes;
mod shards;
mod sizes;
mod view;
mod watch;
mod workshop;
