//! Which era a plugin's files were written for, and the values whose meaning depends on that.
//!
//! Most of what an era changes shows in a file's spellings. A few values keep their names and change their units, so
//! converting one twice, or not at all, gives a wrong ship that no check can find.

use crate::{
    base::{
        diagnostic::{Code, Diagnostic, Location, Splice, rounded},
        xml::{Document, Element, Route, edit::text_element},
    },
    data::{
        art::Search,
        catalogue::{Catalogue, DataFile},
        layers::{Layer, Layers, Role},
        naev::{Era, Field, Scope, Spelling, Types},
    },
};

/// A value that is written differently from some era on, under the same name.
pub(crate) struct Conversion {
    pub name: String,
    pub at: Location,
    pub old: String,
    /// `None` if only a person can choose it.
    pub new: Option<String>,
    pub splices: Vec<Splice>,
}

/// The values in `document` that change on entering `era`.
pub(crate) fn conversions(document: &Document, era: Era, layers: &Layers) -> Vec<Conversion> {
    let root = &document.root;
    let get = |route: &str| Route::of(route).element(root);
    let of_text = |element: &Element, new: Option<String>| Conversion {
        name: element.name.clone(),
        at: document.source.at(element.name_span.clone()),
        old: element.text.clone(),
        splices: new.iter().flat_map(|new| document.set_text(element, new)).collect(),
        new,
    };
    let mut found: Vec<Conversion> = match era {
        // 0.8 added `.png` to the name of an outfit's picture itself.
        Era::V0_9 if root.is("outfit") => {
            let named = |(route, folder): (&str, &str)| {
                let picture = get(route).filter(|name| !name.text.is_empty() && !name.text.contains('.'))?;
                let file = Search::image(folder, &picture.text).find(layers);
                let may_be_png = file.is_none() || layers.has(&format!("{folder}/{}.png", picture.text));
                may_be_png.then(|| of_text(picture, Some(format!("{}.png", picture.text))))
            };
            PICTURES.into_iter().filter_map(named).collect()
        }
        // Weapon sets count from 0.
        Era::V0_10 => Vec::from_iter(get("specific").and_then(|specific| {
            let group = specific.attribute("group")?;
            let new = (group.value.parse::<u32>().ok().filter(|number| *number > 1)? - 1).to_string();
            let at = document.source.at(group.name_span.clone());
            let splices = document.set_attribute(specific, "group", &new);
            Some(Conversion { name: group.name.clone(), at, old: group.value.clone(), new: Some(new), splices })
        })),
        Era::V0_11 => {
            let stats = root.children.iter().filter(|group| group.is("stats") || group.is("specific"));
            let rates =
                stats.flat_map(|group| &group.children).filter(|stat| ["ew_hide", "ew_stealth"].contains(&&*stat.name));
            rates.map(|stat| of_text(stat, inverted(stat))).chain(loaded_mass(document)).collect()
        }
        Era::V0_14 if root.is("ship") => {
            Vec::from_iter(get("points").map(|points| of_text(points, number(points).map(|it| rounded(it / 5.0, 0)))))
        }
        _ => Vec::new(),
    };
    found.retain(|conversion| conversion.new.as_ref() != Some(&conversion.old) && !conversion.old.is_empty());
    found
}

/// Where an outfit names a picture, and the folder that holds it.
const PICTURES: [(&str, &str); 4] = [
    ("general/gfx_store", "gfx/outfit/store"),
    ("general/gfx_overlays/gfx_overlay", "gfx/overlays"),
    ("specific/gfx", "gfx/outfit/space"),
    ("specific/gfx_end", "gfx/outfit/space"),
];

fn number(element: &Element) -> Option<f64> {
    element.text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A rate of hiding, as 0.10 has it, as the change to a distance that 0.11 has. Hiding 25% better is being seen at 80%.
pub(crate) fn inverted(stat: &Element) -> Option<String> {
    number(stat).filter(|rate| *rate > -100.0).map(|rate| rounded(-100.0 * rate / (100.0 + rate), 2))
}

/// From 0.11 the `mass` of a launcher or a bay includes its load.
pub(crate) fn loaded_mass(document: &Document) -> Option<Conversion> {
    let root = &document.root;
    let (general, specific) = (root.child("general")?, root.child("specific")?);
    let kind = Scope::of(root, Era::V0_11).outfit_type;
    let figure = |parent: &Element, name| parent.child(name).map_or(Some(0.0), number);
    let load = || {
        Some(figure(specific, "amount")?.trunc() * (figure(specific, "ammo_mass")? + figure(specific, "ship_mass")?))
    };
    if !kind.is_among(Types::LAUNCHER.and(Types::BAY)) || load().is_some_and(|load| load <= 0.0) {
        return None;
    }
    let (mass, new) =
        (general.child("mass"), load().zip(figure(general, "mass")).map(|(load, own)| rounded(own + load, 4)));
    let write = |new: &String| match mass {
        Some(mass) => document.set_text(mass, new),
        None => document.append(general, &text_element("mass", new)),
    };
    Some(Conversion {
        name: "mass".to_owned(),
        at: document.source.at(mass.unwrap_or(general).name_span.clone()),
        old: mass.map_or("0".to_owned(), |mass| mass.text.clone()),
        splices: new.iter().flat_map(write).collect(),
        new,
    })
}

/// The eras that some files' spellings allow. With old and new spellings mixed, `first` is after `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelt {
    pub first: Era,
    pub last: Era,
}

