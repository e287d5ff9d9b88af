use std::fs;
use std::path::Path;

use waymesh_build::{FolderWriter, WriteError, clear_folder, write_folder};
use waymesh_core::{Tile, TileEntry};
use waymesh_store::{read_index, read_tile};

use crate::sketch::{index, varied};

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|f| f.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn load(folder: &Path) -> Vec<Tile> {
    read_index(folder).unwrap().tiles.iter().filter_map(|entry| read_tile(folder, entry).unwrap()).collect()
}

fn row(count: i32, y: f32) -> Vec<Tile> {
    (0..count).map(|column| varied(column, y)).collect()
}

/// A writer that has added `tiles` and not committed them.
fn halfway(folder: &Path, tiles: &[Tile]) -> FolderWriter {
    let mut writer = FolderWriter::open(folder).unwrap();
    for (tile, bytes) in tiles.iter().map(|tile| (tile, tile.to_bytes())) {
        writer.add_tile(&TileEntry::new(tile.coord(), 0, tile.polygon_count(), &bytes), &bytes).unwrap();
    }
    writer
}

#[test]
fn a_new_navmesh_replaces_every_file_of_the_old() {
    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), index(), &row(3, 0.0)).unwrap();
    write_folder(folder.path(), index(), &row(2, 1.0)).unwrap();
    assert_eq!((load(folder.path()), names(folder.path()).len()), (row(2, 1.0), 4));
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), index(), &row(2, 0.0)).unwrap();
    let before = names(folder.path());
    let repeated = [varied(0, 0.0), varied(1, 1.0), varied(1, 2.0)];
    assert!(matches!(write_folder(folder.path(), index(), &repeated), Err(WriteError::RepeatedTile { .. })));
    assert_eq!((load(folder.path()), names(folder.path())), (row(2, 0.0), before));
    drop(halfway(&folder.path().join("new"), &row(2, 0.0)));
    assert!(!folder.path().join("new").exists());
}

#[test]
fn a_killed_write_leaves_the_earlier_navmesh_and_is_cleaned_up_later() {
    let [folder, killed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write_folder(folder.path(), index(), &row(2, 0.0)).unwrap();
    let _writer = halfway(folder.path(), &row(4, 1.0));
    // Windows deletes the lock of a process that is killed.
    for name in names(folder.path()).into_iter().filter(|name| !cfg!(windows) || name != ".waymesh-lock") {
        fs::copy(folder.path().join(&name), killed.path().join(&name)).unwrap();
    }
    fs::write(killed.path().join(".waymesh-partial"), "WA").unwrap();
    assert_eq!(load(killed.path()), row(2, 0.0));
    write_folder(killed.path(), index(), &row(1, 2.0)).unwrap();
    assert_eq!(names(killed.path()).len(), 3);
}

#[test]
fn other_files_outlive_writing_and_clearing() {
    let folder = tempfile::tempdir().unwrap();
    let theirs = ["notes.txt", "tile_0_0.bin", "tile_0_0_0123456789abcdef.bin"];
    theirs.iter().for_each(|name| fs::write(folder.path().join(name), "mine").unwrap());
    write_folder(folder.path(), index(), &row(2, 0.0)).unwrap();
    fs::write(folder.path().join("spare.bin"), varied(0, 0.0).to_bytes()).unwrap();
    assert_eq!(clear_folder(folder.path()).unwrap(), 4);
    assert_eq!(names(folder.path()), [theirs[0], "spare.bin", theirs[1], theirs[2]]);
}

#[test]
fn another_programs_index_is_never_touched() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("index.bin"), "mine").unwrap();
    assert!(matches!(write_folder(folder.path(), index(), &row(1, 0.0)), Err(WriteError::Foreign { .. })));
    assert!(matches!(clear_folder(folder.path()), Err(WriteError::Foreign { .. })));
    assert_eq!(names(folder.path()), ["index.bin"]);
    assert_eq!(fs::read(folder.path().join("index.bin")).unwrap(), b"mine");
}

#[test]
fn a_damaged_folder_can_be_written_again_and_cleared() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("navmesh");
    write_folder(&folder, index(), &row(3, 0.0)).unwrap();
    fs::write(folder.join("index.bin"), "garbage").unwrap();
    let entry = write_folder(&folder, index(), &row(1, 1.0)).unwrap().tiles[0];
    fs::write(folder.join(entry.file_name().unwrap()), "garbage").unwrap();
    assert_eq!(clear_folder(&folder).unwrap(), 3);
    assert!(!folder.exists());
}

#[test]
fn only_intact_tiles_from_the_same_input_are_reused() {
    let folder = tempfile::tempdir().unwrap();
    let entries = write_folder(folder.path(), index(), &row(3, 0.0)).unwrap().tiles;
    fs::remove_file(folder.path().join(entries[1].file_name().unwrap())).unwrap();
    fs::write(folder.path().join(entries[2].file_name().unwrap()), varied(2, 1.0).to_bytes()).unwrap();
    let writer = FolderWriter::open(folder.path()).unwrap();
    let reused: Vec<_> = entries.iter().map(|entry| writer.reusable(entry.coord, entry.input_hash)).collect();
    assert_eq!(reused, [Some(entries[0]), None, None]);
    assert_eq!(writer.reusable(entries[0].coord, entries[0].input_hash + 1), None);
}

#[test]
fn writers_at_the_same_time_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let write = |count: i32| loop {
        match write_folder(folder.path(), index(), &row(count, count as f32)) {
            Err(WriteError::Busy { .. }) => std::thread::yield_now(),
            written => break written.unwrap(),
        }
    };
    std::thread::scope(|scope| {
        for count in 1..=4 {
            scope.spawn(move || (0..10).for_each(|_| _ = write(count)));
        }
    });
    let tiles = load(folder.path());
    assert_eq!(tiles, row(tiles.len() as i32, tiles.len() as f32));
    assert_eq!(names(folder.path()).len(), tiles.len() + 2);
    let _writer = FolderWriter::open(folder.path()).unwrap();
    assert!(matches!(clear_folder(folder.path()), Err(WriteError::Busy { .. })));
}
