//! The index of what refers to what. `check`, `rename`, `diff`, the forms and the language server all read it.
//!
//! A file's names come from its rows in the schema, or for Lua from the table of calls that take a name. A game has
//! thousands of files besides its ships and outfits, so each [`Chart`] of them is read only when it is first wanted,
//! and is kept until its files change.

mod chart;
mod file;
mod lua;
mod mention;
mod shops;
mod xml;

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

pub(crate) use chart::Chart;
pub(crate) use file::FileNames;
pub(crate) use mention::{Demand, Mention, Quoting, Thing};
pub(crate) use shops::{Availability, Listing, Shops, Timing};

use crate::{base::lock::locked, data::prelude::*};

/// The kinds of thing that an item in a list of goods may be, in the order in which the game tries them.
pub(crate) const GOODS: [Referent; 4] = [Referent::List, Referent::Outfit, Referent::Ship, Referent::Commodity];

/// The kinds of thing that a script may name in a string which it passes on, or compares, in its own way.
const NAMED_IN_SCRIPTS: [Referent; 6] =
    [Referent::Ship, Referent::Outfit, Referent::Licence, Referent::Effect, Referent::Faction, Referent::Unidiff];

/// What one catalogue has worked out so far.
#[derive(Default)]
pub(crate) struct Index {
    /// The names in each file of a chart that has been read, by path.
    files: Arc<Mutex<HashMap<String, Arc<FileNames>>>>,
    defined: [OnceLock<BTreeMap<String, Location>>; Chart::ALL.len()],
    mentions: OnceLock<BTreeMap<Thing, Vec<Mention>>>,
    shops: OnceLock<Shops>,
    listed_goods: OnceLock<HashSet<String>>,
}

impl Index {
    /// An index for `layers` that keeps what this one has read of the `earlier` layers, where that still holds.
    pub fn following(&self, earlier: &Layers, layers: &Layers) -> Self {
        let Some(touched) = layers.touched_since(earlier) else { return Self::default() };
        let stale: HashSet<&str> = touched.filter(|path| Chart::of(path).is_some()).collect();
        if stale.is_empty() {
            return Self { files: self.files.clone(), ..Self::default() };
        }
        let mut files = locked(&self.files).clone();
        files.retain(|path, _| !stale.contains(path.as_str()));
        Self { files: Arc::new(files.into()), ..Self::default() }
    }
}

/// The value in `cell`, made now if there is none. `make` uses rayon, whose threads take up other work while they wait.
/// That work may want the same cell, so no lock is held meanwhile.
fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}

/// Whether a string that is the name of `thing` is likely to mean it. A plain word such as "on" or "shop" is not.
fn is_telling(thing: &Thing) -> bool {
    NAMED_IN_SCRIPTS.contains(&thing.kind) && !thing.name.chars().all(|letter| letter.is_ascii_lowercase())
}

impl Catalogue {
    /// The names in the file at `path`, unless files such as it have none.
    pub(crate) fn names_in(&self, path: &str) -> Option<Arc<FileNames>> {
        if let Some(file) = self.file(path) {
            return Some(Arc::new(FileNames::of_data(self, file)));
        }
        let chart = Chart::of(path).filter(|_| self.layers.has(path))?;
        let files = || locked(&self.index.files);
        let known = files().get(path).cloned();
        Some(known.unwrap_or_else(|| {
            let names = Arc::new(FileNames::read(&self.layers, chart, path));
            files().insert(path.to_owned(), names.clone());
            names
        }))
    }

    /// The names in each file of `chart` that is `wanted`, in order of path.
    pub(crate) fn chart(&self, chart: Chart, wanted: impl Fn(&Origin) -> bool) -> Vec<Arc<FileNames>> {
        let mut paths = chart.paths(&self.layers);
        paths.retain(|path| self.layers.origin(path).is_some_and(|origin| wanted(&origin)));
        paths.par_iter().filter_map(|path| self.names_in(path)).collect()
    }

