//! The contests. Each adds one row to its table for each level.

mod bakes;
mod changes;
mod costs;
mod crowds;
mod dense;
mod exact;
mod island;
mod loads;
mod paths;
mod sizes;

use anyhow::Result;

use crate::level::Level;
use crate::table::Table;

pub struct Trials {
    rounds: usize,
    bakes: Table,
    paths: Table,
    exact: Table,
    changes: Table,
    costs: Table,
    sizes: Table,
    loads: Table,
    crowds: Table,
}

impl Trials {
    pub fn new(rounds: usize) -> Self {
        Self {
            rounds,
            bakes: bakes::table(),
            paths: paths::table(),
            exact: exact::table(),
            changes: changes::table(),
            costs: costs::table(),
            sizes: sizes::table(),
            loads: loads::table(),
            crowds: crowds::table(),
        }
    }

    pub fn run(&mut self, level: &Level) -> Result<()> {
        let mut meshes = bakes::run(level, self.rounds, &mut self.bakes)?;
        paths::run(level, &mut meshes, self.rounds, &mut self.paths)?;
        exact::run(level, &meshes.ours, self.rounds, &mut self.exact)?;
        changes::run(level, &meshes.ours, self.rounds, &mut self.changes)?;
        costs::run(level, self.rounds, &mut self.costs)?;
        sizes::run(level, self.rounds, &mut self.sizes)?;
        loads::run(level, &meshes, self.rounds, &mut self.loads)?;
        crowds::run(level, &meshes, self.rounds, &mut self.crowds)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> + Clone {
        [
            &self.bakes,
            &self.paths,
            &self.exact,
            &self.changes,
            &self.costs,
            &self.sizes,
            &self.loads,
            &self.crowds,
        ]
        .into_iter()
        .filter(|table| !table.rows.is_empty())
    }
}
