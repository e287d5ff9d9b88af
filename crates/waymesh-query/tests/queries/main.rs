//! Queries, checked against brute force on made-up tiles.

mod allocation;
mod brute;
mod changes;
mod corridor;
mod costs;
mod debug;
mod distances;
mod gates;
mod links;
mod local;
mod paths;
mod pitfalls;
mod random_links;
mod sizes;
mod surfaces;
mod tables;
mod worlds;
