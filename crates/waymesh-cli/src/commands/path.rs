//! `waymesh path`.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use waymesh::query::{Crossing, CrossingKind, Extents, Filter, NavMesh, Path, Quality, Query, QueryError};
use waymesh::{Areas, Coordinates, Vec3};

use crate::agent_size::AgentSize;
use crate::baked::Folder;
use crate::console::{Console, Status, counted, shell_word};
use crate::numbers::{milliseconds, rounded};
use crate::points::{ends, point, read_pairs};

/// Find paths between points
#[derive(clap::Args)]
pub struct FindPaths {
    #[command(flatten)]
    folder: Folder,
    /// The start, in the level's own axes: X,Y on a 2D level
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present = "pairs")]
    from: Option<Coordinates>,
    /// The goal
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Option<Coordinates>,
    /// A file with a start and a goal on each line: six numbers, or four on a 2D level
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    size: AgentSize,
    /// How hard to try for the shortest path
    #[arg(long, value_enum, default_value_t = QualityFlag::Shortest)]
    quality: QualityFlag,
    /// Keep out of this area; repeat it for more
    #[arg(long, value_name = "AREA")]
    exclude: Vec<String>,
    /// Use only polygons and links that have one of these Detour flags
    #[arg(long, value_name = "MASK", value_parser = flag_mask, default_value = "0xffff")]
    include_flags: u16,
    /// Keep off polygons and links that have any of these Detour flags
    #[arg(long, value_name = "MASK", value_parser = flag_mask, default_value = "0")]
    exclude_flags: u16,
    /// How far from a point to look for ground [default: four radii across, one agent height up or down]
    #[arg(long, value_name = "ACROSS,UP", value_parser = extents, allow_hyphen_values = true)]
    snap: Option<Extents>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum QualityFlag {
    /// At most 10% dearer, and quicker over very long ways or with --exclude or flags
    Fast,
    /// The shortest
    Shortest,
}

fn extents(text: &str) -> Result<Extents, &'static str> {
    let distance = |word: &str| word.trim().parse().ok().filter(|&distance: &f32| distance >= 0.0);
    let both = text.split_once(',').and_then(|(across, up)| distance(across).zip(distance(up)));
    both.map(|(across, up)| Extents { across, up }).ok_or("give two distances of 0 or more, such as 2,1.5")
}

fn flag_mask(text: &str) -> Result<u16, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let mask = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u16::from_str_radix(digits, 16));
    mask.map_err(|_| "give a number from 0 to 65535, or from 0x0 to 0xffff")
}

#[derive(Serialize)]
struct PathsReport {
    load_ms: f64,
    paths: Vec<PathReport>,
    /// The ends of links that find no ground.
    loose_ends: Vec<Coordinates>,
}

#[derive(Default, Serialize)]
struct PathReport {
    status: &'static str,
    points: Vec<Coordinates>,
    length: f32,
    cost: f32,
    micros: f64,
    crossings: Vec<LinkLeg>,
    /// Why the path is not complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// A leg of a path that is not walked.
#[derive(Serialize)]
struct LinkLeg {
    kind: &'static str,
    /// The place among the points of the one at which it starts.
    point: usize,
    area: String,
    cost: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    surface: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop: Option<usize>,
}

impl LinkLeg {
    fn new(navmesh: &NavMesh, crossing: &Crossing) -> Self {
        let (user_id, surface, stop) = match crossing.kind {
            CrossingKind::Link { user_id, .. } => (Some(user_id), None, None),
            CrossingKind::Dock { surface } => (None, Some(surface), None),
            CrossingKind::Board { surface, stop } | CrossingKind::Leave { surface, stop } => {
                (None, Some(surface), Some(stop))
            }
            _ => (None, None, None),
        };
        let surface = surface.and_then(|id| navmesh.surface(id)).map(|surface| surface.name().into());
        let area = navmesh.areas().name(crossing.area).unwrap_or_default().into();
        Self {
            kind: crossing.kind.name(),
            point: crossing.corner,
            area,
            cost: crossing.cost,
            user_id,
            surface,
            stop,
        }
    }
}

impl FindPaths {
    pub fn run(self, console: &Console) -> Result<Status> {
        let started = Instant::now();
        let navmesh = self.folder.load()?;
        let load_ms = milliseconds(started.elapsed());
        let axes = navmesh.axes();
        let pairs = match &self.pairs {
            Some(file) => read_pairs(file, axes, console)?,
            None => Vec::from_iter(self.from.zip(self.to).map(|given| ends(given.into(), axes)).transpose()?),
        };
        let filter = excluding(navmesh.filter().clone(), navmesh.areas(), &self.exclude)?;
        let filter = filter.with_include_flags(self.include_flags).with_exclude_flags(self.exclude_flags);
        let (mut query, mut path) = (self.size.query(&navmesh)?, Path::default());
        let extents = self.snap.unwrap_or(query.extents());
        query.set_filter(&filter).set_extents(extents).set_quality(match self.quality {
            QualityFlag::Fast => Quality::Fast,
            QualityFlag::Shortest => Quality::Shortest,
        });
        let paths = pairs.iter().map(|&ends| answer(&mut query, ends, &mut path));
        let paths: Vec<_> = paths.collect::<Result<_>>()?;
        let failed = paths.iter().position(|path| path.reason.is_some());
        let status =
            console.report(&PathsReport { load_ms, paths, loose_ends: loose_ends(&navmesh, console) })?;
        failed
            .into_iter()
            .for_each(|pair| self.hint_at_explain(pairs[pair].map(|end| axes.to_level(end)), console));
        Ok(status)
    }

