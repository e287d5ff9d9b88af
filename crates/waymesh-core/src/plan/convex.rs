//! Testing that an outline is convex, and cutting one that is not into pieces that are.

use glam::DVec2;

use super::{double_area, sides, turn};
use crate::sort::StableSort;

/// Whether an outline of three or more corners is convex, and wound the right way.
pub(crate) fn is_convex(outline: &[DVec2]) -> bool {
    !(0..outline.len()).any(|corner| is_notch(around(outline, corner))) && goes_round_once(outline)
}

/// Cuts an outline along diagonals into convex pieces, each given as indices of its corners.
/// `None` if the outline crosses itself or is wound the wrong way.
pub(crate) fn convex_pieces(outline: &[DVec2]) -> Option<Vec<Vec<usize>>> {
    let (mut pieces, mut pending) = (Vec::new(), vec![Vec::from_iter(0..outline.len())]);
    while let Some(mut piece) = pending.pop() {
        let mut points: Vec<DVec2> = piece.iter().map(|&corner| outline[corner]).collect();
        let Some(notch) = (0..points.len()).find(|&corner| is_notch(around(&points, corner))) else {
            if !goes_round_once(&points) {
                return None;
            }
            pieces.push(piece);
            continue;
        };
        piece.rotate_left(notch);
        points.rotate_left(notch);
        let end = diagonal_from_first(&points)?;
        pending.push(piece[..=end].to_vec());
        piece.drain(1..end);
        pending.push(piece);
    }
    Some(pieces)
}

fn around(points: &[DVec2], corner: usize) -> [DVec2; 3] {
    [points.len() - 1, 0, 1].map(|step| points[(corner + step) % points.len()])
}

/// Whether the outline bends inwards here, or doubles back.
fn is_notch([before, at, after]: [DVec2; 3]) -> bool {
    let bend = turn(before, at, after);
    bend < 0.0 || (bend == 0.0 && (at - before).dot(after - at) < 0.0)
}

/// A star has no notch either, but goes round more than once.
fn goes_round_once(points: &[DVec2]) -> bool {
    let rises = |from: DVec2, to: DVec2| (to.y, to.x) > (from.y, from.x);
    let corners = (0..points.len()).map(|corner| around(points, corner));
    double_area(points) > 0.0 && corners.filter(|&[a, b, c]| rises(a, b) != rises(b, c)).count() == 2
}

/// A corner that the first one sees: near, and near the middle of its view, to avoid slivers.
fn diagonal_from_first(points: &[DVec2]) -> Option<usize> {
    let [before, start, after] = around(points, 0);
    let middle = ((start - before).normalize() + (after - start).normalize()).perp();
    let middle = middle.normalize_or((start - before).normalize());
    let badness = |end: usize| {
        let cut = points[end] - start;
        let squareness = 1.0 + cut.normalize().dot(middle);
        cut.length() / (squareness * squareness)
    };
    let opens_inwards =
        |&end: &usize| sees(around(points, 0), points[end]) && sees(around(points, end), start);
    let mut ends: Vec<_> =
        (2..points.len() - 1).filter(opens_inwards).map(|end| (badness(end), end)).collect();
    ends.stable_sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_clear = |&end: &usize| !sides(points).any(|side| obstructs(side, start, points[end]));
    ends.into_iter().map(|(_, end)| end).find(is_clear)
}

/// Whether the way from a corner to `point` starts strictly inside the outline.
fn sees(corner @ [before, at, after]: [DVec2; 3], point: DVec2) -> bool {
    let (first, second) = (turn(before, at, point) > 0.0, turn(at, after, point) > 0.0);
    if is_notch(corner) { first || second } else { first && second }
}

fn obstructs((from, to): (DVec2, DVec2), start: DVec2, end: DVec2) -> bool {
    let starts_on_it = turn(start, end, from) == 0.0 && (from - start).dot(from - end) < 0.0;
    let straddles = |a, b, c, d| turn(a, b, c) * turn(a, b, d) < 0.0;
    starts_on_it || (straddles(start, end, from, to) && straddles(from, to, start, end))
}
