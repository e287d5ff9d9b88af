use serde_json::{Value, json};

use crate::workshop::{Workshop, brush, entity, floor};

const ENDS: &str = "--from -9,0,3 --to 9,0,3";

/// Two floors, and between them a plank that is 1.6 wide.
fn plank() -> String {
    floor([-12.0, -2.0], 0.0, [0.0, 9.0])
        + &floor([-2.0, 2.0], 0.0, [5.0, 6.6])
        + &floor([2.0, 12.0], 0.0, [0.0, 9.0])
}

fn hint(workshop: &Workshop, words: &str, before: &str) -> String {
    let notes = String::from_utf8(workshop.ending_with(0, words).stderr).unwrap();
    notes.split_once(before).expect(&notes).1.trim().into()
}

#[test]
fn a_failed_path_leads_to_explain_and_its_flags_to_a_path() {
    let shop = Workshop::with(&plank());
    assert_eq!(shop.json(&format!("explain level.obj {ENDS}"))["connected"], true);
    shop.json("bake level.obj --radius 1");
    let command = hint(&shop, &format!("path level {ENDS}"), "Learn why:   waymesh");
    let report = shop.json(&command);
    assert_eq!([&report["connected"], &report["reason"]], [&json!(false), &json!("too-narrow")]);
    assert!((report["measured"].as_f64().unwrap() - 1.6).abs() < 0.02, "{report}");
    assert!((report["at"][2].as_f64().unwrap() - 5.8).abs() < 0.1, "{report}");
    assert!(shop.text(&command).contains(report["advice"].as_str().unwrap()));

    shop.json(&format!("bake level.obj {}", hint(&shop, &command, "bake with")));
    assert_eq!(shop.json(&format!("path level {ENDS}"))["paths"][0]["status"], "complete");
    shop.refuses(&format!("explain level.obj {ENDS} --agent ogre"), &["ogre", "humanoid"]);
    shop.refuses(&format!("explain level.obj {ENDS} --exclude mud"), &["mud"]);
}

#[test]
fn a_map_is_explained_in_its_own_axes_and_units() {
    let shop = Workshop::with("");
    let ground = brush([0, 0, -16], [512, 256, 0], "STONE") + &brush([256, 0, 0], [512, 256, 32], "STONE");
    shop.write("level.map", entity("worldspawn", "", &ground));
    let report = shop.json("explain level.map --from 64,130,24 --to 400,130,56");
    assert_eq!([&report["reason"], &report["at"]], [&json!("step-too-high"), &json!([256.0, 130.0, 0.0])]);
    assert_eq!(report["settings"], json!({ "max_climb": 32.0 }));
}

#[test]
fn check_fails_with_the_reason_when_points_that_must_connect_do_not() {
    let shop = Workshop::with(&plank());
    let scene = |more: &str| {
        let start = "[agents.scout]\n[agents.ogre]\nradius = 1\n[[meshes]]\nfile = 'level.obj'\n";
        format!("{start}[[connections]]\nname = 'bridge'\nfrom = [-9, 0, 3]\nto = [9, 0, 3]\n{more}")
    };
    shop.write("level.toml", scene("agent = 'scout'\nbidirectional = true"));
    assert_eq!(shop.json("check level.toml")["connections"], 2);

    shop.write("level.toml", scene(""));
    let report: Value =
        serde_json::from_slice(&shop.ending_with(1, "check level.toml --json").stdout).unwrap();
    let [problem] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
    let found = ["kind", "reason", "object", "line"].map(|key| problem[key].clone());
    assert_eq!(found, [json!("not-connected"), json!("too-narrow"), json!("bridge"), json!(6)]);
    assert!(problem["message"].as_str().unwrap().starts_with("\"ogre\" has no path"), "{problem}");

    shop.write("level.toml", scene("agent = 'troll'"));
    shop.refuses("check level.toml", &["level.toml:10", "troll", "scout"]);
}
