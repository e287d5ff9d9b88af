//! Obstacles as solids, and volumes and gates as their edges.

use serde_json::Value;
use waymesh::bake::mesh_of_shape;
use waymesh::bake::parry3d::shape::{Capsule, ConvexPolyhedron, Cuboid, Cylinder};
use waymesh::query::debug::{Colour, area_colour};
use waymesh::{Area, Mesh, Obstacle, Pose, Scene, Shape, Vec3};

use super::Sketch;
use super::level::Surface;
use crate::view::board::Part;

const FIXED: Colour = [198, 158, 122, 255];
const DROPPED: Colour = [255, 150, 70, 255];
const EDGE: Colour = [40, 24, 12, 110];
const GATE: Colour = [255, 255, 255, 170];

/// Those of the level itself.
pub fn of_scene(scene: &Scene) -> Sketch {
    let mut sketch = Sketch::default();
    scene.obstacles().iter().for_each(|it| add(&mut sketch, &it.shape, it.pose, Some(FIXED), EDGE));
    scene.volumes().iter().for_each(|it| add(&mut sketch, &it.shape, it.pose, None, area_colour(it.area)));
    scene.gates().for_each(|(_, it)| add(&mut sketch, &it.shape, it.pose, None, GATE));
    sketch
}

/// The facts of each gain `triangles`: how many it and those before it have, to tell which was picked.
pub fn obstacles(dropped: impl Iterator<Item = (Obstacle, Value)>) -> Part {
    let mut sketch = Sketch::default();
    let list = dropped.map(|(obstacle, mut facts)| {
        add(&mut sketch, &obstacle.shape, obstacle.pose, Some(DROPPED), EDGE);
        facts["triangles"] = sketch.triangle_count().into();
        facts
    });
    let list = list.collect();
    sketch.into_part(list)
}

fn add(sketch: &mut Sketch, shape: &Shape, pose: Pose, fill: Option<Colour>, edge: Colour) {
    let surface = Surface::welding(mesh_of(shape).map(|mesh| mesh.posed(pose)));
    let at = |vertex: u32| surface.vertices[vertex as usize];
    if let Some(fill) = fill {
        surface.triangles.iter().for_each(|triangle| sketch.triangle(triangle.map(at), fill));
    }
    surface.creases().into_iter().for_each(|ends| sketch.line(ends.map(at), edge));
}

fn mesh_of(shape: &Shape) -> Option<Mesh> {
    let mesh = |shape: &dyn waymesh::bake::parry3d::shape::Shape| mesh_of_shape(shape, Area::UNWALK).ok();
    match *shape {
        Shape::Box { size } => mesh(&Cuboid::new(size / 2.0)),
        Shape::Cylinder { radius, height } => mesh(&Cylinder::new(height / 2.0, radius)),
        Shape::Capsule { radius, height } => mesh(&Capsule::new_y(height / 2.0 - radius, radius)),
        Shape::Hull { ref points } => mesh(&ConvexPolyhedron::from_convex_hull(points)?),
        Shape::Prism { ref outline, height } => {
            let ends =
                outline.iter().flat_map(|at| [-0.5, 0.5].map(|end| Vec3::new(at.x, end * height, at.y)));
            mesh_of(&Shape::Hull { points: ends.collect() })
        }
        _ => None,
    }
}
