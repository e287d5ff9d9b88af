//! The size of the agent that a command answers for on a baked folder.

use anyhow::{Result, anyhow};
use waymesh::query::{NavMesh, Query, QueryError};

use crate::numbers::positive;

#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
pub struct AgentSize {
    /// The agent's radius, from the baked one up [default: the baked one]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub radius: Option<f32>,
    /// The agent's height, up to the bake's --max-height [default: the baked one]
    #[arg(long, value_name = "H", value_parser = positive)]
    pub height: Option<f32>,
}

impl AgentSize {
    pub fn is_given(self) -> bool {
        self != Self::default()
    }

    pub fn query(self, navmesh: &NavMesh) -> Result<Query<'_>> {
        let mut query = navmesh.query();
        query.set_size(self.radius, self.height).map_err(in_flags)?;
        Ok(query)
    }

    /// The ground that the agent fits on.
    pub fn ground(self, navmesh: &NavMesh) -> Result<NavMesh> {
        Ok(if self.is_given() { self.query(navmesh)?.navmesh_that_fits()? } else { navmesh.clone() })
    }

    /// As they would be typed, each after a space.
    pub fn flags(self) -> String {
        let flags = [("radius", self.radius), ("height", self.height)];
        flags.into_iter().filter_map(|(name, size)| Some(format!(" --{name} {}", size?))).collect()
    }
}

fn in_flags(error: QueryError) -> anyhow::Error {
    match error {
        QueryError::Radius { radius, baked, .. } if radius < baked => {
            anyhow!("--radius {radius} is below the baked radius of {baked}; bake for the smallest agent")
        }
        QueryError::Height { height, baked, .. } if height < baked => {
            anyhow!("--height {height} is below the baked height of {baked}; bake for the shortest agent")
        }
        QueryError::Height { height, most, .. } => {
            anyhow!(
                "--height {height}: the bake has headroom only up to {most}; bake with --max-height {height}"
            )
        }
        other => other.into(),
    }
}
