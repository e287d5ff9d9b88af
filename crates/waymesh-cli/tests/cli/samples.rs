//! The sample terrain and the sample 2D level, as their pages use them.

use std::path::Path;

use serde_json::{Value, json};

use crate::workshop::Workshop;

const PAGES: [&str; 2] =
    [include_str!("../../../../docs/terrain.md"), include_str!("../../../../docs/2d.md")];

fn with_the_samples() -> Workshop {
    let (workshop, assets) = (Workshop::with(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets"));
    for name in ["island.toml", "island.png", "island-road.png", "village.tmx"] {
        workshop.write(&format!("assets/{name}"), std::fs::read(assets.join(name)).unwrap());
    }
    workshop
}

fn is_pair(point: &Value) -> bool {
    point.as_array().unwrap().len() == 2
}

#[test]
fn the_pages_commands_and_scenes_work_with_no_warning() {
    let workshop = with_the_samples();
    for page in PAGES {
        for words in page.lines().filter_map(|line| line.strip_prefix("cargo xtask ")) {
            assert_eq!(
                workshop.ending_with(0, words).stderr.windows(7).find(|it| it == b"warning"),
                None,
                "{words}"
            );
        }
        workshop
            .write("assets/page.toml", page.split("```toml").nth(1).unwrap().split("```").next().unwrap());
        assert_eq!(workshop.json("bake assets/page.toml")["warnings"], json!([]));
        assert_eq!(workshop.json("info assets/page --validate")["faults"], json!([]));
        assert_eq!(workshop.json("check assets/page.toml")["problems"], json!([]));
    }
}

#[test]
fn a_2d_level_takes_and_gives_two_coordinates() {
    let workshop = with_the_samples();
    workshop.json("bake assets/village.tmx");
    workshop.write("pairs.csv", "x1,y1,x2,y2\n24,24,440,290\n");
    assert_eq!(workshop.json("info assets/village")["dimensions"], 2);

    let path = &workshop.json("path assets/village --pairs pairs.csv")["paths"][0];
    let points = path["points"].as_array().unwrap();
    assert_eq!([&points[0], &points[points.len() - 1]], [&json!([24.0, 24.0]), &json!([440.0, 290.0])]);
    assert_eq!(workshop.json("crowd assets/village --pairs pairs.csv --seconds 60")["arrived"], 1);
    assert!(is_pair(&workshop.json("explain assets/village.tmx --from 24,24 --to 900,900")["at"]));
    workshop.refuses("path assets/village --from 40,0,40 --to 600,0,420", &["2D"]);
}

#[test]
fn a_navmesh_comes_back_from_a_glb() {
    let workshop = Workshop::baked(&crate::workshop::field());
    workshop.json("export level --output walkable.glb");
    workshop.json("import walkable.glb --output back");
    assert_eq!(workshop.json("info back")["walkable_area"], workshop.json("info level")["walkable_area"]);
}
