//! Checks a model that loads: the files that it needs, its markers, and what its era cannot draw.

use percent_encoding::percent_decode_str;

use super::{Report, ShipArt, format};
use crate::{
    data::art::{Flaw, Material, Model},
    tools::prelude::*,
};

pub(super) fn check(report: &mut Report, art @ &ShipArt { ship, name, era, .. }: &ShipArt, model: &Model) {
    for search in &model.missing {
        check_missing(report, name, search, era);
    }
    let textures = model.hull.iter().chain(&model.engine).flat_map(|part| part.material.textures.iter().flatten());
    for path in textures.map(|map| &map.path).collect::<BTreeSet<_>>() {
        match picture::measure(&report.catalogue.layers, path) {
            Ok(_) => format::check(report, era, name, path),
            Err(problem) => report.add(problem),
        }
    }
    let layers = &report.catalogue.layers;
    let flaws = model
        .flaws
        .iter()
        .filter(|flaw| !matches!(flaw, Flaw::BareMetal(_, at) if is_partly_painted(layers, model, *at)));
    report.findings.extend(flaws.map(|flaw| describe(flaw, name, era)));
    if ship.art.size.is_none() {
        report.add(
            Diagnostic::new(Code::SpriteSize, &name.at, "a model with no `size` is drawn one pixel wide")
                .help("add `size`, its width in pixels"),
        );
    }
    check_markers(report, art, model);
    report.findings.extend(lost_markers(ship, name, model));
}

/// Whether the material at `index` has a texture that keeps it from being bare metal, or that cannot be read.
fn is_partly_painted(layers: &Layers, model: &Model, index: usize) -> bool {
    let mut materials = model.hull.iter().chain(&model.engine).map(|part| &part.material);
    let Some(material) = materials.find(|material| material.index == Some(index)) else { return true };
    let metal = |path| picture::load(layers, path).map_or(0.0, |finish| Material::metal_in(&finish));
    let finish = material.textures[Material::FINISH].as_ref();
    finish.is_some_and(|map| material.metallic * metal(&map.path) < Material::BARE_METAL)
}

fn check_missing(report: &mut Report, name: &At<String>, search: &Search, era: Era) {
    if report.wrong_case(name, search) {
        return;
    }
    let wanted = search.describe();
    let path = search.first_path();
    let finding = Diagnostic::new(Code::MissingFile, &name.at, format!("the model needs {wanted}, which no layer has"));
    let unescaped = percent_decode_str(path).decode_utf8_lossy();
    if era.rules().decodes_uris || unescaped == path {
        return report.unknown_name(finding, path);
    }
    let finding = finding.help(format!(
        "{} does not undo `%20` and the like, so give `{unescaped}` a plain name and export again",
        era.game()
    ));
    if report.catalogue.layers.has(&unescaped) {
        // The file is there. That the game misses it is read from its source and not measured, so this is only a
        // warning.
        report.add(finding.graded(Severity::Warning));
    } else {
        report.unknown_name(finding, path);
    }
}

fn describe(flaw: &Flaw, name: &At<String>, era: Era) -> Diagnostic {
    let game = era.game();
    let finding = |code, message: String| Diagnostic::new(code, &name.at, message);
    match flaw {
        Flaw::MaskedMaterial(material) => {
            finding(Code::BadModel, format!("{game} refuses the model, since material {material} has alpha mode MASK"))
                .help("make the material opaque or blended; Blender writes MASK for Alpha Clip")
        }
        Flaw::DarkGlow(material) => {
            finding(Code::ModelLook, format!("material {material} does not glow in {game}, having no emissive texture"))
                .help("give it one; a single white pixel will do")
        }
        Flaw::IgnoredColour(material) => {
            finding(Code::ModelLook, format!("{game} ignores the colour of material {material}, which has a texture"))
                .help("bake the colour and its alpha into the texture")
        }
        Flaw::BareMetal(material, _) => {
            finding(Code::ModelLook, format!("material {material} is bare metal, which is nearly black in {game}"))
                .help("the game has no surroundings to reflect, so lower Metallic to about 0.5; glTF's default is 1")
        }
        Flaw::NoMaterial(node) => {
            finding(Code::ModelLook, format!("{game} draws node {node} black, as it has no material"))
                .help("give each of its faces a material")
        }
        Flaw::NoNormals(node) => {
            finding(Code::ModelLook, format!("{game} cannot light node {node}, which has no normals"))
                .help("export it with Normals ticked")
        }
        Flaw::ZeroScale(node) => {
            finding(Code::BadModel, format!("{game} crashes on drawing node {node}, whose scale is zero"))
                .help("delete the object, or give it some size on each axis")
        }
        Flaw::Unindexed(node) => {
            finding(Code::BadModel, format!("{game} does not draw node {node}, whose triangles have no indices"))
                .graded(Severity::Warning)
                .help("export it with indexed vertices, as Blender does")
        }
        Flaw::WrongFirstScene(scene) => {
            finding(Code::BadModel, format!("the scene `{scene}` comes first, so {game} draws it as the hull"))
                .graded(Severity::Warning)
                .help("name the hull's scene `body`")
        }
        Flaw::UnreadMarker { node, property, value, wanted } => finding(
            Code::BadMarker,
            format!("{game} drops the marker on node {node}, whose `{property}` is {value} and not {wanted}"),
        )
        .help("give the custom property the type String, with a mount's number from 0 or a trail's name"),
        Flaw::MisspeltMarker { node, written, property } => {
            finding(Code::BadMarker, format!("node {node} has the property {written}, which marks nothing"))
                .help(format!("did you mean `{property}`?"))
        }
        Flaw::MarkerOnMesh(mesh) => finding(Code::BadMarker, format!("{game} does not see the marker on mesh {mesh}"))
            .help("put the custom property on an object, and not on its data"),
    }
}

