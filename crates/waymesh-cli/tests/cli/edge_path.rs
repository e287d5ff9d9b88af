//! `edge-path`.

use serde_json::json;

use crate::workshop::{Workshop, floor};

/// Two quads side by side, each with vertices of its own, and a third apart.
fn quads() -> Workshop {
    Workshop::with(&[[0.0, 1.0], [1.0, 3.0], [7.0, 8.0]].map(|span| floor(span, 0.0, [0.0, 1.0])).concat())
}

#[test]
fn vertices_count_from_zero_and_paths_cross_split_seams() {
    let found = quads().json("edge-path level.obj --vertices 0,6");
    assert_eq!((&found["vertices"], &found["length"]), (&json!([0, 3, 2, 6]), &json!(4.0)));
}

#[test]
fn the_flags_choose_the_path() {
    let workshop = quads();
    let vertices = |flags: &str| workshop.json(&format!("edge-path level.obj {flags}"))["vertices"].clone();
    assert_eq!(vertices("--vertices 0,6 --by length --tie-break index"), json!([0, 1, 2, 6]));
    assert_eq!(vertices("--vertices 0,7,3"), json!([0, 3, 7, 3]));
    assert_eq!(vertices("--vertices 0,7,3 --order best"), json!([0, 3, 7]));

    workshop.write("level.obj", "v 0 0 0 1 0 0\nv 0 0 1 0 0 1\nv 1 0 1 1 0 0\nv 1 0 0 1 0 0\nf 1 2 3 4");
    assert_eq!(vertices("--vertices 0,2 --tie-break colour"), json!([0, 3, 2]));
}

#[test]
fn what_has_no_path_is_named() {
    let workshop = quads();
    workshop.refuses("edge-path level.obj --vertices 0,9", &["from vertex 0 to vertex 9", "separate pieces"]);
    workshop.refuses("edge-path level.obj --vertices 0,12", &["no vertex 12", "has 12, counted from 0"]);
    workshop.refuses("edge-path level.obj --vertices 0", &["at least two"]);
    workshop.refuses("edge-path level.obj --vertices 0,1 --tie-break colour", &["no vertex has a colour"]);
}
