//! The layers of a Tiled map, as a 2D level.

use std::collections::hash_map::Entry;
use std::path::Path;

use rustc_hash::FxHashMap;
use waymesh_core::glam::{DAffine2, DVec2, DVec3, IVec2, dvec2};
use waymesh_core::{Area, FloorPlan, Scene, UpAxis, Vec2};

use super::builder::{Checked, SceneBuilder};
use super::rules::{Meaning, Role, Rule, RuleSubject};
use super::warnings::Warnings;
use crate::brush::centre;
use crate::error::quoted;
use crate::level::in_file;
use crate::tiled::{Figure, Layer, LayerKind, Object, PlacedTile, Property, TiledMap};
use crate::{ImportError, Level, Problem};

/// What the words of a name or a class start with, where it has no property or rule to say more.
const SOLID_WORDS: &str = "colli wall obstacle solid block barrier bound";
const PASSABLE_WORDS: &str = "spawn start player trigger zone region camera event path route patrol waypoint entit item \
                              pickup npc enem light sound exit warp teleport portal door checkpoint marker label nav";
/// Properties that engines take to mean that a thing is in the way.
const COLLIDES: [&str; 5] = ["collides", "collide", "collision", "solid", "blocked"];
const MAX_POINTS: usize = 1 << 24;

pub(crate) fn level_of_tiled(
    file: &Path,
    up: Option<UpAxis>,
    rules: &[Rule],
    blank: Scene,
) -> Result<Level, ImportError> {
    let map = TiledMap::read(file)?;
    let (plan, warnings, cells) = Default::default();
    let builder = SceneBuilder::new(blank, UpAxis::Y);
    let mut reader = LayerReader { file, map: &map, rules, builder, plan, warnings, cells, point_count: 0 };
    let read = map.layers.iter().try_for_each(|layer| reader.add_layer(layer, Context::default()));
    read.map_err(|problem| ImportError::Malformed { file: file.into(), problem })?;
    reader.add_ground().map_err(|message| ImportError::invalid(file, message))?;

    let side = map.grid.cell.min_element() as f32;
    let mut scene = reader.builder.finish().map_err(in_file(file))?;
    scene.add_mesh(reader.plan.mesh(Some(side)).map_err(in_file(file))?).map_err(in_file(file))?;
    let warnings = reader.warnings.finish(file);
    Ok(Level { warnings, files: map.files.clone(), ..Level::in_2d(file, up, scene, side / 4.0)? })
}

struct LayerReader<'a> {
    file: &'a Path,
    map: &'a TiledMap,
    rules: &'a [Rule],
    builder: SceneBuilder,
    plan: FloorPlan,
    warnings: Warnings,
    /// Of an infinite map: the cells that have a tile which is not in the way, and those that have one which is.
    cells: [Vec<IVec2>; 2],
    point_count: usize,
}

/// What a thing has from the groups and the layer that it is in.
#[derive(Clone, Default)]
struct Context<'a> {
    meaning: Meaning,
    names: Vec<&'a str>,
    /// What their names suggest.
    guess: Option<Role>,
    offset: DVec2,
}

impl<'a> LayerReader<'a> {
    fn add_layer(&mut self, layer: &'a Layer, mut context: Context<'a>) -> Result<(), Problem> {
        let in_layer = |cause| Problem::new(layer.line, format!("layer {}: {cause}", quoted(&layer.name)));
        context.names.push(&layer.name);
        context.meaning =
            self.meaning(&context, &layer.properties, "", Some(&layer.class)).map_err(in_layer)?;
        context.guess = guess(&layer.class).or(guess(&layer.name)).or(context.guess);
        context.offset += dvec2(layer.offsetx, layer.offsety);
        if layer.kind == LayerKind::TileLayer {
            self.add_tiles(layer, &context).map_err(in_layer)?;
        }
        for object in &layer.objects {
            let in_object = |cause| {
                Problem::new(
                    object.line,
                    format!("object {} of layer {}: {cause}", object.id, quoted(&layer.name)),
                )
            };
            self.add_object(object, layer, &context).map_err(in_object)?;
        }
        layer.layers.iter().try_for_each(|inner| self.add_layer(inner, context.clone()))
    }

