//! What differs between two versions of a plugin or of a game's data.

mod broken;
mod fields;
mod markdown;
mod numbers;
mod pairing;

use rayon::prelude::*;
use serde_json::{Value, json};

pub(crate) use numbers::Move;
use pairing::{Entry, Pairing};

use crate::{
    data::{catalogue::Readings, layers::Version, names::Chart},
    model::measure::JsonNumber,
    tools::prelude::*,
};

/// One of the two versions, with all that lies beneath it.
pub(crate) struct Side {
    pub catalogue: Catalogue,
    /// The names of the layers that are the version itself.
    own: Vec<Arc<str>>,
}

impl Side {
    /// The version that is open at `place` in `catalogue`.
    pub fn at(catalogue: Catalogue, place: &Path) -> Self {
        Self { own: catalogue.layers.opened_at(place).map(|layer| layer.name.clone()).collect(), catalogue }
    }

    /// `version` in place of what is open at `place`, as that is saved. With none, it is what lies beneath alone. Each
    /// of `beneath` replaces the game or the plugin that it is another version of.
    pub fn instead(
        catalogue: &Catalogue,
        place: &Path,
        version: Option<&Version>,
        beneath: &[PathBuf],
    ) -> Result<Self, Diagnostic> {
        let mut layers = catalogue.layers.saved();
        let own = layers.exchange(place, version)?;
        beneath.iter().try_for_each(|path| layers.replace_with(&Version::Files(path.clone())))?;
        let mut known = catalogue.readings.clone();
        known
            .good
            .retain(|path, _| !catalogue.layers.is_unsaved(path) && !catalogue.readings.broken.contains_key(path));
        let readings = Readings::of(&layers, &known);
        Ok(Self { catalogue: Catalogue::index(layers, readings, catalogue.choices.clone()), own })
    }

    /// All of `catalogue`.
    pub fn whole(catalogue: Catalogue) -> Self {
        Self { own: catalogue.layers.iter().map(|layer| layer.name.clone()).collect(), catalogue }
    }

    fn owns(&self, origin: &Origin) -> bool {
        self.own.contains(&origin.layer) || self.catalogue.layers.is_unsaved(&origin.path)
    }

    /// The places of the layers that it lies among.
    fn others(&self) -> Vec<&Path> {
        self.catalogue
            .layers
            .iter()
            .filter(|layer| !self.own.contains(&layer.name))
            .map(|it| it.place.as_path())
            .collect()
    }

    /// Why each of its own data files that cannot be read cannot be. What those define is not compared.
    pub fn unreadable(&self) -> impl Iterator<Item = &Diagnostic> {
        self.catalogue.readings.broken.values().filter(|problem| self.owns(problem.at.origin()))
    }

    /// A sentence if it is neither a plugin nor a game, as when the wrong folder is named.
    pub fn emptiness(&self) -> Option<String> {
        let is_data = |path: &str| DataFile::is_data(path) || Chart::of(path).is_some_and(|it| it != Chart::Scripts);
        let mut own = self.catalogue.layers.iter().filter(|layer| self.own.contains(&layer.name));
        let is_empty = own.all(|layer| layer.manifest().is_none() && !layer.list("").any(is_data));
        self.own.first().filter(|_| is_empty).map(|name| format!("{name} has no manifest or data file at its top"))
    }

    /// A sentence if it is a plugin for another era than that of the game beneath it.
    pub fn mismatch(&self) -> Option<String> {
        let game = self.catalogue.detected.game_era?;
        let plugin =
            self.catalogue.layers.iter().find(|it| self.own.contains(&it.name) && it.supports(game) == Some(false))?;
        Some(format!("{} is not for {}, which lies beneath it", plugin.name, game.game()))
    }
}

/// Two versions, and which of their things are the same.
pub(crate) struct Versions<'a> {
    old: &'a Side,
    new: &'a Side,
    pairing: Pairing<'a>,
}

