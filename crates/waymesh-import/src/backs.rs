//! Double-sided faces look right whichever way they wind, so modellers never notice those that are flipped.

use rustc_hash::{FxHashMap, FxHashSet};
use waymesh_core::glam::DVec3;
use waymesh_core::sets::Sets;
use waymesh_core::{UpAxis, Vec3};

use crate::model::Face;

/// Faces that are joined by their vertices.
#[derive(Default)]
struct ConnectedFaces {
    /// In plan view.
    facing_up: f64,
    facing_down: f64,
    area: f64,
    /// The sum of the faces' areas as vectors, which is zero if it is closed.
    leak: DVec3,
    volume: f64,
}

impl ConnectedFaces {
    /// Either a sheet that faces down, or a closed shape that faces inwards. The second may be a room,
    /// so it keeps its floor as well.
    fn is_seen_from_behind(&self) -> bool {
        self.facing_up < 0.1 * self.facing_down
            || (self.leak.length() < 1e-4 * self.area && self.volume < 0.0)
    }
}

/// The numbers of those of an object's faces whose backs are floors.
pub(crate) fn backs(faces: &[Face], up: UpAxis) -> FxHashSet<usize> {
    let up = up.to_level(Vec3::Y).as_dvec3();
    let facing = |face: &Face| {
        let spoke = |corner| face.point(corner) - face.point(0);
        (2..face.corners().len()).map(|corner| spoke(corner - 1).cross(spoke(corner))).sum::<DVec3>()
    };
    let candidates: Vec<&Face> =
        faces.iter().filter(|it| it.is_double_sided() && facing(it).dot(up) < 0.0).collect();
    let Some(origin) = candidates.first().map(|face| face.point(0)) else { return FxHashSet::default() };
    let (mut joined, mut pieces) = (Joined::of(faces), FxHashMap::<u32, ConnectedFaces>::default());
    for face in faces {
        let (piece, facing) = (pieces.entry(joined.root(face.corners()[0])).or_default(), facing(face));
        piece.facing_up += facing.dot(up).max(0.0);
        piece.facing_down -= facing.dot(up).min(0.0);
        piece.area += facing.length();
        piece.leak += facing;
        piece.volume += facing.dot(face.point(0) - origin);
    }
    let flipped =
        candidates.into_iter().filter(|it| pieces[&joined.root(it.corners()[0])].is_seen_from_behind());
    flipped.map(|face| face.number()).collect()
}

/// The sets of an object's vertices, whose numbers are consecutive. Those in one place count as one.
struct Joined {
    first: u32,
    sets: Sets,
}

impl Joined {
    fn of(faces: &[Face]) -> Self {
        let corners = || faces.iter().flat_map(|face| face.corners()).copied();
        let (first, last) = (corners().min().unwrap_or(0), corners().max().unwrap_or(0));
        let (mut sets, mut by_place) = (Sets::new((last - first) as usize + 1), FxHashMap::default());
        for face in faces {
            for (number, &corner) in face.corners().iter().enumerate() {
                let twin = *by_place.entry(face.point(number).to_array().map(f64::to_bits)).or_insert(corner);
                sets.join(corner - first, twin - first);
                sets.join(corner - first, face.corners()[0] - first);
            }
        }
        Self { first, sets }
    }

    fn root(&mut self, vertex: u32) -> u32 {
        self.sets.root(vertex - self.first)
    }
}
