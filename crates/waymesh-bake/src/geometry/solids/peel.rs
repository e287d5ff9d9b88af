//! Frees solids from the open sheets that share their vertices, such as the floor they stand on.

use rustc_hash::FxHashMap;

use super::Piece;

const NONE: u32 = u32::MAX;

/// The triangles that run along an edge in one direction.
#[derive(Clone, Copy)]
struct Way {
    remaining: u32,
    /// One of them, as `3 * piece + side`. The rest follow in `others`.
    first: u32,
}

/// Removes each triangle with an edge that no other runs back along, until there is none.
pub(super) fn drop_open_sheets(pieces: &mut Vec<Piece>) {
    pieces.retain(|&Piece { vertices: [a, b, c], .. }| a != b && b != c && c != a);
    // An edge's two ways are next to each other, so that flipping the lowest bit turns round.
    let (mut ways, mut way_of, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut edges = FxHashMap::with_capacity_and_hasher(pieces.len() * 3 / 2, Default::default());
    for (side, (from, to)) in
        (0..).zip(pieces.iter().flat_map(|&Piece { vertices: [a, b, c], .. }| [(a, b), (b, c), (c, a)]))
    {
        let edge =
            *edges.entry(u64::from(from.min(to)) << 32 | u64::from(from.max(to))).or_insert_with(|| {
                ways.extend([Way { remaining: 0, first: NONE }; 2]);
                ways.len() as u32 - 2
            });
        let way = &mut ways[(edge | u32::from(from > to)) as usize];
        way.remaining += 1;
        others.push(std::mem::replace(&mut way.first, side));
        way_of.push(edge | u32::from(from > to));
    }

    let mut is_kept = vec![true; pieces.len()];
    let mut deserted: Vec<_> =
        (0..ways.len() as u32).filter(|&way| ways[way as usize].remaining == 0).collect();
    while let Some(way) = deserted.pop() {
        let mut side = ways[way as usize ^ 1].first;
        while side != NONE {
            let piece = side as usize / 3;
            if std::mem::take(&mut is_kept[piece]) {
                for &way in &way_of[3 * piece..][..3] {
                    ways[way as usize].remaining -= 1;
                    deserted.extend((ways[way as usize].remaining == 0).then_some(way));
                }
            }
            side = others[side as usize];
        }
    }
    let mut is_kept = is_kept.into_iter();
    pieces.retain(|_| is_kept.next() == Some(true));
}
