//! Tables and progress bars for the terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{base::diagnostic::printable, tools::import::Progress};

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
