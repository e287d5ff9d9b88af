//! `waymesh explain`.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use waymesh::explain::{Explainer, Setting};
use waymesh::import::{Level, read_level};
use waymesh::query::Filter;
use waymesh::{Axes, Coordinates, Scene, Store};
use waymesh_build::Sources;
use waymesh_store::is_baked_level;

use super::path::excluding;
use crate::baked::Folder;
use crate::console::{Console, Status};
use crate::explanation::ExplanationReport;
use crate::numbers::milliseconds;
use crate::points::{ends, point};
use crate::settings::{Settings, agent_type_in};

/// Say why there is no path between two points, and what would open one
#[derive(clap::Args)]
pub struct Explain {
    /// A level, as for bake; or a baked folder, for its level and settings
    level: PathBuf,
    /// The start, in the level's own axes
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    from: Coordinates,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    to: Coordinates,
    /// One of the scene's agent types [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Keep out of this area; repeat it for more
    #[arg(long, value_name = "AREA")]
    exclude: Vec<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct ExplainReport {
    #[serde(flatten)]
    report: ExplanationReport,
    bake_ms: f64,
    explain_ms: f64,
}

impl Explain {
    pub fn run(self, console: &Console) -> Result<Status> {
        let started = Instant::now();
        let (explainer, axes) = match self.explainer_of_navmesh()? {
            Some(found) => found,
            None => self.explainer_of_level(console)?,
        };
        let baking = started.elapsed();
        let [from, to] = ends([self.from, self.to], axes)?;
        let explanation = explainer.explain(from, to).with_context(|| self.name())?;
        let [bake_ms, explain_ms] = [baking, started.elapsed() - baking].map(milliseconds);

        let status = console.report(&ExplainReport {
            report: ExplanationReport::new(&explanation, axes),
            bake_ms,
            explain_ms,
        })?;
        if let Some(flags) = flags(explanation.settings()) {
            console.remark(format_args!("To open the way, bake with {flags}"));
        }
        Ok(status)
    }

    fn name(&self) -> String {
        self.level.display().to_string()
    }

    /// A folder answers for a larger agent as `path` does, if its baked agent has a way. Any other question needs the level.
    fn explainer_of_navmesh(&self) -> Result<Option<(Explainer, Axes)>> {
        let Some(size) = self.settings.only_size().filter(|_| is_baked_level(&self.level)) else {
            return Ok(None);
        };
        let has_level = Sources::of(&Store::open(&self.level)?)?.paths().next().is_some();
        if has_level && !size.is_given() {
            return Ok(None);
        }
        let navmesh = Folder { path: self.level.clone(), agent: self.agent.clone() }.load()?;
        if let Err(refusal) = size.query(&navmesh) {
            return if has_level { Ok(None) } else { Err(refusal) };
        }
        let filter = excluding(navmesh.filter().clone(), navmesh.areas(), &self.exclude)?;
        let [from, to] = ends([self.from, self.to], navmesh.axes())?;
        if navmesh.query().set_filter(&filter).can_reach(from, to) != Ok(true) {
            return Ok(None);
        }
        let mut explainer = Explainer::of_navmesh(&Scene::new(), &navmesh)?;
        explainer.set_size(size.radius, size.height)?;
        explainer.set_filter(filter);
        Ok(Some((explainer, navmesh.axes())))
    }

    fn explainer_of_level(&self, console: &Console) -> Result<(Explainer, Axes)> {
        let Level { scene, warnings, .. } = if is_baked_level(&self.level) {
            self.level_of_folder()
        } else {
            self.settings.read_level(&self.level)
        }?;
        warnings.iter().for_each(|warning| console.warn(warning));
        let filter = excluding(Filter::new(scene.areas()), scene.areas(), &self.exclude)?;
        let agent = agent_type_in(&scene, self.agent.as_deref()).with_context(|| self.name())?;
        let mut explainer = Explainer::new(&scene, agent).with_context(|| self.name())?;
        explainer.set_filter(filter);
        Ok((explainer, scene.axes()))
    }

    /// The level as it is now, with the settings that it was baked with where no flag is given.
    fn level_of_folder(&self) -> Result<Level> {
        let folder = &self.level;
        let store = Store::open(folder)?;
        let (index, sources) = (store.index(self.agent.as_deref())?, Sources::of(&store)?);
        let file = sources.paths().next();
        let file = file.with_context(|| {
            format!(
                "{} was not baked from a level file, so only what stops a larger agent can be measured on it",
                self.name()
            )
        })?;
        let mut overrides = self.settings.overrides();
        // The level is baked for just this height, so headroom for others is of no use.
        let mut baked = index.agent_type.clone();
        baked.max_height = 0.0;
        overrides.agent_type = overrides.agent_type.or((&baked).into());
        let mut level = read_level(file, &overrides)?;
        // Giving the axis would overrule a scene's own.
        if overrides.up.is_none() && level.scene.up_axis() != index.up {
            overrides.up = Some(index.up);
            level = read_level(file, &overrides)?;
        }
        Ok(level)
    }
}

/// `None` unless flags can give them all.
fn flags(settings: &[Setting]) -> Option<String> {
    let flags = settings.iter().map(|it| format!("--{} {}", it.name.replace('_', "-"), it.value));
    let has_flags = !settings.is_empty() && !settings.iter().any(Setting::is_for_links);
    has_flags.then(|| flags.collect::<Vec<_>>().join(" "))
}

impl fmt::Display for ExplainReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}
