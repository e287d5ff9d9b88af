//! FBX, STL, PLY, terrains and 2D levels, each against what its geometry says.

mod fbx;
mod flat;
mod meshes;
mod terrain;
mod tiled;

use std::path::PathBuf;

use tempfile::TempDir;
use waymesh::import::{Level, Overrides, read_level};
use waymesh::query::{NavMesh, Path};
use waymesh::{Axes, Vec3};

/// A folder to write a level's files into.
struct Files(TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let file = self.0.path().join(name);
        std::fs::write(&file, contents).unwrap();
        file
    }

    fn level(&self, name: &str, contents: impl AsRef<[u8]>) -> Level {
        read_level(self.write(name, contents), &Overrides::default())
            .unwrap_or_else(|error| panic!("{error}"))
    }

    fn navmesh(&self, name: &str, contents: impl AsRef<[u8]>) -> NavMesh {
        waymesh::bake_scene(&self.level(name, contents).scene).unwrap()
    }

    #[track_caller]
    fn assert_refuses(&self, name: &str, contents: impl AsRef<[u8]>, expected: &str) {
        let error = read_level(self.write(name, contents), &Overrides::default()).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(expected), "{error}");
    }

    /// However little of its end is lost, beyond `spare` bytes that say nothing.
    #[track_caller]
    fn assert_refuses_each_cut(&self, name: &str, whole: &[u8], spare: usize) {
        for length in (0..whole.len() - spare).rev().step_by(whole.len() / 300 + 1) {
            let outcome = read_level(self.write(name, &whole[..length]), &Overrides::default());
            assert!(outcome.is_err(), "{length} of {} bytes pass", whole.len());
        }
    }
}

/// The ways in which people save a text.
fn saved_otherwise(text: &str) -> [Vec<u8>; 4] {
    let utf_16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\n\n").into(),
        format!("\u{feff}{text}").into(),
        utf_16,
    ]
}

fn png(
    size: [u32; 2],
    colour: png::ColorType,
    depth: png::BitDepth,
    bytes: impl IntoIterator<Item = u8>,
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter(bytes)).unwrap();
    file
}

/// White where `is_white` of a column and a row.
fn picture(size: [u32; 2], is_white: impl Fn(u32, u32) -> bool) -> Vec<u8> {
    let pixels = (0..size[0] * size[1]).map(|at| 255 * u8::from(is_white(at % size[0], at / size[0])));
    png(size, png::ColorType::Grayscale, png::BitDepth::Eight, pixels)
}

/// Between points in the level's own axes.
fn path(navmesh: &NavMesh, from: &[f32], to: &[f32]) -> Path {
    let [from, to] = [from, to].map(|point| navmesh.axes().to_y_up(point).unwrap());
    navmesh.query().path(from, to).unwrap()
}

/// The name of the area at a point of the plan, if there is ground there.
fn area_at(navmesh: &NavMesh, [x, z]: [f32; 2]) -> Option<String> {
    let extents = waymesh::query::Extents { across: 1e-3, up: 1e3 };
    let spot = navmesh.query().nearest_within(Vec3::new(x, 0.0, z), extents).ok()?;
    Some(navmesh.areas().label(navmesh.polygon(spot.polygon()).unwrap().area()))
}

#[track_caller]
fn assert_near(value: f32, expected: f32, within: f32) {
    assert!((value - expected).abs() <= within, "{value} is not {expected}");
}

#[test]
fn the_samples_bake_with_no_warning() {
    for (name, axes) in [("island.toml", Axes::default()), ("village.tmx", Axes::PIXELS)] {
        let file = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets").join(name);
        let level = read_level(file, &Overrides::default()).unwrap();
        let mut build = waymesh::Build::new(&level.scene).unwrap();
        let navmesh = NavMesh::from_store(&build.run_in_memory(false).unwrap(), None).unwrap();
        assert_eq!((level.warnings, build.warnings, navmesh.axes()), (vec![], vec![], axes));
        assert!(
            ["road", "water"]
                .iter()
                .all(|name| navmesh.polygons().any(|it| navmesh.areas().label(it.area()) == *name))
        );
    }
}
