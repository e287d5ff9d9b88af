//! `--radius` and `--height` on a baked folder.

use crate::workshop::{Workshop, floor};

const ENDS: &str = "--from 5,0,4 --to 35,0,4";

/// Two yards, with a bridge 3 wide between them that has a roof 3 above it.
fn bridged() -> Workshop {
    let ground =
        [([0.0, 15.0], 0.0, [0.0, 20.0]), ([25.0, 40.0], 0.0, [0.0, 20.0]), ([15.0, 25.0], 0.0, [9.0, 12.0])];
    let level: String = ground
        .into_iter()
        .chain([([19.0, 20.0], 3.0, [8.0, 13.0])])
        .map(|(x, y, z)| floor(x, y, z))
        .collect();
    let workshop = Workshop::with(&level);
    workshop.json("bake level.obj --radius 0.5 --max-height 5");
    workshop
}

#[test]
fn paths_crowds_and_explanations_take_the_size() {
    let workshop = bridged();
    workshop.write("pairs.txt", "5 0 4 35 0 4\n");
    for (size, fits) in
        [("", true), ("--radius 1.3 --height 2.6", true), ("--radius 1.7", false), ("--height 3.3", false)]
    {
        let status = &workshop.json(&format!("path level {ENDS} {size}"))["paths"][0]["status"];
        assert_eq!(status, if fits { "complete" } else { "partial" }, "{size}");
        let crowd = workshop.json(&format!("crowd level --pairs pairs.txt --seconds 20 {size}"));
        assert_eq!(crowd["arrived"], u8::from(fits), "{size}");
        let barriers = &workshop.json(&format!("explain level {ENDS} {size}"))["barriers"];
        assert_eq!(barriers.as_array().unwrap().is_empty(), fits, "{size}");
    }
}

#[test]
fn an_export_has_the_ground_that_fits_and_an_import_serves_larger_agents_too() {
    let workshop = bridged();
    workshop.json("export level --output wide.mset --radius 1.2");
    workshop.json("import wide.mset --output wide");
    let length =
        |words: &str| workshop.json(&format!("path {words} {ENDS}"))["paths"][0]["length"].as_f64().unwrap();
    assert!(
        (length("wide") - length("level --radius 1.2")).abs() < 0.05
            && length("wide") > length("level") + 0.5
    );
    assert!((length("wide --radius 1.4") - length("level --radius 1.4")).abs() < 0.1);
    for format in ["obj", "glb", "png", "html"] {
        let bytes = |size: &str| {
            workshop.json(&format!("export level -o out.{format} {size}"));
            std::fs::read(workshop.path(&format!("out.{format}"))).unwrap()
        };
        assert!(bytes("--radius 2") != bytes("") && bytes("--height 4") != bytes(""), "{format}");
    }
}

#[test]
fn an_import_says_where_a_larger_agent_is_stopped() {
    let workshop = bridged();
    workshop.json("export level --output set.mset");
    workshop.json("import set.mset --output imported");
    assert_eq!(workshop.json(&format!("explain imported {ENDS} --radius 1.3"))["connected"], true);
    let found = workshop.json(&format!("explain imported {ENDS} --radius 1.7"));
    let [width, x] = [&found["measured"], &found["at"][0]].map(|it| it.as_f64().unwrap());
    assert!(
        found["reason"] == "too-narrow" && (width - 3.0).abs() < 0.13 && (15.0..25.0).contains(&x),
        "{found}"
    );
    workshop.refuses(&format!("explain imported {ENDS} --radius 0.3"), &["baked radius of 0.5"]);
}

#[test]
fn a_size_that_the_folder_cannot_serve_is_refused() {
    let workshop = bridged();
    workshop.refuses(&format!("path level {ENDS} --radius 0.3"), &["--radius 0.3", "baked radius of 0.5"]);
    workshop.refuses(&format!("path level {ENDS} --radius nan"), &["radius"]);
    workshop.refuses(&format!("path level {ENDS} --height 6"), &["--max-height 6"]);
    workshop.refuses("export level -o level.waymesh --radius 1", &["every size"]);
}
