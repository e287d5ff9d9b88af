//! A look over the whole level: whether it is too large, and what seems wrong with it.

use glam::{DVec3, Vec3, Vec3A, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use waymesh_core::AgentType;
use waymesh_voxel::Facing;

use crate::geometry::{ClassifiedMesh, TriangleClass};
use crate::{BakeError, EmptyReason, Warning};

pub(crate) const MAX_TILES: f64 = 1_000_000.0;
pub(crate) const MAX_CELLS: f64 = 2e10;
/// A triangle longer than this many cells in plan view is pointed out.
const LONG_TRIANGLE: f32 = 32_768.0;

/// How many triangles have some fault, and the first of them.
#[derive(Clone, Default)]
struct FaultCount {
    count: usize,
    first: String,
}

impl FaultCount {
    fn add(&mut self, count: usize, first: impl FnOnce() -> String) {
        if self.count == 0 {
            self.first = first();
        }
        self.count += count;
    }
}

pub(crate) struct MeshStats {
    bounds: Aabb,
    /// The sum of area times normal. Closed things cancel out, so in most levels it points up.
    net_area: DVec3,
    /// Plan-view areas: of floors, of ceilings, and of everything.
    up: f64,
    down: f64,
    covered: f64,
    /// The sum of the triangles' plan-view extents, since even an upright wall passes through tiles.
    length: f64,
    out_of_range: FaultCount,
    stray: FaultCount,
    degenerate: FaultCount,
    /// The greatest plan-view extent of a triangle, and which triangle that is.
    longest: (f32, String),
    pub largest_solid: Option<Aabb>,
}

impl Default for MeshStats {
    fn default() -> Self {
        let (net_area, up, down, covered, length, out_of_range, stray, degenerate, longest, largest_solid) =
            Default::default();
        Self {
            bounds: Aabb::new_invalid(),
            net_area,
            up,
            down,
            covered,
            length,
            out_of_range,
            stray,
            degenerate,
            longest,
            largest_solid,
        }
    }
}

impl MeshStats {
    pub fn of(level: &ClassifiedMesh) -> Self {
        let (mut survey, mut longest, mut bounds) = (Self::default(), None, [Vec3A::MAX, Vec3A::MIN]);
        let name = |triangle: u32| match level.mesh.name.as_str() {
            "" => format!("triangle {triangle}, counted from 0"),
            name => format!("triangle {triangle} of {name:?}, counted from 0"),
        };
        let point = |at: Vec3| format!("{},{},{}", at.x, at.y, at.z);
        for (triangle, &kind) in (0..).zip(&level.kinds) {
            let place = || name(triangle);
            match kind {
                TriangleClass::OutOfRange => survey.out_of_range.add(1, place),
                TriangleClass::Degenerate => survey.degenerate.add(1, place),
                TriangleClass::Stray(corner) => survey.stray.add(1, || {
                    format!(
                        "{}, with a vertex at {}",
                        place(),
                        point(level.corners(triangle)[usize::from(corner)])
                    )
                }),
                TriangleClass::Usable(facing) => {
                    let length = survey.add(level.corners(triangle), facing, &mut bounds);
                    if length > survey.longest.0 {
                        (survey.longest.0, longest) = (length, Some(triangle));
                    }
                }
            }
        }
        survey.bounds = Aabb::new(bounds[0].into(), bounds[1].into());
        if let Some(triangle) = longest {
            let [a, b, c] = level.corners(triangle).map(point);
            survey.longest.1 = format!("{}, with vertices at {a}, {b} and {c}", name(triangle));
        }
        survey
    }

    /// For ground that fills these bounds in plan view, whatever was seen of it.
    pub fn covering(self, [low, high]: [Vec3; 2]) -> Self {
        let covered = (high - low).xz().as_dvec2().element_product();
        Self { bounds: Aabb::new(low, high.with_y(low.y)).merged(&self.bounds), covered, ..self }
    }

    pub fn merged(mut self, other: &Self) -> Self {
        self.bounds.merge(&other.bounds);
        self.net_area += other.net_area;
        (self.up, self.down) = (self.up + other.up, self.down + other.down);
        (self.covered, self.length) = (self.covered + other.covered, self.length + other.length);
        self.out_of_range.add(other.out_of_range.count, || other.out_of_range.first.clone());
        self.stray.add(other.stray.count, || other.stray.first.clone());
        if other.longest.0 > self.longest.0 {
            self.longest.clone_from(&other.longest);
        }
        self.degenerate.add(other.degenerate.count, || other.degenerate.first.clone());
        let solids = self.largest_solid.into_iter().chain(other.largest_solid);
        Self { largest_solid: solids.max_by(|a, b| a.volume().total_cmp(&b.volume())), ..self }
    }

    /// Widens `bounds`, and returns the triangle's extent in plan view.
    #[inline]
    fn add(&mut self, [a, b, c]: [Vec3; 3], facing: Facing, bounds: &mut [Vec3A; 2]) -> f32 {
        let (a, b, c) = (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c));
        let (low, high, area) = (a.min(b).min(c), a.max(b).max(c), (b - a).cross(c - a).as_dvec3() / 2.0);
        *bounds = [bounds[0].min(low), bounds[1].max(high)];
        self.net_area += area;
        self.covered += area.y.abs();
        let length = (high - low).xz().max_element();
        self.length += f64::from(length);
        self.up += if facing == Facing::Up { area.y } else { 0.0 };
        self.down -= if facing == Facing::Down { area.y } else { 0.0 };
        length
    }

    /// Counts tiles from the level's bounds and from its triangles' sizes: each is too many for
    /// some levels, the first for sparse ones and the second for dense ones.
    pub fn check_size(&self, agent: &AgentType) -> Result<(), BakeError> {
        let (cells_across, extent) =
            (f64::from(agent.tile_size), self.bounds.extents().xz().max([0.0; 2].into()));
        let side = cells_across * f64::from(agent.cell_size);
        let by_bounds = (extent.as_dvec2() / side + 1.0).element_product();
        let tiles = by_bounds.min(self.covered / (side * side) + self.length / side);
        let cells = tiles * cells_across * cells_across;
        if tiles > MAX_TILES || cells > MAX_CELLS {
            let longest = self.longest.1.clone();
            return Err(BakeError::TooLarge { width: extent.x, depth: extent.y, tiles, cells, longest });
        }
        Ok(())
    }

    pub fn skipped_triangles(&self) -> impl Iterator<Item = Warning> {
        let found = |faulty: &FaultCount| (faulty.count > 0).then(|| faulty.clone());
        let warnings = [
            found(&self.out_of_range).map(|FaultCount { count, first }| Warning::OutOfRange { count, first }),
            found(&self.stray).map(|FaultCount { count, first }| Warning::StrayVertex { count, first }),
            found(&self.degenerate).map(|FaultCount { count, first }| Warning::Degenerate { count, first }),
        ];
        warnings.into_iter().flatten()
    }

    pub fn warnings(&self, agent: &AgentType) -> Vec<Warning> {
        let (length, triangle) = &self.longest;
        let warnings = [
            (*length > LONG_TRIANGLE * agent.cell_size)
                .then(|| Warning::LongTriangle { length: *length, triangle: triangle.clone() }),
            self.faces_down().then_some(Warning::FacesDown),
            self.faces_sideways().then_some(Warning::WrongUpAxis),
            self.is_enclosed().then_some(Warning::Enclosed),
        ];
        self.skipped_triangles().chain(warnings.into_iter().flatten()).collect()
    }

    pub fn why_empty(&self, agent: &AgentType) -> EmptyReason {
        let extent = self.bounds.extents();
        // Closed slabs have no net area, but a level is usually thinnest along its up axis.
        let is_on_edge = extent.y > 2.0 * extent.z && extent.x > 2.0 * extent.z;
        if extent.min_element() < 0.0 {
            EmptyReason::NoTriangles
        } else if self.faces_sideways() || is_on_edge {
            EmptyReason::WrongUpAxis
        } else if self.faces_down() {
            EmptyReason::FacesDown
        } else if extent.xz().max_element() < 8.0 * agent.radius.max(agent.cell_size) {
            EmptyReason::WrongScale { extent: extent.xz().max_element(), diameter: 2.0 * agent.radius }
        } else if self.up == 0.0 {
            EmptyReason::TooSteep { max_slope: agent.max_slope }
        } else {
            EmptyReason::NoRoom
        }
    }

    fn faces_down(&self) -> bool {
        self.down > 1.5 * self.up && !self.faces_sideways()
    }

    fn faces_sideways(&self) -> bool {
        self.net_area.z.abs() > 2.0 * self.up.max(self.down)
    }

    /// A level that is itself one solid, such as a slab, has no other floor to lose.
    fn is_enclosed(&self) -> bool {
        let has_floor_inside =
            |solid: &Aabb| self.up > 1.05 * f64::from(solid.extents().xz().element_product());
        self.largest_solid.is_some_and(|solid| {
            solid.contains(&self.bounds) && self.up > self.down && has_floor_inside(&solid)
        })
    }
}
