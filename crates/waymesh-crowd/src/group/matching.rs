//! Who goes to which place. Where the sum of the squared distances is least, agents that set off together do not meet
//! on the way (Turpin, Michael and Kumar, 2014). Median splits come near that, and exchanges of pairs finish it.

use glam::Vec2;
use waymesh_core::sort::StableSort;

/// For each of `agents`, the index of its place. There are as many of each.
pub(super) fn assign(agents: &[Vec2], places: &[Vec2]) -> Vec<usize> {
    let [mut ours, mut theirs] = [(); 2].map(|()| (0..agents.len()).collect::<Vec<_>>());
    let mean = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    let axis = (mean(places) - mean(agents)).normalize_or(Vec2::X);
    split((agents, &mut ours), (places, &mut theirs), axis);
    improve(&ours.iter().map(|&it| agents[it]).collect::<Vec<_>>(), places, &mut theirs);
    let mut assigned = vec![0; agents.len()];
    ours.into_iter().zip(theirs).for_each(|(agent, place)| assigned[agent] = place);
    assigned
}

/// Exchanges the places of two agents wherever that is better. In a large group, only those near in the list.
pub(super) fn improve(agents: &[Vec2], places: &[Vec2], assigned: &mut [usize]) {
    const MOST_PASSES: usize = 12;
    const WINDOW: usize = 128;
    for _ in 0..MOST_PASSES {
        let mut has_changed = false;
        for first in 0..agents.len() {
            for second in first + 1..agents.len().min(first + WINDOW) {
                let (apart, between) =
                    (agents[second] - agents[first], places[assigned[first]] - places[assigned[second]]);
                if apart.dot(between) > 0.01 * between.length_squared() {
                    assigned.swap(first, second);
                    has_changed = true;
                }
            }
        }
        if !has_changed {
            break;
        }
    }
}

type Points<'a> = (&'a [Vec2], &'a mut [usize]);

/// Orders both lists alike, by halving them along `axis` or across it, whichever they spread over more.
fn split(agents: Points, places: Points, axis: Vec2) {
    if agents.1.len() < 2 {
        return;
    }
    let spread = |(points, numbers): &Points, axis: Vec2| {
        let parts = numbers.iter().map(|&it| points[it].dot(axis));
        parts.clone().fold(f32::MIN, f32::max) - parts.fold(f32::MAX, f32::min)
    };
    let [along, across] = [axis, axis.perp()].map(|axis| spread(&agents, axis) * spread(&places, axis));
    let (by, half) = (if along >= across { axis } else { axis.perp() }, agents.1.len() / 2);
    let [ours, theirs] = [agents, places].map(|(points, numbers)| {
        numbers.stable_sort_by(|&a, &b| points[a].dot(by).total_cmp(&points[b].dot(by)));
        let (low, high) = numbers.split_at_mut(half);
        [(points, low), (points, high)]
    });
    ours.into_iter().zip(theirs).for_each(|(agents, places)| split(agents, places, axis));
}
