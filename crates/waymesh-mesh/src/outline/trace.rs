//! Walks round each region, and cuts the walk into chains.

use rustc_hash::FxHashMap;
use waymesh_region::Regions;
use waymesh_voxel::{Cell, Ground, Heading, VoxelRules};

use super::junctions::seam_end;
use super::{Beyond, Chain, Detail, Loop, Outlines, Side};
use crate::vertices::corner_of;

#[derive(Default)]
pub(super) struct Tracer {
    /// For each cell, whether an outline has passed its -x side.
    passed: Vec<bool>,
    /// The current loop: each side, and the cell beyond it if the agent has room there.
    walk: Vec<(Side, Option<Cell>)>,
    /// Where the current loop's chains start.
    junctions: Vec<usize>,
    /// Chains between regions, by the side at which the other region will start them.
    awaited: FxHashMap<(Cell, Heading), u32>,
}

/// The ground as an outline sees it.
#[derive(Clone, Copy)]
struct RegionMap<'a> {
    ground: &'a Ground,
    regions: &'a Regions,
}

impl Outlines {
    pub(super) fn trace(&mut self, ground: &Ground, regions: &Regions, rules: &VoxelRules) {
        let map = RegionMap { ground, regions };
        let mut tracer = std::mem::take(&mut self.tracer);
        self.sides.clear();
        self.junctions.clear();
        self.junction_numbers.clear();
        self.chains.clear();
        self.links.clear();
        self.loops.clear();
        tracer.awaited.clear();
        tracer.passed.clear();
        tracer.passed.resize(ground.cell_count, false);
        for &(region, cell) in regions.west_ends() {
            if !tracer.passed[ground.index(cell)] {
                let is_hole = tracer.walk_round(map, region, cell);
                tracer.find_junctions(map);
                let links = self.add_chains(&mut tracer, map, region, rules);
                self.loops.push(Loop { region, is_hole, links });
            }
        }
        self.tracer = tracer;
    }

    fn add_chains(
        &mut self,
        tracer: &mut Tracer,
        map: RegionMap,
        region: u32,
        rules: &VoxelRules,
    ) -> std::ops::Range<usize> {
        let (first_link, ground) = (self.links.len(), map.ground);
        let (first, across) = tracer.walk[0];
        // A loop that is all wall may pass a corner that another does too, and shares no junction with it.
        let is_all_wall = across.is_none() && tracer.junctions.len() == 2;
        let first =
            if is_all_wall { self.new_junction(first, ground) } else { self.junction_at(first, ground) };
        let mut start = first;
        for ends in tracer.junctions.windows(2) {
            let (walk, after) = (&tracer.walk[ends[0]..ends[1]], tracer.walk[ends[1]]);
            let end =
                if ends[1] + 1 == tracer.walk.len() { first } else { self.junction_at(after.0, ground) };
            let ((side, across), (last, across_last)) = (walk[0], walk[walk.len() - 1]);
            let (sides, beyond) = (walk.iter().map(|step| step.0), map.beyond(region, across));
            if let Some(chain) = across.and_then(|_| tracer.awaited.remove(&(side.cell, side.heading))) {
                self.links.push((chain, true));
            } else if beyond == Beyond::Seam && map.cuts_tile_corner(region, last, after, rules) {
                let cut = self.new_junction(after.0, ground);
                self.add_chain(sides, [start, cut], beyond, ground, rules);
                self.add_chain([last].into_iter(), [cut, end], Beyond::TileCorner, ground, rules);
            } else {
                if let (Beyond::Regions { .. }, Some(cell)) = (beyond, across_last) {
                    tracer.awaited.insert((cell, last.heading.back()), self.chains.len() as u32);
                }
                self.add_chain(sides, [start, end], beyond, ground, rules);
            }
            start = end;
        }
        first_link..self.links.len()
    }

    fn add_chain(
        &mut self,
        sides: impl Iterator<Item = Side>,
        ends: [u32; 2],
        beyond: Beyond,
        ground: &Ground,
        rules: &VoxelRules,
    ) {
        let start = self.sides.len() as u32;
        self.sides.extend(sides);
        self.links.push((self.chains.len() as u32, false));
        self.chains.push(Chain { sides: start..self.sides.len() as u32, ends, beyond, stops: 0..0 });
        self.attach_last_chain(ground, rules);
    }
}

impl Tracer {
    /// Fills `walk` with the loop that passes the -x side of `start`. Says whether it is a hole.
    fn walk_round(&mut self, map: RegionMap, region: u32, start: Cell) -> bool {
        self.walk.clear();
        let (mut cell, mut heading, mut left_turns) = (start, Heading::MinusZ, 0);
        loop {
            // Each arm is compiled for its own heading.
            let before = heading;
            (cell, heading) = match heading {
                Heading::PlusX => self.walk_straight(map, region, [cell, start], Heading::PlusX),
                Heading::PlusZ => self.walk_straight(map, region, [cell, start], Heading::PlusZ),
                Heading::MinusX => self.walk_straight(map, region, [cell, start], Heading::MinusX),
                Heading::MinusZ => self.walk_straight(map, region, [cell, start], Heading::MinusZ),
            };
            left_turns += i32::from(heading == before.left()) - i32::from(heading == before.right());
            if (cell, heading) == (start, Heading::MinusZ) {
                return left_turns < 0;
            }
        }
    }

