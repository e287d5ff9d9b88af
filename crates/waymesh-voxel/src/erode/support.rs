//! Where along a floor's edge there is nothing to step onto.
//!
//! A face supports the edge where it lies within the widest crack of it, and no more than the climb below.
//! Lengths count from the edge's own start, so every tile gets the same answer.

use glam::{DVec2, DVec3, IVec2};

use crate::face_grid::FaceGrids;
use crate::{Facing, LatticePoint, VoxelFace, VoxelRules, Window};

const STEP: f64 = 1.0 / LatticePoint::STEPS as f64;

/// Distances along an edge, in cells.
pub(super) type Stretch = [f64; 2];

/// An edge with its floor on its right.
pub(super) struct FloorEdge {
    pub start: LatticePoint,
    pub direction: DVec2,
    pub length: f64,
    /// For each cell along it.
    rise: f64,
}

impl FloorEdge {
    /// `None` if it has no length in plan view.
    pub fn new([start, end]: [LatticePoint; 2]) -> Option<Self> {
        let along = (end.plan - start.plan).as_dvec2() * STEP;
        let (length, rise) = (along.length(), f64::from(end.y) - f64::from(start.y));
        (length > 0.0).then(|| Self { start, direction: along / length, length, rise: rise / length })
    }

    /// The point at `distance`, in cells from the corner of `cell`, which counts from the level's origin.
    #[inline]
    pub fn at(&self, distance: f64, cell: IVec2) -> DVec2 {
        (self.start.plan.as_dvec2() * STEP - cell.as_dvec2()) + self.direction * distance
    }

    #[inline]
    pub fn height_at(&self, distance: f64) -> f32 {
        (f64::from(self.start.y) + self.rise * distance) as f32
    }

    #[inline]
    pub fn is_level_at(&self, height: f32) -> bool {
        self.rise == 0.0 && self.start.y == height
    }

    /// The stretch that is in the window, or just outside it.
    pub fn within(&self, window: Window) -> Option<Stretch> {
        let (start, mut stretch) = (self.at(0.0, window.origin), [0.0, self.length]);
        for (start, step) in [(start.x, self.direction.x), (start.y, self.direction.y)] {
            let (before, after) = (-1.0 - start, f64::from(window.size + 1) - start);
            if step != 0.0 {
                let (a, b) = (before / step, after / step);
                stretch = [stretch[0].max(a.min(b)), stretch[1].min(a.max(b))];
            } else if before > 0.0 || after < 0.0 {
                return None;
            }
        }
        (stretch[0] < stretch[1]).then_some(stretch)
    }

    /// How far along the edge a point is, how far above it, and how far out from it.
    #[inline]
    fn measure(&self, point: LatticePoint) -> DVec3 {
        let offset = (point.plan - self.start.plan).as_dvec2() * STEP;
        let along = self.direction.dot(offset);
        let above = f64::from(point.y) - f64::from(self.start.y) - self.rise * along;
        DVec3::new(along, above, self.direction.perp_dot(offset))
    }
}

#[derive(Default)]
pub(super) struct SupportScratch {
    /// The face that last supported a whole edge. It is likely to support the next.
    likeliest: Option<usize>,
    gaps: Vec<Stretch>,
    voids: Vec<Stretch>,
}

pub(super) struct Support<'a> {
    faces: &'a [VoxelFace],
    grids: &'a mut FaceGrids,
    window: Window,
    rules: &'a VoxelRules,
    scratch: &'a mut SupportScratch,
}

impl<'a> Support<'a> {
    pub fn new(
        faces: &'a [VoxelFace],
        grids: &'a mut FaceGrids,
        window: Window,
        rules: &'a VoxelRules,
        scratch: &'a mut SupportScratch,
    ) -> Self {
        scratch.likeliest = None;
        Self { faces, grids, window, rules, scratch }
    }

    /// The parts of `stretch` at which the floor drops away.
    pub fn drops(&mut self, edge: &FloorEdge, stretch: Stretch) -> &[Stretch] {
        let (mut gaps, crack) = (std::mem::take(&mut self.scratch.gaps), f64::from(self.rules.widest_crack));
        self.find_gaps(edge, stretch, STEP / 2.0, &mut gaps);
        gaps.retain(|&gap| gap[1] - gap[0] > crack || self.opens_out(edge, gap));
        self.scratch.gaps = gaps;
        &self.scratch.gaps
    }

    /// Whether a short gap is part of a wide void, and not just the mouth of another crack.
    fn opens_out(&mut self, edge: &FloorEdge, [start, end]: Stretch) -> bool {
        let (mut voids, crack) =
            (std::mem::take(&mut self.scratch.voids), f64::from(self.rules.widest_crack));
        self.find_gaps(edge, [start - crack, end + crack], crack / 2.0, &mut voids);
        let is_wide = voids.iter().any(|void| void[1] - void[0] > crack && void[0] < end && start < void[1]);
        self.scratch.voids = voids;
        is_wide
    }