#[derive(Default)]
pub(crate) struct Difference {
    /// Each new thing, with a few words on it.
    pub added: Vec<(Thing, String)>,
    pub removed: Vec<Thing>,
    /// Each thing under its new name, with the name that it had.
    pub renamed: Vec<(Thing, String)>,
    pub changed: Vec<Changed>,
    /// The errors and warnings that the old version did not have.
    pub broken: Vec<Diagnostic>,
}

/// What differs in one thing.
pub(crate) struct Changed {
    pub thing: Thing,
    pub moves: Vec<Move>,
    /// A sentence on each difference that is not a number.
    pub details: Vec<String>,
    /// Why some of the moves may not be the game's.
    pub doubts: Vec<String>,
}

impl Changed {
    fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.details.is_empty()
    }
}

impl<'a> Versions<'a> {
    pub fn new(old: &'a Side, new: &'a Side) -> Self {
        // Over two different games, only the version's own things are compared, since the rest is the games' doing.
        let is_alike_beneath = old.others() == new.others();
        Self { old, new, pairing: Pairing::of([old, new], is_alike_beneath) }
    }

    /// The name that the old version has for `thing`.
    pub fn old_name<'n>(&'n self, thing: &'n Thing) -> &'n str {
        self.pairing.old_names.get(thing).unwrap_or(&thing.name)
    }

    pub fn difference(&self) -> Difference {
        let Pairing { added, removed, pairs, old_names, .. } = &self.pairing;
        // These are shared by the work on every thing, so they are made before that is spread over the cores.
        let _ = [self.old, self.new].map(|side| side.catalogue.shops());
        Difference {
            added: added.iter().map(|entry| (entry.thing.clone(), self.introduce(entry))).collect(),
            removed: removed.iter().map(|entry| entry.thing.clone()).collect(),
            renamed: old_names.clone().into_iter().collect(),
            changed: pairs
                .par_iter()
                .filter(|[old, new]| old.is_orphan() == new.is_orphan())
                .map(|pair| self.compare(pair, None))
                .filter(|it| !it.is_empty())
                .collect(),
            broken: self.newly_broken(),
        }
    }

    /// What differs in the craft `name` with the old and the new of `fits`, and then in each outfit that it carries.
    pub fn of_craft(&self, name: &str, fits: [&Fit; 2]) -> Vec<Changed> {
        let pair = |kinds: &[Referent], name: &str| {
            self.pairing.pairs.iter().find(|[_, new]| new.thing.name == name && kinds.contains(&new.thing.kind))
        };
        let catalogue = &self.new.catalogue;
        let fitted = catalogue.definitions.ships.get(name).map(|ship| Fitted::before_scripts(catalogue, ship, fits[1]));
        let carried =
            BTreeSet::from_iter(fitted.iter().flat_map(Fitted::places).map(|(_, outfit)| outfit.name.as_str()));
        let outfits = carried.into_iter().filter_map(|name| pair(&[Referent::Outfit], name));
        let changed = outfits.map(|pair| self.compare(pair, None)).filter(|changed| !changed.is_empty());
        let craft = pair(&[Referent::Ship, Referent::Vehicle], name).map(|pair| self.compare(pair, Some(fits)));
        craft.into_iter().chain(changed).collect()
    }

    fn compare(&self, [old, new]: &[Entry; 2], fits: Option<[&Fit; 2]>) -> Changed {
        let stock = Fit::default();
        let [old_fit, new_fit] = fits.unwrap_or([&stock; 2]);
        let rename = |text: &str| self.pairing.any_new_name(text).to_owned();
        let is_script_changed = old.code(rename) != new.code(rename);
        // Running a script is slow, and what it sets is wanted only beside something that has changed.
        let runs_scripts = is_script_changed || old.file.source.text != new.file.source.text;
        let (before, after) = (old.numbers(old_fit, runs_scripts), new.numbers(new_fit, runs_scripts));
        let moves = before.moves_to(&after);
        let mut details = self.details(old, new);
        details.extend(is_script_changed.then(|| "Its script has changed".to_owned()));
        details.extend(self.change_of_sale(old, new));
        let is_in_doubt = moves.iter().any(Move::is_uncertain);
        let doubts = [("Before", before.doubts), ("Now", after.doubts)].into_iter().filter(|_| is_in_doubt);
        let doubts = doubts.flat_map(|(when, all)| all.into_iter().map(move |why| format!("{when}: {why}"))).collect();
        Changed { thing: new.thing.clone(), moves, details, doubts }
    }