    fn meaning(
        &self,
        context: &Context,
        properties: &[Property],
        name: &str,
        class: Option<&str>,
    ) -> Checked<Meaning> {
        let properties: Vec<_> = properties.iter().map(|it| (it.name.clone(), it.text())).collect();
        let collides = properties.iter().rfind(|(key, _)| COLLIDES.contains(&&*key.to_ascii_lowercase()));
        let role = collides.and_then(|(_, value)| match value.to_ascii_lowercase().as_str() {
            "true" | "1" => Some(Role::Solid),
            "false" | "0" => Some(Role::Nothing),
            _ => None,
        });
        let own = Meaning { role, ..Meaning::default() }.then(&Meaning::of_properties(&properties)?);
        let names = [&context.names[..], &[name]].concat();
        let by_rules = RuleSubject { names: &names, class, ..RuleSubject::default() }.meaning(self.rules);
        Ok(context.meaning.clone().then(&own).then(&by_rules))
    }

    /// What `tile` means, and whether that is for all of it and not only for its collision shapes.
    fn meaning_of_tile(&self, tile: &PlacedTile, context: &Context) -> Checked<(Meaning, bool)> {
        let properties = tile.entry.map_or(&[][..], |it| &it.properties);
        let meaning = self.meaning(context, properties, "", tile.entry.and_then(|it| it.class()))?;
        let is_marked_solid =
            meaning.role.is_some() || context.guess == Some(Role::Solid) && !tile.tileset.has_shapes();
        let is_whole = meaning.role() != Role::Solid
            || meaning.area.is_some()
            || is_marked_solid && tile.shapes().next().is_none();
        Ok((meaning, is_whole))
    }

    fn add_tiles(&mut self, layer: &Layer, context: &Context) -> Checked {
        let (cells, mut meanings) = (layer.cells(self.map.is_infinite)?, FxHashMap::default());
        for run in cells.chunk_by(|a, b| a.gid == b.gid && b.at == a.at + IVec2::X) {
            let first = PlacedTile::in_cell(self.map, &run[0])?;
            let (meaning, is_whole) = match meanings.entry(run[0].gid) {
                Entry::Occupied(known) => &*known.into_mut(),
                Entry::Vacant(new) => new.insert(self.meaning_of_tile(&first, context)?),
            };
            if *is_whole {
                let outline = self.map.grid.outline([run[0].at, run[run.len() - 1].at]);
                self.add_figure(Figure::Outline(outline), meaning, &layer.name, context)?;
            }
            let has_shapes = meaning.role() == Role::Solid && first.shapes().next().is_some();
            for cell in run.iter().filter(|_| has_shapes) {
                self.add_shapes(&PlacedTile::in_cell(self.map, cell)?, context)?;
            }
            let is_in_the_way =
                has_shapes || *is_whole && meaning.role() == Role::Solid && meaning.area.is_none();
            self.cells[usize::from(is_in_the_way)]
                .extend(run.iter().map(|cell| cell.at).filter(|_| self.map.is_infinite));
        }
        Ok(())
    }

    fn add_shapes(&mut self, tile: &PlacedTile, context: &Context) -> Checked {
        for (shape, figure) in tile.shapes() {
            let name = shape.name.as_deref().unwrap_or_default();
            let mut meaning = self.meaning(&Context::default(), &shape.properties, name, shape.class())?;
            meaning.role = meaning.role.or(shape.class().and_then(guess));
            self.add_figure(figure, &meaning, name, context)?;
        }
        Ok(())
    }

    fn add_object(&mut self, object: &Object, layer: &Layer, context: &Context) -> Checked {
        let name = object.name.as_deref().unwrap_or_default();
        let mut meaning = self.meaning(context, &object.properties, name, object.class())?;
        if let Some(tile) = PlacedTile::of_object(self.map, object)? {
            let (of_tile, is_whole) = self.meaning_of_tile(&tile, &Context { meaning, ..context.clone() })?;
            if is_whole {
                self.add_figure(tile.outline(), &of_tile, name, context)?;
            }
            return if of_tile.role() == Role::Solid { self.add_shapes(&tile, context) } else { Ok(()) };
        }
        let figure = object.figure(self.map.grid);
        if meaning.role.is_none() && meaning.area.is_none() {
            let by_own_words = || object.class().and_then(guess).or(guess(name));
            meaning.role =
                context.guess.filter(|&it| it == Role::Solid).or_else(by_own_words).or(context.guess);
            if meaning.role.is_none() && !matches!(figure, Figure::Point(_)) {
                let advice = "give it the property waymesh, as solid or nothing";
                let message =
                    format!("the objects of layer {} are taken to be solid; {advice}", quoted(&layer.name));
                self.warnings.add(&layer.name, || Problem::new(layer.line, message).in_file(self.file));
            }
        }
        let name = if name.is_empty() { format!("object {}", object.id) } else { name.into() };
        self.add_figure(figure, &meaning, &name, context)
    }

