//! The size of the agent that a query answers for.

use super::Query;
use crate::clearance::{AgentSize, SizeClass};
use crate::{NavMesh, QueryError};

/// Sizes that differ by no more than this share are taken to be the same, since tools round them.
const ROUNDING: f32 = 1e-5;

impl NavMesh {
    /// The greatest radius that a query can [name](Query::set_radius): at least 33 times the baked one.
    pub fn max_radius(&self) -> f32 {
        self.agent_type().radius + SizeClass::greatest_margin(self)
    }

    /// The greatest height that a query can [name](Query::set_height). It is the baked one, unless the bake had a
    /// `max_height`.
    pub fn max_height(&self) -> f32 {
        self.agent_type().max_height.max(self.agent_type().height)
    }

    fn margin_for(&self, radius: f32) -> Result<f32, QueryError> {
        let (baked, most) = (self.agent_type().radius, self.max_radius());
        if !is_within(radius, [baked, most]) {
            return Err(QueryError::Radius { radius, baked, most });
        }
        // The navmesh's own walls are no truer than this.
        Ok(if f64::from(radius - baked) > 8.0 * self.seam_tolerance() { radius - baked } else { 0.0 })
    }

    fn headroom_for(&self, height: f32) -> Result<f32, QueryError> {
        let (baked, most) = (self.agent_type().height, self.max_height());
        if !is_within(height, [baked, most]) {
            return Err(QueryError::Height { height, baked, most });
        }
        Ok(if is_within(height, [baked; 2]) { 0.0 } else { height })
    }
}

impl Query<'_> {
    /// Makes later questions answer for an agent of this radius, as a bake for it would. It keeps that far from walls,
    /// drops and ground that the filter does not admit. Extents that have not been set grow to suit it.
    ///
    /// # Errors
    /// The radius is below the baked one, or above [`NavMesh::max_radius`].
    pub fn set_radius(&mut self, radius: f32) -> Result<&mut Self, QueryError> {
        let margin = self.view.mesh.margin_for(radius)?;
        Ok(self.resize(AgentSize { margin, ..self.view.size }))
    }

    /// Keeps later questions off ground that has less headroom than this.
    ///
    /// # Errors
    /// The height is below the baked one, or above [`NavMesh::max_height`].
    pub fn set_height(&mut self, height: f32) -> Result<&mut Self, QueryError> {
        let height = self.view.mesh.headroom_for(height)?;
        Ok(self.resize(AgentSize { height, ..self.view.size }))
    }

    /// Sets the [radius](Self::set_radius) and the [height](Self::set_height). `None` is the baked one.
    ///
    /// # Errors
    /// The navmesh cannot serve one of them. Both are then left as they were.
    pub fn set_size(
        &mut self,
        radius: impl Into<Option<f32>>,
        height: impl Into<Option<f32>>,
    ) -> Result<&mut Self, QueryError> {
        let mesh = self.view.mesh;
        let margin = radius.into().map_or(Ok(0.0), |radius| mesh.margin_for(radius))?;
        let height = height.into().map_or(Ok(0.0), |height| mesh.headroom_for(height))?;
        Ok(self.resize(AgentSize { margin, height }))
    }

    /// The radius of the agent that it answers for.
    pub fn radius(&self) -> f32 {
        self.view.mesh.agent_type().radius + self.view.size.margin
    }

    /// The height of the agent that it answers for.
    pub fn height(&self) -> f32 {
        self.view.mesh.agent_type().height.max(self.view.size.height)
    }

    fn resize(&mut self, size: AgentSize) -> &mut Self {
        if self.extents == self.view.mesh.extents_for(self.view.size) {
            self.extents = self.view.mesh.extents_for(size);
        }
        self.view = self.view.with_size(size);
        self
    }
}

fn is_within(size: f32, [least, most]: [f32; 2]) -> bool {
    (least * (1.0 - ROUNDING)..=most * (1.0 + ROUNDING)).contains(&size)
}
