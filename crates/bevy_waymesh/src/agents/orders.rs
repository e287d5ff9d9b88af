//! Passes each agent's order on to the crowd.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_transform::prelude::GlobalTransform;
use waymesh::crowd::{AgentId, Crowd, CrowdError, Formation, FormationShape};

use super::{NavFormation, NavOrder, NavStatus, Roll, unless_off_mesh};
use crate::Navigation;
use crate::convert::inward;

pub(crate) fn give_orders(
    mut navigation: ResMut<Navigation>,
    mut agents: Query<(Entity, Ref<NavOrder>, &mut NavStatus)>,
    roll: Res<Roll>,
    transforms: Query<&GlobalTransform>,
) {
    let (mut ids, mut marches) = (None, Vec::<(NavOrder, Vec<(Entity, AgentId)>)>::new());
    for (entity, order, mut status) in &mut agents {
        let Some(id) = status.id.filter(|_| status.taken != Some(*order)) else { continue };
        if let NavOrder::March(..) = *order {
            match marches.iter_mut().find(|march| march.0 == *order) {
                Some(march) => march.1.push((entity, id)),
                None => marches.push((*order, vec![(entity, id)])),
            }
            continue;
        }
        let target = order.target().and_then(|it| ids.get_or_insert_with(|| roll.ids()).get(&it).copied());
        let order_now = match order.target().filter(|_| target.is_none()) {
            Some(other) => {
                transforms.get(other).map_or(NavOrder::Idle, |it| NavOrder::GoTo(it.translation()))
            }
            None => *order,
        };
        if status.taken != Some(order_now) {
            let result = unless_off_mesh(give(&mut navigation.crowd, id, order_now, target));
            status.taken = (result != Ok(None)).then_some(order_now);
            navigation.check(Some(entity), if order.is_changed() { result } else { Ok(None) });
        }
    }
    for (order, members) in marches {
        let result = unless_off_mesh(march(&mut navigation.crowd, &members, order));
        let mut members_now = agents.iter_many_mut(members.iter().map(|member| member.0));
        while let Some((.., mut status)) = members_now.fetch_next() {
            status.taken = (result != Ok(None)).then_some(order);
        }
        navigation.check(Some(members[0].0), result);
    }
}

impl NavOrder {
    fn target(self) -> Option<Entity> {
        match self {
            Self::Follow(target) | Self::FollowAt(target, _) | Self::Surround(target, _) => Some(target),
            _ => None,
        }
    }
}

fn march(crowd: &mut Crowd, members: &[(Entity, AgentId)], order: NavOrder) -> Result<(), CrowdError> {
    let NavOrder::March(goal, shape) = order else { return Ok(()) };
    let formation = Formation::new(match shape {
        NavFormation::Line => FormationShape::Line,
        NavFormation::Column => FormationShape::Column,
        NavFormation::Block => FormationShape::Block,
    });
    let ids: Vec<_> = members.iter().map(|member| member.1).collect();
    crowd.send_in_formation(&ids, inward(goal), &formation).inspect_err(|_| {
        ids.iter().for_each(|&id| _ = crowd.agent_mut(id).map(|mut agent| agent.cancel()));
    })
}

impl Roll {
    fn ids(&self) -> HashMap<Entity, AgentId> {
        self.0.kept().iter().map(|(&id, &entity)| (entity, id)).collect()
    }
}

fn give(crowd: &mut Crowd, id: AgentId, order: NavOrder, target: Option<AgentId>) -> Result<(), CrowdError> {
    let mut agent = crowd.agent_mut(id)?;
    match (order, target) {
        (NavOrder::GoTo(goal), _) => agent.set_destination(inward(goal)).inspect_err(|_| agent.cancel()),
        (NavOrder::Drive(velocity), _) => agent.drive(inward(velocity)),
        (NavOrder::Flee(threat, distance), _) => agent.flee(inward(threat), distance),
        (NavOrder::Face(direction), _) => {
            agent.cancel();
            agent.face(inward(direction))
        }
        (NavOrder::FollowAt(_, distance), Some(target)) => agent.follow_at(target, distance),
        (NavOrder::Surround(_, distance), Some(target)) => agent.surround(target, distance),
        (_, Some(target)) => agent.follow(target),
        _ => {
            agent.cancel();
            Ok(())
        }
    }
}
