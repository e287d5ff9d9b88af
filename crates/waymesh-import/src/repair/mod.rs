//! Mending brushes in a copy of their file.

pub(crate) mod faces;
mod planes;
mod split;
pub(crate) mod text;

use std::path::Path;

use crate::check::faces::Faces;
use crate::check::finding::printable;
use crate::check::{Kind, Options, Report, check_maps, check_mesh};
use crate::file::{Format, read_bytes};
use crate::map::{Brush, MapSet, Syntax};
use crate::model::Object;
use crate::{ImportError, Model, gltf, map, obj, parse_obj, scene_file};
use faces::Mended;
use text::Text;

/// A level's file with its brushes mended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// The whole new file, in the same format.
    pub contents: Vec<u8>,
    /// What was changed.
    pub mended: Vec<Mend>,
    /// What a check of the new file still finds. Its lines are those of the new file.
    pub remaining: Report,
}

/// What was done to one brush.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mend {
    /// The brush or object, as its editor names it.
    pub object: String,
    /// Where it starts in the original. glTF has no lines.
    pub line: Option<u32>,
    /// Each change, in words.
    pub actions: Vec<String>,
}

impl Mend {
    fn new(object: &str, line: u32, actions: Vec<String>) -> Self {
        Self { object: printable(object), line: (line > 0).then_some(line), actions }
    }
}

/// Mends the brushes of a level, and leaves all else as it was. It writes nothing. Each object of a mesh
/// file counts as a brush. Instances are files of their own, and are not changed.
///
/// # Errors
/// The file cannot be read at all.
pub fn repair(file: impl AsRef<Path>, options: &Options) -> Result<Repair, ImportError> {
    let (file, options) = (file.as_ref(), &Options { brushes: true, ..options.clone() });
    if scene_file::is_named_as_one(file) {
        let message = "a repair copies one level file, and not a scene; name the file to mend".into();
        return Err(ImportError::Invalid { file: file.into(), message });
    }
    let (format, bytes) = (Format::of(file)?, read_bytes(file)?);
    match format {
        Format::Brushes(syntax) => repair_map(file, &Text::decode(&bytes), syntax, options),
        Format::Obj => repair_obj(file, &Text::decode(&bytes), options),
        Format::Gltf => repair_gltf(file, &bytes, options),
        _ => Err(ImportError::invalid(
            file,
            "only .obj, .gltf, .glb, .map and .vmf files can be mended; export it as one",
        )),
    }
}

fn repair_map(
    file: &Path,
    original: &Text,
    syntax: Syntax,
    options: &Options,
) -> Result<Repair, ImportError> {
    let maps = MapSet::with_text(file, &original.text, syntax)?;
    let map = &maps.files[0].map;
    let (mut writer, mut mended) =
        (map::rewrite::MapWriter::new(&original.text, syntax, map.last_id), Vec::new());
    for (entity, brush) in map.brushes() {
        if let Some((pieces, actions)) = mend_brush(brush)
            && writer.replace(brush, &pieces)
        {
            mended.push(Mend::new(&brush.name(entity), brush.line, actions));
        }
    }
    let text = writer.finish();
    let remaining = check_maps(&MapSet::with_text(file, &text, syntax)?, options);
    Ok(Repair { contents: original.encode(&text), mended, remaining })
}

fn mend_brush(brush: &Brush) -> Option<(Vec<crate::brush::Solid>, Vec<String>)> {
    if crate::check::planes::faults(brush, &brush.solid()).iter().all(|it| it.kind == Kind::BadDisplacement) {
        return None;
    }
    let listed = Faces::of_brush(brush).filter(|faces| !faces.faults().is_empty());
    let by_vertices = listed.and_then(|faces| faces::mend(&faces, true)).map(|it| (it.pieces, it.actions));
    by_vertices.or_else(|| planes::mend(brush).filter(|(_, actions)| !actions.is_empty()))
}

fn repair_obj(file: &Path, original: &Text, options: &Options) -> Result<Repair, ImportError> {
    let parse =
        |text| parse_obj(text).map_err(|problem| ImportError::Malformed { file: file.into(), problem });
    let mesh = parse(&original.text)?;
    let mut writer = obj::rewrite::ObjWriter::new(&original.text, &mesh);
    let mended = mend_objects(&mesh, |object, faces, mended| {
        writer.replace(object, faces, mended);
        true
    });
    let text = writer.finish();
    Ok(Repair {
        contents: original.encode(&text),
        mended,
        remaining: check_mesh(file, &parse(&text)?, options),
    })
}

fn repair_gltf(file: &Path, bytes: &[u8], options: &Options) -> Result<Repair, ImportError> {
    let invalid = |message| ImportError::Invalid { file: file.into(), message };
    let mesh = gltf::parse(file, bytes)?;
    let mut writer = gltf::rewrite::GltfWriter::new(bytes).map_err(invalid)?;
    let mended = mend_objects(&mesh, |object, _, mended| writer.replace(object, mended));
    let contents = if mended.is_empty() { bytes.into() } else { writer.finish() };
    Ok(Repair { remaining: check_mesh(file, &gltf::parse(file, &contents)?, options), contents, mended })
}

/// Hands each faulty object that can be mended to `write`, which says whether it took it.
fn mend_objects(mesh: &Model, mut write: impl FnMut(&Object, &Faces, &Mended) -> bool) -> Vec<Mend> {
    let objects = mesh.objects();
    let corners = |number: usize| objects[number].faces.iter().flat_map(|face| face.corners());
    let mut last_user = vec![None; mesh.vertices().len()];
    let mut shared = vec![false; mesh.vertices().len()];
    for number in 0..objects.len() {
        for &vertex in corners(number) {
            shared[vertex as usize] |=
                last_user[vertex as usize].replace(number).is_some_and(|it| it != number);
        }
    }
    let mend = |(number, object): (usize, &Object)| {
        let faces = Some(Faces::of_object(object)).filter(|faces| !faces.faults().is_empty())?;
        let mended = faces::mend(&faces, !corners(number).any(|&vertex| shared[vertex as usize]))?;
        let taken = !mended.actions.is_empty() && write(object, &faces, &mended);
        taken.then(|| Mend::new(object.name, object.faces[0].line(), mended.actions))
    };
    objects.iter().enumerate().filter_map(mend).collect()
}
