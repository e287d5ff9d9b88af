//! Joining the sheet's seams, by the rule that queries join them by.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3, Vec3Swizzles};
use waymesh_core::{Across, Index, Tile, TileCoord};

use super::sheet::{Sheet, SideId};

#[derive(Clone, Copy)]
struct Seam<'a> {
    tile: &'a Tile,
    polygon: usize,
    side: SideId,
    ends: [DVec2; 2],
    /// How far from its line another seam may lie and still be on it.
    tolerance: f64,
}

/// Two seams and the stretch that they share, which runs as the first does.
struct Join<'a> {
    seams: [Seam<'a>; 2],
    ends: [DVec2; 2],
}

/// Cuts seams where their neighbours change, and joins the parts. Returns the places of the joins
/// that could not be made because another had the same stretch.
pub(super) fn join(sheet: &mut Sheet, index: &Index) -> Vec<Vec3> {
    let joins = find_joins(sheet, index);
    let mut claims: BTreeMap<SideId, Vec<(usize, usize)>> = BTreeMap::new();
    for (number, join) in joins.iter().enumerate() {
        (0..2).for_each(|half| claims.entry(join.seams[half].side).or_default().push((number, half)));
    }
    let mut parts = vec![[None; 2]; joins.len()];
    for (side, mut claims) in claims {
        let seam = joins[claims[0].0].seams[claims[0].1];
        let span = |(number, half): (usize, usize)| {
            [half, 1 - half].map(|end| seam.station(joins[number].ends[end]))
        };
        claims.sort_by(|&a, &b| span(a)[0].total_cmp(&span(b)[0]));
        let mut rest = Rest { seam, side: Some(side), from: 0.0 };
        claims.into_iter().for_each(|claim| parts[claim.0][claim.1] = rest.take(sheet, span(claim)));
    }
    let mut unjoined = Vec::new();
    for (join, parts) in joins.iter().zip(parts) {
        match parts {
            [Some(a), Some(b)] => sheet.join(a, b),
            _ => unjoined.push(join.middle()),
        }
    }
    unjoined
}

/// What is left of a seam as stretches are cut from its start.
struct Rest<'a> {
    seam: Seam<'a>,
    side: Option<SideId>,
    from: f64,
}

impl Rest<'_> {
    fn take(&mut self, sheet: &mut Sheet, [from, to]: [f64; 2]) -> Option<SideId> {
        let slack = self.seam.tolerance / 2.0;
        let mut taken = self.side.filter(|_| to > self.from + slack)?;
        if from > self.from + slack {
            taken = sheet.cut(taken, self.seam.at(from));
        }
        self.side = (to < self.seam.length() - slack).then(|| sheet.cut(taken, self.seam.at(to)));
        self.from = to;
        Some(taken)
    }
}

/// Sweeps along x over each tile's seams and those of the tiles beside it.
fn find_joins<'a>(sheet: &Sheet<'a>, index: &Index) -> Vec<Join<'a>> {
    let of_tile = |tile: usize| (sheet.tiles[tile].coord(), seams_of(sheet, tile, index));
    let seams: BTreeMap<TileCoord, Vec<Seam>> = (0..sheet.tiles.len()).map(of_tile).collect();
    let mut joins = Vec::new();
    for &coord in seams.keys() {
        let beside = |(x, z)| seams.get(&TileCoord::new(coord.x.checked_add(x)?, coord.z.checked_add(z)?));
        let later_tiles = [(0, 0), (0, 1), (1, -1), (1, 0), (1, 1)].into_iter().filter_map(beside);
        let mut near: Vec<&Seam> = later_tiles.flatten().collect();
        near.sort_by(|a, b| a.reach()[0].total_cmp(&b.reach()[0]));
        for (at, a) in near.iter().enumerate() {
            let overlapping = near[at + 1..].iter().take_while(|b| b.reach()[0] <= a.reach()[1]);
            let ours = overlapping.filter(|b| a.tile.coord() == coord || b.tile.coord() == coord);
            joins.extend(
                ours.filter_map(|b| Join::of(a, b)).filter(|it| it.is_a_step(index.agent.max_climb.into())),
            );
        }
    }
    joins
}

fn seams_of<'a>(sheet: &Sheet<'a>, number: usize, index: &Index) -> Vec<Seam<'a>> {
    let tile = sheet.tiles[number];
    let from_origin = index.grid.origin().abs().max_element() * f64::from(f32::EPSILON);
    let tolerance = (2.0 * (tile.rounding() + from_origin)).max(f64::from(index.agent.cell_size) / 256.0);
    let seams = (0..tile.polygon_count()).flat_map(|polygon| {
        let seams = tile.edges(polygon).enumerate().filter(|(_, edge)| edge.2 == Across::Seam);
        seams.map(move |(corner, (from, to, _))| {
            let ends = [from, to].map(|vertex| tile.vertex(vertex).xz());
            Seam { tile, polygon, side: sheet.side_at(number, polygon, corner), ends, tolerance }
        })
    });
    seams.collect()
}

impl Seam<'_> {
    fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    fn direction(&self) -> DVec2 {
        (self.ends[1] - self.ends[0]).normalize()
    }

    /// How far along the seam `point` is.
    fn station(&self, point: DVec2) -> f64 {
        (point - self.ends[0]).dot(self.direction())
    }

    fn at(&self, station: f64) -> DVec2 {
        self.ends[0] + self.direction() * station
    }

    /// The least and the greatest x at which it could meet another.
    fn reach(&self) -> [f64; 2] {
        let [a, b] = self.ends.map(|end| end.x);
        [a.min(b) - self.tolerance, a.max(b) + self.tolerance]
    }

    fn height_at(&self, point: DVec2) -> f64 {
        self.tile.height_at(self.polygon, point)
    }
}

impl<'a> Join<'a> {
    /// `None` unless the seams run against each other along more than a point.
    fn of(a: &Seam<'a>, b: &Seam<'a>) -> Option<Self> {
        if (a.ends[1] - a.ends[0]).dot(b.ends[1] - b.ends[0]) >= 0.0 {
            return None;
        }
        let start = if a.station(b.ends[1]) > 0.0 { b.ends[1] } else { a.ends[0] };
        let end = if a.station(b.ends[0]) < a.length() { b.ends[0] } else { a.ends[1] };
        let tolerance = a.tolerance.max(b.tolerance);
        let is_on = |seam: &Seam, point: DVec2| seam.at(seam.station(point)).distance(point) <= tolerance;
        let is_shared = a.station(end) - a.station(start) > tolerance
            && [start, end].into_iter().all(|point| is_on(a, point) && is_on(b, point));
        is_shared.then_some(Self { seams: [*a, *b], ends: [start, end] })
    }

    /// Whether the two sides are within a step of each other at the middle, and at either end.
    fn is_a_step(&self, climb: f64) -> bool {
        let is_step = |point: DVec2| {
            let [here, there] = self.seams.map(|seam| seam.height_at(point));
            (here - there).abs() <= climb + 4.0 * f64::from(f32::EPSILON) * (here.abs() + climb)
        };
        is_step(self.ends[0].midpoint(self.ends[1])) && self.ends.into_iter().any(is_step)
    }

    fn middle(&self) -> Vec3 {
        let middle = self.ends[0].midpoint(self.ends[1]);
        middle.extend(self.seams[0].height_at(middle)).xzy().as_vec3()
    }
}
