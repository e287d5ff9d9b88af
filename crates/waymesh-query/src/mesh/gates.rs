//! Doors: polygons that open and shut together, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{JoinedTile, NavMesh};
use crate::EditError;

/// Names a gate, for [`Filter::with_locked`](crate::Filter::with_locked).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GateId(u16);

impl GateId {
    /// The gate that tiles know by `number`.
    pub const fn new(number: u16) -> Self {
        Self(number)
    }

    /// The number by which tiles know it.
    pub const fn number(self) -> u16 {
        self.0
    }
}

/// The name of each gate and whether it is open, by number. One that is not here is open.
#[derive(Clone, Debug, Default)]
pub(super) struct GateStates(BTreeMap<u16, (Arc<str>, bool)>);

impl GateStates {
    fn is_open(&self, number: u16) -> bool {
        self.0.get(&number).is_none_or(|gate| gate.1)
    }

    /// Gives the tile's polygons the states of their gates.
    pub fn apply_to(&self, tile: &mut JoinedTile) {
        let topology = tile.topology.clone();
        tile.change_states(|polygon, state| state.with_shut(!self.is_open(topology.tile.gate(polygon))));
    }
}

impl NavMesh {
    /// The gate called `name`.
    ///
    /// # Errors
    /// There is none.
    pub fn gate(&self, name: &str) -> Result<GateId, EditError> {
        let found = self.gates().find(|gate| gate.1 == name);
        found.map(|gate| gate.0).ok_or_else(|| EditError::UnknownGate { name: name.into() })
    }

    /// Each gate with its name, and whether it is open.
    pub fn gates(&self) -> impl Iterator<Item = (GateId, &str, bool)> {
        self.gates.0.iter().map(|(&number, (name, open))| (GateId(number), &**name, *open))
    }

    /// Whether the gate called `name` is open.
    ///
    /// # Errors
    /// There is no such gate.
    pub fn is_gate_open(&self, name: &str) -> Result<bool, EditError> {
        Ok(self.gates.is_open(self.gate(name)?.0))
    }

    /// Opens or shuts a gate for every query. It stays so, whatever tiles come and go.
    ///
    /// # Errors
    /// There is no such gate.
    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Result<(), EditError> {
        self.define_gate(self.gate(name)?.0, name, open);
        Ok(())
    }

    /// Adds, renames or sets the gate that tiles know by `number`. A scene's gates are numbered from 1, and
    /// loading defines them.
    pub fn define_gate(&mut self, number: u16, name: &str, open: bool) {
        if number != 0 && self.gates.0.get(&number).is_none_or(|gate| (&*gate.0, gate.1) != (name, open)) {
            self.change_gate(number, Some((name.into(), open)));
        }
    }

    /// Removes the gate with this number. Any polygons that still have it are open.
    pub fn forget_gate(&mut self, number: u16) {
        self.change_gate(number, None);
    }

    fn change_gate(&mut self, number: u16, gate: Option<(Arc<str>, bool)>) {
        let (was_open, gates) = (self.gates.is_open(number), &mut Arc::make_mut(&mut self.gates).0);
        match gate {
            Some(gate) => gates.insert(number, gate),
            None => gates.remove(&number),
        };
        if self.gates.is_open(number) != was_open {
            let holders = self.joined_tiles().filter(|(_, tile)| tile.topology.gates.contains(&number));
            let (slots, gates): (Vec<_>, _) = (holders.map(|found| found.0).collect(), self.gates.clone());
            slots.into_iter().for_each(|slot| self.restate(slot, |tile| gates.apply_to(tile)));
        }
    }
}
