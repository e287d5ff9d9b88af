//! Baking triangles, with what else a level has.

use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use js_sys::Function;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use waymesh::query::NavMesh;
use waymesh::{AgentType, AgentTypeOverrides, Build, LinkSettings, Scene, Store};

use crate::arguments::{Outcome, area, read};
use crate::components::{SolidOptions, mesh};
use crate::link::LinkOptions;
use crate::navmesh::NavMeshHandle;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct SceneOptions {
    agent: AgentTypeOverrides,
    /// In order, as the later of two volumes' areas wins.
    areas: Vec<(String, f32)>,
    /// The names that the numbers of the triangles' areas stand for.
    area_names: Vec<String>,
    obstacles: Vec<SolidOptions>,
    volumes: Vec<SolidOptions>,
    gates: Vec<SolidOptions>,
    links: Vec<LinkOptions>,
    generated_links: GeneratedLinks,
    seeds: Vec<[f32; 3]>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct GeneratedLinks {
    max_drop: f32,
    max_jump_up: f32,
    max_jump_distance: f32,
}

#[wasm_bindgen]
pub struct SceneHandle {
    scene: Scene,
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl SceneHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        positions: &[f32],
        indices: Option<Vec<u32>>,
        triangle_areas: &[u8],
        options: &str,
    ) -> Outcome<Self> {
        let (options, mut scene) = (read::<SceneOptions>(options)?, Scene::new());
        scene.set_agent_types([(AgentType::DEFAULT_NAME, options.agent.resolve()?)])?;
        for (name, cost) in &options.areas {
            scene.areas_mut().define(name, *cost)?;
        }
        let areas =
            options.area_names.iter().map(|name| area(scene.areas(), name)).collect::<Outcome<Vec<_>>>()?;
        scene.add_mesh(mesh(positions, indices, triangle_areas, &areas)?)?;
        options.add_to(&mut scene)?;
        Ok(Self { scene, warnings: Vec::new() })
    }

    pub fn bake(&mut self, on_tile: Option<Function>) -> Outcome<NavMeshHandle> {
        let store = self.build(false, on_tile)?;
        Ok(NavMeshHandle::of(Rc::new(NavMesh::from_store(&store, None)?.into())))
    }

    pub fn bake_to_bytes(&mut self, with_world_file: bool, on_tile: Option<Function>) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        waymesh::pack(&self.build(with_world_file, on_tile)?, with_world_file, Path::new(""), &mut bytes)?;
        Ok(bytes)
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

impl SceneHandle {
    /// Loading or packing the store makes its search tables.
    fn build(&mut self, with_world_file: bool, on_tile: Option<Function>) -> Outcome<Store> {
        let mut build = Build::new(&self.scene)?;
        let (done, total) = (AtomicUsize::new(0), build.stale_tiles());
        build.skip_tables();
        let store = build.run_in_memory_with(with_world_file, || {
            let done = done.fetch_add(1, Relaxed) + 1;
            // The caller's own wrapper keeps any exception, and throws it afterwards.
            _ = on_tile.as_ref().map(|it| it.call2(&JsValue::NULL, &done.into(), &total.into()));
        });
        self.warnings = build.warnings;
        Ok(store?)
    }
}

impl SceneOptions {
    fn add_to(self, scene: &mut Scene) -> Outcome {
        let (areas, layers, mut generated) =
            (scene.areas().clone(), scene.layers().clone(), LinkSettings::default());
        for obstacle in self.obstacles {
            scene.add_obstacle(obstacle.obstacle(&layers)?)?;
        }
        for volume in self.volumes {
            scene.add_volume(volume.volume(&areas, &layers)?)?;
        }
        for gate in self.gates {
            scene.add_gate(gate.gate(&layers)?)?;
        }
        for link in self.links {
            scene.add_link(link.link(&areas, &layers)?)?;
        }
        GeneratedLinks {
            max_drop: generated.max_drop,
            max_jump_up: generated.max_jump_up,
            max_jump_distance: generated.max_jump_distance,
        } = self.generated_links;
        scene.set_link_settings(generated)?;
        Ok(self.seeds.into_iter().try_for_each(|seed| scene.add_seed(seed.into()))?)
    }
}
