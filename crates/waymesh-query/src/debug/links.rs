//! Links, as arcs with arrowheads.

use glam::{Vec3, Vec3Swizzles};
use waymesh_core::Link;

use super::{Drawing, LineKind};
use crate::NavMesh;

const ARC_STEPS: usize = 12;

impl Drawing {
    /// Adds each link as an arc, with an arrowhead where it can be left and a bar across a wide end.
    pub fn add_links(&mut self, navmesh: &NavMesh) {
        for (id, link) in navmesh.links() {
            let kind = if navmesh.is_attached(id) { LineKind::Link } else { LineKind::LooseLink };
            self.add_link(link, kind, navmesh.agent_type().height);
        }
    }

    fn add_link(&mut self, link: &Link, kind: LineKind, agent_height: f32) {
        let Link { start, end, width, bidirectional, .. } = *link;
        // High enough that a drop clears the ledge that it starts from.
        let rise =
            (start.xz().distance(end.xz()) / 6.0).min(2.0 * agent_height) + (start.y - end.y).abs() / 3.5;
        let arc: [Vec3; ARC_STEPS + 1] = std::array::from_fn(|step| {
            let share = step as f32 / ARC_STEPS as f32;
            start.lerp(end, share) + Vec3::Y * (4.0 * rise * share * (1.0 - share))
        });
        arc.array_windows().for_each(|&ends| self.add_line(ends, kind));

        let across = (end - start).cross(Vec3::Y).normalize_or(Vec3::X);
        let barb = (agent_height / 5.0).min(start.distance(end) / 3.0);
        for (tip, behind, is_exit) in [(end, arc[ARC_STEPS - 1], true), (start, arc[1], bidirectional)] {
            let back = tip + (behind - tip).normalize_or_zero() * barb;
            if is_exit {
                [-0.5, 0.5]
                    .into_iter()
                    .for_each(|side| self.add_line([tip, back + across * barb * side], kind));
            }
            if width > 0.0 {
                self.add_line([-0.5, 0.5].map(|side| tip + across * width * side), kind);
            }
        }
    }
}
