//! Gathers a level's things, in its own axes, into a Y-up scene.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use waymesh_core::glam::DVec3;
use waymesh_core::{
    Area, Gate, Layer, Link, Mesh, Obstacle, Placement, Pose, Scene, Shape, UpAxis, Vec3, Volume,
};

use super::rules::{Meaning, Role};

/// The message of an error, whose place the caller knows.
pub(super) type Checked<T = ()> = Result<T, String>;

/// The areas that maps use, and what they cost unless the scene says otherwise.
const COSTS: [(&str, f32); 5] =
    [("water", 2.0), ("slime", 10.0), ("lift", 1.0), ("ladder", 1.0), ("teleport", 1.0)];

pub(crate) fn is_built_in_area(name: &str) -> bool {
    COSTS.iter().any(|entry| entry.0 == name)
}

pub(super) struct SceneBuilder {
    scene: Scene,
    up: UpAxis,
    batches: Vec<Batch>,
    batch_numbers: BTreeMap<(Layer, Option<(usize, bool)>), usize>,
    names: Names,
}

/// A thing that may be dynamic or removable, and is then a mesh of its own.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub number: usize,
    pub name: &'a str,
    pub origin: DVec3,
}

/// Where triangles go, and as what.
#[derive(Clone, Copy)]
pub(super) struct Style {
    batch: usize,
    area: Area,
}

#[derive(Default)]
struct Batch {
    name: String,
    layer: Layer,
    removable: bool,
    /// Where it is placed, if it is dynamic.
    origin: Option<DVec3>,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    areas: Vec<Area>,
    /// The numbers here of the vertices of the shape that is being added.
    numbers: (usize, FxHashMap<u32, u32>),
}

/// Gives out names, each once.
#[derive(Default)]
pub(crate) struct Names {
    taken: FxHashSet<String>,
    uses: FxHashMap<String, usize>,
}

