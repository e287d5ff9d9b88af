use std::fs;

use tiny_skia::Pixmap;
use waymesh::Vec3;
use waymesh::import::read_model;

use crate::workshop::{Workshop, field, floor};

fn picture(workshop: &Workshop, flags: &str) -> Pixmap {
    workshop.json(&format!("export level --output level.png --size 320 {flags}"));
    Pixmap::load_png(workshop.path("level.png")).unwrap()
}

/// Red and blue, at these shares of the width and the height.
fn red_and_blue(picture: &Pixmap, across: f32, down: f32) -> [u8; 2] {
    let pixel =
        picture.pixel((across * picture.width() as f32) as u32, (down * picture.height() as f32) as u32);
    [pixel.unwrap().red(), pixel.unwrap().blue()]
}

#[test]
fn an_exported_mesh_faces_up_and_lies_on_the_level() {
    let z_up = "v 0 5 3\nv 20 5 3\nv 20 40 3\nv 0 40 3\nf 1 2 3 4";
    let far = floor([100_000.0, 100_020.0], 3.0, [5.0, 40.0]);
    for (level, flags, up, low) in
        [(z_up, "--up z", Vec3::Z, [0.0, 5.0, 3.0]), (&far, "", Vec3::Y, [1e5, 3.0, 5.0])]
    {
        let workshop = Workshop::with(level);
        workshop.json(&format!("bake level.obj {flags}"));
        workshop.json("export level --output new/surface.OBJ");
        let mesh = read_model(workshop.path("new/surface.OBJ")).unwrap();
        let corners =
            mesh.triangles().into_iter().map(|it| it.map(|vertex| mesh.vertices()[vertex as usize]));
        let area: f32 = corners.map(|[a, b, c]| (b - a).cross(c - a).dot(up) / 2.0).sum();
        assert!(
            (f64::from(area) - workshop.json("info level")["walkable_area"].as_f64().unwrap()).abs() < 0.01
        );
        let margin = mesh.vertices().iter().copied().reduce(Vec3::min).unwrap() - Vec3::from(low);
        assert!(margin.abs_diff_eq(0.5 * (1.0 - up), 0.26), "{margin}");
    }
}

#[test]
fn an_export_replaces_an_earlier_one_but_never_a_level() {
    let workshop = Workshop::baked(&field());
    workshop.json("export level --output surface.obj");
    workshop.json("export level --output surface.obj");
    workshop.refuses("export level --output level.obj", &["level.obj", "may be a level"]);
    assert_eq!(fs::read_to_string(workshop.path("level.obj")).unwrap(), field());
    workshop.json("export level --output surface.glb");
    workshop.json("export level --output surface.glb");
    workshop.write("level.glb", "glTF, and someone's own");
    workshop.refuses("export level --output level.glb", &["level.glb", "may be a level"]);
}

#[test]
fn a_failed_export_leaves_the_earlier_file() {
    let workshop = Workshop::baked(&field());
    workshop.write("out/level.svg", "earlier");
    workshop.refuses("export level -o out/level.svg --from 0,1,0 --to 0,99,0", &["no ground", "0,99,0"]);
    assert_eq!(workshop.files("out"), [("level.svg".into(), b"earlier".into())].into());
}

#[test]
fn an_upper_storey_is_drawn_over_a_lower_in_a_warmer_colour() {
    let workshop = Workshop::baked(&(floor([18.0, 30.0], 6.0, [-10.0, 10.0]) + &field()));
    let picture = picture(&workshop, "");
    let ([low_red, low_blue], [high_red, high_blue]) =
        (red_and_blue(&picture, 0.4, 0.4), red_and_blue(&picture, 0.9, 0.4));
    assert_eq!(picture.width(), 320);
    assert!(low_blue > 150 && low_red < low_blue && high_red > high_blue);
}

#[test]
fn a_path_is_drawn_where_it_runs() {
    let workshop = Workshop::baked(&field());
    let picture = picture(&workshop, "--from -20,1,0 --to 0,1,0");
    assert!(red_and_blue(&picture, 0.4, 0.5)[0] > 150 && red_and_blue(&picture, 0.6, 0.5)[0] < 150);
}

#[test]
fn a_path_fades_under_an_upper_storey() {
    let workshop = Workshop::baked(&(field() + &floor([3.0, 12.0], 4.0, [-10.0, 10.0])));
    let faint_lines = |flags: &str| {
        workshop.json(&format!("export level --output level.svg {flags}"));
        fs::read_to_string(workshop.path("level.svg"))
            .unwrap()
            .matches("#e8345c\" stroke-opacity=\"0.")
            .count()
    };
    assert_eq!(faint_lines("--from 5,1,5 --to 10,1,5"), 1);
    assert_eq!(faint_lines("--from 5,4,5 --to 10,4,5"), 0);
}

