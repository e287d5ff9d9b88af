//! The same orders give the same crowd, on any threads and through a save.

use glam::Vec3;
use waymesh_core::{Link, Scene};
use waymesh_crowd::{AgentId, AgentState, Crowd, Event, Formation, FormationShape};

use crate::crossings::{banks, shuttle, with_deck};
use crate::kit::*;

const STOPS: [Vec3; 2] = [Vec3::new(-5.9, 0.0, 6.0), Vec3::new(5.9, 0.0, 6.0)];

/// Banks with walls and mud, a link and a ferry.
fn harbour() -> Scene {
    let mut scene = with_deck(banks(9.0, 0.0), STOPS);
    scene.add_link(Link::new(at(-10.0, -7.0), at(10.0, -7.0))).unwrap();
    scene.add_obstacle(wall([-14.0, -4.0], [-13.5, 3.0])).unwrap();
    scene.add_volume(mud(at(14.0, 0.0), 3.0)).unwrap();
    scene
}

fn busy(scene: &Scene, size: [u8; 2]) -> Run {
    let mut run = Run::new(scene);
    run.crowd.set_planning_budget(7);
    run.swap(&block(at(-22.0, 0.0), size, 1.5), &block(at(22.0, 0.0), size, 1.5));
    let agents: Vec<_> = run.crowd.agents().map(|agent| agent.id()).collect();
    run.order(agents[0]).follow(agents[2]).unwrap();
    run.order(agents[1]).drive(Vec3::Z).unwrap();
    run.order(agents[3]).edit(|it| it.area_costs = vec![(MUD, 1.0)]).unwrap();
    run.crowd.remove(agents[5]).unwrap();
    let [west, east] = [0, 1].map(|side| agents[6 + side..].iter().copied().step_by(2).collect::<Vec<_>>());
    run.crowd
        .send_in_formation(&west[..4], at(-12.0, -5.0), &Formation::new(FormationShape::Column))
        .unwrap();
    run.crowd.send(&east[..4], at(24.0, -7.0)).unwrap();
    east[4..7].iter().for_each(|&agent| run.order(agent).surround(east[0], 0.5).unwrap());
    run.order(west[4]).flee(at(-20.0, 0.0), 8.0).unwrap();
    run.order(west[5]).cancel();
    run
}

type Frame = (Vec<(AgentId, Vec3, Vec3, AgentState)>, Vec<AgentId>, u64);

fn play(run: &mut Run, steps: std::ops::Range<u16>) -> Vec<Frame> {
    let frame = |step| {
        run.move_deck(shuttle(STOPS, f32::from(step) * FRAME));
        run.crowd.step(&run.navmesh, FRAME).unwrap();
        let agents = run.crowd.agents().map(|it| (it.id(), it.position(), it.facing(), it.state()));
        (
            agents.collect(),
            run.crowd.events().iter().map(|event: &Event| event.agent).collect(),
            run.crowd.state_hash(),
        )
    };
    steps.map(frame).collect()
}

#[cfg(feature = "rayon")]
#[test]
fn any_number_of_threads_gives_the_same_crowd() {
    let start = |budget| {
        let mut run = busy(&harbour(), [9, 12]);
        run.crowd.set_planning_budget(budget);
        run
    };
    for (threads, budget) in [(1, 7), (2, 7), (2, 500), (5, 6_000)] {
        let (expected, mut run) = (play(&mut start(budget), 0..400), start(budget));
        run.crowd.set_parallel(true);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| play(&mut run, 0..400)) == expected, "{threads} threads");
    }
}

#[test]
fn a_restored_crowd_carries_on_identically_on_a_navmesh_made_anew() {
    let (scene, mut first) = (harbour(), busy(&harbour(), [3, 5]));
    let expected = play(&mut busy(&scene, [3, 5]), 0..900);
    let (fresh, mut done) = (navmesh_of(&scene), 0);
    for step in [1, 2, 3, 9, 20, 150, 260, 330, 420, 600] {
        play(&mut first, done..step);
        done = step;
        // Its handles differ from those that were saved.
        let mut second = Run::on(fresh.clone());
        second.navmesh.add_tiles(fresh.tiles().cloned());
        second.navmesh.survey();
        second.move_deck(shuttle(STOPS, f32::from(step - 1) * FRAME));
        second.crowd = Crowd::new(&second.navmesh);
        second.crowd.restore(&first.crowd.save()).unwrap();
        assert!(second.crowd.save() == first.crowd.save(), "saved again at step {step}");
        let frames = play(&mut second, step..step + 300);
        let differing = frames.iter().zip(&expected[step.into()..]).position(|(ours, theirs)| ours != theirs);
        assert_eq!(differing, None, "saved at step {step}");
    }
}

