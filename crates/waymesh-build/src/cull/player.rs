//! Where a game's player can get to: a flood over the open spans of a coarse heightfield.
//!
//! It errs towards reaching. The player is one cell wide, stands on any slope, steers freely in the air,
//! and follows a level line and then a glide, which lie above the arc of any jump. But solids are
//! rasterized conservatively, so it never leaves a sealed level.

use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use waymesh_bake::{BakeError, Columns, Geometry};
use waymesh_core::glam::{IVec2, Vec3Swizzles};
use waymesh_core::{AgentType, Layer, Obstacle, PlayerMovement, Scene, TileCoord, Vec3};

/// The side of a tile of the heightfield, in cells.
const SIDE: i32 = 32;
/// The bottom and top of nothing.
const EMPTY: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// How high the player can be in a place.
#[derive(Clone, Copy, PartialEq)]
struct Flight {
    feet: f32,
    /// A bound on `feet` that sinks with each cell flown.
    glide: f32,
}

/// The space between two solids of a column.
#[derive(Clone, Copy)]
struct OpenSpan {
    floor: f32,
    ceiling: f32,
    /// The bottom and top of any liquid in it.
    liquid: [f32; 2],
    best: Flight,
}

pub(super) struct PlayerFlood {
    field: Heightfield,
    /// What a jump adds to the height that it starts from.
    jump: Flight,
    /// What a glide loses in one cell.
    sink: f32,
    /// How far the floor of a cell may be above a point of the navmesh in it.
    rise: f32,
    /// The spans to spread from, with their cells, the highest glide first.
    open: BinaryHeap<(i32, u32, [i32; 2])>,
}

impl PlayerFlood {
    /// Among the meshes of `layer` that cannot go. `agent` is whom the navmesh is for.
    pub fn new(
        scene: &Scene,
        layer: Layer,
        player: &PlayerMovement,
        agent: &AgentType,
    ) -> Result<Self, BakeError> {
        let field = Heightfield::new(scene, layer, player, player.radius.max(agent.cell_size / 4.0))?;
        let (cell, height) = (field.settings.cell_size, player.jump_height.max(agent.max_climb));
        // The tangent to the arc where it lands on level ground. Either end may overhang by the radius.
        let slope = (4.0 * height / player.jump_distance.max(cell)).clamp(0.5, 4.0);
        let glide = slope * (player.jump_distance + 2.0 * player.radius) + agent.max_climb;
        Ok(Self {
            field,
            jump: Flight { feet: height, glide: glide.max(height + slope * cell) },
            // The flood moves along the axes, and so takes two steps for each diagonal of a cell.
            sink: slope * cell * std::f32::consts::FRAC_1_SQRT_2,
            rise: (cell + agent.max_climb).min(0.9 * agent.height),
            open: BinaryHeap::new(),
        })
    }

    /// Puts the player's feet at `point`. Whether that gains anything.
    pub fn stand_at(&mut self, point: Vec3) -> bool {
        let (cell, flight) = (self.field.cell_at(point), self.jump_from(point.y));
        let column = if self.field.has(cell) { self.field.column(cell) } else { 0..0 };
        self.span_at(column, point.y).is_some_and(|span| self.enter(span, cell, flight))
    }

    /// Whether the player's feet can get to `point`, as of the last [`spread`](Self::spread).
    pub fn reaches(&self, point: Vec3) -> bool {
        let span =
            self.field.drawn_column(self.field.cell_at(point)).and_then(|it| self.span_at(it, point.y));
        span.is_some_and(|span| self.field.spans[span].best.feet >= point.y - self.rise / 4.0)
    }

    /// Goes everywhere that it can from where it has been.
    pub fn spread(&mut self) {
        while let Some((key, span, cell)) = self.open.pop() {
            let from = self.field.spans[span as usize];
            let glide = from.best.glide - self.sink;
            let flight = Flight { feet: from.best.feet.min(glide), glide };
            if key == sort_key(from.best.glide) && flight.feet >= self.field.bounds[0].y {
                for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                    self.step(from.floor, flight, IVec2::from(cell) + step);
                }
            }
        }
    }

    /// Moves from over `floor` into each span of `cell` that the player fits into.
    fn step(&mut self, floor: f32, flight: Flight, cell: IVec2) {
        for span in if self.field.has(cell) { self.field.column(cell) } else { 0..0 } {
            let to = &self.field.spans[span];
            if to.floor.max(floor) <= flight.feet.min(to.ceiling - self.field.headroom) {
                self.enter(span, cell, flight);
            }
        }
    }

    /// The player may fly on, drop to the floor and jump from there, or swim up and jump from there.
    fn enter(&mut self, span: usize, cell: IVec2, flight: Flight) -> bool {
        let OpenSpan { floor, ceiling, liquid, best: before } = self.field.spans[span];
        let mut best = flight.or(before).or(self.jump_from(floor));
        if best.feet + self.field.headroom >= liquid[0] {
            best = best.or(self.jump_from(liquid[1]));
        }
        let highest = (ceiling - self.field.headroom).max(floor);
        best = Flight { feet: best.feet.min(highest), glide: best.glide.min(highest + self.jump.glide) };
        if best != before {
            self.field.spans[span].best = best;
            self.open.push((sort_key(best.glide), span as u32, cell.into()));
        }
        best != before
    }

    fn jump_from(&self, height: f32) -> Flight {
        Flight { feet: height + self.jump.feet, glide: height + self.jump.glide }
    }

    fn span_at(&self, mut column: Range<usize>, height: f32) -> Option<usize> {
        let holds =
            |span: &OpenSpan| span.floor <= height + self.rise && span.ceiling > height + self.rise / 2.0;
        column.find(|&span| holds(&self.field.spans[span]))
    }
}

