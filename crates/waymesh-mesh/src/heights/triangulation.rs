//! A Delaunay triangulation of one polygon, which gains vertices until it fits the ground.

use std::collections::VecDeque;

use fearless_simd::Simd;
use glam::{I64Vec2, IVec2};
use waymesh_voxel::Ground;

use super::cover::Rows;
use super::knots::Knots;
use super::misfit::worst_misfit;
use crate::polygons::Polygons;
use crate::vertices::Vertices;

const NONE: u32 = u32::MAX;

/// Edge `3 * t + i` leaves corner `i` of triangle `t`.
#[derive(Default)]
pub(super) struct Triangulation {
    starts: Vec<u32>,
    /// [`NONE`] on the rim.
    twins: Vec<u32>,
    /// Edges that may need flipping.
    suspects: Vec<u32>,
    /// Triangles not yet compared with the ground, oldest first so that large ones go first.
    unmeasured: VecDeque<u32>,
    is_unmeasured: Vec<bool>,
    /// The vertices round the polygon, and where its true corners are among them.
    rim: Vec<u32>,
    turns: Vec<usize>,
}

impl Triangulation {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.starts.as_chunks().0
    }

    /// Triangulates the polygon's corners and knots.
    pub fn start(&mut self, polygons: &Polygons, ring: &[u32], knots: &Knots, vertices: &Vertices) {
        self.starts.clear();
        self.twins.clear();
        self.is_unmeasured.clear();
        self.gather_rim(polygons, ring, knots);
        // A fan over the true corners, whose outer edges are then split at each vertex between.
        let (apex, fan) = (self.rim[self.turns[0]], self.turns.len() - 2);
        for blade in 0..fan {
            let first = self.add([apex, self.rim[self.turns[blade + 1]], self.rim[self.turns[blade + 2]]]);
            self.join(first, first.checked_sub(1).unwrap_or(NONE));
        }
        (0..self.turns.len()).for_each(|turn| self.split_rim_edge(turn));
        self.suspects.extend((0..).zip(&self.twins).filter(|&(edge, &twin)| twin < edge).map(|it| *it.1));
        self.flip_suspects::<false>(vertices);
    }

    #[inline(always)]
    pub fn refine<S: Simd>(
        &mut self,
        simd: S,
        rows: Rows,
        vertices: &mut Vertices,
        ground: &Ground,
        tolerance: f32,
    ) {
        while let Some(triangle) = self.unmeasured.pop_front() {
            self.is_unmeasured[triangle as usize] = false;
            let [a, b, c] = self.triangles()[triangle as usize];
            if let Some(misfit) =
                worst_misfit(simd, [&vertices[a], &vertices[b], &vertices[c]], rows, ground, tolerance)
            {
                self.split_triangle(3 * triangle, vertices.add(misfit));
                self.flip_suspects::<true>(vertices);
            }
        }
    }

    fn gather_rim(&mut self, polygons: &Polygons, ring: &[u32], knots: &Knots) {
        self.rim.clear();
        self.turns.clear();
        for &edge in ring {
            if polygons.turns_at(edge) {
                self.turns.push(self.rim.len());
            }
            self.rim.push(polygons.edge(edge).vertex);
            self.rim.extend(knots.of(edge));
        }
    }

    /// Splits the edge that leaves the corner `turns[turn]` at each vertex up to the next corner.
    fn split_rim_edge(&mut self, turn: usize) {
        let (count, first) = (self.rim.len(), self.turns[turn]);
        let between = first + 1..self.turns.get(turn + 1).copied().unwrap_or(self.turns[0] + count);
        let leaves = |&edge: &usize| self.starts[edge] == self.rim[first] && self.twins[edge] == NONE;
        if !between.is_empty()
            && let Some(edge) = (0..self.starts.len()).find(leaves)
        {
            between.rev().for_each(|vertex| _ = self.split_off(edge as u32, self.rim[vertex % count]));
        }
    }

    /// Shortens `edge` to end at `vertex`. A new triangle takes the rest of it, and the edge after it.
    fn split_off(&mut self, edge: u32, vertex: u32) -> u32 {
        let [after, before] = others(edge);
        let new = self.add([vertex, self.starts[after as usize], self.starts[before as usize]]);
        self.join(new + 1, self.twins[after as usize]);
        self.join(new + 2, after);
        self.starts[after as usize] = vertex;
        new
    }

    /// Makes three triangles of the one whose first edge is `first`.
    fn split_triangle(&mut self, first: u32, vertex: u32) {
        let ([a, b], beyond) =
            ([first, first + 1].map(|edge| self.starts[edge as usize]), self.twins[first as usize]);
        let second = self.split_off(first, vertex);
        let third = self.add([a, b, vertex]);
        self.join(third, beyond);
        self.join(third + 1, second);
        self.join(third + 2, first);
        self.mark_changed(first);
        self.suspects.extend([first + 2, second + 1, third]);
    }

    /// `FACE_ONE_VERTEX` says that the suspects are those opposite a new vertex, whose own edges never need flipping.
    fn flip_suspects<const FACE_ONE_VERTEX: bool>(&mut self, vertices: &Vertices) {
        while let Some(edge) = self.suspects.pop() {
            let twin = self.twins[edge as usize];
            let Some(&end) = self.starts.get(twin as usize) else { continue };
            let ([after, before], [after_twin, before_twin]) = (others(edge), others(twin));
            let start = |edge: u32| self.starts[edge as usize];
            let (left, right, plan) = (start(before), start(before_twin), |vertex| vertices[vertex].plan);
            if !should_flip([plan(start(edge)), plan(end), plan(left), plan(right)]) {
                continue;
            }
            (self.starts[edge as usize], self.starts[twin as usize]) = (right, left);
            let (outside, outside_twin) = (self.twins[before as usize], self.twins[before_twin as usize]);
            self.join(edge, outside_twin);
            self.join(twin, outside);
            self.join(before, before_twin);
            self.mark_changed(edge);
            self.mark_changed(twin);
            if FACE_ONE_VERTEX {
                self.suspects.extend([edge, after_twin]);
            } else {
                self.suspects.extend([edge, twin, after, after_twin]);
            }
        }
    }

    /// Returns the new triangle's first edge.
    fn add(&mut self, corners: [u32; 3]) -> u32 {
        let first = self.starts.len() as u32;
        self.starts.extend(corners);
        self.twins.extend([NONE; 3]);
        self.is_unmeasured.push(false);
        self.mark_changed(first);
        first
    }

    #[inline(always)]
    fn join(&mut self, edge: u32, twin: u32) {
        self.twins[edge as usize] = twin;
        if let Some(back) = self.twins.get_mut(twin as usize) {
            *back = edge;
        }
    }

    #[inline(always)]
    fn mark_changed(&mut self, edge: u32) {
        if !std::mem::replace(&mut self.is_unmeasured[edge as usize / 3], true) {
            self.unmeasured.push_back(edge / 3);
        }
    }
}

/// The edges after and before one, in its triangle.
#[inline(always)]
fn others(edge: u32) -> [u32; 2] {
    let [after, before] = [[1, 2], [1, -1], [-2, -1]][edge as usize % 3];
    [edge.wrapping_add_signed(after), edge.wrapping_add_signed(before)]
}

/// For the edge from `a` to `b`, with `left` and `right` the far corners of its two triangles.
#[inline]
fn should_flip([a, b, left, right]: [IVec2; 4]) -> bool {
    let (a, b, left) = ((a - right).as_i64vec2(), (b - right).as_i64vec2(), (left - right).as_i64vec2());
    let lifted =
        |p: I64Vec2, q: I64Vec2, r: I64Vec2| i128::from(p.length_squared()) * i128::from(q.perp_dot(r));
    let in_circle = lifted(a, b, left) + lifted(b, left, a) + lifted(left, a, b) > 0;
    in_circle && b.perp_dot(left) > 0 && left.perp_dot(a) > 0
}
