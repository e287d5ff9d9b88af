//! Closed, outward-facing solids, written as OBJ. Plan-view points are (x, z).

use std::f64::consts::TAU;

use glam::DVec2;

/// From and to.
pub type Span = [f64; 2];

#[derive(Default)]
pub struct Solids {
    pub lines: Vec<String>,
    vertices: usize,
}

impl Solids {
    pub fn object(&mut self, name: &str) {
        self.lines.push(format!("o {name}"));
    }

    /// A solid whose corners, clockwise from above, each have their own bottom and top.
    pub fn prism(&mut self, corners: &[(DVec2, Span)]) {
        let bottoms = corners.iter().map(|&(at, [bottom, _])| (at, bottom));
        let tops = corners.iter().map(|&(at, [_, top])| (at, top));
        let (first, count) = (self.add_vertices(bottoms.chain(tops)), corners.len());
        self.face(first..first + count);
        self.face((first + count..first + 2 * count).rev());
        for (here, next) in (0..count).map(|at| (first + at, first + (at + 1) % count)) {
            self.face([here, here + count, next + count, next]);
        }
    }

    pub fn block(&mut self, x: Span, y: Span, z: Span) {
        self.slope(x, [y, y], z);
    }

    /// A block with one span of heights at its first x and another at its last.
    pub fn slope(&mut self, x: Span, y: [Span; 2], z: Span) {
        self.prism(&[(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| (DVec2::new(x[i], z[j]), y[i])));
    }

    pub fn cylinder(&mut self, centre: [f64; 2], radius: f64, y: Span) {
        self.prism(&circle(centre, radius).map(|at| (at, y)).collect::<Vec<_>>());
    }

    pub fn cone(&mut self, centre: [f64; 2], radius: f64, [bottom, top]: Span) {
        let first = self.add_vertices(circle(centre, radius).map(|at| (at, bottom)));
        let tip = self.add_vertices([(centre.into(), top)].into_iter());
        self.face(first..tip);
        for here in first..tip {
            self.face([here, tip, if here + 1 == tip { first } else { here + 1 }]);
        }
    }

    /// Steps of 0.2 that rise northwards, from the last z to the first.
    pub fn stairs(&mut self, x: Span, [bottom, top]: Span, [north, south]: Span) {
        let count = ((top - bottom) / 0.2).round();
        for step in (0..count as u32).map(f64::from) {
            let z = [step + 1.0, step].map(|steps| south + (north - south) * steps / count);
            self.block(x, [bottom, bottom + (top - bottom) * (step + 1.0) / count], z);
        }
    }

    /// Returns the first one's number. Whole millimetres come out the same on every machine.
    fn add_vertices(&mut self, points: impl Iterator<Item = (DVec2, f64)>) -> usize {
        let first = self.vertices + 1;
        for (at, height) in points {
            let [x, y, z] = [at.x, height, at.y].map(|value| (value * 1000.0).round() / 1000.0 + 0.0);
            self.lines.push(format!("v {x} {y} {z}"));
            self.vertices += 1;
        }
        first
    }

    fn face(&mut self, corners: impl IntoIterator<Item = usize>) {
        self.lines.push(corners.into_iter().fold("f".to_owned(), |line, corner| format!("{line} {corner}")));
    }
}

fn circle(centre: [f64; 2], radius: f64) -> impl Iterator<Item = DVec2> {
    let sides = if radius > 1.5 { 24 } else { 8 };
    let angles = (0..sides).map(move |side| TAU * f64::from(side) / f64::from(sides));
    angles.map(move |angle| DVec2::from(centre) + radius * DVec2::from_angle(angle))
}
