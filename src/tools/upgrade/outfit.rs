//! What changes in an outfit, besides spellings.

use std::sync::Arc;

use super::{Page, Work};
use crate::{
    base::xml::{Document, edit::text_element},
    data::{
        catalogue::{Catalogue, DataFile},
        naev::{Era, Purpose},
    },
    tools::dating::loaded_mass,
};

const SPECIFIC: &[&str] = &["specific"];
const GENERAL: &[&str] = &["general"];

pub(super) fn convert(page: &mut Page, catalogue: &Catalogue) {
    let has_absorbed = page.to >= Era::V0_10 && absorb_ammunition(page, catalogue);
    // The step into 0.11 adds the load, and for ammunition that was left over it has passed.
    if has_absorbed && page.from >= Era::V0_11 {
        page.splice(loaded_mass(&page.document).map(|mass| mass.splices).unwrap_or_default());
    }
    if page.to == Era::V0_12 {
        for (old, new) in [("heat_base", "overheat_min"), ("heat_cap", "overheat_max")] {
            if let Some(kelvin) = page.number(&["specific", old]) {
                page.put(GENERAL, new, kelvin);
                page.remove(&["specific", old]);
            }
        }
    }
    if page.to >= Era::V0_14
        && let Some(pattern) = page.text(&["specific", "shader"]).as_deref().and_then(|name| name.strip_prefix("beam_"))
    {
        page.set(&["specific", "shader"], pattern);
    }
    if page.is_new_to(Era::V0_14) && page.number(&["specific", "damage", "penetrate"]).is_some_and(|by| by != 0.0) {
        page.ask(
            "<penetrate",
            "`penetrate` is no longer a percentage, and is taken from the target's points of `absorb`",
        );
    }
    let prop = page.get(&["general", "slot"]).and_then(|slot| slot.attribute("prop"));
    if page.is_new_to(Era::V0_13)
        && prop.is_some_and(|prop| ["engines", "hull", "systems"].contains(&prop.value.as_str()))
    {
        page.ask("<slot", "this core fits only the main slot; to pair it, give it `prop_extra`, figures for the second slot and the tag `core`");
    }
}

/// From 0.10 a launcher or a bay says all that its `<ammo>` did. Returns whether there was such to take over.
fn absorb_ammunition(page: &mut Page, catalogue: &Catalogue) -> bool {
    let Some(ammo) = page.text(&["specific", "ammo"]).and_then(|name| ammunition(catalogue, &name)) else {
        return false;
    };
    let Some(round) = ammo.root.child("specific") else { return false };
    let mass_name = if round.child("ship").is_some() { "ship_mass" } else { "ammo_mass" };
    let mass = ammo.root.child("general").and_then(|general| general.child("mass"));
    let has_thrust = round.child("thrust").is_some_and(|thrust| thrust.text.parse().is_ok_and(|by: f64| by != 0.0));
    page.remove(&["specific", "ammo"]);
    for element in &round.children {
        // A round with thrust started from rest, and its `speed` was its limit.
        let name = if element.is("speed") && has_thrust { "speed_max" } else { &element.name };
        if page.get(&["specific", name]).is_none() {
            page.append(SPECIFIC, &ammo.written_with(element, ammo.rename(element, name)));
        }
    }
    if let Some(mass) = mass.filter(|_| page.get(&["specific", mass_name]).is_none()) {
        page.append(SPECIFIC, &text_element(mass_name, &mass.text));
    }
    true
}

fn ammunition<'a>(catalogue: &'a Catalogue, name: &str) -> Option<&'a Document> {
    let outfit =
        catalogue.definitions.outfits.get(name).filter(|outfit| matches!(outfit.purpose, Purpose::Ammunition(_)))?;
    catalogue.file(&outfit.name.at.origin().path)?.document.as_deref()
}

/// Puts away the ammunition and fighters that the plugin's launchers and bays have taken over.
pub(super) fn retire_ammunition(work: &mut Work, files: &[Arc<DataFile>]) {
    let outfits = || files.iter().filter_map(|file| file.outfit());
    let used: Vec<&str> = outfits().filter_map(|outfit| Some(outfit.weapon()?.ammo.as_ref()?.as_str())).collect();
    for outfit in outfits().filter(|outfit| matches!(outfit.purpose, Purpose::Ammunition(_))) {
        if work.to >= Era::V0_10 && used.contains(&outfit.name.as_str()) {
            let kept = work.retire(&outfit.name.at.source);
            let what = "ammunition is now part of its launcher, so take its name out of any list of what is sold";
            work.ask(&kept, what.to_owned());
        }
    }
}
