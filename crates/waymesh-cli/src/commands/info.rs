//! `waymesh info`.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use indicatif::DecimalBytes;
use serde::Serialize;
use waymesh::query::{NavMesh, Polygon};
use waymesh::{Coordinates, Index, Store, Vec3};
use waymesh_build::Sources;
use waymesh_build::validate::{self, Fault};

use crate::baked::{Folder, is_baked, loaded_bytes, loaded_tiles};
use crate::console::{Console, Status, counted};
use crate::numbers::rounded;
use crate::settings::BakedSettings;

/// Show a navmesh's settings, counts, islands and walkable area
#[derive(clap::Args)]
pub struct Info {
    #[command(flatten)]
    folder: Folder,
    /// Also check that the polygons and tiles fit together; the exit status is 1 if they do not
    #[arg(long)]
    validate: bool,
}

#[derive(Serialize)]
struct InfoReport {
    /// The agent type that the rest is about, and all that the folder has.
    agent: String,
    agent_types: Vec<String>,
    settings: BakedSettings,
    dimensions: usize,
    tiles: usize,
    polygons: usize,
    bytes: u64,
    islands: usize,
    /// In plan view.
    walkable_area: f64,
    /// The lowest and the highest corner, in the level's axes.
    bounds: Option<[Coordinates; 2]>,
    areas: Vec<AreaReport>,
    layers: Vec<String>,
    links: usize,
    generated_links: usize,
    loose_link_ends: usize,
    gates: usize,
    placements: usize,
    /// Whether the level has changed since the bake, and in which files.
    stale: bool,
    changed_files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    faults: Option<Vec<String>>,
}

#[derive(Serialize)]
struct AreaReport {
    name: String,
    cost: f32,
    walkable_area: f64,
}

impl Info {
    pub fn run(self, console: &Console) -> Result<Status> {
        let (store, agent) = (self.folder.open()?, self.folder.agent.as_deref());
        let (index, indexes, navmesh) =
            (store.index(agent)?, store.indexes(), NavMesh::from_store(&store, agent)?);
        let (areas, changed) = (areas(&navmesh), Sources::of(&store)?.changed());
        let faults = self.validate.then(|| faults(&store, index)).transpose()?;
        if let Some((file, _)) = store.world_file()? {
            file.keys().try_for_each(|key| file.share(key, |_| Ok(())).map(drop))?;
        }
        let tables_bytes = indexes
            .iter()
            .map(|index| store.tables(index, |it| Ok(it.len() as u64)).map(|it| it.unwrap_or(0)));
        let sound = faults.as_ref().is_none_or(Vec::is_empty);
        console.report(&InfoReport {
            agent: index.agent_type_name.clone(),
            agent_types: indexes.iter().map(|index| index.agent_type_name.clone()).collect(),
            dimensions: index.axes().dimensions(),
            settings: BakedSettings::of(index),
            tiles: loaded_tiles(index).count(),
            polygons: navmesh.polygons().count(),
            bytes: loaded_bytes(indexes) + tables_bytes.sum::<Result<u64, _>>()?,
            islands: navmesh.island_count(),
            walkable_area: areas.iter().fold(0.0, |sum, area| sum + area.walkable_area),
            bounds: bounds(&navmesh),
            areas,
            layers: index.layers.iter().map(|(_, name)| name.into()).collect(),
            links: index.links.len(),
            generated_links: index.generated_links.len(),
            loose_link_ends: navmesh.loose_ends().count(),
            gates: index.gates.len(),
            placements: index.placements.len(),
            stale: !changed.is_empty(),
            changed_files: changed.iter().map(|file| file.display().to_string()).collect(),
            faults,
        })?;
        console.hint_at_picture(&self.folder.path);
        Ok(if sound { Status::Done } else { Status::FoundProblems })
    }
}

fn faults(store: &Store, index: &Index) -> Result<Vec<String>> {
    let check = if is_baked(index) { validate::baked } else { validate::imported };
    let describe =
        |fault: Fault| Fault { at: index.up.to_level(fault.at.as_vec3()).as_dvec3(), ..fault }.to_string();
    let mut faults = Vec::new();
    for surface in index.surfaces() {
        faults.extend(
            check(&store.files().shown_tiles(index, index.tiles_of(surface))?, &index.agent_type)
                .into_iter()
                .map(describe),
        );
    }
    Ok(faults)
}

