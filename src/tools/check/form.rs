//! Values that are missing or out of range, which covers the game's own warnings on loading a ship.

use std::collections::HashSet;

use super::Report;
use crate::{
    base::{
        diagnostic::{At, Code, Diagnostic, did_you_mean, quoted},
        limits, lua,
        xml::{Node, Reader},
    },
    data::naev::{Era, Eras, Hull, Ship, Size, SlotKind},
};

const OLD: Eras = Eras::until(Era::Naikari);

const CLASSES: [(Eras, &[&str]); 4] = [
    (
        Eras::ALL,
        &[
            "Yacht",
            "Scout",
            "Courier",
            "Fighter",
            "Bomber",
            "Freighter",
            "Corvette",
            "Destroyer",
            "Armoured Transport",
            "Cruiser",
            "Carrier",
        ],
    ),
    (Eras::until(Era::V0_9), &["Luxury Yacht", "Cruise Ship", "Bulk Carrier", "Drone", "Heavy Drone", "Mothership"]),
    (Eras::between(Era::Naikari, Era::Naikari), &["Armored Transport", "Light Cruiser", "Light Fighter", "Station"]),
    (Eras::since(Era::Naikari), &["Interceptor", "Bulk Freighter", "Battleship"]),
];

/// The numbers that the game warns about when they are absent or zero.
const REQUIRED: [(Hull, Eras); 6] = [
    (Hull::Price, Eras::ALL),
    (Hull::Armour, Eras::ALL),
    (Hull::Mass, Eras::ALL),
    (Hull::FuelConsumption, Eras::ALL),
    (Hull::Crew, Eras::until(Era::V0_12).without(Era::Naikari)),
    (Hull::Points, Eras::between(Era::V0_12, Era::V0_12)),
];

pub(super) fn check(report: &mut Report, ship: &Ship) {
    check_ranges(report, ship);
    check_condition(report, ship.info.cond.as_ref());
    match (&ship.info.cond, &ship.info.condstr) {
        (Some(cond), None) => {
            report.add(Diagnostic::new(Code::Missing, &cond.at, "`cond` has no `condstr` to explain it to the player"))
        }
        (None, Some(condstr)) => {
            report.add(Diagnostic::new(Code::Missing, &condstr.at, "`condstr` explains a `cond` that is not there"))
        }
        _ => {}
    }
    let classes =
        CLASSES.iter().filter(|(eras, _)| eras.contains(report.era)).flat_map(|(_, names)| names.iter().copied());
    let classes: Vec<&str> = classes.collect();
    if let Some(class) = ship.info.class.as_ref().filter(|class| !classes.contains(&class.as_str())) {
        let advice = did_you_mean(class, classes.iter().copied())
            .unwrap_or_else(|| format!("use one of: {}", classes.join(", ")));
        report.add(
            Diagnostic::new(
                Code::UnknownClass,
                &class.at,
                format!("{} is not a class in {}", quoted(class), report.era.game()),
            )
            .help(advice),
        );
    }
    let mut names = HashSet::new();
    for name in ship.slots.iter().filter_map(|slot| slot.name.as_ref()).filter(|name| !names.insert(name.as_str())) {
        report.add(
            Diagnostic::new(Code::Repeated, &name.at, format!("two slots are named {}", quoted(name)))
                .advise("rename one"),
        );
    }
    let reader = Reader::new(&ship.document);
    for slot in reader.root().child("slots").into_iter().flat_map(Node::children) {
        check_slot(report, ship, slot);
    }
    for node in reader.root().children().filter(|node| node.element.is("lua") && node.element.text.is_empty()) {
        report.add(Diagnostic::new(Code::Missing, &node.at_name(), "`<lua>` names no script"));
    }
}

pub(super) fn check_condition(report: &mut Report, cond: Option<&At<String>>) {
    let compile = |cond| {
        lua::sandbox().map_err(Into::into).and_then(|lua| lua::compile_condition(&lua, cond, lua.globals()).map(drop))
    };
    if let Some((cond, failure)) = cond.and_then(|cond| Some((cond, compile(cond).err()?))) {
        report.add(Diagnostic::new(
            Code::LuaSyntax,
            &cond.at,
            format!("this condition is not valid Lua: {}", failure.message),
        ));
    }
}

