//! Drops and jumps that the bake finds.

use glam::{Vec3, vec3};
use waymesh_bake::{BakeError, Baker};
use waymesh_core::{Gate, Link, LinkSettings, Scene, Shape};

use crate::level::{Level, person, yaw};
use crate::navmesh::Baked;

fn settings(drop: f32, up: f32, distance: f32) -> LinkSettings {
    let mut settings = LinkSettings::default();
    (settings.max_drop, settings.max_jump_up, settings.max_jump_distance) = (drop, up, distance);
    settings
}

/// Also checks that both ends of every link are on the navmesh over their whole width.
fn links(scene: &Scene, settings: LinkSettings) -> Vec<Link> {
    let baker = Baker::new(scene, &person()).unwrap();
    let baked = Baked::of(baker.bake_all().unwrap(), &person());
    let links = baker.find_links(&baked.tiles, &settings).unwrap();
    for link in &links {
        let aside = (link.end - link.start).cross(Vec3::Y).normalize() * link.width / 2.0;
        for end in [link.start - aside, link.start + aside, link.end - aside, link.end + aside] {
            assert!(baked.navmesh.query().nearest(end).unwrap().position().distance(end) < 0.05, "{link:?}");
        }
    }
    links
}

fn rises(links: &[Link]) -> (usize, usize) {
    let count = |sign: f32| links.iter().filter(|link| (link.end.y - link.start.y) * sign > 0.5).count();
    (count(-1.0), count(1.0))
}

#[test]
fn ledges_are_dropped_from_and_jumped_onto_within_the_limits() {
    for degrees in [0.0, 30.0, 45.0] {
        let block = Level::block([-3.0, 0.0, -3.0], [3.0, 2.5, 3.0]).moved(yaw(degrees, vec3(4.8, 0.0, 4.8)));
        let scene = Level::yard(14.0).and(block).scene();
        assert_eq!(links(&scene, settings(2.4, 2.4, 1.0)), []);
        let (drops, jumps) = (links(&scene, settings(2.5, 0.0, 0.0)), links(&scene, settings(0.0, 2.5, 0.0)));
        assert!(
            matches!(rises(&drops), (4..=16, 0)) && matches!(rises(&jumps), (0, 4..=16)),
            "{drops:?} {jumps:?}"
        );
        assert!(drops.iter().chain(&jumps).all(|link| !link.bidirectional));
        assert!(drops.iter().any(|link| link.width > 1.0));
    }
}

fn banks(gap: f32) -> Level {
    Level::floor([-5.0, 1.0], [0.0, 8.0], 0.0).and(Level::floor([gap, 1.0], [gap + 5.0, 8.0], 0.0))
}

#[test]
fn gaps_are_jumped_both_ways_up_to_the_distance() {
    for (gap, expected) in [(1.0, 2), (3.0, 2), (3.4, 0)] {
        assert_eq!(links(&banks(gap).scene(), settings(0.0, 0.0, 3.0)).len(), expected, "{gap}");
    }
}

#[test]
fn nothing_is_jumped_through() {
    let across = |bottom: f32, top: f32| Level::block([0.9, bottom, 0.0], [1.1, top, 9.0]);
    for (barrier, is_in_the_way) in
        [(across(-3.0, 3.0), true), (across(1.5, 1.6), true), (across(2.1, 4.0), false)]
    {
        assert_eq!(
            links(&banks(2.0).and(barrier).scene(), settings(0.0, 0.0, 3.0)).is_empty(),
            is_in_the_way
        );
    }
    let mut gated = banks(2.0).scene();
    gated.add_gate(Gate::new("portcullis", Shape::cuboid([0.1, 4.0, 9.0]), [1.0, 1.0, 4.5])).unwrap();
    assert_eq!(links(&gated, settings(0.0, 0.0, 3.0)), []);

    let slit = Level::block([0.0, 0.0, -6.0], [0.2, 3.0, -0.55])
        .and(Level::block([0.0, 0.0, 0.55], [0.2, 3.0, 6.0]));
    assert_eq!(links(&Level::yard(6.0).and(slit).scene(), settings(1.0, 1.0, 3.0)), []);
}

#[test]
fn a_drop_ends_on_the_first_floor_below() {
    let storeys = Level::yard(9.0)
        .and(Level::floor([-9.0; 2], [9.0; 2], 3.0))
        .and(Level::floor([-2.0; 2], [2.0; 2], 6.0));
    let drops = links(&storeys.scene(), settings(10.0, 0.0, 0.0));
    assert!(
        !drops.is_empty() && drops.iter().all(|link| (link.start.y, link.end.y) == (6.0, 3.0)),
        "{drops:?}"
    );
}

#[test]
fn an_absurd_jump_is_refused() {
    let baker = Baker::new(&banks(2.0).scene(), &person()).unwrap();
    assert!(matches!(baker.find_links(&[], &settings(0.0, 0.0, 1e6)), Err(BakeError::JumpTooLong { .. })));
}
