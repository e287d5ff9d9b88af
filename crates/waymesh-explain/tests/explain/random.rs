//! Cluttered yards, judged by whole bakes.

use fastrand::Rng;
use waymesh_core::{Mesh, Pose, Quat, Vec3};
use waymesh_explain::Explainer;

use crate::kit::*;

fn clutter(rng: &mut Rng) -> Mesh {
    let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
    let (x, z, top) = ([0.0, between(0.2, 5.0)], [0.0, between(1.0, 7.0)], between(0.3, 3.5));
    let mesh = match between(0.0, 1.0) {
        ..0.15 => slope(x, [0.0, top], z),
        ..0.3 => block(x, [top, top + 0.5], z),
        _ => block(x, [0.0, top], z),
    };
    mesh.posed(Pose::new(
        [between(0.0, 30.0), 0.0, between(0.0, 12.0)],
        Quat::from_rotation_y(between(0.0, 6.3)),
    ))
}

#[test]
fn the_verdict_is_a_paths_and_the_advice_opens_the_way() {
    let seeds = std::env::var("WAYMESH_SEEDS").map_or(12, |count| count.parse().unwrap());
    let (mut parted, mut by_settings, mut failures) = (0, 0, Vec::new());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let scene = scene_of((0..22).map(|_| clutter(rng)).chain([floor([0.0, 30.0], 0.0)]));
        let (navmesh, explainer) = (navmesh_of(&scene), Explainer::new(&scene, agent_of(&scene)).unwrap());
        let places: Vec<Vec3> =
            navmesh.polygons().filter(|it| it.size() > 1.0).map(|it| it.center()).collect();
        for _ in 0..6 {
            let [start, goal] = [(); 2].map(|()| places[rng.usize(..places.len())]);
            let explanation = explainer.explain(start, goal).unwrap();
            assert_eq!(explanation.is_connected(), navmesh.query().path(start, goal).unwrap().is_complete());
            parted += usize::from(!explanation.is_connected());
            by_settings += usize::from(!explanation.settings().is_empty());
            if !connects(&advised(&scene, &explanation), start, goal) {
                failures.push(format!("seed {seed}, {start} to {goal}: {explanation}"));
            }
        }
    }
    assert!(failures.is_empty(), "{} of {parted} ({by_settings}):\n{}", failures.len(), failures.join("\n"));
    assert!(2 * by_settings > parted && parted > 20, "settings open {by_settings} of {parted}");
}
