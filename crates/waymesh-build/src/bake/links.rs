//! A bake's links, made and checked from the few tiles that each needs.

use std::time::Duration;

use rustc_hash::FxHashSet;
use waymesh_bake::{Baker, LinkSearch};
use waymesh_core::glam::Vec3Swizzles;
use waymesh_core::{BakedSurface, Index, Layer, Link, LinkSettings, TileEntry};
use waymesh_query::{LooseEnd, NavMesh};
use waymesh_store::Files;

use super::{TILES_IN_FLIGHT, timed};
use crate::BuildError;

/// The drops and jumps on one layer, a band of columns at a time. Kept tiles are needed as well as new
/// ones, so all are read back.
pub(super) fn generate(
    files: &Files,
    index: &Index,
    (layer, baker): (Layer, &Baker),
    settings: &LinkSettings,
    time: &mut Duration,
) -> Result<Vec<Link>, BuildError> {
    let search = LinkSearch::new(&index.agent_type, settings)?;
    let (entries, rings) = (index.tiles_of(BakedSurface::Layer(layer)), search.reach_in_tiles());
    let mut links = Vec::new();
    for band in entries.chunks(TILES_IN_FLIGHT) {
        let (first, last) = (band[0].coord, band[band.len() - 1].coord);
        let columns = first.x.saturating_sub(rings)..=last.x.saturating_add(rings);
        let near =
            files.shown_tiles(index, entries.iter().filter(|entry| columns.contains(&entry.coord.x)))?;
        let own =
            near.partition_point(|it| it.coord() < first)..near.partition_point(|it| it.coord() <= last);
        links.extend(timed(time, || {
            search.links_among(&near[own], Some(layer), &near, baker.geometry(), true)
        }));
    }
    Ok(links)
}

/// A warning for each end of the scene's own links that finds no ground.
pub(super) fn loose_ends(
    files: &Files,
    index: &Index,
    time: &mut Duration,
) -> Result<Vec<String>, BuildError> {
    let mut navmesh = NavMesh::empty(index);
    navmesh.add_stored_tiles(files, index, near_an_end(index))?;
    index.placements.iter().try_for_each(|placement| navmesh.place(placement.clone()).map(drop))?;
    timed(time, || navmesh.add_links(index.links.iter().copied()))?;
    let describe = |end: LooseEnd| {
        let link = navmesh.link(end.link)?;
        let [from, to] = [link.start, link.end].map(|point| index.axes().to_level(point));
        let which = if end.is_start { "start" } else { "end" };
        Some(format!("the link from {from} to {to} finds no ground at its {which}; move it onto the navmesh"))
    };
    Ok(navmesh.loose_ends().filter_map(describe).collect())
}

/// Tells the tiles on which a link's end may find ground: all, if any end can look past the next tile.
fn near_an_end(index: &Index) -> impl Fn(&TileEntry) -> bool {
    let (side, snap) =
        (index.grid.tile_extent().x as f32, 4.0 * index.agent_type.radius.max(index.agent_type.cell_size));
    let looks_far = index.links.iter().any(|link| link.width / 2.0 + snap > side);
    let ends = index.links.iter().flat_map(|link| [link.start, link.end]);
    let near: FxHashSet<_> =
        ends.flat_map(|end| index.grid.tile_at(end.xz().as_dvec2()).and_around(1)).collect();
    move |entry| looks_far || near.contains(&entry.coord)
}