impl Names {
    pub fn claim(&mut self, wanted: &str) -> String {
        let uses = self.uses.entry(wanted.into()).or_default();
        loop {
            *uses += 1;
            let name = if *uses == 1 { wanted.into() } else { format!("{wanted} {uses}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

impl SceneBuilder {
    /// `scene` brings the areas and layers that are known so far.
    pub fn new(mut scene: Scene, up: UpAxis) -> Self {
        scene.set_up_axis(up);
        Self { scene, up, batches: Vec::new(), batch_numbers: BTreeMap::new(), names: Names::default() }
    }

    pub fn style(&mut self, meaning: &Meaning, owner: Owner) -> Checked<Style> {
        let layer = self.layer(meaning)?.unwrap_or_default();
        let (dynamic, removable) = (meaning.dynamic == Some(true), meaning.removable == Some(true));
        let own = (dynamic || removable).then_some((owner.number, dynamic));
        let batch = *self.batch_numbers.entry((layer, own)).or_insert(self.batches.len());
        if batch == self.batches.len() {
            let name = own.map(|_| self.names.claim(owner.name)).unwrap_or_default();
            let origin = dynamic.then_some(owner.origin);
            self.batches.push(Batch {
                name,
                layer,
                removable: removable && !dynamic,
                origin,
                ..Batch::default()
            });
        }
        Ok(Style { batch, area: self.area(meaning, "walk")? })
    }

    /// Triangles of one `shape` share the vertices that have the same number, which keeps a solid closed.
    pub fn triangle(&mut self, style: Style, shape: usize, corners: [u32; 3], point: impl Fn(u32) -> DVec3) {
        let batch = &mut self.batches[style.batch];
        if batch.numbers.0 != shape {
            batch.numbers = (shape, FxHashMap::default());
        }
        let corners = corners.map(|corner| {
            *batch.numbers.1.entry(corner).or_insert_with(|| {
                batch
                    .vertices
                    .push(self.up.to_y_up((point(corner) - batch.origin.unwrap_or_default()).as_vec3()));
                batch.vertices.len() as u32 - 1
            })
        });
        batch.triangles.push(corners);
        batch.areas.push(style.area);
    }

    /// Adds the hull of `points` as an obstacle, a gate, or else a volume.
    pub fn hull(
        &mut self,
        meaning: &Meaning,
        name: &str,
        points: impl IntoIterator<Item = DVec3>,
    ) -> Checked {
        let shape = Shape::Hull { points: points.into_iter().map(|point| self.y_up(point)).collect() };
        let layer = self.layer(meaning)?;
        let added = match meaning.role() {
            Role::Obstacle => {
                let mut obstacle = Obstacle::new(shape, Pose::IDENTITY);
                (obstacle.name, obstacle.layer) = (name.into(), layer);
                self.scene.add_obstacle(obstacle)
            }
            Role::Gate => {
                let mut gate = Gate::new(self.names.claim(name), shape, Pose::IDENTITY);
                gate.layer = layer;
                self.scene.add_gate(gate).map(drop)
            }
            _ => {
                meaning
                    .area
                    .as_ref()
                    .ok_or("a volume needs an area: set waymesh_area, or `area` in its rule")?;
                let mut volume = Volume::new(shape, Pose::IDENTITY, self.area(meaning, "walk")?);
                (volume.name, volume.layer) = (name.into(), layer);
                self.scene.add_volume(volume)
            }
        };
        added.map_err(|error| error.fault().to_string())
    }

    /// A link is two-way and of the area "jump" unless its meaning says otherwise.
    pub fn link(&mut self, meaning: &Meaning, [start, end]: [DVec3; 2]) -> Checked {
        let (mut link, keys) = (Link::new(self.y_up(start), self.y_up(end)), &meaning.link);
        (link.width, link.cost, link.user_id) = (keys.width.unwrap_or(0.0), keys.cost, keys.id.unwrap_or(0));
        (link.bidirectional, link.area) = (keys.bidirectional.unwrap_or(true), self.area(meaning, "jump")?);
        self.scene.add_link(link).map_err(|error| error.fault().to_string())
    }

    pub fn seed(&mut self, point: DVec3) -> Checked {
        self.scene.add_seed(self.y_up(point)).map_err(|error| error.to_string())
    }

    pub fn finish(mut self) -> Result<Scene, waymesh_core::SceneError> {
        for batch in std::mem::take(&mut self.batches).into_iter().filter(|batch| !batch.triangles.is_empty())
        {
            let mut mesh = Mesh::with_areas(batch.vertices, batch.triangles, batch.areas)?.named(&batch.name);
            (mesh.layer, mesh.removable, mesh.dynamic) =
                (batch.layer, batch.removable, batch.origin.is_some());
            self.scene.add_mesh(mesh)?;
            if let Some(origin) = batch.origin {
                let mut placement = Placement::new(batch.name, self.y_up(origin));
                placement.layer = batch.layer;
                self.scene.add_placement(placement)?;
            }
        }
        Ok(self.scene)
    }

    pub fn up(&self) -> UpAxis {
        self.up
    }

    fn y_up(&self, point: DVec3) -> Vec3 {
        self.up.to_y_up(point.as_vec3())
    }

    fn layer(&mut self, meaning: &Meaning) -> Checked<Option<Layer>> {
        let defined = meaning.layer.as_ref().map(|name| self.scene.define_layer(name));
        defined.transpose().map_err(|error| error.to_string())
    }

    pub fn area(&mut self, meaning: &Meaning, otherwise: &str) -> Checked<Area> {
        area_in(&mut self.scene, meaning.area.as_deref().unwrap_or(otherwise))
    }
}

/// A level has nowhere to list its areas, so naming one makes it.
pub(crate) fn area_in(scene: &mut Scene, name: &str) -> Checked<Area> {
    let cost = COSTS.iter().find(|entry| entry.0 == name).map_or(1.0, |entry| entry.1);
    let known = scene.areas().find(name);
    known.map_or_else(|| scene.areas_mut().define(name, cost).map_err(|error| error.to_string()), Ok)
}

/// The corners of the box between two points, numbered by one bit for each axis.
pub(super) fn box_corners([low, high]: [DVec3; 2]) -> [DVec3; 8] {
    std::array::from_fn(|bits| DVec3::from_array([0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis])))
}
