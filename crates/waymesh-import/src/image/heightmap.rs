//! Heightmaps, from a PNG or from the RAW files of Unity and Unreal.

use std::path::Path;

use serde::Deserialize;
use waymesh_core::{Axes, Mesh, Scene, SceneError, Terrain, UpAxis, Vec2, Vec3};

use super::{HALF, Image, grey, is_png};
use crate::file::read_bytes;
use crate::level::in_file;
use crate::{ImportError, Level};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// What a RAW file does not say of itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct RawLayout {
    pub columns: Option<usize>,
    pub byte_order: Option<ByteOrder>,
}

pub(crate) struct Heightmap {
    samples: Vec<u16>,
    columns: usize,
    /// The image, if it has clear pixels, which are holes.
    with_holes: Option<Image>,
}

impl Heightmap {
    pub fn read(file: &Path, layout: RawLayout) -> Result<Self, ImportError> {
        match (is_png(file), layout == RawLayout::default()) {
            (true, true) => Image::read(file).map(Self::of),
            (true, false) => Err(ImportError::invalid(
                file,
                "a PNG has its own `columns` and `byte_order`; leave them out",
            )),
            (false, _) => {
                Self::of_raw(&read_bytes(file)?, layout).map_err(|it| ImportError::invalid(file, it))
            }
        }
    }

    pub(super) fn of(image: Image) -> Self {
        let (samples, columns) = (image.pixels().map(grey).collect(), image.size.x as usize);
        let has_holes = image.pixels().any(|pixel| pixel[3] < HALF);
        Self { samples, columns, with_holes: has_holes.then_some(image) }
    }

    /// Twice a square is never a square, so a square file's length tells 8 bits from 16.
    fn of_raw(bytes: &[u8], layout: RawLayout) -> Result<Self, String> {
        let side = |count: usize| Some(count.isqrt()).filter(|side| side * side == count);
        let (pairs, odd_byte) = bytes.as_chunks::<2>();
        if bytes.starts_with(b"\x89PNG") {
            return Err("it is a PNG; name it .png".into());
        }
        let (samples, columns) =
            match (layout.columns.or(side(pairs.len())).filter(|_| odd_byte.is_empty()), side(bytes.len())) {
                (Some(columns), _) => (in_order(pairs, layout.byte_order), columns),
                (None, Some(columns)) if columns.saturating_sub(1).is_power_of_two() => {
                    (bytes.iter().map(|&it| 257 * u16::from(it)).collect(), columns)
                }
                _ => {
                    let remedy =
                        "if it is not cut short, give its `columns` under [[terrains]] in a scene file";
                    return Err(format!("{} bytes are no square of 16-bit heights; {remedy}", bytes.len()));
                }
            };
        Ok(Self { samples, columns, with_holes: None })
    }

    /// `size` is as for [`Terrain::new`].
    pub fn terrain(self, position: Vec3, size: Vec3) -> Result<Terrain, SceneError> {
        let mut terrain = Terrain::new(self.samples, self.columns, position, size)?;
        if let Some(image) = self.with_holes {
            let last = image.size.as_vec2() - 1.0;
            let corners = |middle: Vec2| {
                [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
                    .map(|it| (middle * last + Vec2::from(it)) / (last + 1.0))
            };
            terrain
                .cut_holes(|middle| corners(middle).iter().any(|&corner| image.pixel_at(corner)[3] < HALF));
        }
        Ok(terrain)
    }

    /// With a unit between samples, and an eighth of its width from black to white.
    pub(super) fn level(
        self,
        file: &Path,
        up: Option<UpAxis>,
        mut scene: Scene,
    ) -> Result<Level, ImportError> {
        let axes = Axes::from(up.unwrap_or_default());
        let plan = Vec2::new(self.columns as f32, (self.samples.len() / self.columns.max(1)) as f32) - 1.0;
        let (extent, height) = (axes.plan(plan), plan.max_element() / 8.0);
        let terrain =
            self.terrain(Vec3::ZERO, Vec3::new(extent.x, height, extent.y)).map_err(in_file(file))?;
        scene.set_axes(axes);
        scene.add_mesh(Mesh::of_terrain(terrain)).map_err(in_file(file))?;
        let warning = format!(
            "{}: a heightmap does not say its size, so it is taken to be {} by {}, and {height} from black to white; give \
             its `size` under [[terrains]] in a scene file",
            file.display(),
            plan.x,
            plan.y
        );
        Ok(Level { scene, warnings: vec![warning], files: vec![file.into()], ..Level::default() })
    }
}

/// In the wrong order, ground turns into noise: it is far rougher for its range.
fn in_order(pairs: &[[u8; 2]], given: Option<ByteOrder>) -> Vec<u16> {
    let roughness = |read: fn([u8; 2]) -> u16| {
        let steps: u64 = pairs.windows(2).map(|it| u64::from(read(it[0]).abs_diff(read(it[1])))).sum();
        let [low, high] =
            [u16::min, u16::max].map(|pick| pairs.iter().copied().map(read).reduce(pick).unwrap_or(0));
        steps as f64 / f64::from(high - low)
    };
    let is_big = given.map_or_else(
        || 2.0 * roughness(u16::from_be_bytes) < roughness(u16::from_le_bytes),
        |it| it == ByteOrder::Big,
    );
    pairs
        .iter()
        .map(|&pair| if is_big { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) })
        .collect()
}
