//! Heightmaps.

use waymesh::explain::Explainer;
use waymesh::query::NavMesh;
use waymesh::world::World;
use waymesh::{AgentType, Area, Mesh, Obstacle, Scene, Shape, Terrain, Vec2, Vec3};

use crate::{Files, area_at, assert_near, path, picture, png};

/// 33 by 33 samples: level up to column 16, and then rising by 2,000 with each column. Each row is 100 higher.
fn samples() -> impl Iterator<Item = u16> {
    (0..33 * 33).map(|at: u16| 2000 * (at % 33).saturating_sub(16) + 100 * (at / 33))
}

fn heightmap() -> Vec<u8> {
    png([33; 2], png::ColorType::Grayscale, png::BitDepth::Sixteen, samples().flat_map(u16::to_be_bytes))
}

/// With two units between samples, and a unit for each 2,000.
fn scene(file: &str, more: &str) -> String {
    format!(
        "areas = {{ road = {{}}, scree = {{}} }}\n[[terrains]]\nfile = '{file}'\nsize = [64, 32.7675, 64]\nposition = [100, 5, 0]\n{more}"
    )
}

#[test]
fn a_png_and_a_raw_file_of_either_order_give_the_samples_heights() {
    let files = Files::new();
    files.write("a.png", heightmap());
    files.write("a.r16", Vec::from_iter(samples().flat_map(u16::to_le_bytes)));
    files.write("a.raw", Vec::from_iter(samples().flat_map(u16::to_be_bytes)));
    let [first, second, third] =
        ["a.png", "a.r16", "a.raw"].map(|file| files.level("a.toml", scene(file, "")).scene);
    assert!(first == second && first == third);
    let navmesh = waymesh::bake_scene(&first).unwrap();
    for [x, y, z] in [[110.0, 5.25, 10.0], [110.0, 6.25, 50.0], [152.0, 15.5, 20.0]] {
        assert_near(navmesh.query().height_at([x, y, z]).unwrap(), y, 0.1);
    }
    let z_up = files.navmesh("a.toml", "up = 'z'\nterrains = [{ file = 'a.png', size = [64, 64, 32.7675] }]");
    assert_near(path(&z_up, &[10.0, 50.0, 1.0], &[10.0, 10.0, 0.0]).corners()[0].y, 1.25, 0.1);
    assert!(files.level("a.png", heightmap()).warnings[0].contains("taken to be 32 by 32, and 4 from"));
}

#[test]
fn a_terrain_bakes_to_the_tiles_of_its_own_triangles() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..8 {
        let (columns, rows) = (random.usize(2..60), random.usize(2..60));
        let heights: Vec<_> = (0..columns * rows)
            .map(|_| if random.u8(..) == 0 { f32::NAN } else { 0.3 * random.f32() })
            .collect();
        let mut side = || (10.0 + 30.0 * random.f32()) * if random.bool() { 1.0 } else { -1.0 };
        let (position, extent) = (Vec3::new(side(), side(), side()), Vec2::new(side(), side()));
        let mut terrain = Terrain::of_heights(&heights, columns, position, extent).unwrap();
        terrain.paint(|at| (at.x < at.y).then_some(Area::JUMP));
        let mesh = Mesh::of_terrain(terrain);
        let [sampled, whole] = [mesh.clone(), mesh.triangulated(u32::MAX)].map(|mesh| {
            let mut scene = Scene::new();
            scene.add_mesh(mesh).unwrap();
            Vec::from_iter(
                waymesh::bake::bake(&scene, &AgentType::default())
                    .unwrap()
                    .iter()
                    .map(|tile| tile.to_bytes()),
            )
        });
        assert!(sampled == whole);
    }
}

