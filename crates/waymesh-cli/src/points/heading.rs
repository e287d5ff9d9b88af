//! The heading of a pairs file, and the order of columns that it gives.

use super::names::{ColumnName, End, FURTHER};

const AXES: [char; 3] = ['x', 'y', 'z'];

/// Where a heading puts the start's coordinates and the goal's, among how many columns.
pub struct PairsHeader {
    places: Vec<usize>,
    /// Where it puts each of the [`FURTHER`] columns that it has.
    further: [Option<usize>; 3],
    count: usize,
    /// What parts its cells, unless spaces do.
    separator: Option<char>,
}

impl PairsHeader {
    /// `None` if the line says nothing of the order, as a title or a row of units does.
    pub fn read(line: &str, dimensions: usize) -> Result<Option<Self>, String> {
        let (line, axes) = (line.replace("\" \"", "\",\""), &AXES[..dimensions]);
        let separator =
            ['\t', ';', '|', ','].into_iter().find(|&it| cells(&line, it).len() >= 2 * dimensions);
        let by_word = names_by_word(&line);
        let by_cell: Option<Vec<ColumnName>> = separator.map(|separator| {
            share_ends(
                cells(line.trim_end_matches([separator, ' ']), separator)
                    .into_iter()
                    .map(ColumnName::of)
                    .collect(),
                axes,
            )
        });
        let names = by_cell.as_ref().unwrap_or(&by_word);
        match (places(names, axes), places(&by_word, axes)) {
            (Ok(places), _) => {
                Ok(Some(Self { places, further: further(names), count: names.len(), separator }))
            }
            // Some cell holds several names.
            (_, Ok(places)) if by_word.len() > names.len() && axis_count(&by_word) > axis_count(names) => {
                Ok(Some(Self { places, further: further(&by_word), count: by_word.len(), separator: None }))
            }
            (Err(cause), _) if hints_at_other_order(names, axes) => Err(format!(
                "the columns must be the start's {}, then the goal's, or be named like \"start x\" and \"goal x\", but {cause}",
                Vec::from_iter(axes.iter().map(char::to_string)).join(", ")
            )),
            _ => Ok(None),
        }
    }

    /// The coordinates' cells of a line that is parted as the heading is. The others may be empty, or hold any text.
    pub fn pick_cells<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let cells = cells(line, self.separator?);
        let fits = cells.get(self.count..)?.iter().all(|cell| cell.is_empty());
        fits.then(|| self.places.iter().map(|&place| cells[place]).collect())
    }

    /// The cells of the [`FURTHER`] columns, given the line and its `words`. One that it lacks is empty.
    pub fn pick_further<'a>(&self, line: &'a str, words: &[&'a str]) -> [&'a str; 3] {
        let cells = self
            .separator
            .filter(|_| self.pick_cells(line).is_some())
            .map(|separator| cells(line, separator));
        self.further.map(|place| {
            place.and_then(|place| cells.as_deref().unwrap_or(words).get(place).copied()).unwrap_or("")
        })
    }

    /// A note with spaces adds words, which do no harm after the coordinates. An empty cell could be any.
    pub fn pick_words<'a>(&self, words: &[&'a str]) -> Result<Vec<&'a str>, String> {
        let are_first =
            self.count > self.places.len() && self.places.iter().all(|&place| place < self.places.len());
        let is_whole = words.len() == self.count || (are_first && words.len() > self.count);
        is_whole.then(|| self.places.iter().map(|&place| words[place]).collect()).ok_or_else(|| {
            format!("the heading has {} columns, but this line has {}", self.count, words.len())
        })
    }
}

/// The line parted at each `separator` that is not within quotes.
fn cells(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let parts = line.split(|letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    });
    parts.map(|cell| cell.trim_matches(|it: char| it.is_whitespace() || "\"\u{1a}".contains(it))).collect()
}

