//! The velocity nearest a wish within half-planes, by incremental linear programming (Seidel, 1991).

use glam::Vec2;

/// No more speed along `toward`, which has length 1, than `most`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub toward: Vec2,
    pub most: f32,
}

impl Limit {
    #[inline]
    pub fn excess(self, velocity: Vec2) -> f32 {
        velocity.dot(self.toward) - self.most
    }
}

/// The velocity nearest `wish` that is within `top_speed` and `limits`. Earlier limits count for more:
/// one that cannot be met is eased until it can.
pub(crate) fn nearest_within(wish: Vec2, top_speed: f32, limits: &mut [Limit]) -> Vec2 {
    let wish = wish.clamp_length_max(top_speed);
    let mut best = wish;
    for number in 0..limits.len() {
        let (earlier, [limit, ..]) = limits.split_at_mut(number) else { break };
        let (asked, had) = (limit.most, best.dot(limit.toward));
        if had <= asked {
            continue;
        }
        let attempt = |most: f32| Some((most, on_edge(Limit { most, ..*limit }, wish, top_speed, earlier)?));
        let eased = [0.0, 0.4, 0.7, 0.9].map(|share| asked + share * (had - asked));
        (limit.most, best) = eased.into_iter().find_map(attempt).unwrap_or((had, best));
    }
    best
}

/// The greatest share of `velocity` that breaks no limit by more than `slack`. Standing still must
/// break none.
pub(crate) fn share_within(velocity: Vec2, limits: &[Limit], slack: f32) -> f32 {
    let broken = limits.iter().filter(|limit| limit.excess(velocity) > slack);
    broken.map(|limit| limit.most / velocity.dot(limit.toward)).fold(1.0, f32::min)
}

/// The point on the edge of `limit` that is nearest `wish`, if any is within the rest.
fn on_edge(limit: Limit, wish: Vec2, top_speed: f32, others: &[Limit]) -> Option<Vec2> {
    let (foot, along) = (limit.toward * limit.most, limit.toward.perp());
    let room = top_speed * top_speed - limit.most * limit.most;
    let (mut low, mut high) = (-room.max(0.0).sqrt(), room.max(0.0).sqrt());
    // Without it, rounding could shut out standing still where several edges meet there.
    let slack = 1e-5 * top_speed;
    for other in others {
        let (rate, spare) = (along.dot(other.toward), slack - other.excess(foot));
        if rate > 0.0 {
            high = high.min(spare / rate);
        } else if rate < 0.0 {
            low = low.max(spare / rate);
        } else if spare < 0.0 {
            return None;
        }
    }
    (room >= 0.0 && low <= high).then(|| foot + along * wish.dot(along).clamp(low, high))
}
