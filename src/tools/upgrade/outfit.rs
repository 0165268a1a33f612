//! Upgrades what an outfit needs beyond renamed fields.

use super::{FileEdit, Upgrader, cores::CORES};
use crate::{
    data::naev::Purpose,
    tools::{dating::loaded_mass, prelude::*},
};

const AMMO: &str = "outfit/specific/ammo";

pub(super) fn convert(edit: &mut FileEdit, catalogue: &Catalogue) {
    let has_taken_over = !edit.to.reads(AMMO) && take_over_ammunition(edit, catalogue);
    // The step into 0.11 adds the rounds' weight to `mass`. If that step has already passed, it must be added here.
    if has_taken_over && edit.from >= Era::V0_11 {
        edit.splice(loaded_mass(&edit.document).map(|mass| mass.splices).unwrap_or_default());
    }
    if edit.to == Era::V0_12 {
        for (old, new) in [("specific/heat_base", "overheat_min"), ("specific/heat_cap", "overheat_max")] {
            if let Some(kelvin) = edit.number(old) {
                edit.apply("general", |document, general| document.put_child(general, new, &rounded(kelvin, 4)));
                edit.remove(old);
            }
        }
    }
    if edit.to >= Era::V0_14
        && let Some(pattern) = edit.text("specific/shader").as_deref().and_then(|name| name.strip_prefix("beam_"))
    {
        edit.set("specific/shader", pattern);
    }
    if edit.is_new_to(Era::V0_14) && edit.number("specific/damage/penetrate").is_some_and(|by| by != 0.0) {
        let what = "`penetrate` is no longer a percentage, and is taken from the target's points of `absorb`";
        edit.leave_task("<penetrate", what);
    }
    let is_core = |prop: String| CORES.contains(&prop.as_str());
    if edit.is_new_to(Era::V0_13) && edit.text("general/slot/@prop").is_some_and(is_core) {
        let what = "this core fits only the main slot; to pair it, give it `prop_extra`, figures for the second slot \
            and the tag `core`";
        edit.leave_task("<slot", what);
    }
}

/// Copies the fields of the `<ammo>` outfit into its launcher or bay, as 0.10 needs. Returns whether there was one.
fn take_over_ammunition(edit: &mut FileEdit, catalogue: &Catalogue) -> bool {
    let Some(ammo) = edit.text("specific/ammo").and_then(|name| ammunition(catalogue, &name)) else {
        return false;
    };
    let Some(round) = ammo.root.child("specific") else { return false };
    let mass_name = if round.child("ship").is_some() { "ship_mass" } else { "ammo_mass" };
    let mass = Route::of("general/mass").element(&ammo.root);
    let has_thrust = round.child("thrust").and_then(|thrust| number::exact(&thrust.text)).is_some_and(|by| by != 0.0);
    let lacks = |edit: &FileEdit, name| edit.get("specific").is_some_and(|specific| specific.child(name).is_none());
    edit.remove("specific/ammo");
    for element in &round.children {
        // A round with thrust started from rest, and its `speed` was its limit.
        let name = if element.is("speed") && has_thrust { "speed_max" } else { &element.name };
        if lacks(edit, name) {
            edit.append("specific", &ammo.written_with(element, ammo.rename(element, name)));
        }
    }
    if let Some(mass) = mass.filter(|_| lacks(edit, mass_name)) {
        edit.append("specific", &text_element(mass_name, &mass.text));
    }
    true
}

fn ammunition<'a>(catalogue: &'a Catalogue, name: &str) -> Option<&'a Document> {
    let outfit =
        catalogue.definitions.outfits.get(name).filter(|outfit| matches!(outfit.purpose, Purpose::Ammunition(_)))?;
    catalogue.file(&outfit.name.at.origin().path)?.document.as_deref()
}

/// Renames to `.old` each file of ammunition or of a fighter whose fields were copied into a launcher or a bay.
pub(super) fn retire_ammunition(upgrader: &mut Upgrader, files: &[Arc<DataFile>]) {
    let outfits = || files.iter().filter_map(|file| file.outfit());
    let used: Vec<&str> = outfits().filter_map(|outfit| Some(outfit.weapon()?.ammo.as_ref()?.as_str())).collect();
    for outfit in outfits().filter(|outfit| matches!(outfit.purpose, Purpose::Ammunition(_))) {
        if !upgrader.to.reads(AMMO) && used.contains(&outfit.name.as_str()) {
            let kept = upgrader.retire(&outfit.name.at.source);
            let what = "ammunition is now part of its launcher, so take its name out of any list of what is sold";
            upgrader.leave_task(&kept, what.to_owned());
        }
    }
}
