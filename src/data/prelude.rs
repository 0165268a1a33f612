//! The everyday names of `data` and of `base`. The parts above import it whole.

pub(crate) use super::{
    art::{Pictures, Search, picture},
    catalogue::{Catalogue, Choices, DataFile},
    layers::{self, Layer, Layers, Manifest, Role},
    naev::{Era, Field, Grid, Hull, Outfit, Point, Referent, Rules, Ship, SlotId, SlotKind, Stat, WeaponKind},
    names::Thing,
};
pub(crate) use crate::base::prelude::*;
