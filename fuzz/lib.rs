//! What the targets share. Readers take files, so each input becomes one in a scratch folder.

use std::path::PathBuf;
use std::sync::LazyLock;

use waymesh::import::check::{Options, check, repair};
use waymesh::import::{Overrides, read_level};

/// It holds the seeds too, for inputs to name.
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("part.obj"), include_str!("seeds/obj/shapes.obj")).unwrap();
    std::fs::write(folder.path().join("part.map"), include_str!("seeds/map/quake.map")).unwrap();
    std::fs::write(folder.path().join("part.vmf"), "world { }").unwrap();
    folder
});

/// Writes an input, unless it may name a file outside the scratch folder.
pub fn as_file(extension: &str, input: &[u8]) -> Option<PathBuf> {
    let is_path = |pair: &[u8]| matches!(pair, b".." | [b'"' | b'\'', b'/' | b'\\' | b'%']);
    let file = FOLDER.path().join("input").with_extension(extension);
    (!input.windows(2).any(is_path)).then(|| std::fs::write(&file, input).map(|()| file).unwrap())
}

/// Reads, checks and repairs a level. In a format that is repaired, whatever can be checked must have a repair.
pub fn exercise(extension: &str, input: &[u8]) {
    let Some(file) = as_file(extension, input) else { return };
    _ = read_level(&file, &Overrides::default());
    if check(&file, &Options::default()).is_ok() && ["obj", "gltf", "map", "vmf"].contains(&extension) {
        repair(&file, &Options::default()).unwrap();
    }
}
