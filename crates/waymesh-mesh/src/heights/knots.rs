//! Knots: vertices along an edge, where the ground bends.

use std::ops::Range;

use waymesh_voxel::{Ground, Heading, LatticePoint};

use super::profile::EdgeProfile;
use super::seams::{Seams, height_on, place};
use crate::cursor::CellCursor;
use crate::polygons::{HalfEdge, Polygons, Twin};
use crate::vertices::{Vertex, Vertices};

#[derive(Default)]
pub(super) struct Knots {
    all: Vec<u32>,
    of_edge: Vec<Range<usize>>,
    seams: Seams,
    profile: EdgeProfile,
}

impl Knots {
    /// The knots of an edge, from its start.
    pub fn of(&self, edge: u32) -> &[u32] {
        &self.all[self.of_edge[edge as usize].clone()]
    }

    /// This comes first, as it also moves the corners on seams to the height that both tiles agree on.
    pub fn tie_seams(
        &mut self,
        polygons: &Polygons,
        vertices: &mut Vertices,
        ground: &Ground,
        tolerance: f32,
    ) {
        self.all.clear();
        self.of_edge.clear();
        self.of_edge.resize(polygons.edge_count(), 0..0);
        self.seams.clear(ground);
        let may_bend =
            |edge: &HalfEdge| edge.twin == Twin::Seam && !ground.run(edge.cell.run).is_on_level_island;
        for &edge in polygons.rings().flatten().filter(|&&edge| may_bend(polygons.edge(edge))) {
            let [from, to] = polygons.ends(edge);
            let is_backwards = place(vertices[to].plan - vertices[from].plan) < 0;
            let [first, last] =
                if is_backwards { [vertices[to], vertices[from]] } else { [vertices[from], vertices[to]] };
            let along = if first.plan.y == last.plan.y { Heading::PlusX } else { Heading::PlusZ };
            let own = polygons.edge(edge).cell;
            let (bends, start) =
                (self.seams.stretch_beside(own, along, is_backwards, ground, tolerance), self.all.len());
            for end in [from, to] {
                vertices[end].y = height_on(bends, vertices[end].plan);
            }
            let between = bends
                .iter()
                .filter(|bend| (place(first.plan) + 1..place(last.plan)).contains(&place(bend.plan)));
            self.all.extend(between.map(|&bend| vertices.add(bend)));
            self.give(edge, start, is_backwards);
        }
    }

    /// An edge of a level polygon needs no knots.
    pub fn tie_the_rest(
        &mut self,
        polygons: &Polygons,
        is_level: &[bool],
        vertices: &mut Vertices,
        ground: &Ground,
        tolerance: f32,
    ) {
        let is_uneven = |edge| polygons.edge(edge).polygon.is_some_and(|polygon| !is_level[polygon as usize]);
        for &edge in polygons.rings().flatten().filter(|&&edge| is_uneven(edge)) {
            let twin = match polygons.edge(edge).twin {
                Twin::Wall => None,
                Twin::Edge(twin) if twin > edge && is_uneven(twin) => Some(twin),
                Twin::Edge(_) | Twin::Seam => continue,
            };
            self.sample(polygons.ends(edge).map(|end| vertices[end]), ground);
            let (bends, start) = (self.profile.bends(tolerance), self.all.len());
            let inner = bends.len() - 2;
            self.all.extend(bends.skip(1).take(inner).map(|bend| vertices.add(bend)));
            self.give(edge, start, false);
            if let Some(twin) = twin {
                self.all.extend_from_within(start..);
                self.give(twin, start + inner, true);
            }
        }
    }

    /// Gives `edge` the knots from `start` on.
    fn give(&mut self, edge: u32, start: usize, is_backwards: bool) {
        if is_backwards {
            self.all[start..].reverse();
        }
        self.of_edge[edge as usize] = start..self.all.len();
    }

    fn sample(&mut self, [from, to]: [Vertex; 2], ground: &Ground) {
        let steps =
            ((to.plan - from.plan).abs().max_element() + LatticePoint::STEPS / 2) / LatticePoint::STEPS;
        let (stride, mut walker) = ((to.plan - from.plan).as_vec2() / steps as f32, CellCursor::at(&from));
        let samples = &mut self.profile.samples;
        samples.clear();
        samples.push(from);
        samples.extend((1..steps).map(|step| {
            let plan = from.plan.as_vec2() + stride * step as f32;
            walker.walk_to(plan / LatticePoint::STEPS as f32, ground);
            Vertex { plan: (plan + 0.5).as_ivec2(), y: walker.height(ground), cell: walker.cell }
        }));
        samples.push(to);
    }
}
