//! PLY, binary and text.

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult};
use waymesh_core::Vec3;

use crate::error::quoted;
use crate::model::Labels;
use crate::{Model, Problem};

const END_OF_HEADER: &[u8] = b"end_header";
const MAX_HEADER_BYTES: usize = 1 << 20;

/// What counts of a vertex or a face.
#[derive(Default)]
struct Element {
    point: Vec3,
    colour: Option<Vec3>,
    corners: Option<Vec<u32>>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, value: Property) -> PropertyAccessResult {
        let place_among = |names: [&str; 3]| names.iter().position(|&it| it == name);
        if let Some(axis) = place_among(["x", "y", "z"]) {
            self.point[axis] = value.to_f32_lossy().unwrap_or(f32::NAN);
        } else if let Some(channel) = place_among(["red", "green", "blue"]) {
            self.colour.get_or_insert(Vec3::ONE)[channel] =
                f32::from(value.to_u8_color_lossy().unwrap_or(0)) / 255.0;
        } else if matches!(name, "vertex_indices" | "vertex_index") {
            self.corners = value.to_u32_list();
        }
        PropertyAccessResult::Set
    }
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Model, Problem> {
    let text = encoding_rs::Encoding::for_bom(bytes).map(|_| encoding_rs::UTF_8.decode(bytes).0);
    let (header_text, body) = split(text.as_deref().map_or(bytes, str::as_bytes))?;
    let header_text = String::from_utf8_lossy(header_text);
    let header = read_header(&header_text)?;
    check_counts(&header, body.len())?;
    let body_text =
        if header.encoding == Encoding::Ascii { String::from_utf8_lossy(body) } else { "".into() };
    let first_line = lines(&header_text).count() as u32 + 1;
    let lines = (first_line..).zip(lines(&body_text)).filter(|(_, line)| !line.is_empty());
    let mut source = Body { encoding: header.encoding, bytes: body, lines };
    // Blender 3 writes a mirrored object inside out.
    let is_double_sided = header.comments.iter().any(|comment| comment.contains("blender"));
    let mut mesh = Model { is_double_sided, ..Model::default() };
    for (name, definition) in &header.elements {
        for _ in 0..definition.count {
            let (line, element) = source.next(definition)?;
            add(&mut mesh, name, element, line)?;
        }
    }
    source.finish()?;
    mesh.check_corners(0).map(|()| mesh)
}

/// The header without its last line's end, and what follows that.
fn split(bytes: &[u8]) -> Result<(&[u8], &[u8]), Problem> {
    let is_last_line =
        |word: &[u8]| word[0].is_ascii_whitespace() && word[1..].eq_ignore_ascii_case(END_OF_HEADER);
    let found = bytes.windows(END_OF_HEADER.len() + 1).take(MAX_HEADER_BYTES).position(is_last_line);
    let found = found.ok_or_else(|| {
        Problem::new(0, "there is no end_header; it is cut short or is no PLY, so export it again")
    })?;
    let (header, rest) = bytes.split_at(found + 1 + END_OF_HEADER.len());
    let rest = &rest[rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
    // A binary body may start with any byte, so the line's end is as long as the header's others.
    let line_end = if rest.starts_with(b"\r\n") && header.contains(&b'\n') { 2 } else { 1 };
    Ok((header, rest.get(line_end..).unwrap_or_default()))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'));
    lines.map(|line| line.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\0' | '\u{1a}')))
}

fn read_header(text: &str) -> Result<Header, Problem> {
    let kept: Vec<_> = (1..).zip(lines(text)).filter(|(_, line)| !line.is_empty()).collect();
    let plain: String = kept.iter().map(|(_, line)| line.to_ascii_lowercase() + "\n").collect();
    Parser::<Element>::new().read_header(&mut Reader::new(plain.as_bytes())).map_err(|error| {
        match error.line().and_then(|line| kept.get(line.checked_sub(1)?)) {
            Some(&(number, line)) => {
                Problem::new(number, format!("{} does not belong there in a PLY header", quoted(line)))
            }
            None => Problem::new(0, format!("{error} Export it again")),
        }
    })
}

fn check_counts(header: &Header, bytes: usize) -> Result<(), Problem> {
    let count = |name: &str| header.elements.get(name).map_or(0, |element| element.count);
    let has = |name: &str| header.elements.get("vertex").is_some_and(|it| it.properties.contains_key(name));
    let message = if let Some(it) = header.elements.values().find(|element| element.count > bytes) {
        format!(
            "its header counts {} of {}, but only {bytes} bytes follow; export it again",
            it.count,
            quoted(&it.name)
        )
    } else if !["x", "y", "z"].into_iter().all(has) {
        "its header gives no vertex with an x, a y and a z".into()
    } else if count("tristrips") > 0 {
        "it has triangle strips; export it with faces".into()
    } else if count("face") == 0 {
        format!("it has {} points and no faces; make a mesh of the point cloud first", count("vertex"))
    } else {
        return Ok(());
    };
    Err(Problem::new(0, message))
}

struct Body<'a, Lines> {
    encoding: Encoding,
    bytes: &'a [u8],
    lines: Lines,
}

impl<'a, Lines: Iterator<Item = (u32, &'a str)>> Body<'a, Lines> {
    /// The next element, with its line if it has one.
    fn next(&mut self, definition: &ElementDef) -> Result<(u32, Element), Problem> {
        let (parser, name) = (Parser::<Element>::new(), || quoted(&definition.name));
        let cut_short = || {
            Problem::new(
                0,
                format!(
                    "the file is cut short among the {} of {}; export it again",
                    definition.count,
                    name()
                ),
            )
        };
        let binary = match self.encoding {
            Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut self.bytes, definition),
            Encoding::BinaryLittleEndian => parser.read_little_endian_element(&mut self.bytes, definition),
            Encoding::Ascii => {
                let (number, line) = self.lines.next().ok_or_else(cut_short)?;
                let element = parser.read_ascii_element(line, definition).map_err(|_| {
                    let advice = "write numbers as 1.5, parted by spaces";
                    Problem::new(
                        number,
                        format!("{} is not a {} as the header has it; {advice}", quoted(line), name()),
                    )
                })?;
                return Ok((number, element));
            }
        };
        binary.map(|element| (0, element)).map_err(|_| cut_short())
    }

    fn finish(mut self) -> Result<(), Problem> {
        let is_more = self.encoding != Encoding::Ascii
            && self.bytes.iter().any(|&it| it != 0 && !it.is_ascii_whitespace());
        match self.lines.next().map(|line| line.0).or(is_more.then_some(0)) {
            Some(line) => {
                Err(Problem::new(line, "the file holds more than its header counts; export it again"))
            }
            None => Ok(()),
        }
    }
}

fn add(mesh: &mut Model, kind: &str, element: Element, line: u32) -> Result<(), Problem> {
    match kind {
        "vertex" => {
            mesh.vertices.push(element.point);
            mesh.colours.extend(element.colour);
        }
        "face" => {
            let none = || Problem::new(line, "a face needs a list of vertex_indices, counted from 0");
            mesh.corners.extend(element.corners.ok_or_else(none)?);
            mesh.end_face(line, Labels::default())?;
        }
        _ => {}
    }
    Ok(())
}
