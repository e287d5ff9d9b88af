//! What can be wrong with a level file.

use std::io;
use std::path::PathBuf;

use waymesh_core::{SceneError, SettingError};

use crate::MAX_FILE_BYTES;

/// A level file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ImportError {
    #[error("{}: {cause}", file.display())]
    Unreadable { file: PathBuf, cause: io::Error },
    #[error("{}: the file is over {} GiB; split it", file.display(), MAX_FILE_BYTES >> 30)]
    TooLarge { file: PathBuf },
    #[error("{}: only .obj levels, and .toml scenes of them, can be read; export the level as Wavefront OBJ", file.display())]
    UnknownFormat { file: PathBuf },
    #[error("{}:{}: {}", file.display(), problem.line, problem.message)]
    Malformed { file: PathBuf, problem: Problem },
    #[error("{}: the file has no faces (lines that start with f); export the level as polygons", file.display())]
    NoFaces { file: PathBuf },
    #[error("{}: {cause}", file.display())]
    Refused { file: PathBuf, cause: SceneError },
    #[error(transparent)]
    Override(#[from] SettingError),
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

    /// The line, counted from 1.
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
