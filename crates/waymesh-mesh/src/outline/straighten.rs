//! Replaces the staircase of a chain with few straight segments.
//!
//! Each side has a fence post on either hand, and a segment must pass between them. From each corner
//! the longest such segment is found by narrowing a cone of directions (Sklansky and Gonzalez, "Fast
//! polygonal approximation of digitized curves", 1980). A wall's outer posts stand where the
//! clearance runs out, so a straightened outline keeps the agent's radius.

use glam::IVec2;
use waymesh_voxel::{Ground, Rules};

use super::{Beyond, Outlines, Side};

/// Posts are placed in this many parts of a cell.
const PARTS: i32 = 16;
/// How far a segment may cut into the ground, in parts.
const INWARDS: i32 = 21;
/// How far a segment may cut into the agent's radius, in cells.
const INTO_RADIUS: f32 = 0.42;
/// How far the border between two areas may move, in parts.
const BETWEEN_AREAS: i32 = 12;

impl Outlines {
    /// Chooses the corners from side `first` to side `last`.
    pub(super) fn straighten(
        &mut self,
        first: u32,
        last: u32,
        beyond: Beyond,
        ground: &Ground,
        rules: &Rules,
    ) {
        let mut corner = first;
        while corner != last {
            let rest = &self.sides[corner as usize..=last as usize];
            let sides_taken = match beyond {
                Beyond::Wall => longest_segment(rest, |side| (room_beyond(side, ground, rules), INWARDS)),
                Beyond::Regions { same_area: false, .. } => {
                    longest_segment(rest, |_| (BETWEEN_AREAS, BETWEEN_AREAS))
                }
                Beyond::Regions { same_area: true, .. } | Beyond::Seam => last - corner,
            };
            self.next_corner[corner as usize] = corner + sides_taken;
            corner += sides_taken;
        }
    }
}

/// How far past `side`, in parts, a segment may go.
#[inline]
fn room_beyond(side: &Side, ground: &Ground, rules: &Rules) -> i32 {
    let spare = ground.clearances[ground.index(side.cell)].sqrt() - rules.radius + INTO_RADIUS - 0.5;
    // A small radius erodes too little to keep two outlines apart, unless they stay near their sides.
    (spare.min(rules.radius - 0.5).max(0.0) * PARTS as f32) as i32
}

/// How many sides the longest segment from the first one replaces. `room` gives how far the outer
/// and the inner post stand from a side.
#[inline]
fn longest_segment(sides: &[Side], room: impl Fn(&Side) -> (i32, i32)) -> u32 {
    let origin = sides[0].start;
    let (mut cone, mut longest) = (Cone::facing(sides[0].heading.offset()), 1);
    for (taken, pair) in (1..).zip(sides.windows(2)) {
        let (ahead, end) = (pair[0].heading.offset(), pair[1].start - origin);
        let (middle, (outer, inner)) = (end * PARTS - ahead * (PARTS / 2), room(&pair[0]));
        if !cone.pass_between(middle - ahead.perp() * outer, middle + ahead.perp() * inner) {
            break;
        }
        // Ending only where the staircase turns keeps the corners of rooms square.
        let is_turn = pair[0].heading != pair[1].heading || taken as usize + 1 == sides.len();
        if is_turn && cone.contains(end) {
            longest = taken;
        }
    }
    // The first straight run is always sound, even where the cone closed before its end.
    longest
        .max(sides[..sides.len() - 1].iter().take_while(|side| side.heading == sides[0].heading).count()
            as u32)
}

/// The directions from `right` round to `left`: at most half a turn.
struct Cone {
    right: IVec2,
    left: IVec2,
}

impl Cone {
    fn facing(ahead: IVec2) -> Self {
        Self { right: -ahead.perp(), left: ahead.perp() }
    }

    /// Keeps the directions that leave `right` on the right and `left` on the left. Says if any are.
    #[inline]
    fn pass_between(&mut self, right: IVec2, left: IVec2) -> bool {
        if right.perp_dot(self.left) < 0 || self.right.perp_dot(left) < 0 || right.perp_dot(left) < 0 {
            return false;
        }
        if right.perp_dot(self.right) < 0 {
            self.right = right;
        }
        if self.left.perp_dot(left) < 0 {
            self.left = left;
        }
        true
    }

    #[inline]
    fn contains(&self, direction: IVec2) -> bool {
        self.right.perp_dot(direction) >= 0 && direction.perp_dot(self.left) >= 0 && direction != IVec2::ZERO
    }
}
