//! Checks that a ship as it is sold, with its stock outfits, can take off, move and jump.

use super::Report;
use crate::{model::fitting::Fault, tools::prelude::*};

pub(super) fn check(report: &mut Report, ship: &Arc<Ship>) {
    let fitted = Fitted::of(report.catalogue, ship, &Fit::default());
    let figures = fitted.figures();
    check_slots(report, &fitted);
    super::scripts::check_fitted(report, &fitted);

    let grounded = |fault: &Fault| {
        Diagnostic::new(Code::Deficit, &ship.name.at, format!("{} cannot take off, since {fault}", quoted(&ship.name)))
    };
    for fault in &figures.faults {
        match fault {
            Fault::EmptySlot(id) => {
                let Some(slot) = fitted.slot(*id).filter(|slot| slot.wanted.is_none()) else { continue };
                let message = format!("{id} is required, and has no default outfit");
                let finding = Diagnostic::new(Code::EmptyRequiredSlot, &slot.slot.at, message);
                report.add(finding.help("write an outfit's name inside the element"));
            }
            Fault::Negative(figure) if is_certain(&figures, *figure) => {
                report.findings.extend(deficit(&fitted, &figures, *figure))
            }
            Fault::Zero(figure) if is_certain(&figures, *figure) && !lacks_a_core(&figures) => {
                report.add(grounded(fault))
            }
            Fault::Leaks | Fault::Frozen => report.add(grounded(fault)),
            // Misfits and overload are reported whether or not they ground the ship.
            Fault::Negative(_) | Fault::Zero(_) | Fault::Misfit(..) | Fault::Overloaded => {}
        }
    }
    if !ship.is_moored() {
        check_travel(report, &fitted, &figures);
    }
}

/// A figure that a missing outfit or a failed script could change proves nothing.
fn is_certain(figures: &Figures, figure: Figure) -> bool {
    figures.caveats(figure).is_empty()
}

fn lacks_a_core(figures: &Figures) -> bool {
    figures.faults.iter().any(|fault| matches!(fault, Fault::EmptySlot(_)))
}

/// Where the ship's own file gives `number`, or else where it gives the ship's name.
fn place_of(ship: &Ship, number: Hull) -> &Location {
    ship.numbers.get(&number).map(|given| &given.at).filter(|at| ship.owns(at)).unwrap_or(&ship.name.at)
}

/// Checks that the ship can move as it should, and can jump out of the system.
fn check_travel(report: &mut Report, fitted: &Fitted, figures: &Figures) {
    let (ship, name) = (&fitted.ship, quoted(&fitted.ship.name));
    let mass = figures[Figure::Mass];
    let limit = figures[Figure::EngineLimit];
    let share = fitted.rules.overload_factor(mass, limit);
    if share < 1.0 && limit > 0.0 && is_certain(figures, Figure::EngineLimit) {
        let loss = (100.0 * (1.0 - share)).round().clamp(1.0, 99.0);
        let [weight, most] = [Figure::Mass, Figure::EngineLimit].map(|figure| figures.shown(figure));
        let message =
            format!("{name} weighs {weight} t, over its engine's limit of {most} t, and loses {loss}% of its agility");
        let grounded = if share < fitted.rules.least_agility { ", so it cannot take off" } else { "" };
        let advice = format!("shed {} t, or fit a stronger engine", Figure::Mass.show(mass - limit));
        report.add(Diagnostic::new(Code::Overloaded, place_of(ship, Hull::Mass), message + grounded).help(advice));
    }
    if limit <= 0.0 && fitted.rules.needs_engine_limit && figures.can_move() && is_certain(figures, Figure::EngineLimit)
    {
        let message = format!("{name} has no engine limit, and {} holds such a ship still", report.era.game());
        report.add(
            Diagnostic::new(Code::Immobile, &ship.name.at, message)
                .help("give it an engine, or an `engine_limit` stat"),
        );
    }

    if !lacks_a_core(figures) {
        report.findings.extend(cannot_jump(ship, figures));
    }

    let is_explained = figures.faults.iter().any(|fault| {
        matches!(fault, Fault::EmptySlot(_) | Fault::Negative(Figure::Thrust | Figure::Turn | Figure::Speed))
    });
    if !figures.can_move() && is_certain(figures, Figure::Thrust) && !is_explained {
        let motion = ["thrust", "turn", "speed"].into_iter().zip(figures.unladen);
        let lacking: Vec<&str> = motion.filter(|(_, value)| *value <= 0.0).map(|(name, _)| name).collect();
        let message = format!("{name} has no {}", lacking.join(" or "));
        let finding = Diagnostic::new(Code::Immobile, &ship.name.at, message);
        let has_pair = fitted.slots.iter().any(|slot| slot.prop() == Some("engines_secondary"));
        let is_named = ship.slots.iter().any(|slot| slot.name.as_ref().is_some_and(|name| **name == "engines"));
        report.add(finding.help(if has_pair && !is_named {
            "paired engines report to the slot named `engines`, so write `name=\"engines\"` on the first"
        } else {
            "give it a default engine or a `<movement>`, and see that no stat takes away 100%"
        }));
    }
}

