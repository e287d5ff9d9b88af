//! What the package's TypeScript calls. None of it is public.
//!
//! Points and the answers that a game asks for every frame cross as numbers, with no z for a 2D level.
//! Settings and the other answers cross as JSON, which names a key that is misspelt.

mod arguments;
#[cfg(feature = "bake")]
mod bake;
mod crowd;
mod drawing;
mod following;
mod memory;
mod navmesh;
mod path;
mod query;
#[cfg(feature = "bake")]
mod world;

use wasm_bindgen::prelude::*;

/// A panic would otherwise say only "unreachable".
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("Waymesh has a fault: {panic}"))));
}
