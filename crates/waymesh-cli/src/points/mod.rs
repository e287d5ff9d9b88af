//! Points as people give them: on the command line, and in pairs files.

mod heading;
mod names;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use waymesh::Vec3;

use crate::console::Console;
use heading::PairsHeader;

/// Parses `X,Y,Z`.
pub fn point(text: &str) -> Result<Vec3, String> {
    numbers(text.trim_matches(['(', ')', '[', ']']).split(',').map(str::trim).collect()).map(Vec3::from)
}

/// A line of a pairs file, with the further columns that its heading may name.
pub struct Trip {
    pub ends: [Vec3; 2],
    pub radius: Option<f32>,
    pub speed: Option<f32>,
    pub group: Option<String>,
}

/// Like [`read_pairs`], with each line's radius, speed and group.
pub fn read_trips(file: &Path, console: &Console) -> Result<Vec<Trip>> {
    read_lines(file, console, trip)
}

/// Reads a start and a goal from each line of `file`, in the level's own axes.
///
/// Blank lines, `#` comments and headings above the first pair are skipped. A heading that names the six
/// columns, as `x1` or `Goal Y` do, gives their order, even in a comment.
pub fn read_pairs(file: &Path, console: &Console) -> Result<Vec<[Vec3; 2]>> {
    read_lines(file, console, pair)
}

fn read_lines<T>(
    file: &Path,
    console: &Console,
    read: fn(&str, Option<&PairsHeader>) -> Result<T, String>,
) -> Result<Vec<T>> {
    let text = waymesh::import::read_text(file)?.replace("\r\n", "\n");
    let (mut pairs, mut heading, mut commented) = (Vec::new(), None, None);
    for (number, line) in (1_u64..).zip(text.split(['\n', '\r'])) {
        let place = || format!("{}:{number}", file.display());
        let at_place = |cause| anyhow!("{}: {cause}", place());
        let content = without_comment(line);
        if pairs.is_empty() {
            let (named, has_number) =
                (PairsHeader::read(content), words(content).any(|it| it.parse::<f32>().is_ok()));
            if let Ok(Some(named)) = named {
                heading = Some(named);
                continue;
            } else if let (false, Ok(Some(named))) = (has_number, PairsHeader::read(line)) {
                commented = Some(named);
                continue;
            } else if !has_number && fields(content).next().is_some() {
                named.map_err(at_place)?;
                console.warn(format_args!("{}: skipped as a heading", place()));
                continue;
            } else if has_number && heading.is_none() {
                // A comment that does not fit the first pair is only a comment.
                heading = commented.take().filter(|it| pair(line, Some(it)).is_ok());
            }
        }
        if fields(content).next().is_some() {
            pairs.push(read(line, heading.as_ref()).map_err(at_place)?);
        }
    }
    ensure!(!pairs.is_empty(), "{}: there are no pairs; give six numbers on each line", file.display());
    Ok(pairs)
}

fn without_comment(line: &str) -> &str {
    let comment = line.match_indices('#').map(|found| found.0).find(|&at| !is_failed_cell(&line[at + 1..]));
    &line[..comment.unwrap_or(line.len())]
}

/// The line parted at everything but commas between digits, which may be decimal commas.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(|c: char| c.is_whitespace() || ";|\"\u{1a}".contains(c));
    parts.map(|part| part.trim_matches(',')).filter(|part| !part.is_empty())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    fields(line).flat_map(|field| field.split(','))
}

/// Whether a spreadsheet's error follows a `#`, in place of a comment.
fn is_failed_cell(after_hash: &str) -> bool {
    ["N/A", "DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"].iter().any(|it| after_hash.starts_with(it))
}

fn pair(line: &str, heading: Option<&PairsHeader>) -> Result<[Vec3; 2], String> {
    let content = without_comment(line);
    let cells = heading.and_then(|it| it.pick_cells(content).or_else(|| it.pick_cells(line)));
    let six = match cells.filter(|cells| !cells.iter().any(|cell| cell.contains([',', '#']))) {
        Some(cells) => cells.into(),
        None => {
            let odd_comma = fields(content).find(|field| field.split(',').count() == 2);
            if let (Some(field), 3..) = (odd_comma, fields(content).count()) {
                return Err(format!("the comma in {:?} is ambiguous; write numbers as 1234.5", start(field)));
            }
            let words: Vec<_> = words(content).collect();
            heading.map(|it| it.pick_words(&words)).unwrap_or(Ok(words))?
        }
    };
    let [a, b, c, d, e, f] = numbers(six)?;
    Ok([Vec3::new(a, b, c), Vec3::new(d, e, f)])
}

fn trip(line: &str, heading: Option<&PairsHeader>) -> Result<Trip, String> {
    let (ends, content) = (pair(line, heading)?, without_comment(line));
    let [radius, speed, group] =
        heading.map_or([""; 3], |it| it.pick_further(content, &words(content).collect::<Vec<_>>()));
    let amount = |name: &str, cell: &str| match numbers(vec![cell]) {
        _ if cell.is_empty() => Ok(None),
        Ok([value]) if value > 0.0 => Ok(Some(value)),
        _ => Err(format!("the {name} is {:?}, but must be a number above 0, such as 1.5", start(cell))),
    };
    let group = (!group.is_empty()).then(|| group.into());
    Ok(Trip { ends, radius: amount("radius", radius)?, speed: amount("speed", speed)?, group })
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
