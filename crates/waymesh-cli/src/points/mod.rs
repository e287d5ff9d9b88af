//! Points as people give them: on the command line, and in pairs files.

mod heading;
mod names;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use waymesh::{Axes, Coordinates, Vec3};

use crate::console::Console;
use heading::PairsHeader;

/// Parses `X,Y,Z`, or `X,Y`.
pub fn point(text: &str) -> Result<Coordinates, String> {
    let numbers = numbers(text.trim_matches(['(', ')', '[', ']']).split(',').map(str::trim).collect())?;
    let count = numbers.len();
    numbers.try_into().map_err(|_| format!("3 numbers are needed, or 2 on a 2D level, but there are {count}"))
}

/// The points of `--from` and `--to`, Y-up.
pub fn ends([from, to]: [Coordinates; 2], axes: Axes) -> Result<[Vec3; 2]> {
    Ok([axes.to_y_up(&from).context("--from")?, axes.to_y_up(&to).context("--to")?])
}

/// A line of a pairs file, with the further columns that its heading may name.
pub struct Trip {
    pub ends: [Vec3; 2],
    pub radius: Option<f32>,
    pub speed: Option<f32>,
    pub group: Option<String>,
}

/// Like [`read_pairs`], with each line's radius, speed and group.
pub fn read_trips(file: &Path, axes: Axes, console: &Console) -> Result<Vec<Trip>> {
    read_lines(file, axes, console, trip)
}

/// Reads a start and a goal from each line of `file`, which is in the level's own axes, and gives them Y-up.
///
/// Blank lines, `#` comments and headings above the first pair are skipped. A heading that names their
/// columns, as `x1` or `Goal Y` do, gives their order, even in a comment.
pub fn read_pairs(file: &Path, axes: Axes, console: &Console) -> Result<Vec<[Vec3; 2]>> {
    read_lines(file, axes, console, pair)
}

fn read_lines<T>(
    file: &Path,
    axes: Axes,
    console: &Console,
    read: fn(&str, Option<&PairsHeader>, Axes) -> Result<T, String>,
) -> Result<Vec<T>> {
    let text = waymesh::import::read_text(file)?.replace("\r\n", "\n");
    let (mut pairs, mut heading, mut commented) = (Vec::new(), None, None);
    for (number, line) in (1_u64..).zip(text.split(['\n', '\r'])) {
        let place = || format!("{}:{number}", file.display());
        let at_place = |cause| anyhow!("{}: {cause}", place());
        let content = without_comment(line);
        if pairs.is_empty() {
            let (named, has_number) = (
                PairsHeader::read(content, axes.dimensions()),
                words(content).any(|it| it.parse::<f32>().is_ok()),
            );
            if let Ok(Some(named)) = named {
                heading = Some(named);
                continue;
            } else if let (false, Ok(Some(named))) = (has_number, PairsHeader::read(line, axes.dimensions()))
            {
                commented = Some(named);
                continue;
            } else if !has_number && fields(content).next().is_some() {
                named.map_err(at_place)?;
                console.warn(format_args!("{}: skipped as a heading", place()));
                continue;
            } else if has_number && heading.is_none() {
                // A comment that does not fit the first pair is only a comment.
                heading = commented.take().filter(|it| pair(line, Some(it), axes).is_ok());
            }
        }
        if fields(content).next().is_some() {
            pairs.push(read(line, heading.as_ref(), axes).map_err(at_place)?);
        }
    }
    let count = if axes.is_2d { "four" } else { "six" };
    ensure!(!pairs.is_empty(), "{}: there are no pairs; give {count} numbers on each line", file.display());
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

fn pair(line: &str, heading: Option<&PairsHeader>, axes: Axes) -> Result<[Vec3; 2], String> {
    let content = without_comment(line);
    let cells = heading.and_then(|it| it.pick_cells(content).or_else(|| it.pick_cells(line)));
    let coordinates = match cells.filter(|cells| !cells.iter().any(|cell| cell.contains([',', '#']))) {
        Some(cells) => cells,
        None => {
            let odd_comma = fields(content).find(|field| field.split(',').count() == 2);
            if let (Some(field), 3..) = (odd_comma, fields(content).count()) {
                return Err(format!("the comma in {:?} is ambiguous; write numbers as 1234.5", start(field)));
            }
            let words: Vec<_> = words(content).collect();
            heading.map(|it| it.pick_words(&words)).unwrap_or(Ok(words))?
        }
    };
    let (numbers, needed) = (numbers(coordinates)?, 2 * axes.dimensions());
    let (start, goal) = numbers.split_at(numbers.len() / 2);
    let ends = axes.to_y_up(start).and_then(|start| Ok([start, axes.to_y_up(goal)?]));
    ends.map_err(|_| format!("{needed} numbers are needed, but there are {}", numbers.len()))
}

fn trip(line: &str, heading: Option<&PairsHeader>, axes: Axes) -> Result<Trip, String> {
    let (ends, content) = (pair(line, heading, axes)?, without_comment(line));
    let [radius, speed, group] =
        heading.map_or([""; 3], |it| it.pick_further(content, &words(content).collect::<Vec<_>>()));
    let amount = |name: &str, cell: &str| match numbers(vec![cell]).as_deref() {
        _ if cell.is_empty() => Ok(None),
        Ok(&[value]) if value > 0.0 => Ok(Some(value)),
        _ => Err(format!("the {name} is {:?}, but must be a number above 0, such as 1.5", start(cell))),
    };
    let group = (!group.is_empty()).then(|| group.into());
    Ok(Trip { ends, radius: amount("radius", radius)?, speed: amount("speed", speed)?, group })
}

fn numbers(words: Vec<&str>) -> Result<Vec<f32>, String> {
    let number = |word: &str| {
        // Documents and web pages turn a hyphen into a minus sign.
        let value = word.replace('−', "-").parse::<f32>().ok().filter(|value| value.is_finite());
        value.ok_or_else(|| format!("{:?} is not a finite number", start(word)))
    };
    words.into_iter().map(number).collect()
}

/// As much of a word as a message should quote.
fn start(word: &str) -> &str {
    &word[..word.floor_char_boundary(32)]
}
