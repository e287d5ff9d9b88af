use serde_json::json;

use crate::workshop::{Workshop, field};

#[test]
fn the_harbour_bakes_cleanly_and_each_part_of_it_can_be_reached() {
    let workshop = Workshop::with_the_harbour();
    assert_eq!(workshop.json("bake harbour.toml")["warnings"], json!([]));
    let info = workshop.json("info harbour --validate");
    assert_eq!(
        [&info["agent_types"], &info["layers"]],
        [&json!(["humanoid", "horse"]), &json!(["default", "cellar"])]
    );
    assert_eq!([&info["links"], &info["gates"], &info["placements"]], [2, 1, 3]);
    assert!(info["generated_links"].as_u64() > Some(0) && info["loose_link_ends"] == 0);
    for place in ["-22,0,-7", "-33,-4,-9", "27,5,-12", "-26,1.5,8", "0,-0.3,13", "22,0.3,10"] {
        let path = &workshop.json(&format!("path harbour --from -10,0,0 --to {place}"))["paths"][0];
        assert_eq!(path["status"], "complete", "{place}");
    }
}

#[test]
fn the_manuals_scene_bakes_and_info_says_when_any_of_its_files_changes() {
    let (workshop, manual) = (Workshop::with(&field()), include_str!("../../../../docs/scene-file.md"));
    let scene = manual.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    workshop.write("scene.toml", scene);
    for (file, text) in [("level.obj", field()), ("scene.toml", scene.into())] {
        assert_eq!(workshop.json("bake scene.toml")["warnings"], json!([]));
        workshop.write(file, &text);
        assert_eq!(workshop.json("info scene")["stale"], false);
        workshop.write(file, text + "# Edited");
        assert_eq!(workshop.json("info scene")["stale"], true);
        assert!(workshop.text("info scene").contains(&format!("{file}; bake again")));
    }
}

#[test]
fn a_command_uses_the_agent_type_that_it_is_given() {
    let workshop = Workshop::with_the_harbour();
    workshop.json("bake harbour.toml");
    let nearest_the_edge = |agent: &str| {
        let report = workshop.json(&format!("path harbour --from -10,0,0 --to -6,0,-5 {agent}"));
        report["paths"][0]["points"].as_array().unwrap().last().unwrap()[0].as_f64().unwrap()
    };
    assert!(
        (nearest_the_edge("") + 6.5).abs() < 0.25 && (nearest_the_edge("--agent horse") + 7.0).abs() < 0.4
    );
    assert_eq!(workshop.json("info harbour --agent horse")["settings"]["partition"], "monotone");
    workshop.refuses("export harbour --agent mule -o a.mset", &["\"mule\"", "\"horse\""]);
}
