//! Keeps a passage whose free width is less than a cell or so, and which no chain of centres follows.
//!
//! Between two obstacles, clearance is greatest on the medial axis: a ridge of the distance field. A cell
//! that the ridge passes through has room if the ridge is high enough there. Those cells join side to side.

use fearless_simd::{Simd, prelude::*};
use glam::{IVec2, Vec2};

use crate::clearance::{Clearance, INSIDE, Obstacle, Ridge};
use crate::lanes::{LANES, lanes_below, set_bits};
use crate::{Cell, Ground, Heading, Run, VoxelRules};

/// A ridge that misses a cell by this little may pass through it, but for rounding.
const SLACK: f32 = 0.06;
/// The farthest that a ridge can be from the centre of a cell that it passes through.
pub(super) const FARTHEST: f32 = std::f32::consts::FRAC_1_SQRT_2 + SLACK;

/// Gives room to the cells that a ridge passes through, in the tile and just across its seams.
#[inline(always)]
pub(super) fn keep<S: Simd>(simd: S, rules: &VoxelRules, ground: &mut Ground) {
    let mut ridges = std::mem::take(&mut ground.ridges);
    let tile = ground.window.tile();
    let span = tile.start - 1..tile.end + 1;
    for (number, run) in (0..).zip(&ground.runs).filter(|(_, run)| span.contains(&run.z)) {
        let end = run.end.min(span.end);
        let mut x = run.start.max(span.start);
        while x < end {
            let nearly = ground.nearly_have_room(simd, run.index(x)) & !ground.have_room(simd, run.index(x));
            for lane in set_bits((nearly & lanes_below(simd, end - x)).to_bitmask()) {
                let cell = Cell { run: number, x: x + lane as i32 };
                if is_hemmed_in(cell, ground) {
                    ridges.extend(ridge_in(cell, rules, ground));
                }
            }
            x += LANES as i32;
        }
    }
    for ridge in &ridges {
        ground.clearances[ridge.index] = ground.least_clearance.on_ridge().0;
    }
    ground.ridges = ridges;
}

/// Whether a step away from the cell's obstacle finds no room, and another obstacle. Between two
/// rough ones, a ridge would add a ragged spur more often than a way through.
#[inline(always)]
fn is_hemmed_in(cell: Cell, ground: &Ground) -> bool {
    let own = ground.clearance(cell);
    let direction = own.direction();
    let is_opposed = |run: Option<&Run>, x: i32| {
        run.filter(|run| run.has(x)).is_some_and(|run| {
            let other = Clearance(ground.clearances[run.index(x)]);
            other < ground.least_clearance
                && !(own.is_rough() && other.is_rough())
                && other.direction().dot(direction) < direction.length_squared() / 2
        })
    };
    // These are the cells of `steps_away`, with fewer looks at runs.
    let run = ground.run(cell.run);
    let beyond = |heading| ground.run_beyond(run, cell.x, heading);
    let (x, away) =
        (cell.x + direction.x.signum(), if direction.y > 0 { Heading::PlusZ } else { Heading::MinusZ });
    if direction.x.abs() > direction.y.abs() {
        is_opposed(Some(run), x)
            || is_opposed(beyond(Heading::PlusZ), x)
            || is_opposed(beyond(Heading::MinusZ), x)
            || (is_diagonal(direction) && is_opposed(beyond(away), cell.x))
    } else {
        let ahead = beyond(away);
        is_opposed(ahead, cell.x)
            || is_opposed(ahead, cell.x - 1)
            || is_opposed(ahead, cell.x + 1)
            || (is_diagonal(direction) && is_opposed(Some(run), x))
    }
}

/// The step along an axis that is nearest to `direction`, the diagonal ones beside it, and the step along the other
/// axis if that is nearly as near.
#[inline(always)]
fn steps_away(direction: IVec2) -> [IVec2; 4] {
    let signs = direction.signum();
    let ahead = if direction.x.abs() > direction.y.abs() { signs.with_y(0) } else { signs.with_x(0) };
    [
        ahead,
        ahead + ahead.perp(),
        ahead - ahead.perp(),
        if is_diagonal(direction) { signs - ahead } else { ahead },
    ]
}

#[inline(always)]
fn is_diagonal(direction: IVec2) -> bool {
    3 * direction.abs().min_element() > 2 * direction.abs().max_element()
}

/// Only neighbours with no room are asked, as their obstacles are near enough for every tile to see.
#[inline(never)]
fn ridge_in(cell: Cell, rules: &VoxelRules, ground: &Ground) -> Option<Ridge> {
    let at_centre = ground.clearance(cell);
    let own = at_centre.obstacle(Vec2::ZERO)?;
    let obstacle_at = |step: IVec2| {
        let other = ground.neighbour(cell, step).filter(|&it| !ground.has_room(it))?;
        ground.clearance(other).obstacle(step.as_vec2())
    };
    let steps = steps_away(at_centre.direction());
    // With no ground straight ahead, nothing has measured the obstacle there.
    ground.neighbour(cell, steps[0])?;
    let opposite = steps.map(obstacle_at);
    // The ridge out of a room's corner leads nowhere, but a small agent's doorway has one as wide at its mouth.
    let is_opposed = |other: &&Obstacle| {
        let is_mouth = (own.is_corner || other.is_corner) && rules.radius < 1.99;
        own.normal.dot(other.measure(Vec2::ZERO).1) < if is_mouth { 0.35 } else { -0.03 }
    };
    let points =
        opposite.iter().flatten().filter(is_opposed).filter_map(|it| midway(&own, &it.seen_from(Vec2::ZERO)));
    let point = points.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let around: [_; 9] =
        std::array::from_fn(|at| obstacle_at(IVec2::new(at as i32 % 3 - 1, at as i32 / 3 - 1)));
    let keeps =
        |point, least| around.iter().flatten().all(|it| it.seen_from(point).measure(point).0 >= least);
    let inside = point.clamp(Vec2::splat(-INSIDE), Vec2::splat(INSIDE));
    let has_room = keeps(point, rules.least_clearance()) && keeps(inside, rules.radius - SLACK);
    has_room.then(|| Ridge { index: ground.index(cell), point: inside, at_centre })
}

/// The point of the ridge between two obstacles that is straight across from the origin, if the ridge crosses
/// the cell there.
fn midway(one: &Obstacle, other: &Obstacle) -> Option<Vec2> {
    let (normal, other_normal) = (one.measure(Vec2::ZERO).1, other.measure(Vec2::ZERO).1);
    let across = match (one.is_corner, other.is_corner) {
        (true, true) => (other.point - one.point).normalize_or_zero(),
        (false, true) => normal,
        (true, false) => -other_normal,
        (false, false) => (normal - other_normal).normalize(),
    };
    let newton_step = |distance: f32| {
        let ((near, normal), (far, other_normal)) =
            (one.measure(across * distance), other.measure(across * distance));
        distance + (far - near) / across.dot(normal - other_normal).max(0.5)
    };
    let point = across * newton_step(newton_step(0.0));
    let square_to_ridge = (one.measure(point).1 - other.measure(point).1).normalize_or_zero();
    (point.dot(square_to_ridge).abs() <= square_to_ridge.abs().element_sum() / 2.0 + SLACK).then_some(point)
}
