//! Tables that guide long searches.

use crate::NavMesh;

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {}

impl NavMesh {
    /// Works out the islands ahead of the first query.
    pub fn survey(&mut self) {
        self.islands();
    }

    pub(crate) fn patch_guide(&mut self, _changed: &[u32]) {
        self.guide = Guide::default();
    }
}
