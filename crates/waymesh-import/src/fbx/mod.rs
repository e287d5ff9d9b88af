//! FBX, binary and text, in metres.

mod collision;

use std::path::Path;

use rustc_hash::FxHashSet;
use waymesh_core::UpAxis;
use waymesh_core::glam::{DAffine3, DVec3};

use crate::error::quoted;
use crate::model::{Labels, Material, Node, Properties, is_ours};
use crate::{ImportError, MAX_TRIANGLES, Model, Problem};
use collision::Drawn;

const MAX_DEPTH: u32 = 1024;

/// Whatever axes the file has, the model has `up`.
pub(crate) fn parse(file: &Path, bytes: &[u8], up: UpAxis) -> Result<Model, ImportError> {
    let malformed = |problem| ImportError::Malformed { file: file.into(), problem };
    let scene = load(bytes).map_err(malformed)?;
    let nodes = in_order(&scene.root_node);
    let drawn = collision::what_each_draws(&nodes.iter().map(|it| it.0).collect::<Vec<_>>());
    if drawn.iter().flatten().filter_map(|it| it.node.mesh.as_ref()).map(|it| it.num_triangles).sum::<usize>()
        > MAX_TRIANGLES
    {
        return Err(ImportError::TooManyTriangles { file: file.into() });
    }
    let mut mesh = Model::default();
    for material in &scene.materials {
        mesh.names.push(material.element.name.to_string());
        mesh.materials.push(Material { properties: properties(&material.element), double_sided: false });
    }
    let (to_level, animated) = (from_y_up(up), animated_elements(&scene));
    for ((node, parent), drawn) in nodes.into_iter().zip(drawn) {
        let mut entry = entry_of(node, parent, to_level);
        entry.moves |= animated.contains(&node.element.element_id);
        let label = mesh.label(entry.label());
        let copies = drawn.iter().map(|part| add_copy(&mut mesh, part, (node, label), to_level));
        entry.copies = copies.collect::<Result<_, _>>().map_err(malformed)?;
        mesh.nodes.push(entry);
    }
    if !scene.nurbs_surfaces.is_empty() {
        mesh.warnings.push(Problem::new(0, "NURBS surfaces are left out; export them as polygons"));
    }
    Ok(mesh)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, Problem> {
    let is_binary = bytes.starts_with(b"Kaydara FBX Binary");
    let text = if is_binary { String::new() } else { plain_text(bytes)? };
    // Deflate packs at most about a thousand to one, so a count that needs more is false.
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: (64 << 20) + bytes.len().saturating_mul(1000),
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: true,
        evaluate_skinning: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        node_depth_limit: MAX_DEPTH,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let damaged = |cause: &str| {
        Problem::new(0, format!("it is damaged, cut short or no FBX ({cause}); export it again"))
    };
    let scene = ufbx::load_memory(if is_binary { bytes } else { text.as_bytes() }, options);
    let scene = scene.map_err(|error| damaged(&error.description.to_lowercase()))?;
    use ufbx::WarningType::{MissingGeometryData, TruncatedArray};
    match scene.metadata.warnings.iter().find(|it| matches!(it.type_, MissingGeometryData | TruncatedArray)) {
        Some(warning) => Err(damaged(&quoted(&warning.description))),
        None => Ok(scene),
    }
}

/// As UTF-8 with plain line ends. ufbx would take a text that stops between two blocks for a whole one.
fn plain_text(bytes: &[u8]) -> Result<String, Problem> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let starts_block = |line: &str| line.trim_start().starts_with("Connections:");
    let mut from_connections = text.lines().skip_while(|line| !starts_block(line));
    match from_connections.any(|line| line.trim_end().ends_with('}')) {
        true => Ok(text),
        false => Err(Problem::new(
            0,
            "it is cut short or no FBX, as it has no whole Connections block; export it again",
        )),
    }
}

/// Each node with its parent's place, straight after its parent's earlier descendants. Of levels of detail, the first.
fn in_order(root: &ufbx::Node) -> Vec<(&ufbx::Node, Option<usize>)> {
    let (mut nodes, mut pending) =
        (Vec::new(), Vec::from_iter(root.children.as_ref().iter().rev().map(|it| (&**it, None))));
    while let Some((node, parent)) = pending.pop() {
        let most = if node.attrib_type == ufbx::ElementType::LodGroup { 1 } else { usize::MAX };
        pending.extend(
            node.children.as_ref().iter().take(most).rev().map(|child| (&**child, Some(nodes.len()))),
        );
        nodes.push((node, parent));
    }
    nodes
}