fn check_ranges(report: &mut Report, ship: &Ship) {
    for (&number, given) in &ship.numbers {
        let name = number.name();
        let value = given.value;
        let finding =
            |code, rule: &str| Diagnostic::new(code, &given.at, format!("`{name}` is {value}, and must {rule}"));
        match number {
            Hull::TimeMod if value <= 0.0 => {
                report.add(finding(Code::OutOfRange, "be above 0").advise("1 is normal time"))
            }
            Hull::TimeMod if !limits::TIME_RATE.contains(&value) => {
                report.add(finding(
                    Code::OverLimit,
                    &format!("be from {} to {}", limits::TIME_RATE.start(), limits::TIME_RATE.end()),
                ));
            }
            Hull::Absorb if value > 100.0 && report.era < Era::V0_14 => {
                report.add(finding(Code::OutOfRange, "be a percentage"))
            }
            // A hull may owe these to its cores.
            Hull::Cpu | Hull::ArmourRegen | Hull::ShieldRegen | Hull::EnergyRegen | Hull::Absorb => {}
            _ if value < 0.0 => report.add(finding(Code::OutOfRange, "not be negative")),
            _ => {}
        }
    }
    match &ship.art.size {
        Some(size) if size.value <= 0.0 => {
            report.add(Diagnostic::new(Code::OutOfRange, &size.at, "`size` must be above 0"))
        }
        Some(size) if size.value > limits::MODEL_SIZE => {
            report.add(Diagnostic::new(
                Code::OverLimit,
                &size.at,
                format!("`size` is more than {} pixels", limits::MODEL_SIZE),
            ));
        }
        _ => {}
    }
}

fn check_slot(report: &mut Report, ship: &Ship, slot: Node) {
    let Some(kind) = SlotKind::named(slot.name()) else { return };
    if slot.attribute("size").is_none() {
        let size = Size::implied(ship.class(), &report.era.rules()).name();
        report.add(
            Diagnostic::new(Code::Missing, &slot.at_name(), format!("this slot has no `size`, so it is {size}"))
                .help(format!("add `size=\"{size}\"`")),
        );
    }
    let absent: Vec<&str> = ["x", "y", "h"].into_iter().filter(|axis| slot.attribute(axis).is_none()).collect();
    if kind == SlotKind::Weapon && OLD.contains(report.era) && !absent.is_empty() {
        report.add(Diagnostic::new(
            Code::Missing,
            &slot.at_name(),
            format!("this mount has no `{}`", absent.join("`, `")),
        ));
    }
}

pub(super) fn check_required(report: &mut Report, ship: &Ship) {
    let info = &ship.info;
    let art = &ship.art;
    let era = report.era;
    let root = Reader::new(&ship.document);
    let root = root.root();
    let words = [
        ("base_type", info.base_type.is_some()),
        (if era < Era::V0_12 { "GFX" } else { "gfx" }, art.gfx.is_some() || art.gfx_space.is_some()),
        ("class", info.class.is_some()),
        ("fabricator", info.fabricator.is_some()),
        ("description", info.description.is_some()),
        ("GUI", info.gui.is_some() || !OLD.contains(era)),
        ("time_mod", ship.numbers.contains_key(&Hull::TimeMod) || era != Era::V0_8),
    ];
    for (name, _) in words.into_iter().filter(|(_, is_there)| !is_there) {
        let (at, message) =
            root.child(name).map_or((root.at_name(), format!("this ship has no `<{name}>`")), |empty| {
                (empty.at_name(), format!("`<{name}>` is empty"))
            });
        report.add(Diagnostic::new(Code::Missing, &at, message));
    }
    for (number, _) in REQUIRED.into_iter().filter(|&(number, eras)| eras.contains(era) && ship.number(number) == 0.0) {
        let name = number.name();
        match ship.numbers.get(&number) {
            // One that could not be read has been reported already.
            Some(given) if report.findings.iter().any(|finding| finding.at.span == given.at.span) => {}
            Some(given) => report.add(Diagnostic::new(
                Code::Missing,
                &given.at,
                format!("`{name}` is 0, which the game counts as missing"),
            )),
            None => {
                let at = number.group().and_then(|group| root.child(group)).unwrap_or(root).at_name();
                let advice = number.group().map(|group| format!("add it inside `<{group}>`"));
                report.add(Diagnostic::new(Code::Missing, &at, format!("this ship has no `<{name}>`")).help(advice));
            }
        }
    }
}
