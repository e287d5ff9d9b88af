//! `cargo xtask COMMAND …` is `waymesh COMMAND …`, optimised. It adds three things: `bake` and `view`
//! with no level take the sample, `sample` prints the sample level, and `compare` measures us beside
//! our peers.

mod compare;
mod courtyard;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const PROGRAM: &str = "cargo xtask";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    match arguments.first().map(|command| command.to_string_lossy()).as_deref() {
        Some("compare") => compare::run(checkout(), &arguments[1..]),
        Some("sample") => io::stdout()
            .write_all(courtyard::obj().as_bytes())
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
        _ => waymesh_cli::run(PROGRAM, arguments, Some(sample())).into(),
    }
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

fn sample() -> waymesh_cli::Sample {
    let level = checkout().join("assets").join("courtyard.obj");
    let nearby = env::current_dir().ok().and_then(|here| level.strip_prefix(here).ok().map(PathBuf::from));
    waymesh_cli::Sample { level: nearby.unwrap_or(level), from: courtyard::GATE, to: courtyard::LOOKOUT }
}
