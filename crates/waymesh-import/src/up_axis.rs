//! Noticing a level that has been read with the wrong axis up.

use waymesh_core::glam::DVec3;
use waymesh_core::{Scene, UpAxis};

use crate::Model;

/// The bounds of some Y-up triangles, and how much of their area faces along each axis.
pub(crate) struct FacingStats {
    pub bounds: [DVec3; 2],
    facing: DVec3,
}

impl FacingStats {
    pub fn of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let (mut low, mut high, mut facing) = (DVec3::MAX, DVec3::MIN, DVec3::ZERO);
        for [a, b, c] in triangles {
            let area = (b - a).cross(c - a).abs();
            if area.is_finite() {
                (low, high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
                facing += DVec3::select(area.cmpge(DVec3::splat(area.max_element())), area, DVec3::ZERO);
            }
        }
        Self { bounds: [low, high], facing }
    }

    /// Why the other axis seems to be up. Levels are wider than they are tall, and have more floor than
    /// they have wall facing any one way.
    pub fn doubt(&self, up: UpAxis, agent_height: f64) -> Option<String> {
        let (size, facing) = (self.bounds[1] - self.bounds[0], self.facing);
        let (said, other) = if up == UpAxis::Y { ("y", "z") } else { ("z", "y") };
        let stands_on_edge = size.y > size.z.max(4.0 * agent_height);
        (stands_on_edge && facing.z > 1.5 * facing.y && facing.z > 1.2 * facing.x).then(|| {
            let [tall, deep] = [size.y, size.z].map(crate::check::finding::short);
            format!(
                "with {said} up it is {tall} tall and {deep} deep, and most faces are walls; if {other} is up, \
                 give `--up {other}`, or `up = \"{other}\"` in a scene file"
            )
        })
    }
}

/// For a format that has no up axis. CAD programs and most scanners have z, so it takes a clear sign to choose y: more
/// floor that way, and less height.
pub(crate) fn likely_up(mesh: &Model) -> UpAxis {
    let FacingStats { bounds: [low, high], facing } =
        FacingStats::of(mesh.faces().map(|face| [0, 1, 2].map(|it| face.point(it))));
    let size = high - low;
    if facing.y * size.z > 1.5 * facing.z * size.y { UpAxis::Y } else { UpAxis::Z }
}

/// A warning, if the scene's meshes seem to lie on their side.
pub(crate) fn doubt_of(scene: &Scene) -> Option<String> {
    let triangles = scene.meshes().iter().filter(|mesh| !mesh.dynamic).flat_map(|mesh| {
        mesh.triangles()
            .iter()
            .map(|triangle| triangle.map(|corner| mesh.vertices()[corner as usize].as_dvec3()))
    });
    FacingStats::of(triangles).doubt(scene.up_axis(), scene.agent_types().next()?.1.height.into())
}
