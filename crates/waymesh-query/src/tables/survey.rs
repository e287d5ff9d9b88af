//! Making the tables whole, in slices: the graph's upkeep, and then Dijkstra's search from each landmark.

use std::sync::Arc;

use super::landmarks::LANDMARKS;
use super::measure::{FlatGraph, LandmarkSearch};
use super::sweeper::ListSweeper;
use super::{LandmarkDistances, Tables};
use crate::NavMesh;
use crate::filter::FilteredMesh;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SurveyStage {
    /// Listing nodes.
    Nodes,
    /// Sweeping edges, in this tile if one has been begun.
    Edges(Option<u32>),
    /// Copying the graph into flat arrays, from the tile with this number on.
    Copy(usize),
    /// Searching from one landmark in each component. The first searches only find how large they are.
    Measure,
    /// Writing the distances into the tables, from the tile with this number on.
    Write(usize),
    Done,
}

/// The work of [`NavMesh::survey`], in slices or on another thread.
///
/// It works on a snapshot, so the navmesh can change meanwhile. Give it to [`NavMesh::adopt`] at the end.
#[derive(Debug)]
pub struct Survey {
    snapshot: NavMesh,
    tables: Tables,
    slots: Vec<u32>,
    stage: SurveyStage,
    sweeper: ListSweeper,
    graph: FlatGraph,
    search: LandmarkSearch,
}

impl NavMesh {
    /// Makes the search tables afresh. A bake stores them, and edits keep them true, so only a navmesh that was
    /// put together from tiles needs this. After many edits it also makes long searches quicker.
    ///
    /// The time is in proportion to the polygons. To keep it out of a frame, use a [`Survey`].
    pub fn survey(&mut self) {
        self.adopt(Survey::new(self));
    }

    /// Takes the tables of a survey of this navmesh as it was earlier, finishing it first if need be.
    pub fn adopt(&mut self, mut survey: Survey) {
        survey.advance(usize::MAX);
        *self.tables_mut() = survey.tables;
        self.outdate_differences_from(&survey.snapshot);
    }
}

impl Survey {
    /// A survey of `navmesh` as it is now, with nothing done yet.
    pub fn new(navmesh: &NavMesh) -> Self {
        let slots: Vec<_> = navmesh.joined_tiles().map(|(slot, _)| slot).collect();
        let mut tables = navmesh.table_cell.clone().get_mut().clone();
        (tables.quantum, tables.lowering) = Default::default();
        let due =
            if tables.is_empty() { slots.clone() } else { tables.overflowing.iter().copied().collect() };
        due.into_iter().for_each(|slot| tables.outdate(slot, []));
        let (sweeper, graph, search) = Default::default();
        Self { snapshot: navmesh.clone(), tables, slots, stage: SurveyStage::Nodes, sweeper, graph, search }
    }

    /// Does about `budget` steps, each about half the work of a step of a path search. True once it is done.
    pub fn advance(&mut self, mut budget: usize) -> bool {
        while budget > 0 && self.stage != SurveyStage::Done {
            let (work, next) = match self.stage {
                SurveyStage::Nodes => self.list_nodes(budget),
                SurveyStage::Edges(slot) => self.sweep(slot),
                SurveyStage::Copy(number) => self.copy(number),
                SurveyStage::Measure => self.measure(budget),
                SurveyStage::Write(number) => self.write(number),
                SurveyStage::Done => (0, SurveyStage::Done),
            };
            (budget, self.stage) = (budget.saturating_sub(work), next);
        }
        self.stage == SurveyStage::Done
    }

    fn list_nodes(&mut self, budget: usize) -> (usize, SurveyStage) {
        let left = self.tables.list_nodes(FilteredMesh::new(&self.snapshot, self.snapshot.filter()), budget);
        (
            budget - left,
            if self.tables.outdated.is_empty() { SurveyStage::Edges(None) } else { SurveyStage::Nodes },
        )
    }

    fn sweep(&mut self, begun: Option<u32>) -> (usize, SurveyStage) {
        let view = FilteredMesh::new(&self.snapshot, self.snapshot.filter());
        match (begun, self.tables.unswept.first()) {
            (Some(slot), _) if self.sweeper.is_done(self.tables.tile(slot)) => {
                self.tables.store_lists(view, slot, &self.sweeper);
                (4, SurveyStage::Edges(None))
            }
            (Some(slot), _) => (self.sweeper.step(view, &self.tables, slot), self.stage),
            (None, Some(&slot)) => {
                self.sweeper.begin(self.tables.tile(slot));
                (0, SurveyStage::Edges(Some(slot)))
            }
            (None, None) if self.tables.overflowing.is_empty() => {
                self.graph = FlatGraph::with_room_for(&self.snapshot, &self.tables, &self.slots);
                (self.slots.len() / 8, SurveyStage::Copy(0))
            }
            (None, None) => (0, SurveyStage::Done),
        }
    }

    fn copy(&mut self, number: usize) -> (usize, SurveyStage) {
        let Some(&slot) = self.slots.get(number) else {
            self.search = LandmarkSearch::new(&mut self.graph, self.snapshot.agent_type().cell_size);
            return (self.graph.node_count() / 16, SurveyStage::Measure);
        };
        (1 + self.graph.add_tile(&self.snapshot, &self.tables, slot) / 8, SurveyStage::Copy(number + 1))
    }

    fn measure(&mut self, budget: usize) -> (usize, SurveyStage) {
        let work = self.search.advance(&self.graph, budget);
        (
            work,
            if self.search.measured.len() == LANDMARKS {
                SurveyStage::Write(0)
            } else {
                SurveyStage::Measure
            },
        )
    }

    fn write(&mut self, number: usize) -> (usize, SurveyStage) {
        let Some(&slot) = self.slots.get(number) else {
            self.tables.quantum = self.search.quantum;
            return (0, SurveyStage::Done);
        };
        let (table, mut work) = (self.tables.tiles.entry(slot).iter_mut(), 1);
        let nodes = table.flat_map(|table| Arc::make_mut(&mut table.nodes));
        for (listed, node) in nodes.zip(self.graph.first_nodes[slot as usize] as usize..) {
            listed.distances = LandmarkDistances::from_fn(|landmark| self.search.measured[landmark][node]);
            work += 1;
        }
        (work, SurveyStage::Write(number + 1))
    }
}
