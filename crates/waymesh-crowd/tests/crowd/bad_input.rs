//! Calls that fail, and leave everyone as they were.

use glam::Vec3;
use waymesh_crowd::{AgentId, AgentSettings, Crowd, CrowdError, Formation, FormationShape};

use crate::kit::*;

type Field = fn(&mut AgentSettings) -> &mut f32;

const FIELDS: [(&str, Field); 8] = [
    ("radius", |it| &mut it.radius),
    ("height", |it| &mut it.height),
    ("max_speed", |it| &mut it.max_speed),
    ("max_acceleration", |it| &mut it.max_acceleration),
    ("turn_rate", |it| &mut it.turn_rate),
    ("stopping_distance", |it| &mut it.stopping_distance),
    ("patience", |it| &mut it.patience),
    ("cost", |it| &mut it.area_costs.push_mut((MUD, 1.0)).1),
];

fn walking() -> (Run, AgentId) {
    let mut run = Run::new(&yard(10.0));
    let agent = run.send(at(-6.0, 0.0), at(6.0, 0.0));
    run.send(at(6.0, 0.0), at(-6.0, 0.0));
    run.wait(0.5);
    (run, agent)
}

#[test]
fn a_bad_setting_is_named() {
    let (mut run, agent) = walking();
    let before = run.crowd.save();
    for (name, field) in FIELDS {
        for value in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
            let mut settings = run.crowd.default_settings();
            *field(&mut settings) = value;
            let errors = [
                run.crowd.add(Vec3::ZERO, settings).err(),
                run.order(agent).edit(|it| *field(it) = value).err(),
            ];
            assert!(
                errors.into_iter().all(|error| error.unwrap().to_string().contains(name)),
                "{name} {value}"
            );
        }
    }
    assert!(run.order(agent).edit(|it| it.base_offset = f32::NAN).is_err());
    assert!(matches!(run.order(agent).edit(|it| it.agent_type = 1), Err(CrowdError::NoNavMesh { .. })));
    assert!(run.crowd.save() == before);
}

#[test]
fn bad_points_steps_and_orders_are_errors() {
    let (mut run, agent) = walking();
    let before = run.crowd.save();
    for point in [Vec3::NAN, Vec3::INFINITY, Vec3::MAX, at(50.0, 0.0), Vec3::Y * 9.0] {
        assert!(run.crowd.add(point, run.crowd.default_settings()).is_err());
        let mut agent = run.order(agent);
        assert!(agent.set_destination(point).is_err() && agent.teleport(point).is_err());
    }
    for vector in [Vec3::NAN, Vec3::NEG_INFINITY, Vec3::MAX] {
        let mut agent = run.order(agent);
        assert!(
            agent.drive(vector).is_err()
                && agent.set_position(vector).is_err()
                && agent.set_facing(vector).is_err()
        );
    }
    assert!([f32::NAN, -0.1, 61.0].into_iter().all(|seconds| run.crowd.step(&run.navmesh, seconds).is_err()));
    assert!(run.crowd.step_types([], FRAME).is_err() && Crowd::with_types([]).is_err());
    assert_eq!(run.order(agent).follow(agent), Err(CrowdError::FollowsItself));
    assert_eq!(run.order(agent).finish_crossing(), Err(CrowdError::NotCrossing));
    assert!(run.crowd.save() == before);
}

#[test]
fn a_stale_handle_is_an_error_even_once_its_slot_is_reused() {
    let (mut run, old) = walking();
    run.crowd.remove(old).unwrap();
    let new = run.add(at(0.0, 5.0), |_| {});
    assert_eq!((new.index(), AgentId::from_bits(new.to_bits()), run.crowd.len()), (old.index(), new, 2));
    for stale in [old, AgentId::from_bits(0), AgentId::from_bits(u64::MAX)] {
        let errors =
            [run.crowd.agent(stale).err(), run.crowd.agent_mut(stale).err(), run.crowd.remove(stale).err()];
        assert!(errors.into_iter().all(|error| error == Some(CrowdError::StaleAgent)));
    }
}

