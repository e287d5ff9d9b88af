use waymesh_core::UpAxis;
use waymesh_import::{ImportError, Level};

use crate::drawing::*;

fn with_rules(name: &str, level: &str, rest: &str) -> Result<Level, ImportError> {
    let folder = Folder::new();
    folder.write(name, level);
    folder.write("post.obj", object("post", &cuboid([0; 3], [2, 50, 2])));
    folder.read("scene.toml", format!("[[meshes]]\nfile = \"{name}\"\n{rest}"))
}

fn yard(entities: &str) -> String {
    world(&block([-512, -512, -16], [512, 512, 0], "STONE"))
        + &entity("info_player_start", &[("origin", "64 0 24")], "")
        + entities
}

#[test]
fn objects_groups_and_materials_are_matched_by_pattern() {
    let part = |name| object(name, &cuboid([0; 3], [4; 3]));
    let level = [
        part("Bush.001"),
        part("raft"),
        "g upstairs rooms\n".into(),
        part("attic"),
        "g\nusemtl Mud_wet\n".into(),
        part("field"),
    ];
    let rules = "[areas]\nmud = { cost = 3 }\n\
        [[rules]]\nname = [\"bush*\", \"tree*\"]\nis = \"nothing\"\n\
        [[rules]]\nname = \"raft\"\ndynamic = true\n\
        [[rules]]\nname = \"upstairs\"\nlayer = \"indoors\"\n\
        [[rules]]\nmaterial = \"mud_*\"\narea = \"mud\"\n\
        [[rules]]\nname = \"nobody\"\nis = \"nothing\"";
    let Level { scene, warnings, .. } = with_rules("farm.obj", &level.concat(), rules).unwrap();
    let describe = |it: &waymesh_core::Mesh| {
        (
            it.dynamic,
            scene.layers().name(it.layer).unwrap(),
            scene.areas().name(it.triangle_areas()[0]).unwrap(),
        )
    };
    let meshes: Vec<_> = scene.meshes().iter().map(describe).collect();
    assert_eq!(meshes, [(false, "indoors", "walk"), (false, "default", "mud"), (true, "default", "walk")]);
    assert_eq!((scene.triangle_count(), scene.placements()[0].prefab.as_str()), (36, "raft"));
    assert!(
        matches!(&warnings[..], [only] if only.ends_with("scene.toml:17: this rule matches nothing")),
        "{warnings:?}"
    );
}

#[test]
fn a_scenes_rules_win_over_the_built_in_table() {
    let things = entity("func_illusionary", &[], &block([0; 3], [8; 3], "BUSH"))
        + &entity("func_group", &[], &block([0; 3], [8; 3], "*lava1"));
    let rules = "[areas]\nwater = { cost = 7 }\n[generated_links]\nmax_jump_up = 40\n\
        [[rules]]\nclass = \"func_illusionary\"\nis = \"solid\"\n[[rules]]\nmaterial = '\\*lava?'\narea = \"water\"";
    let scene = with_rules("yard.map", &yard(&things), rules).unwrap().scene;
    assert_eq!((scene.triangle_count(), scene.areas().cost(scene.volumes()[0].area)), (24, 7.0));
    assert_eq!((scene.link_settings().max_drop, scene.link_settings().max_jump_up), (256.0, 40.0));
    assert_eq!((scene.up_axis(), scene.agent_types().next().unwrap().1.height), (UpAxis::Z, 56.0));
}

#[test]
fn a_map_that_is_scaled_and_moved_takes_its_player_and_its_parts_along() {
    let door = entity("func_door", &[], &block([0, 0, 18], [8, 64, 96], "DOOR"));
    let scene = with_rules("yard.map", &yard(&door), "scale = 0.125\nposition = [0, 100, 0]").unwrap().scene;
    assert_eq!((scene.agent_types().next().unwrap().1.height, scene.link_settings().max_drop), (7.0, 32.0));
    assert_eq!(place(&scene, scene.seeds()[0]), [8.0, 100.0, 0.0]);
    assert_eq!(
        hull_bounds(&scene, &scene.gates().next().unwrap().1.shape),
        [[0.0, 100.0, 0.0], [1.0, 108.0, 12.0]]
    );
}

#[test]
fn an_external_model_is_skipped_with_a_warning_unless_it_is_mapped() {
    let level = yard(&entity("misc_model", &[("model", "models/post.md3"), ("origin", "600 0 0")], ""));
    let warnings = with_rules("yard.map", &level, "").unwrap().warnings;
    assert!(
        matches!(&warnings[..], [only] if only.contains("1 external model left out") && only.contains("models/post.md3"))
    );
    for (stand_in, east, top) in [("size = [20, 20, 80]", 610.0, 80.0), ("file = \"post.obj\"", 602.0, 50.0)]
    {
        let level =
            with_rules("yard.map", &level, &format!("[[rules]]\nmodel = \"*/post.*\"\n{stand_in}")).unwrap();
        assert_eq!((bounds(&level.scene)[1], level.warnings.len()), ([east, 512.0, top], 0));
    }
}

#[test]
fn a_mistaken_rule_is_named_with_its_line() {
    let cases = [
        ("is = \"nothing\"", ":3: a rule needs a pattern"),
        ("name = \"a\"", ":3: a rule needs `is`"),
        ("name = \"a\"\nis = \"gone\"", ":5: unknown variant `gone`"),
        ("name = \"a\"\narea = \"watre\"", ":3: there is no area \"watre\""),
        ("name = 'a\\b'\nis = \"nothing\"", ":3: in the pattern"),
        ("model = \"a\"\nsize = [1, 0, 1]", ":3: a model becomes"),
    ];
    for (rule, phrase) in cases {
        assert_refused(with_rules("yard.map", &yard(""), &format!("[[rules]]\n{rule}")), phrase);
    }
}
