//! Discs in a hash grid, to find those at a point.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::geometry::apart;

#[derive(Clone, Copy, Debug)]
pub(super) struct Claim<T> {
    pub at: Vec3,
    pub radius: f32,
    pub value: T,
}

pub(super) struct Claims<T> {
    /// The greatest radius and height of a disc that is asked about.
    size: [f32; 2],
    claims: Vec<Claim<T>>,
    /// Linked lists, one for each cell: a claim, and the previous entry.
    entries: Vec<(u32, Option<u32>)>,
    last: FxHashMap<IVec2, u32>,
    /// The claims that are too large to list by cell.
    large: Vec<u32>,
}

impl<T: Copy> Claims<T> {
    pub fn new(size: [f32; 2]) -> Self {
        Self { size, claims: Vec::new(), entries: Vec::new(), last: FxHashMap::default(), large: Vec::new() }
    }

    pub fn insert(&mut self, claim: Claim<T>) {
        let (number, reach) = (self.claims.len() as u32, claim.radius + self.size[0]);
        self.claims.push(claim);
        let [low, high] = [-reach, reach].map(|offset| self.cell(claim.at + offset));
        if high.saturating_sub(low).max_element() > 3 {
            return self.large.push(number);
        }
        for cell in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z))) {
            self.entries.push((number, self.last.insert(cell, self.entries.len() as u32)));
        }
    }

    /// The claims on its storey that a disc overlaps, by more than `slack` of the two radii.
    pub fn overlapping(&self, at: Vec3, radius: f32, slack: f32) -> impl Iterator<Item = &Claim<T>> {
        let entry = |place: Option<u32>| place.map(|place| self.entries[place as usize]);
        let listed =
            std::iter::successors(entry(self.last.get(&self.cell(at)).copied()), move |it| entry(it.1));
        let near =
            listed.map(|it| it.0).chain(self.large.iter().copied()).map(|it| &self.claims[it as usize]);
        near.filter(move |claim| {
            apart(claim.at, at) < (1.0 - slack) * (claim.radius + radius)
                && (claim.at.y - at.y).abs() < self.size[1]
        })
    }

    fn cell(&self, point: Vec3) -> IVec2 {
        (point.xz() / (8.0 * self.size[0])).as_ivec2()
    }
}
