//! Which triangles each tile needs. Only tiles that a triangle reaches exist, so empty space is free.

use std::ops::RangeInclusive;

use glam::IVec2;
use waymesh_core::sort::StableSort;

use rustc_hash::FxHashMap;
use waymesh_core::TileCoord;
use waymesh_voxel::{LatticePoint, VoxelFace, VoxelRules};
use xxhash_rust::xxh3::xxh3_64;

use super::{ClassifiedMesh, Parallelism};

#[derive(Default)]
pub(super) struct Bin {
    pub triangles: Vec<u32>,
    pub has_floor: bool,
    pub hash: u64,
}

impl Bin {
    #[inline(always)]
    fn add(&mut self, triangle: u32, face: &VoxelFace) {
        self.triangles.push(triangle);
        self.has_floor |= face.is_floor();
    }
}

/// In order of coordinate.
pub(super) struct Bins(Vec<(TileCoord, Bin)>);

impl Bins {
    pub fn new(level: &ClassifiedMesh, rules: &VoxelRules) -> Self {
        let (mut bins, mut numbers) = (Vec::<(TileCoord, Bin)>::new(), FxHashMap::default());
        // Triangles that are neighbours in a file are usually neighbours in space, and so of one tile alone.
        let (reach, mut last, mut cells_of_last) = (Reach::new(rules), 0, [IVec2::MAX, IVec2::MIN]);
        for triangle in level.in_range() {
            let face = level.face(triangle);
            let (first_cell, last_cell) = face.cells();
            if (first_cell.cmpge(cells_of_last[0]) & last_cell.cmple(cells_of_last[1])).all() {
                bins[last].1.add(triangle, &face);
                continue;
            }
            reach.for_each_tile(&face, |coord| {
                if bins.get(last).is_none_or(|bin| bin.0 != coord) {
                    last = *numbers.entry(coord).or_insert_with(|| {
                        bins.push((coord, Bin::default()));
                        bins.len() - 1
                    });
                    cells_of_last = reach.seen_only_by(coord);
                }
                bins[last].1.add(triangle, &face);
            });
        }

        bins.stable_sort_by_key(|bin| bin.0);
        Self(bins)
    }

    pub fn coords(&self) -> impl ExactSizeIterator<Item = TileCoord> {
        self.0.iter().map(|bin| bin.0)
    }

    pub fn get(&self, coord: TileCoord) -> Option<&Bin> {
        self.0.binary_search_by_key(&coord, |bin| bin.0).ok().map(|bin| &self.0[bin].1)
    }

    /// Once solids are marked: drops the triangles that do not count, and hashes the rest.
    pub fn settle(&mut self, level: &ClassifiedMesh, threads: Parallelism) {
        if level.kinds.contains(&super::TriangleClass::Degenerate) {
            self.0.iter_mut().for_each(|bin| bin.1.triangles.retain(|&triangle| level.counts(triangle)));
            self.0.retain(|bin| !bin.1.triangles.is_empty());
        }
        let mut hashes = vec![0; self.0.len()];
        threads.map(&self.0, &mut hashes, 8, |bin| {
            hash_of_all(bin.1.triangles.iter().map(|&it| level.face(it)))
        });
        self.0.iter_mut().zip(hashes).for_each(|(bin, hash)| bin.1.hash = hash);
    }
}

/// A sum of hashes, so that the order of faces does not matter.
#[inline]
pub(super) fn hash_of_all(faces: impl Iterator<Item = VoxelFace>) -> u64 {
    faces.fold(0, |sum, face| sum.wrapping_add(hash_of(&face)))
}

/// The tiles from one corner to the other.
#[derive(Clone, Copy)]
pub(crate) struct TileRange(pub [TileCoord; 2]);

