//! A 2D level, as the mesh that it is baked from.

use earcut::Earcut;
use glam::{DVec2, Vec2, Vec3};

use super::{Mesh, SceneError, SceneFault};
use crate::Area;
use crate::axes::width;
use crate::plan::{double_area, sides, turn};

/// Outlines on the ground, as (x, z), from which a 2D level's [`Mesh`] is made. They may be concave, may be wound either way,
/// and may overlap each other.
///
/// All lies at height 0, where the area with the higher number wins. So a solid is a floor of [`Area::UNWALK`]. It has walls
/// too, which keep it from being lost if it is thinner than a cell.
#[derive(Clone, Debug, Default)]
pub struct FloorPlan {
    triangles: Vec<([Vec2; 3], Area)>,
    walls: Vec<[Vec2; 2]>,
}

impl FloorPlan {
    /// The ground within `outlines`, less what is within `holes`. An outline that is wholly within a hole is an island.
    ///
    /// # Errors
    /// Names an outline that has under three corners, has one that is not finite, or crosses itself.
    pub fn of_outlines(outlines: &[Vec<Vec2>], holes: &[Vec<Vec2>], area: Area) -> Result<Self, SceneError> {
        let mut plan = Self::default();
        for (number, outline) in outlines.iter().enumerate() {
            plan.add_floor(outline, area).map_err(|fault| fault.of(&format!("outline {number}"), ""))?;
        }
        for (number, hole) in holes.iter().enumerate() {
            let islands = outlines.iter().filter(|outline| outline.iter().all(|&corner| holds(hole, corner)));
            let rings: Vec<&[Vec2]> = [hole].into_iter().chain(islands).map(Vec::as_slice).collect();
            plan.add_solid_between(&rings).map_err(|fault| fault.of(&format!("hole {number}"), ""))?;
        }
        Ok(plan)
    }

    /// Adds ground.
    ///
    /// # Errors
    /// The outline has under three corners, has one that is not finite, or crosses itself.
    pub fn add_floor(&mut self, outline: &[Vec2], area: Area) -> Result<(), SceneFault> {
        self.fill(&[outline], area)
    }

    /// Takes the ground within `outline` away.
    ///
    /// # Errors
    /// As for [`add_floor`](Self::add_floor).
    pub fn add_solid(&mut self, outline: &[Vec2]) -> Result<(), SceneFault> {
        self.add_solid_between(&[outline])
    }

    /// Adds a wall of no thickness along a line.
    pub fn add_wall(&mut self, line: &[Vec2]) {
        self.walls.extend(line.windows(2).map(|ends| [ends[0], ends[1]]));
    }

    fn add_solid_between(&mut self, rings: &[&[Vec2]]) -> Result<(), SceneFault> {
        self.fill(rings, Area::UNWALK)?;
        self.walls.extend(rings.iter().flat_map(|ring| sides(ring)).map(<[Vec2; 2]>::from));
        Ok(())
    }

    /// Covers the first ring, but for the others.
    fn fill(&mut self, rings: &[&[Vec2]], area: Area) -> Result<(), SceneFault> {
        let (mut corners, mut starts, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        for ring in rings {
            let start = corners.len();
            corners.extend(ring.iter().map(|corner| corner.as_dvec2()));
            if ring.len() < 3 || !ring.iter().all(|corner| corner.is_finite()) {
                return Err(SceneFault::NotAnOutline);
            }
            starts.push(start);
            sizes.push(double_area(&corners[start..]).abs());
        }
        let mut ears = Vec::new();
        Earcut::new().earcut(corners.iter().map(DVec2::to_array), &starts[1..], &mut ears);
        let ears = ears.as_chunks().0.iter().map(|ear: &[usize; 3]| ear.map(|corner| corners[corner]));
        let covered: f64 = ears.clone().map(|[a, b, c]| turn(a, b, c).abs()).sum();
        let within = sizes[0] - sizes[1..].iter().sum::<f64>();
        // Ears cover just what an outline does, unless it crosses itself.
        if (covered - within).abs() > 1e-4 * covered.max(within) {
            return Err(SceneFault::NotAnOutline);
        }
        for [a, b, c] in ears.filter(|&[a, b, c]| turn(a, b, c) != 0.0) {
            let facing_up = if turn(a, b, c) < 0.0 { [a, b, c] } else { [a, c, b] };
            self.triangles.push((facing_up.map(|corner| corner.as_vec2()), area));
        }
        Ok(())
    }

    /// Its mesh. Walls must be higher than an agent climbs, and by default are a sixteenth of the plan's width.
    ///
    /// # Errors
    /// It is too large for a mesh.
    pub fn mesh(&self, wall_height: Option<f32>) -> Result<Mesh, SceneError> {
        let top = wall_height.unwrap_or_else(|| width(self.triangles.iter().flat_map(|it| it.0)) / 16.0);
        let at = |point: Vec2, height| Vec3::new(point.x, height, point.y);
        let floors = self.triangles.iter().map(|(corners, area)| (corners.map(|it| at(it, 0.0)), *area));
        let walls = self.walls.iter().filter(|[a, b]| a != b).flat_map(|&[a, b]| {
            [[at(a, 0.0), at(b, 0.0), at(b, top)], [at(a, 0.0), at(b, top), at(a, top)]]
                .map(|it| (it, Area::UNWALK))
        });
        let (corners, areas): (Vec<[Vec3; 3]>, Vec<Area>) = floors.chain(walls).unzip();
        let triangles = (0..corners.len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        Mesh::with_areas(corners.into_flattened(), triangles, areas)
    }
}

/// Whether a line from `point` along x crosses the outline an odd number of times.
fn holds(outline: &[Vec2], point: Vec2) -> bool {
    let is_crossed = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    sides(outline).filter(is_crossed).count() % 2 == 1
}
