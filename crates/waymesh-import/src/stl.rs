//! STL, binary and text.
//!
//! `stl_io` reads the binary form. Of a text file it would read only the first solid, without its name or its lines.

use std::io::Cursor;

use rustc_hash::FxHashMap;
use waymesh_core::Vec3;

use crate::error::quoted;
use crate::model::Labels;
use crate::obj::words::Words;
use crate::{Model, Problem};

/// A comment of 80 bytes, and the number of triangles.
const HEADER: usize = 84;
const TRIANGLE: usize = 50;

pub(crate) fn parse(bytes: &[u8]) -> Result<Model, Problem> {
    let count = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|it| u64::from(u32::from_le_bytes(*it)));
    let room = bytes.len().saturating_sub(HEADER) / TRIANGLE;
    // Binary files often start with "solid" too, so only their length tells them.
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(512)]).0.trim_start().to_ascii_lowercase();
    match count {
        Some(count) if count == room as u64 => parse_binary(bytes),
        _ if start.starts_with("solid") && !start.trim_end_matches('\0').contains('\0') => {
            parse_text(&encoding_rs::UTF_8.decode(bytes).0)
        }
        Some(count) => Err(Problem::new(
            0,
            format!(
                "its header counts {count} triangles, but it has {room}; it is cut short or is no STL, so export it again"
            ),
        )),
        None => Err(Problem::new(0, "it is too short to be an STL file; export it again")),
    }
}

/// STL gives each face its own corners. Those in one place become one vertex.
#[derive(Default)]
struct Welder {
    mesh: Model,
    numbers: FxHashMap<[u32; 3], u32>,
}

impl Welder {
    fn add_corner(&mut self, point: Vec3) {
        let next = self.mesh.vertices.len() as u32;
        let number = *self.numbers.entry((point + 0.0).to_array().map(f32::to_bits)).or_insert(next);
        self.mesh.vertices.extend((number == next).then_some(point));
        self.mesh.corners.push(number);
    }
}

fn parse_binary(bytes: &[u8]) -> Result<Model, Problem> {
    let (mut welder, mut blanked) = (Welder::default(), Cursor::new(bytes.to_vec()));
    blanked.get_mut()[0] = 0;
    let failed = |cause: std::io::Error| Problem::new(0, cause.to_string());
    for triangle in stl_io::create_stl_reader(&mut blanked).map_err(failed)? {
        triangle.map_err(failed)?.vertices.into_iter().for_each(|corner| welder.add_corner(corner.0.into()));
        welder.mesh.end_face(0, Labels::default())?;
    }
    Ok(welder.mesh)
}

fn parse_text(text: &str) -> Result<Model, Problem> {
    let (mut words, mut welder) = (Words::new(text), Welder::default());
    let (mut labels, mut facet_line, mut is_in_solid) = (Labels::default(), 0, false);
    loop {
        match words.word().map(str::to_ascii_lowercase).as_deref() {
            Some("solid") => (labels.object, is_in_solid) = (welder.mesh.label(words.name()), true),
            Some("endsolid") => is_in_solid = false,
            Some("facet") => facet_line = words.line(),
            Some("vertex") => welder.add_corner(vertex(&mut words)?),
            Some("endloop") => welder.mesh.end_face(facet_line, labels)?,
            None | Some("outer" | "endfacet" | "color") => {}
            Some(other) => {
                return Err(Problem::new(
                    words.line(),
                    format!("{} is not a word of STL, such as facet", quoted(other)),
                ));
            }
        }
        if !words.next_statement() {
            let cut_short =
                Problem::new(words.line(), "the file is cut short, with no endsolid; export it again");
            return if is_in_solid { Err(cut_short) } else { Ok(welder.mesh) };
        }
    }
}

fn vertex(words: &mut Words) -> Result<Vec3, Problem> {
    let numbers = [(); 3].map(|()| words.word().and_then(|word| word.parse().ok()));
    match (numbers, words.word()) {
        ([Some(x), Some(y), Some(z)], None) => Ok(Vec3::new(x, y, z)),
        _ => Err(Problem::new(words.line(), "a vertex needs 3 numbers, such as 1.5, parted by spaces")),
    }
}
