//! The parts of Tiled's JSON that bear on where things are.

use std::rc::Rc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

#[derive(Deserialize)]
pub(super) struct Map {
    #[serde(default)]
    pub orientation: Option<String>,
    pub width: u32,
    pub height: u32,
    pub tilewidth: f64,
    pub tileheight: f64,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LayerKind {
    TileLayer,
    #[default]
    ObjectGroup,
    Group,
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerKind,
    pub name: String,
    pub class: String,
    pub line: u32,
    pub offsetx: f64,
    pub offsety: f64,
    pub properties: Vec<Property>,
    pub layers: Vec<Layer>,
    pub objects: Vec<Object>,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) encoding: String,
    pub(super) compression: String,
    pub(super) data: Option<Data>,
    pub(super) chunks: Vec<Chunk>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the tiles must be a list of whole numbers, or text")]
pub(super) enum Data {
    Numbers(Vec<u32>),
    Text(String),
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Property {
    pub name: String,
    #[serde(default)]
    value: Value,
}

impl Property {
    pub fn text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), Into::into)
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Object {
    pub id: u32,
    pub line: u32,
    pub name: Option<String>,
    /// Tiled 1.9 alone calls it the class.
    #[serde(rename = "type")]
    kind: Option<String>,
    class: Option<String>,
    pub properties: Vec<Property>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) rotation: Option<f64>,
    pub(super) gid: Option<u32>,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) point: bool,
    pub(super) text: Option<IgnoredAny>,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) template: Option<String>,
    /// That of its template's tile, with the number of its first.
    #[serde(skip)]
    pub(super) tileset: Option<(u32, Rc<Tileset>)>,
}

impl Object {
    pub fn class(&self) -> Option<&str> {
        self.kind.iter().chain(&self.class).map(String::as_str).find(|class| !class.is_empty())
    }

    pub(super) fn fill_in(&mut self, template: &Self) {
        let (own, template) = (std::mem::take(self), template.clone());
        *self = Self {
            name: own.name.or(template.name),
            kind: own.kind.or(template.kind),
            class: own.class.or(template.class),
            properties: [template.properties, own.properties].concat(),
            width: own.width.or(template.width),
            height: own.height.or(template.height),
            rotation: own.rotation.or(template.rotation),
            gid: own.gid.or(template.gid),
            ellipse: own.ellipse || template.ellipse,
            capsule: own.capsule || template.capsule,
            point: own.point || template.point,
            text: own.text.or(template.text),
            polygon: own.polygon.or(template.polygon),
            polyline: own.polyline.or(template.polyline),
            tileset: template.tileset.filter(|_| own.gid.is_none()),
            ..own
        };
    }
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub object: Object,
    pub tileset: Option<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Tileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) tilecount: Option<u32>,
    pub(super) tileoffset: Point,
    pub(super) objectalignment: String,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    pub(super) grid: Option<TilesetGrid>,
    /// In order of number, once it is loaded.
    pub(super) tiles: Vec<TileEntry>,
}

#[derive(Deserialize)]
pub(super) struct TilesetGrid {
    pub orientation: String,
    pub width: f64,
    pub height: f64,
}

/// What a tileset says of one tile.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TileEntry {
    pub(super) id: u32,
    #[serde(rename = "type")]
    kind: String,
    class: String,
    pub properties: Vec<Property>,
    pub(super) imagewidth: Option<f64>,
    pub(super) imageheight: Option<f64>,
    /// Of the part of its image that it shows.
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) objectgroup: Option<Layer>,
}

impl TileEntry {
    pub fn class(&self) -> Option<&str> {
        [&self.kind, &self.class].into_iter().map(String::as_str).find(|class| !class.is_empty())
    }

    /// Its collision shapes.
    pub fn shapes(&self) -> &[Object] {
        self.objectgroup.as_ref().map_or(&[], |group| &group.objects)
    }
}

impl Tileset {
    pub fn entry(&self, id: u32) -> Option<&TileEntry> {
        self.tiles.binary_search_by_key(&id, |tile| tile.id).ok().map(|place| &self.tiles[place])
    }

    /// A collection of images may have gaps in its numbers.
    pub(super) fn has(&self, id: u32) -> bool {
        self.tilecount.is_none_or(|count| id < count) || self.entry(id).is_some()
    }

    pub fn has_shapes(&self) -> bool {
        self.tiles.iter().any(|tile| !tile.shapes().is_empty())
    }
}
