use std::path::Path;

use waymesh_core::glam::{DQuat, DVec3};
use waymesh_import::check::{Finding, Kind, Options, check, repair};

use crate::drawing::*;

fn cube() -> Faces {
    cuboid([0; 3], [64; 3])
}

fn with_corner_raised(by: f64) -> Faces {
    let mut faces = cube();
    faces
        .iter_mut()
        .flatten()
        .filter(|corner| **corner == DVec3::splat(64.0))
        .for_each(|corner| corner.z += by);
    faces
}

fn ell() -> Faces {
    prism(&[[0.0, 0.0], [64.0, 0.0], [64.0, 32.0], [32.0, 32.0], [32.0, 64.0], [0.0, 64.0]], 0.0, 64.0)
}

fn reversed(mut faces: Faces, which: std::ops::Range<usize>) -> Faces {
    faces[which].iter_mut().for_each(|face| face.reverse());
    faces
}

fn as_planes(faces: &Faces) -> (&'static str, String) {
    ("level.map", world(&planes(faces, "STONE 0 0 0 1 1")))
}

fn as_vertices(faces: &Faces) -> [(&'static str, String); 2] {
    [("level.obj", object("brush", faces)), ("level.vmf", hammer_world(&solid_with_vertices(faces)))]
}

fn as_brushes() -> Options {
    let mut options = Options::default();
    options.brushes = true;
    options
}

fn problems(file: &Path) -> Vec<Finding> {
    check(file, &as_brushes()).unwrap().problems
}

/// The one problem of a level, and the volume of its repair, which must be sound.
#[track_caller]
fn found_and_mended((name, text): (&str, String)) -> (Finding, f64) {
    let folder = Folder::new();
    let file = folder.write(name, &text);
    let [found] = problems(&file).try_into().unwrap_or_else(|all| panic!("{all:#?} in {text}"));
    let repair = repair(&file, &as_brushes()).unwrap();
    assert_eq!((repair.mended.len(), &repair.remaining.problems[..]), (1, &[][..]), "{text}");
    assert_eq!(problems(&folder.write(name, &repair.contents)), []);
    (found, folder.read(name, repair.contents).map_or(0.0, |level| volume(&level.scene).round()))
}

const CUBE: f64 = 64.0 * 64.0 * 64.0;

#[test]
fn planes_show_holes_twins_and_brushes_that_vanish() {
    let with = |face: Vec<DVec3>| [cube(), vec![face]].concat();
    let cases = [
        (cube()[1..].to_vec(), Kind::Open, 3, CUBE),
        (with(cube().remove(2)), Kind::DuplicatePlane, 10, CUBE),
        (with(vec![DVec3::ZERO, DVec3::ONE, DVec3::splat(2.0)]), Kind::CollinearPoints, 10, CUBE),
        (with(cuboid([0; 3], [80; 3]).remove(0)), Kind::UnusedPlane, 10, CUBE),
        (reversed(cube(), 0..6), Kind::InsideOut, 3, CUBE),
        (reversed(cube(), 0..1), Kind::Open, 3, CUBE),
        (
            cuboid([0; 3], [64; 3])
                .into_iter()
                .skip(1)
                .chain(cuboid([0, 0, -8], [64, 64, 0]).into_iter().take(1))
                .collect(),
            Kind::Empty,
            3,
            0.0,
        ),
    ];
    for (faces, kind, line, volume) in cases {
        let (found, mended) = found_and_mended(as_planes(&faces));
        assert_eq!((found.kind, found.line, mended), (kind, Some(line), volume));
        assert_eq!(found.object, "entity 0 (worldspawn), brush 0");
    }
}

#[test]
fn vertices_show_holes_twins_bends_and_dents_with_their_place_and_size() {
    let mut halved = cube();
    let top = halved.remove(0);
    halved.extend([vec![top[0], top[1], top[2]], vec![top[0], top[2], top[3]]]);
    let cases = [
        (cube()[1..].to_vec(), Kind::Open, Some([32.0, 32.0, 64.0]), 64.0, CUBE),
        (halved, Kind::DuplicatePlane, None, 0.0, CUBE),
        (with_corner_raised(1.0), Kind::NonPlanar, Some([64.0, 64.0, 65.0]), 1.0, CUBE),
        (with_corner_raised(24.0), Kind::NonPlanar, Some([64.0, 64.0, 88.0]), 24.0, CUBE + 64.0 * 64.0 * 8.0),
        (ell(), Kind::Concave, Some([32.0; 3]), 32.0, 0.75 * CUBE),
        (reversed(cube(), 0..6), Kind::InsideOut, None, 64.0, CUBE),
    ];
    for (faces, kind, at, off_by, volume) in cases {
        for level in as_vertices(&faces) {
            let (found, mended) = found_and_mended(level);
            assert_eq!((found.kind, found.off_by, mended), (kind, off_by, volume), "{found}");
            assert!(at.is_none_or(|at| found.at == DVec3::from(at)) && found.line.is_some(), "{found}");
        }
    }
}

#[test]
fn sound_brushes_pass_and_broken_ones_are_mended_at_any_angle() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..60 {
        let sides = random.u32(3..10);
        let corner = |step: u32| (f64::from(step) * std::f64::consts::TAU / f64::from(sides)).sin_cos();
        let outline: Vec<_> = (0..sides).map(corner).map(|(sin, cos)| [96.0 * cos, 64.0 * sin]).collect();
        let turn = DQuat::from_scaled_axis(DVec3::from([(); 3].map(|()| 3.0 * random.f64())));
        let placed = |mut faces: Faces| {
            faces.iter_mut().flatten().for_each(|point| *point = turn * *point + 1000.0);
            faces
        };
        let (whole, folder) = (placed(prism(&outline, 0.0, 48.0)), Folder::new());
        let expected = volume(&scene("whole.obj", object("whole", &whole)));
        for (name, text) in as_vertices(&whole).into_iter().chain([as_planes(&whole)]) {
            assert_eq!(problems(&folder.write(name, text)), []);
        }
        let mut open = whole.clone();
        open.remove(random.usize(..open.len()));
        for (faces, kind, expected) in
            [(open, Kind::Open, expected), (placed(ell()), Kind::Concave, 0.75 * CUBE)]
        {
            for (found, mended) in as_vertices(&faces).map(found_and_mended) {
                assert!(
                    found.kind == kind && (mended / expected - 1.0).abs() < 1e-3,
                    "{found}: {mended} for {expected}"
                );
            }
        }
    }
}

