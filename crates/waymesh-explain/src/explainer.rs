//! The way in.

use waymesh_bake::BakeError;
use waymesh_core::{AgentType, Scene, Vec3};
use waymesh_query::{Filter, NavMesh, QueryError};

use crate::access::Access;
use crate::inquiry::explain;
use crate::level::LevelUnderStudy;
use crate::size::{Size, SizeInquiry};
use crate::wording::Wording;
use crate::{Explanation, Reason};

/// Why there is no explanation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ExplainError {
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error(transparent)]
    Query(#[from] QueryError),
}

/// A level that is ready for questions. Keep it for as long as the level stays the same.
pub struct Explainer {
    level: LevelUnderStudy,
    filter: Filter,
    size: Option<Size>,
}

impl Explainer {
    /// Bakes `scene` in memory for `agent`, on the current rayon pool.
    ///
    /// # Errors
    /// A setting is out of range, or the level is too large for the settings.
    pub fn new(scene: &Scene, agent: &AgentType) -> Result<Self, ExplainError> {
        Ok(Self::of_level(LevelUnderStudy::bake(scene, agent)?))
    }

    /// Takes a running game's `navmesh`, with its gates, links and loaded tiles as they now are. `scene`
    /// is what it was baked from; put in it the obstacles that have been added since.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn of_navmesh(scene: &Scene, navmesh: &NavMesh) -> Result<Self, ExplainError> {
        Ok(Self::of_level(LevelUnderStudy::of_navmesh(scene, navmesh)?))
    }

    fn of_level(level: LevelUnderStudy) -> Self {
        Self { filter: level.navmesh.filter().clone(), level, size: None }
    }

    /// Sets which ground and links the agent may use.
    pub fn set_filter(&mut self, filter: Filter) {
        self.filter = filter;
    }

    /// Makes it answer for a larger agent on the same navmesh, as [`Query::set_size`](waymesh_query::Query::set_size) does.
    /// What stops even the baked agent is given first, and alone. What stops only this one is measured on the navmesh,
    /// so the scene may be empty.
    ///
    /// # Errors
    /// The navmesh cannot serve that size.
    pub fn set_size(
        &mut self,
        radius: impl Into<Option<f32>>,
        height: impl Into<Option<f32>>,
    ) -> Result<(), ExplainError> {
        let mut query = self.level.navmesh.query();
        query.set_size(radius, height)?;
        self.size = Some(Size { radius: query.radius(), height: query.height() });
        Ok(())
    }

    /// What parts `start` from `goal`. Both snap to the ground as a path's ends do.
    ///
    /// # Errors
    /// A point is not finite.
    pub fn explain(
        &self,
        start: impl Into<Vec3>,
        goal: impl Into<Vec3>,
    ) -> Result<Explanation, ExplainError> {
        let (level, points) = (&self.level, [start.into(), goal.into()]);
        let explanation = explain(level, &self.filter, points, &mut level.rebake_budget())?;
        if explanation.barriers.iter().all(|it| it.reason == Reason::TileNotLoaded)
            && level.hides(points[0])?
        {
            return Ok(Explanation::new(vec![Wording { level, ends: points }.of_unseeded()], Vec::new()));
        }
        let Some(size) = self.size.filter(|_| explanation.is_connected()) else { return Ok(explanation) };
        let access = &Access::new(&level.navmesh, &self.filter);
        Ok(Explanation::new(SizeInquiry { level, access, size }.barriers(points)?, Vec::new()))
    }
}

impl std::fmt::Debug for Explainer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Explainer").field("navmesh", &self.level.navmesh).finish_non_exhaustive()
    }
}
