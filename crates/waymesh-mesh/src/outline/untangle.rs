//! Puts detail back wherever straightening made an outline cross itself, turn inside out or lose a hole.
//! An outline through the middles of the cells' sides is always sound, so this ends, and no region is
//! ever given up.

use std::ops::Range;

use glam::IVec2;
use waymesh_core::sort::StableSort;

use super::{Beyond, Detail, Outlines, Segment};

/// Walls this many steps apart are as good as one.
const HAIRLINE: i32 = 2;

/// What must be straightened again.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Refined {
    Borders,
    /// And so the borders too.
    Walls,
}

#[derive(Default)]
pub(super) struct Untangler {
    segments: Vec<Segment>,
    /// The ends of each.
    ends: Vec<[IVec2; 2]>,
    /// The least x of each segment, and its number, so that they sort as one integer.
    sweep: Vec<u64>,
    /// Each with the detail that it had when it was found.
    faulty: Vec<(Segment, Detail)>,
}

impl Outlines {
    /// `None` if all is sound.
    pub(super) fn add_detail_at_faults(&mut self) -> Option<Refined> {
        let mut work = std::mem::take(&mut self.untangler);
        for region in 0..self.loops.last().map_or(0, |last| last.region + 1) {
            self.segments_of(region, &mut work.segments);
            work.find_faults(self);
        }
        work.find_notches(self);
        let refined =
            work.faulty.drain(..).map(|(segment, detail)| self.refine(&segment, detail.finer())).max();
        self.untangler = work;
        refined
    }

    fn refine(&mut self, segment: &Segment, detail: Detail) -> Refined {
        let sides = self.sides_of(segment);
        let sides = &mut self.sides[sides];
        let is_first_try = sides.iter().any(|side| side.detail == Detail::default());
        sides.iter_mut().for_each(|side| side.detail = side.detail.max(detail));
        if is_first_try && segment.beyond != Beyond::Wall {
            return Refined::Borders;
        }
        // A junction that has moved leaves corners in the wrong chain, so both ends are pinned.
        for end in self.chains[segment.chain as usize].ends {
            let is_own = self.corners_of(segment).contains(&end);
            self.refine_junction(end, if is_own { detail } else { Detail::default().finer() });
        }
        Refined::Walls
    }

    fn refine_junction(&mut self, junction: u32, detail: Detail) {
        let junction = &mut self.junctions[junction as usize];
        junction.detail = junction.detail.max(detail);
        if junction.detail == Detail::CELLS {
            let [arriving, leaving] = junction.walls.map(|it| Some(&self.chains[it? as usize].sides));
            let beside = [arriving.map(|it| it.end - 1), leaving.map(|it| it.start)];
            beside.into_iter().flatten().for_each(|side| self.sides[side as usize].detail = Detail::CELLS);
        }
    }

    fn corners_of(&self, segment: &Segment) -> [u32; 2] {
        [segment.from, segment.to].map(|stop| self.stops[stop as usize].corner)
    }

    /// The sides that a segment stands for. A corner may lie between its own side and the one before.
    fn sides_of(&self, segment: &Segment) -> Range<usize> {
        let all = &self.chains[segment.chain as usize].sides;
        let side = |stop: u32| self.stops[stop as usize].side.clamp(all.start, all.end - 1);
        let (one, other) = (side(segment.from), side(segment.to));
        one.min(other).saturating_sub(1).max(all.start) as usize..one.max(other) as usize + 1
    }

    /// The least detail that any part of a segment has.
    fn detail_of(&self, segment: &Segment) -> Detail {
        let of_sides = self.sides[self.sides_of(segment)].iter().map(|side| side.detail);
        let junctions = self.corners_of(segment).into_iter().filter_map(|it| self.junctions.get(it as usize));
        of_sides.chain(junctions.map(|it| it.detail)).min().unwrap_or(Detail::CELLS)
    }

    /// Whether two segments that share a place are meant to. A region may touch itself where its cells meet
    /// at a corner.
    fn may_meet(&self, pair: [&Segment; 2]) -> bool {
        let [ours, theirs] = pair.map(|it| self.corners_of(it));
        let follows_cells = |it: &Segment| it.beyond != Beyond::Wall && self.detail_of(it) == Detail::CELLS;
        ours.iter().any(|corner| theirs.contains(corner)) || pair.into_iter().all(follows_cells)
    }
}

impl Untangler {
    fn find_faults(&mut self, outlines: &Outlines) {
        self.ends.clear();
        self.ends.extend(self.segments.iter().map(|it| [outlines.point(it.from), outlines.point(it.to)]));
        let known = self.faulty.len();
        self.find_crossings(outlines);
        if self.faulty.len() == known {
            self.find_misplaced_loops(outlines);
        }
    }

