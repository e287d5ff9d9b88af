//! Keeps the crowd's members, and their settings, in step with the entities.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::{GlobalTransform, Transform};
use waymesh::crowd::{AgentId, AgentSettings, Crowd, CrowdError};

use super::{NavAgent, NavStatus, Roll, parent_of, unless_off_mesh};
use crate::Navigation;
use crate::convert::inward;

pub(crate) fn enrol(
    mut navigation: ResMut<Navigation>,
    mut roll: ResMut<Roll>,
    mut agents: Query<(Entity, Ref<NavAgent>, Ref<Transform>, Option<&ChildOf>, &mut NavStatus)>,
    transforms: Query<&GlobalTransform>,
) {
    let (roll, is_new_world) = roll.0.of(&navigation);
    let has_left =
        |&id: &AgentId, entity: &mut Entity| !agents.get(*entity).is_ok_and(|it| it.4.id == Some(id));
    roll.extract_if(has_left).for_each(|(id, _)| _ = navigation.crowd.remove(id));
    for (entity, agent, transform, parent, mut status) in &mut agents {
        if status.id.is_some_and(|id| is_new_world || roll.get(&id) != Some(&entity)) {
            *status = NavStatus::default();
        }
        let position = inward(parent_of(parent, &transforms).transform_point(transform.translation));
        let result = match status.id {
            Some(id) => {
                let moved_to = (transform.translation != status.translation).then_some(position);
                revise(&mut navigation.crowd, id, agent.is_changed().then_some(&agent.0), moved_to)
            }
            None => unless_off_mesh(navigation.crowd.add(position, agent.0.clone())).map(|id| {
                roll.extend(id.map(|id| (id, entity)));
                status.id = id;
            }),
        };
        // What is refused is refused every frame, and is reported once.
        if agent.is_changed() || transform.is_changed() {
            navigation.check(Some(entity), result);
        }
    }
}

fn revise(
    crowd: &mut Crowd,
    id: AgentId,
    settings: Option<&AgentSettings>,
    moved_to: Option<waymesh::Vec3>,
) -> Result<(), CrowdError> {
    let mut agent = crowd.agent_mut(id)?;
    settings.map_or(Ok(()), |new| agent.edit(|old| old.clone_from(new)))?;
    match moved_to {
        Some(position) if agent.get().settings().auto_move => agent.teleport(position),
        Some(position) => agent.set_position(position),
        None => Ok(()),
    }
}
