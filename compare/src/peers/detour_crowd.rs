//! Crowds by DetourCrowd.

use std::marker::PhantomData;
use std::ptr;

use anyhow::{Result, ensure};
use glam::Vec3;
use recastnavigation_sys::*;
use waymesh::AgentType;

use super::detour::Detour;
use super::owned::Owned;

pub struct DetourCrowd<'a> {
    crowd: Owned<dtCrowd>,
    count: i32,
    navmesh: PhantomData<&'a Detour>,
}

impl<'a> DetourCrowd<'a> {
    /// An agent at each start, on its way to its goal.
    pub fn new(
        detour: &'a Detour,
        agent: &AgentType,
        [speed, acceleration]: [f32; 2],
        trips: &[[Vec3; 2]],
    ) -> Result<Self> {
        let steering = UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
            | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
            | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
            | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO;
        let settings = dtCrowdAgentParams {
            radius: agent.radius,
            height: agent.height,
            maxAcceleration: acceleration,
            maxSpeed: speed,
            collisionQueryRange: 12.0 * agent.radius,
            pathOptimizationRange: 30.0 * agent.radius,
            separationWeight: 0.0,
            updateFlags: steering as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: ptr::null_mut(),
        };
        let count = trips.len() as i32;
        // SAFETY: the crowd is paired with the function that frees it, the navmesh outlives it, and
        // every point is three floats.
        unsafe {
            let owned = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            let crowd = &mut *owned.get();
            ensure!(crowd.init(count, agent.radius, detour.navmesh.get()), "DetourCrowd did not start");
            let sampling = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 5,
                adaptiveRings: 2,
                adaptiveDepth: 2,
                ..*crowd.getObstacleAvoidanceParams(0)
            };
            crowd.setObstacleAvoidanceParams(0, &sampling);
            for &[start, goal] in trips {
                let (number, (polygon, goal)) =
                    (crowd.addAgent(start.to_array().as_ptr(), &settings), detour.nearest(goal));
                ensure!(
                    crowd.requestMoveTarget(number, polygon, goal.as_ptr()),
                    "DetourCrowd refused a goal"
                );
            }
            Ok(Self { crowd: owned, count, navmesh: PhantomData })
        }
    }

    pub fn step(&mut self, seconds: f32) {
        // SAFETY: the crowd is live, and debugging is optional.
        unsafe { (*self.crowd.get()).update(seconds, ptr::null_mut()) }
    }

    pub fn positions(&self) -> Vec<Vec3> {
        // SAFETY: the crowd has `count` agents.
        (0..self.count).map(|agent| unsafe { (*(*self.crowd.get()).getAgent(agent)).npos.into() }).collect()
    }
}