    fn find_crossings(&mut self, outlines: &Outlines) {
        let Self { segments, ends, sweep, faulty } = self;
        sweep.clear();
        sweep.extend(ends.iter().zip(0..).map(|([a, b], number)| (a.x.min(b.x) as u64) << 32 | number));
        sweep.stable_sort();
        for (place, first) in sweep.iter().map(|&it| it as u32 as usize).enumerate() {
            let a = ends[first];
            let overlapping = sweep[place + 1..]
                .iter()
                .take_while(|&other| (other >> 32) as i32 <= a[0].x.max(a[1].x) + HAIRLINE);
            for second in overlapping.map(|&it| it as u32 as usize) {
                let (b, pair) = (ends[second], [&segments[first], &segments[second]]);
                if (a[0].y.min(a[1].y) > b[0].y.max(b[1].y) + HAIRLINE)
                    | (b[0].y.min(b[1].y) > a[0].y.max(a[1].y) + HAIRLINE)
                {
                    continue;
                }
                let are_walls = pair.iter().all(|it| it.beyond == Beyond::Wall);
                let cross = if only_share_an_end(a, b) { !outlines.may_meet(pair) } else { touch(a, b) };
                if cross || (are_walls && (runs_back_along(a, b) || runs_back_along(b, a))) {
                    add_coarsest(outlines, pair.into_iter(), faulty);
                }
            }
        }
    }

    /// Walls of two regions that fold back on each other at a junction.
    fn find_notches(&mut self, outlines: &Outlines) {
        for junction in outlines.junctions.iter().filter(|it| it.border.is_some()) {
            let [Some(arriving), Some(leaving)] = junction.walls else { continue };
            let stops = |chain: u32| &outlines.chains[chain as usize].stops;
            let pair = [(arriving, stops(arriving).end - 2), (leaving, stops(leaving).start)].map(
                |(chain, from)| Segment {
                    from,
                    to: from + 1,
                    beyond: Beyond::Wall,
                    next: 0,
                    outline: 0,
                    chain,
                },
            );
            let [a, b] = pair.map(|it| [outlines.point(it.from), outlines.point(it.to)]);
            if runs_back_along(a, b) || runs_back_along(b, a) {
                add_coarsest(outlines, pair.iter(), &mut self.faulty);
            }
        }
    }

    fn find_misplaced_loops(&mut self, outlines: &Outlines) {
        let (segments, mut start) = (&self.segments, 0);
        for outline in segments.chunk_by(|a, b| a.outline == b.outline) {
            let own = start..start + outline.len();
            start = own.end;
            let double_area: i64 =
                self.ends[own.clone()].iter().map(|[a, b]| a.as_i64vec2().perp_dot(b.as_i64vec2())).sum();
            let is_hole = outlines.loops[outline[0].outline].is_hole;
            if double_area.signum() != if is_hole { -1 } else { 1 } {
                add_coarsest(outlines, outline.iter(), &mut self.faulty);
            } else if is_hole && !is_inside_the_rest(&self.ends, own) {
                add_coarsest(outlines, segments.iter(), &mut self.faulty);
            }
        }
    }
}

/// Adds the candidates that are most worth refining, if any can be. A border within an area costs least to
/// change, and a wall that follows the cells no longer keeps the radius.
fn add_coarsest<'a>(
    outlines: &Outlines,
    candidates: impl Iterator<Item = &'a Segment> + Clone,
    faulty: &mut Vec<(Segment, Detail)>,
) {
    let rank = |it: &Segment| {
        (outlines.detail_of(it), !matches!(it.beyond, Beyond::Regions { same_mark: true, .. }))
    };
    let refinable = candidates
        .filter(|it| !matches!(it.beyond, Beyond::Seam | Beyond::TileCorner) && rank(it).0 < Detail::CELLS);
    let least = refinable.clone().map(rank).min();
    faulty.extend(refinable.filter(|it| Some(rank(it)) == least).map(|it| (*it, rank(it).0)));
}

/// Whether the other loops wind once round the start of the loop `own`.
fn is_inside_the_rest(ends: &[[IVec2; 2]], own: Range<usize>) -> bool {
    let point = ends[own.start][0];
    let crossing = |&[a, b]: &[IVec2; 2]| {
        let rises = i32::from(b.y > point.y) - i32::from(a.y > point.y);
        if (b - a).perp_dot(point - a).signum() == rises { rises } else { 0 }
    };
    ends[..own.start].iter().chain(&ends[own.end..]).map(crossing).sum::<i32>() == 1
}

/// Whether two segments have an end in common, and leave it in different directions.
#[inline]
fn only_share_an_end([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    let part =
        |one: IVec2, other: IVec2| one.perp_dot(other) != 0 || one.as_i64vec2().dot(other.as_i64vec2()) < 0;
    (b == c && part(a - b, d - c))
        || (a == d && part(b - a, c - d))
        || (a == c && part(b - a, d - c))
        || (b == d && part(a - b, c - d))
}

/// Whether the second segment runs the other way along the first, within a hairline of it.
#[inline]
fn runs_back_along([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    let (along, ends) = ((b - a).as_vec2(), [d, c].map(|end| (end - a).as_vec2()));
    if along.dot(ends[1] - ends[0]) <= 0.0 {
        return false;
    }
    let hairline = (HAIRLINE as f32 + 0.1) * along.length();
    let [start, end] = ends.map(|end| along.dot(end).clamp(0.0, along.length_squared()));
    end - start > hairline / 2.0 && ends.iter().all(|&end| along.perp_dot(end).abs() <= hairline)
}

#[inline]
fn touch([a, b]: [IVec2; 2], [c, d]: [IVec2; 2]) -> bool {
    let straddles = |from: IVec2, to: IVec2, [p, q]: [IVec2; 2]| {
        (to - from).perp_dot(p - from).signum() * (to - from).perp_dot(q - from).signum() <= 0
    };
    (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all()
        && straddles(a, b, [c, d])
        && straddles(c, d, [a, b])
}
