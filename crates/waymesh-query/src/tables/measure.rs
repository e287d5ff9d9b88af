//! Choosing landmarks, and Dijkstra's search from each.
//!
//! Each connected component has landmarks of its own, so one search measures one for them all. Each new landmark
//! is the node that is farthest from those that its component has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use waymesh_core::sets::Sets;

use super::Tables;
use crate::NavMesh;
use crate::mesh::Key;

/// Ground is open if ways are on average less than this many times the straight line.
const OPEN: f64 = 1.15;
/// The farthest node from the farthest node from anywhere shows how wide a component is.
const SCALE_SEARCHES: u8 = 2;

/// The graph with its nodes numbered in order of tile.
#[derive(Debug, Default)]
pub(super) struct FlatGraph {
    pub first_nodes: Vec<u32>,
    places: Vec<glam::Vec2>,
    first_edges: Vec<usize>,
    /// The far end and the cost of each.
    edges: Vec<(u32, f32)>,
    components: Sets,
}

impl FlatGraph {
    pub fn with_room_for(mesh: &NavMesh, tables: &Tables, slots: &[u32]) -> Self {
        let (mut first_nodes, mut nodes, mut edges) = (vec![0; mesh.slot_count()], 0, 0);
        for &slot in slots {
            first_nodes[slot as usize] = nodes as u32;
            nodes += tables.tile(slot).nodes.len();
            edges += tables.tile(slot).words.len() + mesh.tile(slot).link_edges.len();
        }
        let (places, edges) = (Vec::with_capacity(nodes), Vec::with_capacity(edges));
        Self { first_nodes, places, first_edges: vec![0], edges, components: Sets::new(nodes) }
    }

    pub fn node_count(&self) -> usize {
        self.places.len()
    }

    /// Gives how many edges it has added.
    pub fn add_tile(&mut self, mesh: &NavMesh, tables: &Tables, slot: u32) -> usize {
        let before = self.edges.len();
        for (node, index) in tables.tile(slot).nodes.iter().zip(Tables::LISTED..) {
            let from = self.places.len() as u32;
            tables.visit_neighbours(mesh, Key { slot, index }, |other, cost| {
                let to = self.first_nodes[other.slot as usize] + other.index - Tables::LISTED;
                self.edges.push((to, cost as f32));
                self.components.join(from, to);
            });
            self.places.push(node.at.as_vec2());
            self.first_edges.push(self.edges.len());
        }
        self.edges.len() - before
    }
}

/// The best place so far for a component's next landmark.
#[derive(Clone, Copy, Debug, Default)]
struct LandmarkCandidate {
    node: u32,
    remoteness: f32,
    /// Its latest landmark.
    latest: u32,
    /// Sums of its nodes' distances from the first start: over the ground, and in a straight line.
    windings: [f64; 2],
}

#[derive(Debug, Default)]
pub(super) struct LandmarkSearch {
    pub quantum: f64,
    /// How many of the first searches, which only find the quantum, are over.
    scale_searches: u8,
    components: Vec<u32>,
    candidates: Vec<LandmarkCandidate>,
    /// For each node, how far it is from the landmarks so far.
    remoteness: Vec<f32>,
    distances: Vec<u32>,
    open: BinaryHeap<Reverse<u64>>,
    pub measured: Vec<Vec<u16>>,
}

impl LandmarkSearch {
    pub fn new(graph: &mut FlatGraph, cell_size: f32) -> Self {
        let (components, count) = std::mem::take(&mut graph.components).into_labels();
        let mut candidates = vec![LandmarkCandidate::default(); count];
        (0..components.len()).rev().for_each(|node| candidates[components[node] as usize].node = node as u32);
        let quantum = f64::from(cell_size) / 16.0;
        let mut search = Self {
            quantum,
            remoteness: vec![0.0; components.len()],
            components,
            candidates,
            ..Self::default()
        };
        search.plant();
        search
    }

    fn plant(&mut self) {
        self.distances.clear();
        self.distances.resize(self.components.len(), u32::MAX);
        for candidate in &mut self.candidates {
            (candidate.latest, candidate.remoteness) = (candidate.node, 0.0);
            self.distances[candidate.node as usize] = 0;
            self.open.push(Reverse(candidate.node.into()));
        }
    }

    /// Goes on to the end of the budget or of one landmark's search, and gives the work done.
    pub fn advance(&mut self, graph: &FlatGraph, budget: usize) -> usize {
        let (mut work, per_quantum) = (0, ((1.0 - 2e-6) / self.quantum) as f32);
        while work < budget {
            let Some(Reverse(entry)) = self.open.pop() else { return work + self.end_search() };
            let (distance, node) = ((entry >> 32) as u32, entry as u32 as usize);
            if distance > self.distances[node] {
                continue;
            }
            self.settle(graph, node, distance as f32);
            let edges = &graph.edges[graph.first_edges[node]..graph.first_edges[node + 1]];
            for &(to, cost) in edges {
                let farther = distance.saturating_add((cost * per_quantum) as u32);
                if farther < self.distances[to as usize] {
                    self.distances[to as usize] = farther;
                    self.open.push(Reverse(u64::from(farther) << 32 | u64::from(to)));
                }
            }
            work += 1 + edges.len() / 32;
        }
        work
    }

    fn settle(&mut self, graph: &FlatGraph, node: usize, distance: f32) {
        let (candidate, remoteness) =
            (&mut self.candidates[self.components[node] as usize], &mut self.remoteness[node]);
        let is_open = candidate.windings[0] < OPEN * candidate.windings[1];
        *remoteness = match self.measured.len() {
            _ if self.scale_searches < SCALE_SEARCHES => distance,
            // A landmark in the middle of open ground is of no use, and the sum favours the rim.
            0 if is_open => distance.sqrt(),
            _ if is_open => *remoteness + distance.sqrt(),
            0 => distance,
            _ => remoteness.min(distance),
        };
        if self.scale_searches == 0 {
            candidate.windings[0] += f64::from(distance) * self.quantum;
            candidate.windings[1] +=
                f64::from(graph.places[node].distance(graph.places[candidate.latest as usize]));
        }
        if *remoteness > candidate.remoteness {
            (candidate.node, candidate.remoteness) = (node as u32, *remoteness);
        }
    }

    fn end_search(&mut self) -> usize {
        if self.scale_searches == SCALE_SEARCHES {
            self.measured.push(self.distances.iter().map(|&it| it.min(u16::MAX.into()) as u16).collect());
        } else {
            self.scale_searches += 1;
            if self.scale_searches == SCALE_SEARCHES {
                // Distances that are still too great stop at the most, which only weakens the heuristic there.
                let farthest = self.candidates.iter().map(|it| it.remoteness).fold(64.0, f32::max);
                self.quantum *= 1.05 * f64::from(farthest) / f64::from(u16::MAX);
            }
        }
        self.plant();
        1 + self.distances.len() / 64
    }
}
