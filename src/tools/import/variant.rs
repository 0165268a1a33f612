//! A variant of a ship: an heir that holds only what differs, or where the era has no heirs, a copy.

use quick_xml::escape::escape;

use super::{
    Made, Refusal,
    new::{directions, free_name, one_line, with_plugin},
    ship_text::renaming,
};
use crate::tools::{home::free_path, manifest::provide_manifests, needs::Needs, prelude::*, sale::Sale};

/// A request for a variant that shares the art of its parent.
pub(crate) struct NewVariant<'a> {
    pub name: &'a str,
    pub parent: &'a Ship,
    pub plugin: &'a Path,
    /// Whether it goes on sale wherever its parent is.
    pub is_sold: bool,
    /// Whether a ship of this name in the plugin is replaced.
    pub overwrite: bool,
}

impl NewVariant<'_> {
    /// Works out every file, and writes none.
    pub fn make(&self, catalogue: &Catalogue) -> Result<Made, Refusal> {
        let Self { parent, plugin, .. } = *self;
        let catalogue = &with_plugin(catalogue, plugin)?;
        let (name, era) = (one_line(self.name).ok_or(Refusal::BadName)?, catalogue.era_of(parent.name.at.origin()));
        let is_own = |at: &Location| {
            catalogue.layers.layer_of(at.origin()).is_some_and(|it| it.place == storage::resolved(plugin))
        };
        let path = match catalogue.place_of(Referent::Ship, name).filter(is_own) {
            Some(at) if self.overwrite => at.origin().path.clone(),
            Some(_) => {
                return Err(Refusal::InTheWay(format!("{} already has a ship named {}", plugin.shown(), quoted(name))));
            }
            None => free_path(catalogue, "ships", free_name(catalogue, name)?, "xml", &plugin.join("ships")),
        };
        let mut change = Change::new(format!("Make the {name}"));
        change.put(plugin, &path, Some(text_of_variant(catalogue, parent, name)?.source.encode()))?;
        let mut report = vec![describe(parent, name, era)];
        let sale = Sale { catalogue, thing: Thing::new(Referent::Ship, name), like: &parent.name, plugin };
        report.extend(directions(&sale, self.is_sold.then_some(&mut change), parent, era));
        if catalogue.layers.is_built_in_or_tried_out(parent.name.at.origin()) {
            needs_of_variant(catalogue, parent).copy_built_in_files(&mut change, plugin)?;
        }
        provide_manifests(&mut change, &catalogue.layers, plugin, name, era, DEFAULT_PRIORITY)?;
        Ok(Made { change, file: plugin.join(path), report })
    }
}

/// Whether a variant of `parent` is written as its heir. The game follows a chain of heirs only by luck, so a variant
/// of an heir is a copy of that heir's file.
pub(super) fn inherits_from(parent: &Ship, era: Era) -> bool {
    era.reads("ship/@inherits") && parent.parent.is_none()
}

fn needs_of_variant<'a>(catalogue: &'a Catalogue, parent: &Ship) -> Needs<'a> {
    let mut needs = Needs::new(catalogue);
    needs.parts_of(parent);
    if inherits_from(parent, catalogue.era_of(parent.name.at.origin())) {
        needs.ship(&parent.name);
    }
    needs
}

pub(super) fn text_of_variant(catalogue: &Catalogue, parent: &Ship, name: &str) -> Result<Document, Refusal> {
    let original = &parent.document;
    if parent.ancestry(&catalogue.definitions.ships).take(limits::INHERITANCE).any(|ship| *ship.name == name) {
        return Err(Refusal::NameTaken(name.to_owned()));
    } else if !inherits_from(parent, catalogue.era_of(parent.name.at.origin())) {
        let mut splices = renaming(original, name);
        if parent.info.display.as_ref().is_some_and(|display| !parent.owns(&display.at)) {
            splices.extend(original.put_child(&original.root, "display", name));
        }
        return Ok(Document::parse(original.source.spliced(splices))?);
    }
    // An heir would show its parent's `display`, and would have none of its trails.
    let display = parent.info.display.as_ref().map(|_| text_element("display", name));
    let emitters = original.root.named("trail_generator").map(|emitter| original.written(emitter).replace('\r', ""));
    let inside = String::from_iter(display.into_iter().chain(emitters).map(|line| format!(" {line}\n")));
    let text = format!(
        "{DECLARATION}\n<ship name=\"{}\" inherits=\"{}\">\n{inside}</ship>\n",
        escape(name),
        escape(&*parent.name)
    );
    Ok(Document::parse(Source::new(original.source.origin.clone(), text))?)
}

fn describe(parent: &Ship, name: &str, era: Era) -> String {
    let own = &*parent.name;
    match &parent.parent {
        _ if inherits_from(parent, era) => {
            format!("Made the {name}, which inherits from the {own} all that its file leaves out.")
        }
        Some(eldest) if era.reads("ship/@inherits") => format!(
            "Made the {name} as a copy of the {own}, which inherits from the {}, since the game follows a longer chain only by luck.",
            **eldest
        ),
        _ => format!(
            "Made the {name} as a copy of the {own} that shares its art, since ships cannot inherit in {}.",
            era.game()
        ),
    }
}
