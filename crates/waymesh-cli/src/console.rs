//! All that a command prints.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use waymesh::Axes;

use crate::Sample;

/// How a command ended: its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    FoundProblems = 1,
    Failed = 2,
}

/// Standard output for the one result, and standard error for everything else.
pub struct Console {
    program: &'static str,
    json: bool,
    sample: Option<Sample>,
}

impl Console {
    pub fn new(program: &'static str, json: bool, sample: Option<Sample>) -> Self {
        Self { program, json, sample }
    }

    /// Prints a command's result, as JSON or for people. A reader that has gone away is no failure.
    pub fn report(&self, result: &(impl Serialize + Display)) -> Result<Status> {
        let text = if self.json { serde_json::to_string(result)? } else { result.to_string() };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(Status::Done),
            written => written.map(|()| Status::Done).context("cannot write to standard output"),
        }
    }

    /// Prints a line on standard error.
    pub fn note(&self, line: impl Display) {
        _ = writeln!(io::stderr(), "{line}");
    }

    pub fn warn(&self, warning: impl Display) {
        self.note(format_args!("warning: {warning}"));
    }

    /// Prints each warning, and hands them back for the report.
    pub fn warn_of_all(&self, warnings: impl Iterator<Item = String>) -> Vec<String> {
        warnings.inspect(|warning| self.warn(warning)).collect()
    }

    /// A bar on standard error, if that is a terminal. It goes when it is dropped.
    pub fn progress(&self, doing: &'static str, tiles: usize) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} [{bar:40}] {pos}/{len} tiles, {eta} left");
        let style = style.expect("the template is well formed").progress_chars("=> ");
        ProgressBar::new(tiles as u64)
            .with_style(style)
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear)
    }

    /// Prints a line on standard error, for people only.
    pub fn remark(&self, line: impl Display) {
        if !self.json {
            self.note(line);
        }
    }

    /// Suggests a command, to people only.
    pub fn hint(&self, purpose: &str, command: impl Display) {
        self.remark(format_args!("{purpose:<13}{} {command}", self.program));
    }

    /// Suggests how to see the navmesh in `folder`.
    pub fn hint_at_picture(&self, folder: &Path) {
        self.hint("See it:", format_args!("view {}", shell_word(folder)));
    }

    /// Suggests what to do with the navmesh that `level` has become.
    pub fn hint_at_uses(&self, folder: &Path, level: &Path, axes: Axes) {
        let sample = self.sample.as_ref().filter(|sample| sample.level == level);
        let typed = |point: [f32; 3]| axes.to_level(point.into()).to_string();
        let any = if axes.is_2d { "X,Y" } else { "X,Y,Z" };
        let [from, to] = sample.map_or([any; 2].map(Into::into), |it| [it.from, it.to].map(typed));
        let (word, ends) = (shell_word(folder), format!("--from {from} --to {to}"));
        self.hint("Find a path:", format_args!("path {word} {ends}"));
        self.hint_at_picture(folder);
    }

    pub fn fail(&self, error: &anyhow::Error) -> Status {
        self.note(format_args!("error: {error:#}"));
        self.fail_in_json(&format!("{error:#}"))
    }

    /// Prints help, or what is wrong with the arguments.
    pub fn usage(&self, usage: &clap::Error) -> Status {
        _ = usage.print();
        if !usage.use_stderr() {
            return Status::Done;
        }
        let text = usage.render().to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        self.fail_in_json(&cause.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn fail_in_json(&self, message: &str) -> Status {
        if self.json {
            _ = self.report(&serde_json::json!({ "error": message }));
        }
        Status::Failed
    }
}

/// "1 tile" or "2 tiles".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A path as one word of a command that the user may paste into a shell.
pub fn shell_word(path: &Path) -> String {
    let text = if path.to_string_lossy().starts_with('-') { &Path::new(".").join(path) } else { path };
    let text = text.to_string_lossy();
    let plain = |c: char| c.is_alphanumeric() || "_-+.:/".contains(c) || c == std::path::MAIN_SEPARATOR;
    if text.chars().all(plain) { text.into_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
