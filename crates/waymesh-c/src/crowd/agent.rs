//! Reading one agent, and giving it orders.

use waymesh::Area;
use waymesh::crowd::{AgentId, AgentMut, CrowdError};

use super::reports::WmAgentInfo;
use super::settings::WmAgentSettings;
use super::{WmAgentId, WmCrowd, agent_id};
use crate::arguments::{require, write};
use crate::geometry::{self, Axes, WmArea, WmVec3};
use crate::status::{Outcome, WmStatus, guard, invalid};

fn order(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    order: impl FnOnce(&mut AgentMut, Axes) -> Outcome,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        order(&mut crowd.crowd.agent_mut(agent_id(&crowd.crowd, agent)?)?, crowd.axes)
            .map_err(|failure| failure.in_axes(crowd.axes))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_agent_info(
    crowd: Option<&WmCrowd>,
    agent: WmAgentId,
    info: *mut WmAgentInfo,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        unsafe {
            write(info, size, WmAgentInfo::of(crowd.crowd.agent(agent_id(&crowd.crowd, agent)?)?, crowd.axes))
        }
    })
}

/// Fills `settings` with the agent's own, ready to be changed and set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_agent_settings(
    crowd: Option<&WmCrowd>,
    agent: WmAgentId,
    settings: *mut WmAgentSettings,
    size: usize,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        let own = crowd.crowd.agent(agent_id(&crowd.crowd, agent)?)?.settings();
        unsafe { write(settings, size, WmAgentSettings::of(own, size)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_agent_set_settings(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    settings: *const WmAgentSettings,
) -> WmStatus {
    order(crowd, agent, |agent, _| {
        let new = unsafe { WmAgentSettings::read_over(settings, agent.get().settings().clone()) }?;
        Ok(agent.edit(|old| *old = new)?)
    })
}

/// What an area costs this agent, in place of the level's own cost.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_area_cost(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    area: WmArea,
    cost: f32,
) -> WmStatus {
    order(crowd, agent, |agent, _| {
        let area = geometry::area(area)?;
        Ok(agent.edit(|settings| set_entry(&mut settings.area_costs, area, cost))?)
    })
}

/// What its top speed is multiplied by on an area.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_area_speed(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    area: WmArea,
    factor: f32,
) -> WmStatus {
    order(crowd, agent, |agent, _| {
        let area = geometry::area(area)?;
        Ok(agent.edit(|settings| set_entry(&mut settings.area_speeds, area, factor))?)
    })
}

fn set_entry(entries: &mut Vec<(Area, f32)>, area: Area, value: f32) {
    entries.retain(|entry| entry.0 != area);
    entries.push((area, value));
}

/// Stands for no filter of the crowd's.
pub const WM_NO_FILTER: i32 = -1;

/// Gives it a filter that `wm_crowd_set_filter` has already set, or WM_NO_FILTER. Its own mask and costs apply on top.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_filter(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    number: i32,
) -> WmStatus {
    order(crowd, agent, |agent, _| {
        let filter = (number != WM_NO_FILTER).then(|| u8::try_from(number)).transpose();
        let filter =
            filter.map_err(|_| invalid(format!("`number` is {number}, but must be from 0 to 255")))?;
        Ok(agent.edit(|settings| settings.filter = filter)?)
    })
}

/// If false, it moves only the way that it faces, as cavalry and vehicles do. The default is true.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_moves_sideways(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    moves_sideways: bool,
) -> WmStatus {
    order(crowd, agent, |agent, _| Ok(agent.edit(|settings| settings.moves_sideways = moves_sideways)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_destination(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    goal: WmVec3,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.set_destination(axes.inward(goal))?))
}

/// Has it move at a velocity, avoiding others and walls.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_drive(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    velocity: WmVec3,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.drive(axes.inward(velocity))?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_teleport(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    position: WmVec3,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.teleport(axes.inward(position))?))
}

/// Says where the game has moved it to.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_position(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    position: WmVec3,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.set_position(axes.inward(position))?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_set_facing(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    direction: WmVec3,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.set_facing(axes.inward(direction))?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_follow(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    target: WmAgentId,
) -> WmStatus {
    order_towards(crowd, [agent, target], |agent, target| agent.follow(target))
}

/// Has it follow with this much room between their bodies.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_follow_at(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    target: WmAgentId,
    distance: f32,
) -> WmStatus {
    order_towards(crowd, [agent, target], |agent, target| agent.follow_at(target, distance))
}

/// Has it take a free place round `target`, this far from its body, or wait behind those that have one.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_surround(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    target: WmAgentId,
    distance: f32,
) -> WmStatus {
    order_towards(crowd, [agent, target], |agent, target| agent.surround(target, distance))
}

fn order_towards(
    crowd: Option<&mut WmCrowd>,
    [agent, target]: [WmAgentId; 2],
    order: impl FnOnce(&mut AgentMut, AgentId) -> Result<(), CrowdError>,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        let [agent, target] = [agent_id(&crowd.crowd, agent)?, agent_id(&crowd.crowd, target)?];
        Ok(order(&mut crowd.crowd.agent_mut(agent)?, target)?)
    })
}

/// Has it get this far from a point.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_flee(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    threat: WmVec3,
    distance: f32,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.flee(axes.inward(threat), distance)?))
}

/// Has it turn to face this way whenever it is at rest, until its next order.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_face(
    crowd: Option<&mut WmCrowd>,
    agent: WmAgentId,
    direction: WmVec3,
) -> WmStatus {
    order(crowd, agent, |agent, axes| Ok(agent.face(axes.inward(direction))?))
}

/// Says that the game has taken it over its link.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_finish_crossing(crowd: Option<&mut WmCrowd>, agent: WmAgentId) -> WmStatus {
    order(crowd, agent, |agent, _| Ok(agent.finish_crossing()?))
}

/// Takes back its orders.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_cancel(crowd: Option<&mut WmCrowd>, agent: WmAgentId) -> WmStatus {
    order(crowd, agent, |agent, _| {
        agent.cancel();
        Ok(())
    })
}

/// Has it brake and wait. It keeps its orders.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_stop(crowd: Option<&mut WmCrowd>, agent: WmAgentId) -> WmStatus {
    order(crowd, agent, |agent, _| {
        agent.stop();
        Ok(())
    })
}

/// Lets it go on after `wm_agent_stop`.
#[unsafe(no_mangle)]
pub extern "C" fn wm_agent_resume(crowd: Option<&mut WmCrowd>, agent: WmAgentId) -> WmStatus {
    order(crowd, agent, |agent, _| {
        agent.resume();
        Ok(())
    })
}
