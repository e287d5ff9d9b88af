//! Taking the kinks out of a way.
//!
//! A search may pass a vertex in open ground, such as the corner of a tile, on the side where the line
//! then catches on it. The polygons on its other side let the line go free.

use std::ops::Range;

use glam::DVec2;

use super::funnel::Bend;
use super::legs::Legs;
use crate::filter::Ground;
use crate::mesh::{Key, Rim};

/// Freeing the line from one vertex may catch it on the next.
const MOST_ROUNDS: usize = 16;
/// The most polygons that are followed round one vertex.
const WIDEST_FAN: usize = 16;
/// The most polygons of a loop that is looked for.
const LONGEST_LOOP: usize = 6;

impl Legs {
    /// Like [`pull`](Self::pull), and may change the leg's polygons to free the line.
    pub fn pull_free(&mut self, ground: Ground<'_>, leg: usize, ends: [DVec2; 2]) -> f64 {
        let mut cost = self.pull(leg, ends);
        for _ in 0..MOST_ROUNDS {
            // From the last bend, since a change renumbers the gates after it.
            let (Range { start: first, end: mut untouched }, mut has_changed) = (self.gates_of(leg), false);
            for number in (0..self.bends.len()).rev() {
                if let Some(changed) = self.go_round(ground, first..untouched, self.bends[number]) {
                    self.hops[leg..]
                        .iter_mut()
                        .for_each(|hop| hop.gate = hop.gate + self.fan.len() - changed.len());
                    (untouched, has_changed) = (changed.start, true);
                }
            }
            if !has_changed {
                break;
            }
            self.drop_loops(leg);
            cost = self.pull(leg, ends);
        }
        cost
    }

    /// Takes the other way round the vertex of `bend`, if it is open and costs the same. Gives the gates,
    /// all `within`, that `fan` has replaced.
    #[inline]
    fn go_round(&mut self, ground: Ground<'_>, within: Range<usize>, bend: Bend) -> Option<Range<usize>> {
        let (side, gate) = (bend.end?, Some(within.start + bend.gate).filter(|gate| within.contains(gate))?);
        let pivot = ground.mesh.portal(self.portals[gate]).pivot(self.portals[gate].slot, side);
        if ground.mesh.tile(pivot.slot).shape.rim(pivot.index) == Rim::Wall {
            return None;
        }
        let is_here = |point: DVec2| point.distance_squared(bend.at) <= self.tolerance * self.tolerance;
        let is_round_it = |gate: &usize| is_here(self.gates[*gate][side]);
        let first = (within.start..gate).rev().take_while(is_round_it).last().unwrap_or(gate);
        let (mut here, rate) = (self.polygons[first], self.rates[first]);
        let mut next_exit = || {
            let mut exits = ground.mesh.tile(here.slot).portals_of(here.index);
            let (index, portal) = exits.find(|exit| is_here(exit.1.ends()[1 - side]))?;
            (ground.cost(portal.to)? == rate).then_some(())?;
            Some((Key { index, ..std::mem::replace(&mut here, portal.to) }, portal.to))
        };
        let mut exit = next_exit()?;
        let old = first..(gate..within.end).take_while(is_round_it).last()? + 1;
        self.fan.clear();
        self.fan.push(exit);
        while exit.1 != self.polygons[old.end] {
            exit = next_exit().filter(|_| self.fan.len() < WIDEST_FAN)?;
            self.fan.push(exit);
        }
        self.replace(ground, old.clone(), bend.at, rate);
        Some(old)
    }

    /// A fan may lead into a polygon that the leg comes to anyway.
    fn drop_loops(&mut self, leg: usize) {
        let Range { start: mut first, mut end } = self.gates_of(leg);
        while first < end {
            let is_no_cheaper = |later: &usize| self.rates[*later] >= self.rates[first];
            let mut ahead = (first + 1..=end.min(first + LONGEST_LOOP)).take_while(is_no_cheaper);
            let Some(again) = ahead.find(|&later| self.polygons[later] == self.polygons[first]) else {
                first += 1;
                continue;
            };
            self.portals.drain(first..again);
            self.gates.drain(first..again);
            self.polygons.drain(first..again);
            self.rates.drain(first..again);
            if !self.hints.is_empty() {
                self.hints.drain(first..again);
            }
            self.hops[leg..].iter_mut().for_each(|hop| hop.gate -= again - first);
            end -= again - first;
        }
    }

    fn replace(&mut self, ground: Ground<'_>, old: Range<usize>, vertex: DVec2, rate: f32) {
        let (fan, beyond) = (self.fan.iter(), old.start + 1..old.end + 1);
        self.portals.splice(old.clone(), fan.clone().map(|exit| exit.0));
        self.gates.splice(old.clone(), fan.clone().map(|exit| ground.mesh.portal(exit.0).ends()));
        self.polygons.splice(beyond.clone(), fan.clone().map(|exit| exit.1));
        self.rates.splice(beyond, fan.clone().map(|_| rate));
        if !self.hints.is_empty() {
            self.hints.splice(old, fan.map(|_| vertex));
        }
    }
}