    /// Where each thing of a kind that some chart defines is defined. The topmost layer wins.
    pub(crate) fn charted(&self, referent: Referent) -> Option<&BTreeMap<String, Location>> {
        let chart = Chart::defining(referent)?;
        Some(cached(&self.index.defined[chart as usize], || {
            let mut files = self.chart(chart, |_| true);
            files.sort_by_key(|file| file.origin.layer_index);
            let defined = files.iter().flat_map(|file| &file.defines);
            defined.map(|one| (one.name.value.clone(), one.name.at.clone())).collect()
        }))
    }

    /// Whether the game's own files that define things of this kind are here. An extract of its data may lack them.
    pub(crate) fn has_chart_of(&self, referent: Referent) -> bool {
        Chart::defining(referent).is_some_and(|chart| chart.starts().iter().any(|start| self.game_has(start)))
    }

    /// The thing that `mention` means. An item of goods that is nothing known stays [`Referent::Goods`].
    pub(crate) fn meaning_of(&self, Mention { referent, name, .. }: &Mention) -> Thing {
        let of_goods = (*referent == Referent::Goods).then(|| self.goods_named(name));
        Thing::new(of_goods.flatten().unwrap_or(*referent), name)
    }

    /// Every place that surely names something, by what it names. A built-in file counts only while it is listed.
    pub(crate) fn mentions(&self) -> &BTreeMap<Thing, Vec<Mention>> {
        cached(&self.index.mentions, || {
            let of_data: Vec<&Arc<DataFile>> = self.files().filter(|file| self.lists(&file.source.origin)).collect();
            let mut files: Vec<Arc<FileNames>> =
                of_data.par_iter().map(|file| Arc::new(FileNames::of_data(self, file))).collect();
            for chart in [Chart::Lists, Chart::Places, Chart::Unidiffs, Chart::Fleets, Chart::Start, Chart::Scripts] {
                files.extend(self.chart(chart, |origin| self.lists(origin)));
            }
            let mut mentions: BTreeMap<Thing, Vec<Mention>> = BTreeMap::new();
            for file in files.iter().filter(|file| !file.mentions.is_empty()) {
                let era = self.era_of(&file.origin);
                // A call may take another kind of name in another era, but an element of another era keeps its meaning.
                for mention in file.mentions.iter().filter(|it| it.eras.contains(era) || !it.is_in_lua()) {
                    mentions.entry(self.meaning_of(mention)).or_default().push(mention.clone());
                }
            }
            mentions
        })
    }

    /// The places among [`Self::mentions`] that name `thing`, whether or not that is defined.
    pub(crate) fn sure_uses_of(&self, thing: &Thing) -> Vec<Mention> {
        let is_licence = thing.kind == Referent::Outfit && self.is_licence_of_its_name(&thing.name);
        let others = [GOODS.contains(&thing.kind).then_some(Referent::Goods), is_licence.then_some(Referent::Licence)];
        let kinds = others.into_iter().flatten().chain([thing.kind]);
        kinds.filter_map(|kind| self.mentions().get(&Thing::new(kind, &thing.name))).flatten().cloned().collect()
    }

    /// Every place in the layers that names `thing`. A string in a script counts if nothing else has that name.
    pub(crate) fn uses_of(&self, thing: &Thing) -> Vec<Mention> {
        let mut uses = self.sure_uses_of(thing);
        if thing.kind == Referent::Trail {
            let models = self.chart(Chart::Models, |origin| self.lists(origin));
            uses.extend(models.iter().flat_map(|model| &model.mentions).filter(|it| *it.name == thing.name).cloned());
        }
        if is_telling(thing) && self.meanings_of_string(&thing.name).all(|kind| kind == Some(thing.kind)) {
            uses.extend(self.strings_like(thing));
        }
        uses.sort_by(|a, b| a.place().cmp(&b.place()));
        uses
    }

