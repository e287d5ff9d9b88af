//! A level in memory: what a bake starts from.

mod error;
mod floor_plan;
mod layer;
mod link;
mod mesh;
mod placement;
mod player;
mod pose;
mod shape;
mod solids;
mod terrain;

use std::collections::BTreeSet;

use glam::Vec3;

pub use error::{SceneError, SceneFault};
pub use floor_plan::FloorPlan;
pub use layer::{Layer, Layers};
pub use link::{Link, LinkSettings};
pub use mesh::Mesh;
pub use placement::{Footprint, Placement};
pub use player::PlayerMovement;
pub use pose::Pose;
pub use shape::Shape;
pub use solids::{Gate, Obstacle, Volume};
pub use terrain::Terrain;

use crate::{AgentType, Area, Areas, Axes, UpAxis};

/// A level, Y-up, and the agent types to bake it for.
///
/// Each part is checked as it is added. A part that is refused leaves the scene as it was.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    agents: Vec<(String, AgentType)>,
    areas: Areas,
    layers: Layers,
    meshes: Vec<Mesh>,
    prefabs: BTreeSet<String>,
    obstacles: Vec<Obstacle>,
    volumes: Vec<Volume>,
    gates: Vec<Gate>,
    gate_names: BTreeSet<String>,
    links: Vec<Link>,
    placements: Vec<Placement>,
    link_settings: LinkSettings,
    seeds: Vec<Vec3>,
    player_movement: Option<PlayerMovement>,
    axes: Axes,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            agents: vec![(AgentType::DEFAULT_NAME.into(), AgentType::default())],
            areas: Areas::default(),
            layers: Layers::default(),
            meshes: Vec::new(),
            prefabs: BTreeSet::new(),
            obstacles: Vec::new(),
            volumes: Vec::new(),
            gates: Vec::new(),
            gate_names: BTreeSet::new(),
            links: Vec::new(),
            placements: Vec::new(),
            link_settings: LinkSettings::default(),
            seeds: Vec::new(),
            player_movement: None,
            axes: Axes::default(),
        }
    }
}

/// Building a scene. Each method that can fail says in its error what was refused, and why.
impl Scene {
    /// An empty scene with one agent type, "humanoid".
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the agent type called `name`, or replaces it.
    pub fn define_agent_type(&mut self, name: &str, agent: AgentType) -> Result<(), SceneError> {
        let checked = if name.is_empty() {
            Err(SceneFault::Unnamed)
        } else {
            agent.validate().map_err(SceneFault::Setting)
        };
        checked.map_err(|fault| fault.of("agent type", name))?;
        match self.agents.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 = agent,
            None => self.agents.push((name.into(), agent)),
        }
        Ok(())
    }

    /// Replaces all the agent types. The first is the one that is used unless another is named.
    pub fn set_agent_types<N: AsRef<str>>(
        &mut self,
        agents: impl IntoIterator<Item = (N, AgentType)>,
    ) -> Result<(), SceneError> {
        let mut fresh = Self { agents: Vec::new(), ..Self::default() };
        agents.into_iter().try_for_each(|(name, agent)| fresh.define_agent_type(name.as_ref(), agent))?;
        if fresh.agents.is_empty() {
            return Err(SceneFault::NoAgentTypes.of("agent types", ""));
        }
        self.agents = fresh.agents;
        Ok(())
    }

    /// The names and costs of the areas, to define more.
    pub fn areas_mut(&mut self) -> &mut Areas {
        &mut self.areas
    }

    /// The layer called `name`, which is made if it is new.
    pub fn define_layer(&mut self, name: &str) -> Result<Layer, SceneError> {
        self.layers.define(name)
    }

    /// Adds triangles to the default layer, as a mesh whose walkable faces become `area`.
    pub fn add_triangles(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        area: Area,
    ) -> Result<(), SceneError> {
        self.add_mesh(Mesh::new(vertices.into(), triangles.into(), area)?)
    }

    /// Adds a mesh. A dynamic one needs a name.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<(), SceneError> {
        mesh.validate(&self.areas, &self.layers)?;
        if mesh.dynamic {
            if mesh.name.is_empty() {
                return Err(SceneFault::Unnamed.of("dynamic mesh", ""));
            }
            self.prefabs.insert(mesh.name.clone());
        }
        self.meshes.push(mesh);
        Ok(())
    }

    /// Adds an obstacle.
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<(), SceneError> {
        obstacle.validate(&self.layers).map(|()| self.obstacles.push(obstacle))
    }

    /// Adds a volume.
    pub fn add_volume(&mut self, volume: Volume) -> Result<(), SceneError> {
        volume.validate(&self.areas, &self.layers).map(|()| self.volumes.push(volume))
    }

    /// Adds a gate, and returns its number.
    pub fn add_gate(&mut self, gate: Gate) -> Result<u16, SceneError> {
        gate.validate(&self.layers)?;
        let number = u16::try_from(self.gates.len() + 1)
            .map_err(|_| SceneFault::TooManyGates.of("gate", &gate.name))?;
        if !self.gate_names.insert(gate.name.clone()) {
            return Err(SceneFault::NameTaken.of("gate", &gate.name));
        }
        self.gates.push(gate);
        Ok(number)
    }

    /// Adds a link, for every agent type.
    pub fn add_link(&mut self, link: Link) -> Result<(), SceneError> {
        link.validate(&self.areas, &self.layers).map(|()| self.links.push(link))
    }

    /// Places a prefab, whose dynamic meshes must have been added.
    pub fn add_placement(&mut self, placement: Placement) -> Result<(), SceneError> {
        if !self.prefabs.contains(&placement.prefab) {
            return Err(SceneFault::UnknownPrefab(placement.prefab).of("placement", &placement.name));
        }
        placement.validate(&self.areas, &self.layers).map(|()| self.placements.push(placement))
    }

    /// Says which links a bake makes by itself.
    pub fn set_link_settings(&mut self, settings: LinkSettings) -> Result<(), SceneError> {
        settings.validate().map(|()| self.link_settings = settings)
    }

    /// Records the up axis of the level's own file, for the tools that speak in its axes. It moves nothing.
    pub fn set_up_axis(&mut self, up: UpAxis) {
        self.axes.up = up;
    }

    /// Likewise, and whether the level is 2D.
    pub fn set_axes(&mut self, axes: Axes) {
        self.axes = axes;
    }

    /// Adds a point that players are known to reach, such as a spawn.
    pub fn add_seed(&mut self, point: Vec3) -> Result<(), SceneError> {
        error::finite("position", point).map_err(|fault| fault.of("seed point", ""))?;
        self.seeds.push(point);
        Ok(())
    }

    /// Says how the player moves on from the seed points. Without this, they reach only what an agent does.
    pub fn set_player_movement(&mut self, movement: PlayerMovement) -> Result<(), SceneError> {
        movement.validate(&self.areas).map(|()| self.player_movement = Some(movement))
    }

    /// Forgets the seed points, so that a bake keeps all the ground.
    pub fn clear_seeds(&mut self) {
        self.seeds.clear();
    }

    /// Takes out the obstacles and the removable meshes, and says whether there were any.
    pub fn clear_removables(&mut self) -> bool {
        let before = self.meshes.len() + self.obstacles.len();
        self.meshes.retain(|mesh| mesh.dynamic || !mesh.removable);
        self.obstacles.clear();
        self.meshes.len() < before
    }
}

