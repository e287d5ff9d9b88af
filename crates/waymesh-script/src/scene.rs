//! What a level has besides its ground.

use serde::Deserialize;
use waymesh_core::{
    AgentType, AgentTypeOverrides, Area, Axes, Coordinates, FloorPlan, LinkSettings, Scene, Vec2,
};

use crate::{LinkOptions, Outcome, SolidOptions, Terms};

/// The agent type, the areas and the components of a scene.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneOptions {
    /// The settings of the bake.
    pub agent: AgentTypeOverrides,
    /// In order, as the later of two volumes' areas wins.
    areas: Vec<(String, f32)>,
    /// The ground of a 2D level.
    outlines: Vec<Vec<[f32; 2]>>,
    holes: Vec<Vec<[f32; 2]>>,
    obstacles: Vec<SolidOptions>,
    volumes: Vec<SolidOptions>,
    gates: Vec<SolidOptions>,
    links: Vec<LinkOptions>,
    generated_links: Option<GeneratedLinks>,
    seeds: Vec<Coordinates>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GeneratedLinks {
    max_drop: f32,
    max_jump_up: f32,
    max_jump_distance: f32,
}

impl SceneOptions {
    /// A scene of these alone. Unless it is 2D, it has yet to be given its meshes.
    pub fn scene(self, axes: Axes) -> Outcome<Scene> {
        let mut scene = Scene::new();
        let agent = if axes.is_2d { self.agent.in_2d(AgentType::default().radius) } else { self.agent };
        scene.set_axes(axes);
        scene.set_agent_types([(AgentType::DEFAULT_NAME, agent.resolve()?)])?;
        if axes.is_2d {
            let in_plan =
                |ring: &Vec<[f32; 2]>| ring.iter().map(|&it| axes.plan(it.into())).collect::<Vec<Vec2>>();
            let [outlines, holes] =
                [&self.outlines, &self.holes].map(|all| Vec::from_iter(all.iter().map(in_plan)));
            scene.add_mesh(FloorPlan::of_outlines(&outlines, &holes, Area::WALK)?.mesh(None)?)?;
        }
        self.add_to(&mut scene).map(|()| scene)
    }

    /// Adds the areas and the components to a scene that has its ground and its agent types.
    pub fn add_to(self, scene: &mut Scene) -> Outcome {
        for (name, cost) in &self.areas {
            scene.areas_mut().define(name, *cost)?;
        }
        for obstacle in self.obstacles {
            scene.add_obstacle(obstacle.obstacle(Terms::of_scene(scene))?)?;
        }
        for volume in self.volumes {
            scene.add_volume(volume.volume(Terms::of_scene(scene))?)?;
        }
        for gate in self.gates {
            scene.add_gate(gate.gate(Terms::of_scene(scene))?)?;
        }
        for link in self.links {
            scene.add_link(link.link(Terms::of_scene(scene))?)?;
        }
        for seed in self.seeds {
            scene.add_seed(scene.axes().to_y_up(&seed)?)?;
        }
        let (Some(given), mut limits) = (self.generated_links, LinkSettings::default()) else {
            return Ok(());
        };
        (limits.max_drop, limits.max_jump_up) = (given.max_drop, given.max_jump_up);
        limits.max_jump_distance = given.max_jump_distance;
        Ok(scene.set_link_settings(limits)?)
    }
}
