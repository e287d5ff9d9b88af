//! Queries, checked against brute force on made-up tiles.

mod allocation;
mod brute;
mod changes;
mod corridor;
mod costs;
mod local;
mod paths;
mod pitfalls;
mod worlds;
