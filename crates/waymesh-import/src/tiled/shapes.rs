//! Objects and the collision shapes of tiles, in pixels as Tiled shows them.

use std::f64::consts::{FRAC_PI_2, PI};

use waymesh_core::glam::{DAffine2, DMat2, DVec2, UVec2, dvec2};

use super::cells::split_flags;
use super::document::Point;
use super::{Cell, Flips, Grid, Object, TileEntry, TiledMap, Tileset};

/// A round shape's sides stray from it by about this many pixels.
const ROUNDNESS: f64 = 0.1;

pub(crate) enum Figure {
    Outline(Vec<DVec2>),
    Line(Vec<DVec2>),
    /// A point, a text, or a shape of no size.
    Point(DVec2),
}

impl Figure {
    pub fn points(&self) -> &[DVec2] {
        match self {
            Self::Outline(points) | Self::Line(points) => points,
            Self::Point(point) => std::slice::from_ref(point),
        }
    }

    pub fn moved(self, transform: DAffine2) -> Self {
        let all = |points: Vec<DVec2>| points.into_iter().map(|it| transform.transform_point2(it)).collect();
        match self {
            Self::Outline(points) => Self::Outline(all(points)),
            Self::Line(points) => Self::Line(all(points)),
            Self::Point(point) => Self::Point(transform.transform_point2(point)),
        }
    }
}

impl Object {
    pub fn figure(&self, grid: Grid) -> Figure {
        let size = dvec2(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0));
        let points = |list: &[Point]| list.iter().map(|it| dvec2(it.x, it.y)).collect();
        let own = match (&self.polygon, &self.polyline) {
            (Some(corners), _) if corners.len() > 2 => Figure::Outline(points(corners)),
            (Some(line), _) | (_, Some(line)) => Figure::Line(points(line)),
            _ if self.point || self.text.is_some() || size == DVec2::ZERO => Figure::Point(DVec2::ZERO),
            _ if size.element_product() == 0.0 => Figure::Line(vec![DVec2::ZERO, size]),
            _ if self.ellipse => Figure::Outline(rounded(size, size / 2.0)),
            _ if self.capsule => Figure::Outline(rounded(size, DVec2::splat(size.min_element() / 2.0))),
            _ => Figure::Outline(rectangle(size)),
        };
        own.moved(self.pose(grid) * DAffine2::from_mat2(grid.of_objects().matrix2))
    }

    /// It turns clockwise about its own position, as the screen shows it.
    fn pose(&self, grid: Grid) -> DAffine2 {
        let (sine, cosine) = libm::sincos(self.rotation.unwrap_or(0.0).to_radians());
        DAffine2::from_cols(
            dvec2(cosine, sine),
            dvec2(-sine, cosine),
            grid.of_objects().transform_point2(dvec2(self.x, self.y)),
        )
    }
}

fn rectangle(size: DVec2) -> Vec<DVec2> {
    vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)]
}

/// A rectangle whose corners are quarters of an ellipse.
fn rounded(size: DVec2, radii: DVec2) -> Vec<DVec2> {
    let steps =
        (PI / 4.0 * (radii.abs().max_element() / (2.0 * ROUNDNESS)).sqrt()).ceil().clamp(2.0, 64.0) as u32;
    let centers = [size - radii, dvec2(radii.x, size.y - radii.y), radii, dvec2(size.x - radii.x, radii.y)];
    let corner = |(quarter, center): (u32, DVec2)| {
        (0..=steps).map(move |step| {
            let (sine, cosine) =
                libm::sincos(FRAC_PI_2 * (f64::from(quarter) + f64::from(step) / f64::from(steps)));
            center + radii * dvec2(cosine, sine)
        })
    };
    (0..).zip(centers).flat_map(corner).collect()
}

/// A tile where a layer or an object shows it.
pub(crate) struct PlacedTile<'a> {
    pub tileset: &'a Tileset,
    pub entry: Option<&'a TileEntry>,
    /// That of its picture.
    size: DVec2,
    /// From the pixels of that.
    transform: DAffine2,
}

