//! The parts of a polygon that fit, as convex outlines.
//!
//! Each wall nearby takes a rectangle out of the polygon, and each convex corner a sector. Taking one convex shape
//! out of another leaves a convex part for each side that cuts it.

use glam::DVec2;
use waymesh_core::plan::{clip, double_area, sides, turn};

use super::arc::{ArcCutter, Disc, most_sag};
use super::walls::{PlanWall, WallFinder, gap_squared};
use crate::filter::FilteredMesh;
use crate::mesh::Key;

#[derive(Debug, Default)]
pub(crate) struct Eroder {
    finder: WallFinder,
    shape: Vec<DVec2>,
}

impl Eroder {
    /// Each part is wound as the polygon is.
    pub fn parts_of(&mut self, view: FilteredMesh, polygon: Key) -> Vec<Vec<DVec2>> {
        let outline: Vec<_> =
            view.mesh.tile(polygon.slot).topology.edges(polygon.index).map(|it| it.0).collect();
        if !view.is_wide() {
            return vec![outline];
        }
        let (walls, tolerance) = (self.walls_near(view, polygon, &outline), view.mesh.seam_tolerance());
        let mut parts = vec![outline];
        for wall in &walls {
            let [from, to] = wall.ends;
            let (out, behind) = (wall.normal() * view.margin(), wall.normal() * -tolerance);
            take_out(&mut parts, &[to + out, from + out, from + behind, to + behind], tolerance);
        }
        for wall in &walls {
            for next in walls.iter().filter(|next| next.ends[0].distance(wall.ends[1]) <= tolerance) {
                self.take_out_sector(view, [wall, next], &mut parts);
            }
        }
        parts
    }

    /// The walls of its own storey that are within the margin of a polygon.
    fn walls_near(&mut self, view: FilteredMesh, polygon: Key, outline: &[DVec2]) -> Vec<PlanWall> {
        let reach = view.margin() + most_sag(view);
        let is_near = |ends| sides(outline).any(|side| gap_squared(side.into(), ends) <= reach * reach);
        let mut walls = Vec::new();
        self.finder.flood.fill(view, polygon, |portal| is_near(portal.ends()));
        for other in self.finder.flood.polygons() {
            PlanWall::visit(view, other, |wall| is_near(wall.ends), |wall| walls.push(wall));
        }
        walls.retain(|wall| {
            let ours = outline.iter().copied().chain(wall.ends.map(|end| view.mesh.nearest_in(polygon, end)));
            let mut near = ours.filter(|&point| wall.is_within(point, reach));
            near.any(|point| self.finder.leads_to(view, wall.polygon, (point, reach), |it| it == polygon))
        });
        walls
    }

    fn take_out_sector(&mut self, view: FilteredMesh, walls: [&PlanWall; 2], parts: &mut Vec<Vec<DVec2>>) {
        let (corner, normals) = (walls[0].ends[1], walls.map(PlanWall::normal));
        if normals[0].perp_dot(normals[1]) < 0.0 {
            self.shape.clear();
            self.shape.extend([corner, corner + normals[1] * view.margin()]);
            let (disc, headings) =
                (Disc::round(corner, 1.0, view.margin()), [normals[1].perp(), normals[0].perp()]);
            ArcCutter::new(view).cut(&disc, headings, &[], &mut self.shape);
            self.shape.push(corner + normals[0] * view.margin());
            take_out(parts, &self.shape, view.mesh.seam_tolerance());
        }
    }
}

/// Takes a convex shape out of each part, and drops what is thinner than `tolerance`.
fn take_out(parts: &mut Vec<Vec<DVec2>>, shape: &[DVec2], tolerance: f64) {
    let is_thick = |part: &Vec<DVec2>| {
        part.len() > 2 && double_area(part) > tolerance * sides(part).map(|(a, b)| a.distance(b)).sum::<f64>()
    };
    let on_the_left = |part: &[DVec2], (from, to): (DVec2, DVec2)| -> Vec<DVec2> {
        clip(part, |point| turn(from, to, point)).collect()
    };
    for mut rest in std::mem::take(parts) {
        let overlap =
            sides(shape).try_fold(rest.clone(), |it, side| Some(on_the_left(&it, side)).filter(is_thick));
        let Some(overlap) = overlap else {
            parts.push(rest);
            continue;
        };
        let bounds_it = |&(from, to): &(DVec2, DVec2)| {
            overlap.iter().filter(|&&point| turn(from, to, point) <= tolerance * from.distance(to)).count()
                > 1
        };
        for (from, to) in sides(shape).filter(bounds_it) {
            parts.extend(Some(on_the_left(&rest, (to, from))).filter(is_thick));
            rest = on_the_left(&rest, (from, to));
        }
    }
}
