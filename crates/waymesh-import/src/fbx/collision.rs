//! Collision meshes, which Unreal's names tie to what they stand in for: `UCX_Crate` or `UBX_Crate_01` for `Crate`.

use rustc_hash::FxHashMap;
use waymesh_core::glam::DAffine3;

use super::affine;

/// Convex hulls, boxes, spheres and capsules.
const PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];

/// The mesh of `node`, where it stands and then carried to another instance.
#[derive(Clone, Copy)]
pub(super) struct Drawn<'a> {
    pub node: &'a ufbx::Node,
    pub carried: DAffine3,
}

/// For each node, its own mesh or else what stands in for that. A collision mesh that has no owner is drawn as it is.
pub(super) fn what_each_draws<'a>(nodes: &[&'a ufbx::Node]) -> Vec<Vec<Drawn<'a>>> {
    let with_meshes =
        || nodes.iter().enumerate().filter_map(|(place, node)| Some((place, node.mesh.as_ref()?)));
    let name = |place: usize| nodes[place].element.name.to_lowercase();
    let places: FxHashMap<String, usize> =
        with_meshes().rev().map(|(place, _)| (name(place), place)).collect();
    let in_place = |place: usize| Drawn { node: nodes[place], carried: DAffine3::IDENTITY };

    let (mut drawn, mut is_stand_in) = (vec![Vec::new(); nodes.len()], vec![false; nodes.len()]);
    for (place, _) in with_meshes() {
        if let Some(&owner) = owner_names(&name(place)).iter().find_map(|owner| places.get(owner)) {
            drawn[owner].push(in_place(place));
            is_stand_in[place] = true;
        }
    }
    let owners = with_meshes().rev().filter(|(place, _)| !drawn[*place].is_empty());
    let owners: FxHashMap<u32, usize> =
        owners.map(|(place, mesh)| (mesh.element.element_id, place)).collect();
    for (place, mesh) in with_meshes().filter(|(place, _)| !is_stand_in[*place]) {
        if drawn[place].is_empty() {
            drawn[place] = match owners.get(&mesh.element.element_id) {
                Some(&owner) => {
                    let carried = affine(&nodes[place].geometry_to_world)
                        * affine(&nodes[owner].geometry_to_world).inverse();
                    drawn[owner].iter().map(|&part| Drawn { carried, ..part }).collect()
                }
                None => vec![in_place(place)],
            };
        }
    }
    drawn
}

/// The names that a collision mesh's owner may have, the likeliest first. Blender calls a copy of `UCX_Crate_01`
/// `UCX_Crate_01.001`, and that of its owner `Crate.001`.
fn owner_names(name: &str) -> Vec<String> {
    let Some(rest) = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)) else { return Vec::new() };
    let without_number = |name: &str, mark| {
        let number_at = name.rfind(mark).filter(|&at| name[at + 1..].parse::<u32>().is_ok());
        name[..number_at.unwrap_or(name.len())].to_owned()
    };
    let original = without_number(rest, '.');
    let (stem, copy) = (without_number(&original, '_'), &rest[original.len()..]);
    vec![rest.into(), format!("{stem}{copy}"), original.clone(), stem]
}
