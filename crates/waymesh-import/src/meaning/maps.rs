//! From a map and its instances to a level.

use std::collections::BTreeMap;
use std::path::Path;

use waymesh_core::glam::DVec3;
use waymesh_core::{LinkSettings, Scene, UpAxis};

use super::Player;
use super::brushes::Geometry;
use super::builder::Builder;
use super::movers::Mover;
use super::rules::{Role, Rule};
use super::terrain::Terrain;
use super::things::{Table, Thing};
use super::travel::{LOOSE_LADDER, Travel};
use crate::check::finding::{counted, printable};
use crate::check::{Kind, planes};
use crate::columns::Columns;
use crate::map::MapSet;
use crate::model::is_ours;
use crate::{ImportError, Level, Problem};

/// Of each sort; the rest are counted.
const MOST_WARNINGS: usize = 8;
const MAX_DROP: f32 = 256.0;

pub(crate) fn level_of_maps(maps: &MapSet, rules: &[Rule], blank: Scene) -> Result<Level, ImportError> {
    let (file, game) = (&maps.files[0].path, maps.files[0].map.game);
    let table = Table { built_in: Rule::for_brushes(), own: rules };
    let things = Thing::all(&maps.placements(), &table)?;
    let mut geometry = Geometry::new(Builder::new(blank, UpAxis::Z), &table, game);
    let mut terrain = Terrain { columns: Columns::new([]), player: Player::of(game) };

    // Doors are judged by what stands still, and links end on either.
    things.iter().try_for_each(|thing| add_still(thing, &mut geometry).map_err(|it| thing.error(it)))?;
    terrain.columns = Columns::new(geometry.obstructions.clone());
    things
        .iter()
        .try_for_each(|thing| add_mover(thing, &terrain, &mut geometry).map_err(|it| thing.error(it)))?;
    terrain.columns = Columns::new(geometry.obstructions);
    let left_out =
        add_travel(&things, &Travel::new(&things, &terrain, game), &geometry.ladders, &mut geometry.builder)?;

    let mut scene = geometry.builder.finish().map_err(crate::level::in_file(file))?;
    if scene.triangle_count() == 0 && maps.files.iter().all(|it| it.map.brushes().next().is_none()) {
        return Err(ImportError::NoFaces { file: file.into() });
    }
    let mut drops = LinkSettings::default();
    drops.max_drop = MAX_DROP;
    scene.set_link_settings(drops).map_err(crate::level::in_file(file))?;
    let mut warnings = abridged(file, invalid_brushes(maps), "invalid brushes; `waymesh check` lists them");
    warnings.extend(abridged(file, left_out, "entities are left out"));
    warnings.extend(skipped_models(file, &geometry.skipped_models));
    let files = maps.files.iter().map(|it| it.path.clone()).chain(geometry.models.into_keys()).collect();
    Ok(Level { scene, warnings, files, player: Some(terrain.player), ..Level::default() })
}

fn add_still(thing: &Thing, geometry: &mut Geometry) -> Result<(), String> {
    match thing.meaning.role() {
        Role::Solid => geometry.bodies(thing)?.iter().try_for_each(|body| geometry.add_body(thing, body)),
        Role::Gate if is_door(thing) => Ok(()),
        Role::Volume | Role::Obstacle | Role::Gate => geometry.add_hulls(thing),
        Role::Model => geometry.add_model(thing),
        _ => Ok(()),
    }
}

/// A gate of ours is only a marker.
fn is_door(gate: &Thing) -> bool {
    !gate.entity.brushes.is_empty() && !is_ours(gate.entity.class())
}

fn add_mover(thing: &Thing, terrain: &Terrain, geometry: &mut Geometry) -> Result<(), String> {
    match thing.meaning.role() {
        Role::Gate if !is_door(thing) => Ok(()),
        Role::Door | Role::Lift | Role::Gate => {
            Mover::new(thing, terrain, geometry.bodies(thing)?).map_or(Ok(()), |mover| mover.add_to(geometry))
        }
        _ => Ok(()),
    }
}

/// Returns a warning for each thing that is left out.
fn add_travel(
    things: &[Thing],
    travel: &Travel,
    ladders: &[(usize, u32, [DVec3; 2])],
    builder: &mut Builder,
) -> Result<Vec<String>, ImportError> {
    let mut left_out = Vec::new();
    for thing in things {
        let warning = travel.add(thing, builder).map_err(|it| thing.error(it))?;
        left_out.extend(warning.map(|warning| thing.problem(&warning).in_file(thing.file)));
    }
    for &(number, line, bounds) in ladders {
        let thing = &things[number];
        if !travel.add_ladder(thing, bounds, builder).map_err(|it| thing.error(it))? {
            left_out
                .push(Problem::new(line, format!("{LOOSE_LADDER}, so it gives no link")).in_file(thing.file));
        }
    }
    Ok(left_out)
}

/// A plane that adds no face changes nothing in the game, so only `check` speaks of it.
fn invalid_brushes(maps: &MapSet) -> Vec<String> {
    let mut warnings = Vec::new();
    for file in &maps.files {
        for (entity, brush) in file.map.brushes() {
            let built = brush.solid();
            let worst =
                planes::faults(brush, &built).into_iter().rfind(|fault| fault.kind != Kind::UnusedPlane);
            let fate = if built.is_ok() { "baked as its planes have it" } else { "left out" };
            warnings
                .extend(worst.map(|it| format!("{}; it is {fate}", it.of(&file.path, &brush.name(entity)))));
        }
    }
    warnings
}

fn abridged(file: &Path, mut warnings: Vec<String>, rest: &str) -> Vec<String> {
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.drain(MOST_WARNINGS..).len();
        warnings.push(format!("{}: {more} more {rest}", file.display()));
    }
    warnings
}

fn skipped_models(file: &Path, uses: &BTreeMap<String, usize>) -> Option<String> {
    let names: Vec<String> = uses.keys().take(MOST_WARNINGS).map(|name| printable(name)).collect();
    (!uses.is_empty()).then(|| {
        format!(
            "{}: {} left out, so paths go through them ({}{}); a scene file's rules can map each to a box or a mesh",
            file.display(),
            counted(uses.values().sum(), "external model"),
            names.join(", "),
            if uses.len() > names.len() { ", …" } else { "" },
        )
    })
}
