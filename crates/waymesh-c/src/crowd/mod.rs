//! A crowd's handle.

mod reports;
mod settings;

mod agent;
mod groups;

use std::ffi::c_void;
use std::mem::MaybeUninit;

use waymesh::crowd::{AgentId, Crowd, CrowdError};
use waymesh::query::NavMesh;

use crate::arguments::{fill, fill_growable, give, list, null, require, write};
use crate::geometry::{Axes, WmVec3};
use crate::ids;
use crate::navmesh::WmNavMesh;
use crate::query::WmQuery;
use crate::status::{Failure, Outcome, WmStatus, guard, invalid};
use reports::{WmAgentInfo, WmEvent};
use settings::WmAgentSettings;

/// Agents that follow paths and avoid each other.
pub struct WmCrowd {
    crowd: Crowd,
    axes: Axes,
    /// A step that is refused leaves the crowd with the events of the step before.
    has_step_failed: bool,
}

/// An agent of a crowd. It is never 0.
pub type WmAgentId = u64;

fn agent_id(crowd: &Crowd, agent: WmAgentId) -> Outcome<AgentId> {
    let id = AgentId::from_bits(agent);
    if crowd.agent(id).is_err() {
        ids::refuse_component(agent)?;
    }
    Ok(id)
}

unsafe fn navmeshes_in(
    navmeshes: *const Option<&WmNavMesh>,
    count: usize,
) -> Outcome<(Axes, impl Iterator<Item = &NavMesh> + Clone)> {
    let all = unsafe { list("navmeshes", navmeshes, count) }?;
    all.iter().try_for_each(|navmesh| navmesh.map(drop).ok_or_else(|| null("navmeshes[i]")))?;
    let first = all.iter().flatten().next().ok_or_else(|| invalid("a crowd needs a navmesh"))?;
    Ok((first.axes, all.iter().flatten().map(|navmesh| &navmesh.mesh)))
}

/// A crowd with a navmesh for each agent type. It has the axes of the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_new(
    navmeshes: *const Option<&WmNavMesh>,
    navmesh_count: usize,
    crowd: Option<&mut MaybeUninit<Box<WmCrowd>>>,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        let (axes, navmeshes) = unsafe { navmeshes_in(navmeshes, navmesh_count) }?;
        give(crowd, Box::new(WmCrowd { crowd: Crowd::with_types(navmeshes)?, axes, has_step_failed: false }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_crowd_free(crowd: Option<Box<WmCrowd>>) {
    drop(crowd);
}

/// An agent of the size that `navmesh` was baked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_agent_settings_init(
    settings: *mut WmAgentSettings,
    size: usize,
    navmesh: Option<&WmNavMesh>,
) -> WmStatus {
    guard(|| {
        require!(navmesh);
        unsafe { write(settings, size, WmAgentSettings::for_type(navmesh.mesh.agent_type(), size)) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_add(
    crowd: Option<&mut WmCrowd>,
    position: WmVec3,
    settings: *const WmAgentSettings,
    agent: Option<&mut MaybeUninit<WmAgentId>>,
) -> WmStatus {
    guard(|| {
        require!(crowd, agent);
        let settings = unsafe { WmAgentSettings::read_over(settings, crowd.crowd.default_settings()) }?;
        let added = crowd.crowd.add(crowd.axes.inward(position), settings);
        give(agent, added.map_err(|error| Failure::from(error).in_axes(crowd.axes))?.to_bits())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wm_crowd_remove(crowd: Option<&mut WmCrowd>, agent: WmAgentId) -> WmStatus {
    guard(|| {
        require!(crowd);
        Ok(crowd.crowd.remove(agent_id(&crowd.crowd, agent)?)?)
    })
}

/// Moves every agent, on the navmeshes as they now are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_step(
    crowd: Option<&mut WmCrowd>,
    navmeshes: *const Option<&WmNavMesh>,
    navmesh_count: usize,
    seconds: f32,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        crowd.has_step_failed = true;
        crowd.crowd.step_types(unsafe { navmeshes_in(navmeshes, navmesh_count) }?.1, seconds)?;
        crowd.has_step_failed = false;
        Ok(())
    })
}

/// How many search steps each step of the crowd may spend on paths. With 0 it plans none.
#[unsafe(no_mangle)]
pub extern "C" fn wm_crowd_set_planning_budget(crowd: Option<&mut WmCrowd>, budget: usize) -> WmStatus {
    guard(|| {
        require!(crowd);
        crowd.crowd.set_planning_budget(budget);
        Ok(())
    })
}

/// Copies the costs, mask, flags and locked gates of `query` as the crowd's filter with this number. It takes effect
/// at once for the agents that have it.
#[unsafe(no_mangle)]
pub extern "C" fn wm_crowd_set_filter(
    crowd: Option<&mut WmCrowd>,
    number: u8,
    query: Option<&WmQuery>,
    navmesh: Option<&WmNavMesh>,
) -> WmStatus {
    guard(|| {
        require!(crowd, query, navmesh);
        crowd.crowd.set_filter(number, query.filter_on(&navmesh.mesh).clone());
        Ok(())
    })
}

/// Equal on the machines of a lockstep game for as long as they agree.
#[unsafe(no_mangle)]
pub extern "C" fn wm_crowd_hash(crowd: Option<&WmCrowd>, hash: Option<&mut MaybeUninit<u64>>) -> WmStatus {
    guard(|| {
        require!(crowd, hash);
        give(hash, crowd.crowd.state_hash())
    })
}

/// Every agent. `size` is that of one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_agents(
    crowd: Option<&WmCrowd>,
    agents: *mut WmAgentInfo,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        let all = crowd.crowd.agents().map(|agent| WmAgentInfo::of(agent, crowd.axes));
        unsafe { fill_growable(agents, size, capacity, count, all) }
    })
}

/// What happened in the last step: nothing, if it failed. `size` is that of one event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_events(
    crowd: Option<&WmCrowd>,
    events: *mut WmEvent,
    size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        let all = if crowd.has_step_failed { &[] } else { crowd.crowd.events() };
        unsafe { fill_growable(events, size, capacity, count, all.iter().filter_map(WmEvent::of)) }
    })
}

/// Every agent as it now is. A crowd that restores it, on the same navmeshes, carries on identically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_save(
    crowd: Option<&WmCrowd>,
    bytes: *mut c_void,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        unsafe { fill(bytes.cast(), capacity, count, crowd.crowd.save()) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_restore(
    crowd: Option<&mut WmCrowd>,
    bytes: *const c_void,
    length: usize,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        Ok(crowd.crowd.restore(unsafe { list("bytes", bytes.cast(), length) }?)?)
    })
}

impl From<CrowdError> for Failure {
    fn from(error: CrowdError) -> Self {
        match error {
            CrowdError::Query(error) => error.into(),
            CrowdError::StaleAgent => WmStatus::WmStaleId.because(error),
            CrowdError::BadSave { .. } => WmStatus::WmBadData.because(error),
            _ => invalid(error),
        }
    }
}
