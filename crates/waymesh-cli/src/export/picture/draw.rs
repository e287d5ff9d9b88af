//! What a picture shows.

use std::f32::consts::TAU;

use waymesh::glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use waymesh::{Across, Tile};

use super::route::Leg;
use super::view::{View, span};
use super::{Colour, Fill, Pen, Picture, Shape};
use crate::baked::Baked;

const BACKGROUND: Colour = [24, 29, 39, 255];
const OUTLINE: Colour = [12, 16, 24, 255];
const COVERED_OUTLINE: Colour = [12, 16, 24, 70];
const POLYGON_EDGE: Colour = [255, 255, 255, 80];
const TILE_LINE: Colour = [200, 215, 255, 46];
const CUT: Colour = [200, 215, 255, 150];
const PATH: Colour = [232, 52, 92, 255];
const COVERED_PATH: Colour = [232, 52, 92, 130];
const WHITE: Colour = [255; 4];

impl Picture {
    /// The navmesh coloured by height, upper storeys over lower, with `path` on top.
    pub fn of(baked: &Baked, longer_side: u32, path: &[Leg]) -> Self {
        let view = View::of(baked, longer_side);
        let thickest = longer_side as f32 / 800.0;
        let line = view.pixels(baked.index.agent.cell_size / 3.0).clamp(thickest / 8.0, thickest);
        let mut painter = Painter { baked, view, line, shapes: Vec::new() };
        painter.ground();
        painter.tile_lines();
        painter.cuts();
        painter.path(path, 2.5 * thickest);
        Self { size: painter.view.size, background: BACKGROUND, shapes: painter.shapes }
    }
}

struct Painter<'a> {
    baked: &'a Baked,
    view: View,
    /// The width of an outline, which other lines are in proportion to.
    line: f32,
    shapes: Vec<Shape>,
}

