//! Hiding the ground that no seed point reaches. It needs the whole level, so it changes no tile: the
//! index lists what to leave out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use waymesh_bake::{Baker, Geometry};
use waymesh_core::{Index, Layer, Link, LinkSettings, Tile, TileCoord, Vec3};
use waymesh_query::{Extents, NavMesh, Polygon, PolygonId};

use crate::WorldError;

/// What a layer is baked from.
pub(crate) struct Makings {
    pub layer: Layer,
    pub lasting: Vec<Arc<Geometry>>,
    /// Obstacles and removable meshes. What lies behind them is kept, since they can go.
    pub passing: Vec<Arc<Geometry>>,
}

/// Lists in `index`, whose tiles are in `folder`, the ground that `seeds` do not reach, and drops the
/// links that start there. Gives the seeds that have no ground; if none has any, all is kept.
pub(crate) fn cull(
    index: &mut Index,
    folder: &Path,
    seeds: &[Vec3],
    settings: &LinkSettings,
    layers: &[Makings],
) -> Result<Vec<Vec3>, WorldError> {
    index.hidden.clear();
    let baked = navmesh_of(index, folder)?;
    let cleared = without_what_can_go(&baked, settings, layers)?;
    let (mut reach, mut other) = (Reach::new(&baked), cleared.as_ref().map(Reach::new));
    let mut loose = seeds.to_vec();
    loose.retain(|&seed| !(reach.sow(seed) | other.as_mut().is_some_and(|it| it.sow(seed))));
    if loose.len() == seeds.len() {
        return Ok(loose);
    }
    // One may have to stand on one crate to get behind another.
    while other.as_mut().is_some_and(|other| other.follow(&mut reach) | reach.follow(other)) {}

    let mut hidden = BTreeMap::<_, Vec<u32>>::new();
    for polygon in baked.polygons().filter(|it| it.surface().is_none() && !reach.seen.contains(&it.id())) {
        hidden.entry((polygon.layer(), polygon.tile())).or_default().push(polygon.index() as u32);
    }
    index.hidden = hidden;
    index.generated_links.retain(|link| reach.includes_start_of(link) == Some(true));
    index.links.retain(|link| reach.includes_start_of(link) != Some(false));
    Ok(loose)
}

/// One warning for all the seeds that have no ground, if there are any.
pub(crate) fn loose_seeds(loose: &[Vec3], all: usize, index: &Index) -> Option<String> {
    let (Vec3 { x, y, z }, count) = (index.up.to_level(*loose.first()?), loose.len());
    let outcome = if count == all { ", so unreachable ground is kept" } else { "" };
    Some(format!(
        "seed points with no ground near them for {:?}: {count} of {all} (the first is at {x}, {y}, {z}){outcome}",
        index.agent_type_name
    ))
}

/// With every gate open, and without the search tables, which a flood has no use for.
fn navmesh_of(index: &Index, folder: &Path) -> Result<NavMesh, WorldError> {
    let mut open = index.clone();
    open.gates.clear();
    Ok(NavMesh::load_unsurveyed(folder, &open)?)
}

/// `None` if nothing can go.
fn without_what_can_go(
    baked: &NavMesh,
    settings: &LinkSettings,
    layers: &[Makings],
) -> Result<Option<NavMesh>, WorldError> {
    let mut cleared = None;
    for Makings { layer, lasting, passing } in layers.iter().filter(|it| !it.passing.is_empty()) {
        let navmesh: &mut NavMesh = cleared.get_or_insert_with(|| baked.clone());
        let touched: BTreeSet<TileCoord> = passing.iter().flat_map(|part| part.tiles()).collect();
        let baker = Baker::from_geometry(lasting.clone(), baked.agent_type())?;
        navmesh.add_tiles_on(*layer, baker.bake_tiles(&Vec::from_iter(touched.iter().copied()))?);
        let near: BTreeSet<_> = touched.into_iter().flat_map(|coord| coord.and_around(1)).collect();
        let near: Vec<Tile> =
            near.into_iter().filter_map(|coord| Some(Tile::clone(navmesh.tile_on(*layer, coord)?))).collect();
        let mut links = baker.find_links(&near, settings)?;
        links.iter_mut().for_each(|link| (link.start_layer, link.end_layer) = (Some(*layer), Some(*layer)));
        _ = navmesh.add_links(links);
    }
    Ok(cleared)
}

/// A flood over one navmesh.
struct Reach<'a> {
    navmesh: &'a NavMesh,
    seen: FxHashSet<PolygonId>,
    /// Reached since the other flood last followed this one.
    news: Vec<Polygon<'a>>,
}

impl<'a> Reach<'a> {
    fn new(navmesh: &'a NavMesh) -> Self {
        Self { navmesh, seen: FxHashSet::default(), news: Vec::new() }
    }

    /// Whether the seed has ground.
    fn sow(&mut self, seed: Vec3) -> bool {
        self.navmesh.query().nearest(seed).map(|spot| self.spread_from(spot.polygon())).is_ok()
    }

    /// Spreads from wherever `other` has newly been. Whether that is anywhere.
    fn follow(&mut self, other: &mut Reach) -> bool {
        let (mut query, had_news) = (self.navmesh.query(), !other.news.is_empty());
        let underfoot = Extents { across: 0.0, up: self.navmesh.agent_type().cell_height * 2.0 };
        for polygon in other.news.drain(..) {
            if let Ok(spot) =
                query.set_layer(Some(polygon.layer())).nearest_within(polygon.center(), underfoot)
            {
                self.spread_from(spot.polygon());
            }
        }
        had_news
    }

    fn spread_from(&mut self, first: PolygonId) {
        let mut pending = Vec::from_iter(self.navmesh.polygon(first));
        while let Some(polygon) = pending.pop() {
            if self.seen.insert(polygon.id()) {
                self.news.push(polygon);
                pending.extend(polygon.neighbours().map(|it| it.polygon));
                pending.extend(polygon.exits().filter(|it| it.is_open).map(|it| it.polygon));
            }
        }
    }

    /// `None` if it has no ground there.
    fn includes_start_of(&self, link: &Link) -> Option<bool> {
        let spot = self.navmesh.query().set_layer(link.start_layer).nearest(link.start);
        spot.ok().map(|spot| self.seen.contains(&spot.polygon()))
    }
}
