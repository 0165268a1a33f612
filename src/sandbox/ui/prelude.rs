//! The names that most panels use.

pub(super) use bevy_egui::egui::{self, RichText, Ui};

pub(super) use super::{
    form::{Form, fold},
    layout::Layout,
    outbox::{SendOnClick, SendRequest},
    widgets,
};
use crate::engine::sim::{GroundVehicle, Spacecraft};
pub(super) use crate::{engine::hud::theme, sandbox::prelude::*};

/// The flown craft if it is a ship. A system that takes it does not run for a vehicle.
pub(super) type FlownShip<'w, 's> = Single<'w, 's, (&'static Built, &'static Spacecraft), With<Player>>;

/// The flown craft if it is a Dirtside vehicle. A system that takes it does not run for a ship.
pub(super) type FlownVehicle<'w, 's> = Single<'w, 's, (&'static Built, &'static GroundVehicle), With<Player>>;