fn cannot_jump(ship: &Ship, figures: &Figures) -> Option<Diagnostic> {
    let (fuel, per_jump) = (figures[Figure::FuelMax], figures[Figure::FuelConsumption]);
    let is_certain = is_certain(figures, Figure::FuelMax) && is_certain(figures, Figure::FuelConsumption);
    // Negative fuel has a finding of its own.
    if !(0.0..per_jump).contains(&fuel) || !is_certain || !figures.can_move() {
        return None;
    }
    let [holds, takes] = [Figure::FuelMax, Figure::FuelConsumption].map(|figure| figures.shown(figure));
    let message =
        format!("{} cannot make one jump: it holds {holds} fuel, and a jump takes {takes}", quoted(&ship.name));
    let finding = Diagnostic::new(Code::CannotJump, place_of(ship, Hull::FuelConsumption), message)
        .help("lower `fuel_consumption`, or add fuel to the hull or its engine");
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
            report.add(finding.help("write `required=\"1\" exclusive=\"1\"` on the slot"));
        }
        let Some((outfit, stock)) = slot.outfit.as_ref().zip(written.stock.as_ref()).filter(|_| !slot.is_locked())
        else {
            continue;
        };
        let finding = |why| {
            Diagnostic::new(Code::Misfit, &stock.at, format!("{} does not fit {id}: {why}", quoted(stock)))
                .help("change the slot, or choose another outfit")
        };
        let clash = || fitted.clash(slot, outfit).map(|why| finding(why).graded(Severity::Warning));
        let misfit = |why| match fitted.rules.misfit_grounds {
            true => finding(format!("{why}, so the ship cannot take off")),
            false => finding(why).graded(Severity::Warning),
        };
        report.findings.extend(slot.misfit(outfit).map(misfit).or_else(clash));
    }
}

/// Reports a `figure` below zero, at the last stock outfit or value in the ship's own file that lowers it.
fn deficit(fitted: &Fitted, figures: &Figures, figure: Figure) -> Option<Diagnostic> {
    let ship = &fitted.ship;
    let mut drains = figures.terms(figure).iter().rev().filter(|term| term.subtracts);
    let culprit = drains.find_map(|term| -> Option<&Location> {
        let stock = fitted.slots.iter().filter_map(|slot| slot.slot.stock.as_ref()).rfind(|name| ***name == term.what);
        stock.map(|name| &name.at).or(term.at.as_ref().filter(|at| ship.owns(at)))
    });
    let at = culprit.unwrap_or(&ship.name.at);
    let value = figures[figure];
    if ship.numbers.values().any(|number| number.at.span == at.span)
        && matches!(figure, Figure::CargoCapacity | Figure::FuelMax | Figure::FuelConsumption | Figure::Armour)
    {
        // The check of ranges has already reported a negative number in the hull.
        return None;
    }
    let (code, message) = if figure == Figure::Cpu {
        let [needs, has] = [figures[Figure::CpuMax] - value, figures[Figure::CpuMax]].map(|cpu| figure.show(cpu));
        (Code::Cpu, format!("the default outfits need {needs} CPU, and the ship has {has}"))
    } else {
        let label = figure.label().to_lowercase();
        (Code::Deficit, format!("with its default outfits, its {label} is {}", figure.show(value)))
    };
    let finding = Diagnostic::new(code, at, message);
    Some(finding.help(format!("`shakedown stats --explain` shows each term of `{}`", figure.key())))
}
