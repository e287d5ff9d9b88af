//! Passes each agent's order on to the crowd.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_transform::prelude::GlobalTransform;
use waymesh::crowd::{AgentId, Crowd, CrowdError};

use super::{NavOrder, NavStatus, Roll, unless_off_mesh};
use crate::Navigation;
use crate::convert::inward;

pub(crate) fn give_orders(
    mut navigation: ResMut<Navigation>,
    mut agents: Query<(Entity, Ref<NavOrder>, &mut NavStatus)>,
    roll: Res<Roll>,
    transforms: Query<&GlobalTransform>,
) {
    let mut ids = None;
    for (entity, order, mut status) in &mut agents {
        let Some(id) = status.id.filter(|_| status.taken != Some(*order)) else { continue };
        let target = if let NavOrder::Follow(target) = *order {
            ids.get_or_insert_with(|| roll.ids()).get(&target).copied()
        } else {
            None
        };
        let order_now = match *order {
            NavOrder::Follow(other) if target.is_none() => {
                transforms.get(other).map_or(NavOrder::Idle, |it| NavOrder::GoTo(it.translation()))
            }
            own => own,
        };
        if status.taken != Some(order_now) {
            let result = unless_off_mesh(give(&mut navigation.crowd, id, order_now, target));
            status.taken = (result != Ok(None)).then_some(order_now);
            navigation.check(Some(entity), if order.is_changed() { result } else { Ok(None) });
        }
    }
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
        (_, Some(target)) => agent.follow(target),
        _ => {
            agent.cancel();
            Ok(())
        }
    }
}
