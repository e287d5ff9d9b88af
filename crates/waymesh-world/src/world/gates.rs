//! Which gate has each number and name.

use std::collections::BTreeMap;

use waymesh_core::Part;

use crate::level::Parts;

/// Each leads to the gate's id.
#[derive(Default)]
pub(super) struct Gates {
    numbers: BTreeMap<u16, u64>,
    names: BTreeMap<String, u64>,
}

impl Gates {
    pub fn of(parts: &Parts) -> Self {
        let mut gates = Self::default();
        parts.iter().for_each(|(&id, part)| gates.replace(id, None, Some(part)));
        gates
    }

    /// Whether these, which were made of `parts`, have no number or name twice.
    pub fn are_distinct(&self, parts: &Parts) -> bool {
        let count = parts.values().filter(|part| matches!(***part, Part::Gate(..))).count();
        self.numbers.len() == count && self.names.len() == count && !self.numbers.contains_key(&0)
    }

    pub fn numbered(&self, number: u16) -> Option<u64> {
        self.numbers.get(&number).copied()
    }

    pub fn named(&self, name: &str) -> Option<u64> {
        self.names.get(name).copied()
    }

    /// The number after the highest, as in a scene, or else the first that is free.
    pub fn free_number(&self) -> Option<u16> {
        let highest = self.numbers.last_key_value().map_or(0, |last| *last.0);
        highest.checked_add(1).or_else(|| (1..u16::MAX).find(|number| !self.numbers.contains_key(number)))
    }

    /// Another gate may have taken the old number or name already, as when a save is restored.
    pub fn replace(&mut self, id: u64, before: Option<&Part>, after: Option<&Part>) {
        if let Some(Part::Gate(gate, number)) = before {
            if self.numbered(*number) == Some(id) {
                self.numbers.remove(number);
            }
            if self.named(&gate.name) == Some(id) {
                self.names.remove(&gate.name);
            }
        }
        if let Some(Part::Gate(gate, number)) = after {
            self.numbers.insert(*number, id);
            self.names.insert(gate.name.clone(), id);
        }
    }
}