    fn add_figure(&mut self, figure: Figure, meaning: &Meaning, name: &str, context: &Context) -> Checked {
        let figure = figure.moved(DAffine2::from_translation(context.offset));
        self.point_count += figure.points().len();
        if self.point_count > MAX_POINTS {
            return Err(format!("the map's shapes have over {MAX_POINTS} corners; split it"));
        }
        let at_height = |height: f64| figure.points().iter().map(move |it| DVec3::new(it.x, height, it.y));
        let half_height = self.map.grid.cell.min_element();
        match (meaning.role(), &figure) {
            (Role::Nothing, _) | (Role::Solid, Figure::Point(_)) => Ok(()),
            (Role::Solid, _) => self.add_to_plan(&figure, meaning),
            (Role::Seed, _) => self.builder.seed(centre(at_height(0.0))),
            (Role::Link, Figure::Line(line)) if line.len() > 1 => {
                self.builder.link(meaning, [line[0], line[line.len() - 1]].map(|it| DVec3::new(it.x, 0.0, it.y)))
            }
            (Role::Volume | Role::Obstacle | Role::Gate, Figure::Outline(_)) => {
                self.builder.hull(meaning, name, at_height(-half_height).chain(at_height(half_height)))
            }
            _ => Err("a shape can be solid, nothing, a volume, an obstacle, a gate or a seed, and a line can be a link".into()),
        }
    }

    /// A solid that has an area is ground of that area.
    fn add_to_plan(&mut self, figure: &Figure, meaning: &Meaning) -> Checked {
        if meaning.layer.is_some() || meaning.dynamic == Some(true) || meaning.removable == Some(true) {
            return Err("in 2D a solid is fixed, and on the default layer; make it an obstacle".into());
        }
        let points: Vec<Vec2> = figure.points().iter().map(|point| point.as_vec2()).collect();
        let added = match (figure, self.builder.area(meaning, "unwalk")?) {
            (Figure::Outline(_), Area::UNWALK) => self.plan.add_solid(&points),
            (Figure::Outline(_), area) => self.plan.add_floor(&points, area),
            (_, Area::UNWALK) => {
                self.plan.add_wall(&points);
                Ok(())
            }
            _ => return Err("a line has no ground to give an area to".into()),
        };
        added.map_err(|fault| fault.to_string())
    }

    /// All of a finite map. Of an infinite one the cells that have tiles, unless most of those are walls with nothing between.
    fn add_ground(&mut self) -> Checked {
        let is_painted = self.cells[0].len() > self.cells[1].len();
        let mut cells = self.cells.concat();
        cells.sort_by_key(|cell| (cell.y, cell.x));
        let blocks: Vec<[IVec2; 2]> =
            match cells.iter().copied().reduce(IVec2::min).zip(cells.iter().copied().reduce(IVec2::max)) {
                None => vec![[IVec2::ZERO, self.map.grid.size.as_ivec2() - 1]],
                Some(bounds) if !is_painted => vec![bounds.into()],
                Some(_) => cells
                    .chunk_by(|a, b| a.y == b.y && b.x <= a.x + 1)
                    .map(|run| [run[0], run[run.len() - 1]])
                    .collect(),
            };
        blocks.into_iter().try_for_each(|block| {
            let outline: Vec<Vec2> =
                self.map.grid.outline(block).iter().map(|point| point.as_vec2()).collect();
            self.plan.add_floor(&outline, Area::WALK).map_err(|fault| fault.to_string())
        })
    }
}

fn guess(name: &str) -> Option<Role> {
    // Words are parted by anything but letters, and at capitals.
    let starts = name.char_indices().zip([' '].into_iter().chain(name.chars()));
    let starts = starts.filter(|&((_, letter), before)| {
        !before.is_alphabetic() || letter.is_uppercase() && before.is_lowercase()
    });
    let words: Vec<String> =
        starts.map(|((at, _), _)| name[at..].chars().take(16).collect::<String>().to_lowercase()).collect();
    let has =
        |list: &str| list.split_whitespace().any(|start| words.iter().any(|word| word.starts_with(start)));
    if has(SOLID_WORDS) { Some(Role::Solid) } else { has(PASSABLE_WORDS).then_some(Role::Nothing) }
}
