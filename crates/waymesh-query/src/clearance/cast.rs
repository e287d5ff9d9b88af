//! Where a disc that moves in a straight line first touches a wall.

use glam::DVec2;

use super::WallFinder;
use super::walls::{PlanWall, gap_squared};
use crate::filter::FilteredMesh;
use crate::mesh::Key;
use crate::search::Sightline;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// How far the disc has gone.
    pub distance: f64,
    /// Of length 1, from the wall to the disc's center.
    pub normal: DVec2,
}

impl WallFinder {
    /// The first contact along a line that starts on `polygon`, and goes over the polygons that are `crossed`.
    /// A wall that it only grazes, to within its tolerance, is passed.
    pub fn first_contact(
        &mut self,
        view: FilteredMesh,
        polygon: Key,
        line: &Sightline,
        crossed: impl Fn(Key) -> bool,
    ) -> Option<Contact> {
        let (margin, ends) = (view.margin(), [line.start, line.start + line.heading * line.length]);
        self.walls.clear();
        self.add_along(view, polygon, ends, margin);
        let mut first: Option<Contact> = None;
        for number in 0..self.walls.len() {
            let wall = self.walls[number];
            // A disc that starts a little too near may go on as long as it gets no nearer.
            let least =
                (margin - line.tolerance).min((1.0 - 1e-9) * wall.nearest(line.start).distance(line.start));
            if gap_squared(ends, wall.ends) < least * least
                && let Some(contact) = contact(&wall, line, margin)
                && first.is_none_or(|first| contact.distance < first.distance)
                && let center = line.start + line.heading * contact.distance
                && self.leads_to(view, wall.polygon, (center, margin + line.tolerance), &crossed)
            {
                first = Some(contact);
            }
        }
        first
    }
}

fn contact(wall: &PlanWall, line: &Sightline, radius: f64) -> Option<Contact> {
    let with_corner = |corner: DVec2| {
        let (along, aside) =
            (line.heading.dot(corner - line.start), line.heading.perp_dot(corner - line.start));
        (along > 0.0 && aside.abs() < radius).then(|| along - (radius * radius - aside * aside).sqrt())
    };
    let ([from, to], normal) = (wall.ends, wall.normal());
    let (room, approach) = (normal.dot(line.start - from), -normal.dot(line.heading));
    let is_abreast = |distance: &f64| {
        let center = line.start + line.heading * *distance;
        (center - from).dot(to - from) >= 0.0 && (center - to).dot(to - from) <= 0.0
    };
    let with_face =
        (room > 0.0 && approach > 0.0).then(|| ((room - radius) / approach).max(0.0)).filter(is_abreast);
    let distance =
        [with_face, with_corner(from), with_corner(to)].into_iter().flatten().reduce(f64::min)?.max(0.0);
    let center = line.start + line.heading * distance;
    Some(Contact { distance, normal: (center - wall.nearest(center)).normalize_or(normal) })
}
