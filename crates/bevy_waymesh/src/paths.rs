//! Paths from any system.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use waymesh::query::{self, QueryError};

use crate::Navigation;
use crate::convert::{inward, outward};

/// Asks the first agent type's navmesh. Systems that have one can run at the same time.
#[derive(SystemParam)]
pub struct NavQuery<'w> {
    navigation: Res<'w, Navigation>,
}

/// A way from one point towards another.
#[derive(Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct NavPath {
    /// The start, each turn, and the end.
    pub corners: Vec<Vec3>,
    /// From corner to corner.
    pub length: f32,
    /// If false, the goal cannot be reached, and the path ends as near it as can be.
    pub is_complete: bool,
}

impl NavPath {
    fn find(query: &mut query::Query, start: Vec3, goal: Vec3) -> Result<Self, QueryError> {
        let path = query.path(inward(start), inward(goal))?;
        let corners = path.corners().iter().copied().map(outward).collect();
        Ok(Self { corners, length: path.length(), is_complete: path.is_complete() })
    }
}

impl NavQuery<'_> {
    /// # Errors
    /// A point has no ground near, as none has until its tile is baked.
    pub fn path(&mut self, start: Vec3, goal: Vec3) -> Result<NavPath, QueryError> {
        self.with(|query| NavPath::find(query, start, goal))
    }

    /// The path of an agent that is larger than the baked one.
    ///
    /// # Errors
    /// As for [`path`](Self::path), or the bake does not serve this size.
    pub fn path_for(
        &mut self,
        radius: f32,
        height: f32,
        start: Vec3,
        goal: Vec3,
    ) -> Result<NavPath, QueryError> {
        self.with(|query| NavPath::find(query.set_size(radius, height)?, start, goal))
    }

    /// The nearest point on the ground.
    ///
    /// # Errors
    /// There is none near.
    pub fn nearest(&mut self, point: Vec3) -> Result<Vec3, QueryError> {
        self.with(|query| query.nearest(inward(point))).map(|spot| outward(spot.position()))
    }

    /// Lends Waymesh's own query, for every other question. Its points convert with `to_array`.
    pub fn with<T>(&mut self, ask: impl FnOnce(&mut query::Query) -> T) -> T {
        ask(&mut self.navigation.navmesh().query())
    }
}