impl TileRange {
    /// The tiles whose windows have any of the cells from the first to the last.
    pub fn seeing([first, last]: [IVec2; 2], rules: &VoxelRules) -> Self {
        let (columns, rows) =
            (Reach::new(rules).tiles(first.x, last.x), Reach::new(rules).tiles(first.y, last.y));
        Self([TileCoord::new(*columns.start(), *rows.start()), TileCoord::new(*columns.end(), *rows.end())])
    }

    pub fn coords(self) -> impl Iterator<Item = TileCoord> {
        let [first, last] = self.0;
        (first.x..=last.x).flat_map(move |x| (first.z..=last.z).map(move |z| TileCoord::new(x, z)))
    }

    pub fn count(self) -> u64 {
        let [first, last] = self.0;
        u64::from(last.x.abs_diff(first.x) + 1) * u64::from(last.z.abs_diff(first.z) + 1)
    }

    pub fn contains(self, coord: TileCoord) -> bool {
        let [first, last] = self.0;
        (first.x..=last.x).contains(&coord.x) && (first.z..=last.z).contains(&coord.z)
    }
}

#[inline(always)]
fn hash_of(face: &VoxelFace) -> u64 {
    let [a, b, c] = &face.corners;
    let traits = [face.facing as u8, face.area.id(), face.encloses.into(), face.double_area().signum() as u8];
    let corners = a.hash().wrapping_add(b.hash()).wrapping_add(c.hash());
    xxh3_64(&(u128::from(u32::from_le_bytes(traits)) << 64 | u128::from(corners)).to_le_bytes())
}

/// Which tiles see a cell.
struct Reach {
    tile_size: i32,
    border: i32,
}

impl Reach {
    fn new(rules: &VoxelRules) -> Self {
        Self { tile_size: rules.tile_size, border: rules.border() }
    }

    #[inline]
    fn tiles(&self, first_cell: i32, last_cell: i32) -> RangeInclusive<i32> {
        (first_cell - self.border).div_euclid(self.tile_size)
            ..=(last_cell + self.border).div_euclid(self.tile_size)
    }

    /// The first and last of the cells that no other tile sees.
    fn seen_only_by(&self, coord: TileCoord) -> [IVec2; 2] {
        let first = IVec2::new(coord.x, coord.z) * self.tile_size;
        [first + self.border, first + (self.tile_size - 1 - self.border)]
    }

    #[inline]
    fn for_each_tile(&self, face: &VoxelFace, mut visit: impl FnMut(TileCoord)) {
        let (first, last) = face.cells();
        let (columns, rows) = (self.tiles(first.x, last.x), self.tiles(first.y, last.y));
        let is_large = (last - first).min_element() > self.tile_size;
        for z in rows {
            let columns =
                if is_large { self.columns_in_row(face, z, [first, last]) } else { columns.clone() };
            columns.for_each(|x| visit(TileCoord::new(x, z)));
        }
    }

    /// A long diagonal face misses most of its bounding box.
    fn columns_in_row(&self, face: &VoxelFace, row: i32, [first, last]: [IVec2; 2]) -> RangeInclusive<i32> {
        // Rasterizing rounds to `f32`, so it may stray from the true face by a part of its size.
        let slack = 1 + ((last - first).max_element() >> 20);
        let near = f64::from(row * self.tile_size - self.border - slack);
        let far = f64::from((row + 1) * self.tile_size + self.border + slack);
        let [a, b, c] = face.corners.map(|corner| corner.plan.as_dvec2() / f64::from(LatticePoint::STEPS));
        let edges = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(|(p, q)| p.y != q.y && p.y.min(q.y) <= far && p.y.max(q.y) >= near);
        let xs = edges.flat_map(|(p, q)| {
            [near, far].map(|z| p.x + (q.x - p.x) * ((z - p.y) / (q.y - p.y)).clamp(0.0, 1.0))
        });
        let (left, right) =
            xs.fold((last.x, first.x), |(left, right), x| (left.min(x as i32), right.max(x as i32)));
        self.tiles((left - slack - 1).max(first.x), (right + slack).min(last.x))
    }
}
