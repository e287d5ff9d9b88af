//! Joining seam edges by their geometry.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use waymesh_core::Index;

use super::Key;

use super::joined::Portal;
use super::shape::{Edge, Shape};

/// One of two tiles to be joined.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub slot: u32,
    pub shape: &'a Shape,
}

/// How far apart two edges may be in plan view and count as one line, given how far vertices are rounded.
pub(super) fn tolerance(settings: &Index, rounding: f64) -> f64 {
    // Other tools work vertices out in `f32` from the grid's origin, and text files round them.
    let from_origin = settings.grid.origin().abs().max_element() * f64::from(f32::EPSILON);
    let rounding = 2.0 * (rounding + from_origin);
    rounding.max(f64::from(settings.agent.cell_size) / 256.0)
}

/// Gives `found` each portal between two tiles, or within one, and the slot of the tile it leaves.
pub(super) fn join(settings: &Index, ours: Side<'_>, theirs: Side<'_>, mut found: impl FnMut(u32, Portal)) {
    if ours.slot == theirs.slot && !ours.shape.has_inner_seams {
        return;
    }
    let tolerance = tolerance(settings, ours.shape.rounding.max(theirs.shape.rounding));
    let margin = Vec3::splat(tolerance as f32).with_y(1.001 * settings.agent.max_climb);
    let mut facing = theirs.shape.seam_tree.bounds().grown(margin);
    ours.shape.seam_tree.visit(&mut facing, |our_number, our_box, _| {
        let our = Seam::new(ours, our_number);
        let mut near = our_box.grown(margin);
        theirs.shape.seam_tree.visit(&mut near, |their_number, _, _| {
            if ours.slot == theirs.slot && their_number <= our_number {
                return;
            }
            let their = Seam::new(theirs, their_number);
            if our.polygon() != their.polygon()
                && let Some([out, back]) = shared_stretch(&our, &their, tolerance)
                && within_climb(&our, &their, &out, settings.agent.max_climb.into())
            {
                found(ours.slot, out);
                found(theirs.slot, back);
            }
        });
    });
}

struct Seam<'a> {
    side: Side<'a>,
    edge: Edge,
    /// Right, then left.
    ends: [DVec3; 2],
}

impl<'a> Seam<'a> {
    fn new(side: Side<'a>, number: u32) -> Self {
        let edge = side.shape.seams[number as usize];
        Self { side, edge, ends: [edge.right, edge.left].map(|end| side.shape.pivot(end)) }
    }

    fn polygon(&self) -> Key {
        Key { slot: self.side.slot, index: self.edge.polygon }
    }

    fn span(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).xz()
    }

    fn height_at(&self, point: DVec2) -> f64 {
        let tile = &self.side.shape.tile;
        if !tile.height_triangles(self.edge.polygon as usize).is_empty() {
            return tile.height_at(self.edge.polygon as usize, point);
        }
        let share = (point - self.ends[0].xz()).dot(self.span()) / self.span().length_squared();
        self.ends[0].y + share * (self.ends[1].y - self.ends[0].y)
    }

    /// The portal to `other`, which runs the other way: at each end, whichever vertex is farther in.
    fn portal_to(&self, other: &Self) -> Portal {
        let inner = |end: usize, inwards: DVec2| {
            let (ours, theirs) = (self.ends[end].xz(), other.ends[1 - end].xz());
            if (theirs - ours).dot(inwards) > 0.0 {
                (theirs, [other.edge.left, other.edge.right][end] | Portal::AHEAD)
            } else {
                (ours, [self.edge.right, self.edge.left][end])
            }
        };
        let (right, left) = (inner(0, self.span()), inner(1, -self.span()));
        Portal::new(self.edge.polygon, other.polygon(), [right.0, left.0], [right.1, left.1])
    }

    fn is_on_line(&self, point: DVec2, tolerance: f64) -> bool {
        self.span().perp_dot(point - self.ends[0].xz()).powi(2)
            <= tolerance.powi(2) * self.span().length_squared()
    }
}

/// The portal each way, if the seams run against each other along more than a point.
fn shared_stretch(a: &Seam<'_>, b: &Seam<'_>, tolerance: f64) -> Option<[Portal; 2]> {
    if a.span().dot(b.span()) >= 0.0 {
        return None;
    }
    let holds = |portal: &Portal, seam: &Seam<'_>| {
        let on_both = |end| a.is_on_line(end, tolerance) && b.is_on_line(end, tolerance);
        (portal.left - portal.right).dot(seam.span()) > 0.0
            && f64::from(portal.width) > tolerance
            && portal.ends().into_iter().all(on_both)
    };
    let out = Some(a.portal_to(b)).filter(|out| holds(out, a))?;
    Some([out, Some(b.portal_to(a)).filter(|back| holds(back, b))?])
}

/// Whether the ground on both sides is within a step, at the middle and at either end of the stretch.
/// Each tile simplifies heights on its own, so one end may be out.
fn within_climb(a: &Seam<'_>, b: &Seam<'_>, portal: &Portal, climb: f64) -> bool {
    let is_step = |point: DVec2| {
        let (here, there) = (a.height_at(point), b.height_at(point));
        (here - there).abs() <= climb + 4.0 * f64::from(f32::EPSILON) * (here.abs() + climb)
    };
    let same_edge = a.ends == [b.ends[1], b.ends[0]];
    same_edge || is_step(portal.left.midpoint(portal.right)) && portal.ends().into_iter().any(is_step)
}
