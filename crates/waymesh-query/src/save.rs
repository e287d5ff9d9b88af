//! Spots, crossings and corridors in a form that serde can save.
//!
//! A handle depends on its navmesh's history of edits, so it is saved as its place in the navmesh's own lists.
//! It then means the same in any navmesh that has the same polygons and links.

use std::hash::Hash;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use waymesh_core::{Area, Layer};
use xxhash_rust::xxh3::Xxh3;

use crate::path::Refraction;
use crate::{Corridor, Crossing, CrossingKind, LinkId, NavMesh, PolygonId, Spot, SurfaceId};

/// The number of each handle of one kind. A stale handle comes back as one that is stale too.
#[derive(Debug)]
pub struct Numbering<T> {
    handles: Vec<T>,
    numbers: FxHashMap<T, u32>,
    stale: T,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn new(handles: impl Iterator<Item = T>, stale: T) -> Self {
        let handles: Vec<_> = handles.collect();
        Self { numbers: handles.iter().copied().zip(0..).collect(), handles, stale }
    }

    /// The number to save for `handle`.
    pub fn number(&self, handle: T) -> u32 {
        self.numbers.get(&handle).copied().unwrap_or(u32::MAX)
    }

    /// The handle that was saved as `number`.
    pub fn handle(&self, number: u32) -> T {
        self.handles.get(number as usize).copied().unwrap_or(self.stale)
    }
}

/// The numbers of a navmesh's handles.
#[derive(Debug)]
pub struct Handles {
    polygons: Numbering<PolygonId>,
    surfaces: Numbering<SurfaceId>,
    /// Those of its links.
    pub links: Numbering<LinkId>,
    /// A hash of its polygons. Save it too, for [`check`](Self::check).
    pub fingerprint: u64,
}

impl Handles {
    /// Numbers all that `navmesh` has.
    pub fn new(navmesh: &NavMesh) -> Self {
        let mut hash = Xxh3::new();
        for polygon in navmesh.polygons() {
            // Unlike a polygon's corners, these stay the same when its surface moves.
            let (tile, corners) = (polygon.tile(), polygon.corners().len() as i32);
            let parts = [tile.x, tile.z, corners, polygon.size().to_bits() as i32];
            hash.update(parts.map(i32::to_le_bytes).as_flattened());
        }
        Self {
            polygons: Numbering::new(navmesh.polygons().map(|polygon| polygon.id()), PolygonId::GONE),
            links: Numbering::new(navmesh.links().map(|link| link.0), LinkId::GONE),
            surfaces: Numbering::new(navmesh.surfaces().map(|surface| surface.id()), SurfaceId::GONE),
            fingerprint: hash.digest(),
        }
    }

    /// Whether a save with this fingerprint is of the same polygons. If not, all its polygons come back
    /// stale, so that spots are snapped again and corridors are repaired.
    pub fn check(&mut self, fingerprint: u64) -> bool {
        if fingerprint != self.fingerprint {
            self.polygons.handles.clear();
        }
        fingerprint == self.fingerprint
    }
}

/// A [`Spot`].
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedSpot {
    plan: [f64; 2],
    height: f32,
    polygon: u32,
    position: [f32; 3],
    layer: u8,
}

impl SavedSpot {
    /// The saved form of `spot`.
    pub fn new(Spot { plan, height, polygon, position, layer }: Spot, handles: &Handles) -> Self {
        let polygon = handles.polygons.number(polygon);
        Self { plan: plan.into(), height, polygon, position: position.into(), layer: layer.id() }
    }

