//! What a designer does with the files: checking, editing, importing, packing and reporting.

pub(crate) mod assist;
pub(crate) mod change;
pub(crate) mod check;
pub(crate) mod copied_stats;
pub(crate) mod dating;
#[cfg(feature = "engine")]
pub(crate) mod dial;
pub(crate) mod difference;
#[cfg(feature = "engine")]
pub(crate) mod edit;
pub(crate) mod fix;
pub(crate) mod home;
pub(crate) mod import;
mod lit;
pub(crate) mod manifest;
pub(crate) mod names;
pub(crate) mod needs;
pub(crate) mod outfits;
pub(crate) mod pack;
pub(crate) mod prelude;
pub(crate) mod report;
pub(crate) mod sale;
pub(crate) mod upgrade;