#[test]
fn rounding_is_no_fault() {
    let folder = Folder::new();
    // Corners that lie on the lines of the grid by which they are welded.
    let beams = (0..40).map(|step| cuboid([912, 864, 576], [928, 1100 + step, 592]));
    let mut wedge = prism(&[[232.0, 856.0], [543.0, 876.0], [512.0, 889.0]], 64.0, 320.0);
    wedge[1][2].x -= 0.04;
    let solids: String = beams.chain([wedge]).map(|faces| solid_with_vertices(&faces)).collect();
    assert_eq!(problems(&folder.write("level.vmf", hammer_world(&solids))), []);
}

#[test]
fn vertices_off_the_grid_are_notes_unless_a_grid_is_asked_for() {
    let folder = Folder::new();
    let (name, text) = as_planes(&prism(&[[0.0, 0.0], [64.25, 0.0], [0.0, 8.0]], 0.0, 8.0));
    let (file, mut options) = (folder.write(name, text), Options::default());
    let report = check(&file, &options).unwrap();
    assert_eq!(
        (report.problems.len(), report.notes[0].kind, report.notes[0].off_by),
        (0, Kind::OffGrid, 0.25)
    );
    for (grid, count) in [(8.0, 1), (0.25, 0)] {
        options.grid = Some(grid);
        assert_eq!(check(&file, &options).unwrap().problems.len(), count);
    }
}

#[test]
fn a_repair_changes_no_other_byte() {
    let level = |spare: &str| {
        let brush = block([0; 3], [64; 3], "STONE").replace("}\n", &format!("{spare}}}\n"));
        let text =
            format!("// caf\u{e9}\n{}{}", world(&brush), entity("light", &[("origin", "1.50  2 3")], ""));
        text.replace('\n', "\r\n").chars().map(|letter| letter as u8).collect::<Vec<u8>>()
    };
    let folder = Folder::new();
    let file = folder.write("level.map", level("( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) TWIN 0 0 0 1 1\n"));
    assert_eq!(repair(&file, &Options::default()).unwrap().contents, level(""));
}

