//! The TOML scene file, as `docs/scene-file.md` describes it.

mod keys;
mod meshes;
mod parts;
mod solids;
#[cfg(feature = "image")]
mod terrains;
mod values;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use waymesh_core::{AgentType, Area, Axes, Layer, Link, Pose, SceneError, UpAxis, Vec3};

use crate::error::quoted;
use crate::meaning::{Rule, RuleKeys, is_built_in_area};
use crate::{AgentTypeOverrides, Connection, ImportError, Level, Overrides, Problem, read_text};
use keys::{AreaKeys, ConnectionKeys, GeneratedLinkKeys, LinkKeys, MeshKeys, SceneKeys, SpannedText};

/// Parsing takes many times a file's size in memory. This is room for some 200,000 obstacles.
const MAX_BYTES: u64 = 16 << 20;

type Result<T> = std::result::Result<T, ImportError>;

pub(crate) fn is_named_as_one(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub(crate) fn read(file: &Path, overrides: &Overrides) -> Result<Level> {
    let (mut reader, document) = SceneReader::open(file, overrides.up)?;
    reader.add_all(&document, overrides)?;
    Ok(reader.level)
}

/// A level file that a scene names, and how the scene shows it.
pub(crate) struct MeshFile {
    pub path: PathBuf,
    /// As the user gave it.
    pub up: Option<UpAxis>,
    pub scale: Vec3,
    pub pose: Pose,
}

/// `axes` are those that the scene turns out to have.
pub(crate) fn level_files(file: &Path, axes: Axes) -> Result<Vec<MeshFile>> {
    let (mut reader, document) = SceneReader::open(file, None)?;
    reader.level.scene.set_axes(axes);
    let entry = |keys: &MeshKeys| {
        let (scale, pose) = (reader.scale(&keys.scale)?, reader.first_pose_of(keys, &document.placements)?);
        Ok(MeshFile { path: reader.path_of(keys), up: reader.up_of(keys), scale, pose })
    };
    document.meshes.iter().map(|table| entry(table.get_ref())).collect()
}

struct SceneReader<'a> {
    file: &'a Path,
    text: String,
    /// As the user gave it.
    given_up: Option<UpAxis>,
    rules: Vec<Rule>,
    level: Level,
}

impl<'a> SceneReader<'a> {
    fn open(file: &'a Path, up: Option<UpAxis>) -> Result<(Self, SceneKeys)> {
        let mut reader =
            Self { file, text: String::new(), given_up: up, rules: Vec::new(), level: Level::default() };
        if file.metadata().is_ok_and(|found| found.len() > MAX_BYTES) {
            return Err(reader.error(0..0, format!("a scene file may be {} MiB at most", MAX_BYTES >> 20)));
        }
        reader.text = read_text(file)?;
        reader.level.files.push(file.into());
        let parsed = toml::from_str::<SceneKeys>(&reader.text);
        let document =
            parsed.map_err(|error| reader.error(error.span().unwrap_or_default(), error.message()))?;
        reader.given_up = up.or(document.up.map(|axis| axis.0));
        let has_brushes = document.meshes.iter().any(|table| meshes::has_brushes(table.get_ref()));
        reader.level.scene.set_up_axis(reader.given_up.unwrap_or(if has_brushes {
            UpAxis::Z
        } else {
            UpAxis::Y
        }));
        Ok((reader, document))
    }

    fn add_all(&mut self, document: &SceneKeys, overrides: &Overrides) -> Result<()> {
        in_file_order(&document.areas).try_for_each(|(name, keys)| self.add_area(name, keys))?;
        self.rules = document.rules.iter().map(|table| self.rule(table)).collect::<Result<_>>()?;
        self.add_meshes(&document.meshes, &document.placements)?;
        document.terrains.iter().try_for_each(|keys| self.add_terrain(keys))?;
        self.warn_of_idle_rules(&document.rules);
        self.set_agent_types(&document.agents, overrides)?;
        document.placements.iter().try_for_each(|keys| self.add_placement(keys))?;
        document.obstacles.iter().try_for_each(|keys| self.add_obstacle(keys))?;
        document.volumes.iter().try_for_each(|keys| self.add_volume(keys))?;
        document.gates.iter().try_for_each(|keys| self.add_gate(keys))?;
        document.links.iter().try_for_each(|keys| self.add_link(keys))?;
        document.generated_links.iter().try_for_each(|keys| self.set_link_settings(keys))?;
        self.level.connections = self.connections(&document.connections)?;
        document.seeds.iter().try_for_each(|seed| {
            let point = self.point(seed)?;
            let added = self.level.scene.add_seed(point);
            self.at(seed.span(), added)
        })
    }

    #[cfg(not(feature = "image"))]
    fn add_terrain(&self, _: &serde::de::IgnoredAny) -> Result<()> {
        Err(crate::file::Format::Image.lacking(self.file))
    }

    fn set_agent_types(
        &mut self,
        tables: &BTreeMap<SpannedText, AgentTypeOverrides>,
        overrides: &Overrides,
    ) -> Result<()> {
        let mut agents = Vec::new();
        let resolve = |given| self.level.agent_type(given);
        for (name, settings) in in_file_order(tables) {
            // The overrides are to blame only if the table is sound without them.
            let given = overrides.for_agent(name.get_ref()).or(*settings);
            let agent = resolve(given).map_err(|error| match resolve(*settings) {
                Ok(_) => error.into(),
                Err(own) => self.error(name.span(), format!("agent type {}: {own}", quoted(name.get_ref()))),
            })?;
            agents.push((name.get_ref().as_str(), agent));
        }
        if agents.is_empty() {
            agents.push((AgentType::DEFAULT_NAME, resolve(overrides.for_agent(AgentType::DEFAULT_NAME))?));
        }
        let set = self.level.scene.set_agent_types(agents);
        self.at(tables.keys().next().map_or(0..0, Spanned::span), set)
    }