impl Painter<'_> {
    fn ground(&mut self) {
        let top = |tile: &Tile, polygon| span(corners(tile, polygon).map(|at| at.y))[1];
        let mut polygons: Vec<_> =
            self.baked.polygons().map(|(tile, at)| (top(tile, at), tile, at)).collect();
        polygons.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut all_walls = Vec::new();
        for (_, tile, polygon) in polygons {
            self.polygon(tile, polygon);
            let walls = tile.edges(polygon).filter(|edge| edge.2 == Across::Wall);
            let walls: Vec<_> =
                walls.map(|(a, b, _)| [a, b].map(|end| self.view.pixel(tile.vertex(end)))).collect();
            all_walls.extend_from_slice(&walls);
            self.lines(walls, OUTLINE, self.line);
        }
        // Lower storeys show through faintly.
        self.lines(all_walls, COVERED_OUTLINE, self.line * 0.6);
    }

    fn polygon(&mut self, tile: &Tile, polygon: usize) {
        /// Relief would not show within a polygon that is fewer pixels across.
        const SMALLEST: f32 = 12.0;
        let (outline, fill) = self.shade(corners(tile, polygon).collect());
        let rim = Pen { colour: POLYGON_EDGE, width: self.line / 2.0 };
        let triangles = tile.height_triangles(polygon);
        let reach = outline.iter().map(|corner| corner.distance(outline[0])).fold(0.0, f32::max);
        let is_even = self.is_even(span(triangles.as_flattened().iter().map(|&at| tile.vertex(at).y)));
        if triangles.is_empty() || is_even || reach < SMALLEST {
            return self.shapes.push(Shape::Polygon { corners: outline, fill, rim: Some(rim) });
        }
        // The whole polygon goes underneath, to fill the hairlines between smoothed triangles.
        self.shapes.push(Shape::Polygon { corners: outline.clone(), fill, rim: None });
        for triangle in triangles {
            let (corners, fill) = self.shade(triangle.map(|vertex| tile.vertex(vertex)).into());
            self.shapes.push(Shape::Polygon { corners, fill, rim: None });
        }
        let sides = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]);
        self.lines(sides.collect(), rim.colour, rim.width);
    }

    fn shade(&self, corners: Vec<DVec3>) -> (Vec<Vec2>, Fill) {
        (corners.iter().map(|&corner| self.view.pixel(corner)).collect(), self.fill(corners))
    }

    /// A sloping polygon shades from its foot to its top.
    fn fill(&self, corners: Vec<DVec3>) -> Fill {
        const STEPS: u8 = 4;
        let [low, high] = span(corners.iter().map(|corner| corner.y));
        let first = corners[0];
        let normal: DVec3 = corners.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum();
        let uphill = normal.xz().normalize_or_zero();
        let along = corners.iter().map(|&corner| (corner - first).xz().dot(uphill));
        let [from, to] = span(along)
            .map(|distance| self.view.pixel(first) + self.view.pixels(distance as f32) * uphill.as_vec2());
        if self.is_even([low, high]) || from.distance(to) < 6.0 {
            return Fill::Flat(self.view.colour(low.midpoint(high)));
        }
        let colour = |step| self.view.colour(low + (high - low) * f64::from(step) / f64::from(STEPS));
        Fill::Gradient { from, to, colours: (0..=STEPS).map(colour).collect() }
    }

    /// Whether one colour will do for this span of heights.
    fn is_even(&self, heights: [f64; 2]) -> bool {
        let [low, high] = heights.map(|height| self.view.colour(height));
        low.into_iter().zip(high).all(|(low, high)| low.abs_diff(high) <= 6)
    }

    fn tile_lines(&mut self) {
        let grid = self.baked.index.grid;
        let sides = |tile: &Tile| {
            let [a, b, c, d] = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|step| {
                let corner = grid.corner(tile.coord()) + step * grid.tile_extent();
                self.view.pixel(DVec3::new(corner.x, 0.0, corner.y))
            });
            [[a, b], [b, c], [c, d], [d, a]]
        };
        self.lines(self.baked.tiles.iter().flat_map(sides).collect(), TILE_LINE, self.line * 0.75);
    }

    /// A zigzag wherever empty space is left out.
    fn cuts(&mut self) {
        let (size, tooth) = (self.view.size.as_vec2(), self.view.size.max_element() as f32 / 160.0);
        let upright = self.view.x.cuts().map(|x| (self.view.pixel(DVec3::X * x) * Vec2::X, Vec2::Y));
        let level = self.view.z.cuts().map(|z| (self.view.pixel(DVec3::Z * z) * Vec2::Y, Vec2::X));
        let zigzag = |(start, along): (Vec2, Vec2)| {
            let at = move |step: u32| {
                start + tooth * (along * step as f32 + along.perp() * ((step % 2) as f32 - 0.5))
            };
            (0..=(size.dot(along) / tooth) as u32).map(move |step| [at(step), at(step + 1)])
        };
        self.lines(upright.chain(level).flat_map(zigzag).collect(), CUT, tooth / 8.0);
    }

    /// The start is white, and the end is in the path's colour.
    fn path(&mut self, path: &[Leg], width: f32) {
        let pixels = |leg: &Leg| leg.ends.map(|end| self.view.pixel(end.as_dvec3()));
        let ends = [path.first().map(|leg| pixels(leg)[0]), path.last().map(|leg| pixels(leg)[1])];
        let [open, covered]: [Vec<_>; 2] = [false, true]
            .map(|covered| path.iter().filter(|leg| leg.is_covered == covered).map(pixels).collect());
        self.lines(covered, COVERED_PATH, width * 0.6);
        self.lines(open.clone(), WHITE, width * 1.7);
        self.lines(open, PATH, width);
        for (end, fill, rim) in [(ends[0], WHITE, PATH), (ends[1], PATH, WHITE)] {
            let Some(centre) = end else { continue };
            let corners =
                (0..32).map(|step| centre + 2.2 * width * Vec2::from_angle(TAU * step as f32 / 32.0));
            let rim = Some(Pen { colour: rim, width: width * 0.7 });
            self.shapes.push(Shape::Polygon { corners: corners.collect(), fill: Fill::Flat(fill), rim });
        }
    }

    fn lines(&mut self, segments: Vec<[Vec2; 2]>, colour: Colour, width: f32) {
        if !segments.is_empty() {
            self.shapes.push(Shape::Lines { segments, pen: Pen { colour, width } });
        }
    }
}

fn corners(tile: &Tile, polygon: usize) -> impl Iterator<Item = DVec3> {
    tile.corners(polygon).iter().map(|corner| tile.vertex(corner.vertex))
}
