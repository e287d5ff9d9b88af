//! Obstacles, volumes, gates and physics shapes, and tiles baked from them one at a time.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use waymesh_bake::parry3d::shape::SharedShape;
use waymesh_bake::{BakeError, Baker, Geometry, bake_tile, input_hash, mesh_of_shape};
use waymesh_core::{Area, Gate, Obstacle, Pose, Scene, Shape, TileCoord, Volume};

use crate::level::{Level, person, with, yaw};
use crate::navmesh::{Baked, bake};

fn bake_with(level: &Level, add: impl FnOnce(&mut Scene)) -> Baked {
    let mut scene = level.scene();
    add(&mut scene);
    Baked::of(waymesh_bake::bake(&scene, &person()).unwrap(), &person())
}

fn turned(position: [f32; 3], degrees: f32) -> Pose {
    Pose::new(position, Quat::from_rotation_y(degrees.to_radians()))
}

#[test]
fn an_obstacle_is_carved_as_a_mesh_of_its_shape_would_be() {
    let obstacle = Obstacle::new(Shape::cuboid([4.0, 3.0, 2.0]), turned([1.0, 1.5, 0.5], 30.0));
    let mesh = Level::block([-2.0, -1.5, -1.0], [2.0, 1.5, 1.0])
        .marked(Area::UNWALK)
        .moved(yaw(30.0, vec3(1.0, 1.5, 0.5)));
    let carved = bake_with(&Level::yard(8.0), |scene| scene.add_obstacle(obstacle).unwrap());
    assert_eq!(carved.tiles, bake(&Level::yard(8.0).and(mesh), &person()).tiles);
}

#[test]
fn every_shape_is_carved_by_its_true_footprint() {
    let diamond = [vec2(3.0, 0.0), vec2(0.0, 3.0), vec2(-3.0, 0.0), vec2(0.0, -3.0)];
    let hull = diamond.iter().flat_map(|at| [-3.0, 3.0].map(|y| vec3(at.x, y, at.y))).collect();
    type Distance = fn(Vec2) -> f32;
    let from_diamond: Distance = |at| {
        let at = at.abs();
        let along = ((at.y - at.x + 3.0) / 6.0).clamp(0.0, 1.0);
        at.distance(vec2(3.0 - 3.0 * along, 3.0 * along)).copysign(at.x + at.y - 3.0)
    };
    let shapes: [(Shape, Distance); 5] = [
        (Shape::Cylinder { radius: 15.0, height: 6.0 }, |at| at.length() - 15.0),
        (Shape::Capsule { radius: 2.0, height: 12.0 }, |at| at.length() - 2.0),
        (Shape::Hull { points: hull }, from_diamond),
        (Shape::Prism { outline: diamond.into(), height: 6.0 }, from_diamond),
        (Shape::Prism { outline: diamond.into_iter().rev().collect(), height: 6.0 }, from_diamond),
    ];
    for (shape, distance) in shapes {
        let baked = bake_with(&Level::yard(20.0), |scene| {
            scene.add_obstacle(Obstacle::new(shape.clone(), Vec3::ZERO)).unwrap()
        });
        let nearest = baked.samples().map(|at| distance(at.xz())).fold(f32::INFINITY, f32::min);
        assert!((0.38..0.75).contains(&nearest), "{nearest} from {shape:?}");
    }
}

#[test]
fn overlapping_volumes_resolve_alike_in_any_order() {
    let area = |id| Area::new(id).unwrap();
    let volume = |x: f32, area| Volume::new(Shape::cuboid([6.0, 2.0, 6.0]), [x, 1.0, 0.0], area);
    let volumes = [volume(-5.0, area(5)), volume(-1.0, area(2)), volume(3.0, Area::UNWALK)];
    let level = Level::yard(10.0).and(Level::floor([-10.0; 2], [10.0; 2], 4.0));
    let bakes = [[0, 1, 2], [2, 1, 0]].map(|order| {
        bake_with(&level, |scene| {
            order.into_iter().for_each(|k| scene.add_volume(volumes[k].clone()).unwrap())
        })
    });
    assert_eq!(bakes[0].tiles, bakes[1].tiles);
    let found = [-8.6, -3.0, -1.3, -0.3, 1.0, 7.5].map(|x| bakes[0].area_at(vec3(x, 0.0, 0.0)));
    assert_eq!(found, [Some(Area::WALK), Some(area(5)), Some(area(2)), None, None, Some(Area::WALK)]);
    assert!(bakes[0].triangles.iter().all(|(corners, area)| corners[0].y == 0.0 || *area == Area::WALK));
}

#[test]
fn a_volume_far_larger_than_the_level_costs_nothing() {
    let sea = Volume::new(Shape::cuboid([2e6, 1.0, 2e6]), Vec3::ZERO, Area::JUMP);
    assert_eq!(
        bake_with(&Level::yard(5.0), |scene| scene.add_volume(sea).unwrap()).area_at(Vec3::ZERO),
        Some(Area::JUMP)
    );
}

