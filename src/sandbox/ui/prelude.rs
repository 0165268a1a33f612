//! The names that most panels use.

pub(super) use bevy_egui::egui::{self, RichText, Ui};

pub(super) use super::{
    layout::Layout,
    outbox::{SendOnClick, SendRequest},
    widgets,
};
pub(super) use crate::{engine::hud::theme, sandbox::prelude::*};
