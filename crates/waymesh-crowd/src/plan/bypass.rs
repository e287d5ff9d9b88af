//! A rough way round obstructed passages, by A* over three points of each portal. A filter can only refuse whole
//! polygons, and the one in a door may reach far into both rooms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;
use waymesh_query::{Extents, PolygonId, Query, Spot};

use super::Obstruction;
use crate::AgentSettings;
use crate::geometry::{apart, length_of};

/// The most nodes that a search makes for a passage that is held, and for one that is only choked.
const MOST_NODES: [usize; 2] = [12_000, 1_000];
/// How much longer than the true way a line through the portals' points may be.
const ROUGHNESS: f32 = 1.2;
/// How far past the last obstruction the way may rejoin the direct one, in the agent's radii.
const REJOIN: f32 = 60.0;

pub(super) struct Bypass<'a> {
    pub start: Spot,
    /// The corners of the direct way, as far as it is on foot.
    pub line: &'a [Vec3],
    pub obstructions: &'a [Obstruction],
    /// How much longer the other way may be.
    pub worth: f32,
    pub settings: &'a AgentSettings,
}

struct Node {
    polygon: PolygonId,
    at: Vec3,
    walked: f32,
    parent: usize,
}

impl Bypass<'_> {
    /// The points of the other way, from the start to where it rejoins the direct one.
    pub fn find(&self, query: &Query, work: &mut usize) -> Option<Vec<Vec3>> {
        let is_obstructed = |leg: &[Vec3]| self.obstructions.iter().any(|it| it.is_on(leg, self.settings));
        let past = self.line.windows(2).rposition(is_obstructed)? + 1;
        let is_far = |&corner: &Vec3| apart(corner, self.line[past]) > REJOIN * self.settings.radius;
        let end = self.line[past..].iter().position(is_far).map_or(self.line.len() - 1, |it| past + it);
        let longest = ROUGHNESS * (length_of(&self.line[..=end]) + self.worth);
        let mut nodes = Vec::new();
        let way = self.search(query.nearest(self.line[end]).ok()?, longest, query, &mut nodes);
        *work += nodes.len() / 3;
        way.map(|back| back.into_iter().rev().collect())
    }

    /// The points come last first.
    fn search(&self, goal: Spot, longest: f32, query: &Query, nodes: &mut Vec<Node>) -> Option<Vec<Vec3>> {
        let is_open = |from, to| !self.obstructions.iter().any(|it| it.is_on(&[from, to], self.settings));
        nodes.push(Node { polygon: self.start.polygon(), at: self.start.position(), walked: 0.0, parent: 0 });
        let (mut open, mut shortest) = (BinaryHeap::from([Reverse((0, 0))]), FxHashMap::default());
        let (most, key) =
            (MOST_NODES[usize::from(self.worth < f32::MAX)], |at: Vec3| at.to_array().map(f32::to_bits));
        while let Some(Reverse((_, number))) = open.pop().filter(|_| nodes.len() < most) {
            let Node { polygon, at, walked, .. } = nodes[number];
            if shortest.get(&(polygon, key(at))).is_some_and(|&least| least < walked) {
                continue;
            }
            if polygon == goal.polygon() && is_open(at, goal.position()) {
                let back = std::iter::successors(Some(number), |&it| (it > 0).then(|| nodes[it].parent));
                return Some([goal.position()].into_iter().chain(back.map(|it| nodes[it].at)).collect());
            }
            let neighbours = query.navmesh().polygon(polygon).ok()?.neighbours();
            for neighbour in
                neighbours.filter(|it| query.can_use(it.polygon.id()) && has_room(it.stretch, query))
            {
                for to in
                    [0.05, 0.5, 0.95].map(|share| neighbour.stretch[0].lerp(neighbour.stretch[1], share))
                {
                    let (polygon, walked) = (neighbour.polygon.id(), walked + apart(at, to));
                    let estimate = walked + apart(to, goal.position());
                    let least = shortest.entry((polygon, key(to))).or_insert(f32::INFINITY);
                    if estimate <= longest && walked < *least && is_open(at, to) {
                        *least = walked;
                        open.push(Reverse((estimate.to_bits(), nodes.len())));
                        nodes.push(Node { polygon, at: to, walked, parent: number });
                    }
                }
            }
        }
        None
    }
}

/// Whether the query's agent fits anywhere near a portal.
fn has_room([from, to]: [Vec3; 2], query: &Query) -> bool {
    let extents = Extents { across: apart(from, to) / 2.0, ..query.extents() };
    query.radius() <= query.navmesh().agent_type().radius
        || query.nearest_within(from.midpoint(to), extents).is_ok()
}
