//! A scene file's meshes, and where its dynamic ones are placed.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use toml::Spanned;
use waymesh_core::{Area, Mesh, Placement, Pose, Scene, SceneError, UpAxis, Vec3};

use super::keys::{MeshKeys, PlacementKeys};
use super::parts::MeshPlacement;
use super::{Result, SceneReader, is_named_as_one};
use crate::ImportError;
use crate::error::quoted;
use crate::file::Format;
use crate::level::read_geometry;
use crate::meaning::Names;

/// A few lines can name one large file many times.
const MAX_TRIANGLES: usize = 1 << 27;

impl SceneReader<'_> {
    pub(super) fn add_meshes(
        &mut self,
        tables: &[Spanned<MeshKeys>],
        placements: &[Spanned<PlacementKeys>],
    ) -> Result<()> {
        let placed_later: BTreeSet<_> = placements.iter().map(|it| it.get_ref().prefab.get_ref()).collect();
        let (mut files, mut names, mut triangles) = (BTreeMap::new(), Names::default(), 0);
        for table in tables {
            let keys = table.get_ref();
            let source = match files.entry((keys.file.get_ref(), keys.up.map(|axis| axis.0 as u8))) {
                Entry::Occupied(read) => read.into_mut(),
                Entry::Vacant(new) => new.insert(self.read_file_of(keys)?),
            };
            triangles += weight(source);
            if triangles > MAX_TRIANGLES {
                return Err(self
                    .error(table.span(), format!("the scene has over {MAX_TRIANGLES} triangles; split it")));
            }
            let name = self.mesh_name(table, &mut names)?;
            self.add_mesh(table, source, &name, placed_later.contains(&name), &mut names)?;
        }
        Ok(())
    }

    pub(super) fn path_of(&self, keys: &MeshKeys) -> PathBuf {
        self.folder().join(path(keys))
    }

    /// Brushes have z up whatever the scene's own axes are.
    pub(super) fn up_of(&self, keys: &MeshKeys) -> Option<UpAxis> {
        keys.up.map(|axis| axis.0).or(self.given_up.filter(|_| !has_brushes(keys)))
    }

    /// Where the mesh is, or its first placement if it is a prefab that has any.
    pub(super) fn first_pose_of(
        &self,
        keys: &MeshKeys,
        placements: &[Spanned<PlacementKeys>],
    ) -> Result<Pose> {
        let own = self.pose(keys.position.as_ref(), &keys.rotation)?;
        let is_placed_later = keys.dynamic && !keys.placed.as_ref().is_some_and(|it| *it.get_ref());
        let mut placements = placements.iter().map(Spanned::get_ref);
        match placements.find(|it| is_placed_later && *it.prefab.get_ref() == given_name(keys)) {
            Some(it) => Ok(self.pose(it.position.as_ref().or(it.stops.first()), &it.rotation)? * own),
            None => Ok(own),
        }
    }

    /// The file's areas and layers join the scene's, under the same numbers.
    fn read_file_of(&mut self, keys: &MeshKeys) -> Result<Scene> {
        let (file, place) = (self.path_of(keys), keys.file.span());
        if is_named_as_one(&file) {
            return Err(self.error(place, "a scene file cannot hold another; name a mesh file"));
        }
        let mut blank = Scene::new();
        self.at(place.clone(), copy_names(&self.level.scene, &mut blank))?;
        let level =
            read_geometry(&file, self.up_of(keys), &self.rules, blank).map_err(|error| match error {
                ImportError::Malformed { .. } => error,
                _ => self.error(place.clone(), error),
            })?;
        if self.level.scene.meshes().is_empty() && level.radius_in_2d.is_some() {
            self.level.scene.set_axes(level.scene.axes());
        } else if self.axes().is_2d != level.scene.axes().is_2d {
            return Err(self.error(place, "a scene's files must all be 2D, or all 3D"));
        }
        let growth = self.scale(&keys.scale)?.y.abs();
        self.level.radius_in_2d =
            self.level.radius_in_2d.or(level.radius_in_2d.map(|radius| radius * growth));
        self.level.warnings.extend(level.warnings);
        self.level.files.extend(level.files);
        self.level.player = self.level.player.or(level.player.map(|it| it.scaled(growth)));
        let copied = copy_names(&level.scene, &mut self.level.scene);
        self.at(place, copied).map(|()| level.scene)
    }

    /// Dynamic meshes of one name would become one prefab, so copies of a file are numbered.
    fn mesh_name(&self, table: &Spanned<MeshKeys>, names: &mut Names) -> Result<String> {
        let keys = table.get_ref();
        let name = given_name(keys);
        let free = if keys.dynamic { names.claim(&name) } else { name.clone() };
        if free != name && keys.name.is_some() {
            let message = format!("two dynamic meshes are called {}; rename one", quoted(&name));
            return Err(self.error(table.span(), message));
        }
        Ok(free)
    }

    fn add_mesh(
        &mut self,
        table: &Spanned<MeshKeys>,
        source: &Scene,
        name: &str,
        is_placed_later: bool,
        names: &mut Names,
    ) -> Result<()> {
        let keys = table.get_ref();
        if let Some(placed) = keys.placed.as_ref().filter(|_| !keys.dynamic) {
            return Err(self.error(placed.span(), "only a dynamic mesh has the key `placed`"));
        }
        let is_placed_here =
            keys.dynamic && keys.placed.as_ref().map_or(!is_placed_later, |it| *it.get_ref());
        let pose = self.pose(keys.position.as_ref(), &keys.rotation)?;
        let scale = self.scale(&keys.scale)?;
        let area = self.area(&keys.area)?;

        let scene = &mut self.level.scene;
        let mut add = || {
            let layer = keys.layer.as_ref().map(|it| scene.define_layer(it.get_ref())).transpose()?;
            let parts = MeshPlacement { source, scale, pose, layer };
            for own in source.meshes().iter().filter(|mesh| !mesh.dynamic) {
                let own_pose = if is_placed_here { Pose::IDENTITY } else { pose };
                let name = if keys.dynamic || own.name.is_empty() { name } else { &own.name };
                let mut mesh = restyled(own, scale, area)?.posed(own_pose).named(name);
                (mesh.layer, mesh.dynamic, mesh.removable) =
                    (parts.layer_for(own.layer), keys.dynamic, keys.removable || own.removable);
                scene.add_mesh(mesh)?;
            }
            parts.add_to(scene, names)?;
            let mut placement = Placement::new(name, pose);
            placement.layer = layer.unwrap_or_default();
            if is_placed_here { scene.add_placement(placement) } else { Ok(()) }
        };
        let added = add();
        self.at(table.span(), added)
    }

    pub(super) fn add_placement(&mut self, table: &Spanned<PlacementKeys>) -> Result<()> {
        let (keys, scene) = (table.get_ref(), &self.level.scene);
        let Some(mesh) = scene.meshes_of_prefab(keys.prefab.get_ref()).next() else {
            return Err(self.unknown(
                "prefab",
                &keys.prefab,
                scene.prefabs(),
                "add a dynamic mesh of that name",
            ));
        };
        let pose_at = |position| self.pose(position, &keys.rotation);
        let mut placement =
            Placement::new(&mesh.name, pose_at(keys.position.as_ref().or(keys.stops.first()))?);
        placement.name = keys.name.clone().unwrap_or(placement.name);
        placement.area = self.area(&keys.area)?;
        placement.layer = self.layer(&keys.layer)?.unwrap_or(mesh.layer);
        placement.stops = keys.stops.iter().map(|stop| pose_at(Some(stop))).collect::<Result<_>>()?;
        placement.footprint = keys.footprint.as_ref().map(|table| self.footprint(table)).transpose()?;
        let added = self.level.scene.add_placement(placement);
        self.at(table.span(), added)
    }
}

