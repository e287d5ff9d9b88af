//! Small helpers for working on eight cells at once.

use std::ops::Range;

use fearless_simd::{Simd, SimdInto, f32x8, i32x8, mask32x8, prelude::*, u32x8};

/// Fixed, whatever the processor, so that every machine does the same arithmetic.
pub const LANES: usize = 8;

/// Evaluates `work` in a function of its own that has the same vector instructions. All that uses them must be
/// inlined into such a function, and the loops of a very large one keep their values in memory.
macro_rules! out_of_line {
    ($simd:expr, $work:expr) => {
        $crate::lanes::call(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use out_of_line;

#[inline(never)]
pub(crate) fn call<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// `min` and `max` for the hottest loops. WebAssembly's own take eight instructions on x86, for the sake of NaN.
pub(crate) trait QuickMinMax<S: Simd> {
    fn lesser(self, other: impl SimdInto<f32x8<S>, S>) -> Self;
    fn greater(self, other: impl SimdInto<f32x8<S>, S>) -> Self;
}

impl<S: Simd> QuickMinMax<S> for f32x8<S> {
    #[inline(always)]
    fn lesser(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.simd);
        if cfg!(target_family = "wasm") { self.simd_lt(other).select(self, other) } else { self.min(other) }
    }

    #[inline(always)]
    fn greater(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.simd);
        if cfg!(target_family = "wasm") { other.simd_lt(self).select(self, other) } else { self.max(other) }
    }
}

/// `first`, `first + 1` and so on.
#[inline(always)]
pub fn counting_from<S: Simd>(simd: S, first: f32) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + first
}

/// The same in whole numbers.
#[inline(always)]
pub fn columns_from<S: Simd>(simd: S, first: i32) -> i32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first
}

/// The first `count` lanes.
#[inline(always)]
pub fn lanes_below<S: Simd>(simd: S, count: i32) -> mask32x8<S> {
    columns_from(simd, 0).simd_lt(count)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub fn store<S: Simd>(lanes: f32x8<S>, values: &mut [f32], at: usize) {
    lanes.store_slice(&mut values[at..at + LANES]);
}

#[inline(always)]
pub(crate) fn chunks<T>(values: &[T]) -> &[[T; LANES]] {
    values.as_chunks().0
}

#[inline(always)]
pub(crate) fn chunks_mut<T>(values: &mut [T]) -> &mut [[T; LANES]] {
    values.as_chunks_mut().0
}

/// Sets a short range of `values`, which must go on for a vector past it.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, values: &mut [u32], range: Range<usize>, value: u32) {
    let (mut at, value) = (range.start, u32x8::splat(simd, value));
    while at + LANES < range.end {
        value.store_slice(&mut values[at..at + LANES]);
        at += LANES;
    }
    let last = &mut values[at..at + LANES];
    lanes_below(simd, (range.end - at) as i32).select(value, u32x8::from_slice(simd, last)).store_slice(last);
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

/// Calls `found` with each longest stretch of `columns` in which `holds`, which gives a bit for each of `N` columns.
#[inline(always)]
pub fn stretches<const N: usize>(
    columns: Range<i32>,
    mut holds: impl FnMut(i32) -> u64,
    mut found: impl FnMut(Range<i32>),
) {
    let (mut x, mut open_since) = (columns.start, None);
    while x < columns.end {
        let (count, mut bits, mut tested) = ((columns.end - x).min(u64::BITS as i32), 0, 0);
        while tested < count {
            bits |= holds(x + tested) << tested;
            tested += N as i32;
        }
        let changes = bits ^ (bits << 1 | u64::from(open_since.is_some()));
        for lane in set_bits(changes & u64::MAX >> (u64::BITS as i32 - count)) {
            match open_since.take() {
                Some(start) => found(start..x + lane as i32),
                None => open_since = Some(x + lane as i32),
            }
        }
        x += count;
    }
    if let Some(start) = open_since {
        found(start..columns.end);
    }
}