    /// Goes on until the outline turns, or is back at `start`. Gives the side that follows.
    #[inline(always)]
    fn walk_straight(
        &mut self,
        map: RegionMap,
        region: u32,
        [mut cell, start]: [Cell; 2],
        heading: Heading,
    ) -> (Cell, Heading) {
        let ground = map.ground;
        let mut beyond = ground.step(cell, heading.right());
        loop {
            if heading == Heading::MinusZ {
                self.passed[ground.index(cell)] = true;
            }
            let is_rough = ground.is_rough(beyond.unwrap_or(cell));
            let side = Side { heading, cell, detail: Detail::default(), is_rough };
            self.walk.push((side, beyond.filter(|&it| ground.has_room(it))));
            let Some(ahead) = map.step_within(region, cell, heading) else { return (cell, heading.left()) };
            (cell, beyond) = (ahead, ground.step(ahead, heading.right()));
            if let Some(round) = beyond.filter(|&it| map.region(it) == Some(region)) {
                return (round, heading.right());
            } else if heading == Heading::MinusZ && cell == start {
                return (cell, heading);
            }
        }
    }

    /// Turns the walk to start at a junction, and repeats that side at its end.
    fn find_junctions(&mut self, map: RegionMap) {
        let (walk, count) = (&self.walk, self.walk.len());
        self.junctions.clear();
        let mut before = &walk[count - 1];
        for (at, side) in walk.iter().enumerate() {
            if !map.goes_on(std::mem::replace(&mut before, side), side) {
                self.junctions.push(at);
            }
        }
        if self.junctions.is_empty() {
            // A region beyond would choose the same corner.
            let start = |side: Side| corner_of(map.ground.position(side.cell), side.heading);
            self.junctions.extend((0..count).min_by_key(|&at| start(walk[at].0).to_array()));
        }
        let first = self.junctions[0];
        self.walk.rotate_left(first);
        self.walk.push(self.walk[0]);
        self.junctions.iter_mut().for_each(|at| *at -= first);
        self.junctions.push(count);
    }
}

impl RegionMap<'_> {
    #[inline(always)]
    fn region(&self, cell: Cell) -> Option<u32> {
        self.regions.of(self.ground.index(cell))
    }

    /// The side that follows. Cells that touch only at a corner are not joined.
    #[inline(always)]
    fn advance(&self, region: u32, cell: Cell, heading: Heading) -> (Cell, Heading) {
        let Some(ahead) = self.step_within(region, cell, heading) else { return (cell, heading.left()) };
        self.step_within(region, ahead, heading.right())
            .map_or((ahead, heading), |round| (round, heading.right()))
    }

    #[inline(always)]
    fn step_within(&self, region: u32, cell: Cell, heading: Heading) -> Option<Cell> {
        let next = self.ground.step(cell, heading)?;
        (self.region(next) == Some(region)).then_some(next)
    }

    /// Whether two sides in a row are of one chain: for a region beyond, they must be in a row too.
    #[inline(always)]
    fn goes_on(
        &self,
        (first, beyond_first): &(Side, Option<Cell>),
        (second, beyond_second): &(Side, Option<Cell>),
    ) -> bool {
        let (Some(beyond_first), Some(beyond_second)) = (*beyond_first, *beyond_second) else {
            return beyond_first.is_none() && beyond_second.is_none();
        };
        match self.region(beyond_second) {
            Some(other) => {
                self.advance(other, beyond_second, second.heading.back())
                    == (beyond_first, first.heading.back())
            }
            None => {
                first.heading == second.heading
                    && self.ground.step(beyond_first, first.heading) == Some(beyond_second)
            }
        }
    }

    /// Whether the seam that ends with `last` turns the tile's corner, where the agent has no room.
    fn cuts_tile_corner(
        &self,
        region: u32,
        last: Side,
        (next, across): (Side, Option<Cell>),
        rules: &VoxelRules,
    ) -> bool {
        next.heading != last.heading
            && self.beyond(region, across) == Beyond::Seam
            && seam_end(last, true, self.ground, rules) != seam_end(next, false, self.ground, rules)
    }

    fn beyond(&self, region: u32, across: Option<Cell>) -> Beyond {
        let Some(across) = across else { return Beyond::Wall };
        let mark = |region: u32| self.regions.marks()[region as usize];
        let between =
            |other| Beyond::Regions { pair: [region, other], same_mark: mark(region) == mark(other) };
        self.region(across).map_or(Beyond::Seam, between)
    }
}
