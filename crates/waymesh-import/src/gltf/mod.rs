//! glTF 2.0, as JSON or GLB.

mod compression;
mod container;
mod data;
mod json;
mod nodes;
pub(crate) mod rewrite;
mod shape;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use waymesh_core::glam::DAffine3;

use crate::error::quoted;
use crate::model::{FaceRecord, Labels, Material, Node, Properties};
use crate::{ImportError, MAX_TRIANGLES, Model, Problem};
use container::Container;
use data::Data;
use json::{Document, Header};
use nodes::Placed;
use shape::Shape;

/// Required extensions that are read, or that change only how a level looks or sounds.
const KNOWN_EXTENSIONS: &[&str] = &[
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_animation_pointer",
    "KHR_audio",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_techniques_",
    "KHR_texture_",
    "KHR_xmp",
    "EXT_lights_",
    "EXT_texture_",
    "MSFT_packing_",
    "MSFT_texture_",
];

/// What is wrong, before the file's name is put to it.
enum Fault {
    Invalid(String),
    TooManyTriangles,
    Other(ImportError),
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<ImportError> for Fault {
    fn from(error: ImportError) -> Self {
        Self::Other(error)
    }
}

fn item<'a, T>(items: &'a [T], number: usize, what: &str) -> Result<&'a T, Fault> {
    Ok(items
        .get(number)
        .ok_or_else(|| format!("{what} {number} is used, but the file has {}", items.len()))?)
}

/// Reads `bytes` as the contents of `file`, beside which its buffers are sought.
pub(crate) fn parse(file: &Path, bytes: &[u8]) -> Result<Model, ImportError> {
    flatten(file, bytes).map_err(|fault| match fault {
        Fault::Invalid(message) => ImportError::Invalid { file: file.into(), message },
        Fault::TooManyTriangles => ImportError::TooManyTriangles { file: file.into() },
        Fault::Other(error) => error,
    })
}

fn json<T: serde::de::DeserializeOwned>(container: &Container) -> Result<T, String> {
    let text = encoding_rs::UTF_8.decode(container.json).0;
    serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|cause| format!("this is not valid glTF: {cause}"))
}

fn document(container: &Container) -> Result<Document, String> {
    let version = json::<Header>(container)?.asset.version;
    if version.split('.').next() != Some("2") {
        return Err(format!("this is glTF {}; export the level as glTF 2.0", quoted(&version)));
    }
    let document: Document = json(container)?;
    let known = |name: &&String| KNOWN_EXTENSIONS.iter().any(|start| name.starts_with(start));
    if let Some(name) = document.extensions_required.iter().find(|name| !known(name)) {
        return Err(format!("it requires the extension {name:?}, which is not supported; export it without"));
    }
    Ok(document)
}

fn flatten(file: &Path, bytes: &[u8]) -> Result<Model, Fault> {
    let container = Container::open(bytes)?;
    let document = document(&container)?;
    let data = Data::new(file, &document, container.binary);
    let placed = nodes::place(&document)?;
    let (shapes, shape_of) = shapes(&data, &placed)?;
    let targets = document.animations.iter().flat_map(|it| &it.channels).filter_map(|it| it.target.node);
    let animated: FxHashSet<usize> = targets.collect();

    let mut mesh = Model::default();
    for material in &document.materials {
        mesh.names.push(material.name.clone());
        let properties = properties(&material.extras).collect();
        mesh.materials.push(Material { properties, double_sided: material.double_sided });
    }
    for (placed, shape) in placed.iter().zip(shape_of) {
        let node = &document.nodes[placed.node];
        let own_mesh = node.mesh.map(|number| &document.meshes[number]);
        let mut entry = Node {
            number: placed.node,
            name: node.name.clone(),
            mesh_name: own_mesh.map(|it| it.name.chars().take(256).collect()).unwrap_or_default(),
            parent: placed.parent,
            transform: placed.transform,
            moves: node.skin.is_some() || animated.contains(&placed.node),
            properties: own_mesh
                .iter()
                .flat_map(|it| properties(&it.extras))
                .chain(properties(&node.extras))
                .collect(),
            copies: Vec::new(),
        };
        if let Some(shape) = shape {
            mesh.names.push(entry.label());
            // A skin is placed by its joints alone.
            let transform = if node.skin.is_some() { DAffine3::IDENTITY } else { placed.transform };
            let copies = nodes::copies(&data, node)?.into_iter();
            entry.copies = copies.map(|copy| add_copy(&mut mesh, &shapes[shape], transform * copy)).collect();
        }
        mesh.nodes.push(entry);
    }
    mesh.warnings.extend(other_scenes(&document));
    mesh.sources = data.sources.take();
    Ok(mesh)
}

