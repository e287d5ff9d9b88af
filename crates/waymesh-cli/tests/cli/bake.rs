use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;
use waymesh_build::FolderWriter;

use crate::workshop::{Workshop, field, floor};

/// How many tiles a rebake has, and how many it built. It must give the files of a fresh bake.
#[track_caller]
fn rebake(workshop: &Workshop, flags: &str) -> [u64; 2] {
    let summary = workshop.json(&format!("bake level.obj {flags}"));
    workshop.json(&format!("bake level.obj --output fresh {flags}"));
    assert!(workshop.files("level") == workshop.files("fresh"));
    workshop.json("clear fresh");
    ["tiles", "tiles_rebuilt"].map(|key| summary[key].as_u64().unwrap())
}

#[test]
fn the_summary_and_info_agree_with_the_folder_and_the_level() {
    let workshop = Workshop::with(&field());
    let (summary, info) = (workshop.json("bake level.obj"), workshop.json("info level --validate"));
    let mut files = workshop.files("level");
    assert!(
        files.pop_last().unwrap().0.starts_with("world_"),
        "queries do not need it, so it is not counted"
    );
    for report in [&summary, &info] {
        assert_eq!(report["tiles"], files.len() - 2);
        assert_eq!(report["bytes"], files.values().map(Vec::len).sum::<usize>());
    }
    assert_eq!([&summary["triangles"], &summary["tiles"], &info["islands"]], [2, 8, 1]);
    assert_eq!(summary["polygons"], info["polygons"]);
    assert_eq!([&summary["warnings"], &info["faults"]], [&json!([]); 2]);
    let [median, slowest, whole] =
        ["tile_ms_p50", "tile_ms_p99", "bake_ms"].map(|key| summary[key].as_f64().unwrap());
    assert!(0.0 < median && median <= slowest && slowest <= whole);
    assert!(summary["tables_ms"].as_f64().unwrap() > 0.0);
    assert!(!summary["stage_ms"].as_object().unwrap().is_empty());
    // The radius goes from every side, give or take a cell.
    assert!((58.5 * 18.5..=59.5 * 19.5).contains(&info["walkable_area"].as_f64().unwrap()));
}

#[test]
fn a_rebake_builds_only_what_changed() {
    let workshop = Workshop::baked(&field());
    assert_eq!(rebake(&workshop, ""), [8, 0]);
    assert_eq!(rebake(&workshop, "--force --threads 3"), [8, 8]);
    workshop.write("level.obj", field() + &floor([6.0, 8.0], 2.0, [4.0, 6.0]));
    assert_eq!(rebake(&workshop, ""), [8, 1]);
    assert_eq!(rebake(&workshop, "--radius 0.6"), [8, 8]);
}

#[test]
fn a_rebake_removes_tiles_that_no_longer_exist() {
    let workshop = Workshop::baked(&(field() + &floor([100.0, 108.0], 0.0, [4.0, 12.0])));
    assert_eq!(workshop.files("level").len(), 3 + 9);
    workshop.write("level.obj", field());
    assert_eq!(rebake(&workshop, ""), [8, 0]);
}

#[test]
fn a_damaged_file_is_named_and_a_rebake_mends_it() {
    let workshop = Workshop::baked(&field());
    let tiles: Vec<_> = workshop.files("level").into_iter().skip(2).collect();
    workshop.write(&format!("level/{}", tiles[0].0), &tiles[0].1[..20]);
    fs::remove_file(workshop.path("level").join(&tiles[1].0)).unwrap();
    for command in ["info level", "path level --from 0,1,0 --to 1,1,1", "export level -o a.obj"] {
        workshop.refuses(command, &[&tiles[0].0, "bake again"]);
    }
    assert_eq!(rebake(&workshop, ""), [8, 2]);
    workshop.write("level/index.bin", "garbage");
    workshop.refuses("info level", &["index.bin", "bake again"]);
    assert_eq!(rebake(&workshop, ""), [8, 8]);
}

#[test]
fn search_tables_are_kept_mended_or_done_without() {
    let workshop = Workshop::baked(&field());
    let (name, bytes) =
        workshop.files("level").into_iter().find(|file| file.0.starts_with("tables_")).unwrap();
    let ask = "path level --from 0,1,0 --to 30,1,10";
    let points = workshop.json(ask)["paths"][0]["points"].clone();
    assert_eq!(workshop.json("bake level.obj")["tables_ms"], 0.0);
    workshop.write(&format!("level/{name}"), &bytes[..bytes.len() - 1]);
    workshop.refuses(ask, &[&name, "bake again"]);
    assert_eq!(rebake(&workshop, ""), [8, 0]);
    fs::remove_file(workshop.path("level").join(&name)).unwrap();
    assert_eq!(workshop.json(ask)["paths"][0]["points"], points);
    waymesh_build::add_tables(&workshop.path("level")).unwrap();
    assert_eq!(workshop.files("level")[&name], bytes);
}

#[test]
fn unset_settings_follow_the_agents_size() {
    let workshop = Workshop::with(&floor([0.0, 3000.0], 0.0, [0.0, 3000.0]));
    workshop.json("bake level.obj --radius 40 --height 180");
    let settings = &workshop.json("info level")["settings"];
    assert_eq!([&settings["max_climb"], &settings["cell_size"], &settings["cell_height"]], [36.0, 20.0, 9.0]);
}

#[test]
fn every_setting_has_a_flag() {
    let settings = json!({
        "radius": 0.3, "height": 1.5, "max_height": 3.0, "max_climb": 0.25, "max_slope": 30.0,
        "cell_size": 0.2, "cell_height": 0.05, "tile_size": 40, "partition": "layers", "max_gap": 0.1,
        "min_island_area": 7.0, "fill_solids": false, "up": "y",
    });
    let flag =
        |(name, value): (&String, _)| format!(" --{} {value}", name.replace('_', "-")).replace('"', "");
    let workshop = Workshop::with(&field());
    workshop.json(&format!(
        "bake level.obj{}",
        settings.as_object().unwrap().iter().map(flag).collect::<String>()
    ));
    assert_eq!(workshop.json("info level")["settings"], settings);
}

#[test]
fn a_bake_waits_for_another_that_is_writing() {
    let workshop = Workshop::with(&field());
    let other = FolderWriter::open(&workshop.path("level")).unwrap();
    let mut bake =
        workshop.command("bake level.obj").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(bake.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.starts_with("Waiting"), "{said}");
    drop(other);
    assert!(bake.wait().unwrap().success());
    assert_eq!(workshop.json("info level")["tiles"], 8);
}

#[test]
fn clear_leaves_other_files() {
    let workshop = Workshop::baked(&field());
    workshop.write("level/notes.txt", "mine");
    assert_eq!(workshop.json("clear level")["files_removed"], 11);
    assert_eq!(workshop.json("clear level")["files_removed"], 0);
    assert_eq!(workshop.files("level").into_keys().collect::<Vec<_>>(), ["notes.txt"]);
}

#[test]
fn validation_fails_on_a_bake_that_lacks_a_tile() {
    let workshop = Workshop::baked(&field());
    let mut index = waymesh::read_index(&workshop.path("level")).unwrap();
    index.tiles.remove(index.tiles.iter().position(|tile| tile.polygons > 0).unwrap());
    workshop.write("level/index.bin", index.to_bytes());
    let report = workshop.ending_with(1, "info level --validate").stdout;
    assert!(String::from_utf8(report).unwrap().contains("no other tile answers"));
}
