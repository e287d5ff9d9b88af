//! A uniform grid, filled by counting sort, that finds the discs near a point.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::Disc;
use crate::controller::Activity;

/// The grid wraps round, so its size goes with the number of discs and not with how far apart they are.
#[derive(Debug, Default)]
pub(crate) struct DiscGrid {
    /// The agents in the order of the roster, and then the landings. They are found only once they have been [sorted](Self::sort).
    pub discs: Vec<Disc>,
    /// The discs' indices in order of cell, and their centers, which alone rule out most discs.
    numbers: Vec<u32>,
    places: Vec<DVec2>,
    /// The centers in order of index, so that sorting reads the discs only once, and their cells.
    unsorted: Vec<DVec2>,
    cells: Vec<u32>,
    /// For each cell, whether a disc that is awake may be in sight of it. It is kept up only if some are asleep.
    is_near_the_awake: Vec<bool>,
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
    pub fn sort(&mut self, activities: &[Activity]) {
        let (mut sight, mut farthest, mut largest) = (0.0, 0.0, [0.0, f32::MAX]);
        self.unsorted.clear();
        self.unsorted.extend(self.discs.iter().map(|disc| {
            let height = disc.top - disc.floor;
            largest[0] = if disc.radius > largest[0] { disc.radius } else { largest[0] };
            largest[1] = if height < largest[1] { height } else { largest[1] };
            farthest = if disc.sight > farthest { disc.sight } else { farthest };
            sight += f64::from(disc.sight);
            disc.at
        }));
        (self.largest, self.cells_per_unit) = (largest, (sight / self.discs.len() as f64).max(1e-6).recip());
        self.size = self.size_for(&self.unsorted);
        let mut cells = std::mem::take(&mut self.cells);
        cells.clear();
        cells.extend(self.unsorted.iter().map(|&at| self.number(self.cell(at)) as u32));
        self.fill(&cells);
        self.cells = cells;
        if activities.contains(&Activity::Asleep) {
            self.mark_cells_near_the_awake(activities, farthest + largest[0]);
        }
    }

    fn mark_cells_near_the_awake(&mut self, activities: &[Activity], reach: f32) {
        let mut marks = std::mem::take(&mut self.is_near_the_awake);
        marks.clear();
        marks.resize(self.starts.len(), false);
        for (_, &at) in
            self.unsorted.iter().enumerate().filter(|it| activities.get(it.0) != Some(&Activity::Asleep))
        {
            self.all_rows(at, reach, |cells| {
                marks[cells].fill(true);
                true
            });
        }
        self.is_near_the_awake = marks;
    }

    fn fill(&mut self, cells: &[u32]) {
        self.starts.clear();
        self.starts.resize(self.size.element_product() as usize + 1, 0);
        cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.numbers.resize(cells.len(), 0);
        self.places.resize(cells.len(), DVec2::ZERO);
        for (number, (&at, &cell)) in self.unsorted.iter().zip(cells).enumerate().rev() {
            self.starts[cell as usize] -= 1;
            let place = self.starts[cell as usize] as usize;
            (self.numbers[place], self.places[place]) = (number as u32, at);
        }
    }

    /// Whether a disc that is awake may be in sight of this one, which is asleep.
    #[inline]
    pub fn is_any_awake_near(&self, number: u32) -> bool {
        self.is_near_the_awake[self.cells[number as usize] as usize]
    }

    /// Whether `holds` for the index of each disc whose center is within `reach` of `center`.
    #[inline(always)]
    pub fn all_near(&self, center: DVec2, reach: f32, mut holds: impl FnMut(u32) -> bool) -> bool {
        let squared = f64::from(reach) * f64::from(reach);
        self.all_rows(center, reach, |cells| {
            let range = self.starts[cells.start] as usize..self.starts[cells.end] as usize;
            let mut discs = self.places[range.clone()].iter().zip(&self.numbers[range]);
            discs.all(|(place, &number)| place.distance_squared(center) > squared || holds(number))
        })
    }

    /// Whether `holds` for each run of cells in the square round a circle.
    #[inline(always)]
    fn all_rows(&self, center: DVec2, reach: f32, mut holds: impl FnMut(Range<usize>) -> bool) -> bool {
        let low = self.cell(center - f64::from(reach));
        let count = self.cell(center + f64::from(reach)).saturating_sub(low).min(self.size - 1) + 1;
        let column = low.x & (self.size.x - 1);
        let before_wrap = count.x.min(self.size.x - column);
        // A row that wraps round is two runs.
        let runs = if before_wrap < count.x { 2 } else { 1 };
        for run in 0..runs {
            let (column, length) = if run == 0 { (column, before_wrap) } else { (0, count.x - before_wrap) };
            for row in 0..count.y {
                let first = ((low.y.wrapping_add(row) & (self.size.y - 1)) * self.size.x + column) as usize;
                if !holds(first..first + length as usize) {
                    return false;
                }
            }
        }
        true
    }

    #[inline]
    pub fn disc(&self, number: u32) -> &Disc {
        &self.discs[number as usize]
    }

    /// Lists the index of each disc whose center is within `reach` of `center`.
    pub fn find(&self, center: DVec2, reach: f32, found: &mut Vec<u32>) {
        found.clear();
        self.all_near(center, reach, |number| {
            found.push(number);
            true
        });
    }

    /// Whether the cell of `disc` holds several times as many like it as there is room for.
    #[inline]
    pub fn is_overfull(&self, disc: &Disc) -> bool {
        let cell = self.number(self.cell(disc.at));
        let (count, side) =
            (self.starts[cell + 1] - self.starts[cell], 2.0 * f64::from(disc.radius) * self.cells_per_unit);
        count > 64 && f64::from(count) * side * side > 4.0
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
