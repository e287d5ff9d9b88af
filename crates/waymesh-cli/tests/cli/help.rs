use crate::workshop::{Workshop, field};

#[test]
fn help_ends_with_examples() {
    let shop = Workshop::with(&field());
    assert!(shop.text("--help").contains("Examples:\n  waymesh bake level.glb\n"));
    assert!(shop.text("merge --help").contains("Examples:\n  waymesh merge "));
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let shop = Workshop::with(&field());
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = shop.text(&format!("completions {shell}"));
        assert!(script.contains("edge-path") && script.contains("max-climb"), "{shell}");
    }
}
