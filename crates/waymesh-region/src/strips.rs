//! The stretches of each row in which the agent has room, and the borders between them.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};

use waymesh_voxel::{Ground, LANES, Mark, stretches};

/// Part of a run, within the tile and of one mark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    pub run: u32,
    pub z: i32,
    pub start: i32,
    pub end: i32,
    pub mark: Mark,
    /// Whether it is part of an island too small to keep.
    pub is_dropped: bool,
    /// How many cells of the tile it joins, if those alone would be too few, or else `u32::MAX`.
    pub island_cells: u32,
}

impl Strip {
    pub fn columns(&self) -> Range<i32> {
        self.start..self.end
    }
}

/// Where one can step from a strip to a later one: in the next row, or end to end with no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Border {
    pub strips: [u32; 2],
    pub start: i32,
    pub end: i32,
}

impl Border {
    pub fn is_between_rows(&self) -> bool {
        self.start < self.end
    }
}

#[derive(Default)]
pub(crate) struct Strips {
    /// In order of run, and so of row, and then of column.
    pub all: Vec<Strip>,
    pub borders: Vec<Border>,
    first_of_run: Vec<u32>,
    first_of_row: Vec<u32>,
}

impl Strips {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, ground: &Ground) {
        let tile = ground.window.tile();
        self.all.clear();
        for (number, run) in (0..).zip(&ground.runs).filter(|(_, run)| tile.contains(&run.z)) {
            stretches::<LANES>(
                run.start.max(tile.start)..run.end.min(tile.end),
                #[inline(always)]
                |x| ground.have_room(simd, run.index(x)).to_bitmask(),
                |columns| self.add(ground, number, columns),
            );
        }
    }

    /// Adds a strip for each mark in `columns`.
    #[inline(always)]
    fn add(&mut self, ground: &Ground, number: u32, Range { mut start, end: last }: Range<i32>) {
        let run = ground.run(number);
        while start < last {
            let mark = ground.mark(run.index(start));
            let differs = |&x: &i32| ground.mark(run.index(x)) != mark;
            let end = if run.is_marked { (start..last).find(differs).unwrap_or(last) } else { last };
            self.all.push(Strip {
                run: number,
                z: run.z,
                start,
                end,
                mark,
                is_dropped: false,
                island_cells: u32::MAX,
            });
            start = end;
        }
    }

    pub fn find_borders(&mut self, ground: &Ground) {
        index_by(&mut self.first_of_run, ground.runs.len(), self.all.iter().map(|strip| strip.run as usize));
        index_by(
            &mut self.first_of_row,
            ground.window.size as usize,
            self.all.iter().map(|strip| strip.z as usize),
        );
        self.borders.clear();
        for (left, pair) in (0..).zip(self.all.windows(2)) {
            if pair[0].run == pair[1].run && pair[0].end == pair[1].start {
                self.borders.push(Border { strips: [left, left + 1], start: pair[0].end, end: pair[0].end });
            }
        }
        for contact in &ground.contacts {
            let [mut here, mut there] =
                contact.runs.map(|run| self.first_of_run[run as usize]..self.first_of_run[run as usize + 1]);
            while !here.is_empty() && !there.is_empty() {
                let (a, b) = (&self.all[here.start as usize], &self.all[there.start as usize]);
                let (start, end) =
                    (a.start.max(b.start).max(contact.start), a.end.min(b.end).min(contact.end));
                if start < end {
                    self.borders.push(Border { strips: [here.start, there.start], start, end });
                }
                here.start += u32::from(a.end <= b.end);
                there.start += u32::from(b.end <= a.end);
            }
        }
    }

    pub fn in_row(&self, z: i32) -> &[Strip] {
        let rest = &self.all[self.all.partition_point(|strip| strip.z < z)..];
        &rest[..rest.partition_point(|strip| strip.z == z)]
    }

    /// The strips in row `z`, which is in the tile, and in the rows on either side.
    pub fn around_row(&self, z: i32) -> Range<u32> {
        self.first_of_row[z as usize - 1]..self.first_of_row[z as usize + 2]
    }

    /// Whether the strips on both sides of `border` may be of one region.
    pub fn may_join(&self, border: &Border) -> bool {
        let [a, b] = border.strips.map(|strip| &self.all[strip as usize]);
        a.mark == b.mark && !a.is_dropped
    }
}

/// Fills `firsts` with where each key from 0 to `count` starts among `sorted_keys`.
fn index_by(firsts: &mut Vec<u32>, count: usize, sorted_keys: impl Iterator<Item = usize>) {
    firsts.clear();
    firsts.resize(count + 1, 0);
    sorted_keys.for_each(|key| firsts[key] += 1);
    firsts.iter_mut().fold(0, |first, count| first + std::mem::replace(count, first));
}
