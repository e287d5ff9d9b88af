//! Barriers in the level's own shape.

use waymesh_core::{AgentType, Area, Mesh, UpAxis, Vec3};
use waymesh_explain::{Explainer, Reason};

use crate::kit::*;

fn across(reason: Reason, [west, east]: [f32; 2], measured: f32, setting: &'static str) -> Expected {
    let within = [[west, 0.0, 0.0], [east, 9.0, 12.0]];
    Expected { reason, within, measured: Some(measured), setting: Some(setting) }
}

#[test]
fn points_that_connect_have_no_barrier() {
    let explanation = explain(&scene_of(door(2.5, 3.0, 0.4)), START, GOAL);
    assert!(explanation.is_connected() && explanation.settings().is_empty());
}

#[test]
fn a_narrow_door_or_passage_is_measured_and_a_thinner_agent_passes() {
    for (width, thickness) in [(0.9, 0.4), (1.1, 0.02), (0.9, 12.0)] {
        let within = [[15.0 - thickness / 2.0, 0.0, 8.4], [15.0 + thickness / 2.0, 0.0, 8.4]];
        let expected = Expected { within, ..across(Reason::TooNarrow, [0.0; 2], width, "radius") };
        assert_explains(&door(width, 3.0, thickness), 0.0, &expected);
    }
}

#[test]
fn the_message_has_the_place_the_width_and_what_the_agent_needs_in_the_levels_axes() {
    let mut scene = scene_of(door(0.9, 3.0, 0.02));
    let message = |scene| explain(scene, START, GOAL).barriers.remove(0).message;
    assert_eq!(message(&scene.clone()), "the way at 15, 0, 8.4 is 0.9 wide; radius 0.6 needs 1.2");
    scene.set_up_axis(UpAxis::Z);
    assert!(explain(&scene, START, GOAL).to_string().contains("at 15, -8.4, 0 "));
}

#[test]
fn a_door_that_only_the_cells_close_gets_finer_cells() {
    let scene = scene_of(door(1.21, 3.0, 1.0));
    let explanation = explain(&scene, START, GOAL);
    assert_eq!(only(&explanation, Reason::TooNarrow).settings[0].name, "cell_size");
    assert!(connects(&advised(&scene, &explanation), START, GOAL));
}

#[test]
fn a_narrow_plank_is_measured_between_its_edges() {
    let meshes =
        [floor([0.0, 12.0], 0.0), slope([12.0, 18.0], [0.0; 2], [7.0, 7.8]), floor([18.0, 30.0], 0.0)];
    let within = [[12.0, 0.0, 7.4], [18.0, 0.0, 7.4]];
    assert_explains(&meshes, 0.0, &Expected { within, ..across(Reason::TooNarrow, [0.0; 2], 0.8, "radius") });
}

#[test]
fn a_low_lintel_or_tunnel_is_measured_and_a_shorter_agent_passes() {
    for (height, thickness) in [(1.5, 0.05), (0.8, 10.0)] {
        let within = [[15.0 - thickness / 2.0, 0.0, 6.9], [15.0 + thickness / 2.0, 0.0, 9.9]];
        let expected = Expected { within, ..across(Reason::TooLow, [0.0; 2], height, "height") };
        assert_explains(&door(3.0, height, thickness), 0.0, &expected);
    }
}

#[test]
fn a_steep_ramp_is_measured_in_degrees() {
    for degrees in [50.0_f32, 65.0] {
        let top = 3.0 * degrees.to_radians().tan();
        let meshes =
            [floor([0.0, 14.0], 0.0), slope([14.0, 17.0], [0.0, top], [4.0, 9.0]), floor([17.0, 30.0], top)];
        assert_explains(&meshes, top, &across(Reason::TooSteep, [14.0, 17.0], degrees, "max_slope"));
    }
}

#[test]
fn a_high_step_needs_more_climb_and_a_cliff_a_jump_or_a_drop() {
    for (rise, setting) in [(0.6, "max_climb"), (1.5, "max_climb"), (3.0, "max_jump_up")] {
        let meshes = [floor([0.0, 30.0], 0.0), block([15.0, 30.0], [0.0, rise], [0.0, 12.0])];
        assert_explains(&meshes, rise, &across(Reason::StepTooHigh, [15.0; 2], rise, setting));
    }
}

