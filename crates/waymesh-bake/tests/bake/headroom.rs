//! A bake with a max height says how tall an agent fits on each polygon.

use fastrand::Rng;
use glam::{Affine3A, Vec3, Vec3Swizzles, vec3};
use waymesh_core::{AgentType, Index, Tile, TileCoord, TileGrid};

use crate::level::{Level, each_partition, person, with, yaw};
use crate::navmesh::{Baked, bake, height_over};

fn tall() -> AgentType {
    with(&person(), |agent| agent.max_height = 4.0)
}

fn headroom_at(baked: &Baked, point: Vec3) -> f32 {
    let is_under = |tile: &Tile, polygon| {
        let mut triangles = tile.surface(polygon).map(|it| it.map(|vertex| tile.vertex(vertex).as_vec3()));
        triangles.any(|it| height_over(it, point.xz()).is_some_and(|y| (y - point.y).abs() < 0.5))
    };
    let in_tile =
        |tile: &Tile| Some(tile.headroom((0..tile.polygon_count()).find(|&it| is_under(tile, it))?));
    baked.tiles.iter().find_map(in_tile).unwrap()
}

#[test]
fn a_level_ceiling_is_recorded_exactly_and_from_the_radius_away() {
    for (seed, agent) in (0..24).zip(each_partition(&tall()).cycle()) {
        let random = &mut Rng::with_seed(seed);
        let (ceiling, placing) =
            (2.0 + 1.9 * random.f32(), yaw(360.0 * random.f32(), Vec3::X * random.f32()));
        let level = Level::yard(8.0).and(Level::block([-2.0, ceiling, -9.0], [2.0, 5.0, 9.0]));
        let baked = bake(&level.moved(placing), &agent);
        for z in (-12..=12).map(|z| z as f32 / 2.0) {
            let at = |x: f32| headroom_at(&baked, placing.transform_point3(vec3(x, 0.0, z)));
            let edge = 2.0 + agent.radius;
            for x in [0.0, edge - agent.cell_size, agent.cell_size - edge] {
                assert!((ceiling..ceiling + 0.01).contains(&at(x)), "seed {seed}: {} at {x}", at(x));
            }
            assert_eq!(at(edge + 3.0 * agent.cell_size), f32::INFINITY, "seed {seed}");
        }
    }
}

#[test]
fn a_sloping_ceiling_is_rounded_down_in_few_steps() {
    let roof = Level::block([-9.0, 3.0, -9.0], [9.0, 3.2, 9.0]).moved(Affine3A::from_rotation_z(0.1));
    let agent = with(&tall(), |agent| agent.tile_size = 128);
    let baked = bake(&Level::floor([-8.0, 1.0], [8.0, 6.0], 0.0).and(roof), &agent);
    for x in (-14..=14).map(|x| x as f32 / 2.0) {
        let (found, truth) = (headroom_at(&baked, vec3(x, 0.0, 3.0)), 3.015 + 0.1 * (x - agent.radius));
        assert!((0.92 * truth..truth + 0.03).contains(&found), "{found} for {truth}");
    }
    let under_roof =
        |tile: &Tile| (0..tile.polygon_count()).filter(|&it| tile.headroom(it).is_finite()).count();
    assert!(baked.tiles.iter().map(under_roof).sum::<usize>() <= 11);
}

#[test]
fn ceilings_from_the_max_height_up_change_no_tile() {
    let level = Level::yard(8.0).and(Level::block([-2.0, 4.0, -9.0], [2.0, 5.0, 9.0]));
    assert_eq!(bake(&level, &tall()).tiles, bake(&level, &person()).tiles);
}

#[test]
fn headroom_is_stored_and_is_part_of_a_tiles_input() {
    let level = Level::yard(8.0).and(Level::block([-2.0, 3.0, -9.0], [2.0, 5.0, 9.0]));
    for tile in bake(&level, &tall()).tiles {
        assert_eq!(Tile::from_bytes(&tile.to_bytes()), Ok(tile));
    }
    let stored = |agent: AgentType| {
        let index = Index::new(agent.clone(), TileGrid::of_bake(&agent));
        Index::from_bytes(&index.to_bytes()).unwrap().max_height()
    };
    assert_eq!([tall(), person()].map(stored), [4.0, 2.0]);
    let hash = |agent| waymesh_bake::input_hash(TileCoord::new(0, 0), [], &agent);
    assert_ne!(hash(tall()), hash(person()));
}
