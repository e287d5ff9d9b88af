//! Searching ahead on several threads. A path is used only where the search that it stands in for would have ended
//! with the same one, so the crowd is the same as on one thread.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use waymesh_query::PathSearch;

use super::{PathJob, PathQueue, is_plain};
use crate::step::Context;

/// What a path is taken to cost before any has been found.
const USUAL_PRICE: usize = 40;

#[derive(Default)]
pub(super) struct SearchesAhead {
    /// Each agent's index in the roster, its finished job, and the steps that its search took. The next is last.
    done: Vec<(usize, PathJob, usize)>,
    searches: Vec<PathSearch>,
    /// The mean price of the last paths.
    price: usize,
}

impl SearchesAhead {
    pub fn clear(&mut self) {
        self.done.clear();
    }
}

impl PathQueue {
    /// The finished job of the agent at `index`, which is the next to be served.
    pub(super) fn take_ahead(&mut self, index: usize, context: &Context) -> Option<PathJob> {
        if self.ahead.done.is_empty() && context.threads > 1 {
            self.search_ahead(index, context);
        }
        let place = self.ahead.done.iter().rposition(|it| it.0 == index)?;
        let (_, job, steps) = self.ahead.done.drain(place..).next()?;
        (steps < self.allowance).then(|| self.allowance -= steps).map(|()| job)
    }

    fn search_ahead(&mut self, first: usize, context: &Context) {
        let price = if self.ahead.price == 0 { USUAL_PRICE } else { self.ahead.price };
        let count = ((self.budget - self.spent) / price).min(64 * context.threads);
        let next: Vec<_> = std::iter::from_fn(|| self.queue.pop()).take(count).collect();
        let (members, mut goals) = (&context.roster.members, FxHashSet::default());
        let needed = next.iter().filter(|it| !it.0.0).map(|it| it.0.3 as usize);
        // Agents with one goal may share a path.
        let is_worth_it = |&index: &usize| {
            let controller = &members[index].controller;
            is_plain(controller)
                && goals.insert(controller.wanted_goal().position().to_array().map(f32::to_bits))
        };
        let indices: Vec<_> = [first].into_iter().chain(needed).filter(is_worth_it).collect();
        self.queue.extend(next);
        if indices.len() < 2 * context.threads {
            return;
        }
        let (chunks, allowance, navmeshes) = (2 * context.threads, self.allowance, context.navmeshes);
        self.ahead.searches.resize_with(chunks, PathSearch::default);
        let search_all = |(indices, search): (&[usize], &mut PathSearch)| {
            let mut left = allowance;
            let finished = |&index: &usize| {
                let (mut job, before) = (PathJob::begin(&members[index], navmeshes, search), left);
                job.search(search, &mut left).then(|| (index, job, before - left))
            };
            indices.iter().map_while(finished).collect::<Vec<_>>()
        };
        let chunks = indices.par_chunks(indices.len().div_ceil(chunks)).zip(&mut self.ahead.searches);
        self.ahead.done = chunks.flat_map_iter(search_all).collect();
        self.ahead.done.reverse();
        self.ahead.price =
            self.ahead.done.iter().map(|it| it.1.work_left()).sum::<usize>() / self.ahead.done.len().max(1);
    }
}
