//! Debug geometry, against the polygons that it is drawn from.

use std::collections::BTreeSet;

use glam::{Vec3Swizzles, vec2};
use waymesh_core::Link;
use waymesh_query::debug::{Colouring, Drawing, LineKind};

use crate::worlds::{World, assert_near, rectangle, sides, whole_tile};

fn plan_length(drawing: &Drawing, kind: LineKind) -> f32 {
    let lines = drawing.lines.iter().filter(|line| line.kind == kind);
    lines.map(|line| line.ends[0].xz().distance(line.ends[1].xz())).sum()
}

#[test]
fn triangles_face_up_and_cover_the_ground_and_each_edge_is_drawn_once() {
    for seed in 0..4 {
        let navmesh = World::random(seed).navmesh();
        let drawing = Drawing::of(&navmesh, Colouring::Area);
        let areas =
            drawing.triangles.iter().map(|it| it.corners).map(|[a, b, c]| (b - a).cross(c - a).y / 2.0);
        assert_near(areas.sum::<f32>() / navmesh.polygons().map(|it| it.size()).sum::<f32>(), 1.0, 1e-3);

        let (mut perimeter, mut shared) = (0.0, 0.0);
        for polygon in navmesh.polygons() {
            let corners: Vec<_> = polygon.corners().map(|corner| corner.xz()).collect();
            perimeter += sides(&corners).map(|(a, b)| a.distance(b)).sum::<f32>();
            shared +=
                polygon.neighbours().map(|it| it.stretch[0].xz().distance(it.stretch[1].xz())).sum::<f32>();
        }
        let inner = plan_length(&drawing, LineKind::Edge) + plan_length(&drawing, LineKind::Seam);
        assert_near(2.0 * inner / shared, 1.0, 1e-3);
        assert_near(plan_length(&drawing, LineKind::Wall) / (perimeter - shared), 1.0, 1e-3);
    }
}

#[test]
fn an_edge_is_a_wall_where_its_neighbour_ends() {
    let mut world = World::empty(1.0, 0);
    world.put(0, 0, &[whole_tile(0.0)]);
    world.put(1, 0, &[rectangle(vec2(0.0, 6.0), vec2(10.0, 10.0), 0.0)]);
    let drawing = Drawing::of(&world.navmesh(), Colouring::Tile);
    assert_near(plan_length(&drawing, LineKind::Seam), 4.0, 1e-4);
    assert_near(plan_length(&drawing, LineKind::Wall), 96.0 + 20.0, 1e-4);
}

#[test]
fn colours_tell_islands_and_tiles_apart() {
    let navmesh = World::floor(1.0, 0, 4, |x, z| z == 0 && x != 2).navmesh();
    let colours = |colouring| {
        Drawing::of(&navmesh, colouring).triangles.iter().map(|it| it.colour).collect::<BTreeSet<_>>().len()
    };
    assert_eq!([Colouring::Area, Colouring::Island, Colouring::Tile].map(colours), [1, 2, 3]);
}

#[test]
fn links_and_paths_are_drawn_from_end_to_end() {
    let mut navmesh = World::floor(1.0, 0, 3, |x, z| z == 0 && x != 1).navmesh();
    navmesh.add_link(Link::new([20.0, 0.0, 5.0], [50.0, 0.0, 5.0])).unwrap();
    navmesh.add_link(Link::new([20.0, 0.0, 9.0], [20.0, 0.0, 90.0])).unwrap();
    let mut drawing = Drawing::of(&navmesh, Colouring::Area);
    for (kind, far) in [(LineKind::Link, vec2(50.0, 5.0)), (LineKind::LooseLink, vec2(20.0, 90.0))] {
        let ends = drawing.lines.iter().filter(|line| line.kind == kind).flat_map(|line| line.ends);
        assert_eq!(ends.filter(|end| end.xz() == far).count(), 3, "the arc and two barbs");
    }
    drawing.add_path(&navmesh, &navmesh.query().path([2.0, 0.0, 5.0], [62.0, 0.0, 5.0]).unwrap()).unwrap();
    assert_near(plan_length(&drawing, LineKind::Path), 60.0, 1e-3);
}
