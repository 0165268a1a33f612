//! The edits to an army list. Routes start at its `<import-army-list>`.

use crate::tools::{edit::Edit, prelude::*};

/// Adds a unit to `list`, with one of `vehicle` in it.
pub(crate) fn add_unit(list: &Element, vehicle: &str) -> Edit {
    let (root, unit) = (Route::default(), Route::of("unit"));
    let name = Edit::Set(unit.to("@name"), format!("Unit {}", list.named("unit").count() + 1));
    Edit::All(vec![Edit::Add(root, "<unit />".to_owned()), name, add_element(&unit, vehicle)])
}

/// Puts one more of `vehicle` in the unit at `unit`.
pub(crate) fn add_vehicle(list: &Element, unit: &Route, vehicle: &str) -> Edit {
    let elements = unit.element(list).into_iter().flat_map(|unit| unit.named("element"));
    let same = elements.enumerate().find_map(|(index, element)| {
        let number = element.attribute("number").map_or(Ok(1.0), |number| number.value.parse::<f64>()).ok()?;
        (element.text == vehicle && element.attribute("cost").is_none()).then_some((index, number))
    });
    match same {
        Some((index, number)) => Edit::Number(unit.nth("element", index).to("@number"), number + 1.0),
        None => add_element(unit, vehicle),
    }
}

/// Adds an infantry team, which has no design and so states its own cost.
pub(crate) fn add_infantry(unit: &Route) -> Edit {
    Edit::All(vec![add_element(unit, "Infantry team"), Edit::Number(unit.to("element").to("@cost"), 0.0)])
}

fn add_element(unit: &Route, name: &str) -> Edit {
    let element = Edit::Add(unit.clone(), "<element number=\"1\" />".to_owned());
    Edit::All(vec![element, Edit::Set(unit.to("element"), name.to_owned())])
}
