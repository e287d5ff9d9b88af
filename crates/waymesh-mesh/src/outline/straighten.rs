//! Chooses the corners of every chain. Walls come first, and run on through the junctions that can move.

use std::ops::Range;

use glam::Vec2;
use waymesh_voxel::{Ground, LatticePoint, VoxelRules};

use super::contour::Contour;
use super::simplify::{Point, Role, Tolerance, snapped};
use super::{Beyond, Detail, Junction, Outlines, Side, Stop};
use crate::vertices::corner_of;

/// How far the border between two areas may move from the cells' sides, and one within an area.
const BETWEEN_AREAS: [f32; 1] = [0.75];
const WITHIN_AN_AREA: [f32; 3] = [1e9, 2.0, 0.75];

impl Outlines {
    pub(super) fn straighten(&mut self, ground: &Ground, rules: &VoxelRules) {
        self.stops.clear();
        self.chains.iter_mut().for_each(|chain| chain.stops = 0..0);
        self.place_junctions(ground, rules);
        // Walls that are left after the first round are loops.
        for are_loops in [false, true] {
            for number in 0..self.chains.len() {
                let chain = &self.chains[number];
                let is_first = are_loops || self.role_of(chain.ends[0]) == Role::Fixed;
                if chain.beyond == Beyond::Wall && chain.stops.is_empty() && is_first {
                    self.straighten_walls(number, ground, rules);
                }
            }
        }
        self.walls_end = (self.corners.len(), self.stops.len());
        self.straighten_borders(ground);
    }

    /// Seams count as borders here.
    pub(super) fn straighten_borders(&mut self, ground: &Ground) {
        self.corners.truncate(self.walls_end.0);
        self.stops.truncate(self.walls_end.1);
        for number in 0..self.chains.len() {
            if self.chains[number].beyond != Beyond::Wall {
                self.straighten_border(number, ground);
            }
        }
    }

    fn place_junctions(&mut self, ground: &Ground, rules: &VoxelRules) {
        let contour = Contour { sides: &self.sides, ground, rules };
        let sides = |wall: Option<u32>| Some(self.chains[wall? as usize].sides.clone());
        let place = |junction: &Junction| match (
            junction.on_seam,
            sides(junction.walls[0]),
            sides(junction.walls[1]),
        ) {
            (None, Some(arriving), Some(leaving)) if junction.detail < Detail::CELLS => {
                contour.between(arriving.end - 1, leaving.start, junction.detail)
            }
            (on_seam, ..) => on_seam.unwrap_or(junction.corner.as_vec2()),
        };
        self.corners.clear();
        self.corners.extend(self.junctions.iter().map(|it| (in_steps(place(it)), it.cell)));
    }

    fn role_of(&self, junction: u32) -> Role {
        let Junction { corner, on_seam, walls, border, detail, .. } = self.junctions[junction as usize];
        match border {
            _ if on_seam.is_some() || walls.contains(&None) || detail > Detail::default() => Role::Fixed,
            None => Role::Start,
            Some(Beyond::Regions { same_mark: true, .. }) => Role::Junction(corner.as_vec2()),
            Some(_) => Role::Fixed,
        }
    }

    fn place_of(&self, junction: u32) -> Vec2 {
        self.corners[junction as usize].0.as_vec2() / LatticePoint::STEPS as f32
    }

    fn add_junction(&mut self, junction: u32, side: u32, role: Role, tolerance: Tolerance) {
        let at = self.place_of(junction);
        let points = &mut self.simplifier.points;
        points.pop_if(|last| last.role == Role::Plain && last.at == at);
        points.push(Point { at, side, tolerance, role });
    }

    /// The wall that goes on from `chain` without a fixed corner between, unless that is `first` again.
    fn wall_after(&self, chain: usize, first: usize) -> Option<usize> {
        let end = self.chains[chain].ends[1];
        let next = self.junctions[end as usize].walls[1].filter(|_| self.role_of(end) != Role::Fixed);
        next.map(|next| next as usize).filter(|&next| next != first)
    }

