//! 2D levels from outlines and from pictures.

use waymesh::crowd::{AgentState, Crowd};
use waymesh::query::NavMesh;
use waymesh::{Area, Axes, FloorPlan, Scene, Vec2};

use crate::{Files, area_at, assert_near, path, picture, png};

fn rectangle([left, top, right, bottom]: [f32; 4]) -> Vec<Vec2> {
    [[left, top], [right, top], [right, bottom], [left, bottom]].map(Vec2::from).into()
}

fn baked(outlines: &[[f32; 4]], holes: &[[f32; 4]]) -> NavMesh {
    let [outlines, holes] = [outlines, holes].map(|all| Vec::from_iter(all.iter().copied().map(rectangle)));
    let mut scene = Scene::new();
    scene.set_axes(Axes::PIXELS);
    scene
        .add_mesh(FloorPlan::of_outlines(&outlines, &holes, Area::WALK).unwrap().mesh(None).unwrap())
        .unwrap();
    waymesh::bake_scene(&scene).unwrap()
}

#[test]
fn outlines_join_holes_may_overlap_and_an_outline_in_a_hole_is_an_island() {
    let outlines = [[0.0, 0.0, 20.0, 40.0], [20.0, 0.0, 60.0, 40.0], [44.0, 14.0, 50.0, 20.0]];
    let navmesh =
        baked(&outlines, &[[10.0, -5.0, 10.01, 20.0], [5.0, 18.0, 15.0, 22.0], [40.0, 10.0, 54.0, 24.0]]);
    assert_eq!(path(&navmesh, &[2.0, 35.0], &[58.0, 35.0]).length(), 56.0);
    assert!(path(&navmesh, &[8.0, 2.0], &[12.0, 2.0]).length() > 50.0);
    assert!(!path(&navmesh, &[2.0, 35.0], &[47.0, 17.0]).is_complete());
    let has_ground = [39.4, 39.6, 42.0, 44.4, 44.6].map(|x| area_at(&navmesh, [x, 17.0]).is_some());
    assert_eq!(has_ground, [true, false, false, false, true]);
}

#[test]
fn an_outline_that_crosses_itself_is_refused() {
    let mut bow = rectangle([0.0, 0.0, 9.0, 5.0]);
    bow.swap(0, 1);
    let error = FloorPlan::of_outlines(&[rectangle([0.0, 0.0, 9.0, 9.0])], &[bow], Area::WALK).unwrap_err();
    assert!(error.to_string().starts_with("hole 0: an outline needs"));
}

#[test]
fn a_random_picture_connects_just_the_pixels_that_a_flood_does() {
    let (mut random, files) = (fastrand::Rng::with_seed(5), Files::new());
    let white: Vec<bool> = (0..24 * 16).map(|_| random.f32() < 0.65).collect();
    let navmesh = files.navmesh("a.png", picture([24, 16], |x, y| white[(24 * y + x) as usize]));
    let start =
        (0..white.len()).find(|&at| at > 200 && white[at] && white[at + 1] && white[at + 24]).unwrap();
    let (mut reached, mut pending) = (vec![false; white.len()], vec![start]);
    while let Some(at) = pending.pop() {
        if white.get(at) == Some(&true) && !std::mem::replace(&mut reached[at], true) {
            pending.extend([at + 24, at.wrapping_sub(24)]);
            pending.extend((at % 24 > 0).then(|| at - 1).into_iter().chain((at % 24 < 23).then_some(at + 1)));
        }
    }
    assert!(reached.iter().filter(|&&it| it).count() > 50);
    let middle = |at: usize| [(at % 24) as f32 + 0.5, (at / 24) as f32 + 0.5];
    for (at, is_reached) in reached.into_iter().enumerate() {
        let connects = area_at(&navmesh, middle(at)).is_some()
            && path(&navmesh, &middle(start), &middle(at)).is_complete();
        assert_eq!(connects, is_reached, "{:?}", middle(at));
    }
}

#[test]
fn dark_lines_on_a_clear_sheet_are_walls() {
    let pixels = (0..400).flat_map(|at| [0, if at % 20 == 10 { 255 } else { 0 }]);
    let navmesh = Files::new()
        .navmesh("a.png", png([20; 2], png::ColorType::GrayscaleAlpha, png::BitDepth::Eight, pixels));
    assert_near(path(&navmesh, &[2.0, 5.0], &[18.0, 5.0]).length(), 7.75, 0.02);
}

#[test]
fn a_2d_scene_has_obstacles_volumes_gates_links_and_crowds_in_two_coordinates() {
    let files = Files::new();
    files.write("a.png", picture([40, 20], |x, _| x != 30));
    let scene = "areas = { mud = { cost = 3 } }\nmeshes = [{ file = 'a.png', scale = 2 }]
        obstacles = [{ center = [10, 10], size = [8, 1], rotation = 45 }, { shape = 'cylinder', center = [10, 30], radius = 3 }]
        volumes = [{ shape = 'hull', points = [[20, 0], [30, 0], [20, 10]], area = 'mud' }]
        gates = [{ name = 'door', shape = 'prism', outline = [[40, -1], [41, -1], [41, 41], [40, 41]], open = false }]
        links = [{ start = [58, 20], end = [64, 20] }]";
    let folder = files.0.path().join("baked");
    waymesh::world::bake_folder(&files.level("a.toml", scene).scene, &folder).unwrap();
    let mut navmesh = NavMesh::load(folder).unwrap();
    assert_eq!((navmesh.axes(), navmesh.agent_type().radius), (Axes::PIXELS, 0.5));
    let found = [[12.0, 12.0], [12.0, 8.0], [12.0, 31.0], [22.0, 3.0]]
        .map(|it| area_at(&navmesh, it).unwrap_or_default());
    assert_eq!(found, ["", "walk", "", "mud"]);
    assert!(!path(&navmesh, &[2.0, 20.0], &[75.0, 20.0]).is_complete());

    navmesh.set_gate_open("door", true).unwrap();
    let mut crowd = Crowd::new(&navmesh);
    let agent = crowd.add([2.0, 0.0, 2.0], crowd.default_settings()).unwrap();
    crowd.agent_mut(agent).unwrap().set_destination([75.0, 0.0, 20.0]).unwrap();
    crowd.step(&navmesh, 60.0).unwrap();
    assert_eq!(crowd.agent(agent).unwrap().state(), AgentState::Arrived);
    files.assert_refuses(
        "a.toml",
        scene.replace("[58, 20]", "[58, 0, 20]"),
        ":6: the level is 2D, so 2 numbers are needed",
    );
}
