//! The everyday names of `model`, `data` and `base`. The parts above import it whole.

pub(crate) use super::{
    blueprint::{Aids, Blueprint},
    fitting::{Figure, Figures, Fit, Fitted, Place},
    flight::{Anchor, Attitude, Controls, Motion},
};
pub(crate) use crate::data::prelude::*;