    fn straighten_walls(&mut self, first: usize, ground: &Ground, rules: &VoxelRules) {
        let sides = std::mem::take(&mut self.sides);
        let contour = Contour { sides: &sides, ground, rules };
        self.simplifier.points.clear();
        let mut next = Some(first);
        while let Some(number) = next {
            let (own, [start, end]) = (self.chains[number].sides.clone(), self.chains[number].ends);
            self.add_junction(start, own.start, self.role_of(start), contour.tolerance(&own, own.start));
            contour.add_points(
                own.clone(),
                [start, end].map(|it| self.place_of(it)),
                &mut self.simplifier.points,
            );
            if self.role_of(end) == Role::Fixed {
                self.add_junction(end, own.end - 1, Role::Fixed, contour.tolerance(&own, own.end - 1));
            }
            next = self.wall_after(number, first);
        }
        let bounds = contour.bounds();
        self.sides = sides;
        self.keep_corners(first, Some(bounds));
    }

    fn straighten_border(&mut self, number: usize, ground: &Ground) {
        let (chain, any) = (self.chains[number].clone(), Tolerance::within(f32::MAX));
        let tolerances: &[f32] = match chain.beyond {
            Beyond::Regions { same_mark: false, .. } => &BETWEEN_AREAS,
            _ => &WITHIN_AN_AREA,
        };
        let sides = &self.sides[chain.sides.start as usize..chain.sides.end as usize];
        let is_straight = !matches!(chain.beyond, Beyond::Regions { .. })
            || sides.iter().all(|side| side.detail.pick(tolerances) == WITHIN_AN_AREA[0]);
        self.simplifier.points.clear();
        self.add_junction(chain.ends[0], chain.sides.start, Role::Fixed, any);
        for side in chain.sides.clone().filter(|_| !is_straight) {
            if let Some(at) = self.border_point(side, &chain.sides, ground) {
                let tolerance = Tolerance::within(self.sides[side as usize].detail.pick(tolerances));
                self.simplifier.points.push(Point { at, side, tolerance, role: Role::Plain });
            }
        }
        self.add_junction(chain.ends[1], chain.sides.end - 1, Role::Fixed, any);
        self.keep_corners(number, None);
    }

    /// The point that one of a border's sides adds to it, if any.
    fn border_point(&self, side: u32, all: &Range<u32>, ground: &Ground) -> Option<Vec2> {
        let Side { cell, heading, detail, .. } = self.sides[side as usize];
        if (Detail::POINTS..Detail::CELLS).contains(&detail) {
            // In a narrow way, the corners of cells are off the ground.
            let across = ground.step(cell, heading.right())?;
            return Some(snapped(ground.place_in(cell).midpoint(ground.place_in(across))));
        }
        // A junction is off the lattice, so the corners next to one are needed even on a straight border.
        let is_needed = side > all.start
            && (side == all.start + 1
                || side + 1 == all.end
                || self.sides[side as usize - 1].heading != heading);
        is_needed.then(|| corner_of(ground.position(cell), heading).as_vec2())
    }

    /// Simplifies the points, and gives what is left to the chains from `first` on.
    fn keep_corners(&mut self, first: usize, bounds: Option<[f32; 2]>) {
        let mut simplifier = std::mem::take(&mut self.simplifier);
        let mut open = None;
        for point in simplifier.simplify(bounds) {
            let corner = (in_steps(point.at), self.sides[point.side as usize].cell);
            if point.role == Role::Plain {
                self.stops.push(Stop { corner: self.corners.len() as u32, side: point.side });
                self.corners.push(corner);
                continue;
            }
            open = open.map_or(Some(first), |chain| {
                self.close(chain);
                self.wall_after(chain, first).filter(|_| bounds.is_some())
            });
            if let Some(chain) = open.map(|number| &mut self.chains[number]) {
                chain.stops.start = self.stops.len() as u32;
                self.stops.push(Stop { corner: chain.ends[0], side: chain.sides.start });
                if point.role != Role::Fixed {
                    self.corners[chain.ends[0] as usize] = corner;
                }
            }
        }
        open.into_iter().for_each(|chain| self.close(chain));
        self.simplifier = simplifier;
    }

    fn close(&mut self, chain: usize) {
        let chain = &mut self.chains[chain];
        self.stops.push(Stop { corner: chain.ends[1], side: chain.sides.end - 1 });
        chain.stops.end = self.stops.len() as u32;
    }
}

fn in_steps(cells: Vec2) -> glam::IVec2 {
    (cells * LatticePoint::STEPS as f32).as_ivec2()
}
