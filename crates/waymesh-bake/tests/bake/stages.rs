use glam::{Vec3, Vec3Swizzles, vec3};
use waymesh_bake::Baker;
use waymesh_core::TileCoord;

use crate::level::{Level, TILE, each_partition, person};

#[test]
fn the_stages_of_a_tile_show_a_pillar_and_the_margin_round_it() {
    let level = Level::yard(20.0).and(Level::block([4.5, 0.0, 4.5], [5.1, 3.0, 5.1]));
    let baker = Baker::new(&level.scene(), &person()).unwrap();
    let stages = baker.stages(TileCoord::new(0, 0)).unwrap();
    let from_pillar = |at: Vec3| ((at.xz() - 4.8).abs() - 0.3).max([0.0; 2].into()).length();

    let tall: Vec<_> = stages.voxels.iter().filter(|[low, high]| high.y - low.y > 2.9).collect();
    assert!(!tall.is_empty() && tall.iter().all(|[low, high]| from_pillar(low.midpoint(*high)) < 0.3));
    assert!(stages.voxels.iter().all(|[low, high]| low.x > -1e-4 && high.x < TILE + 1e-4));
    assert!(stages.voxels.len() >= 32 * 32);

    for cell in stages.ground.iter().filter(|cell| cell.center.y == 0.0) {
        let distance = from_pillar(cell.center);
        assert!(if cell.region.is_some() { distance >= 0.6 } else { distance < 0.7 }, "{cell:?}");
    }
    let corners = || stages.outlines.iter().flat_map(|outline| &outline.corners);
    assert!(corners().any(|corner| corner.distance(vec3(TILE, 0.0, TILE)) < 1e-4));
    assert!(corners().any(|&corner| from_pillar(corner) < 1.2));
    assert!(baker.bake_all().unwrap().contains(&stages.tile));
}

#[test]
fn a_tile_with_no_floor_has_empty_stages() {
    let baker = Baker::new(&Level::yard(5.0).scene(), &person()).unwrap();
    let stages = baker.stages(TileCoord::new(50, 50)).unwrap();
    assert!(stages.voxels.is_empty() && stages.ground.is_empty() && stages.outlines.is_empty());
}

#[test]
fn the_shortcut_for_open_floors_gives_the_tile_that_every_stage_would() {
    // The pillars are just inside, and just outside, the borders of the tiles beside them.
    let pillar = |x: f32, z: f32| Level::block([x, -1.0, z], [x + 0.2, 3.0, z + 0.2]);
    let level = Level::floor([-30.0; 2], [30.0; 2], 1.3).and(pillar(0.5, 4.0)).and(pillar(-14.0, 1.4));
    for agent in each_partition(&person()) {
        let baker = Baker::new(&level.scene(), &agent).unwrap();
        let tiles = baker.bake_all().unwrap();
        assert!(tiles.iter().filter(|tile| tile.polygon_count() == 1).count() > 20);
        tiles.iter().for_each(|tile| assert_eq!(*tile, baker.stages(tile.coord()).unwrap().tile));
    }
}
