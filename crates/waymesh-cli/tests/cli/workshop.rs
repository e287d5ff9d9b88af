//! A scratch folder in which to write levels and run commands.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub struct Workshop(tempfile::TempDir);

/// A level floor over these spans of x and z. Floors can be joined end to end into one level.
pub fn floor([west, east]: [f32; 2], y: f32, [north, south]: [f32; 2]) -> String {
    format!(
        "v {west} {y} {north}\nv {west} {y} {south}\nv {east} {y} {south}\nv {east} {y} {north}\nf -4 -3 -2 -1\n"
    )
}

/// A floor of 4 by 2 tiles, round the origin.
pub fn field() -> String {
    floor([-30.0, 30.0], 1.0, [-10.0, 10.0])
}

/// A box of a Quake map, with its top first.
pub fn brush([west, south, bottom]: [i32; 3], [east, north, top]: [i32; 3], material: &str) -> String {
    let sides = [
        [[west, south, top], [west, north, top], [east, north, top]],
        [[west, south, bottom], [east, south, bottom], [east, north, bottom]],
        [[west, south, bottom], [west, north, bottom], [west, north, top]],
        [[east, south, bottom], [east, south, top], [east, north, top]],
        [[west, south, bottom], [west, south, top], [east, south, top]],
        [[west, north, bottom], [east, north, bottom], [east, north, top]],
    ];
    let side = |points: [[i32; 3]; 3]| {
        points.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat() + material + " 0 0 0 1 1\n"
    };
    format!("{{\n{}}}\n", sides.map(side).concat())
}

/// An entity of a Quake map. `keys` has single quotes.
pub fn entity(class: &str, keys: &str, brushes: &str) -> String {
    format!("{{\n'classname' '{class}' {keys}\n{brushes}}}\n").replace('\'', "\"")
}

impl Workshop {
    /// With `level` in level.obj.
    pub fn with(level: &str) -> Self {
        let workshop = Self(tempfile::tempdir().unwrap());
        workshop.write("level.obj", level);
        workshop
    }

    /// With `level` baked into the folder "level", too.
    pub fn baked(level: &str) -> Self {
        let workshop = Self::with(level);
        workshop.json("bake level.obj");
        workshop
    }

    /// With the sample scene in harbour.toml.
    pub fn with_the_harbour() -> Self {
        let workshop = Self::with("");
        workshop.write("harbour.toml", include_str!("../../../../assets/harbour.toml"));
        workshop.write("block.obj", include_str!("../../../../assets/block.obj"));
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names and contents of a folder's files.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let read =
            |file: fs::DirEntry| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap());
        fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap).map(read).collect()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_waymesh"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    /// What a command that succeeds prints for people.
    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        String::from_utf8(self.ending_with(0, words).stdout).unwrap()
    }

    /// The one object that a command that succeeds prints.
    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_slice(&self.ending_with(0, &format!("{words} --json")).stdout).unwrap()
    }

    /// The command fails, and says all of `phrases` both to people and in JSON.
    #[track_caller]
    pub fn refuses(&self, words: &str, phrases: &[&str]) {
        let plain = self.ending_with(2, words);
        let json: Value =
            serde_json::from_slice(&self.ending_with(2, &format!("--json {words}")).stdout).unwrap();
        assert_eq!(plain.stdout, b"");
        for message in [&String::from_utf8_lossy(&plain.stderr), json["error"].as_str().unwrap()] {
            assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{words}: {message}");
        }
    }

    #[track_caller]
    pub fn ending_with(&self, status: i32, words: &str) -> Output {
        let output = self.command(words).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{words}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }
}
