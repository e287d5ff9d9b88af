use serde_json::Value;

use crate::workshop::Workshop;

const SAMPLE: &str = include_str!("../../../../assets/courtyard.obj");

fn with_the_sample() -> Workshop {
    let workshop = Workshop::with("");
    workshop.write("assets/courtyard.obj", SAMPLE);
    workshop
}

#[test]
fn the_readmes_commands_find_and_draw_a_path() {
    let workshop = with_the_sample();
    let commands =
        include_str!("../../../../README.md").lines().filter_map(|line| line.strip_prefix("cargo xtask "));
    let run = |line: &str| match line.split('#').next().unwrap().trim() {
        "bake" => workshop.json("bake assets/courtyard.obj"),
        // It would serve until stopped.
        "view" => Value::from(workshop.text("view --help")),
        words => workshop.json(words),
    };
    let reports: Vec<Value> = commands.map(run).collect();
    assert_eq!(reports[1]["paths"][0]["status"], "complete");
    assert!(workshop.path("navmesh.png").exists());
}

#[test]
fn the_sample_is_one_sound_island_with_each_partition() {
    let workshop = with_the_sample();
    for partition in waymesh::Partition::ALL {
        let summary = workshop.json(&format!("bake assets/courtyard.obj --partition {partition}"));
        assert_eq!(summary["warnings"], serde_json::json!([]));
        assert_eq!(workshop.json("info assets/courtyard --validate")["islands"], 1);
    }
}

#[test]
fn the_manual_names_every_flag_of_its_commands() {
    let (workshop, manual) = (Workshop::with(""), include_str!("../../../../docs/cli.md"));
    for command in ["bake", "info", "path", "explain", "check", "export", "merge", "clear"] {
        let help = workshop.text(&format!("{command} --help"));
        for flag in help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(manual.contains(flag.trim_end_matches([',', ';', '.'])), "{command} {flag}");
        }
    }
}
