//! Where a map's cells are, in pixels as Tiled shows them.

use waymesh_core::glam::{DAffine2, DVec2, IVec2, UVec2, dvec2};

use super::document::Map;
use crate::error::quoted;

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// In cells. An infinite map's says nothing of where its tiles are.
    pub size: UVec2,
    /// The width and height of a cell's picture.
    pub cell: DVec2,
    pub(super) is_isometric: bool,
}

impl Grid {
    pub(super) fn of(map: &Map) -> Result<Self, String> {
        let (size, cell) = (UVec2::new(map.width, map.height), dvec2(map.tilewidth, map.tileheight));
        let is_isometric =
            match map.orientation.as_deref().unwrap_or("orthogonal").to_ascii_lowercase().as_str() {
                "orthogonal" => false,
                "isometric" => true,
                other => {
                    return Err(format!(
                        "its orientation is {}, but only orthogonal and isometric maps are read",
                        quoted(other)
                    ));
                }
            };
        let is_sound = cell.min_element() >= 1.0
            && size.max_element() <= 1 << 16
            && (map.infinite || size.min_element() > 0);
        is_sound.then_some(Self { size, cell, is_isometric }).ok_or_else(|| {
            format!(
                "it is {} by {} tiles of {} by {} pixels, but each must be from 1 to 65536",
                size.x, size.y, cell.x, cell.y
            )
        })
    }

    /// From columns and rows.
    fn of_cells(self) -> DAffine2 {
        let half = self.cell / 2.0;
        match self.is_isometric {
            true => DAffine2::from_cols(
                half,
                half * dvec2(-1.0, 1.0),
                dvec2(half.x * f64::from(self.size.y), 0.0),
            ),
            false => DAffine2::from_scale(self.cell),
        }
    }

    /// From the coordinates of objects, which in an isometric map run along the cells, with a cell's height for each.
    pub(super) fn of_objects(self) -> DAffine2 {
        match self.is_isometric {
            true => self.of_cells() * DAffine2::from_scale(DVec2::splat(self.cell.y.recip())),
            false => DAffine2::IDENTITY,
        }
    }

    /// The outline of the cells from the first to the last.
    pub fn outline(self, [first, last]: [IVec2; 2]) -> Vec<DVec2> {
        let (low, high) = (first.as_dvec2(), last.as_dvec2() + 1.0);
        [low, low.with_x(high.x), high, high.with_x(low.x)]
            .map(|it| self.of_cells().transform_point2(it))
            .into()
    }

    /// The bottom left of a cell's picture, on which its tile stands.
    pub(super) fn foot_of(self, cell: IVec2) -> DVec2 {
        let offset = dvec2(if self.is_isometric { -self.cell.x / 2.0 } else { 0.0 }, self.cell.y);
        self.of_cells().transform_point2(cell.as_dvec2()) + offset
    }
}
