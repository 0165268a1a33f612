//! Why a case of `simulate` cannot be answered.

use crate::{cli::prelude::*, model::fitting::FitError};

#[derive(Debug, thiserror::Error)]
pub(super) enum CaseError {
    #[error(transparent)]
    Fit(#[from] FitError),
    #[error("a drive lasts from 0 to {} seconds", limits::FLIGHT_SECONDS)]
    DriveLength,
    #[error("`sample` must be above 0, and `cargo` not below it")]
    SampleOrCargo,
    /// A field is given without another that it needs.
    #[error("`{field}` needs {needs}")]
    Incomplete { field: &'static str, needs: &'static str },
    #[error("places and velocities lie within ±{}", limits::NUMBER)]
    TooFar,
    #[error("`set` takes percentages from 0 to 100")]
    Percentage,
    #[error("its scripts are called more than {} times; shorten the drive", limits::TRACE_CALLS)]
    TooManyCalls,
    #[error("a vehicle has no outfits to switch")]
    SwitchOnVehicle,
    #[error("{} is not fitted, so it cannot be switched{advice}", quoted(.outfit))]
    NotFitted { outfit: String, advice: String },
    #[error("a vehicle has nothing to `watch`")]
    WatchOnVehicle,
    #[error("{} cannot be watched; {advice}", quoted(.name))]
    Unwatchable { name: String, advice: String },
}