    /// An imported navmesh has no level to measure.
    fn hint_at_explain(&self, [from, to]: [Coordinates; 2], console: &Console) {
        if self.folder.sources().paths().next().is_some() {
            let folder = shell_word(&self.folder.path);
            let names = self
                .exclude
                .iter()
                .map(|it| ("exclude", it))
                .chain(self.folder.agent.iter().map(|it| ("agent", it)));
            let flags: String =
                names.map(|(flag, name)| format!(" --{flag} {}", shell_word(name.as_ref()))).collect();
            console.hint(
                "Learn why:",
                format_args!("explain {folder} --from {from} --to {to}{flags}{}", self.size.flags()),
            );
        }
    }
}

/// Applies `--exclude`.
pub fn excluding(filter: Filter, areas: &Areas, names: &[String]) -> Result<Filter> {
    names.iter().try_fold(filter, |filter, name| {
        let area = areas.find(name).with_context(|| {
            let known: Vec<_> = areas.iter().map(|(_, name, _)| name).collect();
            format!("--exclude: the navmesh has no area {name:?}; it has {}", known.join(", "))
        })?;
        Ok(filter.without(area))
    })
}

/// Gives them all, and warns of the first few.
fn loose_ends(navmesh: &NavMesh, console: &Console) -> Vec<Coordinates> {
    const MOST_NAMED: usize = 5;
    let ends: Vec<_> = navmesh.loose_ends().map(|end| navmesh.axes().to_level(end.position)).collect();
    if !ends.is_empty() {
        let mut named: Vec<_> = ends.iter().take(MOST_NAMED).map(ToString::to_string).collect();
        named.extend((ends.len() > MOST_NAMED).then(|| "others".into()));
        console.warn(format_args!(
            "no ground is near {} (at {}), and paths do not take such links; move each end onto the navmesh",
            counted(ends.len(), "link end"),
            named.join(" and ")
        ));
    }
    ends
}

/// The answer is in the level's own axes.
fn answer(query: &mut Query, [start, goal]: [Vec3; 2], path: &mut Path) -> Result<PathReport> {
    let axes = query.navmesh().axes();
    let started = Instant::now();
    let outcome = query.path_into(start, goal, path);
    let micros = started.elapsed().as_nanos() as f64 / 1e3;
    if let Err(QueryError::OffMesh { point }) = outcome {
        let reason = Some(no_ground(query, point));
        return Ok(PathReport { status: "off-mesh", micros, reason, ..PathReport::default() });
    }
    outcome?;
    Ok(PathReport {
        status: if path.is_complete() { "complete" } else { "partial" },
        points: path.corners().iter().map(|&corner| axes.to_level(corner)).collect(),
        length: path.length(),
        cost: path.cost(),
        micros,
        crossings: path.crossings().iter().map(|crossing| LinkLeg::new(query.navmesh(), crossing)).collect(),
        reason: (!path.is_complete()).then(|| UNREACHABLE.into()),
    })
}

pub const UNREACHABLE: &str = "the goal cannot be reached, so the path ends as near to it as it can";

/// Says why `point`, which is Y-up, is off the mesh.
pub fn no_ground(query: &Query, point: Vec3) -> String {
    let (Extents { across, up }, axes) = (query.extents(), query.navmesh().axes());
    let upright = if axes.is_2d { String::new() } else { format!(" across and {up} up or down") };
    format!("there is no ground within {across}{upright} of {}", axes.to_level(point))
}

impl fmt::Display for PathsReport {
    /// One path comes with its corners; of several, each gets a line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.paths[..] {
            writeln!(f, "{only}")?;
            return only.points.iter().enumerate().try_for_each(|(number, &point)| {
                writeln!(f, "  {point}")?;
                let mut hops = only.crossings.iter().filter(|hop| hop.point == number);
                hops.try_for_each(|hop| writeln!(f, "    {hop}"))
            });
        }
        (1..).zip(&self.paths).try_for_each(|(number, path)| writeln!(f, "{number:>4}  {path}"))
    }
}

impl fmt::Display for PathReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.status)?;
        if !self.points.is_empty() {
            let [length, cost, micros] = [self.length.into(), self.cost.into(), self.micros].map(rounded);
            write!(
                f,
                ": length {length}, cost {cost}, {}, {micros} µs",
                counted(self.points.len(), "point")
            )?;
        }
        if !self.crossings.is_empty() {
            write!(f, "; {}", counted(self.crossings.len(), "crossing"))?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, "; {reason}"))
    }
}

impl fmt::Display for LinkLeg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.surface, self.stop) {
            (Some(surface), Some(stop)) => write!(f, "{} {surface:?} at stop {stop}", self.kind),
            (Some(surface), None) => write!(f, "step across the edge of {surface:?}"),
            _ => write!(f, "take link {} ({})", self.user_id.unwrap_or_default(), self.area),
        }?;
        write!(f, ", cost {}", rounded(self.cost.into()))
    }
}
