//! The shapes in which agents march.

use glam::{Vec2, Vec3};

use crate::CrowdError;

/// How a formation's slots are laid out. Its front rank ends at the goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FormationShape {
    /// All abreast.
    Line,
    /// Two abreast.
    Column,
    /// As many abreast as there are ranks, or one more.
    Block,
    /// Each slot's distance to the right of the goal, and ahead of it. The first are used, one for each agent.
    Slots(Vec<Vec2>),
}

/// How a group marches, and how it stands at its goal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Formation {
    /// How its slots are laid out.
    pub shape: FormationShape,
    /// The room between two neighbours' bodies. `None` is the radius of the largest. [`FormationShape::Slots`] has
    /// no use for it.
    pub gap: Option<f32>,
    /// The way that it faces at its goal. With `None`, it halts as it came.
    pub facing: Option<Vec3>,
}

impl Formation {
    /// A formation with the usual gap, which halts as it came.
    pub fn new(shape: FormationShape) -> Self {
        Self { shape, gap: None, facing: None }
    }

    /// The slots for `count` agents, of which the largest has this radius.
    pub(super) fn slots(&self, count: usize, radius: f32) -> Result<Vec<Vec2>, CrowdError> {
        let gap = self.gap.unwrap_or(radius);
        CrowdError::check_amount("the formation's gap", gap)?;
        let abreast = match &self.shape {
            FormationShape::Line => count,
            FormationShape::Column => 2,
            FormationShape::Block => (count - 1).isqrt() + 1,
            FormationShape::Slots(slots) => {
                let used = slots
                    .get(..count)
                    .ok_or(CrowdError::TooFewSlots { slots: slots.len(), agents: count })?;
                let mut parts = used.iter().flat_map(Vec2::to_array);
                return parts
                    .try_for_each(|part| CrowdError::check_offset("a part of a slot", part))
                    .map(|()| used.into());
            }
        };
        let slot = |number: usize| {
            let (rank, file) = (number / abreast, number % abreast);
            let in_rank = abreast.min(count - rank * abreast);
            (2.0 * radius + gap) * Vec2::new(file as f32 - (in_rank - 1) as f32 / 2.0, -(rank as f32))
        };
        Ok((0..count).map(slot).collect())
    }
}
