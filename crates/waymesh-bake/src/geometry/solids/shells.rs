//! Connected sets of triangles, and which of them are closed.
//!
//! A surface is closed if it runs along each edge as often one way as the other. So each edge gets
//! a random-looking weight that changes sign with its direction, and a closed surface is one whose
//! weights sum to zero. That needs no table of edges.

use glam::Vec3A;
use parry3d::bounding_volume::Aabb;
use waymesh_core::sets::Sets;

use super::WeldedTriangle;
use crate::geometry::ClassifiedMesh;

pub(super) struct Shell {
    pub bounds: Aabb,
    /// Six times its volume: positive if it faces outwards.
    volume: f64,
    /// A corner, from which the volume is measured so that a far-off level loses no precision.
    origin: glam::DVec3,
}

impl Shell {
    pub fn is_solid(&self) -> bool {
        self.volume > self.least_volume()
    }

    pub fn is_room(&self) -> bool {
        self.volume < -self.least_volume()
    }

    /// A two-sided sheet is closed too, and has no volume but for rounding.
    fn least_volume(&self) -> f64 {
        1e-9 * self.bounds.extents().as_dvec3().element_product()
    }
}

/// What is known of a connected set. It is kept with its root vertex.
#[derive(Clone, Copy, Default)]
struct Set {
    balance: u64,
    /// 1 more than its place among the closed shells, or 0.
    shell: u32,
    has_underside: bool,
}

#[derive(Default)]
pub(super) struct Shells {
    pub closed: Vec<Shell>,
    /// Each triangle of a closed shell, and that shell.
    pub members: Vec<(u32, u32)>,
    joined: Sets,
    sets: Vec<Set>,
}

impl Shells {
    /// Moves the closed shells out of `pieces`. Says whether any that is left faces downwards at
    /// all, as some part of every solid does.
    pub fn take_closed(&mut self, pieces: &mut Vec<WeldedTriangle>, level: &ClassifiedMesh) -> bool {
        self.connect(pieces, level.mesh.vertices().len());
        for piece in pieces.iter() {
            let root = self.joined.root(piece.vertices[0]);
            let set = &mut self.sets[root as usize];
            set.balance = set.balance.wrapping_add(weight_of_edges(piece.vertices));
        }
        let mut any_underside = false;
        pieces.retain(|piece| {
            let (root, corners) =
                (self.joined.root(piece.vertices[0]) as usize, level.corners(piece.triangle));
            let is_open = self.sets[root].balance != 0;
            if is_open {
                let is_underside = (corners[1] - corners[0]).cross(corners[2] - corners[0]).y < 0.0;
                self.sets[root].has_underside |= is_underside;
                any_underside |= is_underside;
            } else {
                self.add_to_shell(root, piece.triangle, corners);
            }
            is_open
        });
        any_underside
    }

    /// Of the sets that were last left open, keeps those that could have a solid in them.
    pub fn keep_those_with_an_underside(&mut self, pieces: &mut Vec<WeldedTriangle>) {
        pieces.retain(|piece| {
            let root = self.joined.root(piece.vertices[0]);
            self.sets[root as usize].has_underside
        });
    }

    fn connect(&mut self, pieces: &[WeldedTriangle], vertex_count: usize) {
        self.joined.reset(vertex_count);
        self.sets.clear();
        self.sets.resize(vertex_count, Set::default());
        for piece in pieces {
            let [a, b, c] = piece.vertices;
            let roots = [self.joined.root(a), self.joined.root(b), self.joined.root(c)];
            let least = roots[0].min(roots[1]).min(roots[2]);
            roots.into_iter().for_each(|root| self.joined.attach(root, least));
        }
    }

    #[inline]
    fn add_to_shell(&mut self, root: usize, triangle: u32, [a, b, c]: [glam::Vec3; 3]) {
        if self.sets[root].shell == 0 {
            self.closed.push(Shell { bounds: Aabb::new_invalid(), volume: 0.0, origin: a.as_dvec3() });
            self.sets[root].shell = self.closed.len() as u32;
        }
        let number = self.sets[root].shell - 1;
        let shell = &mut self.closed[number as usize];
        let [low, high, one, other, third] = [shell.bounds.mins, shell.bounds.maxs, a, b, c].map(Vec3A::from);
        let (low, high) = (low.min(one).min(other).min(third), high.max(one).max(other).max(third));
        shell.bounds = Aabb::new(low.into(), high.into());
        let offset = |corner: glam::Vec3| corner.as_dvec3() - shell.origin;
        shell.volume += offset(a).dot(offset(b).cross(offset(c)));
        self.members.push((triangle, number));
    }
}

#[inline]
fn weight_of_edges([a, b, c]: [u32; 3]) -> u64 {
    let (a, b, c) = (scrambled(a), scrambled(b), scrambled(c));
    // The edge from p to q weighs p × turn(q) - q × turn(p). This is that sum, gathered by vertex.
    let term = |at: u64, next: u64, previous: u64| {
        at.wrapping_mul(next.rotate_left(32).wrapping_sub(previous.rotate_left(32)))
    };
    term(a, b, c).wrapping_add(term(b, c, a)).wrapping_add(term(c, a, b))
}

/// Far from any polynomial in `vertex`, so that the weights of a regular grid's edges do not cancel.
#[inline(always)]
fn scrambled(vertex: u32) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let once = u64::from(!vertex).wrapping_mul(ODD);
    (once ^ once >> 29).wrapping_mul(ODD)
}
