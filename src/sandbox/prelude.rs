//! The names that most files of the sandbox use.

pub(super) use bevy::prelude::*;

pub(super) use super::{SandboxSystems, notices::Notices, page::Page, settings::Settings, workspace::Workspace};
pub(super) use crate::{
    engine::{
        hud::Overlays,
        sim::{Built, Pace, Playback, Player, Stage, StageRequest},
    },
    model::prelude::*,
};

/// The blueprint of the craft being flown. A system that takes it does not run until there is one.
pub(super) type Flown<'w, 's> = Single<'w, 's, &'static Built, With<Player>>;
