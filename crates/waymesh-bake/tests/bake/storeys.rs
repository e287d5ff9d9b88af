//! Ground that lies over other ground, or far from it.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};
use waymesh_bake::Baker;

use crate::level::{Level, each_partition, person, with, yaw};
use crate::navmesh::{bake, height_error};

/// Three turns of 20 steps each, and a place on any step.
fn spiral(inner: f32) -> (Level, impl Fn(u32) -> Vec3) {
    let ray = |step: f32| Vec2::from_angle(-TAU * step / 20.0);
    let step = |k: f32| {
        let outline = [ray(k) * inner, ray(k) * 4.0, ray(k + 1.0) * 4.0, ray(k + 1.0) * inner];
        Level::prism(&outline[usize::from(inner == 0.0)..], 0.16 * k - 0.1, 0.16 * k)
    };
    let place = move |k: u32| (ray(k as f32 + 0.5) * 2.5).extend(0.16 * k as f32).xzy();
    ((0..60).map(|k| step(k as f32)).collect(), place)
}

#[test]
fn spiral_stairs_have_one_way_up_and_each_polygon_on_its_storey() {
    for (inner, centre, climb) in
        [(1.0, 4.8, 0.4), (1.0, 0.0, 0.9), (0.0, 4.8, 0.9), (0.0, 0.0, 0.9), (0.3, 4.91, 0.4)]
    {
        let ((stairs, place), offset) = (spiral(inner), vec3(centre, 0.0, centre));
        let level = stairs.moved(yaw(0.0, offset));
        for agent in each_partition(&with(&person(), |agent| agent.max_climb = climb)) {
            let baked = bake(&level, &agent);
            let path = baked.navmesh.query().path(place(2) + offset, place(57) + offset).unwrap();
            let bearings =
                path.corners().windows(2).map(|leg| (leg[0] - offset).xz().angle_to((leg[1] - offset).xz()));
            let turns = -bearings.sum::<f32>() / TAU;
            assert!(
                path.is_complete() && (turns - 2.75).abs() < 0.05,
                "{turns} turns round {inner} at {centre}"
            );
            assert!(baked.samples().all(|at| height_error(&level, at) < 0.4));
        }
    }
}

fn hairpin() -> Level {
    let ramp =
        Level::face(&[vec3(8.0, 0.0, 0.5), vec3(1.0, 3.0, 0.5), vec3(1.0, 3.0, 3.0), vec3(8.0, 0.0, 3.0)]);
    let deck = Level::floor([-2.0, 0.5], [1.0, 9.0], 3.0).and(Level::floor([1.0, 4.0], [9.0, 9.0], 3.0));
    Level::floor([-2.0, 0.0], [12.0, 9.0], 0.0).and(ramp).and(deck)
}

#[test]
fn a_ramp_that_turns_back_over_its_floor_joins_the_storeys() {
    for placing in [0.0, 33.0, 90.0, 200.0].map(|degrees| yaw(degrees, vec3(3.0, 0.0, 2.0))) {
        let level = hairpin().moved(placing);
        let [below, above] = [0.0, 3.0].map(|y| placing.transform_point3(vec3(6.0, y, 7.0)));
        for agent in each_partition(&with(&person(), |agent| agent.tile_size = 64)) {
            let baked = bake(&level, &agent);
            let path = baked.navmesh.query().path(below, above).unwrap();
            assert!(path.is_complete() && path.length() > 17.0, "{}", path.length());
            assert!(baked.samples().all(|at| height_error(&level, at) < 0.4));
        }
    }
}

#[test]
fn far_floors_keep_their_heights_and_empty_space_has_no_tiles() {
    let stray = |at: Vec3| Level::face(&[at, at + Vec3::Z, at + Vec3::X]);
    let floors = Level::floor([1.0; 2], [8.0; 2], 0.0).and(Level::floor([1.0; 2], [8.0; 2], 4000.0));
    let level = floors.and(stray(vec3(4.0, -2000.0, 4.0))).and(stray(vec3(1e6, 0.0, 4.0)));
    let baked = bake(&level, &person());
    assert!(baked.covers(vec3(4.0, 0.0, 4.0)) && baked.covers(vec3(4.0, 4000.0, 4.0)));
    assert!(baked.samples().all(|at| at.y == 0.0 || at.y == 4000.0));
    assert!(Baker::new(&level.scene(), &person()).unwrap().tiles().len() <= 6);
}

#[test]
fn a_long_diagonal_road_needs_only_the_tiles_along_it() {
    let placing = yaw(40.0, Vec3::ZERO);
    let road = Level::floor([0.0, -2.0], [2000.0, 2.0], 0.0).moved(placing);
    assert!(Baker::new(&road.scene(), &person()).unwrap().tiles().len() < 700);
    let [from, to] = [2.0, 1998.0].map(|x| placing.transform_point3(vec3(x, 0.0, 0.0)));
    assert!(bake(&road, &person()).connects(from, to));
}

#[test]
fn three_hundred_storeys_are_all_there() {
    let storey = |k: i32| Level::block([1.0, 3.0 * k as f32 - 0.2, 1.0], [6.0, 3.0 * k as f32, 6.0]);
    let baked = bake(&(0..300).map(|k| storey(k * 7 % 300)).collect(), &person());
    assert_eq!(baked.navmesh.island_count(), 300);
}

#[test]
fn a_level_moved_far_or_modelled_in_centimetres_has_the_same_connections() {
    let pads = Level::floor([14.0, 0.0], [19.0, 5.0], 0.0).and(Level::floor([19.0, 5.0], [24.0, 10.0], 0.0));
    let places = [[6.0, 0.0, 7.0], [6.0, 3.0, 7.0], [16.5, 0.0, 2.5], [21.5, 0.0, 7.5]].map(Vec3::from);
    for (scale, offset) in [
        (1.0, Vec3::ZERO),
        (1.0, vec3(1e5, 0.0, -1e5)),
        (1.0, Vec3::splat(-1e5)),
        (100.0, Vec3::ZERO),
        (0.001, Vec3::ZERO),
    ] {
        let placing = Affine3A::from_translation(offset) * Affine3A::from_scale(Vec3::splat(scale));
        let baked = bake(
            &hairpin().and(pads.clone()).moved(placing),
            &waymesh_core::AgentType::new(0.5 * scale, 2.0 * scale),
        );
        let connects = |a: usize, b: usize| {
            baked.connects(placing.transform_point3(places[a]), placing.transform_point3(places[b]))
        };
        assert_eq!([connects(0, 1), connects(1, 2), connects(2, 3)], [true, false, false], "{placing}");
        assert_eq!(baked.navmesh.island_count(), 3);
    }
}
