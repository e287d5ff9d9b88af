//! Random scenes and settings, held against the validator and the level itself.

use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec3};
use waymesh_bake::BakeError;
use waymesh_core::{AgentType, Area};

use crate::level::{Level, each_partition, person, with};
use crate::navmesh::{Baked, height_error};

/// Seeds at which the ground across a seam depends on the very edge of a tile's border.
const THIN_AGENTS_AT_SEAMS: [u64; 2] = [1059, 2908];

/// Hills or a floor, under a heap of slabs, ramps, stairs and loose triangles, some on the lattice.
pub fn random_level(random: &mut Rng) -> Level {
    let (waves, phase) = (random.f32() * f32::from(random.bool()), random.f32() * 6.0);
    let ground = Level::terrain(Vec2::splat(-10.0), 20.0, 10, |at| {
        waves * ((at.x * 0.6 + phase).sin() + (at.y * 0.8).cos())
    });
    ground.and((0..random.u32(0..30)).map(|_| random_part(random)).collect())
}

fn random_part(random: &mut Rng) -> Level {
    let is_aligned = random.bool();
    let mut length =
        |most: f32| if is_aligned { (random.f32() * most / 0.3).round() * 0.3 } else { random.f32() * most };
    let (size, at) = (
        [length(8.0), length(2.5), length(8.0)],
        vec3(length(18.0) - 10.2, length(3.0).powi(2) - 0.6, length(18.0) - 10.2),
    );
    let part = match random.u32(0..5) {
        0 => Level::stairs(random.u32(1..12), 0.5 * random.f32(), 0.1 + 0.5 * random.f32(), size[2]),
        1 => Level::floor([0.0; 2], [size[0], size[2]], 0.0),
        2 => Level::face(&[Vec3::ZERO, size.into(), vec3(size[2], size[0] / 2.0, 0.0)]),
        _ => Level::block([0.0; 3], size),
    };
    let tilt = if random.u32(0..3) == 0 { random.f32() } else { 0.0 };
    let turn = Quat::from_euler(EulerRot::YXZ, if is_aligned { 0.0 } else { 6.3 * random.f32() }, tilt, 0.0);
    let area = *random.choice(&[0, 0, 0, 0, 2, 3, 63]).unwrap();
    part.marked(Area::new(area).unwrap()).moved(Affine3A::from_rotation_translation(turn, at))
}

pub fn random_agent(random: &mut Rng) -> AgentType {
    with(&person(), |agent| {
        agent.radius = *random.choice(&[0.0, 0.1, 0.3, 0.45, 0.6, 1.0]).unwrap();
        agent.max_climb = *random.choice(&[0.0, 0.2, 0.4, 0.9, 1.7]).unwrap();
        agent.max_slope = *random.choice(&[30.0, 45.0, 70.0]).unwrap();
        agent.tile_size = *random.choice(&[8, 21, 32, 64, 128]).unwrap();
        agent.max_gap = *random.choice(&[0.0, 0.0, 0.0, 0.5]).unwrap();
        agent.min_island_area = *random.choice(&[0.0, 2.0]).unwrap();
    })
}

/// Set `WAYMESH_SEEDS` to try more than the usual number.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("WAYMESH_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn random_scenes_bake_to_sound_navmeshes_with_the_same_islands_in_every_partition() {
    for seed in seeds(150).chain(THIN_AGENTS_AT_SEAMS) {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let (scene, agent) = (random_level(&mut random).scene(), random_agent(&mut random));
        let islands = |agent: AgentType| match waymesh_bake::bake(&scene, &agent) {
            Err(BakeError::NothingWalkable(_)) => 0,
            tiles => Baked::of(tiles.unwrap(), &agent).navmesh.island_count(),
        };
        let counts: Vec<_> = each_partition(&agent).map(islands).collect();
        assert!(counts.iter().all(|&count| count == counts[0]), "{counts:?}");
    }
}

#[test]
fn the_navmesh_of_a_random_scene_rests_on_it() {
    for (seed, agent) in seeds(24).zip(each_partition(&person()).cycle()) {
        let level = random_level(&mut Rng::with_seed(seed));
        let baked = Baked::of(waymesh_bake::bake(&level.scene(), &agent).unwrap(), &agent);
        // A crack counts as floor if every cell across it touches one side or the other.
        let around =
            || (0..81).map(|k| vec3((k / 9 - 4) as f32, 0.0, (k % 9 - 4) as f32) * agent.cell_size / 3.0);
        let is_on_level = |at: Vec3| height_error(&level, at) <= agent.max_climb + agent.cell_height;
        for at in baked.samples().step_by(7) {
            assert!(
                is_on_level(at) || around().any(|aside| is_on_level(at + aside)),
                "{at} with seed {seed}"
            );
        }
    }
}
