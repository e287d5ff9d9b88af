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
}

impl Query<'_> {
    /// Makes later questions answer for an agent of this radius, as a bake for it would. It keeps that far from walls,
    /// drops and ground that the filter does not admit. Extents that have not been set grow to suit it.
    ///
    /// # Errors
    /// The radius is below the baked one, or above [`NavMesh::max_radius`].
    pub fn set_radius(&mut self, radius: f32) -> Result<&mut Self, QueryError> {
        let (mesh, baked) = (self.view.mesh, self.view.mesh.agent_type().radius);
        if !is_within(radius, [baked, mesh.max_radius()]) {
            return Err(QueryError::Radius { radius, baked, most: mesh.max_radius() });
        }
        // The navmesh's own walls are no truer than this.
        let margin =
            if f64::from(radius - baked) > 8.0 * mesh.seam_tolerance() { radius - baked } else { 0.0 };
        Ok(self.set_size(AgentSize { margin, ..self.view.size }))
    }

    /// Keeps later questions off ground that has less headroom than this.
    ///
    /// # Errors
    /// The height is below the baked one, or above [`NavMesh::max_height`].
    pub fn set_height(&mut self, height: f32) -> Result<&mut Self, QueryError> {
        let (mesh, baked) = (self.view.mesh, self.view.mesh.agent_type().height);
        if !is_within(height, [baked, mesh.max_height()]) {
            return Err(QueryError::Height { height, baked, most: mesh.max_height() });
        }
        let height = if is_within(height, [baked; 2]) { 0.0 } else { height };
        Ok(self.set_size(AgentSize { height, ..self.view.size }))
    }

    /// The radius of the agent that it answers for.
    pub fn radius(&self) -> f32 {
        self.view.mesh.agent_type().radius + self.view.size.margin
    }

    /// The height of the agent that it answers for.
    pub fn height(&self) -> f32 {
        self.view.mesh.agent_type().height.max(self.view.size.height)
    }

    fn set_size(&mut self, size: AgentSize) -> &mut Self {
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
