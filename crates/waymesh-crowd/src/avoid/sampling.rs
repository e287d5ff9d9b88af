//! Velocity sampling, as in van den Berg, Lin and Manocha (2008), but with neighbours assumed to keep their
//! velocities. Each candidate pays for straying from the preferred velocity and for how soon and how near it
//! passes a neighbour. Four candidates are scored at once.

use glam::{Vec2, Vec4};

use super::{COMFORT, NearAgent, NearWall, Response, SteeringInput, Surroundings};

/// How many seconds ahead a near miss counts.
pub(super) const HORIZON: f32 = 1.6;
/// How many seconds ahead a wall turns a velocity aside.
const WALL_HORIZON: f32 = 0.4;
/// The cost of changing velocity, where straying from the preferred velocity costs 1.
const INERTIA: f32 = 0.35;
/// The extra cost of veering left. It settles on which side two agents pass.
const KEEP_RIGHT: f32 = 0.15;
/// The cost of a head-on collision in about a second.
const COLLISION: f32 = 2.5;

/// The candidates in batches of four, as shares of the preferred velocity: along it, and to its right.
const CANDIDATES: [[Vec4; 2]; 8] = [
    fours([1.0, 0.94, 0.94, 0.5], [0.0, 0.34, -0.34, 0.0]),
    fours([0.72, 0.72, 0.15, 0.15], [0.65, -0.65, 0.7, -0.7]),
    fours([0.987, 0.987, 0.55, 0.55], [0.16, -0.16, 0.33, -0.33]),
    fours([0.85, 0.85, 0.76, 0.2], [0.52, -0.52, 0.0, 0.0]),
    fours([0.997, 0.997, 0.48, 0.48], [0.08, -0.08, 0.83, -0.83]),
    fours([0.77, 0.77, 0.25, 0.25], [0.2, -0.2, 0.3, -0.3]),
    fours([0.968, 0.968, 0.88, 0.35], [0.25, -0.25, 0.0, 0.0]),
    fours([0.72, 0.72, 0.42, 0.42], [0.42, -0.42, 0.55, -0.55]),
];

const fn fours(along: [f32; 4], right: [f32; 4]) -> [Vec4; 2] {
    [Vec4::from_array(along), Vec4::from_array(right)]
}

/// A neighbour to keep clear of.
#[derive(Clone, Copy, Debug)]
pub(super) struct MovingObstacle {
    pub offset: Vec2,
    pub velocity: Vec2,
    /// How far apart the centers should stay.
    pub separation: f32,
    pub weight: f32,
}

impl MovingObstacle {
    /// The collision penalty of each of four velocities; 0 for those that keep clear of this obstacle.
    #[inline]
    fn penalty(&self, [x, y]: [Vec4; 2]) -> Vec4 {
        let (x, y) = (x - self.velocity.x, y - self.velocity.y);
        let closing = x * self.offset.x + y * self.offset.y;
        let when = (closing / (x * x + y * y + f32::MIN_POSITIVE)).clamp(Vec4::ZERO, Vec4::splat(HORIZON));
        let miss = lengths(self.offset.x - x * when, self.offset.y - y * when);
        let depth = (self.offset.length().min(self.separation) - miss).max(Vec4::ZERO);
        depth * (self.weight / self.separation) / (when + 0.4)
    }
}

impl Surroundings {
    /// The sampled velocity that best passes the neighbours ahead.
    pub fn sample_velocity(&mut self, input: &SteeringInput, preferred: Vec2) -> Vec2 {
        let (most, fours, _) = input.settings.avoidance.effort();
        // The longer the agent is stalled, the less it steps round neighbours that could make way.
        let (me, patience) = (&input.disc, (1.5 - input.stalled).clamp(0.0, 1.0));
        let obstacle = |near: &NearAgent| {
            let other = input.grid.disc(near.disc);
            let weight = match near.response {
                _ if other.is_firm => 1.0,
                _ if me.waits_with(other) || near.gap > input.distance_left => return None,
                Response::None if input.goes_through(other) => return None,
                Response::None if other.priority > me.priority => 0.1 * patience,
                Response::None => 0.7 * patience,
                // Overtaking would take up the other lane.
                Response::Follow if me.signals.keep_right > 0.0 => return None,
                Response::Follow => 0.5 * patience,
                Response::GiveWay => 1.0,
            };
            let (offset, separation) =
                (near.toward * (near.gap + near.span), (1.0 + 2.0 * COMFORT) * near.span);
            let closes = (preferred - other.velocity).dot(near.toward) > 0.0 || near.is_close();
            (closes && weight > 0.0).then_some(MovingObstacle {
                offset,
                velocity: other.velocity,
                separation,
                weight,
            })
        };
        self.obstacles.clear();
        self.obstacles.extend(self.neighbours.iter().filter_map(obstacle).take(most));
        if self.obstacles.is_empty() {
            return preferred;
        }
        choose(preferred, me.velocity, &self.obstacles, &self.walls, fours)
    }
}

/// The cheapest candidate among the first `fours` batches, for an agent that now has `velocity`.
fn choose(
    preferred: Vec2,
    velocity: Vec2,
    obstacles: &[MovingObstacle],
    walls: &[NearWall],
    fours: usize,
) -> Vec2 {
    let per_speed = preferred.length_recip();
    let mut best = (f32::INFINITY, preferred);
    for (number, &[along, right]) in CANDIDATES[..fours].iter().enumerate() {
        let candidates =
            [along * preferred.x - right * preferred.y, along * preferred.y + right * preferred.x];
        let [x, y] = walls.iter().fold(candidates, turned_aside);
        let penalty: Vec4 = obstacles.iter().map(|obstacle| obstacle.penalty([x, y])).sum();
        if number == 0 && penalty.x == 0.0 {
            return preferred;
        }
        let change =
            lengths(x - preferred.x, y - preferred.y) + INERTIA * lengths(x - velocity.x, y - velocity.y);
        let costs = change * per_speed - KEEP_RIGHT * right + COLLISION * penalty;
        let lane = costs.min_position();
        if costs[lane] < best.0 {
            best = (costs[lane], Vec2::new(x[lane], y[lane]));
        }
    }
    best.1
}

/// Takes from each velocity that would hit the wall the part that is too fast towards it.
#[inline]
fn turned_aside([x, y]: [Vec4; 2], wall: &NearWall) -> [Vec4; 2] {
    let (clearance, outward) = (wall.clearance(), wall.along.perp());
    if clearance < -1e-3 * wall.length {
        return [x, y];
    }
    let approach = -(x * outward.x + y * outward.y);
    let excess = (approach - clearance / WALL_HORIZON).max(Vec4::ZERO);
    // Where along the wall each velocity would hit, times `approach`.
    let hit = wall.offset_along() * approach + clearance * (x * wall.along.x + y * wall.along.y);
    let excess = Vec4::select(hit.cmpgt(Vec4::ZERO) & hit.cmplt(wall.length * approach), excess, Vec4::ZERO);
    [x + excess * outward.x, y + excess * outward.y]
}

#[inline]
fn lengths(x: Vec4, y: Vec4) -> Vec4 {
    (x * x + y * y).sqrt()
}
