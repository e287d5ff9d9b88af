//! Hiding the ground that no seed point reaches. It needs the whole level, so it changes no tile: the
//! index lists what to leave out.

mod player;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use waymesh_bake::{Geometry, LinkSearch, bake_tile};
use waymesh_core::sort::StableSort;
use waymesh_core::{Index, Layer, Link, LinkSettings, Scene, Tile, TileCoord, Vec3};
use waymesh_query::{Extents, NavMesh, Polygon, PolygonId};

use crate::{BuildError, map};
use player::PlayerFlood;

/// The most places between two stops of a moving surface at which the player gets on or off.
const PLACES_BETWEEN_STOPS: u8 = 32;

/// What a layer is baked from.
pub struct LayerGeometry {
    /// Which layer it is.
    pub layer: Layer,
    /// All that cannot go.
    pub lasting: Vec<Arc<Geometry>>,
    /// Obstacles and removable meshes. What lies behind them is kept, since they can go.
    pub passing: Vec<Arc<Geometry>>,
}

/// What [`cull`] found.
#[derive(Default)]
pub struct Culled {
    /// Each tile's polygons, in order.
    pub unreached: BTreeMap<(Layer, TileCoord), Vec<u32>>,
    /// Of the seeds that have no ground.
    pub warning: Option<String>,
}

/// Adds to what `index` hides the ground that the scene's seeds do not reach, and drops the links that
/// start there. If no seed has ground, all is kept. `baked` is what `index` showed, with every gate open.
///
/// # Errors
/// A tile cannot be baked.
pub fn cull(
    index: &mut Index,
    baked: &NavMesh,
    scene: &Scene,
    layers: &[LayerGeometry],
    in_parallel: bool,
) -> Result<Culled, BuildError> {
    let cleared = without_what_can_go(baked, &scene.link_settings(), layers, in_parallel)?;
    let (mut flood, mut other) = (ReachFlood::new(baked), cleared.as_ref().map(ReachFlood::new));
    let mut loose = scene.seeds().to_vec();
    loose.retain(|&seed| !(flood.start_at(seed) | other.as_mut().is_some_and(|it| it.start_at(seed))));
    let mut culled = Culled { warning: loose_seeds(&loose, scene.seeds().len(), index), ..Culled::default() };
    if loose.len() == scene.seeds().len() {
        return Ok(culled);
    }
    // One may have to stand on one crate to get behind another, and jump to get to either.
    let mut players = Players::new(scene, baked, layers)?;
    while other.as_mut().is_some_and(|other| other.follow(&mut flood) | flood.follow(other))
        || players.extend(&mut flood, scene.links())
    {}

    for polygon in baked.polygons().filter(|it| it.surface().is_none() && !flood.seen.contains(&it.id())) {
        let place = (polygon.layer(), polygon.tile());
        let number = number_in_whole_tile(polygon.index() as u32, index.hidden.get(&place));
        culled.unreached.entry(place).or_default().push(number);
    }
    for (&place, polygons) in &culled.unreached {
        let hidden = index.hidden.entry(place).or_default();
        hidden.extend(polygons);
        hidden.stable_sort();
    }
    index.generated_links.retain(|link| flood.includes_start_of(link) == Some(true));
    index.links.retain(|link| flood.includes_start_of(link) != Some(false));
    Ok(culled)
}

fn number_in_whole_tile(among_shown: u32, hidden: Option<&Vec<u32>>) -> u32 {
    hidden.into_iter().flatten().fold(among_shown, |number, &hidden| number + u32::from(hidden <= number))
}

fn loose_seeds(loose: &[Vec3], all: usize, index: &Index) -> Option<String> {
    let (first, count) = (index.axes().to_level(*loose.first()?), loose.len());
    let outcome = if count == all { ", so unreachable ground is kept" } else { "" };
    Some(format!(
        "seed points with no ground near them for {:?}: {count} of {all} (the first is at {first}){outcome}",
        index.agent_type_name
    ))
}

/// `None` if nothing can go.
fn without_what_can_go(
    baked: &NavMesh,
    settings: &LinkSettings,
    layers: &[LayerGeometry],
    in_parallel: bool,
) -> Result<Option<NavMesh>, BuildError> {
    let (agent, mut cleared) = (baked.agent_type(), None);
    for LayerGeometry { layer, lasting, passing } in layers.iter().filter(|it| !it.passing.is_empty()) {
        let navmesh: &mut NavMesh = cleared.get_or_insert_with(|| baked.clone());
        let touched = Vec::from_iter(BTreeSet::from_iter(passing.iter().flat_map(|part| part.tiles())));
        let tiles = map(&touched, in_parallel, |&it| bake_tile(it, lasting.iter().map(|it| &**it), agent));
        navmesh.add_tiles_on(*layer, tiles.into_iter().collect::<Result<Vec<_>, _>>()?);
        if settings.is_on() {
            let near: BTreeSet<_> = touched.into_iter().flat_map(|coord| coord.and_around(1)).collect();
            let near: Vec<Tile> =
                near.into_iter().filter_map(|it| Some(Tile::clone(navmesh.tile_on(*layer, it)?))).collect();
            let search = LinkSearch::new(agent, settings)?;
            _ = navmesh.add_links(search.links_among(&near, Some(*layer), &near, lasting, in_parallel));
        }
    }
    Ok(cleared)
}

