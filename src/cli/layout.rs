//! Tables and progress bars for the terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{base::diagnostic::printable, tools::import::Progress};

/// The most characters in a line of a table that can be split.
const WIDTH: usize = 100;
/// A longer name does not head a column.
const LONGEST_LABEL: usize = 28;

/// Lays `rows` out as columns of text. The columns in `numeric` are aligned to the right.
pub(super) fn table<Row: AsRef<[String]>>(rows: &[Row], numeric: impl std::ops::RangeBounds<usize>) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.as_ref().get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Row| {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if numeric.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        };
        printable(row.as_ref().iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A table of numbers, split into as many as it takes to fit a terminal. Each repeats the first column, and
/// leaves out the rows in which it would have only dashes.
pub(super) fn wrapped_table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max();
    let (first, mut blocks) = (width(0).unwrap_or(0), Vec::<(Vec<usize>, usize)>::new());
    for (column, width) in (1..).map_while(|column| Some((column, width(column)? + 2))) {
        match blocks.last_mut().filter(|(_, used)| used + width <= WIDTH) {
            Some((columns, used)) => {
                columns.push(column);
                *used += width;
            }
            None => blocks.push((vec![0, column], first + width)),
        }
    }
    let block = |(columns, _): &(Vec<usize>, usize)| {
        let cells = |row: &Vec<String>| Vec::from_iter(columns.iter().filter_map(|column| row.get(*column).cloned()));
        let says_something = |row: &Vec<String>| row[1..].iter().any(|cell| cell != "-");
        table(&Vec::from_iter(rows.iter().map(cells).filter(says_something)), 1..)
    };
    Vec::from_iter(blocks.iter().map(block)).join("\n\n")
}

/// A label for each of `names` that is short enough to head a column, and the lines that say what any new label means.
pub(super) fn short_labels<'a>(names: impl IntoIterator<Item = &'a str>) -> (Vec<String>, Option<String>) {
    let mut legend = Vec::new();
    let label = |name: &str| {
        if name.chars().count() <= LONGEST_LABEL || !name.contains(['+', ',', '/', '\\']) {
            return name.to_owned();
        }
        let head = name.split(['+', ',']).next().and_then(|head| head.rsplit(['/', '\\']).next()).unwrap_or(name);
        let label = format!("{} [{}]", String::from_iter(head.chars().take(LONGEST_LABEL - 5)), legend.len() + 1);
        legend.push(spelled_out(&label, name));
        label
    };
    let labels = names.into_iter().map(label).collect();
    (labels, (!legend.is_empty()).then(|| legend.join("\n")))
}

/// "`label` is `name`", with a count for each outfit that repeats, in lines that fit a terminal.
fn spelled_out(label: &str, name: &str) -> String {
    let parts = Vec::from_iter(name.split('+'));
    let part = |(index, alike): (usize, &[&str])| {
        let count = if alike.len() > 1 { format!("{}x", alike.len()) } else { String::new() };
        format!("{}{count}{}", if index > 0 { "+" } else { "" }, alike[0])
    };
    broken(&format!("{label} is "), parts.chunk_by(|a, b| a == b).enumerate().map(part))
}

/// `sentence` in lines that fit a terminal, of which all but the first are indented.
#[cfg(feature = "engine")]
pub(super) fn wrapped(sentence: &str) -> String {
    broken("", sentence.split_inclusive(' ')).replace(" \n", "\n")
}

/// `start` and then `parts`, with a new line before each part that would make one too long.
fn broken(start: &str, parts: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut lines = vec![start.to_owned()];
    for part in parts {
        let part = part.as_ref();
        match lines.last_mut().filter(|line| line.chars().count() + part.chars().count() <= WIDTH) {
            Some(line) => *line += part,
            None => lines.push(format!("  {part}")),
        }
    }
    lines.join("\n")
}

/// A table under `headings`, whose columns from `first_numeric` on are aligned to the right.
pub(super) fn headed<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    first_numeric: usize,
) -> String {
    table(&Vec::from_iter([headings.map(str::to_owned)].into_iter().chain(rows)), first_numeric..)
}

/// A bar that shows only on a terminal.
pub(super) fn progress_bar(length: usize, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {eta}").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_message(what).with_finish(ProgressFinish::AndClear)
}

/// Runs `work` under a progress bar. `work` calls its argument after each item, with the number of items in all.
pub(super) fn with_progress<T>(what: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    let bar = progress_bar(0, what);
    work(&|items| {
        bar.set_length(items as u64);
        bar.inc(1);
    })
}
