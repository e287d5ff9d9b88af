//! What can be wrong with a level file.

use std::io;
use std::path::{Path, PathBuf};

use waymesh_core::{SceneError, SettingError};

use crate::{MAX_FILE_BYTES, MAX_TRIANGLES};

/// A level file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ImportError {
    #[error("{}: {cause}", file.display())]
    Unreadable { file: PathBuf, cause: io::Error },
    #[error("{}: the file is over {} GiB; split it", file.display(), MAX_FILE_BYTES >> 30)]
    TooLarge { file: PathBuf },
    #[error("{}: only .obj, .gltf, .glb, .fbx, .stl, .ply, .map, .vmf, .tmx, .tmj, .png, .raw and .r16 levels, and .toml scenes of them, can be read; export the level as one of them", file.display())]
    UnknownFormat { file: PathBuf },
    #[error("{}: this build cannot read it; switch on Waymesh's feature `{feature}`", file.display())]
    NeedsFeature { file: PathBuf, feature: &'static str },
    #[error("{}", problem.in_file(file))]
    Malformed { file: PathBuf, problem: Problem },
    #[error("{}: the file has no faces; export the level as polygons or brushes", file.display())]
    NoFaces { file: PathBuf },
    #[error("{}: {cause}", file.display())]
    Refused { file: PathBuf, cause: SceneError },
    #[error(transparent)]
    Override(#[from] SettingError),
    #[error("{}: {message}", file.display())]
    Invalid { file: PathBuf, message: String },
    #[error("{place}: cannot find the {what} {}; put it there, or export the level again", sought.display())]
    Missing { place: String, what: &'static str, sought: PathBuf },
    #[error(
        "{}: with its instances the level comes to over {} million triangles; split it",
        file.display(), MAX_TRIANGLES / 1_000_000
    )]
    TooManyTriangles { file: PathBuf },
}

impl ImportError {
    pub(crate) fn invalid(file: &Path, message: impl Into<String>) -> Self {
        Self::Invalid { file: file.into(), message: message.into() }
    }
}

/// Something wrong on a line of a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Problem {
    line: u32,
    message: String,
}

impl Problem {
    #[cold]
    pub(crate) fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// The message after its file and line.
    pub fn in_file(&self, file: &Path) -> String {
        match self.line {
            0 => format!("{}: {}", file.display(), self.message),
            line => format!("{}:{line}: {}", file.display(), self.message),
        }
    }

    /// The line, counted from 1, or 0 in a file that has none.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// What is wrong there.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// The start of a word from a file, made safe to print.
pub(crate) fn quoted(word: &str) -> String {
    const LONGEST: usize = 32;
    let start = &word[..word.floor_char_boundary(LONGEST)];
    format!("{start:?}{}", if word.len() > LONGEST { "…" } else { "" })
}
