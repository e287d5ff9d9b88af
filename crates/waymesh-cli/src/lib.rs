//! The `waymesh` command line, as a library so that `cargo xtask` and the Python package run the same code.

mod agent_size;
mod baked;
mod check_report;
mod commands;
mod console;
mod examples;
mod explanation;
mod export;
mod numbers;
mod output_file;
mod points;
mod setting_changes;
mod settings;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser};

pub use crate::check_report::CheckReport;
use crate::commands::Command;
use crate::console::Console;
pub use crate::explanation::ExplanationReport;
pub use crate::export::picture;

/// Bakes levels into navmeshes, finds paths on them, and draws them.
#[derive(Parser)]
#[command(name = "waymesh", version, no_binary_name = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output, and nothing else
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

/// A level for `bake` and `view` to take when they are given none, and two points on it that a path joins.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the type's description covers the fields")]
pub struct Sample {
    pub level: PathBuf,
    pub from: [f32; 3],
    pub to: [f32; 3],
}

/// Runs the command in `arguments`, and gives its exit status. `program` is what the user types before them, for help and hints.
pub fn run(
    program: &'static str,
    arguments: impl IntoIterator<Item = OsString>,
    sample: Option<Sample>,
) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let status = match parse(program, &arguments, sample.as_ref()) {
        Ok(Arguments { command, json }) => {
            let console = Console::new(program, json, sample);
            command.run(&console).unwrap_or_else(|error| console.fail(&error))
        }
        Err(usage) => {
            Console::new(program, arguments.iter().any(|word| word == "--json"), None).usage(&usage)
        }
    };
    status as u8
}

fn parse(
    program: &'static str,
    arguments: &[OsString],
    sample: Option<&Sample>,
) -> Result<Arguments, clap::Error> {
    let mut parser = examples::add_to(Arguments::command(), program)
        .bin_name(program)
        .mut_subcommands(|command| command.mut_args(accept_negative_numbers));
    if let Some(sample) = sample {
        let optional =
            |level: clap::Arg| level.required(false).default_value(sample.level.clone().into_os_string());
        for name in ["bake", "view"] {
            parser = parser.mut_subcommand(name, |command| command.mut_arg("level", optional));
        }
    }
    Arguments::from_arg_matches(&parser.try_get_matches_from(arguments)?)
}

fn accept_negative_numbers(argument: clap::Arg) -> clap::Arg {
    let takes_values = argument.get_action().takes_values();
    argument.allow_negative_numbers(takes_values)
}
