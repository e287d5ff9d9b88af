//! Keeping right in oncoming traffic, so that corridors form lanes.

use glam::Vec2;

use super::{PARALLEL, SteeringInput, Surroundings};

/// For how many seconds at most an agent keeps right after it has seen oncoming traffic.
const LONGEST: f32 = 3.0;
/// The tangent of the angle by which an agent that keeps right veers.
const VEER: f32 = 0.6;

/// For how long to keep right. It grows with the oncoming agents in sight, and passes back along a file, fading.
pub(super) fn duration(around: &Surroundings, input: &SteeringInput) -> f32 {
    let (mut seen, mut known) = (-0.5_f32, input.disc.signals.keep_right - input.seconds);
    for near in around.neighbours.iter().filter(|near| near.toward.dot(input.heading) > 0.3) {
        let other = &input.grid.disc(near.disc).signals;
        match other.lookahead.dot(input.lookahead) {
            cosine if cosine < -PARALLEL && other.is_en_route() => seen += 1.0,
            cosine if cosine > PARALLEL => known = known.max(other.keep_right - LONGEST / 10.0),
            _ => {}
        }
    }
    seen.max(known).clamp(0.0, LONGEST)
}

/// The heading of an agent that keeps right for `duration` more seconds. One that is about to stop does not veer.
pub(super) fn veered(heading: Vec2, duration: f32, input: &SteeringInput) -> Vec2 {
    if duration > 0.0 && input.distance_left > 6.0 * input.disc.radius {
        (heading + VEER * (2.0 * duration / LONGEST).min(1.0) * heading.perp()).normalize()
    } else {
        heading
    }
}
