//! Names that nothing defines.

use std::collections::BTreeMap;

use super::Report;
use crate::{
    base::diagnostic::{At, Code, Diagnostic, Severity, did_you_mean, quoted},
    data::{
        art::Search,
        naev::{Outfit, Purpose, Round, Ship},
    },
};

/// Folders whose outfits a checkout holds only as templates and scripts.
const GENERATED: [&str; 2] = ["outfits/bioship/", "outfits/generated/"];

pub(super) fn check_ship(report: &mut Report, ship: &Ship) {
    let definitions = &report.catalogue.definitions;
    let layers = &report.catalogue.layers;
    let is_source = |path: &&str| path.ends_with(".template") || path.ends_with(".py");
    let has_templates = GENERATED.iter().any(|folder| layers.list(folder).iter().any(is_source));
    let mut is_bioship = false;
    for slot in &ship.slots {
        let is_organ = slot.prop.as_ref().is_some_and(|prop| prop.starts_with("bio_"));
        is_bioship |= is_organ;
        let has_organs = || definitions.outfits.values().any(|outfit| outfit.prop.as_deref() == slot.prop.as_deref());
        report.outfit(
            slot.stock.as_ref(),
            (is_organ && !has_organs()) || (has_templates && (is_organ || slot.locked == Some(true))),
        );
        report.name(slot.prop.as_ref(), Code::UnknownSlotProperty, "slot property", &definitions.slots);
    }

    for name in &ship.intrinsics {
        report.outfit(Some(name), has_templates && is_bioship);
    }
    for emitter in &ship.emitters {
        report.name(Some(&emitter.trail), Code::UnknownTrail, "trail", &definitions.trails);
    }
    report.name(ship.info.faction.as_ref(), Code::UnknownFaction, "faction", &definitions.factions);
    report.licence(ship.info.licence.as_ref());
    report.sound(ship.info.sound.as_ref());
    let grandparent = ship
        .parent
        .as_ref()
        .and_then(|parent| Some((parent, definitions.ships.get(parent.as_str())?.parent.as_ref()?)));
    if let Some((parent, grandparent)) = grandparent.filter(|(_, grandparent)| ***grandparent != *ship.name) {
        let message = format!("{} itself inherits, and the game follows a chain only by luck", quoted(parent));
        report.add(
            Diagnostic::new(Code::Inheritance, &parent.at, message)
                .graded(Severity::Warning)
                .help(format!("inherit from {}", quoted(grandparent))),
        );
    }
}

pub(super) fn check_outfit(report: &mut Report, outfit: &Outfit) {
    for prop in [&outfit.prop, &outfit.prop_extra] {
        report.name(prop.as_ref(), Code::UnknownSlotProperty, "slot property", &report.catalogue.definitions.slots);
    }
    report.licence(outfit.licence.as_ref());
    match &outfit.purpose {
        Purpose::Weapon(weapon) => {
            report.outfit(weapon.ammo.as_ref(), false);
            check_round(report, &weapon.round);
        }
        Purpose::Ammunition(round) => check_round(report, round),
        Purpose::Afterburner(afterburner) => report.sound(afterburner.sound.as_ref()),
        _ => {}
    }
}

fn check_round(report: &mut Report, round: &Round) {
    let definitions = &report.catalogue.definitions;
    report.name(round.ship.as_ref(), Code::UnknownShip, "ship", &definitions.ships);
    report.name(round.trail.as_ref().map(|emitter| &emitter.trail), Code::UnknownTrail, "trail", &definitions.trails);
    report.sound(round.sound.as_ref());
    report.sound(round.sound_hit.as_ref());
    if report.catalogue.layers.users_have("gfx/outfit/space/") || report.catalogue.layers.lists_built_in {
        for image in [&round.look.image, &round.look.image_end].into_iter().flatten() {
            report.file(image, &Search::shot(image), Code::MissingFile, "image");
        }
    }
}

impl Report<'_> {
    /// Reports `name` unless it is one of `known`.
    fn name<V>(&mut self, name: Option<&At<String>>, code: Code, what: &str, known: &BTreeMap<String, V>) {
        let Some(name) = name.filter(|name| !known.contains_key(name.as_str())) else { return };
        let finding = Diagnostic::new(code, &name.at, format!("there is no {what} named {}", quoted(name)));
        self.unknown_name(finding.help(did_you_mean(name, known.keys().map(String::as_str))), name);
    }

    fn outfit(&mut self, name: Option<&At<String>>, may_be_generated: bool) {
        let catalogue = self.catalogue;
        let Some(name) = name.filter(|name| !catalogue.definitions.outfits.contains_key(name.as_str())) else { return };
        if may_be_generated && catalogue.detected.has_base_game {
            let finding = Diagnostic::new(
                Code::UnbuiltOutfit,
                &name.at,
                format!("{} is not here until the game is built", quoted(name)),
            );
            self.add(finding.advise("add the build's `dat` folder with `--data`"));
        } else {
            self.name(Some(name), Code::UnknownOutfit, "outfit", &catalogue.definitions.outfits);
        }
    }

    fn licence(&mut self, name: Option<&At<String>>) {
        let known = &self.catalogue.definitions.licences;
        // An extract of the game with no licence at all says nothing about any one of them.
        let has_some = known.values().any(|provider| !provider.name.at.origin().built_in);
        if has_some || !self.catalogue.detected.has_base_game {
            self.name(name, Code::UnknownLicence, "licence", known);
        }
    }

    fn sound(&mut self, name: Option<&At<String>>) {
        let layers = &self.catalogue.layers;
        if let Some(name) =
            name.filter(|name| layers.users_have("snd/") || self.catalogue.is_of_fleet(name.at.origin()))
        {
            self.file(name, &Search::sound(name), Code::UnknownSound, "sound");
        }
    }

    /// The path that `search` finds, or else a report at `name`.
    pub(super) fn file(&mut self, name: &At<String>, search: &Search, code: Code, what: &str) -> Option<String> {
        let found = search.find(&self.catalogue.layers);
        if found.is_none() && !self.wrong_case(name, search) {
            let finding = Diagnostic::new(code, &name.at, format!("there is no {what} at {}", search.describe()));
            self.unknown_name(finding.help(search.near_miss(&self.catalogue.layers)), name);
        }
        found
    }

    /// Reports a file that `search` would find only where letter case does not count.
    pub(super) fn wrong_case(&mut self, name: &At<String>, search: &Search) -> bool {
        let Some(found) = search.find_any_case(&self.catalogue.layers) else { return false };
        let message = format!("{} finds `{found}` only where letter case does not count", quoted(name));
        self.add(Diagnostic::new(Code::PathCase, &name.at, message).advise("make the name and the file agree"));
        true
    }
}
