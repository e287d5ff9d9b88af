//! The TOML scene file, as `docs/scene-file.md` describes it.

mod keys;
mod meshes;
mod solids;
mod values;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use waymesh_core::{AgentType, Area, Layer, Link, LinkSettings, SceneError, UpAxis};

use crate::error::quoted;
use crate::{AgentSettings, ImportError, Level, Overrides, Problem, read_text};
use keys::{AreaKeys, Document, GeneratedLinkKeys, LinkKeys, Name};

/// Parsing takes many times a file's size in memory. This is room for some 200,000 obstacles.
const MAX_BYTES: u64 = 16 << 20;

type Result<T> = std::result::Result<T, ImportError>;

pub(crate) fn is_named_as_one(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub(crate) fn read(file: &Path, overrides: &Overrides) -> Result<Level> {
    let mut reader = Reader { file, text: String::new(), up: None, level: Level::default() };
    if file.metadata().is_ok_and(|found| found.len() > MAX_BYTES) {
        return Err(reader.error(0..0, format!("a scene file may be {} MiB at most", MAX_BYTES >> 20)));
    }
    reader.text = read_text(file)?;
    reader.level.files.push(file.into());
    let parsed = toml::from_str::<Document>(&reader.text);
    let document = parsed.map_err(|error| reader.error(error.span().unwrap_or_default(), error.message()))?;
    reader.up = overrides.up.or(document.up.map(|axis| axis.0));
    reader.add_all(&document, overrides.agent)?;
    Ok(reader.level)
}

struct Reader<'a> {
    file: &'a Path,
    text: String,
    /// As the user gave it.
    up: Option<UpAxis>,
    level: Level,
}

impl Reader<'_> {
    fn add_all(&mut self, document: &Document, overrides: AgentSettings) -> Result<()> {
        let up = self.up();
        self.level.scene.set_up_axis(up);
        self.set_agents(&document.agents, overrides)?;
        in_file_order(&document.areas).try_for_each(|(name, keys)| self.add_area(name, keys))?;
        self.add_meshes(&document.meshes, &document.placements)?;
        document.placements.iter().try_for_each(|keys| self.add_placement(keys))?;
        document.obstacles.iter().try_for_each(|keys| self.add_obstacle(keys))?;
        document.volumes.iter().try_for_each(|keys| self.add_volume(keys))?;
        document.gates.iter().try_for_each(|keys| self.add_gate(keys))?;
        document.links.iter().try_for_each(|keys| self.add_link(keys))?;
        document.generated_links.iter().try_for_each(|keys| self.set_link_settings(keys))?;
        let seeded = document.seeds.iter().try_for_each(|seed| self.level.scene.add_seed(seed.y_up(up)));
        self.at(0..0, seeded)
    }

    fn set_agents(&mut self, tables: &BTreeMap<Name, AgentSettings>, overrides: AgentSettings) -> Result<()> {
        let mut agents = Vec::new();
        for (name, settings) in in_file_order(tables) {
            // The overrides are to blame only if the table is sound without them.
            let agent = overrides.or(*settings).resolve().map_err(|error| match settings.resolve() {
                Ok(_) => error.into(),
                Err(own) => self.error(name.span(), format!("agent type {}: {own}", quoted(name.get_ref()))),
            })?;
            agents.push((name.get_ref().as_str(), agent));
        }
        if agents.is_empty() {
            agents.push((AgentType::DEFAULT_NAME, overrides.resolve()?));
        }
        let set = self.level.scene.set_agents(agents);
        self.at(tables.keys().next().map_or(0..0, Spanned::span), set)
    }

    fn add_area(&mut self, name: &Name, keys: &AreaKeys) -> Result<()> {
        let defined = self.level.scene.areas_mut().define(name.get_ref(), keys.cost.unwrap_or(1.0));
        defined.map(drop).map_err(|error| self.error(name.span(), error))
    }

    fn add_link(&mut self, table: &Spanned<LinkKeys>) -> Result<()> {
        let keys = table.get_ref();
        let mut link = Link::new(keys.start.y_up(self.up()), keys.end.y_up(self.up()));
        (link.width, link.cost, link.user_id) = (keys.width, keys.cost, keys.id);
        link.bidirectional = keys.bidirectional.unwrap_or(link.bidirectional);
        link.area = self.area(&keys.area)?.unwrap_or(link.area);
        (link.start_layer, link.end_layer) = (self.layer(&keys.start_layer)?, self.layer(&keys.end_layer)?);
        // The scene's own message would give the link's ends in other axes than the file's.
        let added = self.level.scene.add_link(link);
        added.map_err(|error| self.error(table.span(), format!("link: {}", error.fault())))
    }

    fn set_link_settings(&mut self, table: &Spanned<GeneratedLinkKeys>) -> Result<()> {
        let (keys, mut settings) = (table.get_ref(), LinkSettings::default());
        settings.max_drop = keys.max_drop;
        settings.max_jump_up = keys.max_jump_up;
        settings.max_jump_distance = keys.max_jump_distance;
        let set = self.level.scene.set_link_settings(settings);
        self.at(table.span(), set)
    }

    fn up(&self) -> UpAxis {
        self.up.unwrap_or_default()
    }

    fn area(&self, name: &Option<Name>) -> Result<Option<Area>> {
        let areas = self.level.scene.areas();
        let unknown = |name| self.unknown("area", name, areas.iter().map(|it| it.1), "add it under [areas]");
        name.as_ref().map(|name| areas.find(name.get_ref()).ok_or_else(|| unknown(name))).transpose()
    }

    fn layer(&self, name: &Option<Name>) -> Result<Option<Layer>> {
        let layers = self.level.scene.layers();
        let unknown = |name| self.unknown("layer", name, layers.iter().map(|it| it.1), "put a mesh on it");
        name.as_ref().map(|name| layers.find(name.get_ref()).ok_or_else(|| unknown(name))).transpose()
    }

    fn unknown<'n>(
        &self,
        kind: &str,
        name: &Name,
        known: impl Iterator<Item = &'n str>,
        remedy: &str,
    ) -> ImportError {
        let known = known.take(Area::COUNT).map(quoted).collect::<Vec<_>>().join(", ");
        let others = if known.is_empty() { known } else { format!(", or use one of {known}") };
        self.error(name.span(), format!("there is no {kind} {}; {remedy}{others}", quoted(name.get_ref())))
    }

    /// Gives a scene's refusal its place in the file.
    fn at<T>(&self, span: Range<usize>, outcome: std::result::Result<T, SceneError>) -> Result<T> {
        outcome.map_err(|error| self.error(span, error))
    }

    fn error(&self, span: Range<usize>, message: impl Display) -> ImportError {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() as u32;
        let message = message.to_string().replace(char::is_control, " ");
        ImportError::Malformed { file: self.file.into(), problem: Problem::new(line, message) }
    }
}

fn in_file_order<T>(tables: &BTreeMap<Name, T>) -> impl Iterator<Item = (&Name, &T)> {
    let mut tables: Vec<_> = tables.iter().collect();
    tables.sort_by_key(|table| table.0.span().start);
    tables.into_iter()
}
