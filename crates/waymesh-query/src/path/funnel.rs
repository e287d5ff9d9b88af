//! String pulling: the shortest line through a row of portals (Lee and Preparata, 1984).

use glam::DVec2;

use crate::plan::nearest_on_segment;

/// A corner of the pulled string.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bend {
    pub at: DVec2,
    /// The portal that it is on.
    pub gate: usize,
    /// Which end of that portal it is (0 is right, 1 left), if either.
    pub end: Option<usize>,
}

/// The corners between `start` and `goal`, one at a time. `gates` has each portal's right and left
/// ends, and points within `tolerance` count as one. With no goal, it gives the corners that any goal
/// beyond the gates would have.
pub(crate) fn bends(
    gates: &[[DVec2; 2]],
    start: DVec2,
    goal: Option<DVec2>,
    tolerance: f64,
) -> impl Iterator<Item = Bend> {
    let (mut apex, mut first) = (start, 0);
    // A goal on the last portals is reached without going through them.
    let count = gates.len()
        - gates
            .iter()
            .rev()
            .take_while(|gate| goal.is_some_and(|goal| touches(gate, goal, tolerance)))
            .count();
    std::iter::from_fn(move || {
        let bend = next_bend(&gates[..count], first, apex, goal, tolerance)?;
        (apex, first) = (bend.at, bend.gate + 1);
        Some(bend)
    })
}

#[inline]
fn touches(gate: &[DVec2; 2], point: DVec2, tolerance: f64) -> bool {
    nearest_on_segment(gate[0], gate[1], point).distance_squared(point) <= tolerance * tolerance
}

#[inline]
fn next_bend(
    gates: &[[DVec2; 2]],
    first: usize,
    apex: DVec2,
    goal: Option<DVec2>,
    tolerance: f64,
) -> Option<Bend> {
    let first = (first..gates.len()).find(|&gate| !touches(&gates[gate], apex, tolerance))?;
    let (mut right, mut left) = (gates[first][0] - apex, gates[first][1] - apex);
    let mut limiting = [first; 2];
    let bend = |gate: usize, end: usize| Some(Bend { at: gates[gate][end], gate, end: Some(end) });
    if right.perp_dot(left) <= 0.0 {
        // The portal is seen edge on, so the way in is by its nearer end.
        return bend(first, usize::from(left.length_squared() < right.length_squared()));
    }
    for gate in first + 1..=gates.len() {
        let ends = gates.get(gate).copied().or(goal.map(|goal| [goal; 2]))?;
        let (next_right, next_left) = (ends[0] - apex, ends[1] - apex);
        let (past_left, past_right) = (left.perp_dot(next_right) > 0.0, right.perp_dot(next_left) < 0.0);
        let (right_closes, left_closes) =
            (right.perp_dot(next_right) >= 0.0, left.perp_dot(next_left) <= 0.0);
        if past_left && right_closes {
            return bend(limiting[1], 1);
        }
        if past_right && left_closes {
            return bend(limiting[0], 0);
        }
        if right_closes {
            (right, limiting[0]) = (next_right, gate);
        }
        if left_closes {
            (left, limiting[1]) = (next_left, gate);
        }
    }
    None
}
