//! Barriers that a scene or a running game puts on sound ground.

use waymesh_core::{Area, Gate, Link, LinkSettings, Obstacle, Scene, Shape, TileCoord, Vec3, Volume};
use waymesh_explain::{Barrier, Explainer, Explanation, Reason};
use waymesh_query::{Filter, NavMesh};

use crate::kit::*;

const DOORWAY: Vec3 = Vec3::new(15.0, 0.0, 8.4);

fn open_door() -> Scene {
    scene_of(door(3.0, 3.0, 0.4))
}

fn plug() -> Shape {
    Shape::cuboid([1.0, 4.0, 3.0])
}

fn live(scene: &Scene, navmesh: &NavMesh, filter: Filter) -> Explanation {
    let mut explainer = Explainer::of_navmesh(scene, navmesh).unwrap();
    explainer.set_filter(filter);
    explainer.explain(START, GOAL).unwrap()
}

#[track_caller]
fn assert_at(barrier: &Barrier, place: Vec3, within: f32, phrase: &str) {
    assert!(barrier.at.distance(place) <= within && barrier.message.contains(phrase), "{barrier}");
}

#[test]
fn the_obstacle_in_the_doorway_is_named_and_not_those_beside_it() {
    let mut scene = open_door();
    for (name, shape, at) in
        [("bin", [0.3, 1.0, 0.3], [13.8, 0.5, 6.4]), ("crate", [1.0, 1.0, 1.6], [15.0, 0.5, 8.4])]
    {
        let mut obstacle = Obstacle::new(Shape::cuboid(shape), at);
        obstacle.name = name.into();
        scene.add_obstacle(obstacle).unwrap();
    }
    assert_at(only(&explain(&scene, START, GOAL), Reason::Blocked), DOORWAY, 1.5, "obstacle, \"crate\"");
}

#[test]
fn a_volume_of_unwalk_and_a_removable_mesh_are_named() {
    let (mut scene, mut lava) = (open_door(), Volume::new(plug(), DOORWAY, Area::UNWALK));
    lava.name = "lava".into();
    scene.add_volume(lava).unwrap();
    assert_at(only(&explain(&scene, START, GOAL), Reason::Blocked), DOORWAY, 1.6, "\"lava\"");

    let (mut scene, mut planks) = (open_door(), block([14.7, 15.3], [0.0, 3.0], [6.9, 9.9]).named("planks"));
    planks.removable = true;
    scene.add_mesh(planks).unwrap();
    assert_at(
        only(&explain(&scene, START, GOAL), Reason::Blocked),
        DOORWAY,
        1.9,
        "removable mesh, \"planks\"",
    );
}

#[test]
fn a_gate_that_is_shut_or_locked_is_named() {
    let (mut scene, mut gate) = (open_door(), Gate::new("vault", plug(), DOORWAY));
    gate.open = false;
    scene.add_gate(gate).unwrap();
    assert_at(only(&explain(&scene, START, GOAL), Reason::ShutGate), DOORWAY, 2.5, "\"vault\"");

    let mut navmesh = navmesh_of(&scene);
    navmesh.set_gate_open("vault", true).unwrap();
    assert!(live(&scene, &navmesh, Filter::default()).is_connected());
    let locked = Filter::default().with_locked(navmesh.gate("vault").unwrap());
    assert_at(only(&live(&scene, &navmesh, locked), Reason::ShutGate), DOORWAY, 2.5, "locks");
}

#[test]
fn excluded_ground_and_links_are_named_by_their_area() {
    let mut scene = open_door();
    let water = scene.areas_mut().define("water", 2.0).unwrap();
    scene.add_volume(Volume::new(plug(), DOORWAY, water)).unwrap();
    let explanation = live(&scene, &navmesh_of(&scene), Filter::default().without(water));
    assert_at(only(&explanation, Reason::ExcludedArea), DOORWAY, 1.5, "\"water\"");
    assert!(live(&scene, &navmesh_of(&scene), Filter::default()).is_connected());

    let mut scene = scene_of([floor([0.0, 12.0], 0.0), floor([18.0, 30.0], 0.0)]);
    scene.add_link(Link::new([10.0, 0.0, 9.0], [20.0, 0.0, 9.0])).unwrap();
    let explanation = live(&scene, &navmesh_of(&scene), Filter::default().without(Area::JUMP));
    assert_at(only(&explanation, Reason::ExcludedArea), Vec3::new(10.0, 0.0, 9.0), 0.01, "\"jump\"");
}

