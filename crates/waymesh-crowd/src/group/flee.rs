//! Where to flee to.

use glam::{Vec3, Vec3Swizzles};
use waymesh_query::{Query, Spot};

use crate::geometry::{apart, direction, level};

/// The nearest ground that is `distance` from `threat` and does not lie past it, or else the farthest from it that
/// does not. It is true if that is far enough.
pub(crate) fn refuge_from(
    threat: Vec3,
    distance: f32,
    here: Spot,
    radius: f32,
    query: &mut Query,
) -> (Spot, bool) {
    let (feet, wanted) = (query.navmesh().position_of(here), distance + radius);
    if apart(feet, threat) >= distance {
        return (here, true);
    }
    let away = (feet - threat).xz().normalize_or(direction(0.0));
    let straight = feet + level(away * (wanted - apart(feet, threat)));
    if let Some(ray) = query.raycast(here, straight).ok().filter(|ray| ray.share >= 1.0) {
        return (ray.stop, true);
    }
    let spots = candidates(threat, wanted, here, query);
    let walks = query.distances(here, &spots, f32::INFINITY).unwrap_or_default().to_vec();
    let chases = query.distances(threat, &spots, f32::INFINITY).unwrap_or_default();
    // The way to somewhere that the threat would reach first leads past it.
    let is_ahead = |&number: &usize| {
        walks[number].is_finite() && chases.get(number).is_none_or(|&it| it >= walks[number])
    };
    let shortfall =
        |number: usize| (distance + radius / 2.0 - apart(spots[number].position(), threat)).max(0.0);
    let best = (0..walks.len())
        .filter(is_ahead)
        .min_by(|&a, &b| shortfall(a).total_cmp(&shortfall(b)).then(walks[a].total_cmp(&walks[b])));
    let spot = best.map_or(here, |number| spots[number]);
    (spot, apart(spot.position(), threat) >= distance)
}

/// On each polygon near, its corner that is farthest from `threat`, and a point that is just far enough.
fn candidates(threat: Vec3, wanted: f32, here: Spot, query: &mut Query) -> Vec<Spot> {
    let navmesh = query.navmesh();
    let rate = navmesh.polygon(here.polygon()).map_or(1.0, |it| query.filter().cost(it.area()));
    let reached = query.reachable_within(here, 4.0 * wanted * rate).unwrap_or_default().to_vec();
    let mut spots = vec![here];
    for polygon in reached.iter().filter_map(|it| navmesh.polygon(it.polygon).ok()) {
        let entry = polygon.nearest_point(here.position());
        for corner in polygon.corners().map(|corner| corner.lerp(polygon.center(), 0.01)) {
            let mut points = (0..=16).map(|step| entry.lerp(corner, step as f32 / 16.0));
            let point = points.find(|&point| apart(point, threat) >= wanted).unwrap_or(corner);
            spots.extend(query.nearest(point));
        }
    }
    spots
}