#[test]
fn stairs_whose_treads_have_no_navmesh_are_preferred_to_the_cliff_beside_them() {
    let treads = (0..6)
        .map(|it| it as f32)
        .map(|it| block([12.0 + 0.6 * it, 16.0], [0.0, 0.5 + 0.5 * it], [7.0, 11.0]));
    let meshes: Vec<_> =
        treads.chain([floor([0.0, 30.0], 0.0), block([16.0, 30.0], [0.0, 3.0], [0.0, 12.0])]).collect();
    let within = [[12.0, 0.0, 7.0], [16.0, 3.0, 11.0]];
    assert_explains(
        &meshes,
        3.0,
        &Expected { within, ..across(Reason::StepTooHigh, [0.0; 2], 0.5, "max_climb") },
    );
}

#[test]
fn a_gap_is_bridged_or_jumped_whether_or_not_it_has_a_bottom() {
    let banks = |width: f32| {
        [[0.0, 15.0 - width / 2.0], [15.0 + width / 2.0, 30.0]].map(|x| block(x, [-5.0, 0.0], [0.0, 12.0]))
    };
    assert_explains(&banks(2.0), 0.0, &across(Reason::Gap, [15.0; 2], 2.0, "max_jump_distance"));
    let with_bottom = [&banks(4.0)[..], &[floor([0.0, 30.0], -5.0)]].concat();
    assert_explains(&with_bottom, 0.0, &across(Reason::Gap, [15.0; 2], 4.0, "max_jump_distance"));

    let scene = scene_of([floor([0.0, 14.95], 0.0), floor([15.5, 30.0], 0.0)]);
    let explanation = explain(&scene, START, GOAL);
    assert_eq!(only(&explanation, Reason::Gap).settings[0].name, "max_gap");
    assert!(connects(&advised(&scene, &explanation), START, GOAL));
}

#[test]
fn islands_far_apart_are_parted_where_they_come_nearest() {
    let (scene, goal) = (scene_of([floor([0.0, 10.0], 0.0), floor([210.0, 220.0], 0.0)]), GOAL.with_x(215.0));
    let explanation = explain(&scene, START, goal);
    let gap = only(&explanation, Reason::Gap);
    assert!((gap.at.x - 110.0).abs() < 0.5 && (200.0..202.0).contains(&gap.measured.unwrap()), "{gap}");
    assert!(connects(&advised(&scene, &explanation), START, goal));
}

#[test]
fn a_whole_wall_blocks_and_is_named() {
    for thickness in [0.05, 1.5] {
        let meshes = [
            floor([0.0, 30.0], 0.0),
            block([15.0, 15.0 + thickness], [0.0, 3.0], [0.0, 12.0]).named("north wall"),
        ];
        let within = [[15.0, 0.0, 0.0], [15.0 + thickness, 0.0, 12.0]];
        assert_explains(
            &meshes,
            0.0,
            &Expected { reason: Reason::Blocked, within, measured: None, setting: None },
        );
        assert!(explain(&scene_of(meshes), START, GOAL).to_string().contains("\"north wall\""));
    }
}

#[test]
fn a_roof_parts_those_on_it_from_the_room_under_it() {
    let walls = [
        ([-1.0, 0.0], [0.0, 12.0]),
        ([30.0, 31.0], [0.0, 12.0]),
        ([0.0, 30.0], [-1.0, 0.0]),
        ([0.0, 30.0], [12.0, 13.0]),
    ];
    let roof = slope([-9.0, 39.0], [4.0; 2], [-9.0, 21.0]);
    let scene = scene_of(
        walls.map(|(x, z)| block(x, [0.0, 4.0], z)).into_iter().chain([floor([0.0, 30.0], 0.0), roof]),
    );
    let explanation = explain(&scene, START, GOAL.with_y(4.0));
    assert_eq!(only(&explanation, Reason::Blocked).at.y, 4.0, "{explanation}");
    assert!(connects(&advised(&scene, &explanation), START, GOAL.with_y(4.0)));
}

#[test]
fn the_one_narrow_door_of_a_long_winding_level_is_found_far_from_both_ends() {
    let partition = |number: i32| {
        let (x, width) = (4.0 * number as f32, if number == 13 { 0.9 } else { 3.0 });
        block([x, x + 0.5], [0.0, 4.0], if number % 2 == 0 { [0.0, 60.0 - width] } else { [width, 60.0] })
    };
    let sides = [[-1.0, 0.0], [60.0, 61.0]].map(|z| block([0.0, 100.0], [0.0, 4.0], z));
    let scene =
        scene_of((1..25).map(partition).chain(sides).chain([slope([0.0, 100.0], [0.0; 2], [0.0, 60.0])]));
    let explanation = explain(&scene, Vec3::new(2.0, 0.0, 50.0), Vec3::new(98.0, 0.0, 50.0));
    assert!(
        only(&explanation, Reason::TooNarrow).at.distance(Vec3::new(52.25, 0.0, 0.45)) < 0.5,
        "{explanation}"
    );
}

