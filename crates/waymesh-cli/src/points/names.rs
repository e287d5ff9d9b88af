//! What the name of a column says, such as `x1`, `goalY` or `Z (start) [m]`.

const START: &str = "start from source src origin begin first a s";
const GOAL: &str = "goal end to target tgt destination dest dst finish second b e g";
/// Words and units that say nothing of which column is which.
const FILLERS: &str = "pos position point pt p coord coordinate location loc world of in \
                       m cm mm km ft metre metres meter meters feet inches unit units u";

/// The columns that a crowd may have beside its points.
pub const FURTHER: [&str; 3] = ["radius", "speed", "group"];

/// Which end of a path a column is of.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Start,
    Goal,
    /// The lower number is the start.
    Number(u32),
    Unsaid,
}

pub struct ColumnName {
    pub axis: Option<char>,
    pub end: End,
    pub has_other_words: bool,
    /// The last x, y or z anywhere in it, which is only a hint.
    pub axis_letter: Option<char>,
    /// Its place in [`FURTHER`], if it is one of those.
    pub further: Option<usize>,
}

impl ColumnName {
    pub fn of(text: &str) -> Self {
        let mut words = words(text);
        words.retain(|word| !lists(FILLERS, word));
        let axes: Vec<char> =
            words.extract_if(.., |word| is_axis(word)).flat_map(|it| it.chars().next()).collect();
        // A word counts for more than a letter or a number beside it.
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let end = words.iter().find_map(|word| end_of(word));
        Self {
            axis: axes.first().copied().filter(|_| axes.len() == 1),
            further: FURTHER.iter().position(|name| axes.is_empty() && words.iter().any(|word| word == name)),
            end: end.unwrap_or(End::Unsaid),
            has_other_words: words.len() > usize::from(end.is_some()) || axes.len() > 1,
            axis_letter: text.to_lowercase().chars().rfind(|letter| "xyz".contains(*letter)),
        }
    }

    pub fn is_bare_axis(&self) -> bool {
        self.axis.is_some() && self.end == End::Unsaid && !self.has_other_words
    }

    pub fn is_bare_end(&self) -> bool {
        self.axis.is_none() && self.end != End::Unsaid && !self.has_other_words
    }

    /// Whether this column is the start's and a `later` one of its axis the goal's, if their names tell.
    pub fn is_before(&self, later: &Self) -> Option<bool> {
        match (self.end, later.end) {
            (End::Unsaid, End::Unsaid) => (self.is_bare_axis() && later.is_bare_axis()).then_some(true),
            (first, second) if first == second => None,
            (End::Start, _) | (_, End::Goal) => Some(true),
            (End::Goal, _) | (_, End::Start) => Some(false),
            (End::Number(first), End::Number(second)) => Some(first < second),
            (End::Unsaid, End::Number(_)) => self.is_bare_axis().then_some(true),
            (End::Number(_), End::Unsaid) => None,
        }
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_axis(word: &str) -> bool {
    matches!(word, "x" | "y" | "z")
}

fn end_of(word: &str) -> Option<End> {
    match word {
        _ if lists(START, word) => Some(End::Start),
        _ if lists(GOAL, word) => Some(End::Goal),
        _ => word.parse().ok().map(End::Number),
    }
}

/// In lower case, parted at punctuation, at digits, at capitals, and where known words run together.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in text.chars() {
        if last.is_numeric() != letter.is_numeric() || (last.is_lowercase() && letter.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        last = letter;
    }
    let words = spaced.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.flat_map(run_together).map(Into::into).collect()
}

/// The axis and the end in a word such as `sx`, `xgoal` or `startposx`; or else the word itself.
fn run_together(word: &str) -> Vec<&str> {
    let axis_first = word.split_at_checked(1);
    let axis_last = word.split_at_checked(word.len() - 1).map(|(rest, axis)| (axis, rest));
    let parted = [axis_first, axis_last].into_iter().flatten().find_map(|(axis, rest)| {
        let end = rest.trim_end_matches("position").trim_end_matches("pos");
        (is_axis(axis) && end_of(end).is_some()).then(|| vec![axis, end])
    });
    parted.unwrap_or_else(|| vec![word])
}