#[test]
fn the_other_objects_of_a_repaired_obj_keep_their_vertices() {
    let (folder, sound) = (Folder::new(), object("sound", &cuboid([100; 3], [108; 3])));
    let text = format!("{sound}{}{}", object("bent", &ell()), sound.replace("sound", "later"));
    let mended = repair(folder.write("level.obj", text), &as_brushes()).unwrap().contents;
    assert!(mended.starts_with(sound.as_bytes()));
    assert_eq!(volume(&scene("level.obj", mended)).round(), 0.75 * CUBE + 1024.0);
}

#[test]
fn the_pieces_of_a_split_solid_get_ids_of_their_own() {
    let folder = Folder::new();
    let mended = repair(folder.write("level.vmf", &as_vertices(&ell())[1].1), &as_brushes()).unwrap();
    let text = String::from_utf8(mended.contents).unwrap();
    let ids: Vec<&str> = text.lines().filter(|line| line.starts_with("\"id\"")).collect();
    assert_eq!((ids.len(), std::collections::BTreeSet::from_iter(ids).len()), (14, 14));
}

#[test]
fn a_gltf_is_mended_as_a_gltf() {
    let (folder, file) =
        (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/broken.glb"));
    let kinds: Vec<_> = problems(&file).into_iter().map(|it| (it.object, it.kind)).collect();
    assert_eq!(kinds, [("ell".into(), Kind::Concave), ("lidless".into(), Kind::Open)]);
    let mended = repair(&file, &as_brushes()).unwrap().contents;
    assert_eq!(problems(&folder.write("mended.glb", &mended)), []);
    assert_eq!(volume(&scene("mended.glb", mended)).round(), 6.0 + 8.0);
}

#[test]
fn what_cannot_be_mended_is_listed_and_left() {
    let (folder, text) = (Folder::new(), object("sheet", &cube()[..1].to_vec()));
    let repair = repair(folder.write("level.obj", &text), &as_brushes()).unwrap();
    assert_eq!(
        (repair.contents, repair.mended.len(), repair.remaining.problems[0].kind),
        (text.into_bytes(), 0, Kind::Open)
    );
}

#[test]
fn an_ordinary_mesh_is_checked_for_what_hurts_a_bake() {
    let floor = |side: f64| {
        vec![
            [[0.0, 0.0], [0.0, side], [side, side], [side, 0.0]].map(|[x, z]| DVec3::new(x, 0.0, z)).to_vec(),
        ]
    };
    let kinds = |faces: &Faces, name: &str| {
        let folder = Folder::new();
        folder.write("scene.toml", "[[meshes]]\nfile = \"level.obj\"\nscale = 0.01");
        let file = folder.write("level.obj", object("level", faces)).with_file_name(name);
        check(file, &Options::default()).unwrap().problems.into_iter().map(|it| it.kind).collect::<Vec<_>>()
    };
    let cases = [
        (cuboid([0; 3], [20, 1, 20]), None),
        (reversed(cuboid([0; 3], [20, 4, 20]), 0..6), None),
        (reversed(floor(20.0), 0..1), Some(Kind::InvertedFloor)),
        (reversed(cuboid([0; 3], [20, 1, 20]), 0..6), Some(Kind::InvertedFloor)),
        ([floor(20.0), vec![vec![DVec3::ZERO, DVec3::X, DVec3::X * 2.0]]].concat(), Some(Kind::Degenerate)),
        (floor(5000.0), Some(Kind::Scale)),
        (floor(0.2), Some(Kind::Scale)),
        (cuboid([0; 3], [20, 20, 1]), Some(Kind::UpAxis)),
    ];
    for (faces, kind) in cases {
        assert_eq!(kinds(&faces, "level.obj"), Vec::from_iter(kind), "{faces:?}");
    }
    assert_eq!(
        [kinds(&floor(5000.0), "scene.toml"), kinds(&floor(20.0), "scene.toml")],
        [vec![], vec![Kind::Scale]]
    );
}