    /// The spot, unless the save is damaged.
    pub fn restore(&self, handles: &Handles) -> Option<Spot> {
        let (plan, height, position) = (DVec2::from(self.plan), self.height, Vec3::from(self.position));
        let (polygon, layer) = (handles.polygons.handle(self.polygon), Layer::new(self.layer));
        let is_finite = plan.is_finite() && height.is_finite() && position.is_finite();
        is_finite.then_some(Spot { plan, height, polygon, position, layer })
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum SavedKind {
    Link { link: u32, user_id: u64, reversed: bool },
    Dock { surface: u32 },
    Board { surface: u32, stop: usize },
    Leave { surface: u32, stop: usize },
}

/// A [`Crossing`].
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedCrossing {
    kind: SavedKind,
    ends: [SavedSpot; 2],
    area: u8,
    cost: f32,
    setback: f32,
    /// Its corner, and how many polygons come after it.
    counts: [usize; 2],
}

impl SavedCrossing {
    /// The saved form of `crossing`.
    pub fn new(crossing: Crossing, handles: &Handles) -> Self {
        let number = |surface| handles.surfaces.number(surface);
        let kind = match crossing.kind {
            CrossingKind::Link { link, user_id, reversed } => {
                SavedKind::Link { link: handles.links.number(link), user_id, reversed }
            }
            CrossingKind::Board { surface, stop } => SavedKind::Board { surface: number(surface), stop },
            CrossingKind::Leave { surface, stop } => SavedKind::Leave { surface: number(surface), stop },
            CrossingKind::Dock { surface } => SavedKind::Dock { surface: number(surface) },
        };
        let ends = [crossing.start, crossing.end].map(|spot| SavedSpot::new(spot, handles));
        let counts = [crossing.corner, crossing.polygons_after];
        Self { kind, ends, area: crossing.area.id(), cost: crossing.cost, setback: crossing.setback, counts }
    }

    /// The crossing, unless the save is damaged.
    pub fn restore(&self, handles: &Handles) -> Option<Crossing> {
        let handle = |surface| handles.surfaces.handle(surface);
        let kind = match self.kind {
            SavedKind::Link { link, user_id, reversed } => {
                CrossingKind::Link { link: handles.links.handle(link), user_id, reversed }
            }
            SavedKind::Board { surface, stop } => CrossingKind::Board { surface: handle(surface), stop },
            SavedKind::Leave { surface, stop } => CrossingKind::Leave { surface: handle(surface), stop },
            SavedKind::Dock { surface } => CrossingKind::Dock { surface: handle(surface) },
        };
        let (start, end) = (self.ends[0].restore(handles)?, self.ends[1].restore(handles)?);
        let [corner, polygons_after] = self.counts;
        Some(Crossing {
            kind,
            start,
            end,
            area: Area::new(self.area)?,
            cost: self.cost,
            corner,
            polygons_after,
            setback: self.setback.is_finite().then_some(self.setback)?,
        })
    }
}

/// A [`Corridor`].
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedCorridor {
    polygons: Vec<u32>,
    crossings: Vec<SavedCrossing>,
    /// The corridor's position, end and goal.
    spots: [SavedSpot; 3],
    /// The place and the heading of each point where the cost changes, and how many polygons come after it.
    refractions: Vec<([[f64; 2]; 2], usize)>,
}

impl SavedCorridor {
    /// The saved form of `corridor`.
    pub fn new(corridor: &Corridor, handles: &Handles) -> Self {
        Self {
            polygons: corridor.polygons().map(|polygon| handles.polygons.number(polygon)).collect(),
            crossings: corridor.crossings().map(|crossing| SavedCrossing::new(crossing, handles)).collect(),
            spots: [corridor.position(), corridor.end, corridor.goal]
                .map(|spot| SavedSpot::new(spot, handles)),
            refractions: corridor
                .refractions
                .iter()
                .map(|it| ([it.at.into(), it.heading.into()], it.polygons_after))
                .collect(),
        }
    }

    /// The corridor, unless the save is damaged.
    pub fn restore(&self, handles: &Handles) -> Option<Corridor> {
        let [position, end, goal] = self.spots.each_ref().map(|spot| spot.restore(handles));
        let mut corridor = Corridor::new(position?);
        (corridor.end, corridor.goal) = (end?, goal?);
        corridor.polygons = self.polygons.iter().map(|&number| handles.polygons.handle(number)).collect();
        corridor.crossings = self.crossings.iter().map(|it| it.restore(handles)).collect::<Option<_>>()?;
        let refraction = |&([at, heading], polygons_after): &([[f64; 2]; 2], usize)| {
            let (at, heading) = (DVec2::from(at), DVec2::from(heading));
            (at.is_finite() && heading.is_finite()).then_some(Refraction { at, heading, polygons_after })
        };
        corridor.refractions = self.refractions.iter().map(refraction).collect::<Option<_>>()?;
        let is_sound = self.has_a_polygon_between(corridor.crossings().map(|it| it.polygons_after))
            && self.has_a_polygon_between(corridor.refractions.iter().map(|it| it.polygons_after));
        is_sound.then_some(corridor)
    }

    /// Whether there is one before, between and after places that have so many after them.
    fn has_a_polygon_between(&self, after: impl Iterator<Item = usize>) -> bool {
        [self.polygons.len()].into_iter().chain(after).chain([0]).is_sorted_by(|a, b| a > b)
    }
}
