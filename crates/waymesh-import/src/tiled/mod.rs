//! Tiled's maps, as XML or as JSON, with their tilesets and templates.
//!
//! The `tiled` crate reads no JSON, leaves out how tile objects are aligned, and panics on a layer that is cut short. So
//! `xml` puts a TMX file into the form of Tiled's JSON, and serde reads that.

mod cells;
mod document;
mod grid;
mod shapes;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use crate::file::find_beside;
use crate::{ImportError, Problem, read_text};
pub(crate) use cells::{Cell, Flips};
pub(crate) use document::{Layer, LayerKind, Object, Property, TileEntry, Tileset};
use document::{Map, Template};
pub(crate) use grid::Grid;
pub(crate) use shapes::{Figure, PlacedTile};

/// A map, with all that it names.
pub(crate) struct TiledMap {
    pub grid: Grid,
    pub is_infinite: bool,
    pub layers: Vec<Layer>,
    pub files: Vec<PathBuf>,
    /// Each with the number of its first tile, in order.
    tilesets: Vec<(u32, Rc<Tileset>)>,
}

impl TiledMap {
    pub fn read(file: &Path) -> Result<Self, ImportError> {
        let mut loader = Loader::default();
        let mut map: Map = loader.document(file)?;
        let grid = Grid::of(&map).map_err(|message| ImportError::invalid(file, message))?;
        let tilesets = std::mem::take(&mut map.tilesets)
            .into_iter()
            .map(|it| Ok((it.firstgid, loader.tileset(file, it)?)));
        let mut tilesets = tilesets.collect::<Result<Vec<_>, ImportError>>()?;
        tilesets.sort_by_key(|tileset| tileset.0);
        map.layers.iter_mut().try_for_each(|layer| loader.fill_in(file, layer))?;
        Ok(Self { grid, is_infinite: map.infinite, layers: map.layers, files: loader.files, tilesets })
    }

    /// The tileset of a global number, which has no flags, and the number within it.
    pub fn tile(&self, gid: u32) -> Result<(&Rc<Tileset>, u32), String> {
        let found = self.tilesets.iter().rfind(|tileset| tileset.0 <= gid).map(|it| (&it.1, gid - it.0));
        found.filter(|(tileset, id)| tileset.has(*id)).ok_or_else(|| format!("no tileset has the tile {gid}"))
    }
}

#[derive(Default)]
struct Loader {
    files: Vec<PathBuf>,
    templates: BTreeMap<PathBuf, Object>,
}

impl Loader {
    fn document<T: DeserializeOwned>(&mut self, file: &Path) -> Result<T, ImportError> {
        let text = read_text(file)?;
        self.files.push(file.into());
        let parsed = match text.trim_start().starts_with('<') {
            true => xml::parse(&text),
            false => serde_json::from_str(&text).map_err(|error| {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
                Problem::new(error.line() as u32, format!("{cause}; save it again from Tiled"))
            }),
        };
        parsed.map_err(|problem| ImportError::Malformed { file: file.into(), problem })
    }

    fn tileset(&mut self, named_in: &Path, mut tileset: Tileset) -> Result<Rc<Tileset>, ImportError> {
        let mut file = named_in.to_owned();
        if let Some(source) = &tileset.source {
            file = find(named_in, source, "tileset")?;
            tileset = self.document(&file)?;
        }
        tileset.tiles.sort_by_key(|tile| tile.id);
        // A template can name a tileset in turn, so these take only its shape.
        for object in
            tileset.tiles.iter_mut().flat_map(|tile| &mut tile.objectgroup).flat_map(|it| &mut it.objects)
        {
            if let Some(name) = object.template.take() {
                object.fill_in(&self.document::<Template>(&find(&file, &name, "template")?)?.object);
            }
        }
        Ok(Rc::new(tileset))
    }

    /// Gives each object what its template has.
    fn fill_in(&mut self, map: &Path, layer: &mut Layer) -> Result<(), ImportError> {
        for object in &mut layer.objects {
            if let Some(name) = object.template.take() {
                object.fill_in(self.template(find(map, &name, "template")?)?);
            }
        }
        layer.layers.iter_mut().try_for_each(|layer| self.fill_in(map, layer))
    }

    fn template(&mut self, file: PathBuf) -> Result<&Object, ImportError> {
        if !self.templates.contains_key(&file) {
            let Template { mut object, tileset } = self.document(&file)?;
            object.tileset = tileset
                .map(|it| Ok::<_, ImportError>((it.firstgid, self.tileset(&file, it)?)))
                .transpose()?;
            self.templates.insert(file.clone(), object);
        }
        Ok(&self.templates[&file])
    }
}

fn find(named_in: &Path, name: &str, what: &'static str) -> Result<PathBuf, ImportError> {
    let name = name.replace('\\', "/");
    find_beside(named_in, &name).ok_or_else(|| ImportError::Missing {
        place: named_in.display().to_string(),
        what,
        sought: named_in.with_file_name("").join(name),
    })
}
