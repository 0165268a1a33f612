//! Guns, switches and shots in flight, as scripts see them.

use super::conduct::PilotId;
use crate::model::{
    fitting::State,
    flight::{GunState, heat},
    prelude::*,
};

/// The state of a slot that holds a gun, an afterburner or an outfit with `<active>`.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub slot: SlotId,
    pub gun: Option<GunState>,
    pub heat: heat::Body,
    /// The state of its switch, and the seconds until that changes by itself.
    pub state: State,
    pub timer: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MunitionId(pub u64);

/// A bolt or a missile in flight.
pub(crate) struct Munition {
    /// A test weapon is no outfit.
    pub outfit: Option<Arc<Outfit>>,
    pub motion: Motion,
    pub parent: PilotId,
    pub target: Option<PilotId>,
    pub side: Option<bool>,
    /// A factor on its damage.
    pub strength: f64,
    /// Whether point defence can hit it.
    pub is_hittable: bool,
}

/// What a script aims a gun at.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Pilot(PilotId),
    Munition(MunitionId),
}
