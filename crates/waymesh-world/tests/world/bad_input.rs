//! What a world refuses.

use waymesh_core::{Area, Layer, Obstacle, Pose, Quat, Shape, Vec3, Volume};
use waymesh_world::Id;

use crate::kit::*;

#[test]
fn a_refused_change_names_the_thing_and_leaves_the_world_as_it_was() {
    let (mut world, mut barrel) = (settled(&yard(9.0)), crate_at(0.0, 0.0));
    barrel.name = "barrel".into();
    let (id, gone) = (world.add(barrel).unwrap(), world.add(crate_at(4.0, 4.0)).unwrap());
    let mesh = world.add(block([1.0; 3], [-5.0, 0.0, 0.0]).named("step")).unwrap();
    world.remove(gone).unwrap();
    world.update().unwrap();
    let before = world.save();

    for bad in [f32::NAN, f32::INFINITY] {
        assert_says(world.set_pose(id, [0.0, bad, 0.0]), &["\"barrel\"", "position", "finite"]);
        assert_says(
            world.set_pose(mesh, Pose::new([0.0; 3], Quat::from_xyzw(bad, 0.0, 0.0, 1.0))),
            &["\"step\"", "rotation"],
        );
        assert_says(world.stream_around(&[Vec3::splat(bad)], 5.0), &["finite"]);
    }
    assert_says(world.edit(id, |it| it.shape = Shape::cuboid([1.0, 0.0, 1.0])), &["\"barrel\"", "size"]);
    assert_says(world.edit(id, |it| it.shape = Shape::cuboid([1e9; 3])), &["too large", "volume"]);
    assert_says(world.edit(id, |it| it.layer = Some(Layer::new(7))), &["\"barrel\"", "layer 7"]);
    assert_says(world.edit(mesh, |it| it.dynamic = true), &["\"step\"", "placement"]);
    assert_says(
        world.add(Volume::new(Shape::cuboid([1.0; 3]), [0.0; 3], Area::new(9).unwrap())),
        &["volume", "area 9"],
    );
    assert_says(world.navmesh_for("ogre"), &["agent type", "\"ogre\""]);
    assert_says(world.find::<Obstacle>("cask"), &["obstacle", "\"cask\""]);
    assert_says(world.remove(gone), &["obstacle", &gone.to_bits().to_string()]);
    assert_says(world.set_pose(gone, [0.0; 3]), &["obstacle", "removed"]);
    assert_says(world.remove(Id::<Volume>::from_bits(id.to_bits())), &["volume"]);
    assert!(world.is_settled() && world.save() == before);
}

#[test]
fn an_id_is_never_given_twice() {
    let mut world = settled(&yard(9.0));
    let first = world.add(crate_at(0.0, 0.0)).unwrap();
    world.remove(first).unwrap();
    assert_ne!(world.add(crate_at(0.0, 0.0)).unwrap(), first);
    assert!(world.get(first).is_err());
}

#[test]
fn things_that_are_absurdly_far_or_large_harm_nothing_else() {
    let mut world = settled(&yard(9.0));
    for far in [1e7, -3e12, 1e30, f32::MAX] {
        world.add(crate_at(far, -far)).unwrap();
        world.add(Volume::new(Shape::cuboid([5.0; 3]), [far, 0.0, far], water())).unwrap();
        world
            .add(Volume::new(Shape::cuboid([far.abs(), 1.0, far.abs()]), [0.0, -50.0, 0.0], water()))
            .unwrap();
    }
    world.add(floor([-2e6; 2], [2e6; 2], 50.0).named("sea")).unwrap();
    assert_says(world.update(), &["tiles"]);
    world.update().unwrap();
    assert_is_bake_of(&world, &yard(9.0));
}
