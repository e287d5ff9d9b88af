//! What the page's panel says.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use waymesh::glam::IVec3;
use waymesh::import::check::{Options, check};
use waymesh::query::debug::{area_colour, island_colour, islands_by_size};
use waymesh::query::{NavMesh, Polygon};
use waymesh::{Mesh, Scene, UpAxis, Vec3};

use crate::board::milliseconds;
use crate::source::{LevelSource, file_name};
use crate::subject::Subject;
use crate::{save, settings};

/// More would only slow the page down.
const MOST_LISTED: usize = 200;
const MOST_ISLANDS: usize = 5;
const UNCHECKED: &str = "The level could not be checked; waymesh check says why.";

/// An exported page has these too, so they name no folder. The counts are of `navmesh`, the ground on view.
pub fn about(subject: &Subject, navmesh: &NavMesh) -> Value {
    let (baked, query, islands) = (subject.navmesh(), subject.query(), islands_by_size(navmesh));
    let walkable: f64 = islands.iter().map(|island| island.1).sum();
    let island = |(rank, &(_, size))| (island_colour(rank), format!("{:.1}%", 100.0 * size / walkable));
    let areas: BTreeSet<_> = navmesh.polygons().map(Polygon::area).collect();
    let outline = subject.outline.get_or_init(|| outline(subject));
    let bounds = [Vec3::min, Vec3::max].map(|pick| outline.iter().copied().reduce(pick).unwrap_or_default());
    json!({
        "name": subject.name,
        "is_z_up": navmesh.up_axis() == UpAxis::Z,
        "is_2d": navmesh.axes().is_2d,
        "triangles": subject.level.as_ref().map(|level| level.1.triangle_count()),
        "polygons": navmesh.polygons().count(),
        "tiles": navmesh.layers().iter().flat_map(|(layer, _)| navmesh.tiles_on(layer)).count(),
        "islands": islands.len(),
        "links": navmesh.links().count(),
        "bake_ms": subject.bake_time.map(milliseconds),
        "bounds": bounds.map(|corner| corner.to_array()),
        "outline": outline.iter().map(Vec3::to_array).collect::<Vec<_>>(),
        "agent": subject.agent,
        "settings": settings::list(baked.agent_type(), &Default::default()),
        "radius": [baked.agent_type().radius, query.radius(), baked.max_radius()],
        "height": [baked.agent_type().height, query.height(), baked.max_height()],
        "area_key": areas.into_iter().map(|it| (area_colour(it), navmesh.areas().label(it))).collect::<Vec<_>>(),
        "island_key": islands.iter().enumerate().take(MOST_ISLANDS).map(island).collect::<Vec<_>>(),
    })
}

/// What only a live page needs. The agent type and its settings are those asked for, baked or not.
pub fn session(source: &LevelSource, subject: &Subject) -> Value {
    let agent = source.agent.as_ref().unwrap_or(&subject.agent);
    let agent_type = subject.agent_type(agent).unwrap_or(subject.navmesh().agent_type());
    json!({
        "agent": agent,
        "agents": subject.agent_types.iter().map(|it| &it.0).collect::<Vec<_>>(),
        "settings": settings::list(agent_type, &source.given),
        "scene_file": (!subject.is_folder).then(|| file_name(&save::destination(&source.path))),
        "warnings": subject.warnings.iter().take(MOST_LISTED).collect::<Vec<_>>(),
    })
}

/// What `waymesh check` finds. An exported page has these too, so they name no folder.
pub fn problems(file: &Path, scene: &Scene, navmesh: &NavMesh) -> Value {
    let mut options = Options::default();
    (options.up, options.agent_height) = (scene.up_axis(), navmesh.agent_type().height.into());
    let problems = match check(file, &options) {
        Ok(report) => report.problems,
        Err(_) => return json!({ "count": 0, "list": [], "error": UNCHECKED }),
    };
    let list = problems.iter().take(MOST_LISTED).map(|problem| {
        json!({
            "kind": problem.kind.name(),
            "place": file_name(&problem.file) + &problem.line.map(|line| format!(":{line}")).unwrap_or_default(),
            "object": problem.object,
            "at": problem.in_scene.unwrap_or(scene.up_axis().to_y_up(problem.at.as_vec3())).to_array(),
            "message": problem.message,
            "advice": problem.kind.advice(),
        })
    });
    json!({ "count": problems.len(), "list": list.collect::<Vec<_>>() })
}

/// The ground's farthest point in each of 26 directions, or the level's if there is no ground.
fn outline(subject: &Subject) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = subject.navmesh().polygons().flat_map(Polygon::corners).collect();
    if let (Some((_, scene)), true) = (&subject.level, points.is_empty()) {
        points.extend(scene.meshes().iter().flat_map(|mesh| mesh.vertices()).filter(|it| it.is_finite()));
        points.extend(scene.meshes().iter().filter_map(Mesh::terrain).flat_map(|it| it.bounds()));
    }
    if points.is_empty() {
        return vec![Vec3::NEG_ONE, Vec3::ONE];
    }
    drop_strays(&mut points, subject.navmesh().agent_type().height);
    let directions =
        (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1).filter(|&it| it != IVec3::ZERO);
    let farthest = |way: Vec3| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    directions.filter_map(|direction| farthest(direction.as_vec3())).collect()
}

/// A speck that is very far from the rest must not dwarf it.
fn drop_strays(points: &mut Vec<Vec3>, least_size: f32) {
    let [low, high] = [1, 4].map(|fifths| {
        let rank = fifths * (points.len() - 1) / 5;
        Vec3::from(
            [0, 1, 2]
                .map(|axis| points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]),
        )
    });
    let reach = 10.0 * (high - low).max_element().max(least_size);
    points.retain(|point| point.cmpge(low - reach).all() && point.cmple(high + reach).all());
}
