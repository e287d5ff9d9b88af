//! What a check finds, as the command prints it.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use waymesh::explain::{Barrier, Explainer};
use waymesh::import::check::{Finding, Options, Report, check};
use waymesh::import::{Connection, Level, Overrides, read_level};
use waymesh::{Axes, Coordinates};

use crate::console::counted;

/// What `waymesh check` finds.
#[derive(Serialize)]
pub struct CheckReport {
    objects: usize,
    /// How many paths were sought.
    connections: usize,
    pub(crate) problems: Vec<FindingReport>,
    notes: Vec<FindingReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) repair: Option<RepairReport>,
}

#[derive(Serialize)]
pub(crate) struct RepairReport {
    pub file: String,
    pub mended: Vec<MendedBrush>,
    pub unmended: Vec<FindingReport>,
}

#[derive(Serialize)]
pub(crate) struct MendedBrush {
    pub object: String,
    pub line: Option<u32>,
    pub actions: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct FindingReport {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    file: String,
    object: String,
    line: Option<u32>,
    at: Coordinates,
    off_by: f32,
    message: String,
    advice: String,
    #[serde(skip)]
    summary: String,
}

impl From<Report> for CheckReport {
    fn from(Report { objects, problems, notes, .. }: Report) -> Self {
        Self { objects, connections: 0, problems: entries(problems), notes: entries(notes), repair: None }
    }
}

impl CheckReport {
    /// Checks a level file, and the connections of a scene.
    pub fn of_level(level: &Path, options: &Options) -> Result<Self> {
        let mut report = Self::from(check(level, options)?);
        report.check_connections(level).map(|()| report)
    }

    /// Adds a problem for each path that a scene requires and lacks.
    fn check_connections(&mut self, level: &Path) -> Result<()> {
        if !level.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            return Ok(());
        }
        let Level { scene, connections, .. } = read_level(level, &Overrides::default())?;
        for (name, agent) in scene.agent_types() {
            let own: Vec<_> =
                connections.iter().filter(|it| it.agent_type.as_ref().is_none_or(|it| it == name)).collect();
            if own.is_empty() {
                continue;
            }
            let explainer = Explainer::new(&scene, agent).with_context(|| level.display().to_string())?;
            for connection in own {
                let ways = [[connection.from, connection.to], [connection.to, connection.from]];
                for &ends in &ways[..1 + usize::from(connection.bidirectional)] {
                    let barriers = explainer.explain(ends[0], ends[1])?.barriers;
                    let [from, to] = ends.map(|end| scene.axes().to_level(end));
                    let lack = format!("{name:?} has no path from {from} to {to}");
                    self.problems.extend(
                        barriers.first().map(|it| Self::parted(level, connection, &lack, it, scene.axes())),
                    );
                    self.connections += 1;
                }
            }
        }
        Ok(())
    }

    fn parted(
        level: &Path,
        connection: &Connection,
        lack: &str,
        barrier: &Barrier,
        axes: Axes,
    ) -> FindingReport {
        let (file, kind) = (level.display().to_string(), "not-connected");
        let object = if connection.name.is_empty() { "connection".into() } else { connection.name.clone() };
        let message = format!("{lack}: {}: {}", barrier.reason, barrier.message);
        FindingReport {
            summary: format!("{file}:{}: {kind}: {}: {message}", connection.line, object.escape_debug()),
            kind,
            reason: Some(barrier.reason.name()),
            file,
            object,
            line: Some(connection.line),
            at: axes.to_level(barrier.at),
            off_by: barrier.measured.unwrap_or_default(),
            message,
            advice: barrier.advice.clone(),
        }
    }
}

pub(crate) fn entries(findings: Vec<Finding>) -> Vec<FindingReport> {
    let entry = |finding: Finding| FindingReport {
        summary: finding.to_string(),
        kind: finding.kind.name(),
        reason: None,
        file: finding.file.display().to_string(),
        object: finding.object,
        line: finding.line,
        at: finding.at.as_vec3().into(),
        off_by: finding.off_by as f32,
        message: finding.message,
        advice: finding.kind.advice().into(),
    };
    findings.into_iter().map(entry).collect()
}

impl fmt::Display for FindingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n    {}", self.summary, self.advice)
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problems.iter().try_for_each(|problem| write!(f, "{problem}"))?;
        write!(f, "{} in {}", counted(self.problems.len(), "problem"), counted(self.objects, "object"))?;
        match self.connections {
            0 => writeln!(f)?,
            count => writeln!(f, " and {}", counted(count, "connection"))?,
        }
        if !self.notes.is_empty() {
            let count = counted(self.notes.len(), "object");
            writeln!(f, "Off the grid, which is valid but fragile: {count}; list them with --grid 1")?;
        }
        let Some(RepairReport { file, mended, unmended }) = &self.repair else { return Ok(()) };
        writeln!(f, "\nWrote {file}, with {} mended", counted(mended.len(), "object"))?;
        mended.iter().try_for_each(|it| writeln!(f, "    {}: {}", it.object, it.actions.join("; ")))?;
        if !unmended.is_empty() {
            writeln!(f, "\nCould not mend {}:", counted(unmended.len(), "problem"))?;
        }
        unmended.iter().try_for_each(|problem| write!(f, "{problem}"))
    }
}