    /// Sets `gaps` to the parts of `stretch` that have no support from `nearest` outwards.
    fn find_gaps(&mut self, edge: &FloorEdge, stretch: Stretch, nearest: f64, gaps: &mut Vec<Stretch>) {
        let (faces, rules, likeliest) = (self.faces, self.rules, &mut self.scratch.likeliest);
        gaps.clear();
        let supported =
            |face: usize, gaps: &[Stretch]| supported_by(&faces[face], edge, gaps, nearest, rules);
        let is_whole = |it: Stretch| it[0] <= stretch[0] && stretch[1] <= it[1];
        if likeliest.and_then(|face| supported(face, &[stretch])).is_some_and(is_whole) {
            return;
        }
        gaps.push(stretch);
        let [from, to] = stretch.map(|distance| edge.at(distance, self.window.origin));
        let out = edge.direction.perp() * f64::from(rules.widest_crack);
        let cells = [from.min(to) + out.min(DVec2::ZERO) - STEP, from.max(to) + out.max(DVec2::ZERO) + STEP]
            .map(|corner| corner.as_ivec2().clamp(IVec2::ZERO, IVec2::splat(self.window.size - 1)));
        let [one, other] = stretch.map(|distance| edge.height_at(distance));
        let heights =
            [one.min(other) - rules.climb - rules.rounding, one.max(other) + rules.headroom + rules.rounding];
        self.grids.tops(faces, self.window).search(cells, heights, |face| {
            if let Some(support) = supported(face, gaps) {
                subtract(gaps, support);
            }
            *likeliest = if gaps.is_empty() { Some(face) } else { *likeliest };
            gaps.is_empty()
        });
    }
}

/// The stretch that a face supports, if that may be in any of `gaps`. Anything above the edge counts too: the
/// agent meets that before it can fall, and rims measure to it.
fn supported_by(
    face: &VoxelFace,
    edge: &FloorEdge,
    gaps: &[Stretch],
    nearest: f64,
    rules: &VoxelRules,
) -> Option<Stretch> {
    let farthest = f64::from(rules.widest_crack);
    // A slope that falls by more than the climb within a crack's width is a cliff.
    let nearest = if face.facing == Facing::Steep { farthest - STEP } else { nearest };
    let [a, b, c] = &face.corners;
    let (a, b, c) = (edge.measure(*a), edge.measure(*b), edge.measure(*c));
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    let (lowest, highest) = (-f64::from(rules.climb), f64::from(rules.headroom));
    let is_beside = |gap: &Stretch| least.x - STEP < gap[1] && gap[0] < most.x + STEP;
    if most.z < nearest
        || least.z > farthest
        || most.y < lowest
        || least.y > highest
        || !gaps.iter().any(is_beside)
    {
        return None;
    }
    let whole = Polygon { corners: [a, b, c, a, a, a, a], count: 3 };
    let (mut one, mut other) = (whole, whole);
    let mut part = Clipper { kept: &mut one, spare: &mut other };
    part.clip(least.z < nearest, |at| at.z - nearest);
    part.clip(most.z > farthest, |at| farthest - at.z);
    part.clip(least.y < lowest, |at| at.y - lowest);
    part.clip(most.y > highest, |at| highest - at.y);
    let along = part.kept.corners().iter().map(|corner| [corner.x - STEP, corner.x + STEP]);
    along.reduce(|a, b| [if a[0] < b[0] { a[0] } else { b[0] }, if a[1] > b[1] { a[1] } else { b[1] }])
}

fn subtract(gaps: &mut Vec<Stretch>, [start, end]: Stretch) {
    for at in (0..gaps.len()).rev() {
        let gap = gaps[at];
        if start < gap[1] && gap[0] < end {
            gaps.swap_remove(at);
            gaps.extend([[gap[0], start], [end, gap[1]]].into_iter().filter(|rest| rest[0] < rest[1]));
        }
    }
}

/// A triangle that is cut by up to four planes.
#[derive(Clone, Copy)]
struct Polygon {
    corners: [DVec3; 7],
    count: usize,
}

/// Cuts from one polygon into the other and back, which saves copying.
struct Clipper<'a> {
    kept: &'a mut Polygon,
    spare: &'a mut Polygon,
}

impl Clipper<'_> {
    /// Keeps the part in which `depth` is not negative.
    #[inline(always)]
    fn clip(&mut self, is_needed: bool, depth: impl Fn(DVec3) -> f64) {
        let Some(&(mut from)) = self.kept.corners().last().filter(|_| is_needed) else { return };
        self.spare.count = 0;
        for &to in self.kept.corners() {
            if (depth(from) < 0.0) != (depth(to) < 0.0) {
                // From the inside out, so that the order of a face's corners changes no rounding.
                let (inner, outer) = if depth(to) < 0.0 { (from, to) } else { (to, from) };
                self.spare.push(inner + (outer - inner) * (depth(inner) / (depth(inner) - depth(outer))));
            }
            if depth(to) >= 0.0 {
                self.spare.push(to);
            }
            from = to;
        }
        std::mem::swap(&mut self.kept, &mut self.spare);
    }
}

impl Polygon {
    #[inline(always)]
    fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    #[inline(always)]
    fn push(&mut self, corner: DVec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }
}
