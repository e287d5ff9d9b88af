//! Random points, spread evenly in plan view.

use glam::DVec2;
use waymesh_core::plan::clip;

use super::{Extents, Place, Query, Spot};
use crate::filter::FilteredMesh;
use crate::mesh::Key;
use crate::{NavMesh, QueryError};

/// Wang Yi's wyrand. A generator's crate may change its numbers with a user's lockfile, and machines must agree.
struct Rng(u64);

impl Rng {
    fn with_seed(seed: u64) -> Self {
        Self(seed)
    }

    /// From 0, and below 1.
    fn f64(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        ((product ^ product >> 64) as u64 >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// Picks a point from some triangles, each as likely as its area.
#[derive(Debug, Default)]
pub(crate) struct AreaSampler {
    /// Each triangle after twice the area of all up to and including it.
    triangles: Vec<(f64, Key, [DVec2; 3])>,
    /// Each admitted polygon after the area of all up to and including it, once they have been listed.
    admitted: Vec<(f64, Key)>,
    outline: Vec<DVec2>,
    spare: Vec<DVec2>,
}

impl Query<'_> {
    /// A point anywhere on admitted ground, if there is any. A seed always gives the same point on the
    /// same navmesh, so count up from one seed for more.
    pub fn random_point(&mut self, seed: u64) -> Option<Spot> {
        /// After this many misses, so little of the ground fits that the nearest point of it will do.
        const TRIES: usize = 256;
        let (mut rng, mut point) = (Rng::with_seed(seed), None);
        self.scratch.sampler.admitted.clear();
        for _ in 0..TRIES {
            let spot = self.any_admitted_point(&mut rng)?;
            if !self.view.is_wide()
                || self.scratch.planner.fit.finder.fits_well(self.view, spot.key(), spot.plan)
            {
                return Some(spot);
            }
            point = Some(spot.position);
        }
        self.nearest_within(point?, Extents { across: f32::INFINITY, up: f32::INFINITY }).ok()
    }

    fn any_admitted_point(&mut self, rng: &mut Rng) -> Option<Spot> {
        const QUICK_TRIES: usize = 16;
        let (view, sampler) = (self.view, &mut self.scratch.sampler);
        let mut tries = (0..QUICK_TRIES).map_while(|_| any_polygon(view.mesh, rng));
        let polygon = tries
            .find(|&polygon| view.admits(polygon))
            .or_else(|| sampler.any_admitted_polygon(view, rng))?;
        sampler.triangles.clear();
        sampler.add(view.mesh, polygon, [DVec2::NEG_INFINITY, DVec2::INFINITY]);
        sampler.draw(rng).map(|(polygon, point)| Spot::on(view.mesh, polygon, point))
    }

    /// A point within `radius` of `center` in plan view, on ground that can be reached without leaving
    /// that circle. A seed always gives the same point.
    ///
    /// # Errors
    /// The center has no ground within the query's extents or is not finite, or the radius is negative.
    pub fn random_point_near(
        &mut self,
        center: impl Into<Place>,
        radius: f32,
        seed: u64,
    ) -> Result<Spot, QueryError> {
        /// This many misses mean that next to none of the circle is ground that fits.
        const TRIES: usize = 4096;
        let (center, radius) = (self.fill_circle(center, radius)?, f64::from(radius));
        let (mut rng, mesh, buffers) = (Rng::with_seed(seed), self.view.mesh, &mut *self.scratch);
        buffers.sampler.triangles.clear();
        for polygon in &buffers.polygons {
            buffers.sampler.add(mesh, polygon.key, [center.plan - radius, center.plan + radius]);
        }
        let mut draws = (0..TRIES).map_while(|_| buffers.sampler.draw(&mut rng));
        let inside = draws.find(|&(polygon, at)| {
            at.distance(center.plan) <= radius
                && (!self.view.is_wide() || buffers.planner.is_on_a_flooded_piece(self.view, polygon, at))
        });
        Ok(inside.map_or(center, |(polygon, point)| Spot::on(mesh, polygon, point)))
    }
}

fn any_polygon(mesh: &NavMesh, rng: &mut Rng) -> Option<Key> {
    let sizes =
        mesh.joined_tiles().filter_map(|(slot, tile)| Some((slot, *tile.topology.running_size.last()?)));
    let slot = weighted(sizes, rng)?;
    let running = &mesh.tile(slot).topology.running_size;
    let drawn = rng.f64() * running.last()?;
    Some(Key { slot, index: running.partition_point(|&total| total < drawn) as u32 })
}

/// One of the items, each as likely as its weight.
fn weighted<T>(items: impl Iterator<Item = (T, f64)>, rng: &mut Rng) -> Option<T> {
    let mut total = 0.0;
    let displaces = |item: &(T, f64)| {
        total += item.1;
        rng.f64() * total < item.1
    };
    items.filter(displaces).last().map(|item| item.0)
}

impl AreaSampler {
    /// For a filter that admits few polygons.
    fn any_admitted_polygon(&mut self, view: FilteredMesh, rng: &mut Rng) -> Option<Key> {
        if self.admitted.is_empty() {
            let admitted = view.mesh.polygons().filter(|polygon| view.admits(polygon.id().key));
            self.admitted.extend(admitted.scan(0.0, |total, polygon| {
                *total += f64::from(polygon.size());
                Some((*total, polygon.id().key))
            }));
        }
        let drawn = rng.f64() * self.admitted.last()?.0;
        Some(self.admitted.get(self.admitted.partition_point(|entry| entry.0 < drawn))?.1)
    }

    /// Adds the part of `polygon` that is in a rectangle.
    fn add(&mut self, mesh: &NavMesh, polygon: Key, [low, high]: [DVec2; 2]) {
        self.outline.clear();
        self.outline.extend(mesh.tile(polygon.slot).topology.edges(polygon.index).map(|edge| edge.0));
        for axis in 0..2 {
            self.clip(|point| point[axis] - low[axis]);
            self.clip(|point| high[axis] - point[axis]);
        }
        for pair in self.outline.windows(2).skip(1) {
            let (first, before) = (self.outline[0], self.triangles.last().map_or(0.0, |last| last.0));
            let size = (pair[0] - first).perp_dot(pair[1] - first).max(0.0);
            self.triangles.push((before + size, polygon, [first, pair[0], pair[1]]));
        }
    }

    /// Cuts off the part of the outline where `depth` is negative.
    fn clip(&mut self, depth: impl Fn(DVec2) -> f64) {
        self.spare.clear();
        self.spare.extend(clip(&self.outline, depth));
        std::mem::swap(&mut self.outline, &mut self.spare);
    }

    fn draw(&self, rng: &mut Rng) -> Option<(Key, DVec2)> {
        let drawn = rng.f64() * self.triangles.last()?.0;
        let &(_, polygon, [a, b, c]) =
            self.triangles.get(self.triangles.partition_point(|entry| entry.0 < drawn))?;
        Some((polygon, a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt())))
    }
}