#[test]
fn the_door_that_needs_less_change_is_chosen_though_it_is_farther() {
    let piers = [[0.0, 2.6], [3.3, 9.5], [10.6, 12.0]].map(|z| block([14.5, 15.5], [0.0, 4.0], z));
    let explanation = explain(&scene_of(piers.into_iter().chain([floor([0.0, 30.0], 0.0)])), START, GOAL);
    assert!((only(&explanation, Reason::TooNarrow).at.z - 10.05).abs() < 0.1, "{explanation}");
}

#[test]
fn barriers_come_in_order_and_their_settings_together_open_the_way() {
    let meshes = door(0.9, 1.5, 0.5).into_iter().chain([block([22.0, 30.0], [0.0, 0.7], [0.0, 12.0])]);
    let (scene, goal) = (scene_of(meshes), GOAL.with_y(0.7));
    let explanation = explain(&scene, START, goal);
    let reasons: Vec<_> = explanation.barriers.iter().map(|it| it.reason).collect();
    assert_eq!(reasons, [Reason::TooNarrow, Reason::TooLow, Reason::StepTooHigh], "{explanation}");
    assert!(!explanation.settings().is_empty() && connects(&advised(&scene, &explanation), START, goal));
}

#[test]
fn a_floor_that_faces_down_or_is_unwalkable_is_named() {
    let middle = floor([12.0, 18.0], 0.0);
    let remade =
        |triangles: &[[u32; 3]], area| Mesh::new(middle.vertices().into(), triangles.into(), area).unwrap();
    let cases = [
        (remade(&[[0, 2, 1], [0, 3, 2]], Area::WALK), Reason::FacesDown),
        (remade(middle.triangles(), Area::UNWALK), Reason::Blocked),
    ];
    for (mesh, reason) in cases {
        let scene = scene_of([floor([0.0, 12.0], 0.0), mesh.named("hall"), floor([18.0, 30.0], 0.0)]);
        let explanation = explain(&scene, START, GOAL);
        let barrier = only(&explanation, reason);
        assert!(barrier.message.contains("\"hall\"") && (12.0..18.0).contains(&barrier.at.x), "{barrier}");
    }
}

#[test]
fn a_point_in_the_air_or_in_a_solid_has_no_ground() {
    let scene = scene_of([floor([0.0, 30.0], 0.0), block([19.0, 29.0], [0.0, 4.0], [1.0, 11.0])]);
    for (goal, distance) in [(Vec3::new(8.0, 7.0, 6.0), 7.0), (Vec3::new(24.0, 0.0, 6.0), 4.0)] {
        let explanation = explain(&scene, START, goal);
        let barrier = only(&explanation, Reason::NoGround);
        assert!(barrier.at == goal && barrier.message.starts_with("the goal"), "{barrier}");
        assert_eq!(barrier.measured, Some(distance));
        assert!(explain(&scene, goal, START).to_string().contains("the start"));
    }
    assert_eq!(explain(&scene_of([]), START, Vec3::splat(1e30)).barriers.len(), 2);
    assert!(Explainer::new(&scene, &AgentType::default()).unwrap().explain(START, Vec3::NAN).is_err());
}

#[test]
fn a_point_deep_in_a_crawlway_is_explained_by_the_crawlway() {
    let scene = scene_of([floor([0.0, 30.0], 0.0), block([15.0, 30.0], [1.2, 5.0], [0.0, 12.0])]);
    let explanation = explain(&scene, START, GOAL);
    assert!((only(&explanation, Reason::TooLow).measured.unwrap() - 1.2).abs() < 1e-4);
    assert!(connects(&advised(&scene, &explanation), START, GOAL));
}

#[test]
fn a_level_in_centimetres_gets_the_same_answer() {
    let scaled = |mesh: Mesh| {
        Mesh::new(mesh.vertices().iter().map(|it| it * 100.0).collect(), mesh.triangles().into(), Area::WALK)
            .unwrap()
    };
    let mut scene = scene_of(door(0.9, 3.0, 0.02).into_iter().map(scaled));
    scene.define_agent_type(AgentType::DEFAULT_NAME, AgentType::new(60.0, 200.0)).unwrap();
    let explanation = explain(&scene, START * 100.0, GOAL * 100.0);
    assert!(
        only(&explanation, Reason::TooNarrow).message.ends_with("0, 840 is 90 wide; radius 60 needs 120"),
        "{explanation}"
    );
    assert!(connects(&advised(&scene, &explanation), START * 100.0, GOAL * 100.0));
}
