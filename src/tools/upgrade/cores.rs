//! Lays out a ship's core slots as 0.13 needs: each has a name, and a heavy core is a pair in two slots.

use super::{FileEdit, stock::Replacement};
use crate::tools::prelude::*;

/// The properties of the core slots. Each is also the name by which the game's scripts find the slot.
pub(super) const CORES: [&str; 3] = ["systems", "engines", "hull"];

/// The classes whose ships have two of each core in the game's own data.
const PAIRED_CLASSES: [&str; 7] =
    ["Courier", "Fighter", "Bomber", "Destroyer", "Armoured Transport", "Battleship", "Carrier"];

/// A secondary slot that is to be added.
struct Secondary<'a> {
    /// With `None`, it is as large as the main slot.
    size: Option<&'static str>,
    outfit: &'a str,
}

/// This must come before the outfits are renamed, since only a core's old name shows that it is now a pair.
pub(super) fn convert(edit: &mut FileEdit, catalogue: &Catalogue) {
    let has_heavy_core = slots(edit).any(|slot| pair_in(slot, edit, catalogue).is_some());
    if !edit.enters(Era::V0_13) && !has_heavy_core {
        return;
    }
    CORES.into_iter().chain(["accessory"]).for_each(|prop| name_slot(edit, prop));
    // A ship that already has a secondary slot was laid out by someone who knew of them.
    let is_laid_out = has_secondary(edit);
    let parent = edit.text("@inherits").and_then(|name| catalogue.definitions.ships.get(name.as_str()));
    for prop in CORES {
        let Some(main) = slot_with(edit, prop) else { continue };
        let of_pair = pair_in(main, edit, catalogue).map(|outfit| Secondary { size: None, outfit });
        let of_parent = || as_in_parent(parent.filter(|_| !is_laid_out)?, prop, main, edit, catalogue);
        if let Some(secondary) = of_pair.or_else(of_parent) {
            add_secondary(edit, prop, &secondary);
        }
    }
    // A parent of the plugin's own is seen here as it was before its upgrade.
    let is_parent_known = parent.is_some_and(|it| it.name.at.origin().layer != edit.document.source.origin.layer);
    if !has_secondary(edit) && may_need_pairs(edit, is_parent_known, catalogue) {
        let what = "from 0.13 the game's heavier cores are pairs, so give this ship slots such as \
            `engines_secondary` if the game's ships of its kind have them";
        edit.leave_task("<slots", what);
    }
}

fn slots(edit: &FileEdit) -> impl Iterator<Item = &Element> {
    edit.get("slots").into_iter().flat_map(|slots| &slots.children)
}

fn attribute<'a>(slot: &'a Element, name: &str) -> &'a str {
    slot.attribute(name).map_or("", |attribute| &attribute.value)
}

fn slot_with<'a>(edit: &'a FileEdit, prop: &str) -> Option<&'a Element> {
    slots(edit).find(|slot| attribute(slot, "prop") == prop)
}

fn has_secondary(edit: &FileEdit) -> bool {
    slots(edit).any(|slot| attribute(slot, "prop").ends_with("_secondary"))
}

/// The core of which a pair replaces the one in `slot`.
fn pair_in(slot: &Element, edit: &FileEdit, catalogue: &Catalogue) -> Option<&'static str> {
    Replacement::in_slot(slot, edit, catalogue).filter(|new| new.is_pair).map(|new| new.name)
}

/// Names the first slot with the property `prop` after it, unless that slot has a name or another has this one.
fn name_slot(edit: &mut FileEdit, prop: &str) {
    let is_free = slots(edit).all(|slot| attribute(slot, "name") != prop);
    let unnamed = slot_with(edit, prop).filter(|slot| is_free && attribute(slot, "name").is_empty());
    edit.splice(unnamed.map(|slot| edit.document.set_attribute(slot, "name", prop)).unwrap_or_default());
}

/// The secondary slot that `parent` has for `prop`. It is filled only if `main` holds the parent's own main core, since
/// any other core was chosen to be the whole.
fn as_in_parent<'a>(
    parent: &'a Ship,
    prop: &str,
    main: &Element,
    edit: &FileEdit,
    catalogue: &Catalogue,
) -> Option<Secondary<'a>> {
    let with = |prop: &str| parent.slots.iter().find(|slot| slot.prop.as_ref().is_some_and(|own| own.as_str() == prop));
    let (first, second) = (with(prop)?, with(&format!("{prop}_secondary"))?);
    let core = Replacement::in_slot(main, edit, catalogue).map_or(main.text.as_str(), |new| new.name);
    let is_same = first.stock.as_ref().is_some_and(|stock| stock.as_str() == core);
    let outfit = second.stock.as_ref().filter(|_| is_same).map_or("", |stock| stock.as_str());
    Some(Secondary { size: Some(second.size.name()), outfit })
}

/// Adds the secondary slot right after the main one, where the game's script for engines looks for it.
fn add_secondary(edit: &mut FileEdit, prop: &str, Secondary { size, outfit }: &Secondary) {
    let (document, name) = (&edit.document, format!("{prop}_secondary"));
    let Some(main) = slot_with(edit, prop) else { return };
    let is_misnamed = prop == "engines" && attribute(main, "name") != prop;
    let what = if slot_with(edit, &name).is_some() {
        format!("the core in `{prop}` is now one of a pair, so see that `{name}` holds the other")
    } else {
        let changes = [
            document.set_attribute(main, "prop", &name),
            document.set_attribute(main, "name", &name),
            size.map(|size| document.set_attribute(main, "size", size)).unwrap_or_default(),
            document.remove_attribute(main, "required"),
            document.set_text(main, outfit),
        ];
        edit.splice(document.insert_after(main, &document.written_with(main, changes.concat())));
        match outfit.is_empty() {
            true => "this slot is new, as the ship's parent has one, and is empty; give it a core or leave it so",
            false => "this slot is new, since the game's heavier cores are now pairs; remove it for a lighter ship",
        }
        .to_owned()
    };
    edit.leave_task(&name, what);
    if is_misnamed {
        edit.leave_task(&name, "a pair of engines works only if the first slot has `name=\"engines\"`");
    }
}

/// Whether a ship with one of each core takes the game's cores, and may be of a kind that the game gives two.
fn may_need_pairs(edit: &FileEdit, is_parent_known: bool, catalogue: &Catalogue) -> bool {
    let is_games = |slot: &Element| {
        let origin = catalogue.definitions.outfits.get(slot.text.as_str()).map(|outfit| outfit.name.at.origin());
        let is_own = |origin: &Origin| origin.layer == edit.document.source.origin.layer;
        origin.is_none_or(|origin| !is_own(origin) && !catalogue.layers.is_of_fleet(origin))
    };
    let parent_tells = is_parent_known && catalogue.detected.game_era >= Some(Era::V0_13);
    let may_be_paired = match edit.text("class") {
        Some(class) => PAIRED_CLASSES.contains(&class.as_str()),
        None => edit.text("@inherits").is_some(),
    };
    may_be_paired && !parent_tells && CORES.iter().filter_map(|prop| slot_with(edit, prop)).any(is_games)
}
