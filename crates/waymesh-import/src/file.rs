//! From a file on disk to the reader for its format.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use waymesh_core::UpAxis;

use crate::map::Syntax;
use crate::tracking::track;
use crate::up_axis::likely_up;
use crate::{ImportError, Model, gltf, parse_obj};

/// The largest file that is read. Its lines and corners can be counted in 32 bits.
pub const MAX_FILE_BYTES: u64 = 4 << 30;
/// The most triangles in a level whose file can repeat its parts: glTF, FBX, `.map` and `.vmf`.
pub const MAX_TRIANGLES: usize = 100_000_000;
/// How deep Hammer's instances and Tiled's groups may nest.
pub const MAX_NESTING: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Obj,
    Gltf,
    Fbx,
    Stl,
    Ply,
    Image,
    Tiled,
    Brushes(Syntax),
}

impl Format {
    /// By the extension. What has none, such as a pipe, is OBJ.
    pub fn of(file: &Path) -> Result<Self, ImportError> {
        match file.extension().unwrap_or("obj".as_ref()).to_ascii_lowercase().to_str() {
            Some("obj") => Ok(Self::Obj),
            Some("gltf" | "glb") => Ok(Self::Gltf),
            Some("fbx") => Ok(Self::Fbx),
            Some("stl") => Ok(Self::Stl),
            Some("ply") => Ok(Self::Ply),
            Some("png" | "raw" | "r16") => Ok(Self::Image),
            Some("tmx" | "tmj") => Ok(Self::Tiled),
            Some("map") => Ok(Self::Brushes(Syntax::Quake)),
            Some("vmf") => Ok(Self::Brushes(Syntax::Hammer)),
            _ => Err(ImportError::UnknownFormat { file: file.into() }),
        }
    }

    pub fn is_a_mesh(self) -> bool {
        !matches!(self, Self::Brushes(_) | Self::Image | Self::Tiled)
    }

    /// The error for a format whose reader this build lacks.
    pub fn lacking(self, file: &Path) -> ImportError {
        let feature = match self {
            Self::Fbx => "fbx",
            Self::Stl => "stl",
            Self::Ply => "ply",
            Self::Image => "image",
            _ => "tiled",
        };
        ImportError::NeedsFeature { file: file.into(), feature }
    }
}

/// Whether the file's extension is that of a mesh, which [`read_model`] reads, and not of a map or a scene.
pub fn is_mesh_file(file: &Path) -> bool {
    Format::of(file).is_ok_and(Format::is_a_mesh)
}

/// Reads a mesh file, in the format that its extension names: `.obj`, `.gltf`, `.glb`, `.fbx`, `.stl` or `.ply`.
///
/// # Errors
/// The file cannot be read, is of another format, is malformed, or has no faces.
pub fn read_model(file: impl AsRef<Path>) -> Result<Model, ImportError> {
    read_model_with(file, Some(UpAxis::Y)).map(|(mesh, _)| mesh)
}

/// Likewise, with the axis that is up in the model. That is `up` if it is given, to which an FBX is turned. Otherwise it is
/// y, but for an STL or a PLY, which goes by its shape.
///
/// # Errors
/// As for [`read_model`].
pub fn read_model_with(file: impl AsRef<Path>, up: Option<UpAxis>) -> Result<(Model, UpAxis), ImportError> {
    let file = file.as_ref();
    let (format, malformed) =
        (Format::of(file)?, |problem| ImportError::Malformed { file: file.into(), problem });
    let mesh = match format {
        Format::Obj => parse_obj(&read_text(file)?).map_err(malformed)?,
        Format::Gltf => gltf::parse(file, &read_bytes(file)?)?,
        #[cfg(feature = "fbx")]
        Format::Fbx => crate::fbx::parse(file, &read_bytes(file)?, up.unwrap_or_default())?,
        #[cfg(feature = "stl")]
        Format::Stl => crate::stl::parse(&read_bytes(file)?).map_err(malformed)?,
        #[cfg(feature = "ply")]
        Format::Ply => crate::ply::parse(&read_bytes(file)?).map_err(malformed)?,
        _ if format.is_a_mesh() => return Err(format.lacking(file)),
        _ => {
            let kind = if matches!(format, Format::Brushes(_)) {
                "a level of brushes"
            } else {
                "a picture or a 2D map"
            };
            let message =
                format!("this is {kind}, but a mesh is needed: .obj, .gltf, .glb, .fbx, .stl or .ply");
            return Err(ImportError::invalid(file, message));
        }
    };
    if mesh.faces().len() == 0 {
        return Err(ImportError::NoFaces { file: file.into() });
    }
    let by_shape = || if matches!(format, Format::Stl | Format::Ply) { likely_up(&mesh) } else { UpAxis::Y };
    let up = up.unwrap_or_else(by_shape);
    Ok((mesh, up))
}

/// The ordinary file that `name` means within `file`. As on Windows, letter case need not match.
pub(crate) fn find_beside(file: &Path, name: &str) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: Component| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let names = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|name| name.eq_ignore_ascii_case(part)).min().map(|name| folder.join(name))
    };
    track(&file.with_file_name("").join(name));
    Path::new(name).components().try_fold(file.parent()?.into(), step).filter(|found| found.is_file())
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

pub(crate) fn read_bytes(file: &Path) -> Result<Vec<u8>, ImportError> {
    track(file);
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