impl<'a> PlacedTile<'a> {
    pub fn in_cell(map: &'a TiledMap, cell: &Cell) -> Result<Self, String> {
        let (tileset, id) = map.tile(cell.gid)?;
        let mut tile = Self::new(tileset, id);
        let shown = if tileset.tilerendersize == "grid" { map.grid.cell } else { tile.size };
        tile.stand(shown, cell.flips, DAffine2::from_translation(map.grid.foot_of(cell.at)));
        Ok(tile)
    }

    /// `None` if the object shows no tile.
    pub fn of_object(map: &'a TiledMap, object: &'a Object) -> Result<Option<Self>, String> {
        let Some((gid, flips)) = object.gid.map(split_flags) else { return Ok(None) };
        let (tileset, id) = match &object.tileset {
            Some((first, tileset)) => (tileset, gid.saturating_sub(*first)),
            None => map.tile(gid)?,
        };
        let mut tile = Self::new(tileset, id);
        let side = |given: Option<f64>, own| given.filter(|&it| it > 0.0).unwrap_or(own);
        let shown = dvec2(side(object.width, tile.size.x), side(object.height, tile.size.y));
        let foot = (DVec2::Y - anchor(&tileset.objectalignment, map.grid)) * shown;
        tile.stand(shown, flips, object.pose(map.grid) * DAffine2::from_translation(foot));
        Ok(Some(tile))
    }

    fn new(tileset: &'a Tileset, id: u32) -> Self {
        let entry = tileset.entry(id);
        let width = entry.and_then(|it| it.width.or(it.imagewidth)).unwrap_or(tileset.tilewidth);
        let height = entry.and_then(|it| it.height.or(it.imageheight)).unwrap_or(tileset.tileheight);
        Self { tileset, entry, size: dvec2(width, height).max(DVec2::ONE), transform: DAffine2::IDENTITY }
    }

    /// Shows it at this size, with its bottom left at the origin of `place`. The tileset's offset is scaled, but not flipped.
    fn stand(&mut self, shown: DVec2, Flips { is_diagonal, signs }: Flips, place: DAffine2) {
        let mut scale = shown / self.size;
        if self.tileset.fillmode == "preserve-aspect-fit" {
            scale = DVec2::splat(scale.min_element());
        }
        let swap = if is_diagonal { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
        let offset = dvec2(self.tileset.tileoffset.x, self.tileset.tileoffset.y) * scale;
        let middle = swap * shown * dvec2(0.5, -0.5) + offset;
        let turned = DMat2::from_diagonal(signs) * swap * DMat2::from_diagonal(scale);
        self.transform = place * DAffine2::from_mat2_translation(turned, middle - turned * self.size / 2.0);
    }

    /// All of its picture.
    pub fn outline(&self) -> Figure {
        Figure::Outline(rectangle(self.size)).moved(self.transform)
    }

    /// Each collision shape. An isometric tileset draws them on one cell at the picture's bottom left.
    pub fn shapes(&self) -> impl Iterator<Item = (&'a Object, Figure)> {
        let isometric = self.tileset.grid.as_ref().filter(|grid| grid.orientation == "isometric");
        let cell = isometric.map_or(self.size, |grid| dvec2(grid.width, grid.height).max(DVec2::ONE));
        let grid = Grid { size: UVec2::ONE, cell, is_isometric: isometric.is_some() };
        let transform = self.transform * DAffine2::from_translation(dvec2(0.0, self.size.y - cell.y));
        self.entry
            .into_iter()
            .flat_map(TileEntry::shapes)
            .map(move |shape| (shape, shape.figure(grid).moved(transform)))
    }
}

/// Where a tile object's position is within it, from (0, 0) at its top left to (1, 1).
fn anchor(alignment: &str, grid: Grid) -> DVec2 {
    let share = |low, high| {
        if alignment.contains(low) {
            0.0
        } else if alignment.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    match alignment {
        "" | "unspecified" => dvec2(if grid.is_isometric { 0.5 } else { 0.0 }, 1.0),
        _ => dvec2(share("left", "right"), share("top", "bottom")),
    }
}
