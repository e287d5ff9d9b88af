//! Stable sorting, whose result is the same on every machine.
//!
//! The standard sort is some 8 KB of code at each call, which a web page has to download. So in WebAssembly all calls
//! share one copy of it.

use std::cmp::Ordering;

const SHARES_ONE_SORT: bool = cfg!(target_family = "wasm");
/// Up to this many items are sorted by insertion, as the standard sort does.
const FEW: usize = 20;

/// Each method does what the slice's own does.
pub trait StableSort<T> {
    /// As `sort_by`.
    fn stable_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_cached_key`.
    fn stable_sort_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    /// As `sort_by_key`.
    fn stable_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.stable_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// As `sort`.
    fn stable_sort(&mut self)
    where
        T: Ord,
    {
        self.stable_sort_by(T::cmp);
    }
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        if SHARES_ONE_SORT { sort_in_little_code(self, compare) } else { self.sort_by(compare) }
    }

    fn stable_sort_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if SHARES_ONE_SORT {
            let keys: Vec<K> = self.iter().map(key).collect();
            permute(self, sorted_indices(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])));
        } else {
            self.sort_by_cached_key(key);
        }
    }
}

fn sort_in_little_code<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    if items.len() > FEW {
        let order = sorted_indices(items.len(), &mut |a, b| compare(&items[a], &items[b]));
        return permute(items, order);
    }
    for next in 1..items.len() {
        let mut at = next;
        while at > 0 && compare(&items[at], &items[at - 1]).is_lt() {
            items.swap(at, at - 1);
            at -= 1;
        }
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Puts the item that was at `order[i]` at `i`, by following each cycle once.
fn permute<T>(items: &mut [T], mut order: Vec<usize>) {
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            items.swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shared_sort_agrees_with_the_standard_one_on_ties_too() {
        for count in 0..100u32 {
            let mut ours: Vec<_> = (0..count).map(|it| ((it * 37 + count) % 101 / 8, it)).collect();
            let mut standard = ours.clone();
            super::sort_in_little_code(&mut ours, |a, b| a.0.cmp(&b.0));
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
