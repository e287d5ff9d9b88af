//! Builds and runs the package in `compare/`, which is outside the workspace.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

pub fn run(checkout: &Path, arguments: &[OsString]) -> ExitCode {
    let cargo = |command| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([command, "--release", "--locked", "--manifest-path"]);
        cargo.arg(checkout.join("compare").join("Cargo.toml"));
        // Recast 1.6 from source, for this processor, since we too choose our vector instructions.
        cargo.env("RECAST_VENDOR", "true").env("CXXFLAGS", "-O3 -march=native");
        cargo
    };
    if !cargo("build").status().is_ok_and(|status| status.success()) {
        eprintln!("The comparison needs a C++ compiler, CMake and libclang.");
        eprintln!("On Debian: apt-get install g++ cmake libclang-dev");
        return ExitCode::from(2);
    }
    let is_done = cargo("run").args(["--quiet", "--"]).args(arguments).status().is_ok_and(|it| it.success());
    if is_done { ExitCode::SUCCESS } else { ExitCode::from(2) }
}
