//! Where along a floor's edge there is nothing to step onto.
//!
//! A face supports the edge where it lies within the widest crack of it, and no more than the climb below.
//! Lengths count from the edge's own start, so every tile gets the same answer.

use glam::{DVec2, DVec3, IVec2};

use crate::face_grid::FaceGrid;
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
    grid: FaceGrid,
    /// The face that last supported a whole edge. It is likely to support the next.
    likeliest: Option<usize>,
    gaps: Vec<Stretch>,
    voids: Vec<Stretch>,
}

pub(super) struct Support<'a> {
    faces: &'a [VoxelFace],
    window: Window,
    rules: &'a VoxelRules,
    scratch: &'a mut SupportScratch,
}

impl<'a> Support<'a> {
    pub fn new(
        faces: &'a [VoxelFace],
        window: Window,
        rules: &'a VoxelRules,
        scratch: &'a mut SupportScratch,
    ) -> Self {
        scratch.grid.clear();
        scratch.likeliest = None;
        Self { faces, window, rules, scratch }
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
        let (faces, rules, SupportScratch { grid, likeliest, .. }) =
            (self.faces, self.rules, &mut *self.scratch);
        gaps.clear();
        let supported = |face: usize| supported_by(&faces[face], edge, nearest, rules);
        if likeliest.and_then(supported).is_some_and(|it| it[0] <= stretch[0] && stretch[1] <= it[1]) {
            return;
        }
        gaps.push(stretch);
        grid.fill(faces, |face| face.facing != Facing::Down && face.double_area() != 0, self.window);
        let [from, to] = stretch.map(|distance| edge.at(distance, self.window.origin));
        let out = edge.direction.perp() * f64::from(rules.widest_crack);
        let cells = [from.min(to) + out.min(DVec2::ZERO) - STEP, from.max(to) + out.max(DVec2::ZERO) + STEP]
            .map(|corner| corner.as_ivec2().clamp(IVec2::ZERO, IVec2::splat(self.window.size - 1)));
        let [one, other] = stretch.map(|distance| edge.height_at(distance));
        let heights =
            [one.min(other) - rules.climb - rules.rounding, one.max(other) + rules.headroom + rules.rounding];
        let _ = grid.near(cells, heights).try_for_each(|face| {
            supported(face).inspect(|&support| subtract(gaps, support));
            if gaps.is_empty() {
                *likeliest = Some(face);
                return None;
            }
            Some(())
        });
    }
}

/// Anything above the edge counts too: the agent meets that before it can fall, and rims measure to it.
#[inline]
fn supported_by(face: &VoxelFace, edge: &FloorEdge, nearest: f64, rules: &VoxelRules) -> Option<Stretch> {
    let farthest = f64::from(rules.widest_crack);
    // A slope that falls by more than the climb within a crack's width is a cliff.
    let nearest = if face.facing == Facing::Steep { farthest - STEP } else { nearest };
    let [a, b, c] = face.corners.map(|corner| edge.measure(corner));
    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
    let (lowest, highest) = (-f64::from(rules.climb), f64::from(rules.headroom));
    if most.z < nearest || least.z > farthest || most.y < lowest || least.y > highest {
        return None;
    }
    let mut part = Polygon { corners: [a, b, c, a, a, a, a], count: 3 };
    part.clip(least.z < nearest, |at| at.z - nearest);
    part.clip(most.z > farthest, |at| farthest - at.z);
    part.clip(least.y < lowest, |at| at.y - lowest);
    part.clip(most.y > highest, |at| highest - at.y);
    let along = part.corners[..part.count].iter().map(|corner| [corner.x - STEP, corner.x + STEP]);
    along.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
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

impl Polygon {
    /// Keeps the part in which `depth` is not negative.
    #[inline(always)]
    fn clip(&mut self, is_needed: bool, depth: impl Fn(DVec3) -> f64) {
        if !is_needed || self.count == 0 {
            return;
        }
        let whole = *self;
        let mut from = whole.corners[whole.count - 1];
        self.count = 0;
        for &to in &whole.corners[..whole.count] {
            if (depth(from) < 0.0) != (depth(to) < 0.0) {
                // From the inside out, so that the order of a face's corners changes no rounding.
                let (inner, outer) = if depth(to) < 0.0 { (from, to) } else { (to, from) };
                self.push(inner + (outer - inner) * (depth(inner) / (depth(inner) - depth(outer))));
            }
            if depth(to) >= 0.0 {
                self.push(to);
            }
            from = to;
        }
    }

    #[inline(always)]
    fn push(&mut self, corner: DVec3) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }
}