/// In `goal x, y, z`, the one end that is named holds for all three.
fn share_ends(mut names: Vec<ColumnName>, axes: &[char]) -> Vec<ColumnName> {
    let mut with_axis: Vec<&mut ColumnName> = names.iter_mut().filter(|name| name.axis.is_some()).collect();
    for point in with_axis.chunks_exact_mut(axes.len()) {
        let is_point = axes.iter().all(|&axis| point.iter().any(|name| name.axis == Some(axis)));
        let ends: Vec<End> = point.iter().filter(|name| !name.is_bare_axis()).map(|name| name.end).collect();
        if let (true, [end]) = (is_point, &ends[..]) {
            point.iter_mut().for_each(|name| name.end = *end);
        }
    }
    names
}

/// The columns of a heading in which spaces part both the columns and the words of their names, as in
/// `start x start y`, `x (start) y (start)` or `start x y z`.
fn names_by_word(line: &str) -> Vec<ColumnName> {
    let words = line.split(|it: char| it.is_whitespace() || ",;|\"".contains(it));
    let words = words.filter(|word| word.contains(char::is_alphanumeric));
    let has_spaced_names = words.clone().any(|word| ColumnName::of(word).is_bare_axis());
    let column = |word: &str| {
        let name = ColumnName::of(word);
        let is_unit = word.starts_with(['(', '[']) || (has_spaced_names && !name.has_other_words);
        (name.axis.is_some() || name.end != End::Unsaid || !is_unit).then_some(name)
    };
    let mut names: Vec<ColumnName> = words.filter_map(column).collect();
    let parts = || names.iter().filter(|name| name.is_bare_axis() || name.is_bare_end());
    let ends_lead = parts().next().is_some_and(ColumnName::is_bare_end);
    let ends_follow = !ends_lead && parts().next_back().is_some_and(ColumnName::is_bare_end);
    if !has_spaced_names || !(ends_lead || ends_follow) {
        return names;
    }
    if ends_follow {
        names.reverse();
    }
    let mut end = End::Unsaid;
    names.retain_mut(|name| {
        if name.is_bare_end() {
            end = name.end;
        } else if name.is_bare_axis() {
            name.end = end;
        }
        !name.is_bare_end()
    });
    if ends_follow {
        names.reverse();
    }
    names
}

fn places(names: &[ColumnName], axes: &[char]) -> Result<Vec<usize>, String> {
    if names.iter().any(|name| name.axis.is_some_and(|axis| !axes.contains(&axis))) {
        return Err("the heading names z, and the level is 2D".into());
    }
    let mut places = vec![0; 2 * axes.len()];
    for (at, &axis) in axes.iter().enumerate() {
        let mut columns: Vec<usize> = (0..names.len()).filter(|&it| names[it].axis == Some(axis)).collect();
        let found = columns.len();
        if found > 2 {
            columns.retain(|&it| names[it].end != End::Unsaid && !names[it].has_other_words);
        }
        let [first, second] = columns[..] else {
            return Err(format!("the heading names {axis} in {found} of its columns, and not in 2"));
        };
        let is_in_order = names[first].is_before(&names[second]).ok_or_else(|| {
            format!("the heading does not say which {axis} is the start's and which the goal's")
        })?;
        [places[at], places[at + axes.len()]] = if is_in_order { [first, second] } else { [second, first] };
    }
    Ok(places)
}

fn further(names: &[ColumnName]) -> [Option<usize>; FURTHER.len()] {
    std::array::from_fn(|number| names.iter().position(|name| name.further == Some(number)))
}

fn axis_count(names: &[ColumnName]) -> usize {
    names.iter().filter(|name| name.axis.is_some()).count()
}

/// Whether a heading that gives no order would be misread if it were skipped.
fn hints_at_other_order(names: &[ColumnName], own_axes: &[char]) -> bool {
    let axes: String = names.iter().filter_map(|name| name.axis.or(name.axis_letter)).collect();
    let is_ours = axes == String::from_iter(own_axes).repeat(2);
    let ends = || names.iter().filter(|name| name.end != End::Unsaid);
    let are_all_ends = names.iter().all(|name| name.axis.is_some() || !name.has_other_words);
    let names_goal_first =
        are_all_ends && ends().count() > 1 && ends().next().is_some_and(|it| it.end == End::Goal);
    let has_axis_in_each = names.len() == 2 * own_axes.len() && axes.len() == names.len();
    names_goal_first || if has_axis_in_each { !is_ours } else { axis_count(names) > own_axes.len() }
}
