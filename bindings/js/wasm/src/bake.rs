//! Baking triangles, with what else a level has.

use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use js_sys::Function;
use wasm_bindgen::prelude::*;
use waymesh::query::NavMesh;
use waymesh::script::{SceneOptions, Terms};
use waymesh::{Area, Axes, Build, Mesh, Scene, Store};

use crate::arguments::{Outcome, points, read};
use crate::navmesh::NavMeshHandle;

#[wasm_bindgen]
pub struct SceneHandle {
    scene: Scene,
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl SceneHandle {
    /// With no `positions` it is 2D. `area_names` are those that the numbers of the triangles' areas stand for.
    #[wasm_bindgen(constructor)]
    pub fn new(
        positions: Option<Vec<f32>>,
        indices: Option<Vec<u32>>,
        triangle_areas: &[u8],
        area_names: Vec<String>,
        options: &str,
    ) -> Outcome<Self> {
        let axes = if positions.is_some() { Axes::default() } else { Axes::PIXELS };
        let mut scene = read::<SceneOptions>(options)?.scene(axes)?;
        if let Some(positions) = positions {
            let areas = area_names
                .iter()
                .map(|name| Terms::of_scene(&scene).area(name))
                .collect::<Result<Vec<_>, _>>()?;
            scene.add_mesh(mesh(axes, &positions, indices, triangle_areas, &areas)?)?;
        }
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

/// With no `indices`, each three points are a triangle. `of_triangles` has the place of each one's area in `areas`, or is
/// empty if they all have the first.
pub fn mesh(
    axes: Axes,
    positions: &[f32],
    indices: Option<Vec<u32>>,
    of_triangles: &[u8],
    areas: &[Area],
) -> Outcome<Mesh> {
    let vertices = points(axes, positions)?;
    let indices = indices.unwrap_or_else(|| (0..vertices.len() as u32).collect());
    let (triangles, []) = indices.as_chunks() else {
        return Err(format!("{} corners are not triangles, which have three each", indices.len()).into());
    };
    let area =
        |&place: &u8| areas.get(usize::from(place)).copied().ok_or("a triangle's area is not in the list");
    Ok(match of_triangles {
        [] => Mesh::new(vertices, triangles.into(), area(&0)?),
        _ => Mesh::with_areas(
            vertices,
            triangles.into(),
            of_triangles.iter().map(area).collect::<Result<_, _>>()?,
        ),
    }?)
}
