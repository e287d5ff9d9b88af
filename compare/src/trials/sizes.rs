//! Paths of larger agents on our one bake, beside Detour on a bake for each size.

use std::time::Instant;

use anyhow::Result;
use waymesh::query::{NavMesh, Quality};

use super::island::MainIsland;
use super::paths::{Answers, TRIPS};
use crate::MEMORY;
use crate::level::Level;
use crate::peers::detour::{Detour, tile_set};
use crate::peers::recast;
use crate::table::Table;

pub fn table() -> Table {
    let headings = &[
        "Mean, µs",
        "Complete, %",
        "Too long on average, %",
        "Too long at worst, %",
        "First path, ms",
        "Memory for 40 radii, %",
    ];
    Table::new("Larger agents: Waymesh / Detour", headings)
}

pub fn run(level: &Level, rounds: usize, table: &mut Table) -> Result<()> {
    let before = MEMORY.current_usage();
    let navmesh = waymesh::bake_scene(&level.scene()?)?;
    let baked = MEMORY.current_usage().saturating_sub(before);
    let more = 100.0 * memory_for_forty_radii(&navmesh)? as f64 / baked as f64;
    for times in [2.0, 3.0] {
        let mut larger = level.clone();
        larger.agent.radius *= times;
        let (own, shared) = (waymesh::bake_scene(&larger.scene()?)?, waymesh::bake_scene(&level.scene()?)?);
        let theirs = tile_set(&recast::bake(&larger, larger.agent.partition), &larger.agent);
        let (mut detour, mut query) = (Detour::new(&theirs, &larger.agent)?, shared.query());
        let trips: Vec<_> = MainIsland::of(&own)?.trips().take(TRIPS).collect();
        let started = Instant::now();
        query.set_radius(larger.agent.radius)?.path(trips[0][0], trips[0][1])?;
        let (first, mut all) = (started.elapsed(), <[Answers; 3]>::default());
        for _ in 0..rounds {
            all[0].gather_ours(&trips, &mut query, Quality::Shortest);
            all[1].gather(&trips, |[start, goal]| detour.path(start, goal).map(super::island::length_of));
        }
        all[2].gather_ours(&trips, &mut own.query(), Quality::Shortest);
        let each = |figure: &dyn Fn(&Answers) -> f64| [figure(&all[0]), figure(&all[1])];
        let cells: [&[f64]; _] = [
            &each(&Answers::micros),
            &each(&Answers::percent_complete),
            &each(&|it| it.excess(&all[2..])[0]),
            &each(&|it| it.excess(&all[2..])[1]),
            &[1e3 * first.as_secs_f64()],
            &[more],
        ];
        table.add(&format!("{} ×{times}", level.name), all[1].micros() / all[0].micros(), &cells);
    }
    Ok(())
}

/// The bytes that paths for radii up to six times the baked one leave in use.
fn memory_for_forty_radii(navmesh: &NavMesh) -> Result<usize> {
    let trips: Vec<_> = MainIsland::of(navmesh)?.trips().take(TRIPS).collect();
    let (before, mut query) = (MEMORY.current_usage(), navmesh.query());
    for (number, [start, goal]) in (0..).zip(trips) {
        query.set_radius(navmesh.agent_type().radius * (1.125 + (number % 40) as f32 / 8.0))?;
        // An end may have no room near it.
        _ = query.path(start, goal);
    }
    Ok(MEMORY.current_usage().saturating_sub(before))
}
