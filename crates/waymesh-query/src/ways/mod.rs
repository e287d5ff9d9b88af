//! Ways that leave the ground: links, and the docks of moving surfaces. Searches see them all as lanes.

mod attach;
mod docks;
mod lane;
mod links;
mod network;
mod routes;
mod squares;

pub(crate) use docks::Berth;
pub(crate) use lane::{Foot, Lane, Owner, Span};
pub use links::{LinkId, LooseEnd};
pub(crate) use links::{Links, Record};
pub(crate) use network::{Network, Upheaval};
pub(crate) use routes::Reach;
