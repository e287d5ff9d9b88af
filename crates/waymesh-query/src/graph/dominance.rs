//! Stopping a cone of sight where a search already knows a cheaper way, as Xin and Wang do for geodesics
//! ("Improving Chen and Han's algorithm on the discrete geodesic problem", 2009).

use glam::DVec2;

use super::both;
use crate::NavMesh;
use crate::filter::FilteredMesh;
use crate::mesh::{Key, Portal};
use crate::search::NodePool;

#[derive(Clone, Copy, Debug)]
struct EndCosts([f32; 2]);

impl Default for EndCosts {
    fn default() -> Self {
        Self([f32::INFINITY; 2])
    }
}

/// The least g-cost so far at each end of each portal, by the cones that have come to it.
#[derive(Debug, Default)]
pub(crate) struct Dominance {
    costs: NodePool<EndCosts>,
    /// The g-cost at the sweep's origin. With none, no cone is stopped.
    pub origin_cost: Option<f64>,
    /// For a wide agent, the cheaper way may be through a narrow neck.
    is_off: bool,
}

impl Dominance {
    pub fn clear(&mut self, view: FilteredMesh) {
        self.costs.clear(view.mesh.slot_count());
        (self.origin_cost, self.is_off) = (None, view.is_wide());
    }

    /// Whether a known way through an end of the portal is cheaper for all of it that lies between `limits`. If
    /// not, this way is noted.
    #[inline(always)]
    pub fn beats(
        &mut self,
        mesh: &NavMesh,
        (key, portal): (Key, &Portal),
        origin: DVec2,
        limits: [DVec2; 2],
        rate: f32,
    ) -> bool {
        let Some(origin_cost) = self.origin_cost.filter(|_| !self.is_off) else { return false };
        let (right, span) = (portal.right - origin, portal.left - portal.right);
        let (rate, width) = (f64::from(rate), f64::from(portal.width));
        // How far along the portal from its right end each limit is, and the g-cost there.
        let [(first, at_first), (last, at_last)] = both(limits, |limit| {
            let share = right.perp_dot(limit) / limit.perp_dot(span);
            let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
            (share * width, origin_cost + rate * (right + span * share).length())
        });
        let EndCosts(known) = self.costs.entry(key, || mesh.tile(key.slot).portals.len());
        let slack = 1e-6 * at_first + 8.0 * rate * mesh.seam_tolerance();
        // A way through one end does worst at the other side of the cone.
        let by_ends = [f64::from(known[0]) + rate * last, f64::from(known[1]) + rate * (width - first)];
        if (by_ends[0] + slack < at_last) | (by_ends[1] + slack < at_first) {
            return true;
        }
        *known = [
            known[0].min((at_first + rate * first) as f32),
            known[1].min((at_last + rate * (width - last)) as f32),
        ];
        false
    }
}
