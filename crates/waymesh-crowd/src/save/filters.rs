//! The crowd's filters, as they are saved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use waymesh_core::Area;
use waymesh_query::{Filter, GateId};

use crate::CrowdError;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFilter {
    number: u8,
    /// One for each area.
    costs: Vec<f32>,
    mask: u64,
    include_flags: u16,
    exclude_flags: u16,
    locked: Vec<u16>,
    /// Whether it had a rule or a surcharge, which only the game can give it again.
    calls_back: bool,
}

impl SavedFilter {
    pub fn new(number: u8, filter: &Filter) -> Self {
        Self {
            number,
            costs: areas().map(|area| filter.cost(area)).collect(),
            mask: filter.mask(),
            include_flags: filter.include_flags(),
            exclude_flags: filter.exclude_flags(),
            locked: filter.locked().iter().map(|gate| gate.number()).collect(),
            calls_back: filter.calls_back(),
        }
    }

    pub fn restore(&self, filters: &mut BTreeMap<u8, Filter>) -> Result<(), CrowdError> {
        if self.calls_back {
            return filters.get(&self.number).map(drop).ok_or(CrowdError::NoFilter { number: self.number });
        }
        let filter = areas()
            .zip(&self.costs)
            .try_fold(Filter::default(), |it, (area, &cost)| it.with_cost(area, cost))?;
        let filter = filter
            .with_mask(self.mask)
            .with_include_flags(self.include_flags)
            .with_exclude_flags(self.exclude_flags);
        filters.insert(
            self.number,
            self.locked.iter().fold(filter, |it, &gate| it.with_locked(GateId::new(gate))),
        );
        Ok(())
    }
}

fn areas() -> impl Iterator<Item = Area> {
    (0..Area::COUNT as u8).filter_map(Area::new)
}
