//! A map together with the maps that it places, by `func_instance`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use waymesh_core::glam::DAffine3;

use super::{Entity, Map, Syntax, rotation};
use crate::file::find_beside;
use crate::{ImportError, MAX_NESTING, MAX_TRIANGLES, Problem, read_text};

/// Each file once; the first is the level's own.
pub(crate) struct MapSet {
    pub files: Vec<MapFile>,
}

pub(crate) struct MapFile {
    pub path: PathBuf,
    pub map: Map,
    instances: Vec<Instance>,
    /// About how many triangles it makes, with its instances.
    weight: usize,
    /// How deep its instances nest.
    depth: usize,
}

struct Instance {
    file: usize,
    entity: usize,
    transform: DAffine3,
}

/// One use of a file.
#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub file: &'a MapFile,
    pub transform: DAffine3,
    /// The entity that places it, and the placement that this entity is in.
    pub placed_by: Option<(&'a Entity, usize)>,
}

impl MapSet {
    pub fn read(file: &Path, syntax: Syntax) -> Result<Self, ImportError> {
        Self::with_text(file, &read_text(file)?, syntax)
    }

    /// As if `file` held `text`.
    pub fn with_text(file: &Path, text: &str, syntax: Syntax) -> Result<Self, ImportError> {
        let mut loader = Loader { files: Vec::new(), known: FxHashMap::default(), open: Vec::new(), syntax };
        loader.load(file, text)?;
        Ok(Self { files: loader.files })
    }

    /// The level's own file, then every instance.
    pub fn placements(&self) -> Vec<Placement<'_>> {
        let mut all =
            vec![Placement { file: &self.files[0], transform: DAffine3::IDENTITY, placed_by: None }];
        let mut next = 0;
        while let Some(&Placement { file, transform, .. }) = all.get(next) {
            all.extend(file.instances.iter().map(|instance| Placement {
                file: &self.files[instance.file],
                transform: transform * instance.transform,
                placed_by: Some((&file.map.entities[instance.entity], next)),
            }));
            next += 1;
        }
        all
    }
}

struct Loader {
    files: Vec<MapFile>,
    known: FxHashMap<PathBuf, usize>,
    /// The files whose instances are being read, outermost first.
    open: Vec<usize>,
    syntax: Syntax,
}

impl Loader {
    fn load(&mut self, path: &Path, text: &str) -> Result<usize, ImportError> {
        let malformed = |problem| ImportError::Malformed { file: path.into(), problem };
        let map = Map::parse(text, self.syntax).map_err(malformed)?;
        let references =
            map.entities.iter().enumerate().filter_map(|(at, it)| Reference::of(at, it).transpose());
        let references: Vec<Reference> = references.collect::<Result<_, _>>().map_err(malformed)?;
        let number = self.files.len();
        self.known.insert(identity(path), number);
        self.files.push(MapFile {
            path: path.into(),
            weight: weight(&map),
            map,
            instances: Vec::new(),
            depth: 0,
        });
        self.open.push(number);
        for reference in references {
            let file = self.follow(path, &reference)?;
            let (weight, depth) = (self.files[file].weight, self.files[file].depth + 1);
            let own = &mut self.files[number];
            (own.weight, own.depth) = (own.weight.saturating_add(weight), own.depth.max(depth));
            own.instances.push(Instance { file, entity: reference.entity, transform: reference.transform });
        }
        self.open.pop();
        match &self.files[number] {
            file if file.weight > MAX_TRIANGLES => Err(ImportError::TooManyTriangles { file: path.into() }),
            file if file.depth > MAX_NESTING => Err(too_deep(path)),
            _ => Ok(number),
        }
    }

    fn follow(&mut self, from: &Path, reference: &Reference) -> Result<usize, ImportError> {
        let found = self.find(from, reference)?;
        match self.known.get(&identity(&found)) {
            Some(file) if self.open.contains(file) => {
                let message = format!("the instance {} contains itself; remove this one", found.display());
                Err(ImportError::Malformed {
                    file: from.into(),
                    problem: Problem::new(reference.line, message),
                })
            }
            Some(&file) => Ok(file),
            None if self.open.len() > MAX_NESTING => Err(too_deep(from)),
            None => self.load(&found, &read_text(&found)?),
        }
    }

    /// Hammer names an instance from the folder of the map that places it, or from one above, such as "maps".
    fn find(&self, from: &Path, reference: &Reference) -> Result<PathBuf, ImportError> {
        let extension = if self.syntax == Syntax::Hammer { "vmf" } else { "map" };
        let mut name = reference.name.replace('\\', "/");
        if !Path::new(&name).extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
            name = format!("{name}.{extension}");
        }
        let above = || identity(from).ancestors().find_map(|place| find_beside(place, &name));
        find_beside(from, &name).or_else(above).ok_or_else(|| ImportError::Missing {
            place: format!("{}:{}", from.display(), reference.line),
            what: "instance",
            sought: from.with_file_name("").join(&name),
        })
    }
}

fn too_deep(file: &Path) -> ImportError {
    let message = format!("instances nest over {MAX_NESTING} deep; collapse some");
    ImportError::Invalid { file: file.into(), message }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// Entities and brushes count as well, so that instances of nothing cannot multiply without limit.
fn weight(map: &Map) -> usize {
    let sides = map.brushes().flat_map(|(_, brush)| &brush.sides);
    let sides = sides.map(|side| 4 + side.displacement.as_ref().map_or(0, |it| 2 * it.moves.len()));
    let patches = map.entities.iter().flat_map(|entity| &entity.patches).map(|patch| patch.most_triangles());
    let entities = map.entities.iter().map(|entity| 64 + entity.keys.len() + entity.brushes.len());
    sides.chain(patches).chain(entities).fold(64, usize::saturating_add)
}

struct Reference {
    entity: usize,
    line: u32,
    name: String,
    transform: DAffine3,
}

impl Reference {
    fn of(at: usize, entity: &Entity) -> Result<Option<Self>, Problem> {
        if !entity.class().eq_ignore_ascii_case("func_instance") {
            return Ok(None);
        }
        let vector = |key| entity.vector(key).map_err(|message| Problem::new(entity.line, message));
        let (name, angles) = (entity.get("file"), vector("angles")?);
        let origin = vector("origin")?.unwrap_or_default();
        let transform = DAffine3::from_mat3_translation(rotation(angles.unwrap_or_default()), origin);
        Ok(name.map(|name| Self { entity: at, line: entity.line, name: name.into(), transform }))
    }
}
