//! Orders to several agents at once.

use waymesh::Vec2;
use waymesh::crowd::{AgentId, Crowd, Formation, FormationShape};

use super::{WmAgentId, WmCrowd, agent_id};
use crate::arguments::{choose, list, read, require, write};
use crate::geometry::{Axes, WmVec3};
use crate::status::{Outcome, WmStatus, guard};

pub type WmFormationShape = u32;
pub const WM_FORMATION_LINE: WmFormationShape = 0;
pub const WM_FORMATION_COLUMN: WmFormationShape = 1;
pub const WM_FORMATION_BLOCK: WmFormationShape = 2;
/// The caller's own `slots`.
pub const WM_FORMATION_SLOTS: WmFormationShape = 3;

/// A place in a formation, from its goal. Right is as seen from above with right-handed axes.
#[repr(C)]
pub struct WmSlot {
    pub right: f32,
    pub forward: f32,
}

#[repr(C)]
pub struct WmFormation {
    pub size: usize,
    /// At least one for each agent.
    pub slots: *const WmSlot,
    pub slot_count: usize,
    pub shape: WmFormationShape,
    /// The room between bodies. The default, which is below 0, is one radius.
    pub gap: f32,
    /// The way to face at the goal. The default, which is all 0, is the way that they came.
    pub facing: WmVec3,
}

impl WmFormation {
    fn new(size: usize, shape: WmFormationShape) -> Self {
        let facing = WmVec3 { x: 0.0, y: 0.0, z: 0.0 };
        Self { size, slots: std::ptr::null(), slot_count: 0, shape, gap: -1.0, facing }
    }

    unsafe fn read(given: *const Self, axes: Axes) -> Outcome<Formation> {
        let given = unsafe { read(given, Self::new(0, WM_FORMATION_BLOCK)) }?;
        let slots = unsafe { list("slots", given.slots, given.slot_count) }?;
        let slots =
            FormationShape::Slots(slots.iter().map(|slot| Vec2::new(slot.right, slot.forward)).collect());
        let shapes = [&FormationShape::Line, &FormationShape::Column, &FormationShape::Block, &slots];
        let mut formation = Formation::new(choose("shape", given.shape, &shapes)?.clone());
        formation.gap = if given.gap < 0.0 { None } else { Some(given.gap) };
        formation.facing = Some(axes.inward(given.facing)).filter(|facing| facing.to_array() != [0.0; 3]);
        Ok(formation)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_formation_init(
    formation: *mut WmFormation,
    size: usize,
    shape: WmFormationShape,
) -> WmStatus {
    guard(|| unsafe { write(formation, size, WmFormation::new(size, shape)) })
}

unsafe fn order_all(
    crowd: Option<&mut WmCrowd>,
    (agents, count): (*const WmAgentId, usize),
    order: impl FnOnce(&mut Crowd, &[AgentId], Axes) -> Outcome,
) -> WmStatus {
    guard(|| {
        require!(crowd);
        let agents =
            unsafe { list("agents", agents, count) }?.iter().map(|&agent| agent_id(&crowd.crowd, agent));
        let agents = agents.collect::<Outcome<Vec<_>>>()?;
        order(&mut crowd.crowd, &agents, crowd.axes).map_err(|failure| failure.in_axes(crowd.axes))
    })
}

/// Sends agents to one goal, for little more than the cost of one. With a NULL `formation` they gather round it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_send(
    crowd: Option<&mut WmCrowd>,
    agents: *const WmAgentId,
    count: usize,
    goal: WmVec3,
    formation: *const WmFormation,
) -> WmStatus {
    let order = |crowd: &mut Crowd, agents: &[AgentId], axes: Axes| {
        Ok(match formation.is_null() {
            true => crowd.send(agents, axes.inward(goal)),
            false => crowd.send_in_formation(agents, axes.inward(goal), &unsafe {
                WmFormation::read(formation, axes)
            }?),
        }?)
    };
    unsafe { order_all(crowd, (agents, count), order) }
}

/// Sends each of `count` agents to its own goal. They march as one, at the pace of the slowest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wm_crowd_send_together(
    crowd: Option<&mut WmCrowd>,
    agents: *const WmAgentId,
    count: usize,
    goals: *const WmVec3,
) -> WmStatus {
    let order = |crowd: &mut Crowd, agents: &[AgentId], axes: Axes| {
        let goals = unsafe { list("goals", goals, count) }?.iter().map(|&goal| axes.inward(goal));
        Ok(crowd.send_together(&agents.iter().copied().zip(goals).collect::<Vec<_>>())?)
    };
    unsafe { order_all(crowd, (agents, count), order) }
}
