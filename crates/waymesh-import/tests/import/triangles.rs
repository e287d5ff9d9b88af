use std::f32::consts::TAU;
use std::fmt::Write;

use waymesh_core::Vec3;
use waymesh_core::glam::{Quat, Vec2};
use waymesh_import::parse_obj;

/// Triangles that all face the right way and add up to the face's area cannot overlap or stick out.
#[track_caller]
fn assert_covered(outline: &[Vec2], turn: Quat) {
    let mut text = String::new();
    for Vec3 { x, y, z } in outline.iter().map(|corner| turn * corner.extend(3.0)) {
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    let face: String = (1..=outline.len()).map(|corner| format!(" {corner}")).collect();
    let mesh = parse_obj(&format!("{text}f{face}")).unwrap();
    let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a) / 2.0;
    let areas: Vec<f32> = mesh.triangles().iter().map(|t| area(t.map(|v| outline[v as usize]))).collect();
    let whole: f32 = outline.windows(2).map(|pair| area([outline[0], pair[0], pair[1]])).sum();
    assert!(areas.iter().all(|&area| area > -1e-4), "{outline:?}");
    assert!((areas.iter().sum::<f32>() - whole).abs() < 1e-3 * whole, "{outline:?}");
}

#[test]
fn concave_faces_are_covered_exactly_at_any_angle() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let count = random.usize(4..120);
        let spoke = |at| Vec2::from_angle(TAU * at as f32 / count as f32) * (0.5 + 5.0 * random.f32());
        let star: Vec<Vec2> = (0..count).map(spoke).collect();
        assert_covered(&star, Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| TAU * random.f32()))));
    }
}

#[test]
fn a_face_that_is_cut_open_round_a_hole_keeps_the_hole() {
    let ring = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0], [3, 3], [3, 6], [6, 6], [6, 3], [3, 3]];
    let mut outline = ring.map(|[x, y]| Vec2::new(x as f32, y as f32));
    for _ in 0..ring.len() {
        outline.rotate_left(1);
        assert_covered(&outline, Quat::IDENTITY);
    }
}
