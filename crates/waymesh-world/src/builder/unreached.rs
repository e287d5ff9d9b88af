//! Which polygons of a rebuilt tile are the ground that no seed point reached.

use waymesh_bake::components_of;
use waymesh_core::Tile;
use waymesh_core::glam::{DVec3, Vec3Swizzles};
use waymesh_core::plan::turn;
use waymesh_core::sort::StableSort;

/// The polygons of `rebuilt` that continue what was `hidden` of the `earlier` tile, in order. Ground that
/// joins any that was shown, or any of `added`, is shown, as is ground that is all new. Floors within
/// `climb` are one floor.
pub(super) fn still_hidden(
    rebuilt: &Tile,
    (earlier, hidden): (&Tile, &[u32]),
    added: Option<&Tile>,
    climb: f64,
) -> Vec<u32> {
    let centres = added.into_iter().flat_map(|tile| (0..tile.polygon_count()).map(|it| centre(tile, it)));
    let added: Vec<_> = centres.filter_map(|centre| polygon_at(rebuilt, centre, climb)).collect();
    let stays_hidden = |component: &Vec<u32>| {
        let beneath =
            component.iter().filter_map(|&it| polygon_at(earlier, centre(rebuilt, it as usize), climb));
        beneath.map(|old| hidden.binary_search(&old).is_ok()).min() == Some(true)
            && !component.iter().any(|polygon| added.contains(polygon))
    };
    let mut found: Vec<_> = components_of(rebuilt).into_iter().filter(stays_hidden).flatten().collect();
    found.stable_sort();
    found
}

fn centre(tile: &Tile, polygon: usize) -> DVec3 {
    let corners = tile.corners(polygon);
    let mean = corners.iter().map(|it| tile.vertex(it.vertex)).sum::<DVec3>() / corners.len() as f64;
    mean.with_y(tile.height_at(polygon, mean.xz()))
}

fn polygon_at(tile: &Tile, point: DVec3, within: f64) -> Option<u32> {
    let holds = |&polygon: &usize| {
        let is_inside = |(from, to, _)| turn(tile.vertex(from).xz(), tile.vertex(to).xz(), point.xz()) >= 0.0;
        tile.edges(polygon).all(is_inside) && (tile.height_at(polygon, point.xz()) - point.y).abs() <= within
    };
    (0..tile.polygon_count()).find(holds).map(|polygon| polygon as u32)
}