#[test]
fn a_thin_gate_at_any_yaw_has_polygons_right_across_the_way() {
    for degrees in [0.0, 17.0, 45.0, 90.0] {
        let corridor = Level::floor([-6.0, -2.0], [6.0, 2.0], 0.0).moved(yaw(degrees, Vec3::ZERO));
        let gate = Gate::new("door", Shape::cuboid([0.02, 2.0, 4.0]), turned([0.0, 1.0, 0.0], degrees));
        let mut baked = bake_with(&corridor, |scene| assert_eq!(scene.add_gate(gate), Ok(1)));
        let [from, to] = [-4.0, 4.0].map(|x| yaw(degrees, Vec3::ZERO).transform_point3(vec3(x, 0.0, 0.0)));
        assert!(baked.connects(from, to));
        let in_gate =
            |it: &waymesh_query::Polygon| baked.navmesh.tile_at(it.tile()).unwrap().gate(it.index()) == 1;
        for polygon in baked.navmesh.polygons().filter(in_gate).map(|it| it.id()).collect::<Vec<_>>() {
            baked.navmesh.set_enabled(polygon, false).unwrap();
        }
        let path = baked.navmesh.query().path(from, to).unwrap();
        let stop = path.corners().last().unwrap().dot(from.normalize());
        assert!(!path.is_complete() && (0.25..1.0).contains(&stop), "stops {stop} before the gate");
    }
}

#[test]
fn physics_shapes_are_closed_solids_with_tops_to_walk_on() {
    let corners: Vec<_> =
        (0..8).map(|k| vec3((k & 1) as f32, (k >> 1 & 1) as f32, (k >> 2) as f32) * 8.0 - 4.0).collect();
    let shapes = [
        SharedShape::ball(4.0),
        SharedShape::cuboid(4.0, 4.0, 4.0),
        SharedShape::capsule_x(1.0, 4.0),
        SharedShape::cylinder(4.0, 4.0),
        SharedShape::round_cuboid(3.5, 3.5, 3.5, 0.5),
        SharedShape::convex_hull(&corners).unwrap(),
        SharedShape::compound(vec![(
            waymesh_bake::parry3d::math::Pose::translation(0.0, 1.0, 0.0),
            SharedShape::cuboid(4.0, 3.0, 4.0),
        )]),
    ];
    for shape in shapes {
        let baked = bake_with(&Level::yard(9.0), |scene| {
            scene.add_mesh(mesh_of_shape(&*shape, Area::WALK).unwrap()).unwrap()
        });
        assert!(!baked.covers(Vec3::ZERO) && baked.covers(4.0 * Vec3::Y), "{:?}", shape.shape_type());
    }
    assert!(matches!(
        mesh_of_shape(&*SharedShape::halfspace(Vec3::Y), Area::WALK),
        Err(BakeError::Shape { .. })
    ));
    assert!(matches!(
        mesh_of_shape(&*SharedShape::segment(Vec3::X, Vec3::Y), Area::WALK),
        Err(BakeError::Shape { .. })
    ));
}

#[test]
fn a_height_field_is_ground() {
    let heights = waymesh_bake::parry3d::utils::Array2::new(3, 3, vec![2.0; 9]);
    let field =
        mesh_of_shape(&*SharedShape::heightfield(heights, vec3(10.0, 1.0, 10.0)), Area::WALK).unwrap();
    assert!(bake_with(&Level::default(), |scene| scene.add_mesh(field).unwrap()).covers(2.0 * Vec3::Y));
}

#[test]
fn a_stored_share_rebuilds_its_tile_and_any_damage_to_it_is_refused() {
    let (scene, agent) = (crate::random::random_level(&mut fastrand::Rng::with_seed(4)).scene(), person());
    let baker = Baker::new(&scene, &agent).unwrap();
    let (whole, coord) = (&*baker.geometry()[0], TileCoord::new(0, -1));
    let bytes = whole.part_to_bytes(coord, &agent).unwrap();
    let share = Geometry::from_bytes(&bytes, &agent).unwrap();
    assert!(baker.bake_all().unwrap().contains(&bake_tile(coord, [&share], &agent).unwrap()));
    assert!(baker.tiles().any(|tile| tile == (coord, input_hash(coord, [&share], &agent))));
    assert!((0..bytes.len()).all(|length| Geometry::from_bytes(&bytes[..length], &agent).is_err()));

    let other = with(&agent, |agent| agent.cell_size = 0.2);
    assert!(Geometry::from_bytes(&bytes, &other).is_err());
    assert_eq!(bake_tile(coord, [whole], &other), Err(BakeError::OtherAgentType));
}