#[test]
fn a_stray_island_does_not_dwarf_the_level() {
    let workshop = Workshop::baked(&(field() + &floor([1e6, 1e6 + 10.0], 1.0, [-10.0, 10.0])));
    let picture = picture(&workshop, "");
    assert!([0.1, 0.65, 0.95].iter().all(|&across| red_and_blue(&picture, across, 0.4)[1] > 150));
}

#[test]
fn a_drawing_of_flat_ground_has_a_shape_for_each_polygon() {
    let workshop = Workshop::baked(&field());
    let polygons = workshop.json("export level --output level.svg --no-legend")["polygons"].clone();
    let drawing = fs::read_to_string(workshop.path("level.svg")).unwrap();
    assert_eq!(drawing.matches("<polygon ").count(), polygons);
    assert!(drawing.starts_with("<svg ") && drawing.ends_with("</svg>\n"));
}

fn drawing(workshop: &Workshop, flags: &str) -> String {
    workshop.json(&format!("export level --output level.svg {flags}"));
    fs::read_to_string(workshop.path("level.svg")).unwrap()
}

#[test]
fn a_glb_is_y_up_and_holds_the_walkable_surface() {
    let workshop = Workshop::with("v 0 5 3\nv 20 5 3\nv 20 40 3\nv 0 40 3\nf 1 2 3 4");
    workshop.json("bake level.obj --up z");
    workshop.json("export level --output surface.glb");
    let mesh = read_model(workshop.path("surface.glb")).unwrap();
    let corners = mesh.triangles().into_iter().map(|it| it.map(|vertex| mesh.vertices()[vertex as usize]));
    let area: f32 = corners.map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert!((f64::from(area) - workshop.json("info level")["walkable_area"].as_f64().unwrap()).abs() < 0.01);
    assert!(mesh.vertices().iter().all(|vertex| vertex.y == 3.0 && vertex.z < -5.0));
}

#[test]
fn a_range_of_heights_uncovers_the_lower_storey() {
    let workshop = Workshop::baked(&(floor([-30.0, 30.0], 6.0, [-10.0, 10.0]) + &field()));
    let is_warm =
        |flags| matches!(red_and_blue(&picture(&workshop, flags), 0.4, 0.4), [red, blue] if red > blue);
    assert!(is_warm("") && !is_warm("--heights ,3"));
    assert!(drawing(&workshop, "--heights -1,3").contains(">Ground from height -1 to 3<"));
    workshop.refuses("export level -o level.png --heights 2,3", &["no ground from height 2 to 3"]);
    workshop.refuses("export level -o level.png --heights 3,2", &["--heights", "lower height"]);
    workshop.refuses("export level -o surface.obj --heights 0,2", &["--heights", "need a picture"]);
}

#[test]
fn islands_differ_in_colour_and_the_legend_gives_their_shares() {
    let workshop =
        Workshop::baked(&(floor([0.0, 31.0], 0.0, [0.0, 20.0]) + &floor([35.0, 46.0], 0.0, [0.0, 20.0])));
    let picture = picture(&workshop, "--colour island");
    assert_ne!(red_and_blue(&picture, 0.2, 0.4), red_and_blue(&picture, 0.85, 0.4));
    let drawing = drawing(&workshop, "--colour island");
    let shares = drawing.split(['<', '>']).filter_map(|text| text.strip_suffix('%')?.parse::<f32>().ok());
    assert_eq!(shares.map(|share| (share / 5.0).round() * 5.0).collect::<Vec<_>>(), [75.0, 25.0]);
    assert!(drawing.contains(">2 islands<"));
}

#[test]
fn the_scale_is_as_long_as_it_says() {
    let drawing = drawing(&Workshop::baked(&field()), "");
    let bar = drawing.split_once(">5 units</text>").unwrap().1.split('M').nth(2).unwrap();
    let numbers: Vec<f32> = bar.split([',', ' ']).map(|word| word.parse().unwrap()).collect();
    // The ground is 59 across, within margins of 50 pixels.
    assert!((numbers[2] - numbers[0] - 5.0 * 1500.0 / 59.0).abs() < 1.5, "{bar}");
}

#[test]
fn an_areas_name_stays_text_in_a_legend() {
    let workshop = Workshop::with(&field());
    let name = "<b>&mud";
    workshop.write(
        "level.toml",
        format!("areas.'{name}'.cost = 2\n[[meshes]]\nfile = 'level.obj'\narea = '{name}'"),
    );
    workshop.json("bake level.toml");
    assert!(drawing(&workshop, "--colour area").contains(">&lt;b&gt;&amp;mud</text>"));
}

#[test]
fn each_pair_gets_a_path_or_a_warning() {
    let workshop = Workshop::baked(&field());
    workshop.write("pairs.txt", "-9 1 0 9 1 0\n0 1 0 0 99 0\n0 1 -5 0 1 5");
    let warnings = workshop.json("export level --output level.svg --pairs pairs.txt")["warnings"].to_string();
    assert!(warnings.starts_with("[\"pair 2: there is no ground"), "{warnings}");
    assert!(drawing(&workshop, "--pairs pairs.txt").contains(">2 paths<"));
}
