use crate::workshop::{Workshop, field, floor};

#[test]
fn a_setting_out_of_range_names_its_flag_and_range() {
    let workshop = Workshop::with(&field());
    for (flag, value, range) in [
        ("--radius", "-1", "from 0 to"),
        ("--height", "nan", "must be from"),
        ("--max-climb", "5", "from 0 to 1.8"),
        ("--max-slope", "90", "from 0 to 89"),
        ("--cell-size", "0", "must be from"),
        ("--cell-height", "inf", "to 1"),
        ("--tile-size", "4", "from 8 to 512"),
        ("--tile-size", "-4", "from 8 to 512"),
        ("--max-gap", "-0.5", "from 0 to 8"),
        ("--threads", "0", "1..=1024"),
        ("--partition", "best", "watershed, monotone, layers"),
        ("--up", "x", "y, z"),
    ] {
        workshop.refuses(&format!("bake level.obj {flag} {value}"), &[flag, range]);
    }
    assert!(!workshop.path("level").exists());
}

#[test]
fn a_level_that_cannot_be_baked_says_why_and_leaves_the_earlier_bake() {
    let workshop = Workshop::baked(&field());
    let before = workshop.files("level");
    for (level, cause) in [
        (field() + "f 1 2 9001", "level.obj:6: a face uses vertex 9001"),
        (String::new(), "no faces"),
        (field().replace("-4 -3 -2 -1", "4 3 2 1"), "down"),
        ("v 0 0 0\nv 20 0 0\nv 0 20 0\nf 1 2 3".into(), "up"),
        (floor([0.0, 0.3], 0.0, [0.0, 0.3]), "units"),
        (floor([0.0, 3e6], 0.0, [0.0, 3e6]), "cell"),
    ] {
        workshop.write("level.obj", level);
        workshop.refuses("bake level.obj", &["level.obj", cause]);
        workshop.refuses("bake level.obj --output new", &[cause]);
        assert!(workshop.files("level") == before && !workshop.path("new").exists());
    }
}

#[test]
fn what_a_bake_leaves_out_is_in_its_warnings() {
    let workshop = Workshop::with(&(field() + "v nan 0 0\nf 1 2 5\nsurf 0 1 0 1 1 2 3 4"));
    let summary = workshop.json("bake level.obj");
    assert_eq!((summary["warnings"].as_array().unwrap().len(), &summary["tiles"]), (2, &8.into()));
    assert!(summary["warnings"][0].as_str().unwrap().starts_with("level.obj:8: curved surfaces"));
}

#[test]
fn wrong_files_and_folders_are_named() {
    let workshop = Workshop::baked(&field());
    workshop.write("theirs/index.bin", "mine");
    workshop.refuses("bake missing.obj", &["missing.obj"]);
    workshop.refuses("bake level", &["level"]);
    workshop.refuses("bake level.usd", &["level.usd", ".obj, .gltf"]);
    workshop.refuses("bake level.obj --output level.obj", &["level.obj", "another folder"]);
    workshop.refuses("bake level.obj --output theirs", &["index.bin", "another folder"]);
    workshop.refuses("info level.obj", &["level.obj", "folder"]);
    workshop.refuses("info missing", &["missing"]);
    workshop.refuses("clear missing", &["missing"]);
    workshop.refuses("export level --output level.fbx", &["level.fbx", ".png"]);
    workshop.refuses("frobnicate", &["frobnicate"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let workshop = Workshop::with(&field());
    for words in ["bake level.obj", "info level --json", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = workshop.command(words).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert!(status.unwrap().success(), "{words}");
    }
}
