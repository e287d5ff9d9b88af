//! Agents that are larger than the baked one.

use waymesh_core::{AgentType, Mesh, Scene};
use waymesh_explain::{Explainer, Reason};

use crate::kit::*;

/// A wall across the floor at `x`, with an opening from each `z` of this width and height.
fn wall(x: f32, openings: &[[f32; 3]]) -> Vec<Mesh> {
    let (x, mut near, mut blocks) = ([x - 0.2, x + 0.2], 0.0, Vec::new());
    for &[z, width, height] in openings {
        blocks.extend([block(x, [0.0, 6.0], [near, z]), block(x, [height, 6.0], [z, z + width])]);
        near = z + width;
    }
    blocks.into_iter().chain([block(x, [0.0, 6.0], [near, 12.0])]).collect()
}

/// It has the navmesh alone, as for an import.
fn explainer(walls: [Vec<Mesh>; 2]) -> Explainer {
    let mut scene = scene_of(walls.concat().into_iter().chain([floor([0.0, 30.0], 0.0)]));
    let mut agent = agent_of(&scene).clone();
    agent.max_height = 5.0;
    scene.set_agent_types([(AgentType::DEFAULT_NAME, agent)]).unwrap();
    Explainer::of_navmesh(&Scene::new(), &navmesh_of(&scene)).unwrap()
}

#[test]
fn each_narrow_door_of_the_widest_way_is_measured_and_its_advice_opens_it() {
    let mut explainer =
        explainer([wall(10.0, &[[2.0, 1.6, 5.5], [8.0, 2.4, 5.5]]), wall(20.0, &[[5.0, 2.0, 5.5]])]);
    explainer.set_size(1.5, None).unwrap();
    let barriers = explainer.explain(START, GOAL).unwrap().barriers;
    assert_eq!(barriers.len(), 2, "{barriers:?}");
    for (barrier, (x, z, width)) in barriers.iter().zip([(10.0, 9.2, 2.4), (20.0, 6.0, 2.0)]) {
        assert_eq!(barrier.reason, Reason::TooNarrow);
        assert!((barrier.at.x - x).hypot(barrier.at.z - z) < 1.0, "{barrier}");
        assert!((barrier.measured.unwrap() - width).abs() < 0.15, "{barrier}");
    }
    let advised = barriers[1].advice.split(' ').find_map(|word| word.parse::<f32>().ok());
    explainer.set_size(advised, None).unwrap();
    assert!(advised > Some(0.9) && explainer.explain(START, GOAL).unwrap().is_connected());
}

#[test]
fn a_door_can_be_too_low_and_the_next_too_narrow() {
    let mut explainer = explainer([wall(10.0, &[[4.0, 4.0, 3.0]]), wall(20.0, &[[5.0, 2.0, 5.5]])]);
    explainer.set_size(1.2, 4.0).unwrap();
    let barriers = explainer.explain(START, GOAL).unwrap().barriers;
    assert_eq!(barriers.iter().map(|it| it.reason).collect::<Vec<_>>(), [Reason::TooLow, Reason::TooNarrow]);
    assert!(
        (barriers[0].at.x - 10.0).abs() < 1.0 && (barriers[0].measured.unwrap() - 3.0).abs() < 0.01,
        "{barriers:?}"
    );
    assert!(explainer.set_size(0.1, None).is_err());
}
