//! All the ground that a place leads to.

use super::{Place, Query};
use crate::{PolygonId, QueryError};

impl Query<'_> {
    /// A test of whether a polygon can be reached from `start`, on foot or by links, under the filter. One flood
    /// answers for any number of goals. A gap that is too narrow for the query's radius does not stop it.
    ///
    /// # Errors
    /// The start has no ground within the query's extents, or is not finite.
    pub fn leads_to(&mut self, start: impl Into<Place>) -> Result<impl Fn(PolygonId) -> bool, QueryError> {
        let (start, view, flood) = (self.locate(start)?, self.view, &mut self.scratch.planner.flood);
        flood.begin(view, start.key());
        while let Some((step, _)) = flood.next() {
            flood.spread(view, step, |_| true);
            flood.spread_by_links(view, step);
        }
        let flood = &*flood;
        Ok(move |polygon| view.mesh.key(polygon).is_ok_and(|key| flood.step_into(key).is_some()))
    }
}
