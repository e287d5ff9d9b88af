//! Points as people give them: on the command line, and in pairs files.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use waymesh::Vec3;

use crate::console::Console;

/// Parses `X,Y,Z`.
pub fn point(text: &str) -> Result<Vec3, String> {
    numbers(text.trim_matches(['(', ')', '[', ']']).split(',').map(str::trim).collect()).map(Vec3::from)
}

/// Reads a start and a goal from each line of `file`, in the level's own axes.
///
/// Blank lines, `#` comments and headings above the first pair are skipped. A heading that names the six
/// columns, as `x1` or `goal_y` do, gives their order.
pub fn read_pairs(file: &Path, console: &Console) -> Result<Vec<[Vec3; 2]>> {
    let text = waymesh::import::read_text(file)?.replace("\r\n", "\n");
    let (mut pairs, mut columns) = (Vec::new(), None);
    for (number, line) in (1_u64..).zip(text.split(['\n', '\r'])) {
        let fields = fields(line);
        let place = || format!("{}:{number}", file.display());
        let is_number = |part: &str| part.parse::<f32>().is_ok();
        if fields.is_empty() {
            continue;
        } else if pairs.is_empty() && !fields.iter().flat_map(|field| field.split(',')).any(is_number) {
            columns = Columns::named_by(&fields);
            if columns.is_none() {
                let order = "the columns must be the start's x, y, z, then the goal's";
                ensure!(!names_other_order(&fields), "{}: {order}", place());
                console.warn(format_args!("{}: skipped as a heading", place()));
            }
        } else {
            pairs.push(pair(&fields, columns.as_ref()).map_err(|cause| anyhow!("{}: {cause}", place()))?);
        }
    }
    ensure!(!pairs.is_empty(), "{}: there are no pairs; give six numbers on each line", file.display());
    Ok(pairs)
}

/// Where a heading puts the start's x, y and z and the goal's, among how many columns.
struct Columns {
    places: [usize; 6],
    count: usize,
}

impl Columns {
    fn named_by(heading: &[&str]) -> Option<Self> {
        const ENDS: [&[&str]; 2] =
            [&["1", "a", "s", "start", "from"], &["2", "b", "e", "g", "end", "goal", "to"]];
        let plain = |name: &str| name.to_lowercase().replace(['_', '-', '.'], "");
        let names: Vec<_> = heading.iter().flat_map(|field| field.split(',')).map(plain).collect();
        let place = |column: usize| {
            let (axis, end) = (['x', 'y', 'z'][column % 3], ENDS[column / 3]);
            let is_it = |name: &String| {
                name.strip_prefix(axis).or(name.strip_suffix(axis)).is_some_and(|it| end.contains(&it))
            };
            names.iter().position(is_it)
        };
        let places: Vec<_> = (0..6).map(place).collect::<Option<_>>()?;
        Some(Self { places: places.try_into().ok()?, count: names.len() })
    }

    /// A note with spaces adds words, which do no harm after the six. An empty cell could be any.
    fn pick<'a>(&self, words: &[&'a str]) -> Result<Vec<&'a str>, String> {
        let are_first = self.count > 6 && self.places.iter().all(|&place| place < 6);
        let is_whole = words.len() == self.count || (are_first && words.len() > self.count);
        is_whole.then(|| self.places.map(|place| words[place]).into()).ok_or_else(|| {
            format!("the heading has {} columns, but this line has {}", self.count, words.len())
        })
    }
}

/// The line parted at everything but commas between digits, which may be decimal commas.
fn fields(line: &str) -> Vec<&str> {
    let comment = line.match_indices('#').map(|found| found.0).find(|&at| !is_failed_cell(&line[at + 1..]));
    let content = &line[..comment.unwrap_or(line.len())];
    let parts = content.split(|c: char| c.is_whitespace() || ";|\"\u{1a}".contains(c));
    parts.map(|part| part.trim_matches(',')).filter(|part| !part.is_empty()).collect()
}

/// Whether a spreadsheet's error follows a `#`, in place of a comment.
fn is_failed_cell(after_hash: &str) -> bool {
    ["N/A", "DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"].iter().any(|it| after_hash.starts_with(it))
}

/// Whether a heading gives each column an axis, as `x1` or `goal_y` do, in another order than ours.
fn names_other_order(heading: &[&str]) -> bool {
    let axis = |name: &str| name.to_lowercase().chars().rfind(|letter| "xyz".contains(*letter));
    let axes: Option<String> = heading.iter().flat_map(|field| field.split(',')).map(axis).collect();
    axes.is_some_and(|axes| axes.len() == 6 && axes != "xyzxyz")
}

fn pair(fields: &[&str], columns: Option<&Columns>) -> Result<[Vec3; 2], String> {
    let odd_comma = fields.iter().find(|field| field.split(',').count() == 2);
    if let (Some(field), 3..) = (odd_comma, fields.len()) {
        return Err(format!("the comma in {:?} is ambiguous; write numbers as 1234.5", start(field)));
    }
    let words: Vec<_> = fields.iter().flat_map(|field| field.split(',')).collect();
    let [a, b, c, d, e, f] = numbers(columns.map(|it| it.pick(&words)).unwrap_or(Ok(words))?)?;
    Ok([Vec3::new(a, b, c), Vec3::new(d, e, f)])
}

fn numbers<const N: usize>(words: Vec<&str>) -> Result<[f32; N], String> {
    let number = |word: &str| {
        // Documents and web pages turn a hyphen into a minus sign.
        let value = word.replace('−', "-").parse::<f32>().ok().filter(|value| value.is_finite());
        value.ok_or_else(|| format!("{:?} is not a finite number", start(word)))
    };
    let values: Vec<f32> = words.into_iter().map(number).collect::<Result<_, _>>()?;
    values.try_into().map_err(|all: Vec<f32>| format!("{N} numbers are needed, but there are {}", all.len()))
}

/// A point as `--from` takes it.
pub fn typed(point: impl Into<Vec3>) -> String {
    let Vec3 { x, y, z } = point.into() + 0.0;
    format!("{x},{y},{z}")
}

/// As much of a word as a message should quote.
fn start(word: &str) -> &str {
    &word[..word.floor_char_boundary(32)]
}