/// Reading a scene. Lists are in the order of adding.
impl Scene {
    /// Each agent type with its name. There is at least one.
    pub fn agent_types(&self) -> impl ExactSizeIterator<Item = (&str, &AgentType)> {
        self.agents.iter().map(|(name, agent)| (name.as_str(), agent))
    }

    /// The agent type called `name`.
    pub fn agent_type(&self, name: &str) -> Option<&AgentType> {
        self.agent_types().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The names and costs of the areas.
    pub fn areas(&self) -> &Areas {
        &self.areas
    }

    /// The up axis of the level's own file. The scene itself is always Y-up.
    pub fn up_axis(&self) -> UpAxis {
        self.axes.up
    }

    /// How the level's own points are written.
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// The names of the layers.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Every mesh, dynamic ones too.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The meshes that are baked into `layer`.
    pub fn meshes_on(&self, layer: Layer) -> impl Iterator<Item = &Mesh> {
        self.meshes.iter().filter(move |mesh| !mesh.dynamic && mesh.layer == layer)
    }

    /// The names of the prefabs, in order of name.
    pub fn prefabs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.prefabs.iter().map(String::as_str)
    }

    /// The meshes of the prefab called `name`.
    pub fn meshes_of_prefab(&self, name: &str) -> impl Iterator<Item = &Mesh> {
        self.meshes.iter().filter(move |mesh| mesh.dynamic && mesh.name == name)
    }

    /// How many triangles the meshes have in all.
    pub fn triangle_count(&self) -> usize {
        self.meshes
            .iter()
            .map(|mesh| mesh.terrain().map_or(mesh.triangles().len(), |it| it.triangle_count()))
            .sum()
    }

    /// The obstacles.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The volumes. A bake also applies each [`Placement::footprint_volume`].
    pub fn volumes(&self) -> &[Volume] {
        &self.volumes
    }

    /// Each gate with its number, counted from 1.
    pub fn gates(&self) -> impl ExactSizeIterator<Item = (u16, &Gate)> {
        self.gates.iter().enumerate().map(|(place, gate)| (place as u16 + 1, gate))
    }

    /// The links that were added, without those that a bake makes.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The placed prefabs.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// Which links a bake makes by itself.
    pub fn link_settings(&self) -> LinkSettings {
        self.link_settings
    }

    /// The points that players are known to reach.
    pub fn seeds(&self) -> &[Vec3] {
        &self.seeds
    }

    /// How the player moves on from the seed points, if that is known.
    pub fn player_movement(&self) -> Option<&PlayerMovement> {
        self.player_movement.as_ref()
    }
}

fn known_area(area: Area, areas: &Areas) -> Result<(), SceneFault> {
    areas.name(area).map(drop).ok_or(SceneFault::UnknownArea(area.id()))
}

fn known_layer(layer: Option<Layer>, layers: &Layers) -> Result<(), SceneFault> {
    match layer {
        Some(layer) if layers.name(layer).is_none() => Err(SceneFault::UnknownLayer(layer.id())),
        _ => Ok(()),
    }
}