/// A flood over one navmesh.
struct ReachFlood<'a> {
    navmesh: &'a NavMesh,
    seen: FxHashSet<PolygonId>,
    /// In the order reached.
    reached: Vec<Polygon<'a>>,
    /// How many of those the other flood has followed.
    followed: usize,
}

impl<'a> ReachFlood<'a> {
    fn new(navmesh: &'a NavMesh) -> Self {
        Self { navmesh, seen: FxHashSet::default(), reached: Vec::new(), followed: 0 }
    }

    /// Whether the seed has ground.
    fn start_at(&mut self, seed: Vec3) -> bool {
        self.navmesh.query().nearest(seed).map(|spot| self.spread_from(spot.polygon())).is_ok()
    }

    /// Spreads from wherever `other` has newly been. Whether that is anywhere.
    fn follow(&mut self, other: &mut ReachFlood) -> bool {
        let news = &other.reached[std::mem::replace(&mut other.followed, other.reached.len())..];
        let underfoot = Extents { across: 0.0, up: self.navmesh.agent_type().cell_height * 2.0 };
        let mut query = self.navmesh.query();
        for polygon in news {
            if let Ok(spot) =
                query.set_layer(Some(polygon.layer())).nearest_within(polygon.center(), underfoot)
            {
                self.spread_from(spot.polygon());
            }
        }
        !news.is_empty()
    }

    fn spread_from(&mut self, first: PolygonId) {
        let mut pending = Vec::from_iter(self.navmesh.polygon(first));
        while let Some(polygon) = pending.pop() {
            if self.seen.insert(polygon.id()) {
                self.reached.push(polygon);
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

/// The player's flood on each layer. There is none unless the scene says how its player moves.
struct Players {
    floods: BTreeMap<Layer, PlayerFlood>,
    /// How many of the polygons that the navmesh's flood has reached the player has stood on.
    visited: usize,
}

impl Players {
    fn new(scene: &Scene, baked: &NavMesh, layers: &[LayerGeometry]) -> Result<Self, BuildError> {
        let mut players = Self { floods: BTreeMap::new(), visited: 0 };
        for (movement, it) in layers.iter().filter_map(|it| scene.player_movement().zip(Some(it))) {
            players.floods.insert(it.layer, PlayerFlood::new(scene, it.layer, movement, baked.agent_type())?);
        }
        scene.seeds().iter().for_each(|&seed| _ = players.stand_at(seed, None));
        Ok(players)
    }

    /// Adds to `flood` the ground that the player gets to from it. Whether there is any.
    fn extend(&mut self, flood: &mut ReachFlood, links: &[Link]) -> bool {
        let navmesh = flood.navmesh;
        if self.floods.is_empty() || flood.reached.len() == navmesh.polygons().count() {
            return false;
        }
        for &polygon in &flood.reached[std::mem::replace(&mut self.visited, flood.reached.len())..] {
            points_on(polygon, navmesh).for_each(|point| _ = self.stand_at(point, Some(polygon.layer())));
        }
        while self.spread_and_take(links) {}
        for polygon in navmesh.polygons() {
            if !flood.seen.contains(&polygon.id())
                && points_on(polygon, navmesh).any(|point| self.reaches(point, Some(polygon.layer())))
            {
                flood.spread_from(polygon.id());
            }
        }
        flood.reached.len() > self.visited
    }

    /// The player takes links even where the agent has no ground at an end. Whether any led somewhere new.
    fn spread_and_take(&mut self, links: &[Link]) -> bool {
        self.floods.values_mut().for_each(PlayerFlood::spread);
        let mut is_new = false;
        for link in links {
            let (start, end) = ((link.start, link.start_layer), (link.end, link.end_layer));
            for (from, to) in [(start, end)].into_iter().chain(link.bidirectional.then_some((end, start))) {
                is_new |= self.reaches(from.0, from.1) && self.stand_at(to.0, to.1);
            }
        }
        is_new
    }

    fn stand_at(&mut self, point: Vec3, layer: Option<Layer>) -> bool {
        let floods = self.floods.iter_mut().filter(|it| layer.is_none_or(|only| only == *it.0));
        floods.fold(false, |is_new, (_, flood)| flood.stand_at(point) | is_new)
    }

    fn reaches(&self, point: Vec3, layer: Option<Layer>) -> bool {
        self.floods.iter().any(|(&own, flood)| layer.is_none_or(|only| only == own) && flood.reaches(point))
    }
}

/// The centre and corners of `polygon`. On a moving surface, also wherever that carries them.
fn points_on(polygon: Polygon, navmesh: &NavMesh) -> impl Iterator<Item = Vec3> {
    let mut points: Vec<_> = polygon.corners().chain([polygon.center()]).collect();
    if let Some(surface) = polygon.surface().and_then(|id| navmesh.surface(id)) {
        let own: Vec<_> = points.iter().map(|&it| surface.pose().inverse().transform_point(it)).collect();
        let poses: Vec<_> = [surface.pose()].into_iter().chain(surface.stops().iter().copied()).collect();
        for (leg, &point) in poses.windows(2).flat_map(|leg| own.iter().map(move |point| (leg, point))) {
            let (from, to) = (leg[0].transform_point(point), leg[1].transform_point(point));
            let shares = (1..=PLACES_BETWEEN_STOPS).map(|it| f32::from(it) / f32::from(PLACES_BETWEEN_STOPS));
            points.extend(shares.map(|share| from.lerp(to, share)));
        }
    }
    points.into_iter()
}
