//! The names that most files of the sandbox use.

pub(super) use bevy::prelude::*;

pub(super) use super::{notices::Notices, page::Page, settings::Settings};
pub(super) use crate::{
    base::{diagnostic::counted, shown::Shown},
    data::catalogue::Catalogue,
    engine::sim::{Built, Player, Stage, StageRequest},
    model::blueprint::Blueprint,
};

/// The blueprint of the craft being flown. A system that takes it does not run until there is one.
pub(super) type Flown<'w, 's> = Single<'w, 's, &'static Built, With<Player>>;