    /// A sentence on the shops that have gained it, and one on those that have lost it.
    fn change_of_sale(&self, old: &Entry, new: &Entry) -> Vec<String> {
        // An extract of a game may have no lists, and then says nothing of what is sold.
        let charts = [old, new].map(|it| [Referent::List, Referent::Spob].map(|kind| it.catalogue.has_chart_of(kind)));
        if !matches!(new.thing.kind, Referent::Ship | Referent::Outfit) || charts[0] != charts[1] {
            return Vec::new();
        }
        let [before, after] = [old, new].map(|it| it.catalogue.shops().availability(it.catalogue, &it.thing));
        let gained = after.without(&before).whereabouts().map(|at| format!("It is now sold {at}"));
        let lost = match before.without(&after).whereabouts() {
            Some(_) if !after.is_sold() => Some("It is no longer sold".to_owned()),
            at => at.map(|at| format!("It is no longer sold {at}")),
        };
        gained.into_iter().chain(lost).collect()
    }

    /// A few words on a new thing, such as its class and where it is sold.
    fn introduce(&self, Entry { thing, catalogue, .. }: &Entry) -> String {
        let definitions = &catalogue.definitions;
        let what = match thing.kind {
            Referent::Ship => definitions.ships.get(&thing.name).map(|ship| {
                let family =
                    Some(ship.parent.as_ref().map_or(ship.base_type(), |it| it)).filter(|it| *it != thing.name);
                let family = family.map(|family| format!(", a variant of the {family}")).unwrap_or_default();
                format!("{}{family}", ship.class()).trim_start_matches(", ").to_owned()
            }),
            Referent::Outfit => definitions
                .outfits
                .get(&thing.name)
                .and_then(|outfit| Some(format!("{} {}", outfit.size.name(), outfit.slot?.name()))),
            _ => return String::new(),
        };
        let sold = catalogue.shops().availability(catalogue, thing).whereabouts().map(|it| format!("sold {it}"));
        Vec::from_iter(what.into_iter().chain(sold).filter(|words| !words.is_empty())).join("; ")
    }
}

impl Difference {
    pub fn is_empty(&self) -> bool {
        self.added.len() + self.removed.len() + self.renamed.len() + self.changed.len() + self.broken.len() == 0
    }

    pub fn json(&self) -> Value {
        let named = |thing: &Thing| json!({ "kind": thing.kind.word(), "name": thing.name });
        let renamed =
            |(thing, from): &(Thing, String)| json!({ "kind": thing.kind.word(), "from": from, "to": thing.name });
        let changed = |Changed { thing, moves, .. }: &Changed| {
            let values = |one: &Move| (one.key.clone(), json!([&one.old, &one.new].map(|it| JsonNumber(it.value))));
            let uncertain = Vec::from_iter(moves.iter().filter(|one| one.is_uncertain()).map(|one| &one.key));
            let figures = Value::from_iter(moves.iter().map(values));
            json!({ "kind": thing.kind.word(), "name": thing.name, "figures": figures, "uncertain": uncertain })
        };
        let edited = |Changed { thing, details, .. }: &Changed| json!({ "kind": thing.kind.word(), "name": thing.name, "details": details });
        json!({
            "added": Value::from_iter(self.added.iter().map(|(thing, _)| named(thing))),
            "removed": Value::from_iter(self.removed.iter().map(named)),
            "renamed": Value::from_iter(self.renamed.iter().map(renamed)),
            "changed": Value::from_iter(self.changed.iter().filter(|it| !it.moves.is_empty()).map(changed)),
            "edited": Value::from_iter(self.changed.iter().filter(|it| !it.details.is_empty()).map(edited)),
            "broken": self.broken,
        })
    }
}
