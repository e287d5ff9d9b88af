//! The obstacles that the user has dropped.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use waymesh::world::Id;
use waymesh::{Obstacle, Shape, Vec3};

use super::board::Part;
use super::figures;
use super::subject::Subject;

const MAX_OBSTACLES: usize = 1000;

/// One obstacle, as the page knows it.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Placing {
    number: u32,
    /// On the ground.
    at: [f32; 3],
    is_round: bool,
    width: f32,
}

impl Placing {
    /// It stands a little into the ground, so that nothing passes under it on a slope.
    fn solid(self, subject: &Subject) -> Obstacle {
        let height = 1.2 * subject.navmesh().agent_type().height;
        let shape = match self.is_round {
            true => Shape::Cylinder { radius: self.width / 2.0, height },
            false => Shape::cuboid([self.width, height, self.width]),
        };
        Obstacle::new(shape, Vec3::from(self.at) + Vec3::Y * height / 3.0)
    }
}

/// By number, each with its id in the subject's world.
#[derive(Default)]
pub struct Obstacles(BTreeMap<u32, (Placing, Id<Obstacle>)>);

impl Obstacles {
    /// Drops an obstacle, or moves the one that has its number.
    pub fn place(&mut self, placing: Placing, subject: &mut Subject) -> Result<()> {
        let solid = placing.solid(subject);
        let id = match self.0.get(&placing.number) {
            Some(&(_, id)) => subject.world.edit(id, |old| *old = solid).map(|()| id)?,
            None => {
                ensure!(self.0.len() < MAX_OBSTACLES, "the viewer holds {MAX_OBSTACLES} obstacles at most");
                subject.world.add(solid)?
            }
        };
        self.0.insert(placing.number, (placing, id));
        Ok(())
    }

    /// Removes one, or all.
    pub fn remove(&mut self, number: Option<u32>, subject: &mut Subject) -> Result<()> {
        let mut gone = self.0.extract_if(.., |&it, _| number.is_none_or(|number| number == it));
        Ok(gone.try_for_each(|(_, (_, id))| subject.world.remove(id).map(drop))?)
    }

    /// The same obstacles, in another subject.
    pub fn dropped_on(&self, subject: &mut Subject) -> Result<Self> {
        let mut copies = Self::default();
        self.0.values().try_for_each(|&(placing, _)| copies.place(placing, subject))?;
        Ok(copies)
    }

    pub fn solids(&self, subject: &Subject) -> impl Iterator<Item = Obstacle> {
        self.0.values().map(|(placing, _)| placing.solid(subject))
    }

    pub fn part(&self, subject: &Subject) -> Part {
        figures::obstacles(self.solids(subject).zip(self.0.values().map(|(placing, _)| json!(placing))))
    }
}
