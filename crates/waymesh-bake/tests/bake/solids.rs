//! Closed solids have no ground inside; rooms do.

use glam::{Affine3A, Quat, Vec3, vec3};
use waymesh_bake::{Baker, Warning};

use crate::level::{Level, each_partition, person, with, yaw};
use crate::navmesh::bake;

fn cube() -> Level {
    Level::block([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0])
}

#[test]
fn a_closed_box_has_no_floor_inside() {
    let tilted = Affine3A::from_rotation_translation(Quat::from_rotation_x(0.25), vec3(0.1, -1.0, 0.2));
    let placings =
        [Affine3A::IDENTITY, yaw(0.0, vec3(0.13, -0.7, 0.0)), yaw(31.0, vec3(0.0, 0.1, 0.4)), tilted];
    for (placing, agent) in
        placings.into_iter().flat_map(|it| each_partition(&person()).map(move |agent| (it, agent)))
    {
        let level = Level::yard(12.0).and(cube().moved(placing));
        for level in [level.soup(), level] {
            let baked = bake(&level, &agent);
            let is_inside = |at: Vec3| {
                (placing.inverse().transform_point3(at + 0.2 * Vec3::Y) - 2.0 * Vec3::Y)
                    .abs()
                    .cmplt(vec3(3.0, 1.9, 3.0))
                    .all()
            };
            assert!(!baked.samples().any(is_inside), "{placing}");
            assert!(
                baked.covers(vec3(6.0, 0.0, 0.0)) && baked.covers(placing.transform_point3(4.0 * Vec3::Y))
            );
        }
    }
}

#[test]
fn a_setting_leaves_solids_hollow() {
    let baked = bake(&Level::yard(12.0).and(cube()), &with(&person(), |agent| agent.fill_solids = false));
    assert!(baked.covers(Vec3::ZERO));
    assert!(!baked.connects(Vec3::ZERO, vec3(8.0, 0.0, 0.0)));
}

#[test]
fn rooms_keep_their_floors() {
    let walls = (0..4).map(|side| {
        Level::block([-3.0, 0.0, 2.7], [3.0, 4.0, 3.0]).moved(yaw(90.0 * side as f32, Vec3::ZERO))
    });
    let of_walls =
        walls.collect::<Level>().and(Level::yard(3.0)).and(Level::block([-3.0, 4.0, -3.0], [3.0, 4.3, 3.0]));
    let hollow = cube().flipped().and(Level::block([-4.0, -1.0, -4.0], [4.0, 5.0, 4.0]));
    let two_sided = cube().and(cube().flipped()).soup();
    for room in [cube().flipped(), of_walls, hollow, two_sided] {
        assert!(bake(&room, &person()).covers(Vec3::ZERO));
    }
}

#[test]
fn a_box_in_a_room_is_solid() {
    let room = Level::block([-9.0, 0.0, -9.0], [9.0, 8.0, 9.0]).flipped();
    let baked = bake(&room.and(cube()), &person());
    assert!(!baked.covers(Vec3::ZERO) && baked.covers(vec3(6.0, 0.0, 0.0)));
}

#[test]
fn overlapping_solids_are_solid_throughout() {
    let baked =
        bake(&Level::yard(12.0).and(cube()).and(cube().moved(yaw(20.0, vec3(1.0, -0.5, 0.0)))), &person());
    assert!(!baked.samples().any(|at| at.length() < 3.0));
}

#[test]
fn a_box_that_shares_a_vertex_with_the_floor_is_solid() {
    let fan = [[-12.0, -12.0], [-12.0, 12.0], [12.0, 12.0], [12.0, -12.0]].map(|[x, z]| vec3(x, 0.0, z));
    let floor: Level =
        (0..4).map(|k| Level::face(&[vec3(3.0, 0.0, 3.0), fan[k], fan[(k + 1) % 4]])).collect();
    assert!(!bake(&floor.and(cube()).soup(), &person()).covers(Vec3::ZERO));
}

#[test]
fn the_floor_under_a_floating_solid_is_whole() {
    let floating =
        cube().moved(yaw(17.0, vec3(0.15, 3.0, 0.15))).and(cube().moved(yaw(0.0, vec3(0.15, 9.0, 0.45))));
    let on_floor = |level: &Level| {
        bake(level, &person()).triangles.into_iter().filter(|it| it.0[0].y == 0.0).collect::<Vec<_>>()
    };
    assert_eq!(on_floor(&Level::yard(8.0).and(floating)), on_floor(&Level::yard(8.0)));
}

#[test]
fn a_sky_box_that_swallows_the_level_is_pointed_out() {
    let scene = Level::yard(12.0).and(Level::block([-13.0, -1.0, -13.0], [13.0, 20.0, 13.0])).scene();
    assert_eq!(Baker::new(&scene, &person()).unwrap().warnings(), [Warning::Enclosed]);
}
