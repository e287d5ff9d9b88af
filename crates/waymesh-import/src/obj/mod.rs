//! Wavefront OBJ.

pub(crate) mod rewrite;
pub(crate) mod words;

use waymesh_core::Vec3;

use crate::error::quoted;
use crate::model::Labels;
use crate::{Model, Problem};
use words::Words;

/// Statements that say nothing about where polygons are.
const IGNORED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "s",
    "l",
    "p",
    "mtllib",
    "maplib",
    "usemap",
    "mg",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
    "cstype",
    "deg",
    "bmat",
    "step",
    "curv",
    "curv2",
    "parm",
    "trim",
    "hole",
    "scrv",
    "sp",
    "end",
    "con",
];

/// Reads the text of a Wavefront OBJ file.
///
/// # Errors
/// The first line that is malformed.
pub fn parse_obj(text: &str) -> Result<Model, Problem> {
    refuse_zeros(text)?;
    let mut reader = ObjReader { words: Words::new(text), mesh: Model::default(), labels: Labels::default() };
    loop {
        if let Some(keyword) = reader.words.word() {
            reader.statement(keyword)?;
        }
        if !reader.words.next_statement() {
            return reader.finish();
        }
    }
}

/// Zeros that stand in for lost text would otherwise pass for blanks. Some writers pad the end with them.
fn refuse_zeros(text: &str) -> Result<(), Problem> {
    let Some(at) = memchr::memchr(0, text.trim_end_matches('\0').as_bytes()) else { return Ok(()) };
    let line = 1 + text[..at].replace("\r\n", "\n").matches(['\n', '\r']).count();
    Err(Problem::new(line as u32, "a zero byte: the file is damaged or not text; export it again as UTF-8"))
}

struct ObjReader<'a> {
    words: Words<'a>,
    mesh: Model,
    labels: Labels,
}

impl ObjReader<'_> {
    fn statement(&mut self, keyword: &str) -> Result<(), Problem> {
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        match keyword {
            "v" | "V" => return self.vertex(),
            "f" | "F" | "fo" => return self.face(),
            "o" | "O" => self.labels.object = self.label(),
            "g" | "G" => self.labels.group = self.label(),
            _ if is("usemtl") => self.labels.material = self.label(),
            _ if IGNORED.iter().copied().any(is) => {}
            _ => return self.unknown(keyword),
        }
        Ok(())
    }

    /// `x y z`, then perhaps a weight that only curves use, or a colour with or without alpha.
    fn vertex(&mut self) -> Result<(), Problem> {
        let (mut numbers, mut count) = ([0.0; 7], 0_usize);
        while let Some(word) = self.words.word() {
            numbers[count.min(6)] = word.parse().or_else(|_| self.odd_number(word))?;
            count += 1;
        }
        let [x, y, z, red, green, blue, _] = numbers;
        match count {
            3 | 4 => {}
            6 | 7 => {
                self.mesh.colours.resize(self.mesh.vertices.len(), Vec3::ONE);
                self.mesh.colours.push(Vec3::new(red, green, blue));
            }
            _ => {
                return Err(
                    self.problem(format!("a vertex needs 3 numbers, or 6 with a colour, but has {count}"))
                );
            }
        }
        self.mesh.vertices.push(Vec3::new(x, y, z));
        Ok(())
    }

    /// Microsoft's C libraries have their own spellings of what is not finite.
    #[cold]
    fn odd_number(&self, word: &str) -> Result<f32, Problem> {
        let unsigned = word.trim_start_matches(['-', '+']);
        if ["1.#INF", "1.#IND", "1.#QNAN", "1.#SNAN", "nan("].iter().any(|start| unsigned.starts_with(start))
        {
            return Ok(f32::NAN);
        }
        let advice = if word.contains(',') { "; write 1.5, not 1,5, and part numbers by spaces" } else { "" };
        Err(self.problem(format!("{} is not a number{advice}", quoted(word))))
    }

    fn face(&mut self) -> Result<(), Problem> {
        let line = self.words.line();
        while let Some(word) = self.words.word() {
            let vertex = self.corner(word)?;
            self.mesh.corners.push(vertex);
        }
        self.mesh.end_face(line, self.labels)
    }

    /// The vertex of `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative one counts back from here.
    #[inline]
    fn corner(&self, word: &str) -> Result<u32, Problem> {
        let (vertex, others) =
            word.split_at(word.bytes().position(|byte| byte == b'/').unwrap_or(word.len()));
        let well_formed = others.bytes().all(|byte| matches!(byte, b'/' | b'-' | b'0'..=b'9'));
        let so_far = self.mesh.vertices.len() as i64;
        let message = match vertex.parse::<i32>().ok().filter(|_| well_formed).map(i64::from) {
            Some(number @ 1..) => return Ok(number as u32 - 1),
            Some(0) => "a face uses vertex 0, but OBJ counts vertices from 1".to_owned(),
            Some(back) if so_far + back >= 0 => return Ok((so_far + back) as u32),
            Some(back) => format!("a face uses vertex {back}, but only {so_far} come before it"),
            None => format!("{} is not a face's corner, such as 7 or 7/2/3", quoted(word)),
        };
        Err(self.problem(message))
    }

    fn label(&mut self) -> u32 {
        self.mesh.label(self.words.name())
    }

    /// Programs add statements of their own, so a plain word only earns a warning.
    #[cold]
    fn unknown(&mut self, keyword: &str) -> Result<(), Problem> {
        const MOST_WARNINGS: usize = 8;
        if !keyword.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
            let message = format!("{} is not an OBJ statement, such as v or f", quoted(keyword));
            return Err(self.problem(message));
        }
        let warning = self.problem(match keyword {
            "surf" => "curved surfaces are left out; export them as polygons".to_owned(),
            _ => format!("lines that start with {} are left out", quoted(keyword)),
        });
        let warnings = &mut self.mesh.warnings;
        if warnings.len() < MOST_WARNINGS && warnings.iter().all(|old| old.message() != warning.message()) {
            warnings.push(warning);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Model, Problem> {
        self.mesh.check_corners(1)?;
        if !self.mesh.colours.is_empty() {
            self.mesh.colours.resize(self.mesh.vertices.len(), Vec3::ONE);
        }
        Ok(self.mesh)
    }

    fn problem(&self, message: String) -> Problem {
        Problem::new(self.words.line(), message)
    }
}
