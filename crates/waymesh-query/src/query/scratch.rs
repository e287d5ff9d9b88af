//! The working memory of queries. Each thread keeps what its last queries used, so a new query is as quick
//! as an old one.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use super::random::AreaSampler;
use super::{Reached, Spot, Wall};
use crate::PolygonId;
use crate::corridor::CorridorBuffers;
use crate::search::{NodePool, PathPlanner};

/// Few queries are alive at once on one thread. The memory of any more is freed.
const MOST_SPARE: usize = 4;

thread_local! {
    #[allow(clippy::vec_box, reason = "a query is moved about, and its buffers are large")]
    static SPARE: RefCell<Vec<Box<Buffers>>> = const { RefCell::new(Vec::new()) };
}

/// They grow to fit the largest question so far, and suit any navmesh.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    pub planner: PathPlanner,
    pub corridor: CorridorBuffers,
    pub draped: Vec<glam::Vec3>,
    pub crossed: Vec<PolygonId>,
    /// Those of a slide so far.
    pub(super) trail: Vec<PolygonId>,
    pub(super) goals: Vec<(Spot, usize)>,
    /// Steps of a raycast's flood, each with how far along the ray its polygon's portals are met.
    pub(super) farthest_steps: Vec<(u32, f64)>,
    pub(super) distances: Vec<f32>,
    pub(super) walls: Vec<Wall>,
    pub polygons: Vec<PolygonId>,
    pub(super) reached: Vec<Reached>,
    /// The place of each polygon in `reached`.
    pub(super) listed: NodePool<Option<u32>>,
    pub(super) sampler: AreaSampler,
}

/// Buffers that go back to the thread's spare ones when they are dropped.
#[derive(Debug)]
pub(crate) struct Scratch(Option<Box<Buffers>>);

impl Scratch {
    #[inline]
    pub fn borrow() -> Self {
        let mut buffers = SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_default();
        buffers.crossed.clear();
        Self(Some(buffers))
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        _ = SPARE.try_with(|spare| {
            let spare = &mut *spare.borrow_mut();
            if spare.len() < MOST_SPARE {
                spare.extend(self.0.take());
            }
        });
    }
}

impl Deref for Scratch {
    type Target = Buffers;

    #[inline]
    fn deref(&self) -> &Buffers {
        self.0.as_ref().expect("only a drop takes the buffers")
    }
}

impl DerefMut for Scratch {
    #[inline]
    fn deref_mut(&mut self) -> &mut Buffers {
        self.0.as_mut().expect("only a drop takes the buffers")
    }
}
