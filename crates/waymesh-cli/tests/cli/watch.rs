use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;
use waymesh::world::World;

use crate::workshop::{Workshop, field, floor};

struct Watcher(Child, Receiver<Value>);

impl Watcher {
    fn of(workshop: &Workshop, level: &str) -> Self {
        let mut command = workshop.command(&format!("bake {level} --watch --force --json"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut lines, (sender, reports)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        thread::spawn(move || {
            lines.try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        Self(child, reports)
    }

    #[track_caller]
    fn next(&self) -> Value {
        self.1.recv_timeout(Duration::from_secs(300)).unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and(self.0.wait()).unwrap();
    }
}

/// As editors do, so that no half of it is ever seen.
fn save(workshop: &Workshop, name: &str, text: &str) {
    workshop.write("draft", text);
    fs::rename(workshop.path("draft"), workshop.path(name)).unwrap();
}

#[test]
fn a_save_is_rebaked_and_a_running_world_takes_the_tile_that_changed() {
    let workshop = Workshop::with(&field());
    let watcher = Watcher::of(&workshop, "level.obj");
    assert_eq!(watcher.next()["tiles_rebuilt"], 8);
    let mut world = World::load(workshop.path("level")).unwrap();
    world.finish().unwrap();

    save(&workshop, "level.obj", "v 0 0 0\nf 1 2 3");
    assert!(watcher.next()["error"].as_str().unwrap().contains("level.obj:2"));
    assert!(!world.reload().unwrap());

    save(&workshop, "level.obj", &(field() + &floor([6.0, 8.0], 2.0, [4.0, 6.0])));
    assert_eq!(watcher.next()["tiles_rebuilt"], 1);
    assert!(world.reload().unwrap());
    world.update().unwrap();
    assert_eq!(world.changed_tiles().len(), 1);
}

#[test]
fn the_files_that_a_scene_names_are_watched_even_before_they_exist() {
    let workshop = Workshop::with(&field());
    workshop.write("scene.toml", "[[meshes]]\nfile = 'level.obj'\n[[meshes]]\nfile = 'annex.obj'");
    let watcher = Watcher::of(&workshop, "scene.toml");
    assert!(watcher.next()["error"].as_str().unwrap().contains("annex.obj"));
    for (east, tiles) in [(108.0, 9), (120.5, 10)] {
        save(&workshop, "annex.obj", &floor([100.0, east], 0.0, [4.0, 12.0]));
        // A file that appears just as it is first read may have changed since, so it is read once more.
        let rebake = std::iter::repeat_with(|| watcher.next()).find(|report| report["tiles_rebuilt"] != 0);
        assert_eq!(rebake.unwrap()["tiles"], tiles);
    }
    workshop.refuses("bake typo.obj --watch", &["typo.obj", "no such file"]);
}