#[test]
fn the_extremes_that_are_allowed_keep_every_number_finite() {
    let (navmesh, mut rng) = (navmesh_of(&rooms(&[0.0], 3.0, 0.4)), fastrand::Rng::with_seed(1));
    for _ in 0..40 {
        let mut run = Run::on(navmesh.clone());
        for start in ring(6, 3.0) {
            run.send_with(start, -start, |it| {
                for (_, field) in rng.choose_multiple(FIELDS, 3) {
                    *field(it) = if rng.bool() { 1e-6 } else { 1e9 };
                }
                it.radius = it.radius.min(5.0);
                it.max_speed *= f32::from(rng.u8(..5).min(1));
            });
        }
        for seconds in [0.0, 1e-30, FRAME, 0.5, 1e-9, FRAME] {
            run.crowd.step(&navmesh, seconds).unwrap();
            let mut numbers = run
                .crowd
                .agents()
                .map(|it| it.position() + it.desired_velocity() + it.velocity() + it.facing());
            assert!(numbers.all(Vec3::is_finite));
        }
    }
}

#[test]
fn a_crowd_can_be_shared_between_threads() {
    let (run, agent) = walking();
    let crowd = std::sync::Arc::new(run.crowd);
    let expected = crowd.agent(agent).unwrap().position();
    assert_eq!(std::thread::spawn(move || crowd.agent(agent).unwrap().position()).join().unwrap(), expected);
}

#[test]
fn a_group_order_that_fails_moves_nobody() {
    let (mut run, agent) = walking();
    let (before, stale) = (run.crowd.save(), AgentId::from_bits(0));
    assert_eq!(run.crowd.send(&[agent, stale], Vec3::ZERO), Err(CrowdError::StaleAgent));
    assert_eq!(run.crowd.send(&[agent, agent], Vec3::ZERO), Err(CrowdError::RepeatedAgent));
    assert!(run.crowd.send_together(&[(agent, Vec3::NAN)]).is_err());
    let changes: [fn(&mut Formation); 3] = [
        |it| it.gap = Some(-1.0),
        |it| it.facing = Some(Vec3::Y),
        |it| it.shape = FormationShape::Slots(vec![glam::Vec2::NAN]),
    ];
    for change in changes {
        let mut formation = Formation::new(FormationShape::Line);
        change(&mut formation);
        assert!(run.crowd.send_in_formation(&[agent], Vec3::ZERO, &formation).is_err());
    }
    for distance in [f32::NAN, -1.0, 1e30] {
        let mut order = run.order(agent);
        assert!(order.surround(stale, distance).is_err() && order.flee(Vec3::ZERO, distance).is_err());
    }
    assert!(run.order(agent).edit(|it| it.area_speeds = vec![(MUD, 2.0)]).is_err());
    run.crowd.send_in_formation(&[], Vec3::ZERO, &Formation::new(FormationShape::Block)).unwrap();
    run.crowd.send_together(&[]).unwrap();
    assert!(run.crowd.save() == before);
}

#[test]
fn the_extremes_of_group_orders_keep_every_number_finite() {
    let navmesh = navmesh_of(&rooms(&[0.0], 3.0, 0.4));
    for (length, radius) in [0.0, 1e-6, 1e9].into_iter().flat_map(|it| [(it, 1e-6), (it, RADIUS)]) {
        let mut run = Run::on(navmesh.clone());
        let agents: Vec<_> =
            ring(12, 5.0).into_iter().map(|start| run.add(start, |it| it.radius = radius)).collect();
        let mut formation = Formation::new(FormationShape::Block);
        formation.gap = Some(length);
        run.crowd.send_in_formation(&agents[..5], at(9.0, 9.0), &formation).unwrap();
        agents[5..8].iter().for_each(|&it| run.order(it).surround(agents[0], length).unwrap());
        agents[8..].iter().for_each(|&it| run.order(it).flee(at(3.0, 0.0), length).unwrap());
        run.crowd.step(&navmesh, 3.0).unwrap();
        assert!(run.positions().into_iter().all(Vec3::is_finite));
    }
}