fn check_markers(report: &mut Report, &ShipArt { ship, name, era, .. }: &ShipArt, model: &Model) {
    if model.ignored_markers > 0 {
        let markers = counted(model.ignored_markers, "marker");
        let message = format!("{} ignores {markers} of the model, for having a parent", era.game());
        let finding = Diagnostic::new(Code::WrongEra, &name.at, message).graded(Severity::Warning);
        report.add(finding.help("clear each marker's parent, keeping its place"));
    }
    report.findings.extend(misnumbered(name, &model.mount_numbers, era));
    let trails = &report.catalogue.definitions.trails;
    for (trail, _) in model.emitters.iter().filter(|(trail, _)| !trails.contains_key(trail)) {
        let message = format!("the model asks for the trail {}, and there is none", quoted(trail));
        report.unknown_name(Diagnostic::new(Code::UnknownTrail, &name.at, message), trail);
    }
    let placed = ship.weapon_slots().find(|slot| slot.mount != Point::default() && ship.owns(&slot.at));
    if let Some(slot) = placed.filter(|_| !model.mounts.is_empty()) {
        let message = "the model has mounts, so no `x`, `y` or `h` of a weapon slot is used";
        report.add(Diagnostic::new(Code::OverriddenByModel, &slot.at, message));
    }
    if let Some(emitter) = ship.emitters.first().filter(|_| !model.emitters.is_empty()) {
        let message = "the model has trail markers, so no `trail_generator` is used";
        report.add(Diagnostic::new(Code::OverriddenByModel, &emitter.at, message));
    }
    let slots = ship.weapon_slots().count();
    if (1..slots).contains(&model.mounts.len()) {
        let message = format!("the model has {} mounts for {slots} weapon slots", model.mounts.len());
        report.add(Diagnostic::new(Code::FewModelMounts, &name.at, message));
    }
}

/// Checks the sorted `numbers` of the mounts. 0.12 warns unless they count up from 0, while later eras allow gaps.
fn misnumbered(name: &At<String>, numbers: &[i64], era: Era) -> Option<Diagnostic> {
    let advice = format!("number them from 0 to {}, and keep each in one scene", numbers.len().checked_sub(1)?);
    let message = match numbers.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => format!("the model has more than one mount numbered {}", pair[0]),
        None if era >= Era::V0_13 => return None,
        None => {
            let (due, number) = (0..).zip(numbers).find(|(due, number)| due != *number)?;
            format!("the model has a mount numbered {number}, where {} expects {due}", era.game())
        }
    };
    Some(Diagnostic::new(Code::BadMarker, &name.at, message).help(advice))
}

/// Reports a ship whose guns or trails neither the model nor the XML places, as when an export drops the markers.
fn lost_markers(ship: &Ship, name: &At<String>, model: &Model) -> Option<Diagnostic> {
    if model.ignored_markers > 0 || model.flaws.iter().any(Flaw::loses_a_marker) {
        return None;
    }
    let is_unplaced = model.mounts.is_empty() && ship.weapon_slots().all(|slot| slot.mount == Point::default());
    let has_no_marker = model.mounts.is_empty() && model.emitters.is_empty();
    let message = if is_unplaced && ship.weapon_slots().next().is_some() {
        "the model has no mounts and the slots no `x`, `y` or `h`, so every weapon fires from the centre"
    } else if has_no_marker && model.empty_nodes > 0 && ship.emitters.is_empty() {
        "the model has no trail markers and the ship no `trail_generator`, so it leaves no trail"
    } else {
        return None;
    };
    let advice = if model.empty_nodes > 0 {
        let nodes = counted(model.empty_nodes, "empty node");
        format!("it has {nodes} with no property; in Blender's export, tick Include > Custom Properties")
    } else {
        "export the scene that holds the markers, with Custom Properties ticked, or place each slot".to_owned()
    };
    Some(Diagnostic::new(Code::NoMarkers, &name.at, message).help(advice))
}