/// A scene that was written on Windows reads the same anywhere.
fn given_name(keys: &MeshKeys) -> String {
    let stem = || path(keys).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    keys.name.clone().unwrap_or_else(stem)
}

fn path(keys: &MeshKeys) -> PathBuf {
    keys.file.get_ref().replace('\\', "/").into()
}

pub(super) fn has_brushes(keys: &MeshKeys) -> bool {
    matches!(Format::of(&path(keys)), Ok(Format::Brushes(_)))
}

/// Its triangles, and its other parts as so many more.
fn weight(scene: &Scene) -> usize {
    let solids = scene.obstacles().len() + scene.volumes().len() + scene.gates().len();
    scene.triangle_count() + 16 * (solids + scene.links().len() + scene.seeds().len() + scene.meshes().len())
}

fn copy_names(from: &Scene, to: &mut Scene) -> std::result::Result<(), SceneError> {
    *to.areas_mut() = from.areas().clone();
    from.layers().iter().try_for_each(|(_, name)| to.define_layer(name).map(drop))
}

/// `area` is for the faces that have none of their own. A mirrored mesh is wound the other way, so that
/// its floors still face up.
pub(super) fn restyled(
    mesh: &Mesh,
    scale: Vec3,
    area: Option<Area>,
) -> std::result::Result<Mesh, SceneError> {
    if scale == Vec3::ONE && area.is_none() {
        return Ok(mesh.clone());
    }
    let mesh = mesh.triangulated(u32::MAX);
    let is_mirrored = scale.signum().element_product() < 0.0;
    Mesh::with_areas(
        mesh.vertices().iter().map(|&vertex| vertex * scale).collect(),
        mesh.triangles().iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect(),
        mesh.triangle_areas().iter().map(|&own| area.filter(|_| own == Area::WALK).unwrap_or(own)).collect(),
    )
}
