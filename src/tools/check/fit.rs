//! A ship as it is sold, with its stock outfits.

use std::sync::Arc;

use super::Report;
use crate::{
    base::diagnostic::{Code, Diagnostic, Location, Severity, quoted},
    data::naev::{Hull, Ship},
    model::fitting::{Fault, Figure, Figures, Fit, Fitted},
};

pub(super) fn check(report: &mut Report, ship: &Arc<Ship>) {
    let fitted = Fitted::of(report.catalogue, ship, &Fit::default());
    let figures = fitted.figures();
    // A figure that a missing outfit or a failed script could change proves nothing.
    let is_certain = |figure| figures.caveats(figure).is_empty();
    check_slots(report, &fitted);
    super::scripts::check_fitted(report, &fitted);
    let lacks_a_core = figures.faults.iter().any(|fault| matches!(fault, Fault::EmptySlot(_)));
    let grounded = |fault: &Fault| {
        Diagnostic::new(Code::Deficit, &ship.name.at, format!("{} cannot take off, since {fault}", quoted(&ship.name)))
    };
    for fault in &figures.faults {
        match fault {
            Fault::EmptySlot(id) => {
                let Some(slot) = fitted.slot(*id).filter(|slot| slot.wanted.is_none()) else { continue };
                let finding = Diagnostic::new(
                    Code::EmptyRequiredSlot,
                    &slot.slot.at,
                    format!("{id} is required, and has no default outfit"),
                );
                report.add(finding.advise("write an outfit's name inside the element"));
            }
            Fault::Negative(figure) if is_certain(*figure) => {
                report.findings.extend(deficit(&fitted, &figures, *figure))
            }
            Fault::Zero(figure) if is_certain(*figure) && !lacks_a_core => report.add(grounded(fault)),
            Fault::Leaks => report.add(grounded(fault)),
            // Misfits and overload are reported whether or not they ground the ship.
            Fault::Negative(_) | Fault::Zero(_) | Fault::Misfit(..) | Fault::Overloaded => {}
        }
    }
    if !ship.is_moored() {
        check_travel(report, &fitted, &figures);
    }
}

/// Whether it can move as it should, and leave the system.
fn check_travel(report: &mut Report, fitted: &Fitted, figures: &Figures) {
    let (ship, is_certain) = (&fitted.ship, |figure| figures.caveats(figure).is_empty());
    let mass = figures[Figure::Mass];
    let limit = figures[Figure::EngineLimit];
    let share = fitted.rules.overload_factor(mass, limit);
    if share < 1.0 && limit > 0.0 && is_certain(Figure::EngineLimit) {
        let name = quoted(&ship.name);
        let loss = (100.0 * (1.0 - share)).round().clamp(1.0, 99.0);
        let message = format!(
            "{name} weighs {} t, over its engine's limit of {} t, and loses {loss}% of its agility",
            figures.shown(Figure::Mass),
            figures.shown(Figure::EngineLimit)
        );
        let at = ship.numbers.get(&Hull::Mass).map(|mass| &mass.at).filter(|at| ship.owns(at)).unwrap_or(&ship.name.at);
        let grounded = if share < fitted.rules.least_agility { ", so it cannot take off" } else { "" };
        report.add(
            Diagnostic::new(Code::Overloaded, at, message + grounded)
                .help(format!("shed {} t, or fit a stronger engine", Figure::Mass.show(mass - limit))),
        );
    }
    if limit <= 0.0 && fitted.rules.needs_engine_limit && figures.can_move() && is_certain(Figure::EngineLimit) {
        let message =
            format!("{} has no engine limit, and {} holds such a ship still", quoted(&ship.name), report.era.game());
        report.add(
            Diagnostic::new(Code::Immobile, &ship.name.at, message)
                .advise("give it an engine, or an `engine_limit` stat"),
        );
    }

    if !figures.faults.iter().any(|fault| matches!(fault, Fault::EmptySlot(_))) {
        report.findings.extend(cannot_jump(ship, figures));
    }

    let is_explained = figures.faults.iter().any(|fault| {
        matches!(fault, Fault::EmptySlot(_) | Fault::Negative(Figure::Thrust | Figure::Turn | Figure::Speed))
    });
    if !figures.can_move() && is_certain(Figure::Thrust) && !is_explained {
        let lacking: Vec<&str> = ["thrust", "turn", "speed"]
            .into_iter()
            .zip(figures.unladen)
            .filter(|(_, value)| *value <= 0.0)
            .map(|(name, _)| name)
            .collect();
        let finding = Diagnostic::new(
            Code::Immobile,
            &ship.name.at,
            format!("{} has no {}", quoted(&ship.name), lacking.join(" or ")),
        );
        let has_pair = fitted.slots.iter().any(|slot| slot.prop() == Some("engines_secondary"));
        let is_named = ship.slots.iter().any(|slot| slot.name.as_ref().is_some_and(|name| **name == "engines"));
        report.add(finding.advise(if has_pair && !is_named {
            "paired engines report to the slot named `engines`, so write `name=\"engines\"` on the first"
        } else {
            "give it a default engine or a `<movement>`, and see that no stat takes away 100%"
        }));
    }
}