impl Spelt {
    const ANY: Self = Self { first: Era::V0_8, last: Era::V0_14 };

    pub fn of(file: &DataFile) -> Self {
        let Some(document) = file.naev_document() else { return Self::ANY };
        let root = &document.root;
        // Before 0.10 one file holds all the slot properties, and one all the trails.
        let is_list = ["slots.xml", "trails.xml"].contains(&document.source.origin.path.as_str());
        let kind = Scope::of(root, Era::V0_8).outfit_type;
        let last = Field::root(&root.name).map_or(Era::V0_14, |field| last_to_read(root, field, kind));
        Self { first: file.evidence.era().unwrap_or(Era::V0_8), last: if is_list { Era::V0_9 } else { last } }
    }

    /// The eras that every one of `each` allows.
    pub fn common(each: impl IntoIterator<Item = Self>) -> Self {
        let narrow = |all: Self, one: Self| Self { first: all.first.max(one.first), last: all.last.min(one.last) };
        each.into_iter().fold(Self::ANY, narrow)
    }
}

/// The last era that reads all the elements in `element`, of those that any era reads.
fn last_to_read(element: &Element, field: &Field, kind: Types) -> Era {
    let of_child = |child: &Element| {
        let rows = || field.inside.iter().filter(|row| row.name == child.name && row.types.meets(kind));
        let stat = Spelling::named(&child.name).filter(|_| !field.stats.is_empty());
        let is_read =
            |era: &Era| rows().any(|row| row.eras.contains(*era)) || stat.is_some_and(|stat| stat.eras.contains(*era));
        let own = Era::ALL.into_iter().rfind(is_read).unwrap_or(Era::V0_14);
        rows().map(|row| last_to_read(child, row, kind)).max().map_or(own, |inside| own.min(inside))
    };
    element.children.iter().map(of_child).min().unwrap_or(Era::V0_14)
}

/// The first and the last era that `layer` says it is for, in its `VERSION` or its manifest.
pub(crate) fn claimed(layer: &Layer) -> (Era, Era) {
    let version = layer.version().filter(|_| layer.role == Role::Game);
    version.map(|era| (era, era)).or_else(|| layer.claimed_eras()).unwrap_or((Era::V0_8, Era::V0_14))
}

/// Whether the fix of `finding` writes another era's name for something.
pub(crate) fn respells(finding: &Diagnostic) -> bool {
    matches!(finding.code, Code::WrongEra | Code::Deprecated | Code::LetterCase)
}

/// Makes suggestions of the fixes that would respell a plugin which is between eras. Its spellings are all that shows
/// which of its values `upgrade` has yet to convert.
pub(crate) fn hold_back_respellings(catalogue: &Catalogue, findings: &mut [Diagnostic]) {
    for layer in catalogue.layers.iter() {
        let is_affected = |finding: &&mut Diagnostic| {
            finding.at.origin().layer == layer.name && respells(finding) && finding.safe_fix().is_some()
        };
        let mut affected = findings.iter_mut().filter(is_affected).peekable();
        let Some(era) = affected.peek().map(|finding| catalogue.era_of(finding.at.origin())) else { continue };
        let files = || catalogue.files().filter(|file| file.source.origin.layer == layer.name);
        let spelt = Spelt::common(files().map(|file| Spelt::of(file)));
        let (earliest, latest) = (claimed(layer).0.min(era), era.max(spelt.first));
        let is_converted = |entered: Era| {
            let mut documents = files().filter_map(|file| file.naev_document());
            documents.any(|document| !conversions(document, entered, &catalogue.layers).is_empty())
        };
        let Some(entered) = Era::ALL.into_iter().find(|&it| earliest < it && it <= latest && is_converted(it)) else {
            continue;
        };
        for finding in affected {
            finding.only_suggest(&format!(
                "run `shakedown upgrade` first, since some values here change in {}",
                entered.game()
            ));
        }
    }
}
