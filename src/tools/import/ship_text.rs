//! Writes a new ship's XML, as a copy of another ship's with a new name, art, mounts and emitters.

use glam::{DVec2, Vec3};
use quick_xml::escape::escape;

use super::Hull;
use crate::{data::naev::Projection, tools::prelude::*};

/// The elements that say which art a ship has.
pub(super) const ART: [&str; 4] = ["gfx", "gfx_space", "gfx_engine", "gfx_comm"];

/// The splices that rename the ship in `document`.
pub(crate) fn renaming(document: &Document, name: &str) -> Vec<Splice> {
    let mut splices = document.set_attribute(&document.root, "name", name);
    splices.extend(document.root.child("display").into_iter().flat_map(|display| document.set_text(display, name)));
    splices
}

pub(super) struct ShipText<'a> {
    pub name: &'a str,
    /// The name of the art files, without suffix or extension.
    pub stem: &'a str,
    pub hull: &'a Hull,
    pub size: u32,
    pub grid: Grid,
    pub era: Era,
}

impl ShipText<'_> {
    /// A `variant` is the file to start from in place of that of `like`. It keeps the family and the description.
    pub fn like(
        &self,
        catalogue: &Catalogue,
        like: &Ship,
        variant: Option<&Document>,
    ) -> Result<Arc<Source>, Diagnostic> {
        let original = variant.unwrap_or(&like.document);
        // The new ship needs mounts of its own, so inherited slots are copied into its file.
        let mut line = like.ancestry(&catalogue.definitions.ships).take(limits::INHERITANCE);
        let slots = line.find_map(|ship| Some(ship.document.written(ship.document.root.child("slots")?)));
        let slots = slots.filter(|_| original.root.child("slots").is_none());
        let inherited_slots = slots.map(|xml| original.append(&original.root, &original.with_own_line_endings(xml)));
        let document = Document::parse(original.source.spliced(inherited_slots.unwrap_or_default()))?;

        let mut splices = renaming(&document, self.name);
        let description = format!("The {} is a new {}.", self.name, like.class().to_lowercase());
        if variant.is_none() || self.hull.stays_a_model {
            let family = if variant.is_some() { like.base_type() } else { self.name };
            splices.extend(replacing(&document, &["base_type"], &[self.base_type(family)]));
        }
        splices.extend(replacing(&document, &ART, &[self.gfx()]));
        if variant.is_none() {
            splices.extend(replacing(&document, &["description"], &[text_element("description", &description)]));
        }
        splices.extend(replacing(&document, &["trail_generator"], &self.emitters()));
        let weapons = document.root.child("slots").into_iter().flat_map(|slots| slots.named("weapon"));
        splices.extend(weapons.zip(&self.hull.mounts).flat_map(|(slot, mount)| self.mount(&document, slot, *mount)));
        Ok(document.source.spliced(splices))
    }

    fn base_type(&self, family: &str) -> String {
        let path = if self.hull.stays_a_model { format!(" path=\"{}\"", self.stem) } else { String::new() };
        format!("<base_type{path}>{}</base_type>", escape(family))
    }

    fn gfx(&self) -> String {
        let count = |count: u32| (!self.hull.stays_a_model).then(|| count.to_string());
        let size = (self.era > Era::V0_8).then(|| self.size.to_string());
        let attributes = [("size", size), ("sx", count(self.grid.columns)), ("sy", count(self.grid.rows))];
        gfx_element(self.era, self.stem, attributes)
    }

    fn emitters(&self) -> Vec<String> {
        let hull = self.hull;
        let are_written = self.era > Era::V0_8 && !(hull.stays_a_model && hull.emitters_are_marked);
        let element = |(trail, place): &(String, Vec3)| {
            let [x, y, h] = written(in_pixels(*place, self.size));
            format!("<trail_generator x=\"{x}\" y=\"{y}\" h=\"{h}\">{}</trail_generator>", escape(trail))
        };
        hull.emitters.iter().filter(|_| are_written).map(element).collect()
    }

    fn mount(&self, document: &Document, slot: &Element, place: Vec3) -> Vec<Splice> {
        const AXES: [&str; 3] = ["x", "y", "h"];
        if self.hull.stays_a_model && self.hull.mounts_are_marked {
            return AXES.iter().flat_map(|axis| document.remove_attribute(slot, axis)).collect();
        }
        let point = slot_point(in_pixels(place, self.size), self.era.rules().projection);
        AXES.iter().zip(written(point)).flat_map(|(axis, value)| document.set_attribute(slot, axis, &value)).collect()
    }
}

/// The element that names the art called `stem`, with those of `attributes` that have a value.
pub(super) fn gfx_element<'a>(
    era: Era,
    stem: &str,
    attributes: impl IntoIterator<Item = (&'a str, Option<String>)>,
) -> String {
    let element = if era >= Era::V0_12 { "gfx" } else { "GFX" };
    let written = |(name, value): (&str, Option<String>)| Some(format!(" {name}=\"{}\"", escape(&value?)));
    format!("<{element}{}>{stem}</{element}>", attributes.into_iter().filter_map(written).collect::<String>())
}

/// Converts a `place` on the hull to pixels, for a ship that is `size` pixels wide.
pub(super) fn in_pixels(place: Vec3, size: u32) -> Point {
    let place = place.as_dvec3() * f64::from(size) / 2.0;
    Point { x: place.x, y: place.y, h: place.z }
}

/// The coordinates that make a weapon slot fire from `place` on the hull. They differ from `place` because the game
/// scales a slot's `y` and `h`.
fn slot_point(place: Point, projection: Projection) -> Point {
    let level = Attitude::level(0.0);
    let shown = |point| Anchor::Marker(point).offset(level);
    let rise: DVec2 = shown(Point { h: place.h, ..Point::default() });
    let raised = Anchor::Weapon(Point::default(), projection, None).raised_to(rise, level);
    Anchor::Weapon(raised, projection, None).slid_to(shown(place), level)
}

fn written(Point { x, y, h }: Point) -> [String; 3] {
    [x, y, h].map(|value| rounded(value, 1))
}

/// Puts `elements` where the first child with one of `names` is, and removes the others. With none, they go last.
pub(super) fn replacing(document: &Document, names: &[&str], elements: &[String]) -> Vec<Splice> {
    let root = &document.root;
    let mut old = root.children.iter().filter(|child| names.iter().any(|name| child.is(name)));
    let Some((first, others)) = elements.split_first() else {
        return old.flat_map(|old| document.remove(old)).collect();
    };
    let Some(anchor) = old.next() else { return elements.iter().flat_map(|xml| document.append(root, xml)).collect() };
    let added = others.iter().flat_map(|xml| document.insert_after(anchor, xml));
    let removed = old.flat_map(|old| document.remove(old));
    [Splice::new(anchor.span.clone(), first)].into_iter().chain(added).chain(removed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_fires_from_its_place_on_the_hull_at_any_heading_in_each_era() {
        let place = Point { x: 10.0, y: -6.0, h: 3.0 };
        for projection in [Projection::Snapped, Projection::Exact] {
            let slot = Anchor::Weapon(slot_point(place, projection), projection, None);
            for attitude in [0.0, 1.0, 4.0].map(Attitude::level) {
                assert!(slot.offset(attitude).abs_diff_eq(Anchor::Marker(place).offset(attitude), 1e-9));
            }
        }
    }
}