#[test]
fn holes_slopes_masks_and_water_are_where_they_are_said_to_be() {
    let files = Files::new();
    files.write("a.png", heightmap());
    let is_hole = |x, y| (4..8).contains(&x) && (24..28).contains(&y);
    files.write("unity.png", picture([32; 2], |x, y| !is_hole(x, y)));
    files.write("unreal.png", picture([32; 2], is_hole));
    files.write("road.png", picture([8; 2], |_, y| y == 4));
    let areas = "slopes = [{ from = 20, to = 30, area = 'scree' }]\nmasks = [{ file = 'road.png', area = 'road' }]\nwater = { level = 5.5 }";
    for holes in ["holes = 'unity.png'", "holes = 'unreal.png'\nholes_are = 'white'"] {
        let navmesh = files.navmesh("a.toml", scene("a.png", &format!("{areas}\n{holes}")));
        let points =
            [[112.0, 52.0], [120.0, 52.0], [140.0, 52.0], [140.0, 36.0], [110.0, 17.0], [110.0, 23.0]];
        let found = points.map(|point| area_at(&navmesh, point).unwrap_or_default());
        assert_eq!(found, ["", "walk", "scree", "road", "water", "walk"]);
    }
    files.assert_refuses(
        "a.toml",
        scene("a.png", "holes = 'unreal.png'"),
        ":6: this picture is mostly black",
    );
}

#[test]
fn a_world_rebuilds_a_baked_terrain_and_a_rebake_keeps_its_tiles() {
    let files = Files::new();
    files.write("a.png", heightmap());
    let (mut scene, folder) =
        (files.level("a.toml", scene("a.png", "name = 'hill'")).scene, files.0.path().join("baked"));
    waymesh::world::bake_folder(&scene, &folder).unwrap();
    let (mut loaded, mut made) = (World::load(&folder).unwrap(), World::new(&scene).unwrap());
    assert!(
        made.set_pose(made.find::<Mesh>("hill").unwrap(), Vec3::X).unwrap_err().to_string().contains("fixed")
    );

    let obstacle = Obstacle::new(Shape::cuboid([9.0; 3]), Vec3::new(132.0, 6.0, 32.0));
    scene.add_obstacle(obstacle.clone()).unwrap();
    let tiles = |navmesh: &NavMesh| {
        std::collections::BTreeSet::from_iter(navmesh.tiles().map(|tile| tile.to_bytes()))
    };
    for world in [&mut loaded, &mut made] {
        world.add(obstacle.clone()).unwrap();
        world.finish().unwrap();
        assert!(tiles(world.navmesh()) == tiles(&waymesh::bake_scene(&scene).unwrap()));
    }
}

#[test]
fn explain_measures_a_terrains_slope() {
    let cliff =
        (0..17 * 9).map(|at| [0.0, 3.0, 6.0][(at % 17_usize).saturating_sub(7).min(2)]).collect::<Vec<f32>>();
    let mut scene = Scene::new();
    scene
        .add_mesh(Mesh::of_terrain(
            Terrain::of_heights(&cliff, 17, Vec3::ZERO, Vec2::new(32.0, 16.0)).unwrap(),
        ))
        .unwrap();
    let explanation = Explainer::new(&scene, &AgentType::default())
        .unwrap()
        .explain([4.0, 0.0, 8.0], [28.0, 6.0, 8.0])
        .unwrap();
    assert_eq!(explanation.barriers[0].reason.name(), "too-steep");
    assert_near(explanation.barriers[0].measured.unwrap(), 1.5_f32.atan().to_degrees(), 0.5);
}

#[test]
fn a_file_that_is_cut_short_or_boasts_is_refused() {
    let files = Files::new();
    // A PNG's last chunk and the checksum before it hold no pixels.
    files.assert_refuses_each_cut("a.png", &heightmap(), 20);
    files.assert_refuses("a.r16", [1; 2 * 33 * 33 - 2], "2176 bytes are no square");
    for (side, expected) in [(40_000, "may be 16385 on a side"), (16_000, "too few bytes")] {
        let mut file = Vec::new();
        png::Encoder::new(&mut file, side, side)
            .write_header()
            .unwrap()
            .write_chunk(png::chunk::IDAT, &[0; 9])
            .unwrap();
        files.assert_refuses("a.png", file, expected);
    }
    let shades = png([256, 2], png::ColorType::Grayscale, png::BitDepth::Eight, (0..=255).chain(0..=255));
    files.assert_refuses("a.png", shades, "[[terrains]]");
}