/// The areas that have ground.
fn areas(navmesh: &NavMesh) -> Vec<AreaReport> {
    let (areas, mut sizes) = (navmesh.areas(), BTreeMap::new());
    for polygon in navmesh.polygons() {
        *sizes.entry(polygon.area()).or_default() += f64::from(polygon.size());
    }
    let facts =
        |(area, walkable_area)| AreaReport { name: areas.label(area), cost: areas.cost(area), walkable_area };
    sizes.into_iter().map(facts).collect()
}

fn bounds(navmesh: &NavMesh) -> Option<[Coordinates; 2]> {
    let (axes, points) = (navmesh.axes(), navmesh.polygons().flat_map(Polygon::triangles).flatten());
    let widen = |[low, high]: [Vec3; 2], [point, _]: [Vec3; 2]| [low.min(point), high.max(point)];
    let own = points.map(|point| [axes.up.to_level(point); 2]).reduce(widen)?;
    Some(own.map(|corner| axes.to_level(axes.up.to_y_up(corner))))
}

impl fmt::Display for BakedSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { radius, height, max_climb, max_slope, cell_size, cell_height, tile_size, .. } = self;
        let Self { partition, max_gap, min_island_area, fill_solids, up, .. } = self;
        if self.dimensions == 2 {
            writeln!(
                f,
                "Agent     radius {radius}\nGrid      cells {cell_size} wide, tiles of {tile_size}, 2D"
            )?;
            return write!(f, "Rules     {partition}, gaps to {max_gap}, islands from {min_island_area}");
        }
        let solids = if *fill_solids { "filled" } else { "hollow" };
        let taller =
            if self.max_height > *height { format!(" to {}", self.max_height) } else { String::new() };
        writeln!(
            f,
            "Agent     radius {radius}, height {height}{taller}, climb {max_climb}, slope {max_slope}°"
        )?;
        writeln!(
            f,
            "Grid      cells {cell_size} wide and {cell_height} high, tiles of {tile_size}, {up} up"
        )?;
        write!(f, "Rules     {partition}, gaps to {max_gap}, islands from {min_island_area}, solids {solids}")
    }
}

impl InfoReport {
    /// A plain level has none of these lines.
    fn write_parts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.layers.len() > 1 {
            writeln!(f, "Layers    {:?}", self.layers)?;
        }
        let parts = [
            (self.gates, "gate"),
            (self.placements, "moving surface"),
            (self.links, "link"),
            (self.generated_links, "generated link"),
            (self.loose_link_ends, "loose link end"),
        ];
        let parts: Vec<_> =
            parts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count, noun)).collect();
        if parts.is_empty() { Ok(()) } else { writeln!(f, "Parts     {}", parts.join(", ")) }
    }
}

impl fmt::Display for InfoReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.agent_types.len() > 1 {
            writeln!(f, "Type      {:?}, of {:?}; --agent picks another", self.agent, self.agent_types)?;
        }
        writeln!(f, "{}", self.settings)?;
        writeln!(f, "Tiles     {} ({})", self.tiles, DecimalBytes(self.bytes))?;
        writeln!(f, "Polygons  {}", self.polygons)?;
        writeln!(f, "Islands   {}", self.islands)?;
        if let Some(bounds) = self.bounds {
            let [low, high] = bounds.map(|corner| {
                Vec::from_iter(corner.iter().map(|&it| rounded(it.into()).to_string())).join(",")
            });
            writeln!(f, "Bounds    {low} to {high}")?;
        }
        writeln!(f, "Walkable  {} square units", rounded(self.walkable_area))?;
        for AreaReport { name, cost, walkable_area } in &self.areas {
            writeln!(f, "          {} of {name:?}, at cost {cost}", rounded(*walkable_area))?;
        }
        self.write_parts(f)?;
        for file in &self.changed_files {
            writeln!(f, "Stale     the bake is older than {file}; bake again")?;
        }
        let Some(faults) = &self.faults else { return Ok(()) };
        writeln!(f, "Faults    {}", faults.len())?;
        faults.iter().try_for_each(|fault| writeln!(f, "          {fault}"))
    }
}
