use fastrand::Rng;
use waymesh_bake::{Geometry, bake_tile};

use crate::level::{each_partition, person};
use crate::random::random_level;

#[test]
fn a_warm_thread_allocates_only_the_tile_and_its_bytes() {
    let scene = random_level(&mut Rng::with_seed(1)).scene();
    for agent in each_partition(&person()) {
        let geometry = Geometry::of_mesh(&scene.meshes()[0], &agent).unwrap();
        let bake = |coord| bake_tile(coord, [&geometry], &agent).unwrap().to_bytes();
        // Twice, since the watershed swaps two buffers.
        geometry.tiles().chain(geometry.tiles()).for_each(|coord| drop([bake(coord), bake(coord)]));
        for coord in geometry.tiles() {
            // A tile has four lists.
            assert!(allocation_counter::measure(|| drop(bake(coord))).count_total <= 5, "{coord:?}");
        }
    }
}
