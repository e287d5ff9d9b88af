//! From a file on disk to the reader for its format.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{ImportError, Mesh, parse_obj};

/// The largest file that is read. Its lines and corners can be counted in 32 bits.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// Reads a mesh file, in the format that its extension names: `.obj`.
///
/// # Errors
/// The file cannot be read, is of another format, is malformed, or has no faces.
pub fn read_mesh(file: impl AsRef<Path>) -> Result<Mesh, ImportError> {
    let file = file.as_ref().to_owned();
    if file.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("obj")) {
        return Err(ImportError::UnknownFormat { file });
    }
    match parse_obj(&read_text(&file)?) {
        Ok(mesh) if mesh.faces().len() == 0 => Err(ImportError::NoFaces { file }),
        Ok(mesh) => Ok(mesh),
        Err(problem) => Err(ImportError::Malformed { file, problem }),
    }
}

/// Reads UTF-8, or what a byte-order mark announces. Other bytes become U+FFFD.
pub fn read_text(file: &Path) -> Result<String, ImportError> {
    let bytes = read_bytes(file)?;
    Ok(match encoding_rs::UTF_8.decode(&bytes).0 {
        // Plain UTF-8 keeps its buffer, which halves the memory that a large level takes.
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
        text => text.into_owned(),
    })
}

fn read_bytes(file: &Path) -> Result<Vec<u8>, ImportError> {
    let unreadable = |cause| ImportError::Unreadable { file: file.into(), cause };
    let source = File::open(file).map_err(unreadable)?;
    let mut length = source.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if length <= MAX_FILE_BYTES {
        bytes.reserve(length as usize);
        // A pipe does not know its length.
        length = source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64;
    }
    if length <= MAX_FILE_BYTES { Ok(bytes) } else { Err(ImportError::TooLarge { file: file.into() }) }
}
