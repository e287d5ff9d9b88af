//! A table of results.

use std::fmt::{self, Display, Formatter};

pub struct Table {
    pub title: &'static str,
    headings: &'static [&'static str],
    pub rows: Vec<Row>,
}

pub struct Row {
    pub level: String,
    /// The fastest peer's time over ours.
    pub ratio: f64,
    cells: Vec<String>,
}

impl Table {
    pub fn new(title: &'static str, headings: &'static [&'static str]) -> Self {
        Self { title, headings, rows: Vec::new() }
    }

    /// Each cell has a figure for each engine.
    pub fn add(&mut self, level: &str, ratio: f64, cells: &[&[f64]]) {
        let cell = |figures: &&[f64]| figures.iter().copied().map(figure).collect::<Vec<_>>().join(" / ");
        self.rows.push(Row { level: level.into(), ratio, cells: cells.iter().map(cell).collect() });
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "### {}\n\n| Level | Times as fast | {} |", self.title, self.headings.join(" | "))?;
        writeln!(f, "|---|{}", "---:|".repeat(self.headings.len() + 1))?;
        self.rows.iter().try_for_each(|Row { level, ratio, cells }| {
            writeln!(f, "| {} | {ratio:.1} | {} |", level.replace('|', "\\|"), cells.join(" | "))
        })
    }
}

/// Three significant digits, or two decimals if that is fewer. A whole number has none.
fn figure(value: f64) -> String {
    let decimals =
        [100.0, 10.0].into_iter().filter(|&limit| value.abs() < limit && value.fract() != 0.0).count();
    let scale = 10_f64.powi(decimals as i32);
    // Adding zero drops the sign of a negative zero.
    format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
}