fn entry_of(node: &ufbx::Node, parent: Option<usize>, to_level: DAffine3) -> Node {
    let own_mesh = node.mesh.as_deref();
    Node {
        number: node.element.typed_id as usize,
        name: node.element.name.to_string(),
        mesh_name: own_mesh.map(|it| it.element.name.to_string()).unwrap_or_default(),
        parent,
        transform: to_level * affine(&node.node_to_world),
        moves: own_mesh.is_some_and(|it| !it.skin_deformers.is_empty()),
        properties: own_mesh
            .iter()
            .flat_map(|it| properties(&it.element))
            .chain(properties(&node.element))
            .collect(),
        copies: Vec::new(),
    }
}

/// Adds a part of what `owner` draws under its `label`, and returns the faces.
fn add_copy(
    model: &mut Model,
    part: &Drawn,
    (owner, label): (&ufbx::Node, u32),
    to_level: DAffine3,
) -> Result<std::ops::Range<usize>, Problem> {
    let (first_vertex, first_face) = (model.vertices.len() as u32, model.faces.len());
    let Some(mesh) = &part.node.mesh else { return Ok(first_face..first_face) };
    let to_world =
        if mesh.skinned_is_local { affine(&part.node.geometry_to_world) } else { DAffine3::IDENTITY };
    let transform = to_level * part.carried * to_world;
    let points = mesh.skinned_position.values.iter().map(|it| DVec3::new(it.x, it.y, it.z));
    model.vertices.extend(points.map(|point| transform.transform_point3(point).as_vec3()));
    for (number, face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let (start, corners) =
            (model.corners.len(), mesh.skinned_position.indices.iter().skip(face.index_begin as usize));
        model.corners.extend(corners.take(face.num_indices as usize).map(|corner| first_vertex + corner));
        if transform.matrix3.determinant() < 0.0 {
            model.corners[start + 1..].reverse();
        }
        let own = mesh.face_material.get(number).and_then(|&slot| part.node.materials.get(slot as usize));
        let material = own.or(owner.materials.first()).map_or(0, |it| it.element.typed_id + 1);
        model.end_face(0, Labels { object: label, group: 0, material })?;
    }
    Ok(first_face..model.faces.len())
}

fn affine(matrix: &ufbx::Matrix) -> DAffine3 {
    let &ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    DAffine3::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23])
}

fn from_y_up(up: UpAxis) -> DAffine3 {
    let [x, y, z] = waymesh_core::Vec3::AXES.map(|axis| up.to_level(axis).as_dvec3());
    DAffine3::from_cols(x, y, z, DVec3::ZERO)
}

/// Exporters write curves for things that stand still too.
fn animated_elements(scene: &ufbx::Scene) -> FxHashSet<u32> {
    let changes = |curve: &ufbx::Ref<ufbx::AnimCurve>| curve.max_value - curve.min_value > 1e-4;
    let properties = scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    let moving = properties
        .filter(|it| it.prop_name.starts_with("Lcl ") && it.anim_value.curves.iter().flatten().any(changes));
    moving.map(|property| property.element.element_id).collect()
}

/// Those that are meant for Waymesh. 3ds Max writes all of its own as the lines of one.
fn properties(element: &ufbx::Element) -> Properties {
    let mut found = Vec::new();
    for property in element.props.props.iter() {
        let value = match property.type_ {
            ufbx::PropType::Boolean | ufbx::PropType::Integer => property.value_int.to_string(),
            ufbx::PropType::Number | ufbx::PropType::Distance => property.value_vec4.x.to_string(),
            _ => property.value_str.to_string(),
        };
        if property.name == "UDP3DSMAX" {
            let lines = value.replace("&cr;", "\n").replace("&lf;", "\n");
            let pairs = lines.lines().filter_map(|line| line.split_once('='));
            found.extend(pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())));
        }
        found.push((property.name.to_string(), value));
    }
    found.retain(|(key, _)| is_ours(key));
    found
}