impl Flight {
    const NONE: Self = Self { feet: f32::NEG_INFINITY, glide: f32::NEG_INFINITY };

    fn or(self, other: Self) -> Self {
        Self { feet: self.feet.max(other.feet), glide: self.glide.max(other.glide) }
    }
}

/// An integer that sorts as `value` does.
fn sort_key(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

/// A level's open spans. A tile of them is made when the flood first comes to it.
struct Heightfield {
    /// Only its grid matters.
    settings: AgentType,
    headroom: f32,
    /// Of all the meshes, with room to pass round them.
    bounds: [Vec3; 2],
    cells: [IVec2; 2],
    solids: Vec<Geometry>,
    liquids: Vec<Geometry>,
    columns: Columns,
    /// Where each column of a tile starts in `spans`, and where the last one ends.
    tiles: FxHashMap<IVec2, Vec<u32>>,
    /// From the top down in each column.
    spans: Vec<OpenSpan>,
}

impl Heightfield {
    fn new(scene: &Scene, layer: Layer, player: &PlayerMovement, cell_size: f32) -> Result<Self, BakeError> {
        let mut settings = AgentType::new(0.0, player.crouch_height);
        (settings.cell_size, settings.tile_size, settings.fill_solids) = (cell_size, SIDE as u32, false);
        let fixed = scene.meshes_on(layer).filter(|mesh| !mesh.removable);
        let liquids = (scene.volumes().iter())
            .filter(|it| player.swims_in.contains(&it.area) && it.layer.is_none_or(|only| only == layer))
            .map(|it| Geometry::of_obstacle(&Obstacle::new(it.shape.clone(), it.pose), &settings));
        let corners = scene.meshes_on(layer).flat_map(|mesh| {
            let corners =
                mesh.triangles().as_flattened().iter().map(|&corner| mesh.vertices()[corner as usize]);
            corners.chain(mesh.terrain().into_iter().flat_map(|it| it.bounds()))
        });
        let [low, high] = corners
            .filter(|it| it.is_finite())
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        let bounds = [low - 2.0 * cell_size, high + 2.0 * cell_size];
        Ok(Self {
            // On a slope, a cell's highest floor and lowest ceiling are not in one place.
            headroom: (player.crouch_height - cell_size / 4.0).max(player.crouch_height / 2.0),
            bounds,
            cells: bounds.map(|corner| {
                (corner.xz() / cell_size).floor().as_ivec2().clamp(IVec2::MIN / 2, IVec2::MAX / 2)
            }),
            solids: fixed.map(|mesh| Geometry::of_mesh(mesh, &settings)).collect::<Result<_, _>>()?,
            liquids: liquids.collect::<Result<_, _>>()?,
            columns: Columns::default(),
            tiles: FxHashMap::default(),
            spans: Vec::new(),
            settings,
        })
    }

    fn cell_at(&self, point: Vec3) -> IVec2 {
        (point.xz().as_dvec2() / f64::from(self.settings.cell_size)).floor().as_ivec2()
    }

    fn has(&self, cell: IVec2) -> bool {
        cell.cmpge(self.cells[0]).all() && cell.cmple(self.cells[1]).all()
    }

    /// Where the spans of `cell` are in `spans`.
    fn column(&mut self, cell: IVec2) -> Range<usize> {
        self.drawn_column(cell).unwrap_or_else(|| {
            self.draw(cell.div_euclid(IVec2::splat(SIDE)));
            self.column(cell)
        })
    }

    fn drawn_column(&self, cell: IVec2) -> Option<Range<usize>> {
        let starts = self.tiles.get(&cell.div_euclid(IVec2::splat(SIDE)))?;
        let place = (cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as usize;
        Some(starts[place] as usize..starts[place + 1] as usize)
    }

    fn draw(&mut self, tile: IVec2) {
        let Self { settings, headroom, solids, liquids, columns, spans, .. } = self;
        let (coord, mut starts) = (TileCoord::new(tile.x, tile.y), vec![spans.len() as u32]);
        let cells = || (0..SIDE * SIDE).map(|place| IVec2::new(place % SIDE, place / SIDE));
        columns.draw(coord, solids.iter(), settings, *headroom);
        for cell in cells() {
            let mut above =
                OpenSpan { floor: 0.0, ceiling: f32::INFINITY, liquid: EMPTY, best: Flight::NONE };
            columns.visit(cell, |[bottom, top]| {
                spans.push(OpenSpan { floor: top, ..above });
                above.ceiling = bottom;
            });
            spans.push(OpenSpan { floor: f32::NEG_INFINITY, ..above });
            starts.push(spans.len() as u32);
        }
        for liquid in liquids.iter().filter(|it| it.touches(coord)) {
            columns.draw(coord, std::iter::once(liquid), settings, *headroom);
            for (cell, column) in cells().zip(starts.windows(2)) {
                // A volume is convex, so it fills all between its lowest face and its highest.
                let [mut low, mut high] = EMPTY;
                columns.visit(cell, |[bottom, top]| (low, high) = (low.min(bottom), high.max(top)));
                let column = spans[column[0] as usize..column[1] as usize].iter_mut();
                for span in column.filter(|span| low < span.ceiling && high > span.floor) {
                    span.liquid = [span.liquid[0].min(low), span.liquid[1].max(high)];
                }
            }
        }
        self.tiles.insert(tile, starts);
    }
}
