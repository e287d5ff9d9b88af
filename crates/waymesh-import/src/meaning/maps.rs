//! From a map and its instances to a level.

use std::collections::BTreeMap;
use std::path::Path;

use waymesh_core::{LinkSettings, Scene, UpAxis};

use super::brushes::BrushGeometry;
use super::builder::SceneBuilder;
use super::movers::{Mover, move_trains_to_their_starts};
use super::player::{self, Player};
use super::rules::{Role, Rule};
use super::targets::Targets;
use super::terrain::Terrain;
use super::things::{PlacedEntity, RuleTable};
use super::travel::Travel;
use super::warnings::Warnings;
use super::{keys, ladders};
use crate::check::finding::{counted, printable};
use crate::check::{Kind, planes};
use crate::columns::PlanIndex;
use crate::error::quoted;
use crate::map::MapSet;
use crate::model::is_ours;
use crate::{ImportError, Level, Problem};

const MAX_DROP: f32 = 256.0;

pub(crate) fn level_of_maps(maps: &MapSet, rules: &[Rule], blank: Scene) -> Result<Level, ImportError> {
    let (file, map) = (&maps.files[0].path, &maps.files[0].map);
    let (game, mut warnings) = (map.game, Warnings::default());
    let table = RuleTable { game, built_in: Rule::for_brushes(game), own: rules };
    let mut things = PlacedEntity::all(maps, &table)?;
    let targets = Targets::new(&things);
    move_trains_to_their_starts(&mut things, &targets, game);
    warn_of_files(maps, &mut warnings);
    things.iter().for_each(|thing| warn_of_entity(thing, &mut warnings));
    let mut geometry = BrushGeometry::new(SceneBuilder::new(blank, UpAxis::Z), &table);
    let mut terrain = Terrain { columns: PlanIndex::new([]), player: Player::of(game) };

    // Doors are judged by what stands still, and links end on either.
    things.iter().try_for_each(|thing| add_still(thing, &mut geometry).map_err(|it| thing.error(it)))?;
    terrain.columns = PlanIndex::new(geometry.obstructions.clone());
    things
        .iter()
        .try_for_each(|thing| add_mover(thing, &terrain, &mut geometry).map_err(|it| thing.error(it)))?;
    terrain.columns = PlanIndex::new(geometry.obstructions);
    let travel = Travel::new(&things, &targets, &terrain, map);
    travel.add_all(&ladders::stacked(geometry.ladders), &mut geometry.builder, &mut warnings)?;

    let mut scene = geometry.builder.finish().map_err(crate::level::in_file(file))?;
    if scene.triangle_count() == 0 && maps.files.iter().all(|it| it.map.brushes().next().is_none()) {
        return Err(ImportError::NoFaces { file: file.into() });
    }
    let mut drops = LinkSettings::default();
    drops.max_drop = MAX_DROP;
    scene.set_link_settings(drops).map_err(crate::level::in_file(file))?;
    let is_fortress = things.iter().any(|thing| thing.is("info_player_teamspawn"));
    let movement = player::movement(map, is_fortress, scene.areas());
    scene.set_player_movement(movement).map_err(crate::level::in_file(file))?;
    let mut warnings = warnings.finish(file);
    warnings.extend(skipped_models(file, &geometry.skipped_models));
    let models = BTreeMap::from_iter(geometry.models).into_keys();
    let files = maps.files.iter().map(|it| it.path.clone()).chain(models).collect();
    Ok(Level { scene, warnings, files, player: Some(terrain.player), ..Level::default() })
}

fn add_still(thing: &PlacedEntity, geometry: &mut BrushGeometry) -> Result<(), String> {
    match thing.meaning.role() {
        Role::Solid => geometry.bodies(thing)?.iter().try_for_each(|body| geometry.add_body(thing, body)),
        Role::Gate if is_door(thing) => Ok(()),
        Role::Volume | Role::Obstacle | Role::Gate => geometry.add_hulls(thing),
        Role::Model => geometry.add_model(thing),
        _ => Ok(()),
    }
}

/// A gate of ours is only a marker.
fn is_door(gate: &PlacedEntity) -> bool {
    !gate.entity.brushes.is_empty() && !is_ours(gate.entity.class())
}

fn add_mover(thing: &PlacedEntity, terrain: &Terrain, geometry: &mut BrushGeometry) -> Result<(), String> {
    match thing.meaning.role() {
        Role::Gate if !is_door(thing) => Ok(()),
        Role::Door | Role::Lift | Role::Gate => {
            Mover::new(thing, terrain, geometry.bodies(thing)?).map_or(Ok(()), |mover| mover.add_to(geometry))
        }
        _ => Ok(()),
    }
}

fn warn_of_entity(thing: &PlacedEntity, warnings: &mut Warnings) {
    let (entity, at_thing) = (&thing.entity, |message: String| thing.problem(&message).in_file(thing.file));
    if thing.is_unknown {
        let fate = if thing.meaning.role() == Role::Solid { "solid" } else { "a trigger, and left out" };
        let message = format!("this class is not known, so it is taken as {fate}; a rule can say what it is");
        warnings.add(&format!("class {}", entity.class()), || at_thing(message));
    }
    let may_be_read = match thing.meaning.role {
        Some(role) => role != Role::Nothing,
        None => !entity.brushes.is_empty() || entity.get("targetname").is_some() || thing.is("func_instance"),
    };
    if let Some(key) = keys::odd_key(entity).filter(|_| may_be_read) {
        let value = quoted(entity.get(key).unwrap_or_default());
        let message = format!(
            "the key {key:?} is {value}; as in the game, a number that is missing or unreadable is 0"
        );
        warnings.add(&format!("key {key}"), || at_thing(message));
    }
}

fn warn_of_files(maps: &MapSet, warnings: &mut Warnings) {
    for &(file, line) in &maps.unset {
        let message = "func_instance: its file is a $ parameter that is not set, so it is left out";
        warnings.add(message, || Problem::new(line, message).in_file(&maps.files[file].path));
    }
    for file in &maps.files {
        for (entity, brush) in file.map.brushes() {
            let built = brush.solid();
            // A plane that adds no face changes nothing in the game, so only `check` speaks of it.
            let faults = planes::faults(brush, &built);
            let Some(worst) = faults.into_iter().rfind(|it| it.kind != Kind::UnusedPlane) else { continue };
            let fate = if built.is_ok() { "baked as its planes have it" } else { "left out" };
            warnings.add(&format!("{} {fate}", worst.kind), || {
                let finding = worst.of(&file.path, &brush.name(entity));
                format!("{finding}; it is {fate}. `waymesh check` lists every such brush")
            });
        }
    }
}

fn skipped_models(file: &Path, uses: &BTreeMap<String, usize>) -> Option<String> {
    const MOST_NAMES: usize = 8;
    let names: Vec<String> = uses.keys().take(MOST_NAMES).map(|name| printable(name)).collect();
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
