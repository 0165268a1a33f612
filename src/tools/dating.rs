//! Works out which era a plugin's files were written for, and finds the values whose meaning depends on that.
//!
//! Most of what an era changes shows in a file's spellings. A few values keep their names and change their units, so
//! converting one twice, or not at all, gives a wrong ship that no check can find.

use crate::{
    base::xml::{Reader, number::exact},
    data::naev::{Entry, Value},
    tools::prelude::*,
};

/// A value that is written differently from some era on, under the same name.
pub(crate) struct Conversion {
    pub name: String,
    pub at: Location,
    pub old: String,
    /// The value in the new units, or `None` if a person must choose it.
    pub new: Option<String>,
    pub splices: Vec<Splice>,
}

/// The values in `document` that change on entering `era`.
pub(crate) fn conversions(document: &Document, era: Era, layers: &Layers) -> Vec<Conversion> {
    let (root, reader) = (&document.root, Reader::new(document));
    let of_text = |element: &Element, new: Option<String>| Conversion {
        name: element.name.clone(),
        at: document.source.at(element.name_span.clone()),
        old: element.text.clone(),
        splices: new.iter().flat_map(|new| document.set_text(element, new)).collect(),
        new,
    };
    let mut found: Vec<Conversion> = match era {
        // 0.8 added `.png` to the name of an outfit's picture, and later eras need it written.
        Era::V0_9 if root.is("outfit") => {
            let lacks_png = |(picture, folder): &(&Element, &str)| {
                let name = &picture.text;
                let may_be_png = || {
                    layers.has(&format!("{folder}/{name}.png")) || Search::image(folder, name).find(layers).is_none()
                };
                !name.contains('.') && may_be_png()
            };
            let pictures = Entry::root(reader.root()).into_iter().flat_map(pictures_in).filter(lacks_png);
            pictures.map(|(picture, _)| of_text(picture, Some(format!("{}.png", picture.text)))).collect()
        }
        // Weapon sets counted from 1, and now count from 0.
        Era::V0_10 => Vec::from_iter(root.child("specific").and_then(|specific| {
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
        // A ship counts for a fifth of the points that it did.
        Era::V0_14 if root.is("ship") => {
            let fifth = |points: &Element| exact(&points.text).map(|old| rounded(old / 5.0, 0));
            Vec::from_iter(root.child("points").map(|points| of_text(points, fifth(points))))
        }
        _ => Vec::new(),
    };
    found.retain(|conversion| conversion.new.as_ref() != Some(&conversion.old) && !conversion.old.is_empty());
    found
}

/// Each element at or under `entry` that names a picture, with the folder that the picture is in.
pub(crate) fn pictures_in(entry: Entry<'_>) -> Vec<(&Element, &'static str)> {
    match (entry.node, entry.field.value) {
        (Some(node), Value::Name(Referent::Image(folder))) => vec![(node.element, folder)],
        _ => entry.children().flat_map(pictures_in).collect(),
    }
}

/// Converts a stat from 0.10's rate of hiding to 0.11's change in the distance at which a ship is seen. Hiding 25%
/// better becomes -20, which is being seen at 80% of the distance.
pub(crate) fn inverted(stat: &Element) -> Option<String> {
    exact(&stat.text).filter(|rate| *rate > -100.0).map(|rate| rounded(-100.0 * rate / (100.0 + rate), 2))
}

/// Adds the weight of the rounds or fighters to the `mass` of a launcher or a bay, which includes them from 0.11.
pub(crate) fn loaded_mass(document: &Document) -> Option<Conversion> {
    let root = &document.root;
    let (general, specific) = (root.child("general")?, root.child("specific")?);
    let kind = Scope::of(root, Era::V0_11).outfit_type;
    let figure = |parent: &Element, name| parent.child(name).map_or(Some(0.0), |child| exact(&child.text));
    let load = || {
        Some(figure(specific, "amount")?.trunc() * (figure(specific, "ammo_mass")? + figure(specific, "ship_mass")?))
    };
    if !kind.is_among(Types::LAUNCHER.and(Types::BAY)) || load().is_some_and(|load| load <= 0.0) {
        return None;
    }
    let mass = general.child("mass");
    let new = load().zip(figure(general, "mass")).map(|(load, own)| rounded(own + load, 4));
    Some(Conversion {
        name: "mass".to_owned(),
        at: document.source.at(mass.unwrap_or(general).name_span.clone()),
        old: mass.map_or("0".to_owned(), |mass| mass.text.clone()),
        splices: new.iter().flat_map(|new| document.put_child(general, "mass", new)).collect(),
        new,
    })
}

/// The eras that some files' spellings allow. With old and new spellings mixed, `first` is after `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AllowedEras {
    pub first: Era,
    pub last: Era,
}

impl AllowedEras {
    const ANY: Self = Self { first: Era::V0_8, last: Era::LATEST };

    pub fn of(file: &DataFile) -> Self {
        let Some(document) = file.naev_document() else { return Self::ANY };
        let root = &document.root;
        // Before 0.10 one file holds all the slot properties, and one all the trails.
        let is_list = ["slots.xml", "trails.xml"].contains(&document.source.origin.path.as_str());
        let kind = Scope::of(root, Era::V0_8).outfit_type;
        let last = Field::root(&root.name).map_or(Era::LATEST, |field| last_to_read(root, field, kind));
        Self { first: file.evidence.era().unwrap_or(Era::V0_8), last: if is_list { Era::V0_9 } else { last } }
    }

    /// The eras that every one of `each` allows.
    pub fn common(each: impl IntoIterator<Item = Self>) -> Self {
        let narrow = |all: Self, one: Self| Self { first: all.first.max(one.first), last: all.last.min(one.last) };
        each.into_iter().fold(Self::ANY, narrow)
    }
}

/// The last era that reads every element inside `element`. Elements that no era reads are left out.
fn last_to_read(element: &Element, field: &Field, kind: Types) -> Era {
    let of_child = |child: &Element| {
        let rows = || field.inside.iter().filter(|row| row.name == child.name && row.types.meets(kind));
        let stat = Spelling::named(&child.name).filter(|_| !field.stats.is_empty());
        let eras = rows().map(|row| row.eras).chain(stat.map(|stat| stat.eras));
        let own = eras.flat_map(Eras::iter).max().unwrap_or(Era::LATEST);
        rows().map(|row| last_to_read(child, row, kind)).max().map_or(own, |inside| own.min(inside))
    };
    element.children.iter().map(of_child).min().unwrap_or(Era::LATEST)
}

/// The first and the last era that `layer` says it is for, in its `VERSION` or its manifest.
pub(crate) fn claimed(layer: &Layer) -> (Era, Era) {
    let version = layer.version().filter(|_| layer.role == Role::Game);
    version.map(|era| (era, era)).or_else(|| layer.claimed_eras()).unwrap_or((Era::V0_8, Era::LATEST))
}

/// Whether the fix of `finding` writes another era's name for something in a file whose spellings date the plugin,
/// which a script's do not.
fn respells(finding: &Diagnostic) -> bool {
    matches!(finding.code, Code::WrongEra | Code::Deprecated | Code::LetterCase)
        && !finding.at.origin().path.ends_with(".lua")
}

/// Turns fixes that write another era's names into suggestions, in a plugin with values that `upgrade` has yet to
/// convert. The old names are the only sign that those values are still in the old units.
pub(crate) fn hold_back_respellings(catalogue: &Catalogue, findings: &mut [Diagnostic]) {
    for layer in catalogue.layers.iter() {
        let is_affected = |finding: &&mut Diagnostic| {
            finding.at.origin().layer == layer.name && respells(finding) && finding.safe_fix().is_some()
        };
        let mut affected = findings.iter_mut().filter(is_affected).peekable();
        let Some(era) = affected.peek().map(|finding| catalogue.era_of(finding.at.origin())) else { continue };
        let files = || catalogue.files().filter(|file| file.source.origin.layer == layer.name);
        let allowed = AllowedEras::common(files().map(|file| AllowedEras::of(file)));
        let (earliest, latest) = (claimed(layer).0.min(era), era.max(allowed.first));
        let is_converted = |entered: Era| {
            let mut documents = files().filter_map(|file| file.naev_document());
            documents.any(|document| !conversions(document, entered, &catalogue.layers).is_empty())
        };
        let Some(entered) = Era::ALL.into_iter().find(|&it| earliest < it && it <= latest && is_converted(it)) else {
            continue;
        };
        let why = format!("run `shakedown upgrade` first, since some values here change in {}", entered.game());
        affected.for_each(|finding| finding.only_suggest(&why));
    }
}
