//! A glTF mesh as triangles that share their vertices.

use rustc_hash::FxHashMap;
use waymesh_core::glam::{DVec3, Vec3};

use super::data::{Component, Data};
use super::json::{Draco, Primitive};
use super::{Fault, compression, item};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// glTF repeats a vertex for each normal and texture seam. Here it is one again, so that solids are closed.
#[derive(Default)]
pub(super) struct Shape {
    pub vertices: Vec<Vec3>,
    /// Each with its material.
    pub triangles: Vec<([u32; 3], Option<usize>)>,
}

impl Shape {
    /// The mesh with this number, morphed by `weights`.
    pub fn read(data: &Data, mesh: usize, weights: &[f32]) -> Result<Self, Fault> {
        let (mut shape, mut known) = (Self::default(), FxHashMap::default());
        for primitive in &item(&data.document.meshes, mesh, "mesh")?.primitives {
            let (Some(positions), mode @ TRIANGLES..=FAN) =
                (primitive.attributes.position, primitive.mode.unwrap_or(TRIANGLES))
            else {
                continue;
            };
            primitive.material.map(|it| item(&data.document.materials, it, "material")).transpose()?;
            let (mut points, corners, mode) = match &primitive.extensions.draco {
                Some(draco) => {
                    unpacked(data, draco, positions).map(|(points, all)| (points, all, TRIANGLES))?
                }
                None => plain(data, primitive, positions).map(|(points, all)| (points, all, mode))?,
            };
            morph(data, primitive, weights, &mut points)?;
            let mut weld = |corner: u32| {
                let beyond = || format!("mesh {mesh} uses vertex {corner}, but has {}", points.len());
                let point = points.get(corner as usize).ok_or_else(beyond)?.as_vec3() + 0.0;
                Ok::<_, String>(*known.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
                    shape.vertices.push(point);
                    shape.vertices.len() as u32 - 1
                }))
            };
            let corners: Vec<u32> = corners.into_iter().map(&mut weld).collect::<Result<_, _>>()?;
            shape.triangles.extend(triangles(&corners, mode).into_iter().map(|it| (it, primitive.material)));
        }
        Ok(shape)
    }
}

fn plain(data: &Data, primitive: &Primitive, positions: usize) -> Result<(Vec<DVec3>, Vec<u32>), Fault> {
    let points: Vec<DVec3> = data.read(positions)?.into_iter().map(DVec3::from_array).collect();
    let corners = match primitive.indices {
        Some(indices) => data.read(indices)?.into_iter().map(|[corner]| corner as u32).collect(),
        None => (0..points.len() as u32).collect(),
    };
    Ok((points, corners))
}

fn unpacked(data: &Data, draco: &Draco, positions: usize) -> Result<(Vec<DVec3>, Vec<u32>), Fault> {
    let accessor = item(&data.document.accessors, positions, "accessor")?;
    let component = Component::new(accessor.component_type, accessor.normalized)?;
    let view = draco.buffer_view;
    let (numbers, corners) =
        compression::draco(data.view(view)?, draco.attributes.position.unwrap_or(usize::MAX))
            .map_err(|cause| format!("the Draco mesh in buffer view {view} cannot be unpacked: {cause}"))?;
    data.spend(numbers.len() + corners.len())?;
    let point = |stored: &[f32; 3]| DVec3::from_array(stored.map(|number| component.scale(number.into())));
    Ok((numbers.as_chunks().0.iter().map(point).collect(), corners))
}

fn morph(data: &Data, primitive: &Primitive, weights: &[f32], points: &mut [DVec3]) -> Result<(), Fault> {
    for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        let moves = target.position.map(|moves| data.read(moves)).transpose()?.unwrap_or_default();
        points
            .iter_mut()
            .zip(moves)
            .for_each(|(point, by)| *point += DVec3::from_array(by) * f64::from(weight));
    }
    Ok(())
}

fn triangles(corners: &[u32], mode: u32) -> Vec<[u32; 3]> {
    let mut triangles: Vec<[u32; 3]> = match mode {
        STRIP => {
            let wound = |(at, run): (usize, &[u32])| [run[0], run[1 + at % 2], run[2 - at % 2]];
            corners.windows(3).enumerate().map(wound).collect()
        }
        FAN => crate::brush::fan(corners).collect(),
        _ => return corners.as_chunks().0.into(),
    };
    // Strips are joined by repeating a vertex.
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}
