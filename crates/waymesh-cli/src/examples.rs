//! The examples at the end of `--help`.

use clap::Command;

/// Each command's first also stands in the program's own help.
const EXAMPLES: &[&str] = &[
    "bake level.glb",
    "bake level.obj --radius 0.4 --height 1.8 --up z",
    "bake scene.toml --output game/navmesh --watch",
    "info level --validate",
    "path level --from -8,0,16 --to 23,10,-15",
    "path level --pairs pairs.txt --quality shortest --exclude water --json",
    "view level.glb",
    "crowd level --pairs pairs.txt --seconds 30 --trace trace.csv",
    "explain level.glb --from -8,0,16 --to 23,10,-15",
    "export level --output navmesh.png",
    "export level --output level.mset",
    "import all_tiles_navmesh.bin --output level",
    "edge-path mesh.obj --vertices 0,57,12 --by length",
    "check level.map",
    "check level.map --repair mended.map",
    "merge shard-1 shard-2 --output level",
    "clear level",
    "completions bash",
];

fn command_of(example: &str) -> &str {
    example.split(' ').next().unwrap_or_default()
}

pub fn add_to(parser: Command, program: &str) -> Command {
    let help = |examples: Vec<&str>| {
        examples.iter().fold("Examples:".to_owned(), |all, it| format!("{all}\n  {program} {it}"))
    };
    let of =
        |command: &str| EXAMPLES.iter().copied().filter(|it| command_of(it) == command).collect::<Vec<_>>();
    let first_steps =
        ["bake", "view", "path", "explain"].iter().filter_map(|command| of(command).first().copied());
    parser.after_help(help(first_steps.collect())).mut_subcommands(|command| {
        let examples = help(of(command.get_name()));
        command.after_help(examples)
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        for command in crate::Arguments::command().get_subcommands() {
            assert!(EXAMPLES.iter().any(|it| command_of(it) == command.get_name()), "{command}");
        }
        for example in EXAMPLES {
            let words: Vec<_> = example.split(' ').map(Into::into).collect();
            assert_eq!(crate::parse("waymesh", &words, None).err().map(|it| it.to_string()), None);
        }
    }
}
