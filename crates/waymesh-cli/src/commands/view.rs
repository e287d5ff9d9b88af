//! `waymesh view`.

use std::fmt;
use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use waymesh::import::Overrides;

use crate::console::{Console, Status};
use crate::settings::Settings;
use crate::view::{self, Session, Source, Subject};

/// See a level and its navmesh in a browser, and try paths, obstacles, crowds and settings on it
#[derive(clap::Args)]
pub struct View {
    /// A level or scene file, or a folder that `bake` or `import` wrote
    #[arg(value_name = "LEVEL|DIR")]
    level: PathBuf,
    /// The agent type to show first
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Keep the ground that no spawn or seed point reaches
    #[arg(long)]
    keep_unreachable: bool,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address; by default a terminal opens it in the browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Serving {
    url: String,
}

impl View {
    pub fn run(self, console: &Console) -> Result<Status> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port.unwrap_or(0)))
            .context("cannot listen on that port; choose another with --port")?;
        let scratch = tempfile::Builder::new().prefix("waymesh-view-").tempdir()?;
        let leftovers = scratch.path().to_owned();
        ctrlc::set_handler(move || {
            _ = std::fs::remove_dir_all(&leftovers);
            std::process::exit(Status::Done as i32)
        })?;
        let subject = self.subject(scratch.path().into())?;
        subject.warnings.iter().for_each(|warning| console.warn(warning));
        let session = Session::new(subject)?;
        let url = format!("http://{}/", listener.local_addr()?);
        console.report(&Serving { url: url.clone() })?;
        if !self.no_open && io::stdout().is_terminal() {
            open::that_detached(url)
                .unwrap_or_else(|cause| console.warn(format!("cannot open a browser: {cause}")));
        }
        view::serve(&listener, session)?;
        Ok(Status::Done)
    }

    fn subject(&self, scratch: PathBuf) -> Result<Subject> {
        let (overrides, agent) = (self.settings.overrides(), self.agent.clone());
        let source = Source {
            path: self.level.clone(),
            overrides,
            agent,
            keeps_unreachable: self.keep_unreachable,
            scratch,
        };
        if !self.level.is_dir() {
            return Subject::of_level(source, self.settings.read_level(&self.level)?);
        }
        let advice = "a baked folder keeps its settings; view the level itself to change them";
        ensure!(
            source.overrides == Overrides::default() && !self.keep_unreachable,
            "{}: {advice}",
            self.level.display()
        );
        Subject::open(source)
    }
}

impl fmt::Display for Serving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The viewer is at {}\nPress Ctrl+C to stop it", self.url)
    }
}