    /// The strings in scripts that are the name of `thing`, and that no known call takes.
    fn strings_like(&self, thing: &Thing) -> Vec<Mention> {
        let mut files = self.chart(Chart::Scripts, |origin| self.lists(origin));
        let has_lua = |file: &&Arc<DataFile>| ["<cond", "<lua_inline"].iter().any(|tag| file.source.text.contains(tag));
        let of_data = self.files().filter(has_lua).filter(|file| self.lists(&file.source.origin));
        files.extend(of_data.map(|file| Arc::new(FileNames::of_data(self, file))));
        files.iter().flat_map(|file| file.strings_like(thing)).collect()
    }

    /// Each kind of thing that a string in a script may mean by `name`. `None` stands for a class of ship.
    fn meanings_of_string(&self, name: &str) -> impl Iterator<Item = Option<Referent>> {
        let is_counted = |kind: &Referent| match kind {
            Referent::Licence if self.is_licence_of_its_name(name) => false,
            kind => self.place_of(*kind, name).is_some_and(|at| self.lists(at.origin())),
        };
        let kinds = NAMED_IN_SCRIPTS.into_iter().chain([Referent::System, Referent::Spob, Referent::Commodity]);
        let is_class = self.definitions.ships.values().any(|ship| ship.class() == name);
        Vec::from_iter(kinds.filter(is_counted).map(Some).chain(is_class.then_some(None))).into_iter()
    }

    /// Whether the outfit `name` gives a licence that is known by the outfit's own name.
    pub(crate) fn is_licence_of_its_name(&self, name: &str) -> bool {
        self.definitions.licences.get(name).is_some_and(|outfit| *outfit.name == name)
    }

    /// `thing` itself or, for a licence that is known by its outfit's name, that outfit. The two are renamed as one.
    pub(crate) fn holder_of_name(&self, thing: Thing) -> Thing {
        let is_outfits = thing.kind == Referent::Licence && self.is_licence_of_its_name(&thing.name);
        if is_outfits { Thing { kind: Referent::Outfit, ..thing } } else { thing }
    }

    /// The name at `offset` in the file at `path`, and the thing that it defines or means.
    pub(crate) fn name_at(&self, path: &str, offset: usize) -> Option<(Thing, Location)> {
        let file = self.names_in(path)?;
        let holds = |span: &std::ops::Range<usize>| (span.start..=span.end).contains(&offset);
        if let Some(mention) = file.defines.iter().chain(&file.mentions).find(|it| holds(&it.name.at.span)) {
            return Some((self.holder_of_name(self.meaning_of(mention)), mention.name.at.clone()));
        }
        let string = file.string_at(offset)?;
        let [Some(only)] = Vec::from_iter(self.meanings_of_string(&string))[..] else { return None };
        Some((Thing::new(only, &string), string.at)).filter(|(thing, _)| is_telling(thing))
    }

    /// Whether `outfit` is for players and, if it is from a game with lists of goods, is in one. This reads no places,
    /// and so is much quicker than [`Self::shops`].
    pub(crate) fn may_be_bought(&self, outfit: &Outfit) -> bool {
        let listed = || cached(&self.index.listed_goods, || shops::listed_goods(self));
        !outfit.is_for_no_player() && (self.needs_no_list(outfit) || listed().contains(outfit.name.as_str()))
    }

    /// Whether [`Self::may_be_bought`] holds, and one of the lists reaches a shop.
    pub(crate) fn can_be_bought(&self, outfit: &Outfit) -> bool {
        let thing = Thing { kind: Referent::Outfit, name: outfit.name.value.clone() };
        self.may_be_bought(outfit) && (self.needs_no_list(outfit) || self.shops().availability(self, &thing).is_sold())
    }

    fn needs_no_list(&self, outfit: &Outfit) -> bool {
        outfit.name.at.origin().built_in || !self.has_chart_of(Referent::List)
    }

    pub(crate) fn shops(&self) -> &Shops {
        cached(&self.index.shops, || Shops::of(self))
    }
}
