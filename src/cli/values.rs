//! Parses and checks the values of flags.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use super::answer::Failure;
use crate::model::prelude::*;

#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("give a number from {least} to {most}")]
    OutOfRange { least: String, most: String },
    #[error("give columns and rows, such as 8x8")]
    NotAGrid,
    #[error("a sheet has at most {} frames", limits::FRAMES)]
    TooManyFrames,
    #[error("write it as 640x360")]
    NotASize,
}

/// A parser for a number within `range`.
pub(super) fn within<T: FromStr + PartialOrd + Display + Clone>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, ValueError> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| ValueError::OutOfRange { least: range.start().to_string(), most: range.end().to_string() })
    }
}

pub(super) fn grid(text: &str) -> Result<Grid, ValueError> {
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or(ValueError::NotAGrid)?;
    let count = within(1..=limits::FRAMES);
    let grid = Grid { columns: count(columns)?, rows: count(rows)? };
    if grid.frames() <= limits::FRAMES { Ok(grid) } else { Err(ValueError::TooManyFrames) }
}

pub(super) fn clip_size(text: &str) -> Result<glam::UVec2, ValueError> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or(ValueError::NotASize)?;
    Ok([within(limits::CLIP_SIDE)(width)?, within(limits::CLIP_SIDE)(height)?].into())
}

/// Fails if a `path` is given that has none of `extensions`. `what` names the file, such as "page".
pub(super) fn require_extension(what: &str, path: Option<&PathBuf>, extensions: &[&str]) -> Result<(), Failure> {
    let refusal = || Failure::Usage(format!("the {what} must end in .{}", extensions.join(" or .")));
    if path.is_none_or(|path| user_files::has_extension(path, extensions)) { Ok(()) } else { Err(refusal()) }
}
