//! Knots: vertices along an edge, where the ground bends.

use std::ops::Range;

use glam::IVec2;
use waymesh_voxel::{Cell, Ground, Heading, Point};

use super::sample::Walker;
use crate::polygons::{Polygons, Twin};
use crate::vertices::{Vertex, Vertices, cells_around, corner_height, corner_of};

#[derive(Default)]
pub(super) struct Knots {
    all: Vec<u32>,
    of_edge: Vec<Range<usize>>,
    /// The ground along the current line, at even steps.
    profile: Vec<Vertex>,
    /// The samples of the profile to keep, in order, with its ends.
    bends: Vec<usize>,
}

impl Knots {
    /// The knots of an edge, from its start.
    pub fn of(&self, edge: u32) -> &[u32] {
        &self.all[self.of_edge[edge as usize].clone()]
    }

    /// The tile across a seam has its corners in other places. So both tiles simplify the whole
    /// stretch of ground along the seam, which they see alike, and put their corners on that line.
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
        for &edge in polygons.rings().flatten().filter(|&&edge| polygons.edge(edge).twin == Twin::Seam) {
            let ends = polygons.ends(edge);
            self.sample_seam(ends.map(|end| vertices[end]), ground);
            self.find_bends(tolerance);
            let place = |end: u32| (vertices[end].plan - self.profile[0].plan).element_sum() / Point::STEPS;
            let [from, to] = ends.map(|end| place(end) as usize);
            (vertices[ends[0]].y, vertices[ends[1]].y) =
                (self.height_on_bends(from), self.height_on_bends(to));
            self.add_knots(edge, from.min(to)..from.max(to), vertices);
            if from > to {
                self.all[self.of_edge[edge as usize].clone()].reverse();
            }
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
            self.sample_edge(polygons.ends(edge).map(|end| vertices[end]), ground);
            self.find_bends(tolerance);
            self.add_knots(edge, 0..self.profile.len() - 1, vertices);
            if let Some(twin) = twin {
                let start = self.all.len();
                self.all.extend_from_within(self.of_edge[edge as usize].clone());
                self.all[start..].reverse();
                self.of_edge[twin as usize] = start..self.all.len();
            }
        }
    }

    /// Gives `edge` the bends strictly between the ends of `samples`.
    fn add_knots(&mut self, edge: u32, samples: Range<usize>, vertices: &mut Vertices) {
        let start = self.all.len();
        let within = self.bends.iter().filter(|&&bend| samples.start < bend && bend < samples.end);
        self.all.extend(within.map(|&bend| vertices.add(self.profile[bend])));
        self.of_edge[edge as usize] = start..self.all.len();
    }

    fn sample_edge(&mut self, [from, to]: [Vertex; 2], ground: &Ground) {
        let steps = (to.plan - from.plan).abs().max_element() / Point::STEPS;
        let (stride, mut walker) = ((to.plan - from.plan).as_vec2() / steps as f32, Walker::at(&from));
        self.profile.clear();
        self.profile.push(from);
        self.profile.extend((1..steps).map(|step| {
            let plan = from.plan.as_vec2() + stride * step as f32;
            walker.walk_to(plan / Point::STEPS as f32, ground);
            Vertex { plan: (plan + 0.5).as_ivec2(), y: walker.height(ground), cell: walker.cell }
        }));
        self.profile.push(to);
    }

    /// Samples every corner along the stretch that the edge is part of, towards +x or +z.
    fn sample_seam(&mut self, [from, to]: [Vertex; 2], ground: &Ground) {
        let along = if from.plan.y == to.plan.y { Heading::PlusX } else { Heading::PlusZ };
        let first = if (to.plan - from.plan).element_sum() > 0 { from } else { to };
        let mut pair = SeamPair::at(&first, along, ground);
        while let Some(before) = pair.step(along.back(), ground) {
            pair = before;
        }
        let mut plan = corner_of(ground.position(pair.left), along) * Point::STEPS;
        self.profile.clear();
        self.profile.push(Vertex { plan, y: corner_height(ground, pair.left, along), cell: pair.left });
        loop {
            plan += along.offset() * Point::STEPS;
            let Some(next) = pair.step(along, ground) else { break };
            self.profile.push(Vertex { plan, y: (pair.height + next.height) / 2.0, cell: next.left });
            pair = next;
        }
        self.profile.push(Vertex {
            plan,
            y: corner_height(ground, pair.left, along.left()),
            cell: pair.left,
        });
    }

    /// Douglas and Peucker's simplification of the profile.
    fn find_bends(&mut self, tolerance: f32) {
        self.bends.clear();
        self.bends.extend([0, self.profile.len() - 1]);
        let mut settled = 0;
        while let Some(&[first, last]) = self.bends.get(settled..settled + 2) {
            let (start, rise) = (self.profile[first].y, self.profile[last].y - self.profile[first].y);
            let (slope, mut worst) = (rise / (last - first) as f32, (tolerance, None));
            for (step, sample) in self.profile[first..last].iter().enumerate() {
                let error = (sample.y - start - slope * step as f32).abs();
                if error > worst.0 {
                    worst = (error, Some(first + step));
                }
            }
            match worst.1 {
                Some(bend) => self.bends.insert(settled + 1, bend),
                None => settled += 1,
            }
        }
    }

    fn height_on_bends(&self, sample: usize) -> f32 {
        let next = self.bends.partition_point(|&bend| bend < sample);
        let (before, after) = (self.bends[next.saturating_sub(1)], self.bends[next]);
        let share = (after - sample) as f32 / (after - before).max(1) as f32;
        self.profile[after].y + (self.profile[before].y - self.profile[after].y) * share
    }
}

/// Two cells that join across a seam, seen along +x or +z.
#[derive(Clone, Copy)]
struct SeamPair {
    left: Cell,
    right: Cell,
    height: f32,
}

impl SeamPair {
    #[inline]
    fn new(left: Cell, right: Cell, ground: &Ground) -> Self {
        Self {
            left,
            right,
            height: (ground.heights[ground.index(left)] + ground.heights[ground.index(right)]) / 2.0,
        }
    }

    /// The pair that starts at `vertex`.
    fn at(vertex: &Vertex, along: Heading, ground: &Ground) -> Self {
        let touching = ground.position(vertex.cell) - vertex.plan / Point::STEPS;
        let quarter = Heading::ALL.into_iter().find(|&quarter| corner_of(touching, quarter) == IVec2::ZERO);
        let around = cells_around(ground, vertex.cell, quarter.unwrap_or(along));
        let [left, right] =
            [along, along.right()].map(|quarter| around[quarter as usize].unwrap_or(vertex.cell));
        Self::new(left, right, ground)
    }

    /// The next pair along the seam, within the tile.
    #[inline]
    fn step(self, heading: Heading, ground: &Ground) -> Option<Self> {
        let (left, right) = (ground.step(self.left, heading)?, ground.step(self.right, heading)?);
        let is_along_x = heading.offset().y == 0;
        let place = if is_along_x { left.x } else { ground.run(left.run).z };
        let across = if is_along_x { Heading::MinusZ } else { Heading::PlusX };
        (ground.window.tile().contains(&place) && ground.step(left, across) == Some(right))
            .then(|| Self::new(left, right, ground))
    }
}
