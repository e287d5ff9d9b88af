//! A uniform grid, filled by counting sort, that finds the discs near a point.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::Disc;

/// The grid wraps round, so its size goes with the number of discs and not with how far apart they are.
#[derive(Debug, Default)]
pub(crate) struct DiscGrid {
    /// The agents in the order of the roster, and then the landings. They are found only once they have been [sorted](Self::sort).
    pub discs: Vec<Disc>,
    /// The discs' indices in order of cell, and their centers, which alone rule out most discs.
    numbers: Vec<u32>,
    places: Vec<DVec2>,
    /// The centers in order of index, so that sorting reads the discs only once.
    unsorted: Vec<DVec2>,
    /// Where the discs of each cell start, row by row.
    starts: Vec<u32>,
    cells_per_unit: f64,
    /// The columns and rows, both powers of two.
    size: I64Vec2,
    /// The greatest radius, and the least height.
    pub largest: [f32; 2],
}

impl DiscGrid {
    /// Sorts the discs into cells of about the distance that they will be searched for.
    pub fn sort(&mut self, cell_size: f32) {
        self.unsorted.clear();
        self.largest = [0.0, f32::MAX];
        for disc in &self.discs {
            self.unsorted.push(disc.at);
            self.largest = [self.largest[0].max(disc.radius), self.largest[1].min(disc.top - disc.floor)];
        }
        self.cells_per_unit = f64::from(cell_size).recip();
        self.size = self.size_for(&self.unsorted);
        self.starts.clear();
        self.starts.resize(self.size.element_product() as usize + 1, 0);
        for &at in &self.unsorted {
            let cell = self.number(self.cell(at));
            self.starts[cell] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        self.numbers.resize(self.discs.len(), 0);
        self.places.resize(self.discs.len(), DVec2::ZERO);
        for (number, &at) in self.unsorted.iter().enumerate().rev() {
            let cell = self.number(self.cell(at));
            self.starts[cell] -= 1;
            let place = self.starts[cell] as usize;
            (self.numbers[place], self.places[place]) = (number as u32, at);
        }
    }

    #[inline]
    pub fn disc(&self, number: u32) -> &Disc {
        &self.discs[number as usize]
    }

    /// Lists the index of each disc whose center is within `reach` of `center`.
    pub fn find(&self, center: DVec2, reach: f32, found: &mut Vec<u32>) {
        self.find_some(center, reach, usize::MAX, found);
    }

    /// Whether the cell of `disc` holds several times as many like it as there is room for.
    #[inline]
    pub fn is_overfull(&self, disc: &Disc) -> bool {
        let cell = self.number(self.cell(disc.at));
        let (count, side) =
            (self.starts[cell + 1] - self.starts[cell], 2.0 * f64::from(disc.radius) * self.cells_per_unit);
        count > 64 && f64::from(count) * side * side > 4.0
    }

    /// Like [`find`](Self::find), but it stops soon after it has `enough`.
    #[inline]
    pub fn find_some(&self, center: DVec2, reach: f32, enough: usize, found: &mut Vec<u32>) {
        let reach = f64::from(reach);
        let low = self.cell(center - reach);
        let count = self.cell(center + reach).saturating_sub(low).min(self.size - 1) + 1;
        let before_wrap = count.x.min(self.size.x - (low.x & (self.size.x - 1)));
        found.clear();
        for row in (0..count.y).map(|row| low.y.wrapping_add(row)) {
            for (column, cells) in [(low.x, before_wrap), (0, count.x - before_wrap)] {
                if cells > 0 {
                    let first = self.number(I64Vec2::new(column, row));
                    let (mut start, end) = (self.starts[first], self.starts[first + cells as usize]);
                    while start < end && found.len() < enough {
                        self.sift(start..end.min(start + 64), center, reach, found);
                        start += 64;
                    }
                }
            }
        }
    }

    /// The distance test is hard to predict, so every index is written, and kept or dropped without a branch.
    #[inline]
    fn sift(&self, range: Range<u32>, center: DVec2, reach: f64, found: &mut Vec<u32>) {
        let (range, mut kept) = (range.start as usize..range.end as usize, found.len());
        found.resize(kept + range.len(), 0);
        for (place, &number) in self.places[range.clone()].iter().zip(&self.numbers[range]) {
            found[kept] = number;
            kept += usize::from(place.distance_squared(center) <= reach * reach);
        }
        found.truncate(kept);
    }

    /// The columns and rows that hold the discs without wrapping, unless that is many cells for each.
    fn size_for(&self, places: &[DVec2]) -> I64Vec2 {
        let widen = |(low, high): (DVec2, DVec2), at: &DVec2| (low.min(*at), high.max(*at));
        let (low, high) = places.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), widen);
        let cells = ((high - low) * self.cells_per_unit + 2.0).clamp(DVec2::ONE, DVec2::splat(65_536.0));
        let mut size = cells.as_i64vec2().map(|cells| (cells as u64).next_power_of_two() as i64);
        while size.element_product() > 16 + 4 * places.len() as i64 {
            let longer = size.max_position();
            size[longer] /= 2;
        }
        size
    }

    /// Rounds down by way of a bias, since `floor` is a slow call on the oldest processors.
    #[inline]
    fn cell(&self, point: DVec2) -> I64Vec2 {
        const BIAS: f64 = (1_u64 << 36) as f64;
        (point * self.cells_per_unit + BIAS).as_i64vec2()
    }

    #[inline]
    fn number(&self, cell: I64Vec2) -> usize {
        let cell = cell & (self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }
}
