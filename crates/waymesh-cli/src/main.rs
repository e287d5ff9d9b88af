//! The `waymesh` command.

fn main() -> std::process::ExitCode {
    waymesh_cli::run("waymesh", std::env::args_os().skip(1), None).into()
}