    fn add_area(&mut self, name: &SpannedText, keys: &AreaKeys) -> Result<()> {
        let defined = self.level.scene.areas_mut().define(name.get_ref(), keys.cost.unwrap_or(1.0));
        defined.map(drop).map_err(|error| self.error(name.span(), error))
    }

    fn rule(&self, table: &Spanned<RuleKeys>) -> Result<Rule> {
        let named = table.get_ref().area.clone().filter(|name| !is_built_in_area(name));
        self.area(&named.map(|name| Spanned::new(table.span(), name)))?;
        Rule::new(table.get_ref(), self.folder()).map_err(|message| self.error(table.span(), message))
    }

    /// A pattern that matches nothing is most often misspelt.
    fn warn_of_idle_rules(&mut self, tables: &[Spanned<RuleKeys>]) {
        const MOST_WARNINGS: usize = 8;
        let idle = self.rules.iter().zip(tables).filter(|(rule, _)| !rule.was_used.get()).take(MOST_WARNINGS);
        let warning = |table: &Spanned<_>| self.error(table.span(), "this rule matches nothing").to_string();
        let warnings: Vec<String> = idle.map(|(_, table)| warning(table)).collect();
        self.level.warnings.extend(warnings);
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    fn add_link(&mut self, table: &Spanned<LinkKeys>) -> Result<()> {
        let keys = table.get_ref();
        let mut link = Link::new(self.point(&keys.start)?, self.point(&keys.end)?);
        (link.width, link.cost, link.user_id) = (keys.width, keys.cost, keys.id);
        link.bidirectional = keys.bidirectional.unwrap_or(link.bidirectional);
        link.area = self.area(&keys.area)?.unwrap_or(link.area);
        (link.start_layer, link.end_layer) = (self.layer(&keys.start_layer)?, self.layer(&keys.end_layer)?);
        // The scene's own message would give the link's ends in other axes than the file's.
        let added = self.level.scene.add_link(link);
        added.map_err(|error| self.error(table.span(), format!("link: {}", error.fault())))
    }

    fn connections(&self, tables: &[Spanned<ConnectionKeys>]) -> Result<Vec<Connection>> {
        let (scene, mut counted, mut line) = (&self.level.scene, 0, 1);
        let connection = |table: &Spanned<ConnectionKeys>| {
            let keys = table.get_ref();
            if let Some(name) = keys.agent.as_ref().filter(|name| scene.agent_type(name.get_ref()).is_none())
            {
                return Err(self.unknown(
                    "agent type",
                    name,
                    scene.agent_types().map(|it| it.0),
                    "add it under [agents]",
                ));
            }
            let since = std::mem::replace(&mut counted, table.span().start)..table.span().start;
            line += self.text.get(since).unwrap_or_default().matches('\n').count() as u32;
            let (from, to) = (self.point(&keys.from)?, self.point(&keys.to)?);
            let agent = keys.agent.clone().map(Spanned::into_inner);
            Ok(Connection {
                name: keys.name.clone(),
                from,
                to,
                bidirectional: keys.bidirectional,
                agent_type: agent,
                line,
            })
        };
        tables.iter().map(connection).collect()
    }

    fn set_link_settings(&mut self, table: &Spanned<GeneratedLinkKeys>) -> Result<()> {
        let (keys, mut settings) = (table.get_ref(), self.level.scene.link_settings());
        settings.max_drop = keys.max_drop.unwrap_or(settings.max_drop);
        settings.max_jump_up = keys.max_jump_up.unwrap_or(settings.max_jump_up);
        settings.max_jump_distance = keys.max_jump_distance.unwrap_or(settings.max_jump_distance);
        let set = self.level.scene.set_link_settings(settings);
        self.at(table.span(), set)
    }

    fn axes(&self) -> Axes {
        self.level.scene.axes()
    }

    fn area(&self, name: &Option<SpannedText>) -> Result<Option<Area>> {
        name.as_ref().map(|name| self.named_area(name)).transpose()
    }

    fn named_area(&self, name: &SpannedText) -> Result<Area> {
        let areas = self.level.scene.areas();
        let unknown = || self.unknown("area", name, areas.iter().map(|it| it.1), "add it under [areas]");
        areas.find(name.get_ref()).ok_or_else(unknown)
    }

    fn layer(&self, name: &Option<SpannedText>) -> Result<Option<Layer>> {
        let layers = self.level.scene.layers();
        let unknown = |name| self.unknown("layer", name, layers.iter().map(|it| it.1), "put a mesh on it");
        name.as_ref().map(|name| layers.find(name.get_ref()).ok_or_else(|| unknown(name))).transpose()
    }

    fn unknown<'n>(
        &self,
        kind: &str,
        name: &SpannedText,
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

fn in_file_order<T>(tables: &BTreeMap<SpannedText, T>) -> impl Iterator<Item = (&SpannedText, &T)> {
    let mut tables: Vec<_> = tables.iter().collect();
    tables.sort_by_key(|table| table.0.span().start);
    tables.into_iter()
}
