//! The names that most commands use, with the everyday ones of the parts below.

pub(super) use super::{
    answer::{Answer, Basis, Body, Failure, Outcome, print_notes},
    data::Data,
    entrants::{blueprint, files_among},
    layout::{headed, progress_bar, table, with_progress},
    values::{require_extension, within},
    writing::Writing,
};
pub(super) use crate::tools::prelude::*;