fn cannot_jump(ship: &Ship, figures: &Figures) -> Option<Diagnostic> {
    let (fuel, per_jump) = (figures[Figure::FuelMax], figures[Figure::FuelConsumption]);
    let is_certain =
        [Figure::FuelMax, Figure::FuelConsumption].iter().all(|figure| figures.caveats(*figure).is_empty());
    // A negative tank is reported as such.
    if !(0.0..per_jump).contains(&fuel) || !is_certain || !figures.can_move() {
        return None;
    }
    let written = ship.numbers.get(&Hull::FuelConsumption).map(|number| &number.at).filter(|at| ship.owns(at));
    let message = format!(
        "{} cannot make one jump: it holds {} fuel, and a jump takes {}",
        quoted(&ship.name),
        figures.shown(Figure::FuelMax),
        figures.shown(Figure::FuelConsumption)
    );
    let finding = Diagnostic::new(Code::CannotJump, written.unwrap_or(&ship.name.at), message)
        .advise("lower `fuel_consumption`, or add fuel to the hull or its engine");
    // A ship that no player can have, such as a drone, may be meant to stay in its system.
    Some(if ship.is_for_no_player() { finding.graded(Severity::Note) } else { finding })
}

fn check_slots(report: &mut Report, fitted: &Fitted) {
    for (slot, written) in fitted.slots.iter().zip(fitted.ship.slots.iter()) {
        let id = slot.id();
        if slot.is_core() && !slot.is_required() && written.required.is_none() {
            let game = fitted.rules.era.game();
            let message = format!("{game} lets {id} be left empty, although its property is a required one");
            let finding = Diagnostic::new(Code::Missing, &written.at, message).graded(Severity::Warning);
            report.add(finding.advise("write `required=\"1\" exclusive=\"1\"` on the slot"));
        }
        let Some((outfit, stock)) = slot.outfit.as_ref().zip(written.stock.as_ref()).filter(|_| !slot.is_locked())
        else {
            continue;
        };
        let finding = |why| {
            Diagnostic::new(Code::Misfit, &stock.at, format!("{} does not fit {id}: {why}", quoted(stock)))
                .advise("change the slot, or choose another outfit")
        };
        let clash = || fitted.clash(slot, outfit).map(|why| finding(why).graded(Severity::Warning));
        let misfit = |why| match fitted.rules.misfit_grounds {
            true => finding(format!("{why}, so the ship cannot take off")),
            false => finding(why).graded(Severity::Warning),
        };
        if let Some(finding) = slot.misfit(outfit).map(misfit).or_else(clash) {
            report.add(finding);
        }
    }
}

/// Blames the last term in the ship's own file, or else the outfit that draws most.
fn deficit(fitted: &Fitted, figures: &Figures, figure: Figure) -> Option<Diagnostic> {
    let ship = &fitted.ship;
    let mut drains = figures.terms(figure).iter().rev().filter(|term| term.step.contains('−'));
    let culprit = drains.find_map(|term| -> Option<&Location> {
        let stock = fitted.slots.iter().filter_map(|slot| slot.slot.stock.as_ref()).rfind(|name| ***name == term.what);
        stock.map(|name| &name.at).or(term.at.as_ref().filter(|at| ship.owns(at)))
    });
    let at = culprit.unwrap_or(&ship.name.at);
    let value = figures[figure];
    if ship.numbers.values().any(|number| number.at.span == at.span)
        && matches!(figure, Figure::CargoCapacity | Figure::FuelMax | Figure::FuelConsumption | Figure::Armour)
    {
        // A negative number in the hull has been reported as such.
        return None;
    }
    let finding = if figure == Figure::Cpu {
        let has = figures[Figure::CpuMax];
        Diagnostic::new(
            Code::Cpu,
            at,
            format!("the default outfits need {} CPU, and the ship has {}", figure.show(has - value), figure.show(has)),
        )
    } else {
        Diagnostic::new(
            Code::Deficit,
            at,
            format!("with its default outfits, its {} is {}", figure.label().to_lowercase(), figure.show(value)),
        )
    };
    Some(finding.help(format!("`shakedown stats --explain` shows each term of `{}`", figure.key())))
}