#[test]
fn agents_that_have_long_been_at_rest_carry_on_identically_after_a_restore() {
    let mut first = Run::new(&yard(24.0));
    let agents = first.add_all(&block(Vec3::ZERO, [6, 6], 1.6));
    first.crowd.send(&agents[..12], at(14.0, 0.0)).unwrap();
    first.until_settled(40.0);
    let mut second = Run::on(first.navmesh.clone());
    second.crowd.restore(&first.crowd.save()).unwrap();
    let hashes = [first, second].map(|mut run| {
        run.wait(1.0);
        run.send(at(-12.0, 0.0), at(22.0, 0.0));
        run.until_settled(30.0);
        run.crowd.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn the_hash_tells_of_a_tiny_difference_in_a_place_an_order_or_a_setting() {
    let navmesh = navmesh_of(&yard(8.0));
    let mut hashes =
        [[0.0; 3], [1e-5, 0.0, 0.0], [0.0, 1e-5, 0.0], [0.0, 0.0, 1e-5]].map(|[start, goal, speed]| {
            let mut run = Run::on(navmesh.clone());
            run.send_with(at(start, 0.0), at(5.0 + goal, 0.0), |it| it.max_speed += speed);
            run.crowd.state_hash()
        });
    hashes.sort_unstable();
    assert!(hashes.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_crowd_that_is_restored_on_other_ground_finds_its_way() {
    let mut first = Run::new(&yard(24.0));
    first.swap(&block(at(-12.0, 0.0), [1, 3], 3.0), &block(at(12.0, 0.0), [1, 3], 3.0));
    first.wait(1.0);
    let mut second = Run::new(&rooms(&[12.0], 3.0, 0.4));
    second.crowd.restore(&first.crowd.save()).unwrap();
    assert_eq!(second.positions(), first.positions());
    second.until_home(25.0);
}

#[test]
fn a_save_whose_internals_are_of_another_revision_keeps_places_settings_and_orders() {
    let mut first = Run::new(&yard(24.0));
    let agent = first.send_with(at(-12.0, 0.0), at(12.0, 0.0), |it| it.max_speed = 5.0);
    let (waiter, follower) = (first.send(at(0.0, 9.0), at(9.0, 9.0)), first.add(at(-12.0, -9.0), |_| {}));
    first.order(waiter).stop();
    first.order(follower).follow(agent).unwrap();
    first.wait(1.0);
    // The revision is the first byte of the body, which follows its checksum.
    let mut saved = first.crowd.save();
    saved[16] = 0;
    let checksum = xxhash_rust::xxh3::xxh3_64(&saved[16..]);
    saved[8..16].copy_from_slice(&checksum.to_le_bytes());

    for scene in [yard(24.0), rooms(&[-12.0], 3.0, 0.4)] {
        let mut second = Run::new(&scene);
        second.crowd.restore(&saved).unwrap();
        assert_eq!(second.positions(), first.positions());
        assert_eq!((second.get(agent).velocity(), second.get(agent).settings().max_speed), (Vec3::ZERO, 5.0));
        second.wait(20.0);
        assert!(apart(second.get(agent).position(), at(12.0, 0.0)) < RADIUS);
        assert!(apart(second.get(follower).position(), at(12.0, 0.0)) < 4.0 * RADIUS);
        assert_eq!(second.get(waiter).state(), AgentState::Stopped);
        assert_eq!(second.get(waiter).destination(), Some(at(9.0, 9.0)));
    }
}

#[test]
fn a_save_that_is_cut_or_changed_anywhere_is_refused_and_does_no_harm() {
    let mut run = Run::new(&yard(8.0));
    run.send(at(-5.0, 0.0), at(5.0, 0.0));
    run.wait(0.5);
    let saved = run.crowd.save();
    for place in 0..saved.len() {
        let mut changed = saved.clone();
        changed[place] ^= 0x10;
        for bytes in [&saved[..place], &changed] {
            assert!(run.crowd.restore(bytes).unwrap_err().to_string().contains("not a saved crowd"));
        }
    }
    assert!(run.crowd.save() == saved);
}
