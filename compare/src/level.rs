//! A level as every engine gets it: triangles, and one agent type.

use std::path::Path;

use anyhow::{Context, Result};
use waymesh::import::{Overrides, read_level};
use waymesh::{AgentType, Area, Scene, Vec3};

use crate::generated;

#[derive(Clone)]
pub struct Level {
    pub name: String,
    pub agent: AgentType,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Level {
    pub fn generated() -> Vec<Self> {
        generated::for_comparison()
            .map(|(name, scene)| Self::new(name.into(), &scene, AgentType::default()))
            .into()
    }

    /// Takes the file's first agent type. Links, areas and volumes are left out, for every engine.
    pub fn read(file: &Path) -> Result<Self> {
        let scene = read_level(file, &Overrides::default())?.scene;
        let agent = scene.agent_types().next().context("the scene has no agent type")?.1.clone();
        Ok(Self::new(file.file_stem().unwrap_or_default().to_string_lossy().into(), &scene, agent))
    }

    fn new(name: String, scene: &Scene, agent: AgentType) -> Self {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for mesh in scene.meshes_on(waymesh::Layer::DEFAULT) {
            let first = vertices.len() as u32;
            vertices.extend(mesh.vertices());
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| first + corner)));
        }
        Self { name, agent, vertices, triangles }
    }

    pub fn scene(&self) -> Result<Scene> {
        let mut scene = Scene::new();
        scene.set_agent_types([("agent", self.agent.clone())])?;
        scene.add_triangles(&self.vertices, &self.triangles, Area::WALK)?;
        Ok(scene)
    }
}