/// Each mesh in use, read once, and which of them each node draws. Refuses a scene that would be too large.
fn shapes(data: &Data, placed: &[Placed]) -> Result<(Vec<Shape>, Vec<Option<usize>>), Fault> {
    // What a copy costs besides its triangles.
    const OVERHEAD: usize = 4;
    let (mut shapes, mut known, mut triangles) = (Vec::new(), FxHashMap::default(), 0_usize);
    let mut shape_of = |node: &json::Node, mesh: usize| {
        let own_weights =
            node.weights.as_ref().map(|all| all.iter().map(|it| it.to_bits()).collect::<Vec<_>>());
        let shape = *known.entry((mesh, own_weights)).or_insert(shapes.len());
        if shape == shapes.len() {
            let weights =
                node.weights.as_ref().unwrap_or(&item(&data.document.meshes, mesh, "mesh")?.weights);
            shapes.push(Shape::read(data, mesh, weights)?);
        }
        let copies = nodes::copy_count(data.document, node)?;
        triangles = triangles.saturating_add(copies.saturating_mul(shapes[shape].triangles.len() + OVERHEAD));
        if triangles > MAX_TRIANGLES { Err(Fault::TooManyTriangles) } else { Ok(shape) }
    };
    let nodes = placed.iter().map(|placed| &data.document.nodes[placed.node]);
    let drawn =
        nodes.map(|node| node.mesh.map(|mesh| shape_of(node, mesh)).transpose()).collect::<Result<_, _>>()?;
    Ok((shapes, drawn))
}

/// Adds the shape under the latest name, and returns its faces.
fn add_copy(mesh: &mut Model, shape: &Shape, transform: DAffine3) -> std::ops::Range<usize> {
    let (first_vertex, first_face) = (mesh.vertices.len() as u32, mesh.faces.len());
    let mirrored = transform.matrix3.determinant() < 0.0;
    mesh.vertices.extend(shape.vertices.iter().map(|it| transform.transform_point3(it.as_dvec3()).as_vec3()));
    for &([a, b, c], material) in &shape.triangles {
        mesh.corners.extend(if mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first_vertex + corner));
        let material = material.map_or(0, |number| number as u32 + 1);
        let labels = Labels { object: mesh.names.len() as u32, group: 0, material };
        mesh.faces.push(FaceRecord { corners_end: mesh.corners.len() as u32, line: 0, labels });
    }
    first_face..mesh.faces.len()
}

/// The extras that are meant for Waymesh, as text.
fn properties(extras: &Value) -> impl Iterator<Item = <Properties as IntoIterator>::Item> {
    let ours = extras.as_object().into_iter().flatten().filter(|(key, _)| crate::model::is_ours(key));
    ours.map(|(key, value)| {
        // Blender writes a property that points at an object as its name and type.
        let text = value.as_str().or(value["name"].as_str());
        (key.clone(), text.map_or_else(|| value.to_string(), Into::into))
    })
}

fn other_scenes(document: &Document) -> Option<Problem> {
    let (count, used) = (document.scenes.len(), document.scenes.get(document.scene.unwrap_or(0))?);
    let message =
        format!("the file has {count} scenes, and only its default, {}, is read", quoted(&used.name));
    (count > 1).then(|| Problem::new(0, message))
}
