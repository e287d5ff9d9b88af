//! A black-and-white picture as a 2D level, in which a pixel is one unit.

use std::ops::Range;
use std::path::Path;

use waymesh_core::glam::{UVec2, uvec2};
use waymesh_core::{Area, FloorPlan, Scene, UpAxis};

use super::{HALF, Image, is_light};
use crate::level::in_file;
use crate::{ImportError, Level};

/// The default agent fits through one pixel, unless the picture would then be more than 2,048 radii across.
const LEAST_RADIUS: f32 = 0.25;
const MOST_RADII: f32 = 2048.0;
const MAX_RUNS: usize = 1 << 23;

pub(super) fn level_of(
    file: &Path,
    image: &Image,
    up: Option<UpAxis>,
    mut scene: Scene,
) -> Result<Level, ImportError> {
    // Dark lines on a clear sheet are walls on a floor.
    let is_clear_ground = !image.pixels().any(is_light);
    let is_ground = |pixel: [u16; 4]| is_light(pixel) || (is_clear_ground && pixel[3] < HALF);
    let row = |y: u32| {
        (0..image.size.x)
            .map(|x| y < image.size.y && is_ground(image.pixel((y * image.size.x + x) as usize)))
            .collect()
    };
    let plan = trace(image.size, row).map_err(|message| ImportError::invalid(file, message))?;
    let radius = LEAST_RADIUS.max(image.size.max_element() as f32 / MOST_RADII);
    scene.add_mesh(plan.mesh(Some(4.0 * radius)).map_err(in_file(file))?).map_err(in_file(file))?;
    Level::in_2d(file, up, scene, radius)
}

/// The ground as rectangles, with walls round it. `row` must be all false past the last.
fn trace(size: UVec2, row: impl Fn(u32) -> Vec<bool>) -> Result<FloorPlan, String> {
    let (mut plan, mut above, mut count) = (FloorPlan::default(), vec![false; size.x as usize], 0);
    // The rectangles that reach down to this row, from the left, each with its first row.
    let mut open = Vec::<(Range<u32>, u32)>::new();
    for y in 0..=size.y {
        let here = row(y);
        let differs: Vec<bool> = above.iter().zip(&here).map(|(a, b)| a != b).collect();
        for Range { start, end } in runs(&differs) {
            plan.add_wall(&[uvec2(start, y), uvec2(end, y)].map(|end| end.as_vec2()));
            count += 1;
        }
        let mut next: Vec<_> = runs(&here).map(|run| (run, y)).collect();
        for (run, top) in open {
            match next.binary_search_by_key(&(run.start, run.end), |it| (it.0.start, it.0.end)) {
                Ok(same) => next[same].1 = top,
                Err(_) => {
                    let corners = [[run.start, top], [run.start, y], [run.end, y], [run.end, top]]
                        .map(|it| UVec2::from(it).as_vec2());
                    plan.add_floor(&corners, Area::WALK).map_err(|fault| fault.to_string())?;
                    corners.chunks(2).for_each(|side| plan.add_wall(side));
                }
            }
        }
        if count > MAX_RUNS {
            return Err(format!(
                "it has over {MAX_RUNS} edges between black and white; clean it up, or split it"
            ));
        }
        (above, open) = (here, next);
    }
    if count == 0 { Err("it has no white, which is the ground".into()) } else { Ok(plan) }
}

/// Each stretch that is true.
fn runs(row: &[bool]) -> impl Iterator<Item = Range<u32>> {
    let mut end = 0;
    row.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len() as u32;
        run[0].then(|| end - run.len() as u32..end)
    })
}
