//! `waymesh completions`.

use std::fmt;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde::Serialize;

use crate::Arguments;
use crate::console::{Console, Status};

/// Print a script that lets a shell complete commands and flags
#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

#[derive(Serialize)]
struct Script {
    script: String,
}

impl Completions {
    pub fn run(self, console: &Console) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "waymesh", &mut script);
        console.report(&Script { script: String::from_utf8(script)? })
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.script.trim_end())
    }
}