#[test]
fn a_link_that_leads_the_other_way_is_found_from_either_side() {
    for banks in [[[0.0, 12.0], [18.0, 90.0]], [[-60.0, 12.0], [18.0, 30.0]]] {
        let (mut scene, mut link) =
            (scene_of(banks.map(|x| floor(x, 0.0))), Link::new([20.0, 0.0, 9.0], [10.0, 0.0, 9.0]));
        link.bidirectional = false;
        scene.add_link(link).unwrap();
        assert!(explain(&scene, GOAL, START).is_connected());
        let explanation = explain(&scene, START, GOAL);
        assert_at(only(&explanation, Reason::OneWayLink), link.end, 0.01, "from 20, 0, 9 to 10, 0, 9");
        assert!(connects(&advised(&scene, &explanation), START, GOAL));
    }
}

#[test]
fn a_ledge_that_is_dropped_from_is_a_step_if_it_could_be_climbed() {
    for (rise, reason) in [(0.8, Reason::StepTooHigh), (3.0, Reason::OneWayLink)] {
        let (mut scene, mut links) =
            (scene_of([floor([0.0, 15.0], 0.0), floor([15.0, 30.0], rise)]), LinkSettings::default());
        links.max_drop = 4.0;
        scene.set_link_settings(links).unwrap();
        let explanation = explain(&scene, START, GOAL.with_y(rise));
        assert!((only(&explanation, reason).at.x - 15.0).abs() < 1.5, "{explanation}");
        assert!(connects(&advised(&scene, &explanation), START, GOAL.with_y(rise)));
    }
}

#[test]
fn layers_that_meet_need_a_link() {
    let (mut scene, mut indoors) = (scene_of([floor([0.0, 15.0], 0.0)]), floor([15.0, 30.0], 0.0));
    indoors.layer = scene.define_layer("indoors").unwrap();
    scene.add_mesh(indoors).unwrap();
    let explanation = explain(&scene, START, GOAL);
    assert_at(only(&explanation, Reason::OtherLayer), START.with_x(15.0), 1.0, "\"indoors\"");
    assert!(connects(&advised(&scene, &explanation), START, GOAL));
}

#[test]
fn a_missing_tile_and_a_polygon_that_is_switched_off_are_found() {
    let scene = scene_of([floor([-10.0, 70.0], 0.0)]);
    let (whole, goal) = (navmesh_of(&scene), GOAL.with_x(60.0));
    let (mut holed, mut switched) = (whole.clone(), whole.clone());
    holed.remove_tile(TileCoord::new(1, 0)).unwrap();
    whole.polygons_of(TileCoord::new(1, 0)).for_each(|it| switched.set_enabled(it.id(), false).unwrap());
    for (navmesh, reason, phrase) in
        [(holed, Reason::TileNotLoaded, "tile (1, 0)"), (switched, Reason::Blocked, "switched off")]
    {
        for goal in [goal, GOAL] {
            let explanation = Explainer::of_navmesh(&scene, &navmesh).unwrap().explain(START, goal).unwrap();
            assert_at(only(&explanation, reason), START.with_x(19.2), 0.01, phrase);
        }
    }
    assert!(Explainer::of_navmesh(&scene, &whole).unwrap().explain(START, goal).unwrap().is_connected());
}

#[test]
fn ground_that_a_bake_would_leave_out_is_unseeded_unless_only_an_obstacle_hides_it() {
    let mut scene = open_door();
    scene.add_mesh(floor([0.0, 30.0], 9.0)).unwrap();
    scene.add_obstacle(Obstacle::new(plug(), DOORWAY)).unwrap();
    scene.add_seed(START).unwrap();
    only(&explain(&scene, START.with_y(9.0), GOAL.with_y(9.0)), Reason::Unseeded);
    assert!(explain(&scene, GOAL, GOAL.with_z(9.0)).is_connected());
}
