//! The sample level: a walled courtyard of 52 by 36 metres, with x to the east and z to the south.

mod solids;

use std::f64::consts::PI;

use glam::DVec2;

use solids::{Solids, Span};

/// Just inside the gate.
pub const GATE: [f32; 3] = [-8.0, 0.0, 16.0];
/// The highest place.
pub const LOOKOUT: [f32; 3] = [23.0, 10.0, -15.0];

/// The floor slabs of the galleries, and of the roof.
const GALLERY: Span = [3.6, 4.0];
const ROOF: Span = [7.6, 8.0];

pub fn obj() -> String {
    let mut level = Solids::default();
    level.lines.push("# Waymesh's sample level. Metres, Y up. Written by `cargo xtask sample`.".into());
    for part in [yard, fountain, galleries, stairs_and_ramp, bridges, spiral_stairs, keep] {
        part(&mut level);
    }
    level.lines.join("\n") + "\n"
}

fn yard(level: &mut Solids) {
    level.object("ground");
    level.block([-26.5, 26.5], [-1.0, 0.0], [-18.5, 18.5]);
    level.object("walls");
    level.block([-26.0, 26.0], [0.0, 5.0], [-18.5, -18.0]);
    for x in [[-26.5, -26.0], [26.0, 26.5]] {
        level.block(x, [0.0, 5.0], [-18.5, 18.5]);
    }
    for x in [[-26.0, -10.0], [-6.0, 26.0]] {
        level.block(x, [0.0, 5.0], [18.0, 18.5]);
    }
    level.object("trees");
    for centre in [[-14.0, 2.5], [-14.5, 13.5], [-1.5, 12.5], [13.0, 2.5], [10.0, -4.5]] {
        level.cone(centre, 1.1, [0.0, 5.0]);
    }
}

fn fountain(level: &mut Solids) {
    let centre = [1.0, -0.5];
    level.object("fountain");
    level.cylinder(centre, 5.0, [0.0, 0.25]);
    level.cylinder(centre, 4.2, [0.25, 0.5]);
    level.cone(centre, 1.8, [0.5, 4.0]);
}

fn galleries(level: &mut Solids) {
    level.object("galleries");
    level.block([-26.0, -13.0], GALLERY, [-18.0, -2.0]);
    level.block([-26.0, -20.0], GALLERY, [-2.0, 18.0]);
    level.block([-13.0, 14.0], GALLERY, [-18.0, -9.0]);
    level.block([20.0, 26.0], GALLERY, [-4.0, 18.0]);
    level.object("pillars");
    let sides = [2.0, 6.5, 11.0].into_iter().flat_map(|z| [[-20.6, z], [20.6, z]]);
    let north = [-4.0, 0.5, 5.0, 9.5].map(|x| [x, -9.6]);
    for centre in sides.chain(north).chain([[-20.6, 15.5], [-20.6, -2.6], [-13.6, -2.6], [-13.6, -9.6]]) {
        level.cylinder(centre, 0.45, [0.0, GALLERY[0]]);
    }
}

fn stairs_and_ramp(level: &mut Solids) {
    level.object("stairs");
    level.stairs([-11.0, -6.0], [0.0, GALLERY[1]], [-9.0, -1.0]);
    level.object("ramp");
    level.slope([4.0, 20.0], [[-0.5, 0.0], [-0.5, GALLERY[1]]], [13.5, 18.0]);
}

fn bridges(level: &mut Solids) {
    level.object("arched_bridge");
    for span in 0..10 {
        let x = [span, span + 1].map(|end| -20.0 + 4.0 * f64::from(end));
        let lifted = |x: f64| GALLERY.map(|y| y + 1.5 * (1.0 - (x / 20.0) * (x / 20.0)));
        level.slope(x, x.map(lifted), [6.5, 10.0]);
    }
    for x in [-12.0, -4.0, 4.0, 12.0] {
        level.cylinder([x, 8.25], 0.7, [0.0, 4.7 + 0.05 * (12.0 - f64::abs(x))]);
    }
    level.object("high_bridge");
    level.block([-18.0, 14.0], ROOF, [-17.0, -13.5]);
    for x in [-10.0, -2.0, 6.0] {
        level.cylinder([x, -15.25], 0.5, [GALLERY[1], ROOF[0]]);
    }
}

/// Half a turn, from the west gallery up to the high bridge.
fn spiral_stairs(level: &mut Solids) {
    const STEPS: u32 = 20;
    let (centre, inner, outer) = (DVec2::new(-18.0, -11.0), 2.5, 6.0);
    level.object("spiral_stairs");
    for step in 0..STEPS {
        let shares = [step, step + 1].map(|steps| f64::from(steps) / f64::from(STEPS));
        let [back, front] = shares.map(|share| DVec2::from_angle(PI * (0.5 + share)));
        let y = [GALLERY[1], GALLERY[1] + (ROOF[1] - GALLERY[1]) * shares[1]];
        level.prism(&[back * inner, back * outer, front * outer, front * inner].map(|at| (centre + at, y)));
    }
    level.cone(centre.into(), inner, [GALLERY[1], 12.0]);
}

/// Two halls, one over the other, under a roof with a lookout.
fn keep(level: &mut Solids) {
    level.object("keep");
    for slab in [GALLERY, ROOF] {
        level.block([14.0, 26.0], slab, [-18.0, -4.0]);
        let y = [slab[1] - 4.0, slab[0]];
        // Each hall has a door to the west and one to the south.
        for z in [[-18.0, -13.0], [-10.0, -4.5]] {
            level.block([14.0, 14.5], y, z);
        }
        for x in [[14.0, 21.5], [24.5, 26.0]] {
            level.block(x, y, [-4.5, -4.0]);
        }
    }
    level.object("lookout");
    level.stairs([21.0, 25.0], [ROOF[1], 10.0], [-11.5, -7.5]);
    level.block([19.5, 26.0], [ROOF[1], 10.0], [-18.0, -11.5]);
}

#[test]
fn the_sample_on_disk_is_the_one_described_here() {
    let on_disk = include_str!("../../../assets/courtyard.obj");
    assert!(on_disk.lines().eq(obj().lines()), "run: cargo xtask sample > assets/courtyard.obj");
}
