//! Saved games, and players who join late.

use waymesh_core::{Mesh, Obstacle, Scene, Shape, Volume};
use waymesh_world::{Id, World};

use crate::kit::*;

fn level() -> Scene {
    let mut scene = yard(18.0);
    scene.add_mesh(removable(block([1.0, 3.0, 10.0], [4.0, 1.0, 0.0]), "wall")).unwrap();
    scene.add_mesh(removable(block([4.0, 0.6, 4.0], [-10.0, 0.0, 0.0]), "dais")).unwrap();
    scene.add_obstacle(crate_at(-5.0, -5.0)).unwrap();
    scene
}

fn play(world: &mut World) -> Id<Obstacle> {
    world.remove(world.find::<Mesh>("wall").unwrap()).unwrap();
    world.set_pose(world.find::<Mesh>("dais").unwrap(), turned([1.0, 0.0, 3.0], 30.0)).unwrap();
    world.add(Volume::new(Shape::cuboid([5.0; 3]), [10.0, 0.0, 10.0], water())).unwrap();
    world.add(floor([18.0, 0.0], [30.0, 5.0], 0.0)).unwrap();
    world.add(crate_at(10.0, -10.0)).unwrap()
}

#[test]
fn a_late_player_gets_the_same_tiles_ids_and_hash_without_the_level() {
    let (mut server, folder) = (settled(&level()), baked(&level()));
    let mut client = World::load(&folder).unwrap();
    assert_eq!(client.hash(), server.hash());
    let id = play(&mut server);
    assert_ne!(client.hash(), server.hash());
    client.restore(&server.save()).unwrap();
    assert_eq!(client.hash(), server.hash());
    assert_eq!(client.get(Id::<Obstacle>::from_bits(id.to_bits())).unwrap(), &crate_at(10.0, -10.0));
    assert_eq!(client.add(crate_at(0.0, 14.0)).unwrap(), server.add(crate_at(0.0, 14.0)).unwrap());
    [&mut client, &mut server].into_iter().for_each(|world| world.finish().unwrap());
    assert_same_bytes(&tiles_of(&client), &tiles_of(&server));
}

#[test]
fn restoring_undoes_later_changes_and_rebuilds_only_their_tiles() {
    let mut world = settled(&level());
    let (untouched, id) = (world.save(), play(&mut world));
    world.update().unwrap();
    let (saved, tiles) = (world.save(), tiles_of(&world));
    let later = world.add(crate_at(-14.0, 14.0)).unwrap();
    world.update().unwrap();
    world.restore(&saved).unwrap();
    world.update().unwrap();
    assert_eq!(world.changed_tiles().len(), 1);
    assert_same_bytes(&tiles_of(&world), &tiles);
    assert!(world.get(id).is_ok() && world.get(later).is_err());
    world.restore(&untouched).unwrap();
    world.update().unwrap();
    assert_is_bake_of(&world, &level());
}

#[test]
fn the_hash_tells_the_state_and_not_the_way_there() {
    let (mut direct, mut roundabout) = (settled(&level()), settled(&level()));
    direct.add(crate_at(1.0, 1.0)).unwrap();
    let (id, spare) =
        (roundabout.add(crate_at(9.0, 9.0)).unwrap(), roundabout.add(crate_at(0.0, 0.0)).unwrap());
    roundabout.update().unwrap();
    roundabout.remove(spare).unwrap();
    assert_ne!(direct.hash(), roundabout.hash());
    roundabout.set_pose(id, [1.0; 3]).unwrap();
    assert_eq!(direct.hash(), roundabout.hash());
}

#[test]
fn a_damaged_save_or_one_of_another_level_changes_nothing() {
    let (mut played, mut world) = (settled(&level()), settled(&level()));
    play(&mut played);
    let (saved, before) = (played.save(), world.save());
    for place in 0..saved.len() {
        let mut changed = saved.clone();
        changed[place] ^= 0x10;
        assert_says(world.restore(&changed), &["saved world cannot be read"]);
        assert_says(world.restore(&saved[..place]), &["saved world cannot be read"]);
    }
    assert_says(world.restore(&settled(&yard(18.0)).save()), &["another level"]);
    assert!(world.is_settled() && world.save() == before);
}
