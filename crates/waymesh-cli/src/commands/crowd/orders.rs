//! The orders that a pairs file and the flags amount to.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use waymesh::Vec3;
use waymesh::crowd::{AgentId, Crowd, CrowdError, Formation, FormationShape};

use crate::numbers::positive;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct OrderFlags {
    /// Have each group that has one goal march in this formation
    #[arg(long, value_enum)]
    formation: Option<ShapeFlag>,
    /// Have all the others follow the first agent, this far from it
    #[arg(long, value_name = "D", value_parser = positive)]
    follow: Option<f32>,
    /// Have all the others surround the first agent, this far from it
    #[arg(long, value_name = "D", value_parser = positive)]
    surround: Option<f32>,
    /// Have each flee this far from its goal
    #[arg(long, value_name = "D", value_parser = positive)]
    flee: Option<f32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShapeFlag {
    Line,
    Column,
    Block,
}

/// An agent, its goal in Y-up, and the name of its group.
pub type Assignment<'a> = (AgentId, Vec3, Option<&'a str>);

#[derive(PartialEq, Eq, Hash)]
enum GroupKey<'a> {
    Named(&'a str),
    Goal([u32; 3]),
}

impl OrderFlags {
    pub fn give(&self, crowd: &mut Crowd, all: &[Assignment]) -> Result<(), CrowdError> {
        if let Some(distance) = self.flee {
            return all
                .iter()
                .try_for_each(|&(agent, threat, _)| crowd.agent_mut(agent)?.flee(threat, distance));
        }
        let (Some(distance), [(target, goal, _), others @ ..]) = (self.follow.or(self.surround), all) else {
            return self.send_groups(crowd, all);
        };
        crowd.agent_mut(*target)?.set_destination(*goal)?;
        others.iter().try_for_each(|&(agent, ..)| match self.follow {
            Some(_) => crowd.agent_mut(agent)?.follow_at(*target, distance),
            None => crowd.agent_mut(agent)?.surround(*target, distance),
        })
    }

    fn send_groups(&self, crowd: &mut Crowd, all: &[Assignment]) -> Result<(), CrowdError> {
        let (mut groups, mut numbers) = (Vec::<Vec<_>>::new(), HashMap::<_, usize>::new());
        for &(agent, goal, name) in all {
            if name.is_none() && self.formation.is_none() {
                crowd.agent_mut(agent)?.set_destination(goal)?;
                continue;
            }
            match numbers.entry(
                name.map_or(GroupKey::Goal((goal + 0.0).to_array().map(f32::to_bits)), GroupKey::Named),
            ) {
                Entry::Occupied(known) => groups[*known.get()].push((agent, goal)),
                Entry::Vacant(new) => {
                    new.insert(groups.len());
                    groups.push(vec![(agent, goal)]);
                }
            }
        }
        groups.iter().try_for_each(|group| self.send_group(crowd, group))
    }

    fn send_group(&self, crowd: &mut Crowd, group: &[(AgentId, Vec3)]) -> Result<(), CrowdError> {
        let (agents, goal): (Vec<_>, _) = (group.iter().map(|it| it.0).collect(), group[0].1);
        let shape = match self.formation {
            _ if group.iter().any(|it| it.1 != goal) => return crowd.send_together(group),
            None => return crowd.send(&agents, goal),
            Some(ShapeFlag::Line) => FormationShape::Line,
            Some(ShapeFlag::Column) => FormationShape::Column,
            Some(ShapeFlag::Block) => FormationShape::Block,
        };
        crowd.send_in_formation(&agents, goal, &Formation::new(shape))
    }
}
