//! A scene file's terrains, with their holes and areas.

use serde::Deserialize;
use toml::Spanned;
use waymesh_core::{Area, Mesh, Shape, Terrain, Vec3, Volume};

use super::keys::SpannedText;
use super::values::ScenePoint;
use super::{Result, SceneReader};
use crate::error::quoted;
use crate::image::{ByteOrder, Heightmap, Image, RawLayout};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[terrains]] table")]
pub(super) struct TerrainKeys {
    file: SpannedText,
    size: ScenePoint,
    position: Option<ScenePoint>,
    #[serde(default)]
    name: String,
    layer: Option<SpannedText>,
    area: Option<SpannedText>,
    columns: Option<usize>,
    byte_order: Option<ByteOrder>,
    holes: Option<SpannedText>,
    holes_are: Option<Shade>,
    #[serde(default)]
    slopes: Vec<Spanned<SlopeKeys>>,
    #[serde(default)]
    masks: Vec<MaskKeys>,
    water: Option<Spanned<WaterKeys>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shade {
    Black,
    White,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a band, such as { from = 25, to = 45, area = \"scree\" }")]
struct SlopeKeys {
    #[serde(default)]
    from: f32,
    to: Option<f32>,
    area: SpannedText,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mask, such as { file = \"roads.png\", area = \"road\" }")]
struct MaskKeys {
    file: SpannedText,
    area: SpannedText,
    #[serde(alias = "color")]
    colour: Option<SpannedText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as { level = 4, area = \"water\" }")]
struct WaterKeys {
    level: f32,
    area: Option<SpannedText>,
}

impl SceneReader<'_> {
    pub(super) fn add_terrain(&mut self, table: &Spanned<TerrainKeys>) -> Result<()> {
        let keys = table.get_ref();
        if self.axes().is_2d {
            return Err(self.error(table.span(), "a 2D scene cannot have a terrain"));
        }
        let layout = RawLayout { columns: keys.columns, byte_order: keys.byte_order };
        let heightmap = self.read_beside(&keys.file, |file| Heightmap::read(file, layout))?;
        let made = heightmap.terrain(self.point_or_origin(&keys.position)?, self.point(&keys.size)?);
        let mut terrain = self.at(table.span(), made)?;
        self.cut_holes(&mut terrain, keys)?;
        self.paint(&mut terrain, keys)?;

        let bounds = terrain.bounds();
        let mut mesh = Mesh::of_terrain(terrain).named(&keys.name);
        let layer = keys.layer.as_ref().map(|it| self.level.scene.define_layer(it.get_ref())).transpose();
        mesh.layer = self.at(table.span(), layer)?.unwrap_or_default();
        if let Some(mut water) = keys.water.as_ref().map(|it| self.water(it, bounds)).transpose()? {
            water.layer = Some(mesh.layer);
            let added = self.level.scene.add_volume(water);
            self.at(table.span(), added)?;
        }
        let added = self.level.scene.add_mesh(mesh);
        self.at(table.span(), added)
    }

    /// Unity paints holes black and Unreal white, so a picture that is mostly black must say which.
    fn cut_holes(&mut self, terrain: &mut Terrain, keys: &TerrainKeys) -> Result<()> {
        let Some(name) = &keys.holes else { return Ok(()) };
        let image = self.read_beside(name, Image::read)?;
        let shade = keys.holes_are.or_else(|| image.is_mostly_light().then_some(Shade::Black));
        let unsaid = || {
            self.error(name.span(), "this picture is mostly black; set `holes_are` to \"black\" or \"white\"")
        };
        let are_light = shade.ok_or_else(unsaid)? == Shade::White;
        terrain.cut_holes(|at| image.is_light_at(at) == are_light);
        Ok(())
    }

    fn paint(&mut self, terrain: &mut Terrain, keys: &TerrainKeys) -> Result<()> {
        if let Some(area) = self.area(&keys.area)? {
            terrain.paint(|_| Some(area));
        }
        for band in &keys.slopes {
            let (SlopeKeys { from, to, area }, span) = (band.get_ref(), band.span());
            let degrees = Some(*from..to.unwrap_or(90.0))
                .filter(|it| 0.0 <= it.start && it.start < it.end && it.end <= 90.0);
            let degrees = degrees.ok_or_else(|| {
                self.error(span, "a band goes `from` a slope `to` a steeper one, within 0 to 90 degrees")
            })?;
            terrain.paint_slopes(degrees, self.named_area(area)?);
        }
        for MaskKeys { file, area, colour } in &keys.masks {
            let (area, image) = (self.named_area(area)?, self.read_beside(file, Image::read)?);
            let colour = colour.as_ref().map(|it| self.colour(it)).transpose()?;
            let is_marked =
                |at| colour.map_or_else(|| image.is_light_at(at), |colour| image.has_colour_at(at, colour));
            terrain.paint(|at| is_marked(at).then_some(area));
        }
        Ok(())
    }

    fn colour(&self, text: &SpannedText) -> Result<[u8; 3]> {
        let digits = text.get_ref().strip_prefix('#').filter(|digits| digits.len() == 6);
        let [_, colour @ ..] = digits
            .and_then(|it| u32::from_str_radix(it, 16).ok())
            .map(u32::to_be_bytes)
            .ok_or_else(|| {
            self.error(
                text.span(),
                format!("{} is not a colour, such as \"#ff8000\"", quoted(text.get_ref())),
            )
        })?;
        Ok(colour)
    }

    /// A volume, whose shore follows the ground within each square.
    fn water(&mut self, table: &Spanned<WaterKeys>, [low, high]: [Vec3; 2]) -> Result<Volume> {
        let WaterKeys { level, area } = table.get_ref();
        if !(level.is_finite() && *level > low.y) {
            return Err(self.error(
                table.span(),
                format!("the water's level must be above the terrain's bottom, at {}", low.y),
            ));
        }
        let area = match area {
            Some(name) => self.named_area(name)?,
            None => self.built_in_area("water", table.span())?,
        };
        let (low, high) = (low.with_y(2.0 * low.y - level), high.with_y(*level));
        Ok(Volume::new(Shape::cuboid(high - low), low.midpoint(high), area))
    }

    fn built_in_area(&mut self, name: &str, span: std::ops::Range<usize>) -> Result<Area> {
        crate::meaning::area_in(&mut self.level.scene, name).map_err(|message| self.error(span, message))
    }

    fn read_beside<T>(
        &mut self,
        name: &SpannedText,
        read: impl FnOnce(&std::path::Path) -> Result<T>,
    ) -> Result<T> {
        let file = self.folder().join(name.get_ref().replace('\\', "/"));
        self.level.files.push(file.clone());
        read(&file).map_err(|error| self.error(name.span(), error))
    }
}
