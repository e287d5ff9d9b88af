//! The tables' ratios as bars, on one scale.

use svg::Document;
use svg::node::element::{Rectangle, Text};

use crate::table::{Row, Table};

const WIDTH: f64 = 680.0;
const LINE: f64 = 20.0;
/// Where the bars start, and how long the longest is.
const LEFT: f64 = 110.0;
const LONGEST: f64 = 510.0;

pub fn of<'a>(tables: impl Iterator<Item = &'a Table> + Clone) -> Document {
    let greatest = tables.clone().flat_map(|table| &table.rows).map(|row| row.ratio).fold(1.0, f64::max);
    let height = LINE * (tables.clone().map(|table| table.rows.len() + 2).sum::<usize>() + 2) as f64;
    let mut chart = Document::new()
        .set("viewBox", (0, 0, WIDTH, height))
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(block([0.0, 0.0], [WIDTH, height], "white"))
        .add(label("Times as fast as the fastest peer. The dark mark is a tie.", [12.0, LINE]));
    let mut y = LINE;
    for table in tables {
        y += 2.0 * LINE;
        chart = chart.add(label(table.title, [12.0, y]).set("font-weight", "bold"));
        for row in &table.rows {
            y += LINE;
            chart = add_bar(chart, row, y, LONGEST / greatest);
        }
    }
    chart
}

fn add_bar(chart: Document, row: &Row, y: f64, scale: f64) -> Document {
    let colour = if row.ratio >= 1.0 { "#3d8fd1" } else { "#e0803a" };
    chart
        .add(label(&row.level, [LEFT - 8.0, y]).set("text-anchor", "end"))
        .add(block([LEFT, y - 12.0], [(scale * row.ratio).round(), 15.0], colour))
        .add(block([LEFT + scale.round() - 1.0, y - 14.0], [2.0, 19.0], "#222"))
        .add(label(&format!("{:.1}×", row.ratio), [(LEFT + scale * row.ratio.max(1.0) + 6.0).round(), y]))
}

fn block([x, y]: [f64; 2], [width, height]: [f64; 2], colour: &str) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("fill", colour)
}

fn label(text: &str, [x, y]: [f64; 2]) -> Text {
    Text::new(text).set("x", x).set("y", y)
}
