//! Mending a brush that has only planes.

use waymesh_core::glam::DVec3;

use crate::brush::{Plane, Solid, Unsound};
use crate::check::finding::counted;
use crate::check::planes::{marks_one_corner, turned_right};
use crate::map::{Brush, TOLERANCE};

const MOST_CAPS: usize = 3;

/// What the brush should be, and what it took. No pieces means that it should go.
pub(super) fn mend(brush: &Brush) -> Option<(Vec<Solid>, Vec<String>)> {
    let mut planes = brush.planes();
    let (solid, action) = match brush.solid() {
        Ok(solid) => (solid, None),
        Err(why) => match (turned_right(&planes), why) {
            (Some((None, solid)), _) => (solid, Some("flipped every face".into())),
            (Some((Some(side), solid)), _) => {
                (solid, Some(format!("flipped the face on line {}", brush.sides[side].line)))
            }
            (None, Unsound::Empty) => {
                return Some((Vec::new(), vec!["removed it, as it has no volume".into()]));
            }
            (None, Unsound::Open { .. }) => {
                let solid = capped(brush, &mut planes)?;
                let holes = counted(planes.len() - brush.sides.len(), "hole");
                (solid, Some(format!("capped {holes} where the other faces' points end")))
            }
        },
    };
    let spare = planes.len() - solid.faces.len();
    let removal = (spare > 0).then(|| format!("removed {} that added no face", counted(spare, "plane")));
    Some((vec![solid], action.into_iter().chain(removal).collect()))
}

/// Editors mostly give a plane by its face's own corners, so these tell where a lost face was.
fn capped(brush: &Brush, planes: &mut Vec<Option<Plane>>) -> Option<Solid> {
    let marks =
        brush.sides.iter().flat_map(|side| &side.points[..if marks_one_corner(side) { 1 } else { 3 }]);
    let inside = |point: &&DVec3| planes.iter().flatten().all(|plane| plane.height(**point) <= TOLERANCE);
    let marks: Vec<DVec3> = marks.filter(inside).copied().collect();
    for _ in 0..=MOST_CAPS {
        let (corners, towards) = match Solid::behind(planes, TOLERANCE) {
            Ok(solid) => return Some(solid),
            Err(Unsound::Open { corners, towards }) => (corners, towards),
            Err(Unsound::Empty) => return None,
        };
        let mut known = Vec::<DVec3>::new();
        for &point in corners.iter().chain(&marks) {
            if known.iter().all(|other| other.distance(point) > TOLERANCE) {
                known.push(point);
            }
        }
        planes.push(Some(cap(&known, towards, planes)?));
    }
    None
}

/// A face that the points span, if there is a clear one; else a plane just beyond them all.
fn cap(points: &[DVec3], towards: DVec3, planes: &[Option<Plane>]) -> Option<Plane> {
    let normals = || planes.iter().flatten().map(|plane| plane.normal);
    let opposite = normals().map(|normal| -normal).find(|normal| normal.dot(towards) > 0.95);
    let fewest_points = if opposite.is_some() { 4 } else { 3 };
    let is_face = |plane: &Plane| {
        plane.normal.dot(towards) > 0.3
            && normals().all(|normal| normal.dot(plane.normal) < 0.9999)
            && points.iter().all(|&point| plane.height(point) <= TOLERANCE)
            && points.iter().filter(|&&point| plane.height(point) >= -TOLERANCE).count() >= fewest_points
    };
    let few = &points[..points.len().min(32)];
    let triples =
        few.iter().flat_map(|&a| few.iter().flat_map(move |&b| few.iter().map(move |&c| [a, b, c])));
    let spanned = triples.filter_map(|triple| Plane::of(&triple)).filter(is_face);
    spanned.max_by(|a, b| a.normal.dot(towards).total_cmp(&b.normal.dot(towards))).or_else(|| {
        let normal = opposite.unwrap_or(towards);
        let anchor = points.iter().copied().max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)))?;
        Some(Plane { normal, anchor })
    })
}
