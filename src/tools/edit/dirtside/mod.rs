//! The edits with which the window designs Dirtside vehicles and armies.

mod army;
mod kit;
mod new;

pub(crate) use army::{add_infantry, add_unit, add_vehicle};
pub(crate) use kit::{Kit, Offer};
pub(crate) use new::{NewVehicle, new_army, takes_more_vehicles};

use super::Record;
use crate::{data::dirtside::Vehicle, tools::prelude::*};

/// The element that is written at `at`, such as a vehicle's `<statistics>` or an army's list.
pub(crate) fn record_at<'a>(catalogue: &'a Catalogue, at: &Location) -> Option<Record<'a>> {
    let document = catalogue.file(&at.origin().path)?.document.as_ref()?;
    Record::new(catalogue, document, Route::holding(&document.root, at.span.start, limits::NESTING))
}

/// The `<vehicle>` that has the name and description of `vehicle`. Bare statistics have none.
pub(crate) fn named_record<'a>(catalogue: &'a Catalogue, vehicle: &Vehicle) -> Option<Record<'a>> {
    let Record { own, route, .. } = record_at(catalogue, &vehicle.at)?;
    let mut outwards =
        (0..route.steps.len()).rev().filter_map(|depth| Record::new(catalogue, own.document, route.up_to(depth)));
    outwards.find(|record| record.own.element.is("vehicle"))
}
